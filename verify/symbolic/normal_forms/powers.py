"""Normal forms of powers and logarithms, by the laws that hold on the principal branch."""

from __future__ import annotations

from collections.abc import Iterator

import sympy
from flint import fmpz

from verify.symbolic.algebra.field import OutOfReach
from verify.symbolic.context.scope import Scope
from verify.symbolic.context.signs import NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO
from verify.symbolic.expressions.nodes import (
    EULER,
    Expr,
    Multiplied,
    Power,
    Summed,
    Turn,
    free,
    is_known,
    known,
    put,
)
from verify.symbolic.expressions.polynomials import atoms_of, canonical, coefficients, factors, fraction

LARGEST_FACTORED = 2**64
FINEST_ROOT = 360


def power(base: Expr, exponent: Expr, scope: Scope) -> Expr:
    """The normal form of a power. Its arguments are in normal form, as all are in this module."""
    if exponent.is_Integer:
        return canonical(sympy.Pow(base, exponent, evaluate=False))
    if base == 0:
        return sympy.S.Zero if scope.signs(exponent) == POSITIVE else scope.atom(Power(base, exponent))
    whole = [term for term in sympy.Add.make_args(exponent) if term.is_Integer]
    pieces = [sympy.Pow(base, term, evaluate=False) for term in whole]
    for term in sympy.Add.make_args(exponent):
        if term not in whole:
            apart = list((_factors if scope.integer(term) else _nonnegative_factors)(base, scope))
            if free(term) and (term != exponent or term.as_coeff_Mul()[0] < 0):
                scope.split_bases.update(factor for factor, _ in apart)
            pieces += [_plain_power(factor, count * term, scope) for factor, count in apart]
    return canonical(sympy.Mul(*pieces))


def _factors(value: Expr, scope: Scope) -> Iterator[tuple[Expr, int]]:
    """Primes, -1 and irreducible polynomials, each turned positive if its sign is known."""
    scale, found = factors(_simplest(value))
    for base, count in found:
        if scope.signs(base) <= NONPOSITIVE:
            base, scale = canonical(-base), scale * (-1) ** (count % 2)
        yield base, count
    for part, direction in ((abs(scale.p), 1), (scale.q, -1)):
        primes = fmpz(part).factor() if part < LARGEST_FACTORED else [(part, 1)]
        yield from ((sympy.Integer(int(prime)), direction * int(count)) for prime, count in primes)
    if scale < 0:
        yield sympy.S.NegativeOne, 1


def _nonnegative_factors(value: Expr, scope: Scope) -> Iterator[tuple[Expr, int]]:
    """The factors that come out of a power or logarithm on any branch, then what is left."""
    rest = sympy.S.One
    for base, count in _factors(value, scope):
        if scope.signs(base) <= NONNEGATIVE:
            yield base, count
        elif count % 2 == 0 and scope.real(base):
            yield scope.normal(known("abs", base)), count
        else:
            rest *= base**count
    if rest != 1:
        yield canonical(rest), 1


def _simplest(value: Expr) -> Expr:
    """`value`, or a form of it that sin² + cos² = 1 makes shorter."""
    for atom in dict.fromkeys(atoms_of(value)):
        if atom.func in (sympy.sin, sympy.cos):
            square = 1 - (sympy.cos if atom.func == sympy.sin else sympy.sin)(*atom.args) ** 2
            top, bottom = (
                sympy.Add(
                    *[c * atom ** (n % 2) * square ** (n // 2) for n, c in coefficients(part, atom).items()]
                )
                for part in fraction(value)
            )
            value = min(value, canonical(top / bottom), key=lambda form: len(sympy.Add.make_args(form)))
    return value


def _base_and_exponent(atom: Expr) -> tuple[Expr, Expr]:
    return atom.args if atom.func == Power else (sympy.S.NegativeOne, *atom.args)


def _plain_power(base: Expr, exponent: Expr, scope: Scope) -> Expr:
    """A power of one factor, to one monomial."""
    coefficient, unit = exponent.as_coeff_Mul()
    if coefficient.q > FINEST_ROOT:
        raise OutOfReach
    if exponent.is_Integer:
        return base**exponent
    if base is sympy.I:
        return _plain_power(sympy.S.NegativeOne, exponent / 2, scope)
    if base.func in (Power, Turn):
        root, inner = _base_and_exponent(base)
        if scope.integer(exponent) or (scope.signs(root) <= NONNEGATIVE and scope.real(inner)):
            return power(root, canonical(inner * exponent), scope)
    if base == EULER:
        for factor in sympy.Mul.make_args(unit):
            if factor.func == sympy.log:
                return power(factor.args[0], canonical(exponent / factor), scope)
        if {sympy.I, sympy.pi} <= set(sympy.Mul.make_args(unit)):
            return power(sympy.S.NegativeOne, exponent / sympy.I / sympy.pi, scope)
    if base == -1 and unit == 1 and coefficient.q in (2, 3, 4, 6):
        angle = sympy.pi * coefficient
        return scope.normal(sympy.cos(angle) + sympy.I * sympy.sin(angle))
    if base == -1 and unit != 1 and scope.integer(unit):
        return Turn(unit / coefficient.q) ** (coefficient.p % (2 * coefficient.q))
    return sympy.Pow(scope.atom(Power(base, unit / coefficient.q)), coefficient.p, evaluate=False)


def logarithm(value: Expr, scope: Scope) -> Expr:
    if scope.signs(value) == ZERO:
        raise OutOfReach
    apart = _nonnegative_factors(value, scope)
    return canonical(sympy.Add(*[count * _plain_logarithm(base, scope) for base, count in apart]))


def _plain_logarithm(value: Expr, scope: Scope) -> Expr:
    if value == EULER:
        return sympy.S.One
    if value.func == Power and scope.signs(value.args[0]) == POSITIVE and scope.real(value.args[1]):
        return value.args[1] * logarithm(value.args[0], scope)
    if isinstance(value, Multiplied) and value.is_bounded and scope.signs(value) == POSITIVE:
        return scope.normal(Summed(value.variable, sympy.log(value.body, evaluate=False), *value.limits))
    if value in (-1, sympy.I, -sympy.I):
        return sympy.log(value)
    return scope.atom(sympy.log(value, evaluate=False))


def conjugate(value: Expr, scope: Scope) -> Expr:
    return canonical(put(value, {atom: _conjugate_atom(atom, scope) for atom in atoms_of(value)}))


def _conjugate_atom(atom: Expr, scope: Scope) -> Expr:
    if scope.real(atom):
        return atom
    if atom is sympy.I:
        return -atom
    if is_known(atom, "conjugate"):
        return atom.args[0]
    if atom.func in (Power, Turn):
        base, exponent = _base_and_exponent(atom)
        if base == -1 or scope.signs(base) == POSITIVE:
            return power(base, conjugate(-exponent if base == -1 else exponent, scope), scope)
    if atom.func in (sympy.sin, sympy.cos):
        return scope.normal(atom.func(conjugate(atom.args[0], scope), evaluate=False))
    return scope.atom(known("conjugate", atom))
