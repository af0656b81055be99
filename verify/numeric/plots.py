"""Both sides of a claim along one variable, through its counterexample."""

from __future__ import annotations

import math
import re
from fractions import Fraction

from flint import fmpq

from verify.core.claims import Claim
from verify.core.results import Counterexample, Plot
from verify.core.terms import Term
from verify.elaborate.defaults import is_abscissa
from verify.numeric.assumptions.ranges import Style
from verify.numeric.evaluation.points import Point, working_precision
from verify.numeric.evaluation.values import NoValue, ball, real
from verify.numeric.models.space import Space
from verify.numeric.search.candidates import COSTLY

_REACH = 4  # on either side of the counterexample
_RATIONAL = r"-?\d{1,60}(?:/\d{1,60})?"
_REAL = _RATIONAL + r"|-?\d*\.?\d+(?:e-?\d\d?)?"


def _height(side: Term, point: Point) -> float | None:
    try:
        value = ball(real(point.value(side)))
    except NoValue:
        return None
    return float(value) if value.rad() < 1e-6 * (1 + abs(value)) and math.isfinite(float(value)) else None


def _heights(space: Space, values: dict[str, fmpq]) -> list[float | None]:
    try:
        point = space.point(Style.SIMPLE, 0, values)
    except NoValue:
        return [None, None]
    point.bits, point.steps = 24, 3000
    return [_height(side, point) for side in space.relation.args[:2]]


def _is_printed(height: float | None, text: str) -> bool:
    return (
        height is not None
        and re.fullmatch(_REAL, text) is not None
        and math.isclose(height, Fraction(text), rel_tol=1e-4, abs_tol=1e-9)
    )


def plot(claim: Claim, example: Counterexample | None, seed: int) -> Plot | None:
    """The sides as one variable moves, while the others keep the values of the counterexample.

    None unless the curves pass through the very values that the counterexample prints: a model of an unknown
    function or a matrix, say, cannot be rebuilt from its description.
    """
    if example is None or claim.relation.op == "propto":
        return None
    values = {name: fmpq(text) for name, text in example.at.items() if re.fullmatch(_RATIONAL, text)}
    with working_precision():
        try:
            space = Space(claim, seed)
            values = {name: value for name, value in values.items() if name not in space.solutions.symbols}
            start = space.point(Style.SIMPLE, 0, values)
            movable = [v for v in space.free if not v.is_size and v.name in values]
            if not movable or not all(
                map(_is_printed, _heights(space, values), (example.left, example.right))
            ):
                return None
            variable = min(movable, key=lambda v: (v.kind == "Z", not is_abscissa(v.name)))
            low, high = variable.ends(start)
        except NoValue:
            return None
        marked = values[variable.name]
        first = max(low.inner, marked - _REACH) if low else marked - _REACH
        last = min(high.inner, marked + _REACH) if high else marked + _REACH
        count = 60 if space.survey.features.isdisjoint(COSTLY) else 16
        steps = [first + (last - first) * fmpq(k, count) for k in range(count + 1)]
        xs = sorted({marked, *(fmpq(x.ceil()) if variable.kind == "Z" else x for x in steps)})
        rows = [(float(x), *_heights(space, values | {variable.name: x})) for x in xs]
    if sum(None not in row for row in rows) < 3:
        return None
    x, left, right = zip(*rows, strict=True)
    return Plot(variable.name, x, left, right, xs.index(marked))
