"""Checks one derivation, and makes a result of each step that says whether it is as declared."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from verify.core.claims import Claim, Settings
from verify.core.results import CONFIRMED, Judgement, Problem, Result, Source, Verdict
from verify.decide.verdict import conditional, premise, rejudged, slip, undecided
from verify.derive.judging.failures import explained, why_undefined
from verify.derive.judging.mutation import mutated
from verify.derive.judging.obligations import discharge
from verify.derive.judging.steps import WHERE_DEFINED, Assessment, Assessor
from verify.derive.language.calc import Slip
from verify.derive.language.places import Place
from verify.derive.plans import Derivation, Fault, Key, LemmaStatus, Step
from verify.engine.judge import judge
from verify.engine.limits import attempt
from verify.latex.printer import to_latex
from verify.numeric.plots import plot
from verify.numeric.sampling import satisfiable

_UNCOMPUTED = {
    "unknown": "the example that tests use for an arbitrary function",
    "fact": "a cited theorem, which is not tested as a whole and which nothing leans on",
}


@dataclass(frozen=True, slots=True)
class Task:
    derivation: Derivation
    settings: Settings
    mutate: bool = False
    weak: Mapping[Key, LemmaStatus] = field(default_factory=dict)  # what it leans on that is short of proved


@dataclass(frozen=True, slots=True)
class Outcome:
    results: tuple[tuple[Result, tuple[Key, ...]], ...] = ()  # each with the derivations that it leans on
    verdict: Verdict = Verdict.UNDECIDED
    problem: Problem | None = None


def check(task: Task) -> Outcome:
    """The results of a derivation's steps, and the verdict that its statement has as a lemma."""
    derivation, settings = task.derivation, task.settings
    if derivation.text is not None:
        return Outcome(((_declared(derivation, derivation.text), ()),), Verdict.PROVED)
    assessor = Assessor(settings, discharge(derivation, settings), task.weak)
    results: list[tuple[Result, tuple[Key, ...]]] = []
    worst, is_narrowed = Verdict.PROVED, False
    defined: list[str] = []  # a notation is explained at the first step that shows it
    for number, step in enumerate(derivation.steps, 1):
        if step.is_quiet and worst not in CONFIRMED:
            break
        if step.concludes:
            found = assessor.conclusion(step, worst, is_narrowed)
        else:
            found = (
                assessor.step(step)
                if derivation.kind == "derivation"
                else assessor.premise(step, derivation.kind)
            )
        if step.is_quiet and (found.stands or found.judgement.verdict == Verdict.UNDECIDED):
            break
        if number == 1 and _is_contradictory(step.statement.claim, found.judgement.verdict, settings):
            message = f"the assumptions of `{derivation.name}` contradict each other: no values meet them all"
            return Outcome(problem=Problem(derivation.place.path, derivation.place.line, message, fatal=True))
        is_narrowed |= WHERE_DEFINED in found.judgement.conditions
        if not found.stands:
            worst = Verdict.UNDECIDED
        elif found.judgement.verdict == Verdict.TESTED and worst == Verdict.PROVED:
            worst = Verdict.TESTED
        label = "statement" if step.concludes else str(number)
        result = _step(task, step, label, found, tuple(map(str, assessor.obligations.presupposed)))
        result = replace(result, reading=tuple(n for n in step.statement.notations if n not in defined))
        defined += result.reading
        uses = derivation.uses if step.concludes else step.uses
        if step.fault:
            results.append((_fault(task, step, step.fault, label, result), uses))
            result = replace(result, sources=())
        results.append((result, uses))
    return Outcome(tuple(results), worst)


def abandoned(derivation: Derivation, reason: str) -> Outcome:
    judgement = undecided(reason)
    result = _result(derivation, "1", derivation.place, "", judgement, derivation.sources)
    return Outcome(((replace(result, as_declared=False), ()),))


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
        hypotheses=derivation.hypotheses,
    )


def _declared(derivation: Derivation, text: str | Slip) -> Result:
    """The one result of a declaration that has nothing to compute."""
    place, sources = derivation.place, derivation.sources
    if isinstance(text, str):
        judgement = premise(_UNCOMPUTED.get(derivation.kind, "a definition"))
        return _result(derivation, "1", place, text, judgement, sources)
    judgement = slip("declared: there is no value to compute")
    result = _result(derivation, "1", place, text.printed, judgement, sources)
    return replace(result, correction=text.corrected, why=text.why)


def _step(task: Task, step: Step, label: str, found: Assessment, presupposed: tuple[str, ...]) -> Result:
    derivation = task.derivation
    result = _result(
        derivation, label, step.place, to_latex(step.statement.shown), found.judgement, step.sources
    )
    result = replace(
        result,
        conditions=(*derivation.conditions, *presupposed, *result.conditions),
        as_declared=found.stands,
        why=" ".join(found.complaints) or found.remark,
    )
    if result.verdict == Verdict.REFUTED and derivation.kind == "derivation":
        return explained(result, step.statement, task.settings)
    if task.mutate and result.verdict in CONFIRMED:
        return mutated(result, step.statement, task.settings)
    return result


def _fault(task: Task, step: Step, fault: Fault, label: str, corrected: Result) -> Result:
    """The result for what a note prints. It is as declared if that fails and the correction holds."""
    judgement = judge(fault.printed.claim, task.settings)
    text = to_latex(fault.printed.shown)
    result = _result(task.derivation, f"{label}.printed", step.place, text, judgement, step.sources)
    result = replace(result, hypotheses=fault.hypotheses, reading=fault.printed.notations)
    failure = "false as stated" if judgement.verdict == Verdict.REFUTED else None
    if fault.omitted:
        failure = (
            why_undefined(fault.printed.claim, step.statement.claim, judgement, task.settings) or failure
        )
    if not failure:
        declared = "to fail without its hypothesis" if fault.omitted else "false"
        return replace(result, as_declared=False, why=f"This is declared {declared}, but it was not refuted.")
    if corrected.verdict not in CONFIRMED:
        return replace(result, as_declared=False, why="The correction that is declared was not confirmed.")
    fix = next((source.fix for source in step.sources if source.fix), None)
    if fault.omitted:
        method = f"{failure}; it is {corrected.verdict} with the hypothesis"
        result = rejudged(result, conditional(method, result.counterexample, fault.omitted))
        return replace(result, correction=fix, why=fault.why)
    curves = attempt(
        task.settings.timeout, plot, fault.printed.claim, result.counterexample, task.settings.seed
    )
    more = [each for each in corrected.hypotheses if each not in fault.hypotheses]
    holds = corrected.statement + (r" \text{ for } " + ", ".join(more) if more else "")
    result = replace(result, correction=fix or corrected.statement, corrected_statement=holds)
    return replace(result, why=fault.why, plot=curves)


def _is_contradictory(claim: Claim, verdict: Verdict, settings: Settings) -> bool:
    from verify.symbolic.ladder import contradict

    if verdict == Verdict.REFUTED:
        return False
    if attempt(settings.timeout, contradict, claim.assumptions):
        return True
    is_open = verdict == Verdict.UNDECIDED
    return is_open and attempt(settings.timeout, satisfiable, claim.assumptions, settings.seed) is False
