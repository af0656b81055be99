"""Cheap proofs, with no SymPy: both sides have one normal form as rational functions.

Exponentials, trigonometric functions, roots and Γ are expressed through as few generators as the laws that
hold on all of ℂ allow. Anything else is a generator of its own, so the form is sound but not complete.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from functools import reduce
from operator import add, mul
from typing import Any

from flint import fmpq, fmpz

from verify.core.claims import Claim, Proof
from verify.core.terms import INFINITIES, INFINITY, Term, const, fn, operators, substitute, walk
from verify.elaborate.arrays.detection import has_arrays
from verify.functions.numbers import literal
from verify.numeric.evaluation.values import exact_key
from verify.symbolic.algebra.field import Field, OutOfGenerators, OutOfReach, Polynomial, Quotient
from verify.symbolic.algebra.unfolding import UNFOLDED, unfold

GENERATOR_COUNTS = (8, 32, 256)
LONGEST_SHIFT = 200

_E = const("e")
_HOLD_WHEN_EQUAL = frozenset({"eq", "approx", "le", "ge"})
# Two copies of such a term need not be equal, so none may be named and cancelled.
NOT_ONE_VALUE = frozenset({"dots", "order", "pm", "mp"})
_NOT_ONE_NUMBER = NOT_ONE_VALUE | {"formal"}
# Each is a quotient of sine, cosine and 1, or of their hyperbolic kin.
_CIRCULAR = {"sin": "s1", "cos": "c1", "tan": "sc", "cot": "cs", "sec": "1c", "csc": "1s"}


def prove_rational(claim: Claim) -> Proof | None:
    """A proof that the sides are equal as rational functions, given the assumed equations, or None."""
    if claim.relation.op not in _HOLD_WHEN_EQUAL or has_arrays(claim):
        return None
    if not UNFOLDED.isdisjoint(operators(claim.relation)):
        claim = Claim(unfold(claim), claim.assumptions)
    left, right, equations = _eliminate_definitions(claim)
    for count in GENERATOR_COUNTS:
        try:
            return _Normaliser(Field(count)).prove(left, right, equations)
        except OutOfGenerators:
            continue
        except OutOfReach:
            break
    return None


def _eliminate_definitions(claim: Claim) -> tuple[Term, Term, list[Term]]:
    """The sides and the other assumed equations, after each assumed `symbol = term` is put in."""
    relation, others = claim.relation, list[Term]()
    pending = [assumption for assumption in claim.assumptions if assumption.op == "eq"]
    while pending:
        equation = pending.pop()
        name, value = equation.args
        if name.op != "sym" or name.name in value.free or _depends_on_more_than_values(relation):
            others.append(equation)
            continue
        relation = substitute(relation, {name.name: value})
        pending, others = ([substitute(e, {name.name: value}) for e in group] for group in (pending, others))
    return relation.args[0], relation.args[1], others


def _depends_on_more_than_values(relation: Term) -> bool:
    """True if a symbol cannot be replaced by its value, as in `p(x)`, `E[X]` or a derivative."""
    return any(
        t.op not in {"num", "sym", "const", "add", "mul", "neg", "div", "pow", "fn"}
        for side in relation.args
        for t in walk(side)
    )


class _Normaliser:
    def __init__(self, field: Field) -> None:
        self.field = field
        self.one = field.number(1)
        # Set by laws that hold at special points only by continuity, which a hypothesis could pin down.
        self.by_continuity = False

    def prove(self, left: Term, right: Term, equations: list[Term]) -> Proof | None:
        gap = self.form(left) - self.form(right)
        hypotheses: list[Polynomial] = []
        if not self.field.reduce(gap.top).is_zero():
            hypotheses = [(self.form(e.args[0]) - self.form(e.args[1])).top for e in equations]
            hypotheses = [hypothesis for hypothesis in hypotheses if not hypothesis.is_constant()]
            if self.by_continuity or not hypotheses or not self.field.reduce(gap.top, hypotheses).is_zero():
                return None
        if self.field.reduce(gap.bottom, hypotheses).is_zero():
            return None
        return Proof(
            "both sides have the same normal form" + (" under the assumptions" if hypotheses else "")
        )

    def form(self, term: Term) -> Quotient:
        op, args = term.op, term.args
        if op == "sym":
            return self.field.generator(term.name)
        if op == "num":
            return self.field.number(literal(term.name))
        if op == "add":
            return reduce(add, map(self.form, args))
        if op == "neg":
            return -self.form(args[0])
        if op in _NOT_ONE_NUMBER or (op == "const" and term == INFINITY):
            raise OutOfReach
        if op == "mul":
            return reduce(mul, map(self.form, args))
        if op == "div":
            return self.form(args[0]) / self.form(args[1])
        if op == "pow":
            exponent = self.form(args[1])
            return self.exp(exponent) if args[0] == _E else self.power(self.form(args[0]), exponent)
        if op == "const" and term.name in "ei":
            return self.exp(self.one) if term.name == "e" else self.imaginary_unit()
        if op == "fn" and term.name == "log" and len(args) == 2:
            return self.form(fn("log", args[0])) / self.form(fn("log", args[1]))
        if op == "fn" and term.name == "root":
            return self.power(self.form(args[0]), self.one / self.form(args[1]))
        known = self.function(term.name, self.form(args[0])) if op == "fn" and len(args) == 1 else None
        return known or self.opaque(term)

    def opaque(self, term: Term) -> Quotient:
        keys = [arg if arg in INFINITIES else self.form(arg).key() for arg in term.args]
        return self.field.generator((term.op, term.name, *keys))

    def function(self, name: str, argument: Quotient) -> Quotient | None:
        if name == "exp":
            return self.exp(argument)
        if name == "sqrt":
            return self.power(argument, self.field.number(fmpq(1, 2)))
        if name in ("gamma", "factorial"):
            return self.gamma(argument + self.one if name == "factorial" else argument)
        if name == "log" and (value := argument.constant()) is not None and value >= 0:
            if value == 0:
                raise OutOfReach
            logs = (
                self.field.generator(("log", exact_key(fmpq(p)))) * self.field.number(n)
                for p, n in _factors(value)
            )
            return reduce(add, logs, self.field.number(0))
        if quotient := _CIRCULAR.get(name.removesuffix("h")):
            turn = self.one if name.endswith("h") else self.imaginary_unit()
            up = self.exp(turn * argument)
            # All three times 2 * up, which cancels.
            square = up * up
            top, bottom = (
                (square - self.one) / turn if part == "s" else square + self.one if part == "c" else up + up
                for part in quotient
            )
            return top / bottom
        return None

    def imaginary_unit(self) -> Quotient:
        return self.field.root("i", -self.one, 2)

    def exp(self, exponent: Quotient) -> Quotient:
        def raised(unit: Quotient) -> Quotient:
            key = unit.key()
            return -self.one if key == self.half_turn() else self.field.generator(("exp", key))

        return self.split("exp", exponent, raised)

    def half_turn(self) -> Hashable:
        i, pi = self.field.named.get("i"), self.field.named.get(("const", "pi"))
        return i and pi and (i * pi).key()

    def power(self, base: Quotient, exponent: Quotient) -> Quotient:
        value = exponent.constant()
        if value is not None and value.q == 1:
            return base ** int(value)
        base = base.lowest()
        if base.top.is_zero() or self.field.reduce(base.top).is_zero():
            raise OutOfReach
        # A positive factor comes out of any power, on any branch.
        scale = abs(base.top.leading_coefficient())
        bases = [(self.field.number(prime), count) for prime, count in _factors(scale)]
        bases.append((base / self.field.number(scale), 1))
        powers = (self.plain_power(b, exponent * self.field.number(n)) for b, n in bases if b.constant() != 1)
        return reduce(mul, powers, self.one)

    def plain_power(self, base: Quotient, exponent: Quotient) -> Quotient:
        def raised(unit: Quotient) -> Quotient:
            return base if unit.constant() == 1 else self.field.generator((base.key(), unit.key()))

        self.by_continuity |= base.constant() is None
        return self.split(base.key(), exponent, raised)

    def split(self, base: Hashable, exponent: Quotient, raised: Callable[[Quotient], Quotient]) -> Quotient:
        """A power as a product over the exponent's terms; `raised` gives the power for one monomial."""
        result = self.one
        for coefficient, unit in self.terms(exponent):
            if coefficient.q == 1:
                root = raised(unit)
            elif coefficient.q == 2 and base == "exp" and unit.key() == self.half_turn():
                root = self.imaginary_unit()
            else:
                root = self.field.root(
                    (base, unit.key(), int(coefficient.q)), raised(unit), int(coefficient.q)
                )
            result *= root ** int(coefficient.p)
        return result

    def terms(self, value: Quotient) -> Iterator[tuple[Any, Quotient]]:
        value = Quotient(self.field.reduce(value.top), value.bottom).lowest()
        if len(value.top) == 1:  # the usual case, in which the slow listing of terms can be skipped
            coefficient = value.top.leading_coefficient()
            yield coefficient, Quotient(value.top / coefficient, value.bottom)
            return
        for powers, coefficient in value.top.terms():
            yield coefficient, Quotient(self.field.ring.term(1, powers), value.bottom).lowest()

    def gamma(self, argument: Quotient) -> Quotient:
        argument = Quotient(self.field.reduce(argument.top), argument.bottom)
        shift = next((int(c.floor()) for c, unit in self.terms(argument) if unit.constant() == 1), 0)
        if abs(shift) > LONGEST_SHIFT:
            return self.field.generator(("gamma", argument.key()))
        start = argument - self.field.number(shift)
        if start.top.is_zero():
            if shift <= 0:
                raise OutOfReach
            return self.field.number(fmpz.fac_ui(shift - 1))
        self.by_continuity = True
        rising = reduce(
            mul, (start + self.field.number(k) for k in range(min(shift, 0), max(shift, 0))), self.one
        )
        return self.field.generator(("gamma", start.key())) * rising ** (1 if shift >= 0 else -1)


def _factors(value: Any) -> list[tuple[Any, int]]:
    if value.height_bits() > 64:
        return [(value, 1)]
    return [*value.p.factor(), *[(prime, -count) for prime, count in value.q.factor()]]
