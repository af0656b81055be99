"""From terms to SymPy. `lower` evaluates nothing; `native` gives what a user of SymPy would have typed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction

import sympy

from verify.core.terms import BINDERS, PROBABILITY_OPERATORS, RELATIONS, Term, integer_value, sym, walk
from verify.functions import FUNCTIONS
from verify.symbolic.algebra.field import OutOfReach
from verify.symbolic.expressions.nodes import (
    EULER,
    TRUE,
    UNDEFINED,
    Binder,
    Derived,
    Expr,
    Integrated,
    Limited,
    Multiplied,
    Power,
    ReciprocalGamma,
    Summed,
    Turn,
    When,
    bound,
    head,
    is_infinite,
    known,
    label_of,
    negation,
    proposition,
    put,
    rebuilt,
    role_of,
    unbound,
)
from verify.symbolic.justifications import CONVERGES

# What SymPy says of these, at a point or as a derivative, holds on all of ℂ.
ELEMENTARY = {
    name: getattr(sympy, name)
    for name in ("log", "sin", "cos", "asin", "acos", "atan", "asinh", "acosh", "atanh")
}
_CONSTANTS = {"pi": sympy.pi, "e": EULER, "i": sympy.I, "inf": sympy.oo, "euler_gamma": sympy.EulerGamma}
_RANGED = {"sum": Summed, "prod": Multiplied, "integral": Integrated}
# Numbers about which only their spelling is known here.
_OPAQUE = PROBABILITY_OPERATORS | {"density"}
_SIDES = {"+": 1, "-": -1, "": 0}


def lower(term: Term) -> Expr:
    """The prover's expression for a term. Raises OutOfReach unless the term is about numbers."""
    op, args = term.op, term.args
    match op:
        case "num":
            value = Fraction(term.name)
            return sympy.Rational(value.numerator, value.denominator)
        case "sym":
            return sympy.Symbol(term.name)
        case "const":
            return _CONSTANTS[term.name]
        case "add" | "mul":
            return (sympy.Add if op == "add" else sympy.Mul)(*map(lower, args), evaluate=False)
        case "neg":
            inner = lower(args[0])
            return -inner if inner.is_Number else sympy.Mul(-1, inner, evaluate=False)
        case "div":
            return sympy.Mul(lower(args[0]), sympy.Pow(lower(args[1]), -1, evaluate=False), evaluate=False)
        case "pow":
            return sympy.Pow(*map(lower, args), evaluate=False)
        case "fn" if term.name in ELEMENTARY and len(args) == 1:
            return ELEMENTARY[term.name](lower(args[0]), evaluate=False)
        case "fn":
            return known(term.name, *map(lower, args))
        case "special" | "parameters":
            return head("special", term.name)(*map(lower, args))
        case "index" if args[0].op == "sym":
            return head("family", args[0].name)(*map(lower, args[1:]))
        case "call":
            return _call(args[0], [lower(argument) for argument in args[1:]])
        case "cases":
            rest = lower(Term("cases", args[2:])) if args[2:] else UNDEFINED
            return When(lower(args[1]), lower(args[0]), rest)
        case "indicator":
            return When(lower(args[0]), 1, 0)
        case "derivative":
            return _derivative(*args)
    if op in BINDERS and args[0].op == "sym":
        return _binder(term)
    if op in _OPAQUE:
        return head("opaque", _spelling(term))(*map(sympy.Symbol, sorted(term.free)))
    return _proposition(term)


def _spelling(term: Term) -> str:
    return f"{term.op}:{term.name}({','.join(map(_spelling, term.args))})"


def _call(function: Term, arguments: list[Expr]) -> Expr:
    if function.op == "sym":
        return head("function", function.name)(*arguments)
    if function.op == "index" and function.args[0].op == "sym":
        subscripts = [lower(subscript) for subscript in function.args[1:]]
        return head("function", f"{function.args[0].name} {len(subscripts)}")(*subscripts, *arguments)
    if function.op == "prime" and len(arguments) == 1:
        variable = bound("")
        return Derived(variable, _call(function.args[0], [variable]), lower(function.args[1]), *arguments)
    raise OutOfReach


def _derivative(variable: Term, body: Term, order: Term) -> Expr:
    point = lower(variable)
    if variable.op == "sym":
        return Derived(bound(variable.name), _bind(variable, body), lower(order), point)
    base = variable.args[0] if variable.op == "index" else None
    entries = sum(t.op == "index" and t.args[0] == base for t in walk(body))
    if (
        base is None
        or sum(t == base for t in walk(body)) > entries
        or any(t.op in _OPAQUE | {"derivative"} for t in walk(body))
    ):
        raise OutOfReach
    step = bound("")

    def moved(expr: Expr) -> Expr:
        if expr.func != point.func or len(expr.args) != len(point.args):
            return rebuilt(expr, [moved(argument) for argument in expr.args])
        same = [proposition("eq", *pair) for pair in zip(expr.args, point.args, strict=True)]
        return expr + step * When(proposition("and", *same), 1, 0)

    return Derived(step, moved(lower(body)), lower(order), sympy.S.Zero)


def _bind(variable: Term, body: Term) -> Expr:
    if any(t.op in ("index", "call") and t.args[0] == variable for t in walk(body)):
        raise OutOfReach  # the variable is a whole vector or function
    return put(lower(body), {sympy.Symbol(variable.name): bound(variable.name)})


def _binder(term: Term) -> Expr:
    variable, body, *outside = term.args
    limits = [lower(limit) for limit in outside]
    if term.op in ("at", "between"):
        values = [put(lower(body), {lower(variable): limit}) for limit in limits]
        if term.op == "at":
            return values[0]
        ends = [
            Limited(bound(variable.name), _bind(variable, body), limit, sympy.S.Zero)
            if is_infinite(limit)
            else value
            for limit, value in zip(limits, values, strict=True)
        ]
        return sympy.Add(ends[1], sympy.Mul(-1, ends[0], evaluate=False), evaluate=False)
    kind = _RANGED.get(term.op.removesuffix("_over"))
    if term.op == "limit":
        kind, limits = Limited, [*limits, sympy.Integer(_SIDES[term.name])]
    elif term.op.endswith("_over") and not limits:
        limits = [head("opaque", "range of " + variable.name)()]
    elif term.op not in _RANGED:
        kind = None
    if kind is None:
        raise OutOfReach
    return kind(bound(variable.name), _bind(variable, body), *limits)


def _proposition(term: Term) -> Expr:
    if term.op in RELATIONS - {"congruent"} or term.op in ("and", "or"):
        return proposition(term.op, *map(lower, term.args))
    if term.op == "true":
        return TRUE
    if term.op == "not":
        return negation(lower(term.args[0]))
    if (term.op, term.name) == ("property", CONVERGES):
        return proposition(CONVERGES, lower(term.args[0]))
    if term.op == "in":
        return proposition("and", *_membership(lower(term.args[0]), term.args[1]))
    raise OutOfReach


def _membership(value: Expr, where: Term) -> Iterator[Expr]:
    if where.op == "set" and where.name != "Q":
        yield proposition(where.name.replace("N", "Z"), value)
        if where.name == "N":
            yield proposition("ge", value, 0)
    elif where.op == "interval":
        for bracket, end, relation in zip(where.name, map(lower, where.args), "gl", strict=True):
            if not is_infinite(end):
                yield proposition(relation + ("t" if bracket in "()" else "e"), value, end)
    elif where.op == "finite_set" and all(integer_value(member) is not None for member in where.args):
        yield proposition("or", *[proposition("eq", value, lower(member)) for member in where.args])
    else:
        raise OutOfReach


def instance(template: Term, arguments: tuple[Expr, ...]) -> Expr:
    """`template`, a term in `placeholders`, at these arguments."""
    return put(lower(template), dict(zip(map(lower, placeholders(len(arguments))), arguments, strict=True)))


def placeholders(count: int) -> list[Term]:
    return [sym(f"?{position}") for position in range(count)]


_NATIVE_PROPOSITIONS = {
    **{
        name: getattr(sympy, name.title())
        for name in ("eq", "ne", "lt", "le", "gt", "ge", "and", "or", "not")
    },
    "Z": lambda value: sympy.Contains(value, sympy.S.Integers),
}


def native(expr: Expr, symbols: Mapping[str, Expr] | None = None) -> Expr:
    """`expr` in SymPy's own classes, evaluated as they see fit. Nothing that comes of it is trusted."""
    if expr.is_Symbol:
        return (symbols or {}).get(unbound(expr).name, expr)
    if expr in (EULER, UNDEFINED):
        return sympy.E if expr == EULER else sympy.nan
    args = [native(argument, symbols) for argument in expr.args]
    if isinstance(expr, Binder):
        return _native_binder(type(expr), *args)
    if expr.func == When:
        return sympy.Piecewise((args[1], args[0]), (args[2], True))
    if expr.func in (Power, Turn):
        return (args[0] if expr.func == Power else sympy.S.NegativeOne) ** args[-1]
    if expr.func == ReciprocalGamma:
        return 1 / sympy.gamma(*args)
    role, label = role_of(expr), label_of(expr)
    if role == "proposition" and label in _NATIVE_PROPOSITIONS:
        return _NATIVE_PROPOSITIONS[label](*args)
    if role == "known" and not expr.func.orders and FUNCTIONS[label].sympy is not None:
        return getattr(sympy, FUNCTIONS[label].sympy or label)(*args)
    if role:
        return sympy.Function(label + "'" * sum(expr.func.orders))(*args)
    return expr.func(*args) if args else expr


def _native_binder(kind: type[Binder], variable: Expr, body: Expr, *limits: Expr) -> Expr:
    if len(limits) != 2:
        raise OutOfReach
    if kind is Derived:
        return sympy.Derivative(body, (variable, limits[0])).subs(variable, limits[1])
    if kind is Limited:
        return sympy.Limit(body, variable, limits[0], ("+-", "+", "-")[limits[1]])
    return {Summed: sympy.Sum, Multiplied: sympy.Product, Integrated: sympy.Integral}[kind](
        body, (variable, *limits)
    )
