"""The geometry of a plot of both sides."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from verify.core.results import Plot

WIDTH, HEIGHT = 260, 150


@dataclass(frozen=True, slots=True)
class Chart:
    """SVG paths and ticks (position, label) in a box of WIDTH by HEIGHT."""

    left: str
    right: str
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    marks: tuple[float, float, float]  # the counterexample: its place across, and the height of each side
    width: int = WIDTH
    height: int = HEIGHT


@dataclass(frozen=True, slots=True)
class _Axis:
    low: float
    high: float
    start: float
    end: float

    def at(self, value: float) -> float:
        share = min(max((value - self.low) / (self.high - self.low), -10), 10)
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self) -> list[tuple[float, str]]:
        rough = (self.high - self.low) / 5
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
        values = (n * step for n in range(math.ceil(self.low / step), math.floor(self.high / step) + 1))
        return [(self.at(value), f"{value:.4g}".replace("-", "−")) for value in values]


def chart(plot: Plot) -> Chart | None:
    values = sorted(y for y in (*plot.left, *plot.right) if y is not None and abs(y) < 1e300)
    if len(values) < 2 or min(plot.x) == max(plot.x):
        return None
    # A pole must not flatten the rest: the axis reaches only so far beyond the bulk of the values.
    low, high = values[len(values) // 10], values[-1 - len(values) // 10]
    low, high = max(values[0], low - (high - low)), min(values[-1], high + (high - low))
    there = [side[plot.marked] or 0 for side in (plot.left, plot.right)]
    low, high = min(low, *there), max(high, *there)
    margin = (high - low) / 12 if high - low > 1e-9 * max(abs(high), 1e-200) else max(abs(high), 1)
    across, up = _Axis(min(plot.x), max(plot.x), 0, WIDTH), _Axis(low - margin, high + margin, HEIGHT, 0)
    left, right = (_path(plot.x, side, across, up) for side in (plot.left, plot.right))
    marks = across.at(plot.x[plot.marked]), up.at(there[0]), up.at(there[1])
    return Chart(left, right, across.ticks(), up.ticks(), marks)


def _path(xs: Sequence[float], ys: Sequence[float | None], across: _Axis, up: _Axis) -> str:
    moves = []
    last: float | None = None
    for x, y in zip(xs, ys, strict=True):
        height = None if y is None or math.isnan(y) else up.at(y)
        if height is not None:
            joined = last is not None and abs(height - last) < HEIGHT
            # "h0" draws a dot, so that a point with no neighbour still shows.
            moves.append(f"L{across.at(x)} {height}" if joined else f"M{across.at(x)} {height}h0")
        last = height
    return "".join(moves)
