"""The results for the steps of one formula that stands alone, with repairs for the false ones."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from verify.core.claims import Claim, Settings
from verify.core.edits import Edit, apply_edits
from verify.core.results import CONFIRMED, Excerpt, Judgement, Result, Verdict
from verify.decide.verdict import bare_result, slip, undecided, unread
from verify.elaborate.arrays.detection import has_arrays
from verify.elaborate.caveats import in_own_terms
from verify.elaborate.formulas import Formula, UnreadableAssumption, read_formula
from verify.elaborate.readings import alternatives, unexplained
from verify.engine.judge import judge, verdict_of_repair
from verify.engine.limits import Abandoned, attempt, guarded
from verify.latex.printer import to_latex
from verify.latex.tokens import Unreadable


@dataclass(frozen=True, slots=True)
class Question:
    latex: str
    assume: tuple[str, ...]
    settings: Settings
    plots: bool = False


def check_steps(question: Question) -> list[Result]:
    try:
        return guarded(math.inf, _read_and_judge, question)
    except Abandoned as abandoned:
        return [given_up(question, abandoned)]


def given_up(question: Question, abandoned: Abandoned) -> Result:
    return bare_result("1", question.latex, undecided(str(abandoned)))


def _read_and_judge(question: Question) -> list[Result]:
    latex = question.latex
    try:
        formula = read_formula(latex, question.assume)
    except Unreadable as error:
        text = error.text if isinstance(error, UnreadableAssumption) else latex
        return [
            replace(bare_result("1", latex, unread(error.message)), **_place(text, error.start, error.end, 0))
        ]
    judgements = [_judged(formula, position, question.settings) for position in range(len(formula.steps))]
    refuted = {position for position, each in enumerate(judgements) if each.verdict is Verdict.REFUTED}
    results = []
    for position, (claim, judgement) in enumerate(zip(formula.steps, judgements, strict=True)):
        result = Result(
            str(position + 1),
            to_latex(claim.relation),
            judgement.verdict,
            judgement.method,
            counterexample=judgement.counterexample,
            conditions=judgement.conditions,
            facts=judgement.facts,
            reading=formula.reading,
            **_place(latex, claim.relation.start, claim.relation.end, claim.right.end),
        )
        if position in refuted:
            # Within a chain, the side to blame is the one that its other neighbour disagrees with too.
            shared = [side for side, other in ((0, position - 1), (1, position + 1)) if other in refuted]
            result = _explained(result, claim, question)
            result = _repaired(result, formula.steps, position, shared or (0, 1), question)
        results.append(result)
    return results


def _judged(formula: Formula, position: int, settings: Settings) -> Judgement:
    claim = formula.steps[position]
    judgement = judge(claim, settings)
    if judgement.verdict is not Verdict.REFUTED and has_arrays(claim):
        from verify.elaborate.arrays.misfits import certain_misfit

        if judgement.verdict is Verdict.UNDECIDED and (misfit := certain_misfit(claim)):
            return slip(misfit.message)
        if judgement.verdict in CONFIRMED and (misfit := certain_misfit(claim, by_name=True)):
            return slip(f"it fits only if the declared sizes are equal: {misfit.message}")
    if judgement.verdict is not Verdict.REFUTED:
        return replace(judgement, method=in_own_terms(judgement.method, claim.relation))
    for other in alternatives(formula, position):
        verdict = judge(other.claim, settings).verdict
        why = other.if_true if verdict in CONFIRMED else other.if_open
        if why and verdict is not Verdict.REFUTED:
            return undecided(f"ambiguous: false as read, but {why}")
    if name := unexplained(claim):
        why = f"`{name}` may have a usual meaning that is not checked; an assumption can say what it is"
        return undecided(f"ambiguous: false as read, but {why}")
    return judgement


def _explained(result: Result, claim: Claim, question: Question) -> Result:
    from verify.engine.hypotheses import missing_hypothesis

    settings = question.settings
    if question.plots:
        from verify.numeric.plots import plot

        result = replace(
            result, plot=attempt(settings.timeout, plot, claim, result.counterexample, settings.seed)
        )
    if hypothesis := missing_hypothesis(claim, settings):
        return replace(result, conditions=tuple(map(to_latex, hypothesis)))
    return result


def _repaired(
    result: Result, steps: Sequence[Claim], position: int, sides: Sequence[int], question: Question
) -> Result:
    from verify.repair.search import find_repairs

    latex, settings, claim = question.latex, question.settings, steps[position]

    def reread(edits: Sequence[Edit]) -> Claim | None:
        try:
            edited = read_formula(apply_edits(latex, edits), question.assume).steps
        except Unreadable:
            return None
        return edited[position] if len(edited) == len(steps) else None

    search = partial(find_repairs, sides=sides, most=1)
    for repair in attempt(settings.timeout, search, claim, latex, reread, settings.seed) or ():
        first = repair.edits[0]
        return replace(
            result,
            correction=apply_edits(latex, repair.edits),
            hint=repair.hint,
            why=f"with this change the step is {verdict_of_repair(repair.claim, settings)}",
            edits=repair.edits,
            **_place(latex, first.start, first.end, claim.right.end),
        )
    return result


def _place(latex: str, start: int, end: int, side_end: int) -> dict[str, Any]:
    start = max(start, 0)
    line = latex.count("\n", 0, start) + 1
    return {
        "line": line,
        "end_line": max(line, latex.count("\n", 0, max(side_end, 0)) + 1),
        "column": start - latex.rfind("\n", 0, start),
        "excerpt": Excerpt(1, latex, start, max(end, start)),
    }
