"""The values of a parameter for which a series or an improper integral converges."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from flint import arb, fmpq

from verify.core.terms import INFINITY, Term, fn, node, sub, sym, walk
from verify.numeric.assumptions.ranges import Style
from verify.numeric.assumptions.variables import Variable
from verify.numeric.calculus.curves import is_costly
from verify.numeric.calculus.zeros import around, closed_form, grid, landmarks, scan
from verify.numeric.evaluation.points import Point
from verify.numeric.evaluation.values import NoValue, Value, as_term, ball, rational
from verify.numeric.models.space import Space
from verify.numeric.search.candidates import Plan
from verify.numeric.search.trials import Trial

_FAR = fmpq(1 << 40)


def edges(space: Space, point: Point) -> Iterator[tuple[Variable, list[fmpq]]]:
    """For each parameter of the first infinite tail, its values at which n times term n stays level."""
    tails = [t for t in walk(space.relation) if t.op in ("sum", "integral") and t.args[3] == INFINITY]
    if not tails or is_costly(tails[0].args[1]):
        return
    dummy, body = tails[0].args[:2]
    for variable in [v for v in space.free if v.name in tails[0].free and v.kind != "Z"]:

        def growth(x: Value, name: str = variable.name) -> Value:
            sizes = []
            for n in (_FAR, _FAR**2):
                with point.bindings({name: x, dummy.name: n}):
                    sizes.append(abs(ball(point.value(body))) * n)
            return (sizes[1] / sizes[0]).log() / _FAR**2

        centres = landmarks(body, variable.name, point, cells=0)[:2]
        close_by = [
            arb(c + side * fmpq(5, 7 << k)).mid()
            for c in centres
            for side in (1, -1)
            for k in range(0, 40, 5)
        ]
        yield variable, sorted(map(rational, scan(growth, sorted(grid(None, None, 0) + close_by), 4)))


def between_edges(space: Space, point: Point) -> Iterator[Plan]:
    for variable, found in edges(space, point):
        for _ in range(3):
            yield from ((Style.UNIT, {variable.name: value}) for value in around(found, space.random))


def _candidates(variable: Variable, found: list[Value]) -> list[Term]:
    x = sym(variable.name)
    if len(found) == 1:
        return [
            node(op, fn("re", x) if variable.kind == "C" else x, as_term(found[0])) for op in ("gt", "lt")
        ]
    if len(found) != 2:
        return []
    low, high = found
    if isinstance(low, Term) or isinstance(high, Term):
        return [node("lt", fn("abs", x), as_term(high))]
    middle = (low + high) / 2
    return [node("lt", fn("abs", sub(x, as_term(middle)) if middle else x), as_term(high - middle))]


def region(space: Space, held: Sequence[Trial], divergent: Sequence[Trial]) -> Term | None:
    """A range of one parameter that separates the points that held from those that diverged."""
    with suppress(NoValue):
        for variable, found in edges(space, held[0].point):
            named = [closed_form(edge, 28) for edge in found]
            for inside in _candidates(variable, named) if None not in named else ():
                closure = node(inside.op[0] + "e", *inside.args)
                if all(t.point.value(closure) for t in held) and not any(
                    t.point.value(inside) for t in divergent
                ):
                    return inside
    return None
