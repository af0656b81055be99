"""From SymPy to terms, node by node."""

from __future__ import annotations

from fractions import Fraction
from functools import cache, reduce
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.printing.conventions import split_super_sub
from sympy.printing.latex import modifier_dict, translate

from verify.core.terms import INFINITY, ONE, ZERO, Term, add, const, fn, mul, neg, node, num, substitute, sym
from verify.functions import FUNCTIONS


class Unliftable(Exception):
    """The message says which part of an expression has no term, and what to write instead."""


_LEAVES = {
    sympy.pi: const("pi"),
    sympy.E: const("e"),
    sympy.I: const("i"),
    sympy.oo: INFINITY,
    -sympy.oo: neg(INFINITY),
    sympy.EulerGamma: const("euler_gamma"),
    sympy.true: node("true"),
    sympy.false: node("not", node("true")),
    sympy.S.Naturals0: Term("set", (), "N"),
    sympy.S.Integers: Term("set", (), "Z"),
    sympy.S.Reals: Term("set", (), "R"),
    sympy.S.Complexes: Term("set", (), "C"),
}
# SymPy classes whose arguments are those of an operator.
_OPERATORS = {
    "Equality": "eq",
    "Unequality": "ne",
    "StrictLessThan": "lt",
    "LessThan": "le",
    "StrictGreaterThan": "gt",
    "GreaterThan": "ge",
    "And": "and",
    "Or": "or",
    "Not": "not",
    "Contains": "in",
    "FiniteSet": "finite_set",
    "Tuple": "tuple",
    "Indexed": "index",
    "MatrixElement": "index",
    "Transpose": "transpose",
    "Adjoint": "adjoint",
    "Trace": "trace",
    "Determinant": "det",
    "Identity": "identity",
    "ZeroMatrix": "zeros",
    "OneMatrix": "ones",
    "DiagMatrix": "diag",
    "DotProduct": "inner",
}
_BINARY = {"HadamardProduct": "hadamard", "KroneckerProduct": "kron"}
_RANGED = {"Sum": "sum", "Product": "prod", "Integral": "integral"}
_LARGE = (sympy.Sum, sympy.Product, sympy.Integral, sympy.Derivative)
_FUNCTIONS = {row.sympy or row.name: row for row in FUNCTIONS.values() if row.sympy is not None}
# Their values at points do not say what they are: a distribution, or a number on a Riemann surface.
_NO_NUMBERS = frozenset({"DiracDelta", "SingularityFunction", "exp_polar", "polar_lift"})


@cache
def symbol_name(name: str) -> str:
    """The LaTeX of a Python name: `alpha`, `k1`, `y_hat` and `odds` are α, k₁, ŷ and an upright word."""
    if "\\" in name or "{" in name:
        return name
    stem, _, subscripts = split_super_sub(name.rstrip("_") or name)
    letter = translate(stem) if len(stem) > 1 else stem
    if len(letter) > 1 and not letter.startswith("\\"):
        letter = rf"\mathrm{{{letter}}}"
    labels = []
    for subscript in subscripts:
        if subscript in ("hat", "bar", "tilde", "vec"):
            letter = modifier_dict[subscript](letter)
        else:
            labels.append(subscript if subscript.isdigit() else symbol_name(subscript))
    return f"{letter}_{{{','.join(labels)}}}" if labels else letter


def lift(expr: Any) -> Term:
    """The term for a SymPy expression or an exact number. Raises Unliftable."""
    if isinstance(expr, bool | int | Fraction):
        expr = sympy.sympify(expr, strict=True)
    if isinstance(expr, float | complex | sympy.Float):
        raise Unliftable(f"the float {expr:.6g} is not exact; write a fraction, such as Rational(1, 2)")
    if isinstance(expr, sympy.MatrixBase | sympy.BlockMatrix):
        rows = (expr.blocks if isinstance(expr, sympy.BlockMatrix) else expr).tolist()
        return node("matrix", *[node("tuple", *map(lift, row)) for row in rows])
    if not isinstance(expr, sympy.Basic):
        raise Unliftable(f"a {type(expr).__name__} is not a mathematical expression")
    if expr in _LEAVES:
        return _LEAVES[expr]
    if isinstance(expr, sympy.Symbol | sympy.IndexedBase | sympy.MatrixSymbol | sympy.Idx):
        return sym(symbol_name(expr.name))
    if expr.is_Integer:
        return num(int(expr))
    if isinstance(expr, sympy.Add):
        return _sum(expr)
    if isinstance(expr, sympy.Rational | sympy.Mul | sympy.Pow | sympy.MatPow):
        return _product(expr)
    return _compound(expr, type(expr).__name__)


def _sum(expr: Any) -> Term:
    """The term for a sum, in the usual order, which SymPy forgets: falling powers, no minus sign first."""
    terms = [lift(term) for term in (expr.args if expr.is_Matrix else _in_reading_order(expr))]
    first = next((n for n, term in enumerate(terms) if term.op != "neg"), 0)
    return add(terms[first], *terms[:first], *terms[first + 1 :])


def _in_reading_order(expr: Any) -> list[Any]:
    def place(term: Any) -> tuple[bool, bool, int, bool, Any]:
        powers = [factor.as_base_exp() for factor in sympy.Mul.make_args(term)]
        degree = sum(int(power) for base, power in powers if base.is_Symbol and power.is_Integer)
        number, rest = term.as_coeff_Mul()
        return term.has(*_LARGE), term.is_Rational, -degree, bool(number.is_negative), rest.sort_key()

    return sorted(expr.args, key=place)


def _product(expr: Any) -> Term:
    above: list[Term] = []
    below: list[Term] = []
    # A large operator goes last, where it cannot seem to govern the other factors.
    last: list[Term] = []
    negative = False
    factors = expr.args if isinstance(expr, sympy.Mul) else (expr,)
    for factor in factors if expr.is_Matrix else sorted(factors, key=sympy.default_sort_key):
        if factor.is_Rational:
            negative ^= factor.p < 0
            if abs(factor.p) != 1:
                above.append(num(abs(factor.p)))
            if factor.q != 1:
                below.append(num(factor.q))
        elif isinstance(factor, _LARGE) and not expr.is_Matrix:
            last.append(lift(factor))
        elif not isinstance(factor, sympy.Pow | sympy.MatPow):
            above.append(lift(factor))
        elif factor.exp.is_Rational and factor.exp < 0 and not factor.is_Matrix:
            below.append(_power(factor.base, -factor.exp))
        else:
            above.append(_power(factor.base, factor.exp))
    value = mul(*([node("div", mul(*above), mul(*below))] if below else above), *last)
    return neg(value) if negative else value


def _power(base: Any, exponent: Any) -> Term:
    if exponent == 1:
        return lift(base)
    if exponent is sympy.S.Half and not base.is_Matrix:
        return fn("sqrt", lift(base))
    return node("pow", lift(base), lift(exponent))


def _compound(expr: Any, kind: str) -> Term:
    if kind in _RANGED:
        return reduce(
            lambda body, limit: _ranged(_RANGED[kind], body, limit), expr.limits, lift(expr.function)
        )
    match kind:
        case "Derivative":
            body = lift(expr.expr)
            for variable, order in expr.variable_count:
                body = Term("derivative", (lift(variable), body, lift(order)), "d")
            return body
        case "Subs":
            pairs = zip(expr.variables, expr.point, strict=True)
            return substitute(
                lift(expr.expr), {lift(variable).name: lift(value) for variable, value in pairs}
            )
        case "Limit":
            body, variable, point, side = expr.args
            name = "" if point.is_infinite or side.name == "+-" else side.name
            return Term("limit", (lift(variable), lift(body), lift(point)), name)
        case "Piecewise":
            return node("cases", *[lift(part) for pair in expr.args for part in pair.args])
        case "Interval":
            brackets = "[("[bool(expr.left_open)] + "])"[bool(expr.right_open)]
            return Term("interval", (lift(expr.start), lift(expr.end)), brackets)
        case "Lambda":
            # Its variables get names that nothing can capture.
            names = {lift(variable).name: sym(f"#{n}") for n, variable in enumerate(expr.variables)}
            return node("lambda", substitute(lift(expr.expr), names))
        case "exp":
            return node("pow", const("e"), lift(expr.args[0]))
        case "polygamma" if expr.args[0] == 0:
            return fn("digamma", lift(expr.args[1]))
        case "Heaviside":
            x, at_zero = (*expr.args, sympy.S.Half)[:2]
            return node(
                "cases", lift(at_zero), node("eq", lift(x), ZERO), fn("heaviside", lift(x)), node("true")
            )
        case "bernoulli" if len(expr.args) == 1:
            # SymPy's B₁ is +½: the polynomial at 1.
            return fn("bernoulli", lift(expr.args[0]), ONE)
    if isinstance(expr, AppliedUndef) and not hasattr(expr, "stands_for"):
        name = sym(symbol_name(kind))
        return node("call", name, *map(lift, expr.args)) if expr.args else name
    if kind in _OPERATORS:
        return node(_OPERATORS[kind], *map(lift, expr.args))
    if kind in _BINARY:
        return reduce(lambda left, right: node(_BINARY[kind], left, right), map(lift, expr.args))
    row = _FUNCTIONS.get(kind)
    if row and row.arity[0] <= len(expr.args) <= row.arity[1]:
        return fn(row.name, *map(lift, expr.args))
    if (
        isinstance(expr, sympy.Function | sympy.NumberSymbol)
        and hasattr(sympy, kind)
        and kind not in _NO_NUMBERS
    ):
        return Term("special", tuple(map(_special_argument, expr.args)), kind)
    raise Unliftable(f"SymPy's `{kind}` is not supported")


def _special_argument(argument: Any) -> Term:
    if isinstance(argument, sympy.Tuple):
        return node("parameters", *map(_special_argument, argument))
    return lift(argument)


def _ranged(op: str, body: Term, limit: Any) -> Term:
    variable, *ends = map(lift, limit)
    if len(ends) == 1:
        raise Unliftable("an integral needs both its limits, or neither")
    return node(op if ends else "antiderivative", variable, body, *ends)
