"""Steps that hold up to a constant factor or term: `∝` and "+ const"."""

from __future__ import annotations

from collections.abc import Iterator

from verify.core.claims import Claim
from verify.core.terms import ZERO, Term, fresh, node, rewrite, sub, substitute, walk
from verify.notes.surroundings import Surroundings
from verify.numeric.chance.definitions import items, letter, root, split

MOST_GUESSES = 3


def up_to_a_constant(claim: Claim, surroundings: Surroundings) -> Iterator[Claim]:
    """A constant is one in the variables of the density that the chain is about.

    So the sides must change alike when those variables do. Any other claim is yielded as it is.
    """
    relation = claim.relation
    additive = relation.op == "eq" and any(map(_is_constant, walk(relation)))
    if not additive and relation.op != "propto":
        yield claim
        return
    left, right = (rewrite(side, lambda t: ZERO if _is_constant(t) else t) for side in relation.args[:2])
    common = left.free & right.free
    for names in _variables(relation, surroundings, common):
        moved = {name: fresh(name, relation.free) for name in names}
        sides = [
            sub(side, substitute(side, moved)) if additive else node("div", side, substitute(side, moved))
            for side in (left, right)
        ]
        alike = [substitute(fact, moved) for fact in claim.assumptions if not fact.free.isdisjoint(names)]
        yield Claim(Term("eq", tuple(sides), "", relation.start, relation.end), (*claim.assumptions, *alike))


def _is_constant(term: Term) -> bool:
    return term.op == "sym" and letter(term).rstrip(".") in ("const", "constant", "Const", "cst")


def _variables(relation: Term, surroundings: Surroundings, common: frozenset[str]) -> list[list[str]]:
    for side in (relation.args[0], *surroundings.terms[:1]):
        while side.op in ("fn", "neg"):
            side = side.args[0]
        if side.op in ("prob", "call"):
            places = items(split(side.args[1])[0]) if side.op == "prob" else side.args[1:]
            names = {root(p.args[0] if p.op == "pow" else p).name for p in places}
            if found := sorted(names & (relation.args[0].free | relation.args[1].free)):
                return [found]
    return [[name] for name in sorted(common)[:MOST_GUESSES]]
