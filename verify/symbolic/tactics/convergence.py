"""Proofs that an integral, a series or a limit has a finite value.

An integral converges if its integrand is smooth between the limits and behaves at each end. There the rate
`(x - end) f′/f` tells which power of the distance f resembles: tᵃ⁻¹ e⁻ᵗ has the rate a - 1 at 0, which is
above -1 if a > 0, and falls faster than any power at ∞. A series gets the same test, or the ratio test.
Each also converges if it is a multiple of one that a hypothesis or a lemma writes.

Only absolute convergence is found, and Leibniz's alternating series. `∫ sin x / x` is beyond these tests.
"""

from __future__ import annotations

from collections.abc import Iterator

import sympy
from sympy import S

from verify.symbolic.context.scope import Scope
from verify.symbolic.context.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE
from verify.symbolic.expressions.domain import Throughout, all_of, regular
from verify.symbolic.expressions.nodes import (
    TRUE,
    Binder,
    Derived,
    Expr,
    Integrated,
    Limited,
    Summed,
    Turn,
    When,
    free,
    is_infinite,
    is_known,
    known,
    proposition,
    put,
    stated_binders,
)
from verify.symbolic.expressions.polynomials import canonical, powers_in
from verify.symbolic.normal_forms.calculus import derivative, is_oscillation, limit
from verify.symbolic.tactics.relations import holds

# Bounded wherever their arguments are, though not smooth.
_PIECEWISE = ("abs", "sign", "floor", "ceiling", "max", "min", "relu", "heaviside")


def converges(binder: Binder, scope: Scope) -> bool:
    """True only if `binder` has a finite value wherever the facts of `scope` hold. Raises OutOfReach."""
    if _is_known(binder, scope):
        return True
    inner, _, body = scope.inside(binder, whole=scope.attempt.sequences)
    if len(binder.limits) != 2 or not all(converges(part, inner) for part in stated_binders(body)):
        return False
    if isinstance(binder, Integrated):
        return _integral_converges(binder, scope)
    if not inner.decide(regular(body)):
        return False
    if isinstance(binder, Limited):
        return _is_finite(limit(binder, scope))
    if isinstance(binder, Derived) or binder.is_bounded:
        return True
    return isinstance(binder, Summed) and all(
        _series_converges(part, scope) for part in _terms(binder, scope)
    )


def _is_finite(value: Expr | None) -> bool:
    return value is not None and not is_infinite(value)


def _is_known(binder: Binder, scope: Scope) -> bool:
    def ends(of: Binder) -> list[Expr]:
        return [end if is_infinite(end) else scope.normal(end) for end in of.limits]

    for other in scope.existing:
        if type(other) is type(binder) and ends(other) == ends(binder):
            inner, x, body = scope.inside(binder)
            ours, theirs = inner.normal(body), inner.normal(other.at(x))
            if ours == theirs:
                return True
            ratio = canonical(ours / theirs) if theirs != 0 else x
            if x not in free(ratio) and scope.decide(regular(ratio)):
                return True
    return False


def _terms(binder: Binder, scope: Scope) -> Iterator[Binder]:
    """The binder around each term of its body's normal form, but for those that are known to converge."""
    inner, x, body = scope.inside(binder)
    for term in sympy.Add.make_args(inner.normal(body)):
        if term != 0 and not _is_known(part := binder.over(x, term), scope):
            yield part


def _locally_bounded(expr: Expr, x: Expr) -> Expr:
    """A proposition that is enough for `expr` to be bounded and piecewise smooth around `x`."""
    if expr.func == When:
        parts = expr.args[1:2] if expr.args[0] == TRUE else expr.args[1:]
    elif expr.is_Add or expr.is_Mul or is_known(expr, *_PIECEWISE):
        parts = expr.args
    elif expr.is_Pow and expr.exp.is_Integer and expr.exp > 0:
        parts = (expr.base,)
    else:
        return regular(expr, x)
    return all_of(*[_locally_bounded(part, x) for part in parts])


def _integral_converges(integral: Binder, scope: Scope) -> bool:
    tame = _locally_bounded(integral.body, integral.variable)
    if integral.is_bounded and scope.decide(Throughout(integral.variable, tame, *integral.limits)):
        return True
    length = scope.length(integral)
    if not (length <= NONNEGATIVE or length <= NONPOSITIVE):
        return False
    if not scope.decide(integral.over(integral.variable, tame)):
        return False
    inwards = 1 if length <= NONNEGATIVE else -1
    return all(
        _converges_at(integral, end, sympy.Integer(side), scope)
        for end, side in zip(integral.limits, (inwards, -inwards), strict=True)
    )


def _converges_at(integral: Binder, end: Expr, side: Expr, scope: Scope) -> bool:
    if is_infinite(end):
        return all(_falls_fast(part, end, scope) for part in _terms(integral, scope))
    return (
        scope.decide(put(_locally_bounded(integral.body, integral.variable), {integral.variable: end}))
        or all(_rises_slowly(part, end, side, scope) for part in _terms(integral, scope))
        or _is_finite(limit(Limited(integral.variable, integral.body, end, side), scope))
    )


def _without_slow_factors(part: Binder, end: Expr, scope: Scope) -> Expr:
    """The body without the factors that are bounded near `end`, or that any power outgrows there."""
    inner, x, _ = scope.inside(part)
    kept = S.One
    for base, count in powers_in(part.body).items():
        is_logarithm = base == sympy.log(x) and (end == 0 or is_infinite(end))
        is_smooth = not is_infinite(end) and count > 0 and scope.decide(put(regular(base, x), {x: end}))
        if x in free(base) and not (is_logarithm or is_smooth or is_oscillation(base, count, inner)):
            kept *= base**count
    return kept


def _rate(function: Expr, weight: Expr, part: Binder, end: Expr, side: Expr, scope: Scope) -> Expr | None:
    """The real part of the limit of `weight` f′/f, if that is finite."""
    inner, x, _ = scope.inside(part)
    value = limit(Limited(x, canonical(weight * derivative(function, x, inner) / function), end, side), scope)
    return scope.normal(known("re", value)) if _is_finite(value) else None


def _rises_slowly(part: Binder, end: Expr, side: Expr, scope: Scope) -> bool:
    distance = scope.normal(part.variable - end)
    for function in (_without_slow_factors(part, end, scope), part.body):
        rate = _rate(function, distance, part, end, side, scope)
        if rate is not None and scope.has(rate + 1, POSITIVE):
            return True
    return False


def _falls_fast(part: Binder, end: Expr, scope: Scope) -> bool:
    """Whether the body falls faster than a power below -1 does, as an exponential may."""
    function, direction = _without_slow_factors(part, end, scope), sympy.sign(end)
    for degree in (1, 0, -1, -2, -3):
        rate = _rate(function, direction * (direction * part.variable) ** degree, part, end, S.Zero, scope)
        if rate is not None:
            return scope.has(rate + 1 if degree == 1 else rate, NEGATIVE)
    return False


def _series_converges(series: Binder, scope: Scope) -> bool:
    return all(
        _ratio_is_small(series, end, scope)
        or _alternates(series, end, scope)
        or _falls_fast(series, end, scope)
        for end in filter(is_infinite, series.limits)
    )


def _ratio_is_small(series: Binder, end: Expr, scope: Scope) -> bool:
    inner, k, _ = scope.inside(series)
    size = _without_slow_factors(series, end, scope)
    ratio = limit(
        Limited(k, canonical(inner.normal(put(size, {k: k + sympy.sign(end)})) / size), end, S.Zero), scope
    )
    return _is_finite(ratio) and holds(proposition("lt", known("abs", ratio), 1), scope)


def _alternates(series: Binder, end: Expr, scope: Scope) -> bool:
    """Leibniz's test: (-1)ᵏ times a real that falls as a negative power does, and so steadily."""
    inner, k, _ = scope.inside(series)
    if powers_in(series.body).get(Turn(k)) != 1 or not inner.real(size := series.body / Turn(k)):
        return False
    rate = _rate(size, k, series, end, S.Zero, scope)
    return rate is not None and scope.has(rate, NEGATIVE)
