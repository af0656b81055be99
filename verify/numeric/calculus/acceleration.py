"""The limit of a slowly converging sequence. Every error bound here is an estimate."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

from flint import arb, fmpz

from verify.numeric.evaluation.values import Value, blur

_FOLDS = 14
SMOOTHING_SPAN = 20  # terms needed for each unit of the smoothing width


def error_of(value: Value) -> arb:
    """A ball's radius, relative to its size unless it contains zero."""
    return value.rad() if value.contains(0) else (value.rad() / abs(value.mid())).mid()


@lru_cache(maxsize=256)
def _weights(order: int, first: int) -> tuple[fmpz, ...]:
    return tuple((-1) ** j * math.comb(order, j) * fmpz(first + j) ** (order - 2) for j in range(order + 1))


def _fades(steps: Sequence[Value], first: int) -> bool:
    """Whether steps shrink fast enough to have a sum; extrapolation would also sum a divergent series."""
    count = len(steps)
    early, late = (
        max(abs(step).mid() for step in part)
        for part in (steps[count // 4 : count // 2], steps[-count // 4 :])
    )
    if abs(steps[-1] / steps[-2] - 1) < 0.5 and abs(steps[-2] / steps[-3] - 1) < 0.5:
        return bool(abs(steps[-1]) * (first + count - 1) < abs(steps[-3]) * (first + count - 3))
    return bool(late < early * 0.85)


def levin(sums: Sequence[Value], first: int, convergent: bool = False) -> Value | None:
    """Levin's u-transform; sums[1] is the sequence's member number `first`."""
    steps = [(b - a).mid() for a, b in pairwise(sums)]
    if any(step == 0 for step in steps) or not (convergent or _fades(steps, first)):
        return None
    inverses = [1 / step for step in steps]
    scaled = [total.mid() * inverse for total, inverse in zip(sums[1:], inverses, strict=True)]
    estimates = []
    for dropped in (0, 1, max(2, len(steps) // 7)):
        weights = _weights(len(steps) - 1 - dropped, first + dropped // 2)
        window = slice(dropped // 2, None)
        top, bottom = (sum(map(_times, weights, values[window])) for values in (scaled, inverses))
        estimates.append(top / bottom)
    best = estimates[0]
    value = blur(best, 8 * sum(abs(best - other) for other in estimates[1:]) + sums[-1].rad())
    return value if value.is_finite() else None


def _times(weight: fmpz, value: Value) -> Value:
    return value * weight


def epsilon(terms: Sequence[Value], skip: int, convergent: bool) -> Value | None:
    """Wynn's algorithm, for terms that are a mixture of damped oscillations."""
    sizes = [abs(term).mid() for term in terms[skip:]]
    if not (
        convergent or max(sizes[-len(sizes) // 4 :]) < max(sizes[len(sizes) // 4 : len(sizes) // 2]) * 0.8
    ):
        return None
    column = [
        total.mid() for total, term in zip(accumulate(terms), terms, strict=True) if not term.contains(0)
    ]
    column = column[max(skip, len(column) - 61) :]
    before, estimates = [arb(0)] * len(column), []
    for step in range(len(column) - 3):
        before, column = (
            column,
            [(b + 1 / (y - x)).mid() for b, x, y in zip(before[1:], column, column[1:], strict=False)],
        )
        if step % 2 and column[-1].is_finite():
            estimates.append((column[0], column[-1]))
    if len(estimates) < 6:
        return None
    best = estimates[-1][1]
    value = blur(
        best,
        8 * sum(abs(best - other) for pair in estimates[-4:] for other in pair) + sum(t.rad() for t in terms),
    )
    # Slow drift in one direction is beyond this method, however steady it looks.
    return value if value.is_finite() and error_of(value) < 1e-9 else None


def smoothed(terms: Sequence[Value], convergent: bool) -> Value:
    """The sum by repeated averaging of partial sums, which damps an oscillation of any frequency."""
    width = len(terms) // SMOOTHING_SPAN
    sums = list(accumulate(term.mid() for term in terms))
    for _ in range(_FOLDS):
        sums = list(accumulate(sums, initial=arb(0)))

    def average(box: int) -> Value:
        start = (SMOOTHING_SPAN - _FOLDS) * box - 1
        parts = [sums[start + j * box] * ((-1) ** j * math.comb(_FOLDS, j)) for j in range(_FOLDS + 1)]
        return sum(parts) / fmpz(box) ** _FOLDS

    averages = [average(width * j // 16) for j in range(8, 17)]
    noise = sum(term.rad() for term in terms)
    best = blur(averages[-1], 4 * max(abs(averages[-1] - other).mid() for other in averages[-5:]) + noise)
    # What does not oscillate is left as a power series in the width.
    extrapolated = levin(averages, 9, convergent)
    if extrapolated is not None and extrapolated.rad() < best.rad():
        return blur(extrapolated, noise)
    return best
