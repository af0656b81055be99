"""Whether a series, or an end of an improper integral, converges: judged from terms very far out."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto

from flint import acb, arb

from verify.numeric.evaluation.points import Point
from verify.numeric.evaluation.values import INFINITY, Divergent, NoValue, Value

# Scattered, so that no period hides the size of the terms.
_SHIFT = 12345
_OFFSETS = (0, 1, 2, 3, 7, 18, 47, 123, 322, 843, 2207)


class Decay(Enum):
    FAST = auto()  # faster than any power
    ABSOLUTE = auto()
    CONDITIONAL = auto()  # to zero, with changes of sign
    UNKNOWN = auto()


def _samples(term: Callable[[int], Value], scale: int) -> list[Value] | None:
    values = []
    for offset in _OFFSETS:
        try:
            value = term((1 << scale) + _SHIFT + offset)
        except NoValue:
            return None
        if not value.is_finite() or not (
            value.rad() * 1024 <= abs(value.mid()) or value.rad() < arb(2) ** (-8 * scale)
        ):
            return None
        values.append(arb(0) if value.contains(0) else value.mid())
        if len(values) == 4 and (
            _is_steady(values) or max(abs(v).mid() for v in values) < arb(2) ** (-8 * scale)
        ):
            break
    return values


def _is_steady(values: list[Value]) -> bool:
    return all(abs(value - values[0]) < abs(values[0]) / 1000 for value in values)


def _log(value: arb) -> float:
    return max(-1e300, min(1e300, float(value.log()))) if value > 0 else -1e300


def decay(term: Callable[[int], Value], point: Point) -> Decay | arb:
    """How the terms die away, or the infinity that they add up to. Raises `Divergent` if they have no sum."""
    scales = (27, 54, 108) if point.second_opinion else (24, 48, 96)
    rows = []
    for scale in scales:
        if (row := _samples(term, scale)) is None:
            break
        rows.append(row)
    sizes = [_log(max(abs(value).mid() for value in row)) for row in rows]
    if len(sizes) > 1 and sizes[1] < max(min(sizes[0], 0) - 200, -1e4):
        return Decay.FAST
    if len(sizes) > 1 and sizes[1] > max(sizes[0], 0) + 1e6:
        sizes.append(1e300)
    if len(sizes) < 3:
        return Decay.FAST if sizes and sizes[0] < -1e5 else Decay.UNKNOWN
    point.estimated = True
    values = [value for row in rows for value in row]
    real = acb not in map(type, values)
    side = 1 if real and min(values) >= 0 else -1 if real and max(values) <= 0 else 0
    steady = all(map(_is_steady, rows))
    # The logarithm of n times the size of term n: it must fall, and faster than -log log n.
    near, middle, far = (
        size + math.log((1 << scale) + _SHIFT) for size, scale in zip(sizes, scales, strict=False)
    )
    falls = (near - middle) / math.log(2), (middle - far) / math.log(2)
    # Fitted as a power of n times a power of log n, which may grow for a long time before it falls.
    power = (falls[1] - falls[0]) / (scales[2] - 2 * scales[1] + scales[0])
    if falls[1] < 0 and (steady or sizes[2] > sizes[0] + 2) and power > (1e-4 if side or steady else -0.995):
        return Decay.ABSOLUTE if power > 0.005 else Decay.UNKNOWN
    if steady:
        too_slow = falls[1] < 1e-8 or (0.1 < falls[1] < 1.001 and abs(falls[0] - falls[1]) < 1e-3)
    else:
        too_slow = sum(falls) < 1 if side else sizes[2] - sizes[0] > -0.2
    if not too_slow:
        if falls[1] > (0 if steady else 2):
            return Decay.ABSOLUTE
        return Decay.CONDITIONAL if not side and sizes[2] - sizes[0] < -1.2 else Decay.UNKNOWN
    # A rate that moves with a parameter suggests that it converges for some value of it.
    point.divergence = round(falls[1] / 4) if sizes[2] < 1e6 else sizes[1]
    if not side:
        raise Divergent()
    return side * INFINITY


def is_searching(point: Point) -> bool:
    """Whether this is a second or a deep look, which is worth the cost of `far_peaks`."""
    return point.second_opinion or point.bits >= 400


def far_peaks(term: Callable[[int], Value], point: Point) -> list[int]:
    """Where the terms peak far out, perhaps after they had died away."""
    sizes = []
    for n in (int(20 * 1.07**k) for k in range(160)):
        point.spend(1)
        with suppress(NoValue):
            if (size := term(n).abs_lower()) > 0:
                sizes.append((n, size))
    peaks, lowest = [], arb.pos_inf()
    for k in range(1, len(sizes) - 1):
        n, size = sizes[k]
        # The largest of several, so that the zeros of a wave do not count as a lull.
        lowest = min(lowest, max(earlier for _, earlier in sizes[max(0, k - 6) : k]))
        if sizes[k - 1][1] < size >= sizes[k + 1][1] and size > lowest * 1e9 and size > sizes[0][1] * 1e-200:
            peaks.append(n)
            lowest = size
    return peaks[:3]
