"""The verdict that a doubt leads to."""

from __future__ import annotations

from verify.core.results import Judgement, Verdict
from verify.decide.evidence import Evidence
from verify.decide.model import THRESHOLD, confidence


def decide(evidence: Evidence, message: str) -> Judgement:
    """A finding from the threshold up, and `undecided` below it. `message` says what seems wrong."""
    if confidence(evidence) < THRESHOLD:
        return Judgement(Verdict.UNDECIDED, message, evidence.counterexample)
    verdict = Verdict.REFUTED if evidence.counterexample else Verdict.SLIP
    return Judgement(verdict, message, evidence.counterexample)
