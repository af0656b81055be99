"""Rules that give the value of an integral or sum in a step, once their side conditions are proved.

Each looks only at what the step itself states, because that alone is known to converge.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

import sympy
from sympy import S

from verify.symbolic.algebra.field import OutOfReach
from verify.symbolic.context.scope import Scope
from verify.symbolic.context.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE
from verify.symbolic.expressions.domain import all_of, regular
from verify.symbolic.expressions.nodes import (
    Binder,
    Expr,
    Integrated,
    Limited,
    Summed,
    free,
    is_infinite,
    known,
    proposition,
    put,
    unbound,
)
from verify.symbolic.expressions.polynomials import canonical, coefficients
from verify.symbolic.justifications import Misapplied
from verify.symbolic.normal_forms.calculus import derivative, limit
from verify.symbolic.tactics.goals import Goal
from verify.symbolic.tactics.relations import holds

LONGEST_STRIDE = 12


def require(shown: object, what: str) -> None:
    if not shown:
        raise Misapplied(f"it could not be shown that {what}")


def _first_that_fits(goal: Goal, kind: type[Binder], evaluate: Callable[[Binder], Expr]) -> Expr:
    """The equation between the first such binder that `evaluate` accepts and its value."""
    failure = None
    for binder in goal.stated(kind):
        try:
            if len(binder.limits) == 2:
                return proposition("eq", binder, evaluate(binder))
        except Misapplied as error:
            failure = failure or error
        except OutOfReach:
            failure = failure or Misapplied("its arguments are beyond the prover")
    raise failure or Misapplied(f"the step has no {'integral' if kind is Integrated else 'sum'} for it")


def _opened(binder: Binder, scope: Scope, *arguments: Expr) -> tuple[Scope, Expr, list[Expr]]:
    """The scope inside a binder, its variable there, and a rule's arguments in that variable."""
    inner, x, _ = scope.inside(binder)
    return inner, x, [put(argument, {unbound(binder.variable): x}) for argument in arguments]


def _factors_outside(expr: Expr, binder: Binder) -> Iterator[Expr]:
    """What `binder` is multiplied by where it is a term of `expr`."""
    if expr == binder:
        yield S.One
    elif expr.is_Add or expr.is_Mul:
        for position, part in enumerate(expr.args):
            others = expr.args[:position] + expr.args[position + 1 :] if expr.is_Mul else ()
            yield from (sympy.Mul(factor, *others) for factor in _factors_outside(part, binder))


def _multiple(goal: Goal, binder: Binder, pattern: Expr, x: Expr, inner: Scope, what: str) -> Expr:
    """The body over `pattern`. It is 1, unless the pattern takes in the constant that stands outside."""
    body = binder.at(x)
    if holds(proposition("eq", body, pattern), inner):
        return S.One
    require(inner.normal(pattern) != 0, what)
    ratio = canonical(inner.normal(body) / inner.normal(pattern))
    require(x not in free(ratio) and inner.decide(regular(ratio)), what)
    outside = [factor for side in goal.relation.args[:2] for factor in _factors_outside(side, binder)]
    # The sign of a term that is subtracted need not be taken in with the rest.
    unsigned = [-factor for factor in outside if factor.could_extract_minus_sign()]
    if not any(holds(proposition("eq", ratio * factor, 1), inner) for factor in (1, *outside, *unsigned)):
        raise Misapplied(f"{what} only up to " + ("its sign" if ratio == -1 else "a constant factor"))
    return ratio


def _ends(binder: Binder, x: Expr, value: Expr, scope: Scope) -> Iterator[Expr | None]:
    """The limits of `value` at the two ends of an integral's range, from within."""
    inwards = -1 if scope.length(binder) <= NONPOSITIVE else 1
    for end, side in zip(binder.limits, (inwards, -inwards), strict=True):
        yield limit(Limited(x, value, end, sympy.Integer(side)), scope)


def _between(binder: Binder, x: Expr, value: Expr, scope: Scope, name: str) -> Expr:
    low, high = ends = list(_ends(binder, x, value, scope))
    require(None not in ends and not any(map(is_infinite, ends)), f"{name} has a finite limit at both ends")
    return high - low  # type: ignore[operator]


def _slope(function: Expr, x: Expr, inner: Scope, name: str) -> Expr:
    require(inner.decide(regular(function, x)), f"{name} is smooth between the limits")
    return derivative(inner.normal(function), x, inner)


def parts(goal: Goal, scope: Scope, u: Expr, v: Expr) -> Expr:
    def evaluate(integral: Binder) -> Expr:
        inner, x, (first, second) = _opened(integral, scope, u, v)
        du, dv = _slope(first, x, inner, "u"), _slope(second, x, inner, "v")
        scale = _multiple(goal, integral, first * dv, x, inner, "the integrand is u v′")
        return scale * (_between(integral, x, first * second, scope, "u v") - integral.over(x, second * du))

    return _first_that_fits(goal, Integrated, evaluate)


def antiderivative(goal: Goal, scope: Scope, primitive: Expr) -> Expr:
    def evaluate(integral: Binder) -> Expr:
        inner, x, (function,) = _opened(integral, scope, primitive)
        slope = _slope(function, x, inner, "F")
        scale = _multiple(goal, integral, slope, x, inner, "the integrand is F′")
        return scale * _between(integral, x, function, scope, "F")

    return _first_that_fits(goal, Integrated, evaluate)


def telescoping(goal: Goal, scope: Scope, primitive: Expr) -> Expr:
    def evaluate(series: Binder) -> Expr:
        inner, k, (this,) = _opened(series, scope, primitive)
        low, high = series.limits
        following, first = put(this, {k: k + 1}), put(this, {k: low})
        require(scope.length(series) <= NONNEGATIVE, "the sum runs forwards")
        defined = inner.decide(regular(this)) and inner.decide(regular(following))
        require(defined and scope.decide(regular(first)), "G is defined throughout")
        scale = _multiple(goal, series, following - this, k, inner, "each term is G(k + 1) − G(k)")
        last = (
            limit(Limited(k, this, high, S.Zero), scope) if is_infinite(high) else put(following, {k: high})
        )
        require(last is not None and not is_infinite(last), "G has a finite limit")
        return scale * (last - first)

    return _first_that_fits(goal, Summed, evaluate)


def series_by_recurrence(goal: Goal, scope: Scope, n: Expr, _start: Expr, *weights: Expr) -> Expr:
    """The value of a series whose terms obey a stable linear recurrence, from its first terms."""

    def evaluate(series: Binder) -> Expr:
        low, high = series.limits
        require(
            unbound(series.variable) == n and high is S.Infinity, "the series runs over that variable to ∞"
        )
        require(not any(n in free(weight) for weight in weights), "the coefficients are constant")
        require(all(scope.decide(regular(weight)) for weight in weights), "the coefficients are defined")

        def excess(index: Expr, count: int) -> Expr:
            terms = [series.at(index - back) for back in range(count + 1)]
            return terms[0] - sympy.Add(*[c * term for c, term in zip(weights, terms[1:], strict=False)])

        inner, k, _ = scope.inside(Summed(series.variable, S.Zero, low + len(weights) - 1, high))
        require(
            holds(proposition("eq", excess(k + 1, len(weights)), 0), inner), "the terms obey the recurrence"
        )
        require(holds(_is_stable(weights, scope), scope), "the series converges")
        remaining = 1 - sympy.Add(*weights)
        return sympy.Add(*[excess(low + count, count) for count in range(len(weights))]) / remaining

    return _first_that_fits(goal, Summed, evaluate)


def _is_stable(weights: tuple[Expr, ...], scope: Scope) -> Expr:
    """Enough for every solution of the recurrence to fall geometrically. For two real weights it is exact."""
    if len(weights) == 2 and all(scope.real(scope.normal(weight)) for weight in weights):
        first, second = weights
        return all_of(
            *[proposition("gt", margin, 0) for margin in (1 + second, 1 - second - first, 1 - second + first)]
        )
    return proposition("lt", sympy.Add(*[known("abs", weight) for weight in weights]), 1)


def substitution(goal: Goal, scope: Scope, variable: Expr, value: Expr) -> Expr:
    kind = next((type(b) for b in goal.stated(Binder) if unbound(b.variable) == variable), None)
    if kind not in (Integrated, Summed):
        raise Misapplied("the step has no integral or sum in that variable")

    def evaluate(old: Binder) -> Expr:
        others = [b for b in goal.stated(kind) if b is not old and unbound(b.variable) in free(value)]
        require(unbound(old.variable) == variable and others, "the other side is in the new variable")
        require(len(others[0].limits) == 2, "the other side has limits")
        return (_changed_variable if kind is Integrated else _changed_index)(old, others[0], value, scope)

    return _first_that_fits(goal, kind, evaluate)


def _changed_variable(old: Binder, new: Binder, value: Expr, scope: Scope) -> Expr:
    inner, x, (change,) = _opened(new, scope, value)
    slope = _slope(change, x, inner, "the change of variable")
    require(inner.signs(slope) in (POSITIVE, NEGATIVE), "the change of variable is monotone")
    require(inner.real(inner.normal(change)), "the change of variable is real")
    images = list(_ends(new, x, change, scope))

    def agree(limits: tuple[Expr, ...]) -> bool:
        return all(
            image == end
            if image is None or is_infinite(image) or is_infinite(end)
            else holds(proposition("eq", image, end), scope)
            for image, end in zip(images, limits, strict=True)
        )

    sign = 1 if agree(old.limits) else -1
    require(sign == 1 or agree(old.limits[::-1]), "the new limits are mapped to the old")
    return sign * new.over(x, old.at(change) * slope)


def _changed_index(old: Binder, new: Binder, value: Expr, scope: Scope) -> Expr:
    anywhere, j = scope.fresh()
    anywhere.assume([proposition("Z", j)])
    index = anywhere.normal(put(value, {unbound(new.variable): j}))
    by_degree = coefficients(index, j)
    stride = by_degree.get(1, S.Zero)
    is_linear = (
        set(by_degree) <= {0, 1} and j not in free(by_degree.get(0, S.Zero)) and anywhere.integer(index)
    )
    require(is_linear and stride.is_Integer and 0 < abs(stride) <= LONGEST_STRIDE, "the new index is a j + b")
    # Each new limit must be the outermost j whose image lies within the old limit.
    images = new.limits if stride > 0 else new.limits[::-1]
    for inwards, image, end in zip((1, -1), images, old.limits, strict=True):
        if is_infinite(end) or is_infinite(image):
            fits = is_infinite(image) and image * stride == end
        else:
            slack = inwards * (put(index, {j: image}) - end)
            fits = scope.has(slack, NONNEGATIVE) and scope.has(abs(stride) - slack, POSITIVE)
        require(fits, "the new limits are mapped to the old")
    require(old.is_bounded or stride > 0, "the series keeps its order")
    for offset in range(1, abs(stride)):
        within = anywhere.assuming(*old.reaches(index + offset))
        skipped = proposition("eq", old.at(index + offset), 0)
        require(holds(skipped, within), "the terms that are skipped vanish")
    return new.over(j, old.at(index))
