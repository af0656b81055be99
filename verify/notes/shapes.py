"""Which symbols of a document are matrices or vectors, carried from the formulas near a step into the step."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from verify.core.claims import Claim
from verify.core.terms import ONE, ZERO, Term, node, walk
from verify.notes.surroundings import Surroundings
from verify.numeric.linear.inference import Misfit
from verify.numeric.linear.kinds import ARRAYS, COLUMN, MATRIX, NUMBER, Kinds, head, is_atom
from verify.numeric.linear.misfits import certain_misfit
from verify.numeric.linear.shapes import Shapes
from verify.numeric.linear.signs import MATRIX_PROPERTIES, has_array_font, shows_arrays
from verify.numeric.linear.sizes import is_unnamed

_AXIS = re.compile(r"(?=.*\\hat)(?:\\[a-z]+\{)+\\?([ijk])(?:math)?\}+")
_KIND_NAMES = {NUMBER: "scalar", COLUMN: "vector", MATRIX: "matrix"}


def matrices(terms: Iterable[Term]) -> frozenset[str]:
    """The names of the symbols that these formulas use as arrays."""
    terms = list(terms)
    return (
        frozenset(head(key).name for key in Kinds(terms).arrays if is_atom(key))
        if shows_arrays(terms)
        else frozenset()
    )


@lru_cache(maxsize=256)
def _is_about_arrays(term: Term) -> bool:
    return shows_arrays((term,))


@lru_cache(maxsize=16)
def _shapes(terms: tuple[Term, ...]) -> Shapes:
    return Shapes(terms)


def shaped(claim: Claim, surroundings: Surroundings) -> Iterator[Claim]:
    """The claim with the kinds, sizes and properties that its symbols have nearby."""
    own = (claim.relation, *claim.assumptions)
    around = (*surroundings.stated, *surroundings.terms)
    if not any(map(_is_about_arrays, (*own, *around))):
        yield claim
        return
    shapes = _shapes(around)
    atoms = dict.fromkeys(part for term in own for part in _atoms(term))
    known = [fact for atom in atoms for fact in _known(atom, shapes)]
    if not any(map(_is_about_arrays, (*own, *known))):
        yield claim
        return
    keys = {shapes.kinds.key(atom) for atom in atoms}
    known += [
        term
        for term in surroundings.stated
        if term.op == "property"
        and term.name in MATRIX_PROPERTIES
        and keys.issuperset(map(shapes.kinds.key, term.args))
    ]
    yield claim.assuming(*[fact for fact in dict.fromkeys(known) if fact not in claim.assumptions])


def _atoms(term: Term) -> Iterator[Term]:
    if is_atom(term):
        yield term
    for arg in term.args[is_atom(term) :]:
        yield from _atoms(arg)


def _known(atom: Term, shapes: Shapes) -> Iterator[Term]:
    if atom.op == "sym" and has_array_font(atom.name) and (axis := _AXIS.fullmatch(atom.name)):
        yield node("eq", atom, node("tuple", *[ONE if axis[1] == name else ZERO for name in "ijk"]))
        return
    kind = shapes.kinds.known(atom)
    shape = shapes.resolved(shapes.atoms.get(shapes.kinds.key(atom))) if kind in ARRAYS else None
    if shape and not any(is_unnamed(part) for size in shape for part in walk(size)):
        yield node("in", atom, node("space", Term("set", (), "R"), *shape))
    elif kind in _KIND_NAMES and atom.op != "call":
        yield Term("property", (atom,), "vector" if shape and shape[1] == ONE else _KIND_NAMES[kind])


def misfit(claim: Claim, surroundings: Surroundings) -> Misfit | None:
    """A product or sum in the claim that the declared sizes rule out, whichever way up its vectors are meant."""
    found = certain_misfit(Claim(claim.relation, surroundings.stated), by_name=True)
    return found if found and found.sizes and ONE not in found.sizes else None
