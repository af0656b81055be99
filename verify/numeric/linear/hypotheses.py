"""The hypotheses about matrices that authors most often leave unsaid."""

from __future__ import annotations

from collections.abc import Iterator

from verify.core.claims import Claim
from verify.core.terms import Term, node, sym, walk
from verify.numeric.linear.givens import conjuncts
from verify.numeric.linear.kinds import MATRIX, is_atom
from verify.numeric.linear.shapes import Shapes
from verify.numeric.linear.signs import is_linear

_USUAL = ("symmetric", "orthogonal", "idempotent", "diagonal", "positive_definite")
_MOST_MATRICES = 4


def usual_hypotheses(claim: Claim) -> Iterator[tuple[Term, ...]]:
    """Weakest and likeliest first. A matrix is never made square just to give it a property."""
    if not is_linear(claim):
        return
    assumptions = list(conjuncts(claim.assumptions))
    shapes = Shapes([claim.relation, *assumptions])
    defined = {term.args[0] for term in assumptions if term.op == "eq"}
    parts = [part for term in (claim.relation, *assumptions) if term.op != "in" for part in walk(term)]
    atoms = dict.fromkeys(
        part for part in parts if is_atom(part) and part.op != "call" and part not in defined
    )
    shaped = {atom: shapes.atoms[key] for atom in atoms if (key := shapes.kinds.key(atom)) in shapes.atoms}
    matrices = [atom for atom in shaped if shapes.kinds.known(atom) is MATRIX]
    square = [atom for atom in matrices if shapes.sizes.same(*shaped[atom])][:_MOST_MATRICES]
    for name in _USUAL:
        for matrix in square:
            yield (Term("property", (matrix,), name),)
        if len(square) > 1 and name in ("symmetric", "orthogonal"):
            yield tuple([Term("property", (matrix,), name) for matrix in square])
    for matrix in matrices[:_MOST_MATRICES]:
        if matrix not in square:
            yield (node("eq", node("mul", node("transpose", matrix), matrix), node("identity")),)
    for matrix in square[:1]:
        yield (Term("property", (matrix,), "symmetric"), Term("property", (matrix,), "idempotent"))
    # |cA| = c^n |A| takes n for the size of A.
    exponents = [name for part in parts if part.op == "pow" for name in sorted(part.args[1].free)]
    for name in dict.fromkeys(exponents):
        for matrix in square[:1]:
            if shapes.sizes.is_open(shaped[matrix][0]):
                yield (node("in", matrix, node("space", Term("set", (), "R"), sym(name), sym(name))),)
