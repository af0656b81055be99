"""Audits documents, on as many processes as there are cores."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from verify.core.claims import Settings
from verify.core.results import Problem, Report
from verify.engine.limits import Abandoned
from verify.engine.workers import job_count, run_tasks
from verify.notes.documents import find_documents, read_document
from verify.notes.parts import Checked, Options, Part, check_part
from verify.notes.results import in_order

PART_BYTES = 40_000  # a file is shared out only if each process gets at least this much of it


def audit(
    *paths: str | os.PathLike[str],
    macros: Sequence[str] = (),
    imaginary_unit: str = "i",
    log_base: str = "e",
    **settings: Any,
) -> Report:
    """Check these documents, and those in these folders, as they are.

    `settings` are `seed`, `timeout` (CPU seconds for a step), `jobs` and `prove` (try SymPy as well).
    """
    files = find_documents([os.fspath(path) for path in paths or ["."]])
    audited = audit_documents(
        files, Settings(**settings), macros=macros, imaginary_unit=imaginary_unit, log_base=log_base
    )
    reports = [report for report, _ in audited]
    return Report(
        tuple(result for report in reports for result in report.results),
        tuple(problem for report in reports for problem in report.problems),
    )


def audit_documents(
    paths: Sequence[str],
    settings: Settings,
    *,
    macros: Sequence[str] = (),
    imaginary_unit: str = "i",
    log_base: str = "e",
) -> Iterator[tuple[Report, tuple[str, ...]]]:
    """For each file in turn, its report and the other files that the report depends on."""
    options = Options(settings, tuple(macros), imaginary_unit, str(log_base))
    plans = [_parts(path, options) for path in paths]
    answers = run_tasks(
        check_part, (part for plan in plans if isinstance(plan, list) for part in plan), settings
    )
    for path, plan in zip(paths, plans, strict=True):
        if isinstance(plan, list):
            yield _joined(path, list(islice(answers, len(plan))))
        else:
            yield Report((), plan), ()
    next(answers, None)  # lets the workers go


def _parts(path: str, options: Options) -> list[Part] | tuple[Problem, ...]:
    if path == "-":
        # Standard input can be read once, and only by this process.
        document = read_document(path, options.macros)
        if any(problem.fatal for problem in document.problems):
            return document.problems
        text, length = document.source.stored, len(document.source.stored)
    else:
        text, length = None, os.path.getsize(path) if os.path.isfile(path) else 0
    jobs = job_count(options.settings)
    count = max(1, min(length // PART_BYTES, 3 * jobs if jobs > 1 else 1))
    return [Part(path, text, number, count, options) for number in range(count)]


def _joined(path: str, answers: Sequence[Checked | Abandoned]) -> tuple[Report, tuple[str, ...]]:
    parts = [answer for answer in answers if isinstance(answer, Checked)]
    lost = [
        Problem(path, 1, f"not checked: {each}", fatal=True)
        for each in answers
        if isinstance(each, Abandoned)
    ]
    # A comment is unused only if no part had a use for it.
    unused = Counter(problem for part in parts for problem in part.unused_ignores)
    problems = [problem for part in parts for problem in part.problems]
    problems += [problem for problem, count in unused.items() if count == len(answers)]
    problems = sorted(dict.fromkeys(problems + lost), key=lambda problem: (problem.line, problem.column))
    results = in_order(placed for part in parts for placed in part.results)
    return Report(tuple(results), tuple(problems)), parts[0].dependencies if parts else ()
