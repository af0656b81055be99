"""Infinite sums and products."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import accumulate, pairwise

from flint import acb, arb, ctx, fmpq

from verify.core.terms import Term, fn, integer_value, neg, substitute, sym, walk
from verify.numeric.calculus.acceleration import SMOOTHING_SPAN, epsilon, error_of, levin, smoothed
from verify.numeric.calculus.curves import Curve, curve, is_analytic, is_costly, written_out
from verify.numeric.calculus.quadrature import double_exponential
from verify.numeric.calculus.tails import Decay, decay, far_peaks, is_searching
from verify.numeric.calculus.zeros import landmarks
from verify.numeric.evaluation.points import DEEP_BITS, Point
from verify.numeric.evaluation.values import (
    Imprecise,
    Unsettled,
    Value,
    blur,
    is_infinite,
    tidy,
)

_MAX_TERMS = 6000


class Series:
    """The sum of term(0), term(1)…, whose terms keep to one pattern from number `quiet` on."""

    def __init__(
        self,
        term: Callable[[int], Value],
        quiet: int,
        point: Point,
        smooth: Curve | None = None,
        far: bool = True,
        lull: int = 4,
        most: int = _MAX_TERMS,
    ) -> None:
        self.term, self.quiet, self.point = term, quiet, point
        self.smooth = smooth  # the terms between the whole numbers, if they make sense there
        self.most, self.lull = most, lull
        self.far = far  # whether distant terms are cheap
        self.terms: list[Value] = []
        self.running, self.peak = arb(0), arb(0)
        self.added, self.last_large, self.last_nonzero = 0, 0, 0

    def first(self, count: int, start: int = 0) -> list[Value]:
        if count > self.most:
            raise Unsettled("a series converges too slowly")
        self.point.spend(max(0, count - len(self.terms)))
        for n in range(len(self.terms), count):
            self.terms.append(term := self.term(n))
            if not term.is_finite():
                raise Imprecise("a term of a series could not be evaluated")
        return self.terms[start:count]

    def _directly(self, most: int) -> Value | None:
        """Adds terms until a run of them is negligible; beyond `most`, only while they fall steeply."""
        tolerance = arb(2) ** (-self.point.bits - 10)
        patience = 2 if self.point.second_opinion else 1
        size = previous = arb(0)
        while self.added < most or size * 8 < previous:
            start, previous = self.added, size
            self.added += 4
            block = self.first(start + 4, start)
            self.running += sum(block)
            size = max([term.abs_lower() for term in block])
            self.peak = max(self.peak, size)
            negligible = tolerance * max(abs(self.running).mid(), (tolerance * self.peak).mid())
            if not size <= negligible or start < self.quiet:
                self.last_large = start + 4
            if size != 0:
                self.last_nonzero = start + 4
            # Zeros may be gaps between the terms that matter.
            wait = 3 * self.last_large + (36 if self.peak else 150)
            wait = self.lull if self.last_nonzero > self.last_large else wait
            if start + 4 >= patience * (self.last_large + wait):
                return blur(self.running, negligible * (1 << max(10, self.point.bits // 6)))
        return None

    def _accelerated(self, kind: Decay) -> Iterator[Sequence[Callable[[], Value | None]]]:
        """Independent methods, each as attempts of growing cost."""
        convergent, count = kind in (Decay.FAST, Decay.ABSOLUTE), 8 + self.point.bits // 3
        yield [
            partial(self._levin, group, count * more, convergent) for group, more in ((1, 1), (2, 1), (1, 2))
        ]
        if kind is Decay.FAST:
            yield [partial(self._directly, self.most - 4)]
        if self.smooth and kind is Decay.ABSOLUTE:
            yield from ([partial(self._gregory, self.smooth, more)] for more in (2, 3))
        if kind is not Decay.UNKNOWN:
            yield [partial(self._smoothed, width, convergent) for width in (16, 48, 144, 288)]
        yield [partial(self._epsilon, count * more, kind is not Decay.UNKNOWN) for more in (2, 5)]

    def _epsilon(self, count: int, convergent: bool) -> Value | None:
        return epsilon(self.first(self.quiet + count), self.quiet, convergent)

    def _levin(self, group: int, count: int, convergent: bool) -> Value | None:
        skip = -(-self.quiet // group) + 1
        sums = list(accumulate(self.first(group * (skip + count))))[group - 1 :: group]
        # On the steep flank of a peak the transform settles on the sum at its foot.
        if abs(sums[-1] - sums[-2]) > 1e6 * abs(sums[skip] - sums[skip - 1]) or self.lull > 8:
            return None
        return levin(sums[skip - 1 :], skip + 1, convergent)

    def _smoothed(self, width: int, convergent: bool) -> Value | None:
        if 2 * width < self.quiet:
            return None
        return smoothed(self.first(SMOOTHING_SPAN * width), convergent)

    def _gregory(self, smooth: Curve, more: int) -> Value | None:
        """The tail as an integral, corrected by differences of the terms."""
        start = more * (self.quiet + self.point.bits // 2)
        terms = self.first(start + self.point.bits // 3)
        correction = _end_correction(terms[start:])
        return sum(terms[:start]) + correction + double_exponential(smooth, arb(start), None, self.point)

    def total(self) -> Value:
        point = self.point
        point.estimated = True
        deep = point.bits >= DEEP_BITS
        if (value := self._directly(_MAX_TERMS // 6 if deep else self.quiet + 32)) is not None:
            return value
        if deep:
            raise Unsettled("a series converges too slowly")
        kind = decay(self.term, point) if self.far else Decay.UNKNOWN
        if not isinstance(kind, Decay):
            return kind
        if kind in (Decay.FAST, Decay.UNKNOWN):
            value = self._directly(self.quiet + 2 * point.bits + (32 if self.peak else 400))
            if value is None and abs(self.terms[-1]) < self.peak * 1e-8:
                value = self._directly(min(self.most - 4, 1400))
        return self._best(kind) if value is None else value

    def _best(self, kind: Decay) -> Value:
        """The first method that is accurate, or the second when a second opinion is asked for."""
        goal = arb(2) ** -min(self.point.bits * 2 // 3, 40 if self.point.second_opinion else 56)
        rank, results = int(self.point.second_opinion), []
        for attempts in self._accelerated(kind):
            found: list[Value] = []
            with suppress(Unsettled):
                for attempt in attempts:
                    if (value := attempt()) is not None:
                        found.append(value)
                        if error_of(value) < goal:
                            break
            results += sorted(found, key=error_of)[:1]
            accurate = [value for value in results if error_of(value) < goal]
            if len(accurate) > rank:
                return accurate[rank]
        results.sort(key=error_of)
        if len(results) > rank and error_of(results[rank]) < (1e-5 if rank else 1e-9):
            return blur(results[rank], 10 * results[rank].rad())
        raise Unsettled("a series could not be summed accurately")


@lru_cache(maxsize=8)
def _gregory_coefficients(count: int) -> list[fmpq]:
    """Of x / log(1 + x), from the linear term on."""
    found = [fmpq(1)]
    for n in range(1, count + 1):
        found.append(sum(found[n - k] * fmpq((-1) ** (k + 1), k + 1) for k in range(1, n + 1)))
    return found[1:]


def _end_correction(row: list[Value]) -> Value:
    """Gregory's: by how much a sum that starts with these terms exceeds the integral."""
    corrections = []
    for coefficient in _gregory_coefficients(len(row)):
        corrections.append(row[0] * coefficient)
        row = [b - a for a, b in pairwise(row)]
    if not abs(corrections[-1]) <= abs(corrections[0]).upper() * 1e-8:
        raise Unsettled("the terms of a sum are too many and too irregular")
    return blur(sum(corrections), 8 * abs(corrections[-1]))


def long_range(term: Term, start: int, stop: int, point: Point) -> Value:
    """A sum or product with too many terms to list: both ends directly, and the middle as an integral."""
    variable, body = term.args[:2]
    body = body if term.op == "sum" else fn("log", body)
    point.spend(stop.bit_length() ** 3 // 50_000)  # the precision grows with the range, and the time faster
    margin = point.bits * (3 if point.second_opinion else 2) // 2
    with point.sharpened(extrapolation_precision(point) + stop.bit_length()):
        body = written_out(body, variable.name, point)
        if not is_analytic(body, variable.name) or variable.op != "sym" or point.bits >= DEEP_BITS:
            raise Unsettled("a sum or product has too many terms")
        marks = landmarks(body, variable.name, point, cells=0)
        if stop - start < 8 * margin or any(
            start + margin // 2 < mark < stop - margin // 2 for mark in marks
        ):
            raise Unsettled("a sum or product has too many terms")
        function, half, total = curve(body, variable.name, point), arb(stop - start) / 2, arb(0)
        point.spend(3 * margin)
        for end, side in ((start, 1), (stop, -1)):
            terms = [function(arb(end + side * k)) for k in range(margin + point.bits // 3)]

            def spread(u: arb, end: int = end, side: int = side) -> Value:
                return function(end + side * u.exp()) * u.exp()

            total += sum(terms[:margin]) + _end_correction(terms[margin:])
            total += double_exponential(spread, arb(margin).log(), half.log(), point)
    return total if term.op == "sum" else total.exp()


def longest_lull(body: Term) -> int:
    """How many negligible terms it takes to stop: a high power of a wave is tiny for much of each period."""
    waves = [t for t in walk(body) if t.op == "pow" and t.args[0].name in ("sin", "cos", "abs")]
    return max([4, *[min(integer_value(wave.args[1]) or 0, 400) for wave in waves]])


def extrapolation_precision(point: Point) -> int:
    """Extrapolation cancels many digits."""
    return max(ctx.prec, point.bits + 320, 0 if point.bits >= DEEP_BITS else 4 * point.bits)


def _quiet(name: str, body: Term, start: int, point: Point) -> int:
    marks = landmarks(body, name, point, fmpq(start), None, cells=0)
    quiet = max(0, int(marks[-1].ceil()) + 1 - start) if marks else 0
    if quiet > _MAX_TERMS // 2:
        raise Unsettled("a series changes its course too far out")
    return quiet


def _from(name: str, body: Term, start: int, point: Point, logarithms: bool) -> Value:
    function = curve(body, name, point)
    quiet = _quiet(name, body, start, point)
    if is_searching(point) and not is_costly(body) and is_analytic(body, name) and not logarithms:
        quiet = max([quiet, *far_peaks(lambda n: function(arb(start + n)), point)])
    head = arb(1)
    if logarithms:
        # The first factors may be negative or zero.
        point.spend(quiet + 8)
        factors = [function(arb(n)) for n in range(start, start + quiet + 8)]
        head = tidy(math.prod(factors))
        if head == 0:
            return head
        start, quiet, plain = start + quiet + 8, 0, function

        def function(x: Value) -> Value:
            factor = plain(x)
            return factor.log() if factor.real > 0 else acb(factor).log()

    series = Series(
        lambda n: function(arb(start + n)),
        quiet,
        point,
        lambda x: function(x + start),
        far=not is_costly(body),
        lull=longest_lull(body),
    )
    total = series.total()
    if not logarithms:
        return total
    value = head * ((total if total > 0 else arb(0)) if is_infinite(total) else total.exp())
    return value.real if type(value) is acb and type(head) is not acb and not point.complex else value


def _halves(
    name: str, body: Term, start: int | None, stop: int | None, point: Point, logarithms: bool
) -> list[Value]:
    with point.sharpened(extrapolation_precision(point)):
        if stop is None and start is not None:
            return [_from(name, body, start, point, logarithms)]
        with point.binding(name, fmpq(0)):
            mirrored = substitute(point.expand(body), {name: neg(sym(name))})
        halves = [_from(name, mirrored, 1 if stop is None else -stop, point, logarithms)]
        return halves if stop is not None else [*halves, _from(name, body, 0, point, logarithms)]


def infinite_sum(name: str, body: Term, start: int | None, stop: int | None, point: Point) -> Value:
    """An end of None is infinite."""
    return sum(_halves(name, body, start, stop, point, logarithms=False))


def infinite_product(name: str, body: Term, start: int | None, stop: int | None, point: Point) -> Value:
    return math.prod(_halves(name, body, start, stop, point, logarithms=True))
