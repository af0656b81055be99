"""Picking one number from a range, in one of several deliberate styles."""

from __future__ import annotations

from enum import IntEnum, auto
from random import Random
from typing import NamedTuple

from flint import fmpq

from verify.core.terms import Term
from verify.numeric.evaluation.values import Rejected

_GRID = 1 << 20


class Style(IntEnum):
    UNIT = auto()  # generic, between 0 and 1
    POSITIVE = auto()
    NEGATIVE = auto()
    MIXED = auto()
    LOW = auto()  # some tens below zero, or near the lower end
    HIGH = auto()
    FAR_LOW = auto()  # enormous, or next to the end
    FAR_HIGH = auto()
    TINY = auto()
    LOWEST = auto()  # the end itself, if it belongs to the range
    HIGHEST = auto()
    SPECIAL = auto()
    WHOLE = auto()
    SIMPLE = auto()
    EQUAL = auto()  # every variable and entry alike, and many entries
    VAST = auto()  # generic, beside one variable of astronomical size
    ANY = auto()  # each variable in a style of its own


MODERATE = (Style.UNIT, Style.POSITIVE, Style.NEGATIVE, Style.MIXED)
ENDS = (Style.LOWEST, Style.HIGHEST)
FAR = (Style.FAR_LOW, Style.FAR_HIGH, Style.VAST)
BLEND = (
    *MODERATE,
    Style.MIXED,
    Style.LOW,
    Style.HIGH,
    Style.TINY,
    Style.SPECIAL,
    Style.LOWEST,
    Style.HIGHEST,
)

# For each style: the span of a free real, the share of a bounded range, and the span of a free integer.
_SPANS = {
    Style.UNIT: ((0.15, 0.85), (0.55, 0.8), (2, 4)),
    Style.POSITIVE: ((1.1, 3.5), (0.6, 0.9), (3, 7)),
    Style.NEGATIVE: ((-3.5, -0.1), (0.1, 0.45), (-6, -1)),
    Style.MIXED: ((-3.5, 3.5), (0.1, 0.9), (-4, 8)),
    Style.LOW: ((-14, -4), (0.02, 0.06), (-20, -7)),
    Style.HIGH: ((4, 14), (0.94, 0.98), (11, 24)),
    Style.FAR_LOW: ((-1e7, -2e3), (1e-6, 1e-5), (-900, -100)),
    Style.FAR_HIGH: ((2e3, 1e7), (1 - 1e-5, 1 - 1e-6), (100, 900)),
    Style.TINY: ((1e-6, 1e-4), (1e-4, 1e-3), (0, 1)),
    Style.VAST: ((0.2, 2.5), (0.2, 0.8), (2, 5)),
    Style.EQUAL: ((0.3, 2.5), (0.2, 0.8), (30, 60)),
}
_LISTED = {
    Style.SPECIAL: tuple(map(fmpq, (0, 0, 1, 1, -1, 2, -2, fmpq(1, 2), fmpq(-1, 2)))),
    Style.SIMPLE: tuple(map(fmpq, (1, 1, 2, 2, 3, 0, -1))),
    Style.WHOLE: tuple(map(fmpq, range(-3, 9))),
}


class End(NamedTuple):
    inner: fmpq  # the end itself if it is rational, else a rational just inside
    closed: bool
    exact: Term | None = None  # an irrational end


def _within(value: fmpq, low: End | None, high: End | None) -> bool:
    return (low is None or value > low.inner or (low.closed and value == low.inner)) and (
        high is None or value < high.inner or (high.closed and value == high.inner)
    )


def _uniform(random: Random, span: tuple[float, float]) -> fmpq:
    return fmpq(int(random.uniform(*span) * _GRID) | 1, _GRID)


def pick_real(style: Style, random: Random, low: End | None, high: End | None) -> fmpq | Term:
    if low and high and low.inner >= high.inner:
        if low.inner > high.inner or not (low.closed and high.closed):
            raise Rejected()
        style = Style.LOWEST
    if style in ENDS:
        end = (low or high) if style is Style.LOWEST else (high or low)
        if end and end.closed:
            return end.exact or end.inner
        style = Style.SPECIAL
    listed = _LISTED.get(style)
    value = random.choice(listed) if listed else _uniform(random, _SPANS[style][0])
    if not (end := low or high):
        return value
    fits = _within(value, low, high)
    if low and high:
        if fits and (listed or (style in MODERATE and high.inner - low.inner > 8)):
            return value
        share = fmpq(random.choice((1, 2, 2, 3)), 4) if listed else _uniform(random, _SPANS[style][1])
        return low.inner + (high.inner - low.inner) * share
    if fits:
        return value
    inward = 1 if low else -1
    if listed:
        return fmpq(inward * ((inward * end.inner).floor() + random.randint(1, 2)))
    # Heading out of a half-line means closing in on its end.
    near, nearest = (Style.LOW, Style.FAR_LOW) if low else (Style.HIGH, Style.FAR_HIGH)
    if style in (near, nearest):
        value = _uniform(random, _SPANS[Style.LOW if style is near else Style.FAR_LOW][1])
    return end.inner + inward * abs(value)


def whole_ends(low: End | None, high: End | None) -> tuple[int | None, int | None]:
    return (
        low and int(low.inner.ceil() if low.closed else low.inner.floor() + 1),
        high and int(high.inner.floor() if high.closed else high.inner.ceil() - 1),
    )


def pick_integer(style: Style, random: Random, low: int | None, high: int | None) -> int:
    if low is not None and high is not None and low > high:
        raise Rejected()
    if style in ENDS:
        for end in (low, high) if style is Style.LOWEST else (high, low):
            if end is not None:
                return end
        style = Style.SPECIAL
    value = int(random.choice(_LISTED[style])) if style in _LISTED else random.randint(*_SPANS[style][2])
    if (low is None or value >= low) and (high is None or value <= high):
        return value
    if low is not None and high is not None:
        if style in (Style.HIGH, Style.FAR_HIGH, Style.EQUAL):
            return max(low, high - random.randrange(2)) if value > high else min(high, low + value)
        return random.randint(low, min(high, low + 12))
    if low is not None:
        return low + (value if value > 0 else -value % 4)
    return (high or 0) - (-value if value < 0 else value % 4)
