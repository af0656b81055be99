"""The hypotheses about matrices that authors most often leave unsaid."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from verify.core.claims import Claim
from verify.core.terms import Term, conjuncts, node, sym, walk
from verify.elaborate.arrays.atoms import factors, head, is_atom
from verify.elaborate.arrays.detection import has_arrays
from verify.elaborate.arrays.kinds import ARRAYS, MATRIX
from verify.elaborate.arrays.shapes import Shapes
from verify.elaborate.arrays.sizes import is_unnamed
from verify.letters import PROJECTIONS, SIZES, name_of

_USUAL = ("symmetric", "orthogonal", "idempotent", "diagonal", "positive_definite")
_MAX_MATRICES = 4


def usual_hypotheses(claim: Claim) -> Iterator[tuple[Term, ...]]:
    """Weakest and likeliest first. A matrix is never made square just to give it a property."""
    if not has_arrays(claim):
        return
    assumptions = conjuncts(claim.assumptions)
    shapes = Shapes([claim.relation, *assumptions])
    defined = {term.args[0] for term in assumptions if term.op == "eq"}
    parts = [part for term in (claim.relation, *assumptions) if term.op != "in" for part in walk(term)]
    atoms = dict.fromkeys(
        part for part in parts if is_atom(part) and part.op != "call" and part not in defined
    )
    shaped = {atom: shapes.atoms[key] for atom in atoms if (key := shapes.kinds.key(atom)) in shapes.atoms}
    matrices = [atom for atom in shaped if shapes.kinds.known(atom) is MATRIX]
    square = [atom for atom in matrices if shapes.sizes.same(*shaped[atom])][:_MAX_MATRICES]
    # A second property could leave the identity as the only model.
    described = {
        term.args[0]
        for term in assumptions
        if term.name in _USUAL[1:] or term.name == "positive_semidefinite"
    }
    plain = [matrix for matrix in square if matrix not in described]
    # Whoever writes X^T X or A S A^T does not take that matrix for a symmetric one.
    products = [factors(part) for part in parts if part.op == "mul"]
    sandwiched = {factor for chain in products for factor in chain if node("transpose", factor) in chain}
    # The only idempotent matrix with an inverse is the identity.
    inverses = [part.args[0] for part in parts if part.op == "pow" and part.args[1].op == "neg"]
    inverted = {factor for each in inverses for factor in (factors(each) if each.op == "mul" else [each])}
    for name in _USUAL:
        candidates = [matrix for matrix in plain if name == "orthogonal" or matrix not in sandwiched]
        candidates = [matrix for matrix in candidates if name != "idempotent" or matrix not in inverted]
        yield from ((Term("property", (matrix,), name),) for matrix in candidates)
        if len(candidates) > 1 and name in ("symmetric", "orthogonal"):
            yield tuple([Term("property", (matrix,), name) for matrix in candidates])
    for matrix in matrices[:_MAX_MATRICES]:
        if matrix not in square:
            yield (node("eq", node("mul", node("transpose", matrix), matrix), node("identity")),)
    singular = [matrix for matrix in plain if matrix not in inverted]
    for matrix in [matrix for matrix in singular if name_of(head(matrix).name).letter in PROJECTIONS][:1]:
        yield (Term("property", (matrix,), "symmetric"), Term("property", (matrix,), "idempotent"))
    yield from size_hypotheses(claim, shapes)


def size_hypotheses(claim: Claim, shapes: Shapes) -> Iterator[tuple[Term, ...]]:
    """Ways to take letters for the sizes that nothing names, as |cA| = c^n |A| takes n."""
    taken = {
        name for shape in shapes.atoms.values() for size in shape for name in shapes.sizes.resolve(size).free
    }
    letters = [
        sym(name)
        for name in SIZES
        if name in claim.relation.free - taken and shapes.kinds.known(sym(name)) not in ARRAYS
    ]
    square: dict[Term, Term] = {}
    for atom in walk(claim.relation):
        shape = (
            shapes.resolved(shapes.atoms.get(shapes.kinds.key(atom))) if atom.op in ("sym", "index") else None
        )
        if shape and shape[0] == shape[1] and is_unnamed(shape[0]):
            square.setdefault(shape[0], atom)
    matrices = list(square.values())[: min(2, len(letters))]
    for sizes in permutations(letters, len(matrices)) if matrices else ():
        spaces = [node("space", Term("set", (), "R"), size, size) for size in sizes]
        yield tuple([node("in", *pair) for pair in zip(matrices, spaces, strict=True)])
