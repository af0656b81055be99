"""Quotients of polynomials over generators that are made on demand, some of them algebraic.

√2 is a generator r with the relation r² - 2, so (1 + r)² reduces to 3 + 2r. Relations are divided out one at
a time, with no Gröbner basis: a remainder of 0 shows equality, and any other shows nothing.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from functools import cache
from math import comb
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

Polynomial = Any  # flint.fmpq_mpoly

MAX_TERMS = 20_000
MAX_BITS = 100_000


class OutOfReach(Exception):
    """The normal form would be too large, or does not exist."""


class OutOfGenerators(Exception):
    """The field has no generator left. The caller starts again with a larger one."""


def _product(left: Polynomial, right: Polynomial) -> Polynomial:
    if len(left) * len(right) > MAX_TERMS:
        raise OutOfReach
    return left * right


def _power(base: Polynomial, exponent: int) -> Polynomial:
    if exponent == 1 or base.is_one():
        return base
    bits = max(map(fmpq.height_bits, base.coeffs()), default=1)
    if exponent * bits > MAX_BITS or (len(base) > 1 and exponent > 500):
        raise OutOfReach
    if exponent > 1 and comb(len(base) + exponent - 1, exponent) > MAX_TERMS:
        raise OutOfReach
    return base**exponent


class _Key:
    """A pair of polynomials as a dictionary key, with a hash that avoids listing their terms."""

    __slots__ = ("_hash", "polynomials")

    def __init__(self, top: Polynomial, bottom: Polynomial) -> None:
        self.polynomials = top, bottom
        self._hash = hash((len(top), len(bottom), top.leading_coefficient().p, top.total_degree()))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return type(other) is _Key and self.polynomials == other.polynomials


class Quotient:
    __slots__ = ("bottom", "top")

    def __init__(self, top: Polynomial, bottom: Polynomial) -> None:
        self.top, self.bottom = top, bottom

    def __add__(self, other: Quotient) -> Quotient:
        if self.bottom == other.bottom:
            return Quotient(self.top + other.top, self.bottom)
        shared = self.bottom.gcd(other.bottom)
        ours, theirs = other.bottom / shared, self.bottom / shared
        return Quotient(_product(self.top, ours) + _product(other.top, theirs), _product(self.bottom, ours))

    def __neg__(self) -> Quotient:
        return Quotient(-self.top, self.bottom)

    def __sub__(self, other: Quotient) -> Quotient:
        return self + -other

    def __mul__(self, other: Quotient) -> Quotient:
        bottom = self.bottom if other.bottom.is_one() else _product(self.bottom, other.bottom)
        return Quotient(_product(self.top, other.top), bottom)

    def __truediv__(self, other: Quotient) -> Quotient:
        if other.top.is_zero():
            raise OutOfReach
        if other.top.is_constant() and other.bottom.is_one():
            return Quotient(self.top / other.top, self.bottom)
        return self * Quotient(other.bottom, other.top)

    def __pow__(self, exponent: int) -> Quotient:
        if exponent == 1:
            return self
        if exponent >= 0:
            return Quotient(_power(self.top, exponent), _power(self.bottom, exponent))
        if self.top.is_zero():
            raise OutOfReach
        return Quotient(self.bottom, self.top) ** -exponent

    def lowest(self) -> Quotient:
        """The one form with no common factor and a monic bottom."""
        if self.bottom.is_one():
            return self
        shared = self.top.gcd(self.bottom) * self.bottom.leading_coefficient()
        return Quotient(self.top / shared, self.bottom / shared)

    def key(self) -> Hashable:
        lowest = self.lowest()
        return _Key(lowest.top, lowest.bottom)

    def constant(self) -> Any | None:
        """The value as a flint.fmpq, if it is one."""
        lowest = self.lowest()
        if not (lowest.bottom.is_one() and lowest.top.is_constant()):
            return None
        return lowest.top.leading_coefficient()


@cache
def _ring(generators: int) -> tuple[Any, tuple[Polynomial, ...]]:
    ring = fmpq_mpoly_ctx.get(("x", generators), "lex")
    return ring, ring.gens()


class Field:
    def __init__(self, generators: int) -> None:
        self.ring, spare = _ring(generators)
        # Taken from the end, so that a generator outranks those it is defined by, and leads its relation.
        self.spare = list(spare)
        self.unit = self.ring.constant(1)
        self.named: dict[Hashable, Quotient] = {}
        self.relations: list[Polynomial] = []

    def number(self, value: Any) -> Quotient:
        return Quotient(self.ring.constant(value), self.unit)

    def generator(self, key: Hashable) -> Quotient:
        if (found := self.named.get(key)) is None:
            if not self.spare:
                raise OutOfGenerators
            found = self.named[key] = Quotient(self.spare.pop(), self.unit)
        return found

    def root(self, key: Hashable, radicand: Quotient, degree: int) -> Quotient:
        """A generator of which nothing is known but that its `degree`-th power is `radicand`."""
        if degree == 1:
            return radicand
        if key not in self.named:
            # Scaling by the bottom keeps the relation monic.
            radicand = radicand.lowest()
            scaled = self.generator(key).top
            self.relations.append(_power(scaled, degree) - radicand.top * _power(radicand.bottom, degree - 1))
            self.named[key] = Quotient(scaled, radicand.bottom)
        return self.named[key]

    def reduce(self, value: Polynomial, hypotheses: Iterable[Polynomial] = ()) -> Polynomial:
        """`value` less multiples of polynomials that are known to vanish."""
        for relation in [*hypotheses, *reversed(self.relations)]:
            if len(relation) > 2 and value.total_degree() > 60:
                raise OutOfReach
            value %= relation
        return value
