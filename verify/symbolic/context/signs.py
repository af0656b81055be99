"""Which signs a value can have, and whether it is real or whole, given the facts at hand.

A set of possible signs is worked out from the parts of an expression, then narrowed by linear inequalities
in which each monomial is an unknown. From x > 1 it follows that x² - x, or x (x - 1), is positive. Of
nonlinear reasoning there is only factoring, discriminants and products of two facts.

Every expression here is in normal form.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache, reduce
from typing import Any

import sympy
from flint import fmpq

from verify.functions import FUNCTIONS
from verify.symbolic.context.enclosures import enclosure
from verify.symbolic.context.fourier_motzkin import Row, contradictory
from verify.symbolic.expressions.nodes import (
    EULER,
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
    is_known,
    label_of,
    parts_of,
    role_of,
)
from verify.symbolic.expressions.polynomials import (
    atoms_of,
    canonical,
    coefficients,
    factors,
    is_arithmetic,
    powers_in,
    rational,
)

Signs = frozenset[int]
POSITIVE, ZERO, NEGATIVE = frozenset({1}), frozenset({0}), frozenset({-1})
NONNEGATIVE, NONPOSITIVE, NONZERO = POSITIVE | ZERO, NEGATIVE | ZERO, POSITIVE | NEGATIVE
REAL = NONZERO | ZERO
ANY = REAL | {2}  # 2 stands for a value off the real line

_WHOLE_VALUED = ("floor", "gcd", "lcm", "totient", "mobius", "fibonacci", "lucas", "binomial", "factorial")
# The argument above which a function is positive.
_POSITIVE_ABOVE = {"gamma": 0, "factorial": -1}


class Facts(ABC):
    def __init__(self) -> None:
        self.rows: list[Row] = []
        self.nonzeros: set[Expr] = set()
        self.integers: set[Expr] = set()
        self.complexes: set[Expr] = set()
        # Copies of these facts share the next three.
        self.split_bases: set[Expr] = set()
        self.convergent: set[Expr] = set()
        self.entered: list[Binder] = []
        self.bounding = False  # bounds are worked out from the facts alone, not from one another
        self.known_signs: dict[tuple[Expr, bool], Signs] = {}
        self.known_bounds: dict[Expr, list[Row]] = {}

    @abstractmethod
    def normal(self, expr: Expr) -> Expr: ...

    @abstractmethod
    def inside(self, binder: Binder) -> tuple[Facts, Expr, Expr]:
        """The facts under a binder, the symbol that stands for its variable, and its body in that symbol."""

    def has(self, expr: Expr, signs: Signs) -> bool:
        """Whether `expr`, which need not be in normal form, has one of these signs."""
        return self.signs(self.normal(expr)) <= signs

    def nonzero(self, expr: Expr) -> bool:
        return 0 not in self.signs(self.normal(expr))

    def real(self, expr: Expr) -> bool:
        return all(self.signs(atom) <= REAL for atom in atoms_of(expr))

    def integer(self, expr: Expr) -> bool:
        if expr.is_Rational:
            return expr.is_Integer
        if expr in self.integers:
            return True
        if expr.is_Add or expr.is_Mul:
            return all(map(self.integer, expr.args))
        if expr.is_Pow or expr.func == Power:
            return all(map(self.integer, expr.args)) and self.signs(expr.args[1]) <= NONNEGATIVE
        if expr.func == When:
            return all(map(self.integer, expr.args[1:]))
        whole_valued = expr.func == Turn or is_known(expr, *_WHOLE_VALUED)
        return is_known(expr, "floor") or (whole_valued and all(map(self.integer, expr.args)))

    def is_formal(self, expr: Expr) -> bool:
        """Whether `expr` has its value only by continuity where a base is 0, as x · xᵃ has for a = -1."""
        if not self.split_bases:
            return False
        powers = (atom for atom in atoms_of(expr) if atom.func == Power)
        return any(power.args[0] in self.split_bases and 0 in self.signs(power.args[0]) for power in powers)

    def bound_below(self, expr: Expr, strict: bool) -> None:
        """Record that `expr` is positive or, unless `strict`, zero."""
        scale, found = factors(expr)
        unsure = [(base, count) for base, count in found if self.signs(base) not in (POSITIVE, NEGATIVE)]
        if strict:
            self.nonzeros.update(base for base, _ in found)
        self.rows.append(self._row(expr, strict))
        if len(found) > 1 or any(count != 1 for _, count in found):
            # Dividing by the factors of known sign may leave something linear.
            flips = sum(count for base, count in found if self.signs(base) == NEGATIVE) + bool(scale < 0)
            odd = [base for base, count in unsure if count % 2]
            if (strict or len(odd) == len(unsure)) and all(self.real(base) for base, _ in unsure):
                self.rows.append(self._row(canonical(sympy.Mul((-1) ** (flips % 2), *odd)), strict))
        self.forget()

    def forget(self) -> None:
        """Drop the cached signs and bounds that a new fact could sharpen."""
        self.known_signs = {key: signs for key, signs in self.known_signs.items() if len(signs) == 1}
        self.known_bounds = {}

    def is_absurd(self) -> bool:
        """True if the facts contradict each other."""
        return sympy.S.Zero in self.nonzeros or contradictory(self._relevant(self.rows))

    def signs(self, expr: Expr) -> Signs:
        if expr.is_Rational:
            return frozenset({(expr.p > 0) - (expr.p < 0)})
        known, key = self.known_signs, (expr, self.bounding)
        if key not in known:
            known[key] = ANY  # the answer to a question that comes back to itself
            found = self._own_signs(expr) - (ZERO if expr in self.nonzeros else frozenset())
            if found <= REAL and len(found) > 1:
                found &= self._linear_signs(expr)
            if is_arithmetic(expr) and self.is_formal(expr):
                found = ANY if found == ZERO else found | ZERO
            known[key] = found
        return known[key]

    def _own_signs(self, expr: Expr) -> Signs:
        """What the shape of `expr` shows, given the signs of its parts."""
        if expr.is_Mul:
            return reduce(_times, map(self.signs, expr.args))
        if expr.is_Pow:
            base = self.signs(expr.base) - (ZERO if expr.exp < 0 else frozenset())
            return base if expr.exp % 2 or not base <= REAL else frozenset(map(abs, base))
        if expr.is_Add:
            return self._signs_of_sum(expr)
        if isinstance(expr, Binder):
            return self._signs_of_binder(expr)
        if expr is sympy.I:
            return frozenset({2})
        if expr in (sympy.pi, EULER, sympy.EulerGamma):
            return POSITIVE
        if expr.is_Symbol or role_of(expr) in ("function", "family", "opaque"):
            takes_complex = role_of(expr) != "family" and not all(map(self.real, expr.args))
            return ANY if expr in self.complexes or expr.func in self.complexes or takes_complex else REAL
        if is_known(expr, "abs"):
            return _square(self.signs(expr.args[0])) & NONNEGATIVE
        if is_known(expr, "arg"):
            return REAL
        if expr.func == When:
            return self.signs(expr.args[1]) | self.signs(expr.args[2])
        if expr.func == Power:
            return self._signs_of_power(*expr.args)
        if expr.func == Turn:
            return NONZERO if self.integer(expr.args[0]) else ANY - ZERO
        return self._signs_of_function(expr) if expr.args and all(map(self.real, expr.args)) else ANY

    def _signs_of_sum(self, expr: Expr) -> Signs:
        found = reduce(_plus, map(self.signs, expr.args))
        if len(found) == 1:
            return found
        scale, irreducible = factors(expr)
        if (scale, irreducible) != (1, ((expr, 1),)):
            powers = [self._own_signs(sympy.Pow(b, n, evaluate=False)) for b, n in irreducible]
            return found & reduce(_times, powers, self.signs(scale))
        squared = [base for term in expr.args for base, count in powers_in(term).items() if count == 2]
        if found <= REAL:
            for atom in dict.fromkeys(squared):
                found &= self._signs_of_quadratic(coefficients(expr, atom))
            return found
        parts = coefficients(expr, sympy.I).values()
        if (
            len(parts) == 2
            and all(map(self.real, parts))
            and any(0 not in self.signs(part) for part in parts)
        ):
            return found - ZERO
        return found

    def _signs_of_quadratic(self, by_degree: dict[int, Expr]) -> Signs:
        if max(by_degree) != 2 or (leading := self.signs(by_degree[2])) not in (POSITIVE, NEGATIVE):
            return REAL
        discriminant = self.signs(
            canonical(by_degree.get(1, 0) ** 2 - 4 * by_degree[2] * by_degree.get(0, 0))
        )
        return leading | (discriminant & ZERO) if discriminant <= NONPOSITIVE else REAL

    def _signs_of_power(self, base: Expr, exponent: Expr) -> Signs:
        signs = self.signs(base)
        if signs <= NONNEGATIVE and self.real(exponent):
            return signs | POSITIVE
        return (REAL if signs <= REAL and self.integer(exponent) else ANY) - (ZERO - signs)

    def _signs_of_function(self, expr: Expr) -> Signs:
        """Of real arguments."""
        x, name = expr.args[-1], label_of(expr) or type(expr).__name__
        if expr.func == ReciprocalGamma or getattr(expr.func, "orders", ()):
            return REAL if name in ("gamma", "reciprocal gamma") else ANY
        match name:
            case "log":
                return self.signs(canonical(x - 1)) if self.signs(x) <= NONNEGATIVE else ANY
            case "sin" | "cos":
                angle = x if name == "sin" else x + sympy.pi / 2
                arch = self.signs(canonical(angle)) | self.signs(canonical(sympy.pi - angle))
                return arch | POSITIVE if arch <= NONNEGATIVE else REAL
            case "atan" | "asinh" | "erf":
                return self.signs(x)
            case "asin" | "atanh" | "acos" if self.has(1 - x**2, NONNEGATIVE):
                return self.signs(canonical(1 - x) if name == "acos" else x)
            case "gamma" | "factorial":
                return POSITIVE if self.has(x - _POSITIVE_ABOVE[name], POSITIVE) else NONZERO
            case "binomial" if self.has(x + 1, POSITIVE) and self.has(expr.args[0] - x + 1, POSITIVE):
                return POSITIVE if self.has(expr.args[0] + 1, POSITIVE) else REAL
        row = FUNCTIONS.get(name) if role_of(expr) == "known" else None
        return REAL if row and row.domain is None and row.cut is None else ANY

    def _signs_of_binder(self, binder: Binder) -> Signs:
        if binder in self.entered:
            return ANY  # a fact about it has led back here from its own inside
        self.entered.append(binder)
        try:
            scope, _, body = self.inside(binder)
            signs = scope.signs(scope.normal(body))
        finally:
            self.entered.pop()
        if not signs <= REAL:
            return ANY
        if isinstance(binder, Multiplied):
            return signs | POSITIVE if signs <= NONNEGATIVE and binder.is_bounded else REAL
        # The pieces of a convergent series or integral need not converge, and then they have no sign.
        is_finite_sum = isinstance(binder, Summed) and binder.is_bounded
        if isinstance(binder, Derived | Limited) or not (is_finite_sum or binder in self.convergent):
            return REAL
        signs = _plus(signs, signs) or ZERO
        if len(binder.limits) == 1:
            return signs | ZERO
        length = self.length(binder)
        return _times(signs, length) if isinstance(binder, Integrated) or length <= NONNEGATIVE else REAL

    def length(self, binder: Binder) -> Signs:
        """The sign of the number of a sum's terms, or of the length of an integral's range."""
        low, high = binder.limits
        if not binder.is_bounded:
            return POSITIVE if low is not sympy.oo and high is not -sympy.oo else REAL
        return self.signs(self.normal(high - low + (0 if isinstance(binder, Integrated) else 1)))

    def _linear_signs(self, expr: Expr) -> Signs:
        """The signs that the linear facts leave possible."""
        level = linear(expr)
        rows = self._relevant([level])[1:]
        if not all(any(monomial in row.terms for row in rows) for monomial in level.terms):
            return REAL
        opposite = level.negated()
        above, below = (row.strengthened(self.integer(expr)) for row in (level, opposite))
        cases = {1: [above], -1: [below], 0: [level, opposite]}
        return frozenset(sign for sign, case in cases.items() if not contradictory(rows + case))

    def _row(self, expr: Expr, strict: bool) -> Row:
        return linear(expr).strengthened(self.integer(expr)) if strict else linear(expr)

    def _relevant(self, start: Iterable[Row]) -> list[Row]:
        """`start`, and every fact and bound that a chain of shared monomials ties to it."""
        rows, unused = list(start), list(self.rows)
        seen: set[Hashable] = set()
        for row in rows:
            for monomial in row.terms:
                if monomial not in seen:
                    seen.add(monomial)
                    rows += [fact for fact in unused if monomial in fact.terms] + self._bounds(monomial)
                    unused = [fact for fact in unused if monomial not in fact.terms]
        return rows

    def _bounds(self, monomial: Expr) -> list[Row]:
        if self.bounding:
            return []
        if monomial not in self.known_bounds:
            self.bounding = True
            try:
                rows = [
                    self._row(canonical(bound if sign == 1 else -bound), 0 not in signs)
                    for bound, signs in self._comparisons(monomial)
                    for sign in (1, -1)
                    if signs <= {sign, 0}
                ]
            finally:
                self.bounding = False
            self.known_bounds[monomial] = rows
        return self.known_bounds[monomial]

    def _comparisons(self, monomial: Expr) -> Iterator[tuple[Expr, Signs]]:
        """Expressions that are linear in `monomial`, with their signs."""
        signs = self._own_signs(monomial)
        yield monomial, signs
        if not signs <= REAL:
            return
        if ends := enclosure(monomial):
            yield from ((monomial - ends[0], POSITIVE), (monomial - ends[1], NEGATIVE))
            return
        powers = list(powers_in(monomial).items())
        if all(base.func in (sympy.sin, sympy.cos, Turn) and n > 0 and self.real(base) for base, n in powers):
            yield from ((1 - monomial, NONNEGATIVE), (1 + monomial, NONNEGATIVE))
        atom, count = powers[0]
        if len(powers) == 1 and atom.func == Power and self.signs(atom.args[0]) == POSITIVE:
            base, exponent = atom.args[0], count * atom.args[1]
            yield monomial - 1, _times(self.signs(canonical(base - 1)), self.signs(exponent))
            if base == EULER:
                yield monomial - 1 - exponent, _square(self.signs(exponent))
        elif len(powers) == 1 and count > 1 and self.signs(atom) <= NONNEGATIVE:
            yield monomial - 1, self.signs(canonical(atom - 1))
        elif monomial.func == sympy.log:
            (x,) = monomial.args
            yield x - 1 - monomial, _square(self.signs(canonical(x - 1)))
            yield monomial - 1 + 1 / x, _square(self.signs(canonical(x - 1)))
        elif monomial.func == sympy.sin and self.signs(monomial.args[0]) <= NONNEGATIVE:
            yield monomial.args[0] - monomial, self.signs(monomial.args[0])
        elif monomial.func == sympy.acos:
            yield sympy.pi - monomial, self.signs(canonical(1 + monomial.args[0]))
        elif is_known(monomial, "floor"):
            (x,) = monomial.args
            scale = sympy.lcm([term.as_coeff_Mul()[0].q for term in sympy.Add.make_args(x)])
            yield from ((x - monomial, NONNEGATIVE), (scale * (monomial + 1 - x), POSITIVE))

    def multiply_facts(self, goal: Expr) -> None:
        """Add the products of pairs of facts that have a monomial of `goal`, which may be nonlinear."""
        wanted = set(linear(goal).terms) | set(parts_of(goal))
        facts = [(_expression(row), row.strict) for row in self.rows[-16:]]
        for position, (first, strict) in enumerate(facts):
            for second, also_strict in facts[position:]:
                row = linear(canonical(first * second), strict and also_strict)
                if wanted.issuperset(row.terms):
                    self.rows.append(row)
        self.forget()


@lru_cache(1 << 12)
def linear(expr: Expr, strict: bool = False) -> Row:
    terms: dict[Hashable, Any] = {}
    for term in sympy.Add.make_args(expr):
        coefficient, monomial = term.as_coeff_Mul()
        terms[monomial] = fmpq(coefficient.p, coefficient.q)
    constant = terms.pop(sympy.S.One, fmpq(0))
    return Row(terms, constant, strict)


def _expression(row: Row) -> Expr:
    terms = {**row.terms, sympy.S.One: row.constant}
    return sympy.Add(*[rational(value) * monomial for monomial, value in terms.items()])


def _square(signs: Signs) -> Signs:
    return frozenset(map(abs, signs)) if signs <= REAL else ANY - (ZERO - signs)


def _times(first: Signs, second: Signs) -> Signs:
    if first | second <= REAL:
        return frozenset(a * b for a in first for b in second)
    return ANY - (ZERO - first - second)


def _plus(first: Signs, second: Signs) -> Signs:
    both = first | second
    if both <= NONNEGATIVE or both <= NONPOSITIVE:
        return both - (ZERO - (first & second))
    return REAL if both <= REAL else ANY
