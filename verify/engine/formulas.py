"""Checks formulas that stand alone, with no document around them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from verify.core.claims import Settings
from verify.core.results import CONFIRMED, Problem, Report, Result, Verdict
from verify.engine.batches import numbered, read_entry
from verify.engine.limits import Abandoned
from verify.engine.workers import run_task, run_tasks

LINES_IN_A_TASK = 16

_SEVERITY = list(Verdict).index


def check(latex: str, assume: str | Iterable[str] = (), **settings: Any) -> Result:
    """The verdict on a relation or chain, taken as an identity; a chain takes its worst step.

    `settings` are `seed`, `timeout` (CPU seconds for a step) and `prove` (try SymPy as well).
    """
    assumptions = (assume,) if isinstance(assume, str) else tuple(assume)
    if not all(isinstance(text, str) for text in (latex, *assumptions)):
        raise TypeError("the formula and its assumptions must be LaTeX strings; `sympy.latex` writes one")
    return _worst(_ask(latex, assumptions, Settings(**settings), plots=False))


def check_formula(latex: str, assume: Sequence[str], settings: Settings) -> Report:
    """A result for every step."""
    return Report(tuple(_ask(latex, tuple(assume), settings, plots=True)))


def _ask(latex: str, assume: tuple[str, ...], settings: Settings, plots: bool) -> list[Result]:
    results = run_task(_steps, (latex, assume, settings, plots), settings)
    if isinstance(results, Abandoned):
        from verify.engine.steps import Question, given_up

        return [given_up(Question(latex, assume, settings), results)]
    return results


def _steps(question: tuple[str, tuple[str, ...], Settings, bool]) -> list[Result]:
    """Runs in the worker, which alone has to import the checker."""
    from verify.engine.steps import Question, check_steps

    return check_steps(Question(*question))


def check_batch(lines: Iterable[str], path: str, settings: Settings) -> Iterator[Result | Problem]:
    """One result for each line of JSON, or a problem where a line is malformed."""
    remaining = numbered(lines)
    tasks = iter(lambda: list(islice(remaining, LINES_IN_A_TASK)), [])
    for answers in run_tasks(partial(_lines, path=path, settings=settings), tasks, settings):
        if isinstance(answers, Abandoned):
            yield Problem(path, 1, f"some lines were not checked: {answers}", fatal=True)
        else:
            yield from answers


def _lines(lines: list[tuple[int, str]], path: str, settings: Settings) -> list[Result | Problem]:
    return [_line(number, line, path, settings) for number, line in lines]


def _line(number: int, line: str, path: str, settings: Settings) -> Result | Problem:
    entry = read_entry(path, number, line, "latex")
    if isinstance(entry, Problem):
        return entry
    assume = entry.get("assume") or []
    assume = [assume] if isinstance(assume, str) else assume
    if not isinstance(assume, list) or not all(isinstance(each, str) for each in assume):
        return Problem(path, number, '"assume" must be a string or a list of strings')
    result = _worst(_steps((entry["latex"], tuple(assume), settings, False)))
    excerpt = result.excerpt and replace(result.excerpt, line=number)
    # The edits are offsets into the formula, not into this file.
    return replace(result, id=entry["id"], path=path, line=number, end_line=number, excerpt=excerpt, edits=())


def _worst(results: Sequence[Result]) -> Result:
    worst = max(results, key=lambda result: _SEVERITY(result.verdict))
    if len(results) == 1 or worst.verdict not in CONFIRMED:
        return worst
    return replace(worst, conditions=tuple(dict.fromkeys(c for result in results for c in result.conditions)))
