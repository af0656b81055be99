"""Exact values at rational multiples of π and at roots of equations,
where a ball would straddle a pole, a jump or a branch cut."""

from __future__ import annotations

from flint import acb, arb, fmpq

from verify.core.terms import Term
from verify.numeric.evaluation.points import Point
from verify.numeric.evaluation.values import Undefined, Value, tidy

PERIODIC = frozenset({"exp", "sin", "cos", "tan", "cot", "sec", "csc"})

# A polynomial in π and i: the rational coefficient of each (power of π, power of i).
_Form = dict[tuple[int, int], fmpq]


def _product(left: _Form, right: _Form) -> _Form:
    total: _Form = {}
    for (a, b), first in left.items():
        for (c, d), second in right.items():
            key = (a + c, (b + d) % 2)
            total[key] = total.get(key, 0) + first * second * (-1 if b + d == 2 else 1)
    return total


def _part(name: str, form: _Form) -> _Form | None:
    if name == "abs":
        return {(pis, 0): abs(factor) for (pis, _), factor in form.items()} if len(form) < 2 else None
    return {(pis, 0): factor for (pis, i), factor in form.items() if i == (name == "im")}


def _form(term: Term, point: Point) -> _Form | None:
    if term.op == "const":
        return {"pi": {(1, 0): fmpq(1)}, "i": {(0, 1): fmpq(1)}}.get(term.name)
    if term.op == "sym" and type(point.values.get(term.name)) is Term:
        return _form(point.values[term.name], point)
    if term.op == "fn" and term.name in ("re", "im", "abs"):
        inner = _form(term.args[0], point)
        return None if inner is None else _part(term.name, {key: x for key, x in inner.items() if x})
    if term.op not in ("add", "neg", "mul", "div"):
        value = point.value(term) if term.op in ("num", "sym", "pow", "index") else None
        return {(0, 0): value} if type(value) is fmpq else None
    parts = []
    for arg in term.args:
        if (part := _form(arg, point)) is None:
            return None
        parts.append({key: factor for key, factor in part.items() if factor})
    if term.op == "add":
        return {key: sum(part.get(key, fmpq(0)) for part in parts) for part in parts for key in part}
    if term.op == "div":
        if len(parts[1]) != 1:
            return None
        (((pis, i), factor),) = parts[1].items()
        parts[1] = {(-pis, i): (-1) ** i / factor}
    total = {(0, 0): fmpq(-1 if term.op == "neg" else 1)}
    for part in parts:
        total = _product(total, part)
    return total


def at_turn(name: str, argument: Term, point: Point) -> Value | None:
    """A periodic function's value, if its argument is visibly a rational multiple of a half turn."""
    form = {key: factor for key, factor in (_form(argument, point) or {}).items() if factor}
    half_turns = form.pop((1, int(name == "exp")), None)
    growth = form.pop((0, 0), 0) if name == "exp" else 0
    if half_turns is None or form:
        return None
    sine, cosine = map(tidy, arb.sin_cos_pi_fmpq(half_turns))
    if name == "exp":
        return tidy(acb(cosine, sine) * arb(growth).exp())
    top = {"sin": sine, "tan": sine, "cos": cosine, "cot": cosine}.get(name, fmpq(1))
    bottom = {"tan": cosine, "sec": cosine, "cot": sine, "csc": sine}.get(name, fmpq(1))
    if bottom == 0:
        raise Undefined()
    return top / bottom


def cancels(term: Term, point: Point) -> bool:
    """Whether it is zero as a polynomial in π and i."""
    return (form := _form(term, point)) is not None and not any(form.values())


def vanishes(term: Term, point: Point) -> bool:
    """Whether one of the term's symbols has the value that it has because it is a zero of this very term."""
    definitions = [value for name in term.free if type(value := point.values.get(name)) is Term]
    return any(d.op == "one_of" and d.args[0].args[0].args[1] == term for d in definitions)
