"""Proves the side conditions of a chain from its hypotheses and lemmas, with no side taken to be defined."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from verify.core.claims import Claim
from verify.core.terms import Term, node
from verify.elaborate.arrays.detection import shows_arrays
from verify.symbolic.algebra.field import OutOfReach
from verify.symbolic.context.scope import Knowledge, Lemma, Scope
from verify.symbolic.expressions.domain import implied
from verify.symbolic.expressions.lower import lower
from verify.symbolic.justifications import CONVERGES, INVERTIBLE, Instance, Misapplied, Rule
from verify.symbolic.matrices import is_invertible
from verify.symbolic.tactics.goals import Goal, goal_of, scope_of
from verify.symbolic.tactics.relations import holds
from verify.symbolic.tactics.rules import EVALUATIONS, lemma_of, lower_condition

# These find the value of an integral or series without taking it that there is one.
_SHOW_CONVERGENCE = ("antiderivative", "telescoping", "recurrence")


class Discharger:
    """`steps` holds each step's relation and reasons. Scopes are made when they are first needed."""

    def __init__(
        self, assumptions: tuple[Term, ...], steps: Sequence[tuple[Term, Sequence[Rule | Instance]]]
    ) -> None:
        self.assumptions, self.steps = assumptions, steps

    def shows(self, needed: Term, guards: Sequence[Term]) -> bool:
        if needed in self.assumptions:
            return True
        if (needed.op, needed.name) == ("property", INVERTIBLE):
            return is_invertible(needed.args[0], self.assumptions)
        if (needed.op, needed.name) == ("property", CONVERGES) or not shows_arrays([needed]):
            with suppress(OutOfReach):
                claim, within = lower_condition(needed), [lower(guard) for guard in guards]

                def holds_in(scope: Scope) -> bool:
                    inner = scope.assuming(*within) if within else scope
                    return holds(claim, inner) or (bool(within) and inner.is_absurd())

                return holds_in(self._plain) or holds_in(self._learned)
        return False

    @cached_property
    def _goal(self) -> Goal:
        """The goal that holds the chain's assumptions, with the conventions that its steps call for."""
        relations = [relation for relation, _ in self.steps]
        goal = goal_of(Claim(node("true"), self.assumptions), beside=relations)
        # What a hypothesis writes has a value.
        defined = [fact for claim in goal.hypotheses for fact in implied(claim, goal.over_reals)]
        return goal.assuming(*defined)

    @cached_property
    def _plain(self) -> Scope:
        return scope_of(self._goal, Knowledge.ROUTINE)

    @cached_property
    def _learned(self) -> Scope:
        """The scope that also knows the chain's lemmas, and what its rules show to converge."""
        lemmas: list[Lemma] = []
        for instance in [r for _, reasons in self.steps for r in reasons if isinstance(r, Instance)]:
            with suppress(OutOfReach):
                fits = self._goal.sequences or not instance.is_of_a_sequence
                if fits and not shows_arrays([instance.claim.relation]):
                    lemmas.append(lemma_of(str(len(lemmas)), instance, self.assumptions))
        goal = replace(self._goal, lemmas=tuple(lemmas))
        scope = scope_of(goal, Knowledge.IDENTITIES)
        if scope.is_absurd():
            return self._plain
        for relation, reasons in self.steps:
            for rule in [r for r in reasons if isinstance(r, Rule) and r.name in _SHOW_CONVERGENCE]:
                with suppress(Misapplied, OutOfReach):
                    step = replace(goal, relation=lower(relation))
                    value = EVALUATIONS[rule.name](
                        step, scope_of(goal, Knowledge.ROUTINE), *map(lower, rule.arguments)
                    )
                    scope.existing.append(value.args[0])
        scope.children.clear()
        return scope
