"""Derivatives: by the rules of calculus where they apply, which is rigorous, and else by differences."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache

from flint import arb, ctx, fmpq

from verify.core.terms import (
    ONE,
    TWO,
    ZERO,
    Term,
    add,
    const,
    fn,
    integer_value,
    mul,
    neg,
    node,
    num,
    size,
    substitute,
    sym,
    walk,
)
from verify.elaborate.defaults import is_constant
from verify.functions import FUNCTIONS
from verify.numeric.evaluation.points import Operator, Point
from verify.numeric.evaluation.values import Structure, Undefined, Unsettled, Unsupported, Value, blur, whole

# Terms may grow exponentially with the order; beyond this size differences are quicker.
_LARGEST_BY_RULES = 250
_HIGHEST_ORDER = 16
_LINEAR = frozenset({"add", "neg", "pm", "mp"})


def _sum(*terms: Term) -> Term:
    return add(*[term for term in terms if term != ZERO])


def _product(*factors: Term) -> Term:
    return ZERO if ZERO in factors else mul(*[factor for factor in factors if factor != ONE])


def _minus(term: Term) -> Term:
    return ZERO if term == ZERO else neg(term)


def _slope(term: Term, variable: Term, order: int) -> Term:
    """A derivative that is left to differences."""
    return node("slope", variable, term, num(order))


def differentiate(term: Term, variable: Term, order: int = 1) -> Term:
    """The derivative of a scalar term. Parts that no rule covers become `slope(variable, part, order)`."""
    if order > _HIGHEST_ORDER:
        return _slope(term, variable, order)
    result = term
    for done in range(order):
        if done > 1 and size(result) > _LARGEST_BY_RULES:
            return _slope(term, variable, order)
        result = _derive(result, variable)
    return result


@lru_cache(maxsize=2048)
def _derive(term: Term, variable: Term) -> Term:
    op, args = term.op, term.args
    if term == variable:
        return ONE
    if (variable.name or variable.args[0].name) not in term.free or op == "sym":
        return ZERO
    if op == "index" and args[0].op == "sym":
        if variable.op == "sym":
            return ZERO if args[0] == variable else _slope(term, variable, 1)
        if len(args) != len(variable.args):
            return ZERO
        return mul(*[fn("kronecker", a, b) for a, b in zip(args[1:], variable.args[1:], strict=True)])
    if op in _LINEAR:
        parts = [_derive(arg, variable) for arg in args]
        return _sum(*parts) if op == "add" or parts == [ZERO] else node(op, *parts)
    if op == "mul":
        return _sum(
            *[_product(*args[:k], _derive(arg, variable), *args[k + 1 :]) for k, arg in enumerate(args)]
        )
    if op == "div":
        top, bottom = (_derive(arg, variable) for arg in args)
        if bottom == ZERO:
            return node("div", top, args[1])
        cross = _sum(_product(top, args[1]), _minus(_product(args[0], bottom)))
        return node("div", cross, node("pow", args[1], TWO))
    rule = _RULES.get(op)
    return (rule and rule(term, variable)) or _slope(term, variable, 1)


def _power_rule(term: Term, variable: Term) -> Term:
    base, exponent = term.args
    rate, times = _derive(exponent, variable), integer_value(exponent)
    if base == const("e"):
        return _product(term, rate)
    if times in (0, 1):
        return _derive(base, variable) if times else ZERO
    lower = add(exponent, neg(ONE)) if times is None else num(times - 1)
    by_base = _product(exponent, base if lower == ONE else node("pow", base, lower), _derive(base, variable))
    return _sum(by_base, _product(term, fn("log", base), rate))


def _chain_rule(term: Term, variable: Term) -> Term | None:
    *others, last = term.args
    if term.name == "log" and others:
        return _derive(node("div", fn("log", others[0]), fn("log", last)), variable)
    if term.name == "root" and _derive(last, variable) == ZERO:
        return node("div", _product(term, _derive(others[0], variable)), mul(last, others[0]))
    row = FUNCTIONS.get(term.name)
    if not row or not row.derivative or any(_derive(other, variable) != ZERO for other in others):
        return None
    if term.name == "abs" and const("i") in walk(last):
        return None
    return _product(row.derivative(*term.args), _derive(last, variable))


def partial_of(function: Term, slot: int, arity: int) -> Term:
    """The derivative of an unknown function in one of its arguments, as the head of a call."""
    return node("prime", function, ONE) if arity == 1 else node("prime", function, ONE, num(slot))


def _call_rule(term: Term, variable: Term) -> Term | None:
    head, *args = term.args
    if variable.name in head.free:
        return None
    return _sum(
        *[
            _product(node("call", partial_of(head, slot, len(args)), *args), _derive(arg, variable))
            for slot, arg in enumerate(args)
        ]
    )


def _root_rule(term: Term, variable: Term) -> Term:
    """The implicit function theorem, for a zero of an equation."""
    unknown, gap, _ = term.args[0].args[0].args
    return node("at", unknown, neg(node("div", _derive(gap, variable), _derive(gap, unknown))), term)


def _binder_rule(term: Term, variable: Term) -> Term | None:
    """Under a finite sum, and Leibniz's rule for an integral."""
    dummy, body, *ends = term.args
    if dummy.op != "sym":
        return None
    if dummy.name in variable.free:
        renamed = sym(dummy.name + "#")
        dummy, body = renamed, substitute(body, {dummy.name: renamed})
    rates = [_derive(end, variable) for end in ends]
    inside = _derive(body, variable)
    under = ZERO if inside == ZERO else term.with_args((dummy, inside, *ends))
    if term.op == "at":
        return _sum(under, _product(term.with_args((dummy, _derive(body, dummy), *ends)), rates[0]))
    if term.op != "integral":
        endless = any(const("inf") in walk(end) for end in ends)
        return None if endless or any(rate != ZERO for rate in rates) else under
    if inside != ZERO and not all(_is_plain(part) for part in walk(term)):
        return None
    low, high = (_product(node("at", dummy, body, end), rate) for end, rate in zip(ends, rates, strict=True))
    return _sum(under, high, _minus(low))


def _is_plain(term: Term) -> bool:
    """False for whatever may forbid differentiating under the integral sign."""
    if term.op == "fn":
        return term.name in FUNCTIONS and FUNCTIONS[term.name].smooth
    return term.op not in ("cases", "indicator") and term != const("inf")


def _nested_rule(term: Term, variable: Term) -> Term | None:
    inner, body, *order = term.args
    if term.op == "antiderivative":
        return body if inner == variable else None
    times = integer_value(order[0])
    if times is None or times < 0:
        return None
    if term.op == "slope":
        return _slope(body, inner, times + 1) if inner == variable else None
    if body.op == "sym" and body != inner:
        return None
    return _derive(differentiate(body, inner, times), variable)


_RULES: dict[str, Callable[[Term, Term], Term | None]] = {
    "pow": _power_rule,
    "fn": _chain_rule,
    "call": _call_rule,
    "one_of": _root_rule,
    **dict.fromkeys(("sum", "sum_over", "integral", "at"), _binder_rule),
    **dict.fromkeys(("derivative", "slope", "antiderivative"), _nested_rule),
}


def differences(function: Callable[[fmpq], Value], order: int, point: Point) -> Value:
    """The derivative at 0, from either side. At a kink the sides disagree, and the ball is wide."""
    if order > _HIGHEST_ORDER:
        raise Unsettled("the order of a derivative is too high")
    fineness = point.bits + (19 if point.second_opinion else 8) + 3 * order
    point.spend(order * (2 * order + 1))
    step, extra = fmpq(1, 1 << fineness), order * fineness
    with point.sharpened(ctx.prec + extra, point.bits + extra):
        values = [function(k * step) for k in range(-order, order + 1)]
        weights = [fmpq((-1) ** (order - k) * math.comb(order, k)) / step**order for k in range(order + 1)]
        backward, forward = (
            sum((w * v for w, v in zip(weights[1:], part[1:], strict=True)), weights[0] * part[0])
            for part in (values[: order + 1], values[order:])
        )
        point.estimated = True
        # The sides can also share an error, of the order of the step squared.
        mean = fmpq(1, 2) * (forward + backward)
        value = arb(1, step) * mean + arb(0, 1) * (forward - backward)
        return value.map(lambda x: blur(x, step)) if hasattr(value, "map") else blur(value, step)


def _by_differences(term: Term, point: Point) -> Value:
    variable, body, order = term.args
    name = point.key(variable)
    stored = point.value(variable)
    if isinstance(stored, Structure):
        raise Unsupported("a derivative with respect to something that is not a number")
    stored = point.values.get(name, stored)
    times = whole(point.value(order))

    def shifted(step: fmpq) -> Value:
        with point.binding(name, (point.value(stored) if type(stored) is Term else stored) + step):
            return point.value(body)

    return differences(shifted, times, point)


def _derivative(term: Term, point: Point) -> Value:
    variable, body, order = term.args
    times = whole(point.value(order))
    if times < 0:
        raise Undefined()
    if times == 0:
        return point.value(body)
    name = point.key(variable)
    definition = point.values.get(name)
    with point.binding(name, point.value(variable)):
        body = point.expand(body)
        if (
            body.op == "sym"
            and body.name != name
            and not is_constant(body.name)
            and "extended" not in point.models
        ):
            raise Unsupported(f"how `{body.name}` depends on `{name}` is not stated")
    if type(definition) is Term and (sources := point.expand(definition).free & body.free):
        if len(point.expand(definition).free) > 1 or times > 1:
            raise Unsupported(f"`{name}` is not an independent variable")
        source = sym(min(sources))
        rates = [node("derivative", source, part, ONE) for part in (term.args[1], variable)]
        return point.value(node("div", *rates))
    if point.models.get("extended") or (point.complex and any(part.name == "abs" for part in walk(body))):
        return _by_differences(term, point)
    if not any(part.op == "antiderivative" for part in walk(body)):
        point.value(body)  # a function has no derivative where it has no value
    return point.value(differentiate(body, variable, times))


OPERATORS: dict[str, Operator] = {"derivative": _derivative, "slope": _by_differences}
