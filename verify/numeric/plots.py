"""Both sides of a claim along one variable."""

from __future__ import annotations

import math

from flint import fmpq

from verify.core.claims import Claim
from verify.core.results import Plot
from verify.core.terms import Term
from verify.numeric.evaluation.points import Point, working_precision
from verify.numeric.evaluation.values import NoValue, ball, real
from verify.numeric.models.space import Space
from verify.numeric.search.candidates import COSTLY, GENERIC
from verify.numeric.search.trials import Examiner

_REACH = 4


def _height(side: Term, point: Point) -> float | None:
    try:
        value = ball(real(point.value(side)))
    except NoValue:
        return None
    return float(value) if value.rad() < 1e-6 * (1 + abs(value)) and math.isfinite(float(value)) else None


def plot(claim: Claim, seed: int) -> Plot | None:
    """None where no real variable moves the sides, or they have too few real values."""
    with working_precision():
        try:
            space = Space(claim, seed)
            examiner = Examiner(space, 24)
            trials = [trial for style in GENERIC if (trial := examiner.trial(style)).holds is not None]
            variables = sorted(
                (v for v in space.free if not v.is_size), key=lambda v: (v.kind == "Z", v.name != "x")
            )
            if not trials or not variables or space.relation.op == "propto":
                return None
            start, variable = min(trials, key=lambda trial: bool(trial.holds)), variables[0]
            low, high = variable.ends(start.point)
        except NoValue:
            return None
        first = low.inner if low else (high.inner if high else _REACH) - fmpq(2 * _REACH)
        last = high.inner if high else first + 2 * _REACH
        count = 60 if space.survey.features.isdisjoint(COSTLY) else 16
        xs = [first + (last - first) * fmpq(k, count) for k in range(count + 1)]
        if variable.kind == "Z":
            xs = list(dict.fromkeys(fmpq(x.ceil()) for x in xs))
        rows = []
        for x in xs:
            try:
                point = space.point(
                    start.style, start.point.number, {**start.point.unknowns.drawn, variable.name: x}
                )
            except NoValue:
                continue
            point.bits, point.steps = 24, 3000
            rows.append((float(x), *[_height(side, point) for side in space.relation.args[:2]]))
    if sum(None not in row for row in rows) < 3:
        return None
    x, left, right = zip(*rows, strict=True)
    return Plot(variable.name, x, left, right)
