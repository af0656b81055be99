"""Makes matrix equations hold at a point, by solving each for an array in which it is linear."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from flint import fmpq, fmpq_mat

from verify.core.terms import ONE, Term
from verify.numeric.linear.degrees import degree
from verify.numeric.linear.givens import Givens
from verify.numeric.linear.matrices import Matrix
from verify.numeric.linear.operators import as_matrix
from verify.numeric.linear.properties import has, linear_conditions, vanishes
from verify.numeric.points import Point
from verify.numeric.values import Undefined, Unsettled

_MAX_UNKNOWNS = 64


def solve(equations: Sequence[Term], givens: Givens, point: Point) -> None:
    for count, equation in enumerate(equations, 1):
        if not vanishes(_gap(equation, point)) and not any(
            _solved(name, inverted, bound, givens, point)
            for name, inverted, bound in _unknowns(equations[:count], givens, point)
        ):
            raise Unsettled("no matrices were found that meet the assumptions")


def _gap(equation: Term, point: Point) -> Matrix:
    return as_matrix(point.value(equation.args[0]) - point.value(equation.args[1]))


def _unknowns(
    equations: Sequence[Term], givens: Givens, point: Point
) -> Iterator[tuple[str, bool, list[Term]]]:
    """Arrays in which, or in whose inverse, the last equation and those before it are linear; the freest first."""
    drawn = [
        name for name in sorted(givens.needs(equations[-1])) if isinstance(point.values.get(name), Matrix)
    ]
    drawn.sort(key=lambda name: (ONE in givens.arrays[name], len(givens.properties.get(name, ()))))
    for name in drawn:
        bound = [equation for equation in equations if name in givens.needs(equation)]
        for inverted in (False, True):
            if all(degree(equation, name, givens, inverted) <= 1 for equation in bound):
                yield name, inverted, bound


def _solved(name: str, inverted: bool, equations: Sequence[Term], givens: Givens, point: Point) -> bool:
    """Move one array to a random solution. A zero solution is refused: everything would hold of it."""
    drawn: Matrix = point.values[name]
    start, properties = drawn.inverse() if inverted else drawn, givens.properties.get(name, set())
    rows, columns = start.shape
    if rows * columns > _MAX_UNKNOWNS:
        return False

    def gaps(array: Matrix) -> list[fmpq]:
        point.values[name] = array.inverse() if inverted else array
        found = [entry for equation in equations for entry in _gap(equation, point).entries]
        return found + linear_conditions(array, properties)

    places = [(i, j) for i in range(rows) for j in range(columns)]
    units = [Matrix.tabulate(rows, columns, lambda i, j, at=at: fmpq(int((i, j) == at))) for at in places]  # type: ignore[misc]
    for directions in ([start], units):  # scaling comes first, as it keeps signs
        with suppress(Undefined):  # a singular matrix on the way
            here = gaps(start)
            slopes = [[b - a for a, b in zip(here, gaps(start + way), strict=True)] for way in directions]
            if move := _least_move(slopes, here):
                solution = sum((step * way for step, way in zip(move, directions, strict=True)), start)
                gaps(solution)
                if not vanishes(solution) and has(point.values[name], properties):
                    return True
    point.values[name] = drawn
    return False


def _least_move(slopes: Sequence[Sequence[fmpq]], gaps: Sequence[fmpq]) -> list[fmpq] | None:
    """A step that closes the gaps, leaving alone every unknown that it can."""
    if any(type(gap) is not fmpq for gap in gaps):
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
