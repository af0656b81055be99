"""Makes matrix equations hold at a point, by solving each for an array in which it is linear."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from verify.core.terms import ONE, Term, node, sym, walk
from verify.elaborate.arrays.degrees import degree
from verify.elaborate.arrays.givens import Givens
from verify.numeric.evaluation.points import Point
from verify.numeric.evaluation.values import Rejected, Undefined, as_term
from verify.numeric.matrices.matrices import Matrix
from verify.numeric.matrices.operators import as_matrix
from verify.numeric.matrices.properties import has, linear_conditions, random_array, vanishes

_MAX_UNKNOWNS = 64


def meet_assumptions(givens: Givens, point: Point) -> None:
    """Move the arrays that were drawn until the equations hold, and defined arrays have their properties."""
    subjects = [(sym(name), wanted) for name, wanted in givens.properties.items() if wanted]
    subjects = [pair for pair in subjects if isinstance(point.values.get(pair[0].name), Matrix | Term)]
    subjects += [(subject, {name}) for subject, name in givens.qualities]
    equations = list(givens.equations)
    _solve(equations, givens, point)
    for subject, properties in subjects:
        value = as_matrix(point.value(subject))
        if not has(value, properties):
            if subject.op == "sym" and subject.name not in givens.definitions:
                raise Rejected()
            # It is drawn afresh, and what it is made of has to give way.
            target = random_array(repr(subject), value.shape, properties, point)
            rows = [node("tuple", *map(as_term, row)) for row in target.data.tolist()]
            equations.append(node("eq", subject, node("matrix", *rows)))
            _solve(equations, givens, point)
    if equations != givens.equations and not all(has(as_matrix(point.value(s)), p) for s, p in subjects):
        raise Rejected()


def _solve(equations: Sequence[Term], givens: Givens, point: Point) -> None:
    for count, equation in enumerate(equations, 1):
        unknowns = _unknowns(equations[:count], givens, point)
        if not (vanishes(_gap(equation, point)) or any(_solved(each, givens, point) for each in unknowns)):
            raise Rejected()


def _gap(equation: Term, point: Point) -> Matrix:
    return as_matrix(point.value(equation.args[0]) - point.value(equation.args[1]))


class _Unknown(NamedTuple):
    name: str
    equations: list[Term]
    inverted: bool = False
    linear: bool = True  # otherwise one entry alone is moved, in which a determinant is linear


def _unknowns(equations: Sequence[Term], givens: Givens, point: Point) -> Iterator[_Unknown]:
    """The arrays for which the last equation might be solved, the freest first."""
    drawn = [name for name in sorted(givens.needs(equations[-1])) if type(point.values.get(name)) is Matrix]
    drawn.sort(key=lambda name: (ONE in givens.arrays[name], len(givens.properties.get(name, ()))))
    bound = {name: [equation for equation in equations if name in givens.needs(equation)] for name in drawn}
    for name, inverted in product(drawn, (False, True)):
        if all(degree(equation, name, givens, inverted) <= 1 for equation in bound[name]):
            yield _Unknown(name, bound[name], inverted)
    if any(part.op == "det" for part in walk(equations[-1])):
        yield from (_Unknown(name, bound[name], linear=False) for name in drawn)


def _solved(unknown: _Unknown, givens: Givens, point: Point) -> bool:
    """Move one array to a random solution. A zero solution is refused: everything would hold of it."""
    name, equations, inverted, linear = unknown
    drawn: Matrix = point.values[name]
    start, properties = drawn.inverse() if inverted else drawn, givens.properties.get(name, set())
    rows, columns = start.shape
    if rows * columns > _MAX_UNKNOWNS:
        return False

    def gaps(array: Matrix) -> list[fmpq]:
        point.values[name] = array.inverse() if inverted else array
        found = [entry for equation in equations for entry in _gap(equation, point).entries]
        return found + linear_conditions(array, properties)

    units = [Matrix.unit(rows, columns, place) for place in product(range(rows), range(columns))]
    for directions in ([start], units) if linear else (units[:1],):  # scaling comes first: it keeps signs
        with suppress(Undefined):  # a singular matrix on the way
            here = gaps(start)
            slopes = [[b - a for a, b in zip(here, gaps(start + way), strict=True)] for way in directions]
            if move := _least_move(slopes, here):
                solution = sum((step * way for step, way in zip(move, directions, strict=True)), start)
                if not any(gaps(solution)) and not vanishes(solution) and has(point.values[name], properties):
                    return True
    point.values[name] = drawn
    return False


def _least_move(slopes: Sequence[Sequence[fmpq]], gaps: Sequence[fmpq]) -> list[fmpq] | None:
    """A step that closes the gaps, leaving alone every unknown that it can."""
    if any(type(gap) is not fmpq for row in (gaps, *slopes) for gap in row):
        return None
    system = fmpq_mat([[*(slope[row] for slope in slopes), -gap] for row, gap in enumerate(gaps)])
    reduced, rank = system.rref()
    move = [fmpq(0)] * len(slopes)
    for row in reduced.tolist()[:rank]:
        pivot = next(place for place, entry in enumerate(row) if entry)
        if pivot == len(slopes):
            return None
        move[pivot] = row[-1]
    return move
