"""A claim in the prover's own language, and the scope in which it is decided."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import sympy

from verify.core.claims import Claim
from verify.core.terms import BINDERS, INFINITY, Term, walk
from verify.elaborate.defaults import is_counter
from verify.symbolic.algebra.field import OutOfReach
from verify.symbolic.context.scope import Attempt, Knowledge, Lemma, Scope, conjuncts
from verify.symbolic.expressions.domain import implied
from verify.symbolic.expressions.lower import lower
from verify.symbolic.expressions.nodes import (
    Binder,
    Expr,
    Multiplied,
    Summed,
    free,
    is_infinite,
    label_of,
    parts_of,
    proposition,
    put,
    role_of,
    stated_binders,
)
from verify.symbolic.justifications import is_over_reals, universal_indices
from verify.symbolic.normal_forms.atoms import normal_atom
from verify.symbolic.tactics.convergence import converges


@dataclass(frozen=True, slots=True)
class Goal:
    relation: Expr
    hypotheses: tuple[Expr, ...] = ()
    universals: tuple[tuple[Expr, Expr], ...] = ()  # an entry of a family, and what holds of every one
    lemmas: tuple[Lemma, ...] = ()
    over_reals: bool = False
    sequences: bool = False  # every limit at infinity runs through the integers

    def assuming(self, *more: Expr) -> Goal:
        return replace(self, hypotheses=self.hypotheses + more)

    def at(self, variable: Expr, value: Expr) -> Goal:
        """The same goal about another value. Lemmas stay as they are written."""
        return replace(
            self,
            relation=put(self.relation, {variable: value}),
            hypotheses=tuple(put(hypothesis, {variable: value}) for hypothesis in self.hypotheses),
            universals=tuple((entry, put(claim, {variable: value})) for entry, claim in self.universals),
        )

    def stated(self, kind: type[Binder]) -> Iterator[Binder]:
        """The binders that must exist for the sides to be defined."""
        return (binder for binder in stated_binders(self.relation) if isinstance(binder, kind))


def goal_of(claim: Claim, beside: Sequence[Term] = ()) -> Goal:
    """Besides the assumptions, the goal may use that both sides are defined. Raises OutOfReach.

    The terms `beside` the claim count too in whether numbers are real and limits are those of sequences.
    """
    if _has_dependent_letter(claim):
        raise OutOfReach
    relation = lower(claim.relation)
    if label_of(relation) == "approx":
        relation = proposition("eq", *relation.args)
    terms = [term for part in (claim.relation, *claim.assumptions, *beside) for term in walk(part)]
    over_reals = is_over_reals(terms)
    hypotheses = []
    indices = set(map(sympy.Symbol, universal_indices(claim)))
    universals = []
    for assumption in claim.assumptions:
        try:
            lowered = conjuncts([lower(assumption)])
        except OutOfReach:
            # An assumption may go unused, unless it takes back the convention that variables are real.
            if any((term.op, term.name) == ("set", "C") for term in walk(assumption)):
                raise
            continue
        for hypothesis in lowered:
            entries = [part for part in parts_of(hypothesis) if _stands_for_all(part, indices)]
            is_universal = entries and label_of(hypothesis) != "C"
            universals += [(entry, hypothesis) for entry in dict.fromkeys(entries) if is_universal]
            hypotheses += [] if is_universal else [hypothesis]
    hypotheses += implied(relation, over_reals)
    endless = [term.args[0] for term in terms if term.op == "limit" and INFINITY in walk(term.args[2])]
    members = [fact.args for fact in claim.assumptions if fact.op == "in" and fact.args[1].op == "set"]
    whole = {member: False for member, _ in members} | {m: True for m, of in members if of.name in ("Z", "N")}
    sequences = all(whole.get(variable, is_counter(variable.name)) for variable in endless)
    return Goal(relation, tuple(dict.fromkeys(hypotheses)), tuple(universals), (), over_reals, sequences)


def _has_dependent_letter(claim: Claim) -> bool:
    """Whether equations tie a letter to the variable of an operator above it, as y = x² does in d(xy)/dx."""
    equations = [part for fact in claim.assumptions for part in walk(fact) if part.op == "eq"]
    ties = [_letters(equation) for equation in equations if equation.args[0].op not in ("index", "call")]
    if not ties:
        return False
    for operator in walk(claim.relation):
        if operator.op in BINDERS or operator.op == "derivative":
            variable, body = operator.args[:2]
            tied = variable.free
            for _ in ties:
                tied = tied.union(*[tie for tie in ties if tie & tied])
            if _letters(body) & tied - variable.free:
                return True
    return False


def _letters(term: Term) -> frozenset[str]:
    """The free symbols that are neither families nor functions."""
    return term.free - {part.args[0].name for part in walk(term) if part.op in ("index", "call")}


def _stands_for_all(entry: Expr, indices: set[Expr]) -> bool:
    return role_of(entry) == "family" and set(entry.args) <= indices and len(free(entry)) == len(entry.args)


def scope_of(goal: Goal, knowledge: Knowledge) -> Scope:
    attempt = Attempt(
        normal_atom, converges, knowledge, goal.over_reals, goal.sequences, list(goal.universals)
    )
    for statement in (goal.relation, *[lemma.relation for lemma in goal.lemmas], *goal.hypotheses):
        for part in parts_of(statement):
            if isinstance(part, Summed | Multiplied) and len(part.limits) == 2:
                ends = [(side, end) for side, end in enumerate(part.limits) if not is_infinite(end)]
                attempt.ends += [end for end in ends if end not in attempt.ends]
    scope = Scope(attempt)
    scope.existing = [
        binder for claim in (goal.relation, *goal.hypotheses) for binder in stated_binders(claim)
    ]
    return scope.assuming(*goal.hypotheses, lemmas=goal.lemmas)
