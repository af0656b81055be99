"""A term as a Python function of the point, for terms that are evaluated many times over.

Arithmetic and functions of one argument become closures that skip the table of operators, and a part with no
symbol in it is evaluated once for each precision. Anything else, and any case out of the ordinary, is left to
the point, so the values and the exceptions are those of `Point.value`.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial
from typing import TypeAlias

from flint import ctx, fmpq

from verify.core.terms import Term, integer_value, operators
from verify.functions import FUNCTIONS
from verify.functions.numbers import literal
from verify.numeric.evaluation.arithmetic import checked, power_of, quotient
from verify.numeric.evaluation.points import Point
from verify.numeric.evaluation.values import Value

Compiled: TypeAlias = Callable[[Point], Value]

_ARITHMETIC = frozenset({"num", "const", "add", "neg", "mul", "div", "pow", "fn"})


def evaluator(term: Term, point: Point) -> Compiled:
    """The compiled term, unless models, a watch or a careful second look change what operators do here."""
    is_ordinary = type(point.operators) is dict and not point.careful and "extended" not in point.models
    return _compiled(term) if is_ordinary else partial(_interpreted, term)


def _interpreted(term: Term, point: Point) -> Value:
    return point.value(term)


@lru_cache(maxsize=512)
def _compiled(term: Term) -> Compiled:
    return _compile(term)


def _compile(term: Term) -> Compiled:
    op, args = term.op, term.args
    if op == "sym":
        return _symbol(term)
    if op == "num":
        number = literal(term.name)
        return lambda _point: number
    if not term.free and operators(term) <= _ARITHMETIC:
        return _constant(term)
    if op in ("add", "mul"):
        return _folded(op, list(map(_compile, args)))
    if op == "neg":
        inner = _compile(args[0])
        return lambda point: -inner(point)
    if op == "div":
        top, bottom = map(_compile, args)
        return lambda point: quotient(top(point), bottom(point), term)
    if op == "pow" and (args[0].op, args[0].name) != ("const", "e"):
        return _power(term)
    row = FUNCTIONS["exp"] if op == "pow" else FUNCTIONS.get(term.name) if op == "fn" else None
    args = args[1:] if op == "pow" else args
    if row is None or not row.arity[0] <= len(args) <= row.arity[1]:
        return partial(_interpreted, term)
    first, *rest = map(_compile, args)
    if rest:
        return lambda point: checked(row, [first(point), *[part(point) for part in rest]], args, point)
    return lambda point: checked(row, (first(point),), args, point)


def _symbol(term: Term) -> Compiled:
    name = term.name

    def symbol(point: Point) -> Value:
        value = point.values.get(name)
        return point.value(term) if value is None or type(value) is Term else value

    return symbol


def _constant(term: Term) -> Compiled:
    known: dict[tuple[int, bool], Value] = {}

    def constant(point: Point) -> Value:
        key = ctx.prec, point.complex
        if key not in known:
            known[key] = point.value(term)
        return known[key]

    return constant


def _folded(op: str, parts: list[Compiled]) -> Compiled:
    first, *rest = parts
    if len(rest) == 1:
        last = rest[0]
        return (lambda p: first(p) + last(p)) if op == "add" else (lambda p: first(p) * last(p))

    def folded(point: Point) -> Value:
        total = first(point)
        for part in rest:
            total = total + part(point) if op == "add" else total * part(point)
        return total

    return folded


def _power(term: Term) -> Compiled:
    base, exponent = map(_compile, term.args)
    if integer_value(term.args[1]) != 2:
        return lambda point: power_of(base(point), exponent(point), term, point)
    two = fmpq(2)

    def square(point: Point) -> Value:
        x = base(point)
        return x * x if type(x) is fmpq and x.height_bits() < 1000 else power_of(x, two, term, point)

    return square
