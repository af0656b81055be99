"""Rational functions of atoms, put in one form or factored by FLINT."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cmp_to_key, lru_cache, reduce
from operator import add, mul
from typing import Any

import sympy
from flint import fmpq

from verify.symbolic.algebra.field import Field, OutOfReach, Polynomial, Quotient
from verify.symbolic.expressions.nodes import Expr, Power, Turn, parts_of, size_of

MAX_TERMS = 2000  # turning more than this back into an expression takes longer than a proof is worth
HIGHEST_FACTORED = 120  # degree

in_order = cmp_to_key(sympy.Basic.compare)


def is_arithmetic(expr: Expr) -> bool:
    return expr.is_Add or expr.is_Mul or (expr.is_Pow and expr.exp.is_Integer)


def atoms_of(expr: Expr) -> Iterator[Expr]:
    """The parts that arithmetic is done on, with repeats."""
    if is_arithmetic(expr):
        for argument in expr.args:
            yield from atoms_of(argument)
    elif not expr.is_Rational:
        yield expr


def powers_in(monomial: Expr) -> dict[Expr, int]:
    """Each factor's base, with its whole exponent. SymPy's own split would take i for a power of -1."""
    pairs = (factor.args if factor.is_Pow else (factor, 1) for factor in sympy.Mul.make_args(monomial))
    return {base: int(exponent) for base, exponent in pairs if base != 1}


def canonical(expr: Expr) -> Expr:
    """The normal form of a rational function: monomials over one denominator, in lowest terms."""
    return _canonical(expr) if is_arithmetic(expr) else expr


@lru_cache(1 << 13)
def _canonical(expr: Expr) -> Expr:
    ring = _Ring([expr])
    value = ring.quotient(expr)
    content = value.bottom.term_content()
    below = [1 / ring.expression(part) for part in (content, value.bottom / content)]
    return ring.expression(value.top, *below)


@lru_cache(1 << 13)
def factors(expr: Expr) -> tuple[Expr, tuple[tuple[Expr, int], ...]]:
    """A rational number, and the irreducible polynomials with their exponents, whose product is `expr`."""
    ring = _Ring([expr])
    value = ring.quotient(expr)
    (scale, above), (divisor, below) = _factored(value.top), _factored(value.bottom)
    found = []
    for polynomial, count in [*above, *[(polynomial, -count) for polynomial, count in below]]:
        found += [(base, n * int(count)) for base, n in powers_in(ring.expression(polynomial)).items()]
    return rational(scale / divisor), tuple(found)


def _factored(polynomial: Polynomial) -> tuple[Any, list[tuple[Polynomial, int]]]:
    if len(polynomial) > 1 and polynomial.total_degree() > HIGHEST_FACTORED:
        raise OutOfReach
    return polynomial.factor()


def fraction(expr: Expr) -> tuple[Expr, Expr]:
    ring = _Ring([expr])
    value = ring.quotient(expr)
    return ring.expression(value.top), ring.expression(value.bottom)


def vanishes_modulo(expr: Expr, zeros: Sequence[Expr]) -> bool:
    """Whether dividing by expressions known to be zero leaves nothing of `expr`."""
    ring = _Ring([expr, *zeros])
    divisors = [top for zero in zeros if not (top := ring.quotient(zero).top).is_constant()]
    return ring.field.reduce(ring.quotient(expr).top, divisors * len(divisors)).is_zero()


def coefficients(polynomial: Expr, atom: Expr) -> dict[int, Expr]:
    """The coefficient of each power of `atom` in a sum of monomials."""
    found: dict[int, list[Expr]] = {}
    for term in sympy.Add.make_args(polynomial):
        degree = powers_in(term).get(atom, 0)
        found.setdefault(degree, []).append(term / atom**degree)
    return {degree: sympy.Add(*terms) for degree, terms in found.items()}


def rational(value: Any) -> Expr:
    return sympy.Rational(int(value.p), int(value.q))


def _family(atom: Expr) -> tuple[Expr, int]:
    """The power of which `atom` is a root, and the root's degree."""
    if atom.func not in (Power, Turn):
        return atom, 1
    coefficient, unit = atom.args[-1].as_coeff_Mul()
    return atom.func(*atom.args[:-1], unit), coefficient.q


def _radicand(whole: Expr) -> Expr | None:
    """The polynomial that `whole` is, if it is one."""
    if whole.func != Power or whole.args[1] != 1:
        return None
    has_denominator = any(part.is_Pow and part.exp < 0 for part in parts_of(whole.args[0]))
    return None if has_denominator else whole.args[0]


class _Ring:
    """One generator for each atom. The roots of one power share the generator of the finest of them."""

    def __init__(self, expressions: Sequence[Expr]) -> None:
        self.degrees: dict[Expr, int] = {}
        for expr in expressions:
            self._collect(expr)
        self.field = Field(max(len(self.degrees), 1))
        self.generators: dict[Expr, Quotient] = {}
        self.periods: list[tuple[Polynomial, int]] = []
        # The order must not depend on which other atoms are present, and a root outranks its radicand.
        wholes = sorted(self.degrees, key=in_order)
        wholes.sort(key=lambda whole: 0 if _radicand(whole) is None else size_of(whole))
        for whole in wholes:
            self._generate(whole)
        self.wholes = wholes[::-1]

    def _collect(self, expr: Expr) -> None:
        for atom in atoms_of(expr):
            whole, degree = _family(atom)
            if whole not in self.degrees and (radicand := _radicand(whole)) is not None:
                self._collect(radicand)
            self.degrees[whole] = math.lcm(self.degrees.get(whole, 1), degree)

    def _generate(self, whole: Expr) -> None:
        value, period = _radicand(whole), self.degrees[whole]
        if whole is sympy.I:
            value, period = sympy.S.NegativeOne, 2
        elif whole.func == Turn:
            value, period = sympy.S.One, 2 * period
        if value is None or period == 1:
            self.generators[whole] = self.field.generator(whole)
        else:
            self.generators[whole] = self.field.root(whole, self._convert(value), period)
            self.periods.append((self.generators[whole].top, period))

    def _convert(self, expr: Expr) -> Quotient:
        if expr.is_Rational:
            return self.field.number(fmpq(expr.p, expr.q))
        if expr.is_Add or expr.is_Mul:
            return reduce(add if expr.is_Add else mul, map(self._convert, expr.args))
        if is_arithmetic(expr):
            return self._reduced(self._convert(expr.base)) ** int(expr.exp)
        whole, degree = _family(expr)
        return self.generators[whole] ** (self.degrees[whole] // degree)

    def _reduced(self, value: Quotient) -> Quotient:
        if not self.periods:
            return value
        bottom = self.field.reduce(value.bottom)
        if bottom.is_zero():
            raise OutOfReach
        return Quotient(self.field.reduce(value.top), bottom)

    def quotient(self, expr: Expr) -> Quotient:
        value = self._reduced(self._convert(expr).lowest())
        for root, period in reversed(self.periods):
            # Rationalise: a root that divides the denominator moves up.
            count = max(n for n in range(period) if (value.bottom % root**n).is_zero())
            if count:
                value = self._reduced(value * Quotient(root, root) ** (period - count))
        return value.lowest()

    def expression(self, polynomial: Polynomial, *more: Expr) -> Expr:
        if len(polynomial) > MAX_TERMS:
            raise OutOfReach
        return sympy.Add(
            *[
                sympy.Mul(rational(coefficient), *map(self._power, self.wholes, powers), *more)
                for powers, coefficient in polynomial.terms()
            ]
        )

    def _power(self, whole: Expr, count: Any) -> Expr:
        if not count:
            return sympy.S.One
        exponent = sympy.Rational(int(count), self.degrees[whole])
        if exponent.q > 1:
            whole = whole.func(*whole.args[:-1], whole.args[-1] / exponent.q)
        return whole**exponent.p
