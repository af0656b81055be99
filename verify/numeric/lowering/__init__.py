"""Rewriting the notation of a subject into the plain terms that the sampler evaluates."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module

from verify.core import notations
from verify.core.claims import Claim
from verify.core.terms import Term
from verify.numeric.conventions import is_convention, with_stated_functions

# Each has `lower(claim, turn) -> Lowered`, and is imported only for a claim of its subject.
_MODULES = {notations.FIELDS: "fields", notations.SIGNALS: "signals"}


@dataclass(frozen=True, slots=True)
class Lowered:
    claim: Claim
    translate: Callable[[Term], Term]  # rewrites a variant of the relation, or a part of one, in the same way
    turns: int = 1  # how many lowerings, in different dimensions, it takes to test the claim
    is_scalar: bool = False  # every symbol that is left is a number, whatever it looks like
    notes: tuple[str, ...] = ()  # the conventions that were taken, in words


def lowered(claim: Claim, turn: int) -> Lowered | None:
    """None for a claim with no subject and no convention. Raises `Unsupported`."""
    module = _MODULES.get(notations.subject_of(claim))
    remarks = [fact for fact in claim.assumptions if fact.op == "note" or is_convention(fact)]
    if not module and not remarks:
        return None
    if module:
        result: Lowered = import_module(f"{__name__}.{module}").lower(claim, turn)
    else:
        stated = frozenset(fact.name for fact in remarks)
        is_plain = not notations.has_own_model(claim)

        def translate(term: Term) -> Term:
            return with_stated_functions(term, stated)

        kept = [translate(fact) for fact in claim.assumptions if not (is_plain and fact in remarks)]
        result = Lowered(
            replace(claim, relation=translate(claim.relation), assumptions=tuple(kept)), translate
        )
    return replace(result, notes=tuple([fact.name for fact in remarks if fact.op == "note"]))
