"""What is known at one place in a claim: its hypotheses, the ranges of the binders above, and lemmas.

An equation becomes a rewrite rule for one of its atoms, and an inequality a linear row. Going inside
Σₖ₌₁ⁿ makes a child scope that knows 1 ≤ k ≤ n, where each lemma is tried again at that k. A lemma is
assumed only where its conditions are decided, and is never matched against other terms.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from enum import IntEnum

import sympy

from verify.symbolic.algebra.field import OutOfReach
from verify.symbolic.context.signs import NONNEGATIVE, NONPOSITIVE, POSITIVE, REAL, ZERO, Facts, Signs, linear
from verify.symbolic.expressions.domain import Throughout
from verify.symbolic.expressions.nodes import (
    COMPARISONS,
    EULER,
    FALSE,
    Binder,
    Derived,
    Expr,
    Integrated,
    Limited,
    Power,
    Turn,
    as_expr,
    free,
    is_infinite,
    is_known,
    label_of,
    negation,
    parts_of,
    proposition,
    put,
    rebuilt,
    role_of,
    size_of,
    stated_binders,
    unbound,
)
from verify.symbolic.expressions.polynomials import (
    atoms_of,
    canonical,
    coefficients,
    factors,
    fraction,
    is_arithmetic,
)
from verify.symbolic.justifications import CONVERGES

MAX_ATOMS = 20_000
FEW_TERMS = 2
LARGE = 100  # "eventually", in a limit at infinity

ACCEPTED: dict[str, Signs] = {
    "eq": ZERO,
    "ne": frozenset({-1, 1, 2}),
    "gt": POSITIVE,
    "ge": NONNEGATIVE,
    "lt": frozenset({-1}),
    "le": NONPOSITIVE,
}
# Each kind of fact is easier to make use of once the earlier kinds are known.
_ORDER_OF_FACTS = {"C": 0, "Z": 1, "ne": 3, "above its poles": 4, "eq": 5}


class Knowledge(IntEnum):
    ROUTINE = 0
    IDENTITIES = 1  # of Γ, ψ, binomials and polynomial families too
    EXPONENTIALS = 2  # and sines and cosines are exponentials


@dataclass(frozen=True, slots=True)
class Lemma:
    """A relation that holds wherever its conditions do, whatever its symbols but those `pinned` stand for."""

    name: str
    relation: Expr
    conditions: tuple[Expr, ...] = ()
    pinned: frozenset[Expr] = frozenset()

    def at(self, values: dict[Expr, Expr]) -> Lemma:
        values = {symbol: value for symbol, value in values.items() if symbol not in self.pinned}
        if all(free(part).isdisjoint(values) for part in (self.relation, *self.conditions)):
            return self
        conditions = tuple(put(condition, values) for condition in self.conditions)
        return replace(self, relation=put(self.relation, values), conditions=conditions)


@dataclass(slots=True)
class Attempt:
    """What all the scopes of one attempt at a proof share."""

    normal_atom: Callable[[Expr, Scope], Expr]
    converges: Callable[[Binder, Scope], bool]
    knowledge: Knowledge
    over_reals: bool
    sequences: bool
    universals: list[tuple[Expr, Expr]] = field(default_factory=list)  # an entry, and what holds of every one
    ends: list[tuple[int, Expr]] = field(default_factory=list)  # each limit of a sum, and 1 for an upper one
    names: dict[tuple[Expr, ...], list[Expr]] = field(default_factory=dict)  # variables, by their limits
    applied: set[str] = field(default_factory=set)
    unmet: dict[str, int | None] = field(default_factory=dict)  # the condition that held each lemma back
    swapping: bool = False  # two orders of summation are being compared
    work: int = 0


class Scope(Facts):
    def __init__(self, attempt: Attempt) -> None:
        super().__init__()
        self.attempt = attempt
        self.depth = 0
        self.lemmas: list[Lemma] = []
        self.settled: set[Expr] = set()  # the lemmas' relations and the entries that are accounted for
        self.existing: list[Binder] = []  # integrals, series and limits that are known to converge
        self.recorded: list[Expr] = []
        self.choices: list[Expr] = []
        self.zeros: list[Expr] = []  # equations that could not be solved for an atom
        self.is_pinned = False  # one of them is a hypothesis, which may hold a base at 0
        self.rules: dict[Expr, tuple[Expr, str]] = {}
        self.forms: dict[Expr, Expr] = {}
        self.children: dict[object, tuple[Scope, Expr]] = {}

    def normal(self, expr: Expr) -> Expr:
        return canonical(self._assembled(as_expr(expr)))

    def _assembled(self, expr: Expr) -> Expr:
        if expr.is_Rational:
            return expr
        if is_arithmetic(expr):
            return rebuilt(expr, [self._assembled(argument) for argument in expr.args])
        if expr not in self.forms:
            self.attempt.work += 1
            if self.attempt.work > MAX_ATOMS:
                raise OutOfReach
            form = self.attempt.normal_atom(expr, self)
            self.forms[expr] = form
        return self.forms[expr]

    def atom(self, expr: Expr) -> Expr:
        """The normal form of `expr`, which no law simplifies further."""
        if role_of(expr) == "family" and expr not in self.settled:
            self.settled.add(expr)
            claims = [
                put(claim, dict(zip(entry.args, expr.args, strict=True)))
                for entry, claim in self.attempt.universals
                if entry.func == expr.func and len(entry.args) == len(expr.args)
            ]
            if claims := [claim for claim in claims if claim not in self.settled]:
                self.settled.update(claims)
                self.assume(claims)
        if expr not in self.rules:
            return expr
        value, lemma = self.rules[expr]
        self.attempt.applied.add(lemma)
        return self.normal(value)

    def decide(self, claim: Expr) -> bool:
        """True if `claim` follows directly from the facts, with no split into cases."""
        try:
            return self._decide(claim)
        except OutOfReach:
            return False

    def _decide(self, claim: Expr) -> bool:
        if isinstance(claim, Binder):
            scope, _, body = self.inside(claim)
            return scope.decide(body)
        name = label_of(claim)
        if name in ("and", "or"):
            return (all if name == "and" else any)(map(self.decide, claim.args))
        if name in COMPARISONS:
            return self.signs(self.gap(claim)) <= ACCEPTED[name]
        if name in ("Z", "R"):
            value = self.normal(claim.args[0])
            return self.integer(value) if name == "Z" else self.signs(value) <= REAL
        if name == "above its poles":
            return self.has(claim.args[0], POSITIVE)
        if name == CONVERGES:
            return isinstance(claim.args[0], Binder) and self.attempt.converges(claim.args[0], self)
        return name == "C"

    def gap(self, relation: Expr) -> Expr:
        left, right = self.normal(relation.args[0]), self.normal(relation.args[1])
        return left if right is sympy.S.Zero else canonical(left - right)

    def assuming(self, *claims: Expr, lemmas: Iterable[Lemma] = ()) -> Scope:
        scope = self._copy()
        scope.lemmas += lemmas
        scope.assume(claims)
        scope._apply(scope.lemmas)
        return scope

    def _copy(self) -> Scope:
        scope = copy(self)
        for name, value in vars(self).items():
            if isinstance(value, list | set | dict) and name not in ("split_bases", "convergent", "entered"):
                setattr(scope, name, copy(value))
        scope.forms, scope.children, scope.bounding = {}, {}, False
        return scope

    def fresh(self) -> tuple[Scope, Expr]:
        """A scope with one more symbol, about which nothing is known."""
        scope = self._copy()
        scope.depth += 1
        return scope, sympy.Symbol(f"@{scope.depth}")

    def inside(self, binder: Binder, *, whole: bool = False) -> tuple[Scope, Expr, Expr]:
        """The scope under a binder, its variable there, and its body. A limit runs through ℤ if `whole`."""
        limits = tuple(end if is_infinite(end) else self.normal(end) for end in binder.limits)
        names = self.attempt.names.setdefault(limits, [])
        if binder.variable.name.endswith("#") and unbound(binder.variable) not in names:
            names.append(unbound(binder.variable))
        key = type(binder), limits, tuple(names), whole
        if key not in self.children:
            scope, variable = self.fresh()
            scope.assume(self._range(type(binder)(variable, 0, *limits), whole))
            scope.lemmas = [lemma.at(dict.fromkeys(names, variable)) for lemma in self.lemmas]
            scope._apply([new for new, old in zip(scope.lemmas, self.lemmas, strict=True) if new is not old])
            self.children[key] = scope, variable
        scope, variable = self.children[key]
        return scope, variable, binder.at(variable)

    def _range(self, binder: Binder, whole: bool) -> list[Expr]:
        x = binder.variable
        if isinstance(binder, Derived | Limited):
            point = binder.limits[1 if isinstance(binder, Derived) else 0]
            if is_infinite(point):
                far = proposition("gt", x * sympy.sign(point), LARGE)
                return [far, proposition("Z", x)] if whole else [far]
            near = self._near(x, point)
            if isinstance(binder, Limited):
                near.append(proposition(("ne", "gt", "lt")[binder.limits[1]], x, point))
            return near
        if len(binder.limits) == 1:
            return []
        ends = [end for end in binder.limits if not is_infinite(end)]
        continuous = isinstance(binder, Integrated | Throughout)
        if not all(map(self.real if continuous else self.integer, ends)):
            raise OutOfReach
        low, high = binder.limits
        if continuous:
            length = self.length(Integrated(*binder.args))
            if not (length <= NONNEGATIVE or length <= NONPOSITIVE):
                return []
            low, high = (low, high) if length <= NONNEGATIVE else (high, low)
        relation = "lt" if isinstance(binder, Integrated) else "le"
        between = [proposition(relation, a, b) for a, b in ((low, x), (x, high)) if a in ends or b in ends]
        return between if continuous else [proposition("Z", x), *between]

    def _near(self, x: Expr, point: Expr) -> list[Expr]:
        """Facts about an `x` close to `point`: the strict polynomial inequalities that hold at the point."""
        if not self.real(point):
            return [proposition("C", x)]
        near = [proposition(name, x, 0) for name in ("gt", "lt") if self.signs(point) == ACCEPTED[name]]
        if not point.is_Symbol:
            return near
        for fact in self.recorded:
            is_open = label_of(fact) in ("gt", "ne") and point in free(fact)
            if is_open and all(atom == point or point not in free(atom) for atom in atoms_of(fact.args[0])):
                near.append(put(fact, {point: x}))
        return near

    def _apply(self, lemmas: list[Lemma]) -> None:
        for lemma in lemmas:
            if lemma.relation in self.settled:
                continue
            unmet = next((n for n, needed in enumerate(lemma.conditions) if not self.decide(needed)), None)
            if self.attempt.unmet.get(lemma.name, 0) is not None:
                self.attempt.unmet[lemma.name] = unmet
            if unmet is None:
                self.settled.add(lemma.relation)
                self.existing += stated_binders(lemma.relation)
                self.assume([lemma.relation], lemma.name)

    def assume(self, claims: Iterable[Expr], source: str = "") -> None:
        for claim in sorted(conjuncts(claims), key=lambda claim: _ORDER_OF_FACTS.get(label_of(claim), 2)):
            # Going without a fact can only cost a proof.
            with suppress(OutOfReach):
                self._assume(claim, source)
        self.forget()
        self.forms, self.children = {}, {}

    def _assume(self, claim: Expr, source: str) -> None:
        name = label_of(claim)
        if name == "C":
            unknowns = [part for part in parts_of(claim) if role_of(part) in ("family", "function")]
            self.complexes |= {part.func for part in unknowns} or free(claim)
        elif name == "Z":
            self.integers.add(value := self.normal(claim.args[0]))
            self.recorded.append(proposition("Z", value))
        elif name == "above its poles" and self.integer(self.normal(claim.args[0])):
            self._assume(proposition("gt", claim.args[0], 0), source)
        elif claim == FALSE:
            self.nonzeros.add(sympy.S.Zero)
        elif name == "or":
            self.choices.append(claim)
        elif name == "eq":
            self._equate(claim, source)
        elif name in ("lt", "le"):
            self._assume(proposition(name.replace("l", "g"), *claim.args[::-1]), source)
        elif name in COMPARISONS:
            self._compare(name, claim, source)

    def _compare(self, name: str, claim: Expr, source: str) -> None:
        greater, lesser = claim.args
        if name != "ne" and is_known(lesser, "abs") and self.real(self.normal(lesser.args[0])):
            self.assume([proposition(name, greater, sign * lesser.args[0]) for sign in (1, -1)], source)
            return
        gap = self.gap(claim)
        if self.is_formal(gap):
            return
        self.recorded.append(proposition(name, gap, 0))
        if name != "ne":
            self.bound_below(gap, name == "gt")
        elif (signs := self.signs(gap)) in (NONNEGATIVE, NONPOSITIVE):
            self.bound_below(canonical(gap * sum(signs)), True)
        else:
            self.nonzeros.update(
                [gap, sympy.S.Zero] if signs == ZERO else [base for base, _ in factors(gap)[1]]
            )
            self.forget()
        self.forms = {}

    def _equate(self, equation: Expr, source: str) -> None:
        top, _ = fraction(self.gap(equation))
        if top == 0 or (not source and self.is_formal(top)):
            return
        if len(top.args) <= FEW_TERMS and 0 not in self.signs(top):
            self.nonzeros.add(sympy.S.Zero)
            return
        solution = self._solve(top, self.normal(equation.args[0]))
        self.forget()
        if solution is None:
            self.rows += [linear(top), linear(-top)]
            self.zeros.append(top)
            self.is_pinned |= not source
            return
        atom, value = solution
        stale = [(key, rule) for key, rule in self.rules.items() if atom in parts_of(key)]
        affected = [fact for fact in self.recorded if atom in parts_of(fact)]
        self.rules[atom], self.forms = (value, source), {}
        for key, (old, lemma) in stale:
            del self.rules[key]
            self.assume([proposition("eq", key, old)], lemma)
        self.assume(affected)

    def _solve(self, polynomial: Expr, left: Expr) -> tuple[Expr, Expr] | None:
        """An atom in which `polynomial` is linear, and its value at the root. Those of `left` come first."""
        preferred = set(atoms_of(left))
        atoms = [atom for atom in dict.fromkeys(atoms_of(polynomial)) if not _is_algebraic(atom)]
        for atom in sorted(
            atoms,
            key=lambda atom: (atom.func == sympy.log, atom not in preferred, -size_of(atom)),
        ):
            by_degree = coefficients(polynomial, atom)
            if max(by_degree) != 1 or any(atom in parts_of(part) for part in by_degree.values()):
                continue
            if 0 not in self.signs(by_degree[1]):
                return atom, canonical(-by_degree.get(0, 0) / by_degree[1])
        return None

    def branches(self, condition: Expr) -> list[Scope]:
        """The scopes in which `condition` holds and fails, unless absurd."""
        cases = condition.args if label_of(condition) == "or" else (condition, negation(condition))
        scopes = [self.assuming(case) for case in cases]
        for scope in scopes:
            scope.choices = [choice for choice in scope.choices if choice != condition]
        return [scope for scope in scopes if not scope.is_absurd()]


def conjuncts(claims: Iterable[Expr]) -> list[Expr]:
    return [
        part for claim in claims for part in (conjuncts(claim.args) if label_of(claim) == "and" else [claim])
    ]


def _is_algebraic(atom: Expr) -> bool:
    """True for a root, i, π or e, which polynomials treat specially and no rule may replace."""
    is_root = atom.func == Power and atom.args[1].is_Rational
    return is_root or atom.func == Turn or atom in (sympy.I, sympy.pi, EULER)
