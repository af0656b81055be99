"""Derivatives and limits of normal forms. Whatever cannot be justified is left as it is."""

from __future__ import annotations

import sympy
from sympy import S

from verify.functions import FUNCTIONS
from verify.symbolic.algebra.field import OutOfReach
from verify.symbolic.context.scope import Knowledge, Scope
from verify.symbolic.context.signs import NEGATIVE, NONNEGATIVE, POSITIVE, ZERO
from verify.symbolic.expressions.domain import regular
from verify.symbolic.expressions.lower import ELEMENTARY, instance, placeholders
from verify.symbolic.expressions.nodes import (
    EULER,
    Binder,
    Derived,
    Expr,
    Integrated,
    Limited,
    Multiplied,
    Power,
    Summed,
    Turn,
    When,
    closed,
    free,
    head,
    is_infinite,
    label_of,
    proposition,
    put,
    role_of,
)
from verify.symbolic.expressions.polynomials import atoms_of, canonical, fraction, powers_in

HIGHEST_ORDER = 12
MAX_CANCELLED = 6  # the order of a zero that l'Hôpital's rule is followed to

_ASYMPTOTES = {sympy.atan: sympy.pi / 2, head("known", "erf"): S.One}


class NotDifferentiable(OutOfReach):
    pass


def derivative(expr: Expr, x: Expr, scope: Scope) -> Expr:
    """The derivative in `x` of a normal form, in normal form. Raises NotDifferentiable."""
    slopes = {atom: _slope(atom, x, scope) for atom in dict.fromkeys(atoms_of(expr)) if x in free(atom)}

    def chain(part: Expr) -> Expr:
        if x not in free(part):
            return S.Zero
        if part.is_Add:
            return sympy.Add(*map(chain, part.args))
        if part.is_Mul:
            return sympy.Add(*[part / factor * chain(factor) for factor in part.args])
        return part.exp * part.base ** (part.exp - 1) * chain(part.base) if part.is_Pow else slopes[part]

    return canonical(chain(expr))


def _slope(atom: Expr, x: Expr, scope: Scope) -> Expr:
    if atom == x:
        return S.One
    if isinstance(atom, Binder):
        return scope.normal(_slope_of_binder(atom, x, scope))
    if atom.func == When and x not in free(atom.args[0]):
        return scope.normal(When(atom.args[0], *[derivative(value, x, scope) for value in atom.args[1:]]))
    moving = [position for position, argument in enumerate(atom.args) if x in free(argument)]
    terms = [
        _partial(atom, position, scope) * derivative(atom.args[position], x, scope) for position in moving
    ]
    return scope.normal(sympy.Add(*terms))


def _partial(atom: Expr, position: int, scope: Scope) -> Expr:
    if atom.func == Power:
        base, exponent = atom.args
        return atom * (sympy.log(base, evaluate=False) if position else exponent / base)
    if atom.func in ELEMENTARY.values():
        return atom.fdiff()
    role, row = role_of(atom), FUNCTIONS.get(label_of(atom))
    if role == "known" and row and row.smooth and position not in row.discrete:
        is_last = position == len(atom.args) - 1 and not atom.func.orders and row.arity[0] == row.arity[1]
        if is_last and row.derivative and (scope.attempt.knowledge > Knowledge.ROUTINE or row.name == "erf"):
            return instance(row.derivative(*placeholders(len(atom.args))), atom.args)
    elif role != "function":
        raise NotDifferentiable
    orders = atom.func.orders or (0,) * len(atom.args)
    return head(role, label_of(atom), tuple(n + (k == position) for k, n in enumerate(orders)))(*atom.args)


def _slope_of_binder(binder: Binder, x: Expr, scope: Scope) -> Expr:
    if isinstance(binder, Derived) and not any(x in free(part) for part in binder.args[1:3]):
        order, point = binder.limits
        return Derived(binder.variable, binder.body, order + 1, point) * derivative(point, x, scope)
    moving = [end for end in binder.limits if x in free(end)]
    is_finite = isinstance(binder, Summed | Multiplied) and binder.is_bounded and not moving
    if not (is_finite or (isinstance(binder, Integrated) and scope.decide(regular(binder, x)))):
        raise NotDifferentiable
    inner, variable, body = scope.inside(binder)
    body = inner.normal(body)
    slope = derivative(body, x, inner)
    if isinstance(binder, Multiplied):
        if 0 in inner.signs(body):
            raise NotDifferentiable
        return binder * Summed(variable, slope / body, *binder.limits)
    at_ends = [
        sign * put(body, {variable: end}) * derivative(end, x, scope)
        for sign, end in zip((-1, 1), binder.limits, strict=False)
        if end in moving
    ]
    return sympy.Add(binder.over(variable, slope), *at_ends)


def derived(binder: Derived, scope: Scope) -> Expr:
    order, point = (scope.normal(limit) for limit in binder.limits)
    inner, x, body = scope.inside(binder)
    count, rest = order.as_coeff_Add()
    if not (count.is_Integer and 0 <= count <= HIGHEST_ORDER):
        count, rest = S.Zero, order
    value = body = inner.normal(body)
    if rest != 0 and count and scope.integer(rest) and scope.signs(rest) <= NONNEGATIVE:
        # One more derivative of a derivative that a lemma knows.
        value = inner.normal(Derived(x, body, rest, x))
    if rest == 0 or not (value is body or isinstance(value, Derived)):
        try:
            for _ in range(count):
                value = derivative(value, x, inner)
            return scope.normal(put(value, {x: point}))
        except NotDifferentiable:
            pass
    return scope.atom(closed(Derived(x, body, order, point), x, body))


def limit(binder: Limited, scope: Scope) -> Expr | None:
    """The value of a limit, which may be infinite, or None if it is not found."""
    point, side = binder.limits
    inner, x, body = scope.inside(binder)
    body = inner.normal(body)
    near, h = inner.fresh()
    near.assume([proposition("gt", h, 0)])
    if is_infinite(point):
        paths = [sympy.sign(point) / h]
    else:
        paths = [point + direction * h for direction in ([side] if side else [1, -1])]
    values = {_Approach(near, h).limit(near.normal(put(body, {x: path}))) for path in paths}
    return values.pop() if len(values) == 1 else None


def is_oscillation(base: Expr, count: int, scope: Scope) -> bool:
    """Whether `base` to the power `count` is a wave, or a point that goes round the unit circle."""
    if base.func in (sympy.sin, sympy.cos, Turn):
        return bool(count > 0 and scope.real(base.args[0]))
    unit = {EULER: sympy.I, S.NegativeOne: S.One}.get(base.args[0]) if base.func == Power else None
    return unit is not None and scope.real(base.args[1] / unit)


class _Approach:
    """Limits as `h` falls to 0."""

    def __init__(self, near: Scope, h: Expr) -> None:
        self.near, self.h = near, h

    def limit(self, expr: Expr) -> Expr | None:
        value = self.finite(expr)
        if value is None and (signs := self.near.signs(expr)) in (POSITIVE, NEGATIVE):
            return sum(signs) * S.Infinity if self.finite(canonical(1 / expr)) == 0 else None
        return value

    def at_zero(self, expr: Expr) -> Expr | None:
        """The value at 0, if `expr` is analytic there."""
        origin = {self.h: S.Zero}
        return (
            self.near.normal(put(expr, origin))
            if self.near.decide(put(regular(expr, self.h), origin))
            else None
        )

    def finite(self, expr: Expr) -> Expr | None:
        if self.h not in free(expr):
            return expr
        ways = (self.at_zero, self.of_quotient, self.of_sum if expr.is_Add else self.of_product)
        return next((value for way in ways if (value := way(expr)) is not None), None)

    def of_quotient(self, expr: Expr) -> Expr | None:
        top, bottom = fraction(expr)
        for _ in range(MAX_CANCELLED):
            above, below = self.at_zero(top), self.at_zero(bottom)
            if above is None or below is None:
                break
            if 0 not in self.near.signs(below):
                return canonical(above / below)
            if self.near.signs(above) != ZERO or self.near.signs(below) != ZERO:
                break
            top, bottom = derivative(top, self.h, self.near), derivative(bottom, self.h, self.near)
        return None

    def of_sum(self, expr: Expr) -> Expr | None:
        values = [self.finite(term) for term in expr.args]
        return None if None in values else canonical(sympy.Add(*values))

    def of_product(self, expr: Expr) -> Expr | None:
        """The limit of a monomial. Exponentials outgrow powers, which outgrow logarithms and waves."""
        value, degree, growth, has_slow_factor = S.One, S.Zero, S.Zero, False
        for base, count in powers_in(expr).items():
            if base == self.h:
                degree += count
            elif base.func == Power and base.args[0] == self.h and self.h not in free(base.args[1]):
                degree += count * base.args[1]
            elif (end := self.of_factor(base)) is not None and (count > 0 or 0 not in self.near.signs(end)):
                value *= end**count
            elif self.is_slow(base, count):
                has_slow_factor = True
            elif base.func == Power and self.near.signs(base.args[0]) == POSITIVE:
                growth += count * base.args[1] * sympy.log(base.args[0], evaluate=False)
            else:
                return None
        growth, degree = self.near.normal(growth), self.near.normal(degree)
        if (exponent := self.finite(growth)) is None:
            return S.Zero if self.falls_fast(growth) else None
        if self.near.signs(degree) == POSITIVE:
            return S.Zero
        return (
            self.near.normal(value * Power(EULER, exponent)) if degree == 0 and not has_slow_factor else None
        )

    def of_factor(self, base: Expr) -> Expr | None:
        if self.h not in free(base) or base.is_Add:
            return self.finite(base)
        if (value := self.at_zero(base)) is not None:
            return value
        if base.func not in (*ELEMENTARY.values(), Power) and role_of(base) not in ("known", "function"):
            return None
        ends = [self.limit(argument) for argument in base.args]
        if None in ends:
            return None
        if any(is_infinite(end) for end in ends):
            return sympy.sign(ends[0]) * _ASYMPTOTES[base.func] if base.func in _ASYMPTOTES else None
        # A function that is analytic at its arguments' limits is continuous there.
        moved = base.func(
            *[end + self.h if self.h in free(a) else a for end, a in zip(ends, base.args, strict=True)]
        )
        return self.at_zero(moved)

    def is_slow(self, base: Expr, count: Expr) -> bool:
        return is_oscillation(base, count, self.near) or base == sympy.log(self.h)

    def falls_fast(self, growth: Expr) -> bool:
        """Whether `growth` tends to -∞ as a power of 1/h does."""
        scaled = (self.finite(canonical(growth * self.h**order)) for order in (1, 2, 3))
        rate = next((value for value in scaled if value is not None), None)
        return rate is not None and self.near.real(growth) and self.near.signs(rate) == NEGATIVE
