"""Checks formulas that stand alone, with no document around them."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from verify.core.claims import Claim, Settings
from verify.core.edits import Edit, apply_edits
from verify.core.results import CONFIRMED, Excerpt, Judgement, Problem, Report, Result, Verdict
from verify.engine.judge import judge
from verify.engine.limits import Abandoned, guarded
from verify.engine.workers import run_tasks
from verify.latex.formulas import Formula, UnreadableAssumption, read_formula
from verify.latex.printer import to_latex
from verify.latex.tokens import Unreadable
from verify.numeric.linear.signs import is_linear

LINES_IN_A_TASK = 16

_SEVERITY = list(Verdict).index


def check(latex: str, assume: str | Iterable[str] = (), **settings: Any) -> Result:
    """The verdict on a relation or chain, taken as an identity; a chain takes its worst step.

    `settings` are `seed`, `timeout` (CPU seconds for a step) and `prove` (try SymPy as well).
    """
    assumptions = (assume,) if isinstance(assume, str) else tuple(assume)
    return _worst(check_formula(latex, assumptions, Settings(**settings)).results)


def check_formula(latex: str, assume: Sequence[str], settings: Settings) -> Report:
    """A result for every step."""
    (results,) = run_tasks(partial(_steps, latex, settings=settings), [tuple(assume)], settings)
    return Report((_abandoned(latex, results),) if isinstance(results, Abandoned) else tuple(results))


def check_batch(lines: Iterable[str], path: str, settings: Settings) -> Iterator[Result | Problem]:
    """One result for each line of JSON, or a problem where a line is malformed."""
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    tasks = iter(lambda: list(islice(numbered, LINES_IN_A_TASK)), [])
    for answers in run_tasks(partial(_lines, path=path, settings=settings), tasks, settings):
        if isinstance(answers, Abandoned):
            yield Problem(path, 1, f"some lines were not checked: {answers}", fatal=True)
        else:
            yield from answers


def _lines(lines: list[tuple[int, str]], path: str, settings: Settings) -> list[Result | Problem]:
    return [_line(number, line, path, settings) for number, line in lines]


def _line(number: int, line: str, path: str, settings: Settings) -> Result | Problem:
    try:
        entry = json.loads(line)
    except json.JSONDecodeError as error:
        return Problem(path, number, f"not valid JSON: {error.msg}", error.colno)
    except (RecursionError, ValueError):
        return Problem(path, number, "this line is nested too deeply or holds a number that is too long")
    if not isinstance(entry, dict) or not isinstance(entry.get("latex"), str):
        return Problem(path, number, 'expected an object with a string "latex"')
    assume = entry.get("assume") or []
    assume = [assume] if isinstance(assume, str) else assume
    if not isinstance(assume, list) or not all(isinstance(each, str) for each in assume):
        return Problem(path, number, '"assume" must be a string or a list of strings')
    name = entry.get("id", f"{path}:{number}")
    if not isinstance(name, str | int):
        return Problem(path, number, '"id" must be a string or a whole number')
    result = _worst(_steps(entry["latex"], assume, settings))
    excerpt = result.excerpt and replace(result.excerpt, line=number)
    # The edits are offsets into the formula, not into this file.
    return replace(result, id=name, path=path, line=number, end_line=number, excerpt=excerpt, edits=())  # type: ignore[arg-type]


def _worst(results: Sequence[Result]) -> Result:
    worst = max(results, key=lambda result: _SEVERITY(result.verdict))
    if len(results) == 1 or worst.verdict not in CONFIRMED:
        return worst
    return replace(worst, conditions=tuple(dict.fromkeys(c for result in results for c in result.conditions)))


def _abandoned(latex: str, abandoned: Abandoned) -> Result:
    return Result("1", latex, Verdict.UNDECIDED, str(abandoned))


def _steps(latex: str, assume: Sequence[str], settings: Settings) -> list[Result]:
    try:
        return guarded(float("inf"), _read_and_judge, latex, assume, settings)
    except Abandoned as abandoned:
        return [_abandoned(latex, abandoned)]


def _read_and_judge(latex: str, assume: Sequence[str], settings: Settings) -> list[Result]:
    try:
        formula = read_formula(latex, assume)
    except Unreadable as error:
        text = error.text if isinstance(error, UnreadableAssumption) else latex
        return [Result("1", latex, Verdict.UNREAD, error.message, **_place(text, error.start, error.end, 0))]
    judgements = [_judged(formula, position, settings) for position in range(len(formula.steps))]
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
            result = _explained(result, formula.steps, position, shared or (0, 1), latex, assume, settings)
        results.append(result)
    return results


def _judged(formula: Formula, position: int, settings: Settings) -> Judgement:
    claim = formula.steps[position]
    judgement = judge(claim, settings)
    if judgement.verdict is Verdict.UNDECIDED and is_linear(claim):
        from verify.numeric.linear.misfits import certain_misfit

        misfit = certain_misfit(claim)
        return Judgement(Verdict.SLIP, misfit.message) if misfit else judgement
    for rival in formula.rivals() if judgement.verdict is Verdict.REFUTED else ():
        if (
            len(rival.steps) == len(formula.steps)
            and judge(rival.steps[position], settings).verdict in CONFIRMED
        ):
            other = to_latex(rival.steps[position].relation)
            return Judgement(Verdict.UNDECIDED, f"ambiguous: false as read, but true if it means `{other}`")
    return judgement


def _explained(
    result: Result,
    steps: Sequence[Claim],
    position: int,
    sides: Sequence[int],
    latex: str,
    assume: Sequence[str],
    settings: Settings,
) -> Result:
    from verify.engine.hypotheses import missing_hypothesis
    from verify.repair.search import find_repairs

    def reread(edits: Sequence[Edit]) -> Claim | None:
        try:
            edited = read_formula(apply_edits(latex, edits), assume).steps
        except Unreadable:
            return None
        return edited[position] if len(edited) == len(steps) else None

    claim = steps[position]
    if hypothesis := missing_hypothesis(claim, settings):
        needs = tuple(map(to_latex, hypothesis))
        result = replace(result, conditions=needs, why="it holds if " + " and ".join(f"`{n}`" for n in needs))
    try:
        search = partial(find_repairs, sides=sides, most=1)
        repairs = guarded(settings.timeout, search, claim, latex, reread, settings.seed)
    except Abandoned:
        return result
    if not repairs:
        return result
    edits = repairs[0].edits
    return replace(
        result,
        correction=apply_edits(latex, edits),
        hint=repairs[0].hint,
        why=result.why or f"with this change the step is {judge(repairs[0].claim, settings).verdict}",
        edits=edits,
        **_place(latex, edits[0].start, edits[0].end, claim.right.end),
    )


def _place(latex: str, start: int, end: int, side_end: int) -> dict[str, Any]:
    start = max(start, 0)
    line = latex.count("\n", 0, start) + 1
    return {
        "line": line,
        "end_line": max(line, latex.count("\n", 0, max(side_end, 0)) + 1),
        "column": start - latex.rfind("\n", 0, start),
        "excerpt": Excerpt(1, latex, start, max(end, start)),
    }
