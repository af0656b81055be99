"""Propositions and finite sets."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

from flint import acb, fmpq, fmpz

from verify.core.terms import ZERO, Term, node, sub
from verify.numeric.evaluation.comparison import SIGNS, agreement, compare
from verify.numeric.evaluation.exact_angles import cancels, vanishes
from verify.numeric.evaluation.points import Operator, Point
from verify.numeric.evaluation.values import (
    Imprecise,
    Structure,
    Undefined,
    Unsettled,
    Unsupported,
    Value,
    real,
    show,
    tidy,
    whole,
)

_WHOLE_NUMBER_PROPERTIES: dict[str, Callable[[int], bool]] = {
    "even": lambda n: n % 2 == 0,
    "odd": lambda n: n % 2 == 1,
    "prime": lambda n: n > 1 and bool(fmpz(n).is_probable_prime()),
}
# Properties that every model has already.
GRANTED = frozenset(
    {"constant", "scalar", "function", "continuous", "differentiable", "smooth", "integrable", "analytic"}
)


class FiniteSet(Structure):
    def __init__(self, members: Sequence[Value]) -> None:
        self.members: list[Value] = []
        for member in members:
            if self.find(member) is None:
                self.members.append(member)

    def find(self, value: Value) -> Value | None:
        return next((member for member in self.members if agreement(member, value) is not None), None)

    def pairs(self, other: Value) -> Sequence[tuple[Value, Value]] | None:
        if not isinstance(other, FiniteSet):
            raise Unsupported("a set is compared with something else")
        pairs = [(member, other.find(member)) for member in self.members]
        return None if len(pairs) != len(other.members) or any(b is None for _, b in pairs) else pairs

    def apply(self, name: str, arguments: Sequence[Value], scalar: Callable[..., Value]) -> Value:
        if name == "abs":
            return fmpq(len(self.members))
        if name in ("max", "min", "gcd", "lcm") and len(arguments) == 1 and self.members:
            return scalar(*self.members)
        return super().apply(name, arguments, scalar)

    def show(self, digits: int) -> str:
        return "{" + ", ".join(show(member, digits) for member in self.members) + "}"

    def _no_arithmetic(self, *_other: Any) -> Value:
        raise Unsupported("arithmetic on sets is not evaluated")

    __add__ = __radd__ = __mul__ = __rmul__ = __neg__ = _no_arithmetic
    __truediv__ = __rtruediv__ = __pow__ = __rpow__ = _no_arithmetic


def are_the_same(left: Term, right: Term, point: Point) -> bool:
    """Whether two terms are equal here by their very form, which balls can never show."""
    return (
        point.close(left) == point.close(right)
        or cancels(sub(left, right), point)
        or vanishes(sub(left, right), point)
        or (right == ZERO and vanishes(left, point))
    )


def _relation(term: Term, point: Point) -> bool:
    left, right = term.args
    try:
        return compare(term.op, point.value(left), point.value(right))
    except Imprecise:
        if are_the_same(left, right, point):
            return 0 in SIGNS[term.op]
        raise


def _is_whole(value: Value) -> bool:
    try:
        whole(value)
    except Undefined:
        return False
    return True


def _congruent(term: Term, point: Point) -> bool:
    modulus = point.value(term.args[2])
    return residue(term.args[0], modulus, point) == residue(term.args[1], modulus, point)


def residue(term: Term, modulus: Value, point: Point) -> fmpq:
    """A term's residue, without its full value where that is enormous. Division is by inverses."""
    size = abs(whole(modulus))
    if size == 0:
        raise Undefined()
    value = tidy(real(point.value(term)))
    if type(value) is not fmpq:
        if term.op in ("add", "mul", "neg"):
            residues = [residue(arg, modulus, point) for arg in term.args]
            value = (
                math.prod(residues) if term.op == "mul" else sum(residues) * (-1 if term.op == "neg" else 1)
            )
        elif term.op == "pow" and (exponent := whole(point.value(term.args[1]))) >= 0:
            value = fmpq(pow(int(residue(term.args[0], modulus, point)), exponent, size))
        else:
            raise Unsettled("a congruence needs whole numbers of modest size")
    if value.q.gcd(size) != 1:
        raise Undefined()
    return fmpq(int(value.p) * pow(int(value.q), -1, size) % size)


def interval_bounds(member: Term, interval: Term) -> list[Term]:
    low, high = interval.args
    return [
        node("ge" if interval.name[0] == "[" else "gt", member, low),
        node("le" if interval.name[1] == "]" else "lt", member, high),
    ]


def _member(term: Term, point: Point) -> bool:
    member, collection = term.args
    value = point.value(member)
    if collection.op == "interval":
        is_real = type(value) is not acb or value.imag.contains(0)
        return is_real and all(map(point.value, interval_bounds(member, collection)))
    if collection.op != "set":
        return any(compare("eq", value, other) for other in members(collection, point))
    if isinstance(value, Structure):
        return False
    value = tidy(value)
    if collection.name == "C":
        return True
    if type(value) is acb and not value.imag.contains(0):
        return False
    if collection.name == "Q" and type(value) is not fmpq:
        raise Unsettled("whether a number is rational cannot be computed")
    if collection.name in ("Z", "N"):
        return _is_whole(value) and (collection.name == "Z" or value >= 0)
    return real(value) is not None


def members(collection: Term, point: Point) -> list[Value]:
    value = point.value(collection)
    if not isinstance(value, FiniteSet):
        raise Unsupported("only finite sets can be listed")
    return value.members


def _property(term: Term, point: Point) -> bool:
    test = _WHOLE_NUMBER_PROPERTIES.get(term.name)
    if test is None:
        raise Unsupported(f"no model is known to be {term.name.replace('_', ' ')}")
    return all(_is_whole(value) and test(whole(value)) for value in map(point.value, term.args))


OPERATORS: dict[str, Operator] = {
    **dict.fromkeys(SIGNS, _relation),
    "congruent": _congruent,
    "and": lambda term, point: all(map(point.value, term.args)),
    "or": lambda term, point: any(map(point.value, term.args)),
    "not": lambda term, point: not point.value(term.args[0]),
    "true": lambda _term, _point: True,
    "in": _member,
    "property": _property,
    "finite_set": lambda term, point: FiniteSet([point.value(arg) for arg in term.args]),
}
