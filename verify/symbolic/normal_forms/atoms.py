"""Normal forms of atoms: everything but sums, products and whole powers, which FLINT handles."""

from __future__ import annotations

import sympy

from verify.symbolic.algebra.field import OutOfReach
from verify.symbolic.context.scope import Scope
from verify.symbolic.expressions.lower import ELEMENTARY
from verify.symbolic.expressions.nodes import (
    COMPARISONS,
    EULER,
    Binder,
    Derived,
    Expr,
    Power,
    ReciprocalGamma,
    Turn,
    When,
    label_of,
    negation,
    proposition,
    role_of,
)
from verify.symbolic.expressions.polynomials import canonical, factors
from verify.symbolic.normal_forms.calculus import derived
from verify.symbolic.normal_forms.functions import circular, inverse, known_function, reciprocal_gamma
from verify.symbolic.normal_forms.powers import logarithm, power
from verify.symbolic.normal_forms.sums import large_operator


def normal_atom(expr: Expr, scope: Scope) -> Expr:
    if isinstance(expr, Binder):
        return derived(expr, scope) if isinstance(expr, Derived) else large_operator(expr, scope)
    if expr.func == When:
        return _when(expr, scope)
    if expr is sympy.E:
        return EULER
    if expr.is_Symbol or expr in (sympy.pi, sympy.I, sympy.EulerGamma):
        return scope.atom(expr)
    args = [scope.normal(argument) for argument in expr.args]
    if expr.is_Pow or expr.func == Power:
        return power(args[0], args[1], scope)
    if expr.func in (sympy.exp, Turn):
        return power(EULER if expr.func == sympy.exp else sympy.S.NegativeOne, args[0], scope)
    if expr.func == sympy.log:
        return logarithm(args[0], scope)
    if expr.func == ReciprocalGamma:
        return reciprocal_gamma(args[0], scope)
    if expr.func in ELEMENTARY.values():
        return (circular if expr.func in (sympy.sin, sympy.cos) else inverse)(
            expr.func(*args, evaluate=False), scope
        )
    if role_of(expr) in ("", "proposition"):
        raise OutOfReach  # infinity, or a function of SymPy's about which nothing is known here
    return (
        known_function(expr.func(*args), scope) if role_of(expr) == "known" else scope.atom(expr.func(*args))
    )


def _when(expr: Expr, scope: Scope) -> Expr:
    """The normal form of a choice. A condition left undecided is `gap = 0`, `gap > 0` or `gap >= 0`."""
    condition, then, otherwise = expr.args
    name = label_of(condition)
    if name in ("and", "or"):
        value = then if name == "and" else otherwise
        for part in reversed(condition.args):
            value = When(part, value, otherwise) if name == "and" else When(part, then, value)
        return scope.normal(value)
    if scope.decide(condition) or scope.decide(negation(condition)):
        return scope.normal(then if scope.decide(condition) else otherwise)
    if name not in COMPARISONS:
        raise OutOfReach
    gap = scope.gap(condition)
    if name in ("eq", "ne"):
        gap = canonical(sympy.Mul(*[base for base, n in factors(gap)[1] if n > 0 and 0 in scope.signs(base)]))
    elif not scope.real(gap):
        raise OutOfReach
    if factors(gap)[0] < 0:
        gap, name = canonical(-gap), name.translate(str.maketrans("lg", "gl"))
    condition = proposition(name, gap, 0)
    if name in ("ne", "lt", "le"):
        condition, then, otherwise = negation(condition), otherwise, then
    then, otherwise = scope.normal(then), scope.normal(otherwise)
    return then if then == otherwise else When(condition, then, otherwise)
