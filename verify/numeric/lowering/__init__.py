"""Rewriting the notation of a subject into the plain terms that the sampler evaluates."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib import import_module

from verify.core import notations
from verify.core.claims import Claim
from verify.core.terms import Term
from verify.numeric.conventions import is_convention, under_each_convention, with_stated_functions
from verify.numeric.evaluation.points import Models
from verify.numeric.evaluation.values import Unsupported


@dataclass(frozen=True, slots=True)
class Lowered:
    claim: Claim
    translate: Callable[[Term], Term]  # rewrites a variant of the relation, or a part of one, in the same way
    turns: int = 1  # how many lowerings, in different dimensions, it takes to test the claim
    is_scalar: bool = True  # every symbol that is left is a number, or is looked after by `models`
    models: tuple[Models, ...] = ()
    notes: tuple[str, ...] = ()  # the conventions that were taken, in words


def lowered(claim: Claim, turn: int) -> Lowered | None:
    """None for a claim with no subject and no convention. Raises `Unsupported`."""
    if any(fact.op in ("subject", "note") or is_convention(fact) for fact in claim.assumptions):
        return _lowered(claim, turn)
    return None


def has_models(claim: Claim) -> bool:
    """Whether all the notation of a claim with a subject can be lowered."""
    try:
        _lowered(claim, 0)
    except Unsupported:
        return False
    return True


@lru_cache(maxsize=32)
def _lowered(claim: Claim, turn: int) -> Lowered:
    if any(fact.op == "conventions" for fact in claim.assumptions):
        claim = under_each_convention(claim)[0]
    for fact in claim.assumptions:
        if fact.op == "unmodelled":
            raise Unsupported(fact.name)
    notes = tuple([fact.name for fact in claim.assumptions if fact.op == "note"])
    facts = [fact for fact in claim.assumptions if fact.op not in ("note", "subject")]
    if subject := notations.subject_of(claim):
        # The module of each subject has `lower(relation, facts, turn) -> Lowered`.
        result: Lowered = import_module(f"{__name__}.{subject}").lower(claim.relation, facts, turn)
        return replace(result, notes=notes)
    stated = frozenset(fact.name for fact in facts if is_convention(fact))

    def translate(term: Term) -> Term:
        return with_stated_functions(term, stated)

    kept = tuple([translate(fact) for fact in facts if not is_convention(fact)])
    return Lowered(Claim(translate(claim.relation), kept), translate, is_scalar=False, notes=notes)
