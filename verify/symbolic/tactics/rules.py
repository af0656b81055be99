"""Checks that the reasons given for a step justify it, and that each of them plays a part."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from verify.core.claims import Claim, Proof
from verify.core.terms import RELATIONS, Term, conjuncts, walk
from verify.latex.printer import to_latex
from verify.symbolic.algebra.field import OutOfReach
from verify.symbolic.context.scope import Knowledge, Lemma
from verify.symbolic.expressions.domain import all_of, regular
from verify.symbolic.expressions.lower import lower
from verify.symbolic.expressions.nodes import (
    FALSE,
    Binder,
    Expr,
    Integrated,
    Summed,
    free,
    label_of,
    proposition,
    put,
    unbound,
)
from verify.symbolic.justifications import IDENTITIES, SMOOTH, Instance, Misapplied, Rule
from verify.symbolic.tactics import evaluations, reductions
from verify.symbolic.tactics.goals import Goal, goal_of, scope_of
from verify.symbolic.tactics.relations import holds

EVALUATIONS: dict[str, Callable[..., Expr]] = {
    "parts": evaluations.parts,
    "antiderivative": evaluations.antiderivative,
    "substitution": evaluations.substitution,
    "telescoping": evaluations.telescoping,
    "recurrence": evaluations.series_by_recurrence,
}
_REDUCTIONS: dict[str, Callable[..., reductions.Goals]] = {
    "induction": reductions.induction,
    "recurrence": reductions.sequence_by_recurrence,
    "polynomial identity": reductions.polynomial_identity,
}


@dataclass(slots=True)
class _Record:
    """How the reasons fared, over all the goals and attempts."""

    applied: set[str] = field(default_factory=set)
    unmet: dict[str, int | None] = field(default_factory=dict)
    evaluated: set[Rule] = field(default_factory=set)
    refusals: dict[Rule, str] = field(default_factory=dict)


def justify(claim: Claim, reasons: Sequence[Rule | Instance]) -> Proof:
    """A proof from these reasons. Raises Misapplied, or OutOfReach if the claim is not about numbers."""
    goal = goal_of(claim)
    rules = [reason for reason in reasons if isinstance(reason, Rule)]
    instances = {f"{n}": reason for n, reason in enumerate(reasons) if isinstance(reason, Instance)}
    lemmas = {key: lemma_of(key, instance, claim.assumptions) for key, instance in instances.items()}
    for instance in instances.values():
        if instance.is_of_a_sequence and not goal.sequences:
            raise Misapplied(f"{instance.name}: its limit is taken through the integers only")
    record = _Record()
    goal = replace(goal, lemmas=tuple(lemmas.values()))
    missing = _shortfall(goal, rules, record)
    for rule, refusal in record.refusals.items():
        if rule not in record.evaluated:
            raise Misapplied(f"{rule.name}: {refusal}")
    for key, instance in instances.items():
        if (position := record.unmet.get(key)) is not None:
            needs = instance.claim.assumptions[position:]
            what = f"`{to_latex(needs[0])}`" if needs else "its sides are defined"
            raise Misapplied(f"{instance.name}: it could not be shown that {what}")
    if missing:
        is_near = Rule(IDENTITIES) not in rules and not _shortfall(
            goal, [*rules, Rule(IDENTITIES)], _Record()
        )
        advice = "; add the reason `identities`" if is_near else ""
        raise Misapplied(f"it could not be shown that {missing}{advice}")
    stated = {term for side in claim.relation.args for term in walk(side) if term.op != "num"}
    for key, instance in instances.items():
        if key not in record.applied and stated.isdisjoint(instance.claim.relation.args):
            others = tuple(lemma for other, lemma in lemmas.items() if other != key)
            kept = tuple(term for term in claim.assumptions if term != instance.claim.relation)
            if not _shortfall(replace(goal_of(Claim(claim.relation, kept)), lemmas=others), rules, _Record()):
                raise Misapplied(f"{instance.name} plays no part")
    return by_names(reasons)


def by_names(reasons: Sequence[Rule | Instance]) -> Proof:
    return Proof("by " + ", ".join(dict.fromkeys(map(_called, reasons))))


def _called(reason: Rule | Instance) -> str:
    return reason.title if isinstance(reason, Instance) and reason.title else reason.name


def lemma_of(key: str, instance: Instance, given: Sequence[Term]) -> Lemma:
    """Its conditions are its assumptions, and that what it and they compare has a value.

    A relation that is among the `given` assumptions needs no such proof.
    """
    claim = instance.claim
    relations = conjuncts(term for term in (claim.relation, *claim.assumptions) if term not in given)
    sides = [side for term in relations if term.op in RELATIONS for side in term.args]
    defined = [regular(lower(side)) for side in dict.fromkeys(sides)]
    return Lemma(key, lower(claim.relation), (*map(lower_condition, claim.assumptions), *defined))


def lower_condition(term: Term) -> Expr:
    if (term.op, term.name) != ("property", SMOOTH):
        return lower(term)
    if any(variable.op != "sym" for variable in term.args[1:]):
        return FALSE
    function, *variables = map(lower, term.args)
    return all_of(*[regular(function, variable) for variable in variables])


def _shortfall(goal: Goal, rules: Sequence[Rule], record: _Record) -> str:
    """What could not be shown; empty if all was."""
    goals = [("the rest is routine algebra", goal)]
    evaluating = []
    for rule in rules:
        arguments = [lower(argument) for argument in rule.arguments]
        # A recurrence is about a sequence if its variable is free, and otherwise about a series.
        if rule.name in _REDUCTIONS and (rule.name not in EVALUATIONS or arguments[0] in free(goal.relation)):
            try:
                goals = [part for _, whole in goals for part in _REDUCTIONS[rule.name](whole, *arguments)]
            except Misapplied as error:
                raise Misapplied(f"{rule.name}: {error}") from None
        elif rule.name != IDENTITIES:
            evaluating.append((rule, arguments))
    levels = list(Knowledge) if any(rule.name == IDENTITIES for rule in rules) else [Knowledge.ROUTINE]
    for what, part in goals:
        is_case = part is not goal
        if not any(_attempt(part, evaluating, knowledge, record, is_case) for knowledge in levels):
            return what
    return ""


def _attempt(
    goal: Goal, rules: list[tuple[Rule, list[Expr]]], knowledge: Knowledge, record: _Record, is_case: bool
) -> bool:
    """Whether the rules prove `goal`. One case of a step may be impossible, but not the step itself."""
    scope = scope_of(goal, knowledge)
    if not is_case and scope.is_absurd():
        raise Misapplied("they contradict each other, or the hypotheses")
    # Sides that differ only under one binder are compared there, where a rule can reach.
    while (
        rules
        and _share_a_binder(goal.relation)
        and not isinstance(goal.relation.args[0], Integrated | Summed)
    ):
        left, right = goal.relation.args
        scope, variable, body = scope.inside(left)
        goal = replace(goal, relation=proposition("eq", body, right.at(variable)))
        rules = [(rule, [put(a, {unbound(left.variable): variable}) for a in given]) for rule, given in rules]
    values = []
    for rule, arguments in rules:
        try:
            values.append(Lemma(rule.name, EVALUATIONS[rule.name](goal, scope, *arguments)))
            record.evaluated.add(rule)
        except (Misapplied, OutOfReach) as error:
            record.refusals[rule] = str(error)
    shown = (is_case and scope.is_absurd()) or holds(
        goal.relation, scope.assuming(lemmas=values) if values else scope
    )
    record.applied |= scope.attempt.applied
    for key, position in scope.attempt.unmet.items():
        if record.unmet.get(key, 0) is not None:
            record.unmet[key] = position
    return shown


def _share_a_binder(relation: Expr) -> bool:
    if label_of(relation) != "eq":
        return False
    left, right = relation.args
    return isinstance(left, Binder) and type(left) is type(right) and left.limits == right.limits
