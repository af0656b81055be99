"""Normal forms of named functions: by their definitions and, with enough knowledge, their recurrences."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

import sympy
from sympy import I, S, cos, log, pi, sin

from verify.symbolic.context.scope import Knowledge, Scope
from verify.symbolic.context.signs import POSITIVE
from verify.symbolic.expressions.lower import native
from verify.symbolic.expressions.nodes import (
    EULER,
    UNDEFINED,
    Expr,
    Power,
    ReciprocalGamma,
    Turn,
    When,
    free,
    known,
    label_of,
    proposition,
)
from verify.symbolic.expressions.polynomials import atoms_of, canonical
from verify.symbolic.normal_forms.powers import conjugate

LONGEST_SHIFT = 40
LARGEST_VALUE = 200  # of a whole argument at which a function is worked out
RESTING_PLACE = 2  # the constant that an argument is raised to if no shift makes it positive


def _exp(x: Expr) -> Expr:
    return Power(EULER, x)


def _log(x: Expr) -> Expr:
    return log(x, evaluate=False)


def _gamma(x: Expr) -> Expr:
    return known("gamma", x)


def _when(relation: str, left: Expr, right: Expr, then: Expr, otherwise: Expr) -> Expr:
    return When(proposition(relation, left, right), then, otherwise)


def _extreme(relation: str) -> Callable[..., Expr]:
    return lambda *xs: reduce(lambda a, b: _when(relation, a, b, a, b), xs)


def _of_reciprocal(function: Callable[..., Expr]) -> Callable[[Expr], Expr]:
    return lambda x: function(1 / x, evaluate=False)


_DEFINITIONS: dict[str, Callable[..., Expr]] = {
    "exp": _exp,
    "sqrt": lambda x: Power(x, S.Half),
    "log": lambda x, base: _log(x) / _log(base),
    "tan": lambda x: sin(x) / cos(x),
    "cot": lambda x: cos(x) / sin(x),
    "sec": lambda x: 1 / cos(x),
    "csc": lambda x: 1 / sin(x),
    "sinh": lambda x: (_exp(x) - _exp(-x)) / 2,
    "cosh": lambda x: (_exp(x) + _exp(-x)) / 2,
    "tanh": lambda x: known("sinh", x) / known("cosh", x),
    "coth": lambda x: known("cosh", x) / known("sinh", x),
    "sech": lambda x: 1 / known("cosh", x),
    "csch": lambda x: 1 / known("sinh", x),
    "acot": _of_reciprocal(sympy.atan),
    "asec": _of_reciprocal(sympy.acos),
    "acsc": _of_reciprocal(sympy.asin),
    "acoth": _of_reciprocal(sympy.atanh),
    "asech": _of_reciprocal(sympy.acosh),
    "acsch": _of_reciprocal(sympy.asinh),
    "sinc": lambda x: _when("eq", x, 0, 1, sin(x) / x) if x != 0 else S.One,
    "sigmoid": lambda x: 1 / (1 + _exp(-x)),
    "logit": lambda x: _log(x / (1 - x)),
    "softplus": lambda x: _log(1 + _exp(x)),
    "erfc": lambda x: 1 - known("erf", x),
    "kronecker": lambda i, j: _when("eq", i, j, 1, 0),
}
_DEFINITIONS_FOR_REALS: dict[str, Callable[..., Expr]] = {
    "abs": lambda x: _when("ge", x, 0, x, -x),
    "sign": lambda x: _when("gt", x, 0, 1, _when("lt", x, 0, -1, 0)),
    "heaviside": lambda x: _when("gt", x, 0, 1, _when("lt", x, 0, 0, UNDEFINED)),
    "relu": lambda x: _when("ge", x, 0, x, 0),
    "max": _extreme("ge"),
    "min": _extreme("le"),
    "ceiling": lambda x: -known("floor", -x),
    "mod": lambda a, m: a - m * known("floor", a / m),
}
# Each holds where its second member is positive.
_THROUGH_GAMMA: dict[str, Callable[..., tuple[Expr, Expr]]] = {
    "factorial": lambda x: (_gamma(x + 1), S.One),
    "binomial": lambda n, k: (_gamma(n + 1) * ReciprocalGamma(k + 1) * ReciprocalGamma(n - k + 1), n + 1),
    "beta": lambda a, b: (_gamma(a) * _gamma(b) * ReciprocalGamma(a + b), S.One),
    "rf": lambda x, n: (_gamma(x + n) * ReciprocalGamma(x), x + n),
    "ff": lambda x, n: (_gamma(x + 1) * ReciprocalGamma(x - n + 1), x + 1),
    "catalan": lambda n: (known("binomial", 2 * n, n) / (n + 1), n + 1),
    "harmonic": lambda n: (known("digamma", n + 1) + S.EulerGamma, S.One),
    "loggamma": lambda x: (_log(_gamma(x)), x),
}
# f(n + 1) = a f(n) + b f(n - 1), as (a, b), for every integer n from the second member on.
_RECURRENCES: dict[str, tuple[Callable[..., tuple[Expr, Expr]], int | None]] = {
    "chebyshevt": (lambda n, x: (2 * x, S.NegativeOne), None),
    "chebyshevu": (lambda n, x: (2 * x, S.NegativeOne), None),
    "fibonacci": (lambda n: (S.One, S.One), None),
    "lucas": (lambda n: (S.One, S.One), None),
    "legendre": (lambda n, x: ((2 * n + 1) * x / (n + 1), -n / (n + 1)), 0),
    "hermite": (lambda n, x: (2 * x, -2 * n), 1),
    "laguerre": (lambda n, x: ((2 * n + 1 - x) / (n + 1), -n / (n + 1)), 1),
}
# SymPy's exact values of these, at small positive arguments, follow the same conventions as ours.
_TABULATED = {"gamma", "digamma", "zeta", "gcd", "lcm", "factorial2", "binomial"}


def known_function(expr: Expr, scope: Scope) -> Expr:
    """The normal form of a function of `verify.functions` whose arguments are in normal form."""
    name, args = label_of(expr), expr.args
    if expr.func.orders:
        return scope.atom(expr)
    if name == "conjugate":
        return conjugate(args[0], scope)
    if name in _DEFINITIONS:
        return scope.normal(_DEFINITIONS[name](*args))
    if name in _DEFINITIONS_FOR_REALS and all(map(scope.real, args)):
        return scope.normal(_DEFINITIONS_FOR_REALS[name](*args))
    value = _routine_value(name, args, scope)
    if value is None and scope.attempt.knowledge >= Knowledge.IDENTITIES:
        value = _special_value(expr, scope)
    return scope.atom(expr) if value is None else scope.normal(value)


def _routine_value(name: str, args: tuple[Expr, ...], scope: Scope) -> Expr | None:
    x = args[0]
    match name:
        case "root" if scope.real(x) and scope.decide(proposition("ge", x, 0)):
            return Power(x, 1 / args[1])
        case "root" if scope.real(x) and args[1].is_odd and scope.attempt.over_reals:
            return _when("ge", x, 0, Power(x, 1 / args[1]), -Power(-x, 1 / args[1]))
        case "floor" if x.is_Rational:
            return sympy.Integer(x.p // x.q)
        case "floor" if whole := [term for term in sympy.Add.make_args(x) if scope.integer(term)]:
            return sympy.Add(*whole) + known("floor", x - sympy.Add(*whole))
        case "erf" if x == 0 or x.could_extract_minus_sign():
            return x and -known("erf", -x)
        case "re":
            return (x + conjugate(x, scope)) / 2
        case "im":
            return (x - conjugate(x, scope)) / (2 * I)
        case "abs" if scope.real(square := canonical(x * conjugate(x, scope))):
            scope.bound_below(square, False)
            return Power(square, S.Half)
    return None


def _special_value(expr: Expr, scope: Scope) -> Expr | None:
    name, args = label_of(expr), expr.args
    small = [arg.is_Rational and abs(arg) <= LARGEST_VALUE and arg.q <= 2 for arg in args]
    counts = small[-1] and args[-1].is_Integer and args[-1] >= 0
    if name in ("binomial", "rf", "ff") and counts and args[1] <= LONGEST_SHIFT:
        steps = sympy.Mul(*[args[0] + (k if name == "rf" else -k) for k in range(args[1])])
        return steps / sympy.factorial(args[1]) if name == "binomial" else steps
    if name in _TABULATED and all(small) and all(arg > 0 and (arg.q == 1 or name == "gamma") for arg in args):
        value = native(expr)
        if not value.has(sympy.zeta):
            return value
    if name in _RECURRENCES:
        return (
            native(expr) if small[0] and args[0].is_Integer and args[0] >= 0 else _by_recurrence(expr, scope)
        )
    if name in _THROUGH_GAMMA:
        value, condition = _THROUGH_GAMMA[name](*args)
        return value if scope.has(condition, POSITIVE) else None
    if name in ("gamma", "digamma") and (shift := _shift(args[0], scope)):
        (x,) = args
        passed = [x + k for k in range(min(shift, 0), max(shift, 0))]
        direction = -1 if shift > 0 else 1
        if name == "gamma":
            return _gamma(x + shift) * sympy.Mul(*passed) ** direction
        return known(name, x + shift) + direction * sympy.Add(*[1 / value for value in passed])
    return None


def _shift(x: Expr, scope: Scope) -> int:
    """The least whole shift that leaves `x` positive or, failing that, one upwards: no pole is crossed."""
    if x.is_Rational:
        return int(1 - sympy.ceiling(x)) if abs(x) <= LONGEST_SHIFT else 0
    if scope.signs(x) == POSITIVE:
        return -next((k for k in range(LONGEST_SHIFT) if scope.signs(canonical(x - k - 1)) != POSITIVE), 0)
    if scope.signs(canonical(x + LONGEST_SHIFT)) == POSITIVE:
        return next(k for k in range(1, LONGEST_SHIFT + 1) if scope.signs(canonical(x + k)) == POSITIVE)
    shift = RESTING_PLACE - _whole_part(x)
    # Over a denominator that is a sum, the constant cannot be seen, and shifting would never end.
    return shift if 0 < shift <= LONGEST_SHIFT and _whole_part(canonical(x + shift)) == RESTING_PLACE else 0


def _whole_part(x: Expr) -> int:
    constant = x.as_coeff_Add()[0]
    return constant.p // constant.q


def reciprocal_gamma(x: Expr, scope: Scope) -> Expr:
    if x.is_Integer and x <= 0:
        return S.Zero
    if scope.signs(x) == POSITIVE:
        return scope.normal(1 / _gamma(x))
    if shift := _shift(x, scope):
        return scope.normal(ReciprocalGamma(x + shift) * sympy.Mul(*[x + k for k in range(shift)]))
    return scope.atom(ReciprocalGamma(x))


def _by_recurrence(expr: Expr, scope: Scope) -> Expr | None:
    """Member n + c of a family of polynomials or numbers, one step nearer to members n and n + 1."""
    n, *rest = expr.args
    name, offset = label_of(expr), _whole_part(n)
    if not scope.integer(n) or abs(offset) > LONGEST_SHIFT:
        return None
    if name.startswith("chebyshev") and rest[0].func == cos:
        (angle,) = rest[0].args
        if name == "chebyshevt" or scope.nonzero(sin(angle)):
            return cos(n * angle) if name == "chebyshevt" else sin((n + 1) * angle) / sin(angle)
    coefficients, least = _RECURRENCES[name]
    middle = n - 1 if offset > 1 else n + 1
    if offset in (0, 1) or (least is not None and not scope.decide(proposition("ge", middle, least))):
        return None
    a, b = coefficients(middle, *rest)
    if offset > 1:
        return a * known(name, middle, *rest) + b * known(name, middle - 1, *rest)
    return (known(name, middle + 1, *rest) - a * known(name, middle, *rest)) / b if scope.nonzero(b) else None


def circular(expr: Expr, scope: Scope) -> Expr:
    """A sine or cosine, of an argument in normal form."""
    (x,) = expr.args
    # SymPy knows their symmetries and exact values, and what they make of their inverses.
    if (value := expr.func(x)) != expr and not value.has(sympy.sinh, sympy.cosh):
        return scope.normal(value)
    if scope.attempt.knowledge >= Knowledge.EXPONENTIALS:
        up, down = _exp(I * x), _exp(-I * x)
        return scope.normal((up + down) / 2 if expr.func == cos else (up - down) / (2 * I))
    for term in sympy.Add.make_args(x):
        if free(term) and scope.integer(turns := term / pi):
            return scope.normal(Turn(turns) * expr.func(x - term, evaluate=False))
    return scope.atom(expr)


def inverse(expr: Expr, scope: Scope) -> Expr:
    """An inverse circular or hyperbolic function, of an argument in normal form."""
    (x,) = expr.args
    if scope.attempt.knowledge >= Knowledge.IDENTITIES and expr.func in _THROUGH_OTHERS:
        return scope.normal(_THROUGH_OTHERS[expr.func](x))
    if expr.func not in (sympy.acos, sympy.acosh) and x.could_extract_minus_sign():
        return scope.normal(-expr.func(-x, evaluate=False))
    if all(atom.func == Power and atom.args[0].is_Integer and not free(atom) for atom in atoms_of(x)):
        value = expr.func(native(x))
        if (value / pi).is_Rational:
            return value
    return scope.atom(expr)


_THROUGH_OTHERS: dict[Callable[..., Expr], Callable[[Expr], Expr]] = {
    sympy.acos: lambda x: pi / 2 - sympy.asin(x, evaluate=False),
    sympy.asinh: lambda x: _log(x + Power(x**2 + 1, S.Half)),
    sympy.acosh: lambda x: _log(x + Power(x + 1, S.Half) * Power(x - 1, S.Half)),
    sympy.atanh: lambda x: (_log(1 + x) - _log(1 - x)) / 2,
}
