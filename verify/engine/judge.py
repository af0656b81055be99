"""Tests and proves a claim that is meant to hold as it stands, and has `decide` give the verdict."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from verify.core.claims import Claim, Proof, Settings
from verify.core.notations import subject_of
from verify.core.results import CONFIRMED, Judgement, Verdict
from verify.decide.verdict import on_claim, undecided
from verify.elaborate.opacity import natures
from verify.elaborate.table import is_unknown_macro, opaque_names
from verify.engine.limits import Abandoned, attempt, guarded
from verify.numeric.evidence import Evidence
from verify.numeric.sampling import examine
from verify.symbolic.cheap import prove_cheaply

Prover = Callable[[Claim], Proof | None]


def judge(claim: Claim, settings: Settings, prover: Prover | None = None) -> Judgement:
    """A counterexample outranks any proof. `prover` takes the place of the usual ones."""
    judgement = _as_modelled(claim, settings, prover)
    if judgement.verdict is not Verdict.UNDECIDED:
        for nature in natures(claim):
            is_refuted = judgement.verdict is Verdict.REFUTED
            if is_refuted or _as_modelled(nature.claim, settings, None).verdict not in CONFIRMED:
                return undecided(nature.doubt)
    if judgement.verdict is Verdict.REFUTED and (
        macros := list(filter(is_unknown_macro, opaque_names(claim)))
    ):
        return undecided(f"the macro `{macros[0]}` is not defined")
    return judgement


def _as_modelled(claim: Claim, settings: Settings, prover: Prover | None) -> Judgement:
    # A proof goes first only because it lets the search for a counterexample be brief.
    proof = attempt(settings.timeout, prover or prove_cheaply, claim)
    try:
        evidence = guarded(settings.timeout, examine, claim, settings.seed, proof is None)
    except Abandoned as abandoned:
        return undecided(str(abandoned))
    tie, example = evidence.equality, evidence.counterexample
    if (
        evidence.holds is not False
        and tie
        and example
        and attempt(settings.timeout, _best_prover(settings), tie)
    ):
        evidence = Evidence(False, "the two sides are equal at one point", replace(example, certified=True))
    if proof is None and prover is None and evidence.holds is not False and not evidence.suspect:
        if evidence.holds and evidence.conclusive:
            proof = Proof(evidence.summary)
        elif settings.prove and not subject_of(claim):
            proof = attempt(settings.timeout, _best_prover(settings), claim)
    return on_claim(proof, evidence)


def _best_prover(settings: Settings) -> Prover:
    if not settings.prove:
        return prove_cheaply
    from verify.symbolic.ladder import prove

    return prove


def verdict_of_repair(claim: Claim, settings: Settings) -> Verdict:
    """The search for repairs has tested the claim already, so all that is left to try is a proof."""
    return Verdict.PROVED if attempt(settings.timeout, prove_cheaply, claim) else Verdict.TESTED
