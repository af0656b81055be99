"""Has the engine judge one derivation's steps, and says whether each is as declared."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from verify.core.claims import Claim, Proof, Settings
from verify.core.results import CONFIRMED, Judgement, Problem, Result, Source, Verdict
from verify.derive.calc import Slip
from verify.derive.failures import explained, meaningless, sampled
from verify.derive.mutation import mutated
from verify.derive.places import Place
from verify.derive.plans import Derivation, Fault, Key, Statement, Step
from verify.engine.judge import judge
from verify.engine.limits import attempt
from verify.latex.printer import to_latex
from verify.numeric.plots import plot
from verify.numeric.sampling import satisfiable
from verify.symbolic.justifications import Misapplied

_PREMISES = {
    "definition": "a definition",
    "name": "a definition",
    "notation": "a definition",
    "unknown": "an arbitrary function, tested on this example",
    "fact": "a cited fact",
}


@dataclass(frozen=True, slots=True)
class Standing:
    """How far a derivation's statement can be leant on, and what a result that does so inherits."""

    verdict: Verdict = Verdict.PROVED  # else tested, or undecided if it is not confirmed
    facts: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Task:
    derivation: Derivation
    settings: Settings
    mutate: bool = False
    weak: Mapping[Key, Verdict] = field(default_factory=dict)  # what it leans on that is short of proved


@dataclass(frozen=True, slots=True)
class Outcome:
    results: tuple[tuple[Result, tuple[Key, ...]], ...] = ()  # each with the derivations that it leans on
    verdict: Verdict = Verdict.UNDECIDED
    problem: Problem | None = None


def check(task: Task) -> Outcome:
    derivation = task.derivation
    if derivation.text is not None:
        return Outcome(((_declared(derivation, derivation.text), ()),), Verdict.PROVED)
    results: list[tuple[Result, tuple[Key, ...]]] = []
    worst = Verdict.PROVED
    for number, step in enumerate(derivation.steps, 1):
        label = "statement" if step.concludes else str(number)
        if derivation.kind == "derivation":
            result = _step(task, step, label, worst)
        else:
            result = _premise(task, step, label)
        if _is_contradictory(step.statement.claim, result, number, task.settings):
            message = f"the assumptions of `{derivation.name}` contradict each other: no values meet them all"
            return Outcome(problem=Problem(derivation.place.path, derivation.place.line, message, fatal=True))
        if not result.as_declared:
            worst = Verdict.UNDECIDED
        elif result.verdict == Verdict.TESTED and worst == Verdict.PROVED:
            worst = Verdict.TESTED
        if task.mutate and result.verdict in CONFIRMED:
            result = mutated(result, step.statement, task.settings)
        uses = derivation.uses if step.concludes else step.uses
        if step.fault:
            results.append((_fault(task, step, step.fault, label, result), uses))
            result = replace(result, sources=())
        results.append((result, uses))
    return Outcome(tuple(results), worst)


def _result(
    derivation: Derivation,
    label: str,
    place: Place,
    text: str,
    judgement: Judgement,
    sources: tuple[Source, ...],
) -> Result:
    return Result(
        f"{Path(place.path).stem}.{derivation.name}.{label}",
        text,
        judgement.verdict,
        judgement.method,
        place.path,
        place.line,
        place.line,
        counterexample=judgement.counterexample,
        conditions=judgement.conditions,
        facts=judgement.facts,
        sources=sources,
        derivation=derivation.name,
        title=derivation.title,
    )


def _judged(task: Task, step: Step, label: str, statement: Statement, judgement: Judgement) -> Result:
    return _result(task.derivation, label, step.place, to_latex(statement.shown), judgement, step.sources)


def _declared(derivation: Derivation, text: str | Slip) -> Result:
    if isinstance(text, str):
        judgement = Judgement(Verdict.PREMISE, _PREMISES[derivation.kind])
        return _result(derivation, "1", derivation.place, text, judgement, derivation.sources)
    judgement = Judgement(Verdict.SLIP, "declared: there is no value to compute")
    result = _result(derivation, "1", derivation.place, text.printed, judgement, derivation.sources)
    return replace(result, correction=text.corrected, why=text.why)


def abandoned(derivation: Derivation, reason: str) -> Outcome:
    judgement = Judgement(Verdict.UNDECIDED, reason)
    result = _result(derivation, "1", derivation.place, "", judgement, derivation.sources)
    return Outcome(((replace(result, as_declared=False), ()),))


def _premise(task: Task, step: Step, label: str) -> Result:
    """A fact must pass its test; a definition must only not fail it."""
    kind = task.derivation.kind
    judgement = sampled(step.statement.claim, task.settings)
    is_untested = judgement.verdict == Verdict.UNDECIDED and not judgement.counterexample
    stands = judgement.verdict == Verdict.TESTED or (kind == "definition" and is_untested)
    if stands:
        method = _PREMISES[kind] + ("" if is_untested else f", which {judgement.method}")
        judgement = replace(judgement, verdict=Verdict.PREMISE, method=method)
    return replace(_judged(task, step, label, step.statement, judgement), as_declared=stands)


def _step(task: Task, step: Step, label: str, so_far: Verdict) -> Result:
    from verify.symbolic.ladder import may_be_narrower, prove, prove_by

    statement, complaints = step.statement, []
    weak = [(key, task.weak[key]) for key in step.uses if key in task.weak]

    def prover(_claim: Claim) -> Proof | None:
        if step.concludes:
            return Proof("by the steps above") if so_far == Verdict.PROVED else None
        try:
            proof = prove_by(statement.goal, step.reasons) if step.reasons else prove(statement.goal)
        except Misapplied as error:
            complaints.append(f"The reasons given do not justify this step: {error}.")
            return None
        return None if weak else proof

    has_unknowns = statement.claim != statement.goal
    # The engine's own provers include exact evaluation, which settles a statement about constants.
    is_constant = not (statement.claim.relation.free or step.reasons or step.concludes or has_unknowns)
    judgement = judge(statement.claim, task.settings, None if is_constant else prover)
    if judgement.verdict == Verdict.PROVED and attempt(
        task.settings.timeout, may_be_narrower, statement.goal
    ):
        # The veto of a proof is too brief to find where the sides are defined.
        found = sampled(statement.claim, task.settings)
        conditions = tuple(dict.fromkeys(judgement.conditions + found.conditions))
        judgement = found if found.verdict == Verdict.REFUTED else replace(judgement, conditions=conditions)
    complaints += [f"It leans on {key[1]}, which is not confirmed." for key, v in weak if v != Verdict.TESTED]
    if step.reasons and judgement.verdict == Verdict.TESTED and not (complaints or weak):
        complaints.append("The check of its reasons was given up.")
    only_an_example = ("each unknown function is its example",) * (
        has_unknowns and judgement.verdict == Verdict.TESTED
    )
    result = replace(
        _judged(task, step, label, statement, judgement),
        conditions=(*task.derivation.conditions, *judgement.conditions, *only_an_example),
        as_declared=judgement.verdict in CONFIRMED and not complaints,
        why=" ".join(complaints) or (f"It leans on {weak[0][0][1]}, which is only tested." if weak else None),
    )
    return explained(result, statement, task.settings) if result.verdict == Verdict.REFUTED else result


def _fault(task: Task, step: Step, fault: Fault, label: str, corrected: Result) -> Result:
    """The printed form must be refuted, and the corrected one confirmed."""
    judgement = judge(fault.printed.claim, task.settings)
    result = _judged(task, step, f"{label}.printed", fault.printed, judgement)
    failure = "false as stated" if judgement.verdict == Verdict.REFUTED else None
    if fault.omitted:
        failure = meaningless(fault.printed.claim, step.statement.claim, judgement, task.settings) or failure
    if not failure:
        declared = "to fail without its hypothesis" if fault.omitted else "false"
        return replace(result, as_declared=False, why=f"This is declared {declared}, but it was not refuted.")
    if corrected.verdict not in CONFIRMED:
        return replace(result, as_declared=False, why="The correction that is declared was not confirmed.")
    if fault.omitted:
        method = f"{failure}; it is {corrected.verdict} with the hypothesis"
        return replace(
            result, verdict=Verdict.CONDITIONAL, method=method, conditions=fault.omitted, why=fault.why
        )
    curves = attempt(
        task.settings.timeout, plot, fault.printed.claim, result.counterexample, task.settings.seed
    )
    return replace(result, correction=corrected.statement, why=fault.why, plot=curves)


def _is_contradictory(claim: Claim, result: Result, number: int, settings: Settings) -> bool:
    from verify.symbolic.ladder import contradict

    if number > 1 or result.verdict == Verdict.REFUTED:
        return False
    if attempt(settings.timeout, contradict, claim.assumptions):
        return True
    is_open = result.verdict == Verdict.UNDECIDED
    return is_open and attempt(settings.timeout, satisfiable, claim.assumptions, settings.seed) is False
