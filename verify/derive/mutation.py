"""Small changes to a step. One that no change can spoil says nothing."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice, zip_longest

from verify.core.claims import Claim
from verify.core.terms import ONE, Term, add

MOST_PERTURBATIONS = 16

_REVERSED = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt", "ne": "eq"}
_ARITHMETIC = {"add", "mul", "neg", "div", "pow", "fn"}


def perturbations(claim: Claim) -> Iterator[Claim]:
    """Changes to the right side and to the left by turns, after the relation's opposite if it is an order."""
    relation = claim.relation
    left, right, *rest = relation.args
    rights = (relation.with_args((left, side, *rest)) for side in _changes(right))
    lefts = (relation.with_args((side, right, *rest)) for side in _changes(left))
    opposite = [Term(_REVERSED[relation.op], relation.args)] if relation.op in _REVERSED else []
    changed = chain(opposite, *zip_longest(rights, lefts))
    return (Claim(other, claim.assumptions) for other in islice(filter(None, changed), MOST_PERTURBATIONS))


def _changes(term: Term) -> Iterator[Term]:
    """The term with one part negated or moved by 1, outer parts first."""
    yield term.args[0] if term.op == "neg" else Term("neg", (term,))
    if term.op not in _ARITHMETIC:
        yield add(term, ONE)
        return
    for position, argument in enumerate(term.args):
        for changed in _changes(argument):
            yield term.with_args((*term.args[:position], changed, *term.args[position + 1 :]))
