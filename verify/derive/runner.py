"""Checks files of derivations: loads them, then judges their steps, both on workers that can be killed."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from verify.core.claims import Settings
from verify.core.results import CONFIRMED, Problem, Report, Result, Verdict
from verify.derive.conditions import POSITIVE_PROBABILITIES, Condition
from verify.derive.judging.checker import Outcome, Task, abandoned, check
from verify.derive.judging.steps import UNTESTED, WHERE_DEFINED
from verify.derive.language.citations import drift
from verify.derive.planning.loading import Loaded, load, shown
from verify.derive.plans import Derivation, Key, LemmaStatus
from verify.engine.limits import Abandoned
from verify.engine.workers import run_tasks


def run(
    *paths: str | os.PathLike[str],
    keyword: str | None = None,
    notes: str | os.PathLike[str] | None = None,
    mutate: bool = False,
    **settings: Any,
) -> Report:
    """Check the derivations in these files and folders; `settings` are `seed`, `timeout` and `jobs`."""
    given = [os.fspath(path) for path in paths] or ["derivations"]
    stream = run_files(
        find_derivations(given), Settings(**settings), keyword=keyword, notes=notes, mutate=mutate
    )
    reports = [report for report, _ in stream]
    results = tuple(result for report in reports for result in report.results)
    problems = tuple(problem for report in reports for problem in report.problems)
    matching = f"matches `{keyword}`" if keyword else "was found"
    nothing = Problem(given[0], 1, f"no derivation {matching}", fatal=True)
    return Report(results, problems if results or problems else (nothing,))


def find_derivations(paths: Sequence[str]) -> list[str]:
    """Python files, each once. In a folder, names that start with `.` or `_` are passed over."""
    found: dict[str, str] = {}
    for path in paths:
        files = sorted(Path(path).rglob("*.py")) if os.path.isdir(path) else [Path(path)]
        for file in files:
            if not any(part.startswith((".", "_")) for part in file.relative_to(path).parts):
                found.setdefault(os.path.realpath(file), str(file))
    return list(found.values())


def load_files(files: Sequence[str], settings: Settings, keyword: str | None = None) -> list[Loaded]:
    # Importing SymPy takes longer than loading dozens of files, so one worker does them all.
    tasks = [(file, keyword, settings.timeout) for file in files]
    answers = run_tasks(load, tasks, replace(settings, jobs=1), isolated=True)
    return [
        Loaded(problems=(Problem(file, 1, f"it could not be loaded: {answer}", fatal=True),))
        if isinstance(answer, Abandoned)
        else answer
        for file, answer in zip(files, answers, strict=True)
    ]


def run_files(
    files: Sequence[str],
    settings: Settings,
    *,
    keyword: str | None = None,
    notes: str | os.PathLike[str] | None = None,
    mutate: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Iterator[tuple[Report, tuple[str, ...]]]:
    """A report for each file, in order, with the files that it depends on."""
    settings = replace(settings, prove=True)
    loads = load_files(files, settings, keyword)
    plans = {derivation.key: derivation for loaded in loads for derivation in loaded.derivations}
    tasks = [Task(derivation, settings, mutate) for derivation in plans.values()]
    known, read = _Results(), cache(_read_note)
    done, total = 0, sum(len(derivation.steps) for derivation in plans.values())
    with closing(run_tasks(check, tasks, settings, isolated=True)) as answers:  # type: ignore[type-var]
        pending = zip(tasks, answers, strict=True)
        for file, loaded in zip(files, loads, strict=True):
            while not all(derivation.key in known.outcomes for derivation in loaded.derivations):
                task, answer = next(pending)
                known.enter(task, answer)
                done += len(task.derivation.steps)
                if progress:
                    progress(done, total)
            outcomes = [known.outcomes[key] for key in loaded.selected]
            results = [
                replace(r, path=shown(r.path, file)) for outcome in outcomes for r, _ in outcome.results
            ]
            problems = [replace(o.problem, path=shown(o.problem.path, file)) for o in outcomes if o.problem]
            cited = []
            if notes is not None:
                results = [_against_notes(result, notes, read) for result in results]
                cited = sorted(
                    {os.path.join(notes, s.document) for result in results for s in result.sources}
                )
            yield Report(tuple(results), (*loaded.problems, *problems)), (*loaded.files, *cited)


class _Results:
    """Takes derivations after those that they lean on, and passes on what they inherit from them."""

    def __init__(self) -> None:
        self.outcomes: dict[Key, Outcome] = {}
        self.statuses: dict[Key, LemmaStatus] = {}

    def enter(self, task: Task, answer: Outcome | Abandoned) -> None:
        derivation = task.derivation
        lemmas = {key: self.statuses[key] for key in derivation.uses}
        if weak := {key: lemma for key, lemma in lemmas.items() if lemma.verdict != Verdict.PROVED}:
            # It was checked in parallel with them, in the hope that they would be proved.
            (answer,) = run_tasks(check, [replace(task, weak=weak)], task.settings)
        outcome = abandoned(derivation, str(answer)) if isinstance(answer, Abandoned) else answer
        results = tuple((self._inheriting(result, uses), uses) for result, uses in outcome.results)
        self.outcomes[derivation.key] = replace(outcome, results=results)
        self.statuses[derivation.key] = _status(
            derivation, outcome.verdict, [result for result, _ in results]
        )

    def _inheriting(self, result: Result, uses: tuple[Key, ...]) -> Result:
        lemmas = [self.statuses[key] for key in uses]
        conditions = [lemma.conditions for lemma in lemmas if result.verdict in CONFIRMED]
        return replace(
            result,
            facts=_merged(result.facts, *[lemma.facts for lemma in lemmas]),
            hypotheses=_merged(result.hypotheses, *[lemma.hypotheses for lemma in lemmas]),
            conditions=_merged(result.conditions, *conditions),
        )


def _merged(*lists: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(item for items in lists for item in items))


def _status(derivation: Derivation, verdict: Verdict, results: list[Result]) -> LemmaStatus:
    held = [result for result in results if result.verdict in (*CONFIRMED, Verdict.PREMISE)]
    facts = _merged(*[result.facts for result in results])
    hypotheses = [h for result in held for h in result.hypotheses if h not in derivation.hypotheses]
    hypotheses += derivation.smoothness
    if derivation.kind != "derivation" and derivation.steps and held:
        if derivation.steps[0].statement.has_unknowns:
            domains = (
                r" \text{ for all } " + ", ".join(derivation.hypotheses) if derivation.hypotheses else ""
            )
            hypotheses.append(held[0].statement + domains)
        if derivation.kind == "fact" or held[0].method == UNTESTED:
            facts = (derivation.title,)
        if held[0].method == UNTESTED:
            verdict = Verdict.TESTED  # so whatever leans on it must pass a test of its own
    # Its hypotheses and other conditions are proved wherever it is used.
    unshown = (WHERE_DEFINED, str(Condition(POSITIVE_PROBABILITIES)))
    conditions = [text for text in unshown if any(text in result.conditions for result in held)]
    return LemmaStatus(derivation.quoted_title, verdict, facts, _merged(hypotheses), tuple(conditions))


def _read_note(path: str) -> str | OSError:
    try:
        return Path(path).read_text("utf-8-sig", "replace")
    except OSError as error:
        return error


def _against_notes(
    result: Result, notes: str | os.PathLike[str], read: Callable[[str], str | OSError]
) -> Result:
    for source in result.sources:
        text = read(os.path.join(notes, source.document))
        change = (
            drift(source, text, result.correction)
            if isinstance(text, str)
            else f"it cannot be read ({text.strerror})"
        )
        if change:
            why = f"{source.document}:{source.line}: {change}. {result.why or ''}".rstrip()
            result = replace(result, as_declared=False, why=why)
    return result
