"""A term as a quick function of one variable, for the many evaluations of an integral or a series."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from flint import acb, arb, fmpq

from verify.core.terms import (
    BINDERS,
    Term,
    add,
    const,
    integer_value,
    mul,
    num,
    operators,
    size,
    substitute,
    sym,
    walk,
)
from verify.functions import FUNCTIONS, Function
from verify.numeric.calculus.derivatives import differentiate
from verify.numeric.evaluation.arithmetic import power, whole_power
from verify.numeric.evaluation.points import Point
from verify.numeric.evaluation.values import (
    INFINITY,
    NUMBERS,
    STATEMENTS,
    NoValue,
    Structure,
    Unsupported,
    Value,
    ball,
    tidy,
)

Curve: TypeAlias = Callable[[Value], Value]

_NAN = acb(arb.nan())
_UNROLLED = frozenset({"sum", "prod", "derivative"})
_OF_NUMBERS = frozenset({"num", "sym", "const", "add", "neg", "mul", "div", "pow", "fn"})
_SHORT = 30
_E = const("e")


def _direct_row(term: Term) -> Function | None:
    """The function's row, if its method on balls can be used with no exact special cases."""
    row = FUNCTIONS.get(term.name)
    fits = row and row.ball and row.arity[0] <= len(term.args) <= row.arity[1]
    return row if row and fits and (row.smooth or row.name == "abs") else None


def is_analytic(term: Term, name: str) -> bool:
    """Whether the term is built from the variable by arithmetic and complex-differentiable functions."""
    if name not in term.free or term.op == "sym":
        return True
    if term.op == "fn":
        row = _direct_row(term)
        if not (row and row.smooth):
            return False
        # A cut is only known for the main argument.
        others = term.args[1:] if row.name == "log" else term.args[:-1]
        if row.cut and any(name in arg.free for arg in others):
            return False
    elif term.op not in ("add", "neg", "mul", "div", "pow"):
        return False
    return all(is_analytic(arg, name) for arg in term.args)


def is_costly(term: Term) -> bool:
    return any(part.op in ("sum", "prod", "integral", "integral_over", "limit") for part in walk(term))


def _carried_out(term: Term, point: Point) -> Term:
    """A derivative or a substitution as its result, where that is a plain term."""
    if term.op not in ("derivative", "at") or term.args[0].op != "sym" or "extended" in point.models:
        return term
    variable, body, last = term.args
    if (
        body.op == "sym"
        or not is_analytic(body, variable.name)
        or type(point.values.get(variable.name)) is Term
    ):
        return term
    if term.op == "at":
        return substitute(body, {variable.name: last})
    result = differentiate(body, variable, order) if (order := integer_value(last)) in (1, 2) else term
    return term if any(part.op == "slope" for part in walk(result)) else result


def _unrolled(term: Term, name: str, point: Point) -> Term:
    if not term.args or (name not in term.free and term.op in BINDERS):
        return term
    if term.op in ("sum", "prod") and term.args[0].op == "sym":
        dummy, body, *ends = term.args
        low, high = (INFINITY if name in end.free else point.value(end) for end in ends)
        if type(low) is type(high) is fmpq and low.q == high.q == 1 and 0 <= high - low < _SHORT:
            terms = [substitute(body, {dummy.name: num(k)}) for k in range(int(low), int(high) + 1)]
            return (add if term.op == "sum" else mul)(*terms)
    if term.op in BINDERS and term.op != "at":
        return term
    return _carried_out(term.with_args(tuple([_unrolled(arg, name, point) for arg in term.args])), point)


def written_out(term: Term, name: str, point: Point) -> Term:
    """The term without definitions, and with short sums, products and derivatives carried out."""
    with point.binding(name, fmpq(0)):
        term = point.expand(term)
    return term if _UNROLLED.isdisjoint(operators(term)) else _unrolled(term, name, point)


def quick_curve(term: Term, name: str, point: Point, off_cuts: bool = False) -> Curve:
    """A function from balls to balls that may give NaN where the term has a value, or should raise.

    With `off_cuts` the term must be analytic, and the value is NaN on any ball that touches a branch cut.
    """
    return _compiled(written_out(term, name, point), name, point, off_cuts)


def curve(term: Term, name: str, point: Point) -> Curve:
    """A function from balls to balls. Parts without the variable are evaluated once and for all."""
    term = written_out(term, name, point)
    quick = _compiled(term, name, point, False)

    def function(x: Value) -> Value:
        value = quick(x)
        return value if value.is_finite() else _interpreted(term, name, point)(x)

    return function


def number(value: Value) -> Value:
    if isinstance(value, (Structure, *STATEMENTS)):
        raise Unsupported("only numbers are integrated, summed without end or taken to a limit")
    return ball(value)


def _interpreted(term: Term, name: str, point: Point) -> Curve:
    weight = size(term) // 5

    def function(x: Value) -> Value:
        point.spend(weight)
        with point.binding(name, tidy(x)):
            return number(point.value(term))

    return function


def _compiled(term: Term, name: str, point: Point, off_cuts: bool) -> Curve:
    """The term as a compiled function of the variable; interpreted, if it has arrays or random parts."""
    if "extended" in point.models and not (
        operators(term) <= _OF_NUMBERS
        and all(type(point.values.get(n)) in NUMBERS for n in term.free - {name})
    ):
        return _interpreted(term, name, point)
    return _Compiler(name, point, off_cuts).compile(term)


class _Compiler:
    def __init__(self, name: str, point: Point, off_cuts: bool) -> None:
        self.name, self.point, self.off_cuts = name, point, off_cuts

    def compile(self, term: Term) -> Curve:
        op, args = term.op, term.args
        if op == "sym" and term.name == self.name:
            return lambda x: x
        if self.name not in term.free:
            constant = number(self.point.value(term))
            return lambda _x: constant
        if op == "neg":
            inner = self.compile(args[0])
            return lambda x: -inner(x)
        if op in ("add", "mul", "div"):
            return self._arithmetic(op, args)
        if op == "pow":
            return self._function("exp", args[1:]) if args[0] == _E else self._power(*args)
        if op == "fn" and _direct_row(term):
            return self._function(term.name, args)
        return _interpreted(term, self.name, self.point)

    def _arithmetic(self, op: str, args: tuple[Term, ...]) -> Curve:
        if op != "div":  # the constants go first, and so become one
            args = tuple(sorted(args, key=lambda arg: self.name in arg.free))
        head = args[0] if len(args) == 2 else Term(op, args[:-1])
        last, first = self.compile(args[-1]), self.compile(head)
        if self.name not in head.free:
            method = getattr(operator, {"div": "truediv"}.get(op, op))
            step = partial(method, first(None))
            return step if args[-1].op == "sym" else lambda x: step(last(x))
        if op == "add":
            return lambda x: first(x) + last(x)
        return (lambda x: first(x) * last(x)) if op == "mul" else (lambda x: first(x) / last(x))

    def _power(self, base: Term, exponent: Term) -> Curve:
        low, high, point = self.compile(base), self.compile(exponent), self.point
        if self.name not in exponent.free and type(times := tidy(high(None))) is fmpq and times.q == 1:
            whole = times.p
            return (lambda x: (y := low(x)) * y) if whole == 2 else (lambda x: whole_power(low(x), whole))
        if self.off_cuts:
            return lambda x: acb(low(x)).pow(high(x), analytic=True)

        def general(x: Value) -> Value:
            value = low(x) ** high(x)
            try:
                return value if value.is_finite() else ball(power(low(x), high(x), point))
            except NoValue:
                return _NAN

        return general

    def _function(self, name: str, args: tuple[Term, ...]) -> Curve:
        row = FUNCTIONS[name]
        evaluate, parts = row.ball, [self.compile(arg) for arg in args]
        assert evaluate is not None
        cut = row.cut if self.off_cuts else None
        if len(parts) == 1 and cut is None:
            inner = parts[0]
            if row.smooth and hasattr(arb, name) and hasattr(acb, name):
                method = operator.methodcaller(name)
                return method if args[0] == sym(self.name) else lambda x: method(inner(x))
            return lambda x: evaluate(inner(x))
        place = 0 if name == "log" else -1

        def function(x: Value) -> Value:
            values = [part(x) for part in parts]
            if cut and cut(acb(values[place])):
                return _NAN
            return evaluate(*map(acb, values)) if acb in map(type, values) else evaluate(*values)

        return function
