"""Definite integrals: cut at every kink, pole and peak, then integrated stretch by stretch."""

from __future__ import annotations

import math
from contextlib import suppress
from functools import reduce
from itertools import pairwise

from flint import acb, arb, ctx, fmpq, fmpq_poly

from verify.core.terms import (
    BINDERS,
    INFINITY,
    ONE,
    Term,
    add,
    const,
    mul,
    neg,
    node,
    sub,
    substitute,
    sym,
    walk,
)
from verify.numeric.calculus.curves import Curve, curve, is_analytic, is_costly, quick_curve, written_out
from verify.numeric.calculus.quadrature import double_exponential, gauss, gauss_rule, rigorous
from verify.numeric.calculus.series import Series, extrapolation_precision, longest_lull
from verify.numeric.calculus.tails import far_peaks, is_searching
from verify.numeric.calculus.zeros import landmarks, switches
from verify.numeric.evaluation.points import DEEP_BITS, Operator, Point
from verify.numeric.evaluation.polynomials import fraction, polynomial
from verify.numeric.evaluation.values import (
    Divergent,
    NoValue,
    Structure,
    Unsettled,
    Unsupported,
    Value,
    ball,
    blur,
    is_infinite,
    magnitude,
    tidy,
)

_WAVES = frozenset({"sin", "cos", "tan", "cot", "sec", "csc", "sinc", "besselj", "bessely"})
_STEPS = frozenset({"floor", "ceiling"})
_FAR = arb(1 << 40)


def _rate(term: Term, name: str, point: Point) -> tuple[float, arb]:
    """(p, c) such that far out the term's fastest oscillation has the phase c x^p; c is 0 if it has none."""
    none = (0.0, arb(0))
    if name not in term.free:
        return none
    if term.op == "call" or term.op in BINDERS:
        return none
    rates = [_rate(arg, name, point) for arg in term.args]
    is_exp = term.name == "exp" or (term.op == "pow" and term.args[0] == const("e"))
    if (term.op == "fn" and (term.name in _WAVES or term.name in _STEPS)) or (is_exp and point.complex):
        phase = curve(term.args[-1], name, point)
        near, far = (abs(phase(x).imag if is_exp else phase(x).real) for x in (_FAR**2, _FAR**4))
        if near > 0 and far > near * 100 and far.is_finite():
            power = round(float((far / near).log() / (2 * _FAR.log())), 6)
            rates.append((power, far / _FAR ** (4 * power) * (arb.pi() if term.name in _STEPS else 1)))
    power = max((p for p, _ in rates), default=0.0)
    speeds = [c.mid() for p, c in rates if p == power]
    if not power:
        return none
    if term.op == "pow" and term.args[1].op == "num":
        return power, speeds[0] * math.ceil(float(term.args[1].name))
    return power, sum(speeds) if term.op in ("mul", "div") else max(speeds)


def _is_vast(low: arb, high: arb) -> bool:
    """Whether a range is better covered on a logarithmic scale."""
    return bool(high - low > 1e7 * (1 + abs(low).min(abs(high))) or (low < -1e7 and high > 1e7))


class _Integrand:
    def __init__(self, name: str, body: Term, point: Point) -> None:
        self.name, self.body, self.point = name, body, point
        self.function = curve(body, name, point)
        self.nested = is_costly(body) or point.models["integrals"] > 1
        self.analytic = is_analytic(body, name) and not point.models.get("extended")

    def certified(self, low: arb, high: arb) -> Value | None:
        if not self.analytic or self.nested or _is_vast(low, high):
            return None
        value = rigorous(quick_curve(self.body, self.name, self.point, off_cuts=True), low, high, self.point)
        return value if value is None or self.point.complex else value.real

    def marks(self, low: arb, high: arb | None, cells: int) -> list[arb]:
        found = map(arb, landmarks(self.body, self.name, self.point, low, high, cells))
        margin = arb(2) ** -70 * (1 + abs(low) if high is None else abs(low) + abs(high))
        return [x for x in found if x > low + margin and (high is None or x < high - margin)]

    def finite(self, low: arb, high: arb, retries: int = 2) -> Value:
        value = self.certified(low, high)
        if self.nested and self.analytic and not self.point.second_opinion:
            self.point.estimated = True
            with suppress(NoValue):
                value = gauss(self.function, low, high, self.point)
        if value is not None:
            return value
        cuts = [low, *self.marks(low, high, 12 if self.nested else 48), high]
        try:
            return sum([self.stretch(a, b) for a, b in pairwise(cuts)])
        except Unsettled:
            if not retries or self.nested or self.point.steps < 0:
                raise
        # The scan may have been too coarse, or the integrand may swing too often.
        cuts = [low, *[(low + (high - low) * share).mid() for share in (0.23, 0.51, 0.76)], high]
        return sum([self.finite(a, b, retries - 1) for a, b in pairwise(cuts)])

    def stretch(self, low: arb, high: arb) -> Value:
        point, width = self.point, high - low
        point.estimated = True
        if not point.second_opinion:
            return self._estimate(low, high)
        if self.nested:
            middle = (low + width * 0.41).mid()
            return sum([self._estimate(low, middle), self._estimate(middle, high)])
        # Arb's rigorous rule on all but the ends would notice a peak that the first rule stepped over.
        a, b = (low + width * 0.023).mid(), (high - width * 0.031).mid()
        inside = self.certified(a, b)
        inside = self._estimate(a, b) if inside is None else inside
        return sum([self._estimate(low, a), inside, self._estimate(b, high)])

    def _estimate(self, low: arb, high: arb) -> Value:
        if _is_vast(low, high):
            near, side = (low, 1) if abs(low) < abs(high) else (high, -1)
            reach = (high - low).log1p().mid()
            return double_exponential(
                lambda u: self.function(near + side * u.expm1()) * u.exp(), arb(0), reach, self.point
            )
        value = gauss(self.function, low, high, self.point) if self.nested else None
        return double_exponential(self.function, low, high, self.point) if value is None else value

    def endless(self, low: arb, search: bool = False) -> Value:
        point = self.point
        marks = self.marks(low, None, 0)
        power, speed = _rate(self.body, self.name, point)
        if not power:
            marks = self.marks(low, None, 0 if self.nested else 48)
            if not self.nested and (search or is_searching(point)):
                peaks = far_peaks(lambda n: self.function(low + n), point)
                marks = sorted(marks + [(low + n).mid() for n in peaks])
        edge = marks[-1] if marks else low
        if power and not self.analytic and not point.bound:
            # The first jump may lie where the integrand has all but died away.
            first_jump = edge + (arb.pi() / speed) ** (1 / arb(power))
            _note_faint_ends(self.function, (first_jump,), self.function(edge + 0.37), point)
        if power and not all(abs(self.function(x)) < 1e-300 for x in (arb(10**7) + 0.3, arb(10**7) + 1.9)):
            return self._oscillating(low, edge, power, speed)
        try:
            if point.second_opinion:
                marks.append(edge := (edge + 2.7).mid())
            head = [self.stretch(a, b) for a, b in pairwise([low, *marks])]
            return sum([*head, double_exponential(self.function, edge, None, point)])
        except Unsettled:
            if point.steps < 0 or (not power and (search or self.nested)):
                raise
        return self._oscillating(low, edge, power, speed) if power else self.endless(low, search=True)

    def _oscillating(self, low: arb, edge: arb, power: float, speed: arb) -> Value:
        """The tail as a series, with a term for each half turn of the fastest oscillation."""
        point, half_turn = self.point, arb.pi() / speed

        def place(n: int) -> arb:
            return ((n * half_turn) ** (1 / arb(power))).mid()

        first = int(float(edge.max(0) ** power / half_turn)) + (6 if point.second_opinion else 4)
        if first > 200:
            raise Unsettled("an integrand oscillates too often")
        smooth = all(
            not sharp or fraction(switch, self.name, point, [])
            for switch, sharp in switches(self.body, self.name).items()
        )

        def panel(n: int) -> Value:
            a, b = place(first + n), place(first + n + 1)
            if not smooth and n < 1 << 20:
                return ball(self.finite(a, b, 0))
            value, size = gauss_rule(self.function, a, b, point.bits // 8 + 5, point)
            return blur(value, size * arb(2) ** -point.bits) if n < 1 << 20 else value

        head = self.finite(low, place(first))
        with point.sharpened(extrapolation_precision(point)):
            tail = Series(panel, 0, point, lull=longest_lull(self.body), most=1000).total()
            if not is_infinite(tail):
                self._require_fading(power)
        return head + tail

    def _require_fading(self, fastest: float) -> None:
        """Raises unless the area of one swing tends to 0.

        The panels of cos πx each add up to 0, so their series converges although the integral does not.
        """
        rates = [_rate(part, self.name, self.point) for part in walk(self.body)]
        power, speed = min((rate for rate in rates if rate[0]), key=lambda rate: (rate[0], float(rate[1])))
        areas = []
        for swings in (_FAR, _FAR**2):
            low, high = (((n * arb.pi() / speed) ** (1 / arb(power))).mid() for n in (swings, swings + 1))
            with suppress(NoValue):
                areas.append(gauss_rule(self.function, low, high, 5, self.point)[1])
        if len(areas) == 2 and areas[1] > 0.9 * areas[0]:
            if power < fastest:
                # The faster wave may or may not cancel the slower one.
                raise Unsettled("an improper integral may not converge")
            raise Divergent()


def _along_the_line(name: str, body: Term, low: Value, high: Value, point: Point) -> Value:
    """The integral from low to high along the real line. Either may be infinite, and low < high."""
    if not is_infinite(low):
        integrand = _Integrand(name, body, point)
        return integrand.endless(low) if is_infinite(high) else integrand.finite(low, high)
    mirrored = _Integrand(name, substitute(body, {name: neg(sym(name))}), point)
    if not is_infinite(high):
        return mirrored.endless(-high)
    return sum([mirrored.endless(arb(0)), _Integrand(name, body, point).endless(arb(0))])


def _value_of(poly: fmpq_poly, x: Value) -> Value:
    return reduce(lambda total, coefficient: total * x + coefficient, poly.coeffs()[::-1], fmpq(0))


def _between(variable: Term, body: Term, ends: tuple[Term, ...], point: Point) -> Value:
    name = point.key(variable)
    low, high = (point.value(end) for end in ends)
    if isinstance(low, Structure) or isinstance(high, Structure):
        raise Unsupported("the ends of an integral are not numbers")
    body = written_out(body, name, point)
    if variable.op != "sym":
        body = _renamed(body, variable, sym(name))
    if not (is_infinite(low) or is_infinite(high)):
        rounded: list[Term] = []
        if (poly := polynomial(body, name, point, rounded)) is not None and not rounded:
            return _value_of(poly.integral(), high) - _value_of(poly.integral(), low)
    low, high = ball(tidy(low)), ball(tidy(high))
    if acb in (type(low), type(high)):
        # Along the straight line; towards infinity, parallel to the real axis.
        if is_infinite(low):
            return -_between(variable, body, ends[::-1], point)
        start, t = point.close(ends[0]), sym(name)
        step = (ONE if high > 0 else neg(ONE)) if is_infinite(high) else sub(point.close(ends[1]), start)
        body = mul(step, substitute(body, {name: add(start, mul(step, t))}))
        low, high = arb(0), (high if high > 0 else -high) if is_infinite(high) else arb(1)
    if low == high or ends[0] == ends[1]:
        return fmpq(0)
    if not (low < high or low > high):
        raise Unsettled("the ends of an integral could not be told apart")
    value = (
        _along_the_line(name, body, low, high, point)
        if low < high
        else -_along_the_line(name, body, high, low, point)
    )
    if point.models["integrals"] == 1 and not point.bound and value.is_finite():
        _note_faint_ends(curve(body, name, point), (low, high), value, point)
    return value


def _note_faint_ends(function: Curve, ends: tuple[Value, ...], value: Value, point: Point) -> None:
    """Ask for more precision if the integrand is so tiny at an end that a wrong limit would not show."""
    for end in ends:
        with suppress(NoValue):
            height = function(end) if end.is_finite() else arb(0)
            if height.is_finite() and not (height.contains(0) or value.contains(0)):
                depth = magnitude(value) - magnitude(height)
                point.faint = max(point.faint, depth + 16) if depth > point.bits // 2 else point.faint


def _renamed(term: Term, old: Term, new: Term) -> Term:
    if term == old:
        return new
    if term.op == "index" and term.args[0] == old.args[0] and term.free != {old.args[0].name}:
        raise Unsupported("an integral over one entry of a family is not evaluated")
    return term.with_args(tuple(_renamed(arg, old, new) for arg in term.args))


def _integral(term: Term, point: Point) -> Value:
    if point.bits >= DEEP_BITS:
        raise Unsettled("an integral is not computed to so many digits")
    variable, body, *ends = term.args
    outer = point.models.get("integrals", 0)
    point.models["integrals"] = outer + 1
    try:
        with point.sharpened(max(ctx.prec, 3 * point.bits + 64)):
            return _between(variable, body, tuple(ends), point)
    finally:
        point.models["integrals"] = outer


def _over_a_region(term: Term, point: Point) -> Value:
    variable, body, *region = term.args
    if region and region[0].op == "interval":
        ends = region[0].args
    elif (region and region[0] == Term("set", (), "R")) or (
        not region and any(t.op == "call" for t in walk(body))
    ):
        ends = (neg(INFINITY), INFINITY)
    else:
        raise Unsupported("the region of an integral is not known")
    return _integral(node("integral", variable, body, *ends), point)


OPERATORS: dict[str, Operator] = {"integral": _integral, "integral_over": _over_a_region}
