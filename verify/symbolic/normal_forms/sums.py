"""Normal forms of sums, products, integrals and limits.

A linear operator is split over its terms even if the pieces diverge. That is sound, because a linear
functional extends from the functions where it converges to all: pieces that cancel formally do cancel.
"""

from __future__ import annotations

from collections.abc import Iterator

import sympy
from sympy import S

from verify.symbolic.algebra.field import OutOfReach
from verify.symbolic.context.scope import Knowledge, Scope
from verify.symbolic.context.signs import NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO
from verify.symbolic.expressions.domain import regular
from verify.symbolic.expressions.nodes import (
    FALSE,
    TRUE,
    Binder,
    Expr,
    Integrated,
    Limited,
    Multiplied,
    Power,
    Summed,
    When,
    closed,
    free,
    is_infinite,
    is_inner,
    label_of,
    parts_of,
    proposition,
    put,
)
from verify.symbolic.expressions.polynomials import canonical, coefficients, factors, in_order, powers_in
from verify.symbolic.normal_forms.calculus import derivative, limit

MAX_WRITTEN_OUT = 120
MAX_PEELED = 4


def large_operator(binder: Binder, scope: Scope) -> Expr:
    limits = [end if is_infinite(end) else scope.normal(end) for end in binder.limits]
    binder = type(binder)(binder.variable, binder.body, *limits)
    value: Expr | None = None
    if isinstance(binder, Limited):
        value = limit(binder, scope)
    elif isinstance(binder, Integrated) and len(limits) == 2:
        value = _oriented(binder, scope)
    elif len(limits) == 2:
        members = _written_out(binder, scope) or _peeled(binder, scope)
        join = sympy.Mul if isinstance(binder, Multiplied) else sympy.Add
        value = join(*members, evaluate=False) if members else None
    if value is not None:
        return scope.normal(value)
    inner, variable, body = scope.inside(binder)
    is_stated = binder.variable.name.endswith("#")
    binder = binder.over(variable, inner.normal(body))
    if is_stated and not binder.body.is_Add:
        scope.convergent.add(closed(binder, variable, binder.body.as_coeff_Mul()[1]))
    if (sifted := _sifted(binder, scope)) is not None:
        return scope.normal(sifted)
    return (_split_product if isinstance(binder, Multiplied) else _split_linear)(binder, scope)


def _oriented(binder: Binder, scope: Scope) -> Expr | None:
    low, high = binder.limits
    length = scope.length(binder)
    if length == ZERO:
        return S.Zero
    backwards = length <= NONPOSITIVE or (not length <= NONNEGATIVE and in_order(low) > in_order(high))
    return -Integrated(binder.variable, binder.body, high, low) if backwards else None


def _written_out(binder: Binder, scope: Scope) -> list[Expr] | None:
    low, high = binder.limits
    count = scope.normal(high - low + 1) if binder.is_bounded else None
    if count is None or not (count.is_Integer and 0 <= count <= MAX_WRITTEN_OUT and scope.integer(low)):
        return None
    return [binder.at(low + k) for k in range(count)] or [S.One if isinstance(binder, Multiplied) else S.Zero]


def _peeled(binder: Binder, scope: Scope) -> list[Expr] | None:
    """An end term and the rest of the sum, if another sum in the claim stops just short of this one."""
    low, high = binder.limits
    if scope.length(binder) != POSITIVE or not all(is_infinite(e) or scope.integer(e) for e in (low, high)):
        return None
    for is_upper, other in scope.attempt.ends:
        end = binder.limits[is_upper]
        if is_infinite(end):
            continue
        excess = scope.normal(end - other if is_upper else other - end)
        if excess.is_Integer and 0 < excess <= MAX_PEELED:
            shorter = (low, high - 1) if is_upper else (low + 1, high)
            return [binder.at(end), type(binder)(binder.variable, binder.body, *shorter)]
    return None


def _sifted(binder: Binder, scope: Scope) -> Expr | None:
    """A sum or product whose terms follow one formula except at one index."""
    if not isinstance(binder, Summed | Multiplied) or len(binder.limits) != 2:
        return None
    for part in parts_of(binder.body):
        if part.func != When or label_of(part.args[0]) != "eq" or binder.variable not in free(part.args[0]):
            continue
        by_degree = coefficients(part.args[0].args[0], binder.variable)
        index = canonical(-by_degree.get(0, 0) / by_degree[1]) if by_degree.get(1) in (1, -1) else None
        if index is None or max(by_degree) > 1 or binder.variable in free(index) or is_inner(index):
            continue
        usual, special = (put(binder.body, {part.args[0]: truth}) for truth in (FALSE, TRUE))
        usual_there, special_there = (put(body, {binder.variable: index}) for body in (usual, special))
        needs = [*binder.reaches(index), proposition("Z", index), regular(usual_there)]
        if isinstance(binder, Multiplied):
            needs.append(proposition("ne", usual_there, 0))
        if all(map(scope.decide, needs)):
            whole = binder.over(binder.variable, usual)
            is_product = isinstance(binder, Multiplied)
            return whole * special_there / usual_there if is_product else whole + special_there - usual_there
    return None


def _apart(term: Expr, variable: Expr) -> tuple[Expr, Expr]:
    """`term` as a factor that is free of `variable` times a monomial in it."""
    scale, found = factors(term)
    fixed = sympy.Mul(scale, *[base**count for base, count in found if variable not in free(base)])
    moving = canonical(sympy.Mul(*[base**count for base, count in found if variable in free(base)]))
    coefficient, monomial = moving.as_coeff_Mul()
    return fixed * coefficient, monomial


def _split_linear(binder: Binder, scope: Scope) -> Expr:
    pieces: dict[Expr, Expr] = {}
    if binder.body == 0:
        return S.Zero
    for term in sympy.Add.make_args(binder.body):
        fixed, moving = _apart(term, binder.variable)
        pieces[moving] = pieces.get(moving, S.Zero) + fixed
    values = [fixed * _piece(binder.over(binder.variable, moving), scope) for moving, fixed in pieces.items()]
    return canonical(sympy.Add(*values))


def _piece(binder: Binder, scope: Scope) -> Expr:
    if binder.body == 1 and (size := measure(binder, scope)) is not None:
        return size
    if isinstance(binder, Integrated) and (value := _elementary_integral(binder, scope)) is not None:
        return value
    atom = closed(binder, binder.variable, binder.body)
    swapped = next(_swaps(atom, scope), None)
    return scope.atom(atom) if swapped is None else swapped


def measure(binder: Binder, scope: Scope) -> Expr | None:
    """The binder's value for the body 1: a count of terms, a length, or 1 for a limit. None if unknown."""
    if isinstance(binder, Limited):
        return S.One
    if len(binder.limits) != 2 or not binder.is_bounded:
        return None
    low, high = binder.limits
    if isinstance(binder, Integrated):
        return high - low
    return high - low + 1 if scope.length(binder) <= NONNEGATIVE else None


def _swaps(binder: Binder, scope: Scope) -> Iterator[Expr]:
    """The binder with an inner finite sum moved outside. Of two finite sums, one order is preferred."""
    for factor in sympy.Mul.make_args(binder.body):
        if isinstance(factor, Summed) and factor.is_bounded and not isinstance(binder, Limited):
            if any(binder.variable in free(end) for end in factor.limits):
                continue
            index = factor.variable
            inside = binder.over(binder.variable, binder.body / factor * factor.body)
            if not (isinstance(binder, Summed) and binder.is_bounded):
                yield scope.normal(factor.over(index, inside))
            elif not scope.attempt.swapping:
                scope.attempt.swapping = True
                try:
                    other = scope.assuming().normal(factor.over(index, inside))
                finally:
                    scope.attempt.swapping = False
                if in_order(other) < in_order(binder):
                    yield other


def _elementary_integral(binder: Binder, scope: Scope) -> Expr | None:
    """∫ xᵐ eᶜˣ over a finite range."""
    if scope.attempt.knowledge == Knowledge.ROUTINE or len(binder.limits) != 2 or not binder.is_bounded:
        return None
    x, powers = binder.variable, powers_in(binder.body)
    degree = powers.pop(x, 0)
    if not 0 <= degree <= MAX_WRITTEN_OUT or any(b.func != Power or free(b.args[0]) for b in powers):
        return None
    inner, _, _ = scope.inside(binder)
    wave = binder.body / x**degree
    rate = canonical(derivative(wave, x, inner) / wave)
    if x in free(rate):
        return None
    terms = [(-1) ** k * sympy.ff(degree, k) * x ** (degree - k) / rate ** (k + 1) for k in range(degree + 1)]
    flat, primitive = put(wave, {x: S.Zero}) * x ** (degree + 1) / (degree + 1), wave * sympy.Add(*terms)
    low, high = binder.limits
    values = [put(function, {x: high}) - put(function, {x: low}) for function in (flat, primitive)]
    return scope.normal(When(proposition("eq", rate, 0), *values) if powers else values[0])


def _split_product(binder: Binder, scope: Scope) -> Expr:
    if not binder.is_bounded:
        return scope.atom(closed(binder, binder.variable, binder.body))
    if binder.body == 0:
        raise OutOfReach
    scale, found = factors(binder.body)
    values = []
    for base, count in [(scale, 1), *found]:
        root, exponent = base.args if base.func == Power else (base, S.One)
        if binder.variable in free(root):
            values.append(scope.atom(closed(binder, binder.variable, base)) ** count)
        elif root != 1:
            values.append(
                scope.normal(Power(root, Summed(binder.variable, exponent, *binder.limits))) ** count
            )
    return canonical(sympy.Mul(*values))
