"""A whole claim spelled out: its relation, what its assumptions give, and variants of the relation."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from verify.core.claims import Claim
from verify.core.terms import Term, conjuncts, node, rewrite, walk
from verify.elaborate.arrays.degrees import degree
from verify.elaborate.arrays.detection import SHAPES_ARE_KNOWN
from verify.elaborate.arrays.givens import Givens
from verify.elaborate.arrays.inference import Misfit
from verify.elaborate.arrays.preparation import Preparation
from verify.elaborate.arrays.shapes import Shapes


class TypedClaim:
    """A claim with its shapes inferred. Raises `Unsupported` if it fits no shapes, or has no one meaning."""

    def __init__(self, claim: Claim) -> None:
        self._prepared = Preparation(claim)
        self.claim = claim = self._prepared.claim
        self._layouts = _layouts(claim)
        self.shapes = self._layouts[0]
        self.givens = Givens(claim, self.shapes)
        self.malformed = False
        try:
            self.relation = self._spelled(claim.relation, self._layouts)
        except Misfit as misfit:
            self.relation, self.malformed = self._with_misfit(misfit), True

    def variant(self, term: Term) -> Term:
        """Another relation, or a part of one, about the same arrays."""
        layouts = self._layouts if term.op == self.relation.op else self._layouts[:1]
        trials = [shapes.frozen() for shapes in layouts]
        spelled = self._spelled(self._prepared(term), trials)
        if trials[0].doubts and not self.malformed:
            raise trials[0].doubts.pop(0)
        return spelled

    def _spelled(self, term: Term, layouts: Sequence[Shapes]) -> Term:
        spellings = [shapes.spell(term).term for shapes in layouts]
        if self.shapes.differentiates or layouts[0].differentiates:
            spellings = [rewrite(spelling, self._marked) for spelling in spellings]
        if len(set(spellings)) == 1:
            return spellings[0]
        sides = zip(*[spelling.args for spelling in spellings], strict=True)
        return term.with_args(tuple([node("layouts", *side) for side in sides]))

    def _marked(self, term: Term) -> Term:
        """Mark the gradient of a quadratic as such, since differences give that one exactly."""
        quadratic = term.op == "gradient" and degree(term.args[1], term.args[0].name, self.givens) <= 2
        return Term("gradient", term.args, "quadratic") if quadratic else term

    def _with_misfit(self, misfit: Misfit) -> Term:
        """The equation with no value for its one misfitting side, so that repairs can be sought.

        Raises the misfit unless the shapes are known and exactly one side fits them.
        """
        shapes, relation = self.shapes, self.claim.relation
        sound = [side for side in relation.args if shapes.frozen().absorb(side)]
        if SHAPES_ARE_KNOWN not in self.claim.assumptions or relation.op != "eq" or len(sound) != 1:
            raise misfit
        atoms = [
            part for part in walk(relation) if part.op in ("sym", "index") and part.free <= relation.free
        ]
        letters = [shapes.spell(atom).term for atom in atoms if shapes.frozen().absorb(atom)]
        broken = node("with", Term("malformed", (), misfit.message), *letters)
        sides = [shapes.spell(side).term if side in sound else broken for side in relation.args]
        return relation.with_args(tuple(sides))


@lru_cache(maxsize=32)
def typed_claim(claim: Claim) -> TypedClaim:
    """The claim's `TypedClaim`, cached for the quick check, the prover, the sampler and the repairs."""
    return TypedClaim(claim)


def _layouts(claim: Claim) -> tuple[Shapes, ...]:
    """The claim's shapes, once for each layout of derivatives in which it fits."""
    terms = [claim.relation, *conjuncts(claim.assumptions)]
    shapes = Shapes(terms)
    if not shapes.differentiates:
        return (shapes,)
    if not shapes.fits(claim.relation):
        other = Shapes(terms, numerator_layout=True)
        return (other if other.fits(claim.relation) else shapes,)
    other = shapes.in_numerator_layout()
    return (shapes, other) if other.fits(claim.relation) else (shapes,)
