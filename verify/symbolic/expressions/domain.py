"""Where an expression is defined: what that implies, and what is enough for it."""

from __future__ import annotations

from collections.abc import Iterator

import sympy

from verify.functions import FUNCTIONS
from verify.symbolic.expressions.lower import ELEMENTARY, instance, placeholders
from verify.symbolic.expressions.nodes import (
    FALSE,
    TRUE,
    UNDEFINED,
    Binder,
    Derived,
    Expr,
    Integrated,
    Multiplied,
    Power,
    Summed,
    When,
    free,
    is_known,
    label_of,
    negation,
    parts_of,
    proposition,
    put,
    role_of,
)

POLYNOMIALS = ("chebyshevt", "chebyshevu", "legendre", "hermite", "laguerre")
_SMOOTH_EVERYWHERE = {"sin", "cos", "exp", "sinh", "cosh", "erf", "erfc", "erfi", "Si"}
_SMOOTH_ON_REALS = {"atan", "asinh", "tanh", "sech", "sigmoid", "softplus"}
_DEFINED_ON_REALS = {"abs", "sign", "floor", "ceiling", "max", "min", "relu", "kronecker"}
_DIVIDES_BY = {"tan": sympy.cos, "sec": sympy.cos, "cot": sympy.sin, "csc": sympy.sin}
_SMOOTH_ABOVE = {"log": 0, "gamma": 0, "digamma": 0, "loggamma": 0, "beta": 0, "factorial": -1, "acosh": 1}


class Throughout(Binder):
    """The proposition that the body holds from one limit to the other, both included."""


def all_of(*claims: Expr) -> Expr:
    kept = [claim for claim in dict.fromkeys(claims) if claim != TRUE]
    return kept[0] if len(kept) == 1 else proposition("and", *kept)


def implied(expr: Expr, over_reals: bool) -> Iterator[Expr]:
    """Propositions that hold wherever `expr` is defined."""
    if isinstance(expr, Derived) and expr.limits[1].is_Symbol:
        yield from implied(expr.at(expr.limits[1]), over_reals)
    elif isinstance(expr, Binder):
        # By convention, whatever limits a sum or product is an integer.
        variables = {part.variable for part in parts_of(expr) if isinstance(part, Binder)}
        for part in parts_of(expr):
            if isinstance(part, Summed | Multiplied) and len(part.limits) == 2:
                ends = [end for end in part.limits if end.is_Symbol and end not in variables]
                yield from (proposition("Z", end) for end in ends)
    elif expr.func != When and role_of(expr) != "opaque":
        for argument in expr.args:
            yield from implied(argument, over_reals)
        yield from _implied_by_head(expr, over_reals)


def _implied_by_head(expr: Expr, over_reals: bool) -> Iterator[Expr]:
    name = _name(expr)
    if expr.is_Pow:
        base, exponent = expr.base, expr.exp.doit() if not free(expr.exp) else expr.exp
        if exponent.is_Rational and exponent < 0:
            yield proposition("ne", base, 0)
        if over_reals and exponent.is_Rational and not exponent.is_Integer:
            yield proposition("ge", base, 0)
    elif name in ("gamma", "factorial"):
        yield proposition("above its poles", expr.args[0] - _SMOOTH_ABOVE[name])
    elif over_reals and name and name != "root" and (domain := FUNCTIONS[name].domain):
        yield instance(domain(*placeholders(len(expr.args))), expr.args)


def regular(expr: Expr, variable: Expr | None = None) -> Expr:
    """A proposition that is enough for `expr` to be defined, and analytic in `variable`.

    Unknown functions are taken to be smooth, and integrals, series and limits free of `variable` to exist.
    """
    moving = variable in free(expr)
    if expr == UNDEFINED:
        return FALSE
    if isinstance(expr, Binder):
        return _regular_binder(expr, variable if moving else None)
    if expr.func == When:
        condition, then, otherwise = expr.args
        branches = [(negation(condition), then), (condition, otherwise)]
        each = [proposition("or", skipped, regular(value, variable)) for skipped, value in branches]
        return FALSE if variable in free(condition) else all_of(*each)
    if role_of(expr) in ("family", "opaque", "special"):
        return FALSE if moving else TRUE
    return all_of(*[regular(argument, variable) for argument in expr.args], _regular_head(expr, variable))


def _regular_head(expr: Expr, variable: Expr | None) -> Expr:
    moving = variable in free(expr)
    name = _name(expr)
    if expr.is_Pow or expr.func == Power or name == "sqrt":
        base, exponent = (*expr.args, sympy.S.Half)[:2]
        ways = [proposition("gt", base, 0)]
        if variable not in free(exponent):
            finite = proposition("or", proposition("ge", exponent, 0), proposition("ne", base, 0))
            ways.insert(0, all_of(proposition("Z", exponent), finite))
        if not moving:
            ways.append(all_of(proposition("ge", base, 0), proposition("gt", exponent, 0)))
        elif variable not in free(base) and not base.is_positive:
            ways.append(proposition("eq", base, -1))  # how e^{iπx} is kept
        return proposition("or", *ways)
    if not name or name in _SMOOTH_EVERYWHERE:
        return TRUE
    first, last = expr.args[0], expr.args[-1]
    if name in _SMOOTH_ON_REALS or (name in _DEFINED_ON_REALS and not moving):
        return all_of(*[proposition("R", argument) for argument in expr.args])
    if name in _DIVIDES_BY:
        return proposition("ne", _DIVIDES_BY[name](last), 0)
    if name in _SMOOTH_ABOVE and (name != "log" or len(expr.args) == 1):
        return all_of(*[proposition("gt", argument, _SMOOTH_ABOVE[name]) for argument in expr.args])
    if name in ("asin", "acos", "atanh"):
        return proposition("lt" if moving or name == "atanh" else "le", last**2, 1)
    if name == "binomial":
        return proposition("gt", first, -1)
    if name in (*POLYNOMIALS, "fibonacci", "lucas") and variable not in free(first):
        return proposition("Z", first)
    return TRUE if name in ("re", "im", "conjugate") and not moving else FALSE


def _regular_binder(binder: Binder, variable: Expr | None) -> Expr:
    ends = [regular(limit, variable) for limit in binder.limits]
    if isinstance(binder, Derived):
        at_point = {binder.variable: binder.limits[1]}
        smooth = all_of(regular(binder.body, binder.variable), regular(binder.body, variable))
        return all_of(*ends, put(smooth, at_point))
    is_finite = isinstance(binder, Summed | Multiplied) and binder.is_bounded
    if is_finite and not any(variable in free(limit) for limit in binder.limits):
        return all_of(*ends, Summed(binder.variable, regular(binder.body, variable), *binder.limits))
    if variable is None:
        return all_of(*ends)
    if isinstance(binder, Integrated) and binder.is_bounded and len(binder.limits) == 2:
        smooth = all_of(regular(binder.body, variable), regular(binder.body, binder.variable))
        return all_of(*ends, Throughout(binder.variable, smooth, *binder.limits))
    return FALSE


def _name(expr: Expr) -> str:
    """The name of the function of `verify.functions` that `expr` applies, or "" if it applies none."""
    if role_of(expr) == "known":
        return label_of(expr)
    return type(expr).__name__ if expr.func in ELEMENTARY.values() else ""


def is_polynomial(expr: Expr, variable: Expr) -> Expr:
    """A proposition that is enough for `expr` to be a polynomial in `variable`."""
    if variable not in free(expr) or expr == variable:
        return TRUE
    if expr.is_Add or expr.is_Mul:
        return all_of(*[is_polynomial(argument, variable) for argument in expr.args])
    if expr.is_Pow or is_known(expr, *POLYNOMIALS):
        base, degree = expr.args if expr.is_Pow else expr.args[::-1]
        least = -1 if is_known(expr, "chebyshevt", "chebyshevu") else 0
        whole = all_of(proposition("Z", degree), proposition("ge", degree, least))
        return FALSE if variable in free(degree) else all_of(whole, is_polynomial(base, variable))
    if isinstance(expr, Derived) and expr.limits[1] == variable and variable not in free(expr.limits[0]):
        return FALSE if variable in free(expr.body) else is_polynomial(expr.body, expr.variable)
    if isinstance(expr, Summed) and expr.is_bounded and not any(variable in free(end) for end in expr.limits):
        return expr.over(expr.variable, is_polynomial(expr.body, variable))
    return FALSE
