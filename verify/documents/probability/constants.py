"""Steps that hold up to a constant factor or term: `∝` and "+ const"."""

from __future__ import annotations

from collections.abc import Iterator

from verify.core.claims import Claim
from verify.core.terms import ZERO, Term, fresh, node, rewrite, sub, substitute, walk
from verify.documents.probability.stated import RELATING
from verify.elaborate.probability.definitions import items, letter, listed, split
from verify.elaborate.surroundings import Surroundings

MAX_GUESSES = 3


def up_to_a_constant(claim: Claim, printed: Term, surroundings: Surroundings) -> Iterator[Claim]:
    """A constant is one in the variables of the density that the chain is about.

    So the sides must change alike when those variables do. Any other claim is yielded as it is.
    """
    relation = claim.relation
    additive = relation.op == "eq" and any(map(_is_constant, walk(relation)))
    if not additive and relation.op != "propto":
        yield claim
        return
    left, right = (rewrite(side, lambda t: ZERO if _is_constant(t) else t) for side in relation.args[:2])
    present = left.free | right.free
    for names in _variables(printed, surroundings, present):
        moved = {name: fresh(name, relation.free) for name in names}
        sides = [
            sub(side, substitute(side, moved)) if additive else node("div", side, substitute(side, moved))
            for side in (left, right)
        ]
        ranges = [fact for fact in claim.assumptions if fact.op != "sim" and fact.name not in RELATING]
        alike = [substitute(fact, moved) for fact in ranges if not fact.free.isdisjoint(names)]
        yield Claim(Term("eq", tuple(sides), "", relation.start, relation.end), (*claim.assumptions, *alike))


def _is_constant(term: Term) -> bool:
    return term.op == "sym" and letter(term).rstrip(".") in ("const", "constant", "Const", "cst")


def _variables(relation: Term, surroundings: Surroundings, present: frozenset[str]) -> list[list[str]]:
    """Those before the bar of the latest density or, if it is a likelihood, those after it."""
    for side in (term.args[0] for term in (relation, *surroundings.terms) if term.op in ("eq", "propto")):
        while side.op in ("fn", "neg"):
            side = side.args[0]
        if side.op in ("prob", "call"):
            before, conditions = split(side.args[1] if side.op == "prob" else listed(side.args[1:]))
            choices = [Term("tuple", part).free & present for part in (items(before), conditions)]
            if any(choices):
                # Only Greek letters after the bar of Latin ones may be what varies.
                greek = [
                    any(name.startswith("\\") for name in Term("tuple", part).free)
                    for part in (items(before), conditions)
                ]
                return [sorted(names) for names in choices[: 2 if greek == [False, True] else 1] if names]
    return [[name] for name in sorted(relation.args[0].free & relation.args[1].free)[:MAX_GUESSES]]
