"""The makers of verdicts. No module outside this package builds a `Judgement` or changes a verdict."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from verify.core.claims import Proof
from verify.core.results import CONFIRMED, Counterexample, Judgement, Result, Verdict
from verify.numeric.evidence import Evidence as Samples

if TYPE_CHECKING:
    from verify.decide.evidence import Evidence


def on_claim(proof: Proof | None, samples: Samples) -> Judgement:
    """The verdict on a claim that is meant to hold as it stands. A counterexample outranks any proof."""
    if samples.holds is False:
        return Judgement(Verdict.REFUTED, samples.summary, samples.counterexample)
    if samples.suspect:
        return Judgement(Verdict.UNDECIDED, samples.summary, samples.counterexample)
    if samples.vacuous or not (proof or samples.holds):
        return undecided(samples.summary)
    if proof is None:
        return Judgement(Verdict.TESTED, samples.summary, None, samples.conditions)
    conditions = tuple(dict.fromkeys(proof.conditions + samples.conditions))
    return Judgement(Verdict.PROVED, proof.method, None, conditions, proof.facts)


def on_doubt(evidence: Evidence, message: str) -> Judgement:
    """A finding from the threshold up, and `undecided` below it. `message` says what seems wrong."""
    from verify.decide.model import is_finding  # `check` has no doubts, and starts sooner without the score

    if not is_finding(evidence):
        return Judgement(Verdict.UNDECIDED, message, evidence.counterexample)
    verdict = Verdict.REFUTED if evidence.counterexample else Verdict.SLIP
    return Judgement(verdict, message, evidence.counterexample)


def conditional(message: str, counterexample: Counterexample | None, hypotheses: Sequence[str]) -> Judgement:
    return Judgement(Verdict.CONDITIONAL, message, counterexample, tuple(hypotheses))


def on_chain(worst: Verdict, method: str) -> Judgement:
    """For the statement that a chain of confirmed steps arrives at. It is as sure as the least sure step."""
    return Judgement(worst, method) if worst in CONFIRMED else undecided(method)


def short_of(judgement: Judgement, conditions: Sequence[str]) -> Judgement:
    """The verdict on a step that needs conditions which its derivation does not provide."""
    verdict = Verdict.CONDITIONAL if judgement.verdict in CONFIRMED else judgement.verdict
    return replace(judgement, verdict=verdict, conditions=tuple(conditions))


def taken_as_given(judgement: Judgement, reason: str) -> Judgement:
    """A premise that keeps the conditions under which it was tested."""
    return replace(judgement, verdict=Verdict.PREMISE, method=reason)


def slip(message: str) -> Judgement:
    """For a fault that is certain or declared. One that is inferred from a document is a doubt."""
    return Judgement(Verdict.SLIP, message)


def premise(reason: str) -> Judgement:
    return Judgement(Verdict.PREMISE, reason)


def undecided(reason: str) -> Judgement:
    return Judgement(Verdict.UNDECIDED, reason)


def unread(reason: str) -> Judgement:
    return Judgement(Verdict.UNREAD, reason)


def rejudged(result: Result, judgement: Judgement) -> Result:
    """The result with another verdict, and with all else that it had."""
    return replace(
        result, verdict=judgement.verdict, method=judgement.method, conditions=judgement.conditions
    )


def bare_result(name: str, statement: str, judgement: Judgement) -> Result:
    """A result that has no place yet."""
    return Result(name, statement, judgement.verdict, judgement.method)


def overruled(result: Result, judgement: Judgement) -> Result:
    """The result's step and place with another verdict, and with nothing that supported the old one."""
    place = result.path, result.line, result.end_line, result.column, result.cell
    bare = Result(result.id, result.statement, judgement.verdict, judgement.method, *place)
    return replace(bare, counterexample=judgement.counterexample, conditions=judgement.conditions)
