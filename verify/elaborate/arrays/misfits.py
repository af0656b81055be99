"""Shapes that certainly cannot fit, as opposed to shapes that were only guessed wrongly."""

from __future__ import annotations

from verify.core.claims import Claim
from verify.core.errors import Unsupported
from verify.core.terms import Term, conjuncts, walk
from verify.elaborate.arrays.atoms import is_atom, is_capital
from verify.elaborate.arrays.detection import has_arrays
from verify.elaborate.arrays.inference import Misfit
from verify.elaborate.arrays.kinds import ARRAYS
from verify.elaborate.arrays.shapes import Shapes
from verify.elaborate.arrays.sizes import is_unnamed


def certain_misfit(claim: Claim, by_name: bool = False) -> Misfit | None:
    """A part of the relation that its declared or written-out sizes rule out.

    With `by_name`, sizes with different names differ, unless an equation mentions them.
    """
    if not has_arrays(claim):
        return None
    assumptions = conjuncts(claim.assumptions)
    declarations = [term for term in assumptions if term.op == "in"]
    if by_name and not declarations:
        return None
    equated = frozenset().union(
        *[term.free for term in assumptions if term.op == "eq" and not has_arrays(Claim(term))]
    )
    declared = Shapes(declarations)
    if not all(map(declared.fits, declarations)):
        return None  # one letter is used for two things
    found = None
    for numerator_layout in (False, True):
        shapes = Shapes([*declarations, claim.relation], numerator_layout)
        try:
            shapes.typed(claim.relation)
        except Misfit as misfit:
            found = misfit
        except Unsupported:
            return None
        else:
            found = shapes.doubts[0] if by_name and shapes.doubts else None
        if not (found and found.sizes and _is_declared(found.term, shapes)):
            return None
        if any(is_unnamed(part) or part.name in equated for size in found.sizes for part in walk(size)):
            return None
        if not shapes.differentiates:
            break
    return found


def _is_declared(term: Term, shapes: Shapes) -> bool:
    if not is_atom(term):
        return all(_is_declared(arg, shapes) for arg in term.args)
    kind = shapes.kinds.known(term)
    return shapes.kinds.key(term) in shapes.declared or not (
        kind in ARRAYS or (kind is None and is_capital(term))
    )
