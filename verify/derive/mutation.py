"""Small changes to a step. One that no change can spoil says nothing."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice, zip_longest

from verify.core.claims import Claim
from verify.core.terms import BINDERS, ONE, Term, add, integer_value, neg

MOST_PERTURBATIONS = 16

_ARITHMETIC = {"add", "mul", "neg", "div", "pow", "fn"}


def perturbations(claim: Claim) -> Iterator[Claim]:
    """Changes to the two sides by turns. A side that is a mere integer is left alone: it is not at issue."""
    relation = claim.relation
    sides = [side for side in (1, 0) if integer_value(relation.args[side]) is None] or [1]
    # Almost any change leaves two things unequal.
    opposite = [Term("eq", relation.args)] if relation.op == "ne" else []
    changed = chain(opposite, *zip_longest(*[_within(relation, side) for side in sides]))
    return (Claim(other, claim.assumptions) for other in islice(filter(None, changed), MOST_PERTURBATIONS))


def _changes(term: Term) -> Iterator[Term]:
    """The term with one part negated or moved by 1, outer parts first."""
    if term.op in BINDERS:
        # Changed from within, a sum or integral over nothing stays the same.
        yield from _within(term, 1)
        return
    yield term.args[0] if term.op == "neg" else neg(term)
    yield add(term, ONE)
    for position in range(len(term.args)) if term.op in _ARITHMETIC else ():
        yield from _within(term, position)


def _within(term: Term, position: int) -> Iterator[Term]:
    before, after = term.args[:position], term.args[position + 1 :]
    return (term.with_args((*before, changed, *after)) for changed in _changes(term.args[position]))
