"""Shows that a derivation's domains and hypotheses imply the side conditions of its steps.

Each condition is first put to the prover, with the lemmas that the chain cites, and then to the sampler.
What its statement presupposes is not required: it becomes a condition of the result, and of every use.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from verify.core.claims import Claim, Settings
from verify.core.results import CONFIRMED, Verdict
from verify.core.terms import (
    INFINITIES,
    INFINITY,
    ONE,
    ORDERINGS,
    ZERO,
    Term,
    add,
    fn,
    fresh,
    mul,
    node,
    operators,
    sub,
    substitute,
)
from verify.derive.conditions import (
    ANALYTIC,
    DEFINED,
    POSITIVE_PROBABILITIES,
    Condition,
    has_arbitrary_terms,
    kinks,
)
from verify.derive.judging.failures import sampled
from verify.derive.judging.special_cases import failure_in_a_special_case
from verify.derive.plans import Derivation, for_sampling
from verify.engine.judge import judge
from verify.engine.limits import attempt
from verify.numeric.sampling import quick_check, satisfiable
from verify.symbolic.justifications import CONVERGES, INVERTIBLE, SMOOTH

# The sides of the equation that says that a matrix, given with its transpose, has a property.
_AS_EQUATIONS: dict[str, Callable[[Term, Term], tuple[Term, Term]]] = {
    "symmetric": lambda matrix, transpose: (transpose, matrix),
    "orthogonal": lambda matrix, transpose: (mul(transpose, matrix), node("identity")),
    "idempotent": lambda matrix, _: (mul(matrix, matrix), matrix),
}


@dataclass(frozen=True, slots=True)
class Obligations:
    presupposed: tuple[Condition, ...]  # by the statement, and not implied by its hypotheses
    # Those that are not proved. `tested` ones need a thorough test of their step as well.
    unproved: Mapping[Condition, Verdict]

    @property
    def assumed(self) -> list[Term]:
        return [each.proposition for each in self.presupposed if each.proposition != POSITIVE_PROBABILITIES]


def discharge(derivation: Derivation, settings: Settings) -> Obligations:
    """Try to prove, or else to test, every side condition of the derivation's steps."""
    from verify.symbolic.tactics.side_conditions import Discharger

    steps = [step for step in derivation.steps if not step.concludes]
    wanted = dict.fromkeys(condition for step in steps for condition in step.conditions)
    assumptions = steps[0].statement.goal.assumptions
    reasons = [(step.statement.goal.relation, step.reasons) for step in steps]
    provers: dict[tuple[Term, ...], Discharger] = {}

    def is_proved(condition: Condition, given: tuple[Term, ...]) -> bool:
        prover = provers.setdefault(given, Discharger(given, reasons))
        return bool(attempt(settings.timeout, prover.shows, condition.proposition, condition.guards))

    presupposed = [each for each in derivation.presupposed if not is_proved(each, assumptions)]
    assumptions += tuple(Obligations(tuple(presupposed), {}).assumed)
    is_about_infinity = any(side in INFINITIES for relation, _ in reasons for side in relation.args)
    unproved = {}
    for condition in wanted:
        given = tuple(term for term in assumptions if condition.without not in term.free)
        if condition not in derivation.presupposed and not is_proved(condition, given):
            may_be_infinite = condition.kind == CONVERGES and is_about_infinity
            unproved[condition] = Verdict.TESTED if may_be_infinite else _tested(condition, given, settings)
    return Obligations(tuple(presupposed), {c: v for c, v in unproved.items() if v != Verdict.PROVED})


def _tested(condition: Condition, assumptions: tuple[Term, ...], settings: Settings) -> Verdict:
    """The verdict of sampling on a condition that the prover could not show."""
    needed, given = condition.proposition, for_sampling((*assumptions, *condition.guards))
    if condition.kind == DEFINED:
        return Verdict.TESTED
    if condition.kind == CONVERGES:
        if has_arbitrary_terms(needed.args[0]):
            return Verdict.REFUTED
        # The test of its step finds where it has no value, but would take ∞ + 1 = ∞ to hold.
        finite = Claim(node("lt", fn("abs", *needed.args), INFINITY), given)
        is_infinite = attempt(settings.timeout, quick_check, finite, settings.seed) is False
        return Verdict.REFUTED if is_infinite else Verdict.TESTED
    if condition.kind == ANALYTIC:
        return Verdict.UNDECIDED
    if "call" in operators(needed):
        return Verdict.REFUTED  # the few functions that are sampled do not speak for all
    if condition.kind == SMOOTH:
        body, variable = needed.args
        verdicts = [_smooth_at(kink, body, variable, given, settings) for kink in kinks(body, variable)]
        return max(verdicts, key=list(Verdict).index, default=Verdict.PROVED)
    if condition.kind == INVERTIBLE:
        needed = node("gt", fn("abs", node("det", *needed.args)), ZERO)
    elif condition.kind in _AS_EQUATIONS:
        (matrix,) = needed.args
        needed = node("eq", *_AS_EQUATIONS[condition.kind](matrix, node("transpose", matrix)))
    elif needed.op not in ORDERINGS | {"ne"}:
        needed = node("eq", node("indicator", needed), ONE)
    verdict = judge(Claim(needed, given), settings).verdict
    if verdict == Verdict.TESTED and (failure := failure_in_a_special_case(Claim(needed, given), settings)):
        return failure.verdict
    if verdict == Verdict.UNDECIDED and condition.guards and _is_empty(given, settings):
        return Verdict.TESTED
    return verdict


def _is_empty(assumptions: tuple[Term, ...], settings: Settings) -> bool:
    return attempt(settings.timeout, satisfiable, assumptions, settings.seed) is False


def _smooth_at(
    kink: Term, body: Term, variable: Term, given: tuple[Term, ...], settings: Settings
) -> Verdict:
    """The verdict on: `kink` is never 0, or `body` has a derivative there all the same, as x |x| has."""
    verdict = judge(Claim(node("ne", kink, ZERO), given), settings).verdict
    if verdict in CONFIRMED or variable.op != "sym":
        return verdict
    step = fresh("h", body.free | variable.free)
    quotient = node("div", sub(substitute(body, {variable.name: add(variable, step)}), body), step)
    exists = node("eq", mul(ZERO, node("limit", step, quotient, ZERO)), ZERO)
    there = sampled(Claim(exists, (*given, node("eq", kink, ZERO))), settings)
    return Verdict.TESTED if there.verdict == Verdict.TESTED and not there.conditions else verdict
