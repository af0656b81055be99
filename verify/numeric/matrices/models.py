"""Random models of a claim's arrays: of several sizes, and with no structure but what is assumed."""

from __future__ import annotations

from verify.core.claims import Claim
from verify.core.terms import Term, free_in, node, substitute, sym, walk
from verify.elaborate.arrays.typed_claim import TypedClaim, typed_claim
from verify.numeric.evaluation.points import Models, Point
from verify.numeric.evaluation.values import Rejected
from verify.numeric.matrices.equations import meet_assumptions
from verify.numeric.matrices.extents import Extents, measured
from verify.numeric.matrices.families import Family
from verify.numeric.matrices.operators import OPERATORS
from verify.numeric.matrices.properties import oddity_of, random_array

_RANDOM = frozenset({"expect", "var", "cov", "corr", "prob"})
# With these, a claim may hold of generic arrays and fail for degenerate ones.
_DEGENERATE = frozenset({"rank", "pinv"})


def models(claim: Claim) -> Models:
    return _Arrays(typed_claim(claim)).models()


class _Arrays:
    def __init__(self, spelling: TypedClaim) -> None:
        self.spelling, self.relation = spelling, spelling.relation
        self.givens = givens = spelling.givens
        self.absorbed = [side for term in givens.equations + givens.members for side in term.args]
        self.absorbed += [*givens.definitions.values(), *[subject for subject, _ in givens.qualities]]
        self.parts = [part for term in (self.relation, *givens.rest, *self.absorbed) for part in walk(term)]
        self.operators = {part.op for part in self.parts}
        self.families = {part.args[0].name for part in self.parts if part.op == "member"}
        self.extents = Extents(spelling, self.parts)
        self.met_generically = not givens.equations

    def models(self) -> Models:
        extents, counts = self.extents, self._whole_exponents()
        naturals = [node("in", sym(name), Term("set", (), "N")) for name in sorted(counts)]
        return Models(
            Claim(self._carrying(self._inlined(self.relation)), (*self.givens.rest, *extents.assumptions())),
            OPERATORS,
            extents.drawn_here.union(self.givens.arrays),
            self._draw,
            extents.drawn_elsewhere | counts,
            translate=lambda term: self._inlined(self.spelling.variant(term)),
            conditions=(*extents.conditions, *naturals),
            rough=bool(self.givens.equations or self.operators & _DEGENERATE),
        )

    def _whole_exponents(self) -> frozenset[str]:
        """The exponents of general matrices. They have to be drawn as whole numbers."""
        powers = [part.args for part in self.parts if part.op == "power"]
        exponents = free_in(times for base, times in powers if not self.givens.properties.get(base.name))
        return exponents & self.relation.free - free_in(self.givens.rest) - self.extents.drawn_here

    def _inlined(self, term: Term) -> Term:
        """The term with its defined arrays written out, if the claim has random parts to look for in them."""
        while self.operators & _RANDOM and not term.free.isdisjoint(self.givens.definitions):
            term = substitute(term, self.givens.definitions)
        return term

    def _carrying(self, relation: Term) -> Term:
        """The relation with its sizes and absorbed assumptions attached, to be drawn and shown."""
        sides, carried = list(relation.args), [*self.extents.named, *self.absorbed]
        place = int(sides[0].op == "num")
        sides[place] = node("with", sides[place], *carried) if carried else sides[place]
        return relation.with_args(tuple(sides))

    def _draw(self, point: Point) -> None:
        givens = self.givens
        self.extents.draw(point)
        point.values.update(givens.definitions)
        for name, shape in givens.arrays.items():
            if name in self.families:
                point.values[name] = Family(name, measured(shape, point), givens, point)
            elif name not in givens.definitions:
                properties = givens.properties.get(name, set())
                point.values[name] = random_array(name, measured(shape, point), properties, point)
        meet_assumptions(givens, point)
        # Where only degenerate arrays meet the equations, they may refute the claim but not support it.
        if not (self.met_generically or point.simple or oddity_of(point)):
            self.met_generically = all(max(measured(shape, point)) > 1 for shape in givens.arrays.values())
        if not self.met_generically and self.relation.free and point.value(self.relation):
            raise Rejected()
