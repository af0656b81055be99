"""Rules of numerical integration over one stretch that has no kink or pole inside it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from flint import acb, arb, ctx

from verify.numeric.calculus.curves import Curve
from verify.numeric.calculus.tails import Decay, decay
from verify.numeric.evaluation.points import Point
from verify.numeric.evaluation.values import Divergent, Imprecise, NoValue, Unsettled, Value, blur, magnitude

_LEVELS = 7
_DEEPEST = 3000  # the closest approach to an end other than zero, in bits
_ARB_EVALUATIONS = 1500


def _finite(value: Value) -> Value:
    if not value.is_finite():
        raise Imprecise("an integrand could not be evaluated")
    return value


@lru_cache(maxsize=64)
def _gauss_nodes(size: int, _precision: int) -> list[tuple[arb, arb]]:
    return [arb.legendre_p_root(size, k, weight=True) for k in range(size)]


def gauss_rule(function: Curve, low: arb, high: arb, size: int, point: Point) -> tuple[Value, arb]:
    """The Gauss-Legendre sums of the function and of its absolute value."""
    point.spend(size)
    middle, half = (low + high) / 2, (high - low) / 2
    terms = [weight * function((middle + half * x).mid()) for x, weight in _gauss_nodes(size, ctx.prec)]
    return _finite(sum(terms) * half), sum(map(abs, terms)) * abs(half)


def gauss(function: Curve, low: arb, high: arb, point: Point) -> Value | None:
    """The integral of a very smooth function; None as soon as convergence looks slow."""
    previous, _ = gauss_rule(function, low, high, 5, point)
    for size, hope in ((8, 2e-2), (14, 1e-4), (24, 1e-8), (40, 0)):
        value, scale = gauss_rule(function, low, high, size, point)
        change = abs(value.mid() - previous.mid())
        if change <= scale * arb(2) ** (-point.bits * (5 if size > 8 else 7) // 8) + value.rad():
            # Each rule has about 1.7 times as many right digits as the one before.
            error = change * (change / scale) ** 0.4 if change > 0 and size > 8 else change
            return blur(value, error + scale * arb(2) ** (-2 * point.bits))
        if not change < scale * hope:
            break
        previous = value
    return None


def rigorous(function: Curve, low: arb, high: arb, point: Point) -> acb | None:
    """Arb's own integrator, for a function that is NaN wherever it may not be analytic."""
    width = high - low
    edge = acb(arb(0, 1), arb(0, 1)) * width / 4096
    heights = [function(acb(end) + edge) for end in (low, high)]
    heights += [function(acb(low + width * share)) for share in (0.31, 0.58, 0.83)]
    if not all(height.is_finite() for height in heights):
        return None
    goal = arb(2) ** -point.bits
    scale = (max(height.abs_lower() for height in heights) * abs(width)).mid()

    def integrand(x: acb, _analytic: bool) -> Value:
        point.steps -= 1
        return acb(function(x))

    value = acb.integral(
        integrand, low, high, rel_tol=goal, abs_tol=goal * scale, eval_limit=_ARB_EVALUATIONS
    )
    return value if value.is_finite() and value.rad() <= (abs(value) + scale) * goal * 4096 else None


@lru_cache(maxsize=1 << 14)
def _node(shape: int, numerator: int, level: int, _precision: int) -> tuple[arb, arb, int]:
    """Distance from the end, weight and log2 of the distance: shape 0 is tanh-sinh, -1 and 1 exp-sinh."""
    sinh, cosh = (arb(numerator) / (2 << level)).sinh_cosh()
    if shape:
        distance = (shape * arb.pi() / 2 * sinh).exp()
        weight = arb.pi() / 2 * cosh * distance
    else:
        distance = 1 / (1 + (arb.pi() * sinh).exp())
        weight = arb.pi() * cosh * distance * (1 - distance)
    return distance.mid(), weight.mid(), magnitude(distance)


class _Side:
    """The nodes of a double-exponential rule from the middle towards one end."""

    def __init__(self, function: Curve, shape: int, end: arb, reach: arb, point: Point) -> None:
        self.function, self.shape, self.reach, self.point = function, shape, reach.mid(), point
        self.end, self.exact = end.mid(), end.is_exact()
        self.free = shape == 1 or self.end == 0
        self.spare = magnitude(self.reach) - magnitude(self.end)
        self.extent = 0  # in half steps; nodes beyond it add nothing
        self.cut_off = arb(0)  # the last term, where the end could not be approached any further

    def height(self, distance: arb, depth: int) -> Value:
        shortfall = 0 if self.free else -depth - self.spare
        if shortfall < 64:
            return self.function((self.end + self.reach * distance).mid())
        if shortfall > (_DEEPEST if self.exact else ctx.prec - 32):
            raise Imprecise("an end of an integral could not be approached")
        with self.point.sharpened(ctx.prec + shortfall):
            x = (self.end + self.reach * distance).mid()
        return self.function(x)

    def term(self, numerator: int, level: int) -> Value | None:
        """None for a node that is too close to the end to be evaluated."""
        distance, weight, depth = _node(self.shape, numerator, level, ctx.prec)
        try:
            term = _finite(self.height(distance, depth) * weight)
        except NoValue:
            if abs(depth) < 40:
                raise
            return None
        return term if abs(depth) < 40 or term.rad() < 1e-9 or term.rad() * 1e9 < abs(term) else None

    def explore(self, scale: arb) -> list[Value] | arb:
        """The terms at the coarsest step, or the infinity that the integral runs off to."""
        terms: list[Value] = []
        tolerance, judged = arb(2) ** (-self.point.bits - 8), False
        for numerator in range(1, 100):
            term = self.term(numerator, 0)
            if (
                (term is None or numerator >= 8)
                and not judged
                and terms
                and not abs(terms[-1]) <= scale * tolerance
            ):
                judged, verdict = True, decay(self._inverted, self.point)
                if not isinstance(verdict, Decay):
                    return verdict
                if verdict not in (Decay.FAST, Decay.ABSOLUTE) and not abs(terms[-1]) <= scale * 1e-9:
                    raise Unsettled("an improper integral may not converge")
            if term is None:
                self.extent, self.cut_off = numerator, abs(terms[-1]) if terms else scale
                return terms
            terms.append(term)
            size = abs(term).upper()
            scale = scale.max(size).mid()
            if size > scale * tolerance:
                self.extent = numerator + 1
            elif numerator >= 6:
                return terms
        if abs(terms[-1]) > abs(terms[-2]):
            raise Divergent()
        self.cut_off = 4 * abs(terms[-1])
        return terms

    def _inverted(self, u: int) -> Value:
        if self.shape == 1:
            return self.height(arb(u), 0)
        return self.height((1 / arb(u)).mid(), -u.bit_length()) / u / u

    def refine(self, level: int) -> Iterator[Value]:
        for numerator in range(1, max(self.extent, 5) << level, 2):
            if (term := self.term(numerator, level)) is None:
                return
            yield term


def double_exponential(function: Curve, low: arb, high: arb | None, point: Point) -> Value:
    """The integral from low to high, or to infinity; either end may be singular."""
    if high is None:
        width = abs(low).max(1).mid() if abs(low) > 1e6 else arb(1)
        sides = [_Side(function, shape, low, width, point) for shape in (-1, 1)]
    else:
        width = high.mid() - low.mid()
        sides = [_Side(function, 0, low, width, point), _Side(function, 0, high, -width, point)]
    point.estimated = True
    terms: list[Value] = [sides[0].term(0, 0)]
    found = [side.explore(abs(terms[0]).upper()) for side in sides]
    if infinities := [part for part in found if isinstance(part, arb)]:
        return sum(infinities)
    terms += [term for part in found for term in part]
    total: Value = sum(terms)
    scale = arb(sum(map(abs, terms))).mid() / 2
    goal, last_change = arb(2) ** -point.bits, arb(1)
    for level in range(1, _LEVELS + 1):
        terms = [term for side in sides for term in side.refine(level)]
        point.spend(len(terms))
        previous, total = total / (1 << level), total + sum(terms)
        value = total / (2 << level)
        scale = (scale + sum(map(abs, terms)) / (1 << level)).mid() / 2
        if scale == 0:
            if level > 2:
                return value
            continue
        change = (abs(value.mid() - previous.mid()) / scale).mid()
        cut_off = sum(side.cut_off for side in sides) / scale
        # Once the digits double at each level, the error is far below the last change.
        error = change**1.3 if 0 < change < last_change**1.5 and last_change < 1e-3 else change
        error = error if abs(value) > scale / 1000 else change  # not so where the terms cancel
        floor = 64 * goal + cut_off + value.rad() / scale
        if level > 1 and (error <= floor.mid() or (level == _LEVELS and change < 1e-9)):
            return blur(value, (4 * error + 16 * goal + cut_off) * scale) * width
        if level > 4 and change > 1e-3:
            break
        last_change = change
    raise Unsettled("an integral did not converge numerically")
