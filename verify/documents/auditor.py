"""Audits documents, on as many processes as there are cores."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any, Protocol

from verify.core.claims import Settings
from verify.core.results import Problem, Report
from verify.documents.loading import find_documents, read_document
from verify.documents.options import Options
from verify.documents.parts import Checked, Part, check_part
from verify.documents.results import in_order
from verify.engine.limits import Abandoned
from verify.engine.workers import job_count, run_tasks

SMALLEST_PART = 8_000  # bytes
PARTS_AHEAD = 3  # for each job: a part is no more than this share of what is left, so that all end together


class Store(Protocol):
    """Keeps the step cache of each document from one audit to the next."""

    def load(self, path: str) -> Sequence[bytes]: ...

    def save(self, path: str, dumps: Sequence[bytes]) -> None: ...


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
    options = Options(Settings(**settings), tuple(macros), imaginary_unit, str(log_base))
    reports = [report for report, _ in audit_documents(files, options)]
    return Report(
        tuple(result for report in reports for result in report.results),
        tuple(problem for report in reports for problem in report.problems),
    )


def audit_documents(
    paths: Sequence[str], options: Options, store: Store | None = None
) -> Iterator[tuple[Report, tuple[str, ...]]]:
    """For each file in turn, its report and the other files that the report depends on."""
    options = replace(options, run=os.urandom(8))
    plans = list(_plans(paths, options))

    def parts() -> Iterator[Part]:
        for path, plan in zip(paths, plans, strict=True):
            if isinstance(plan, list):
                memory = store.load(path) if store and path != "-" else None
                yield from (replace(part, memory=memory) for part in plan)

    answers = run_tasks(check_part, parts(), options.settings)
    for path, plan in zip(paths, plans, strict=True):
        if isinstance(plan, list):
            checked = list(islice(answers, len(plan)))
            if store and (
                dumps := [each.memory for each in checked if isinstance(each, Checked) and each.memory]
            ):
                store.save(path, dumps)
            yield joined(path, checked)
        else:
            yield Report((), plan), ()
    next(answers, None)  # lets the workers go


def _plans(paths: Sequence[str], options: Options) -> Iterator[list[Part] | tuple[Problem, ...]]:
    """For each file, its parts, or why it has none."""
    # Standard input can be read once, and only by this process.
    piped = read_document("-", options.macros) if "-" in paths else None
    text = piped.source.stored if piped else None
    lengths = [len(text or "") if path == "-" else _length(path) for path in paths]
    left, jobs = sum(lengths), job_count(options.settings)
    for path, length in zip(paths, lengths, strict=True):
        if piped and path == "-" and any(problem.fatal for problem in piped.problems):
            yield piped.problems
            continue
        cuts = [0]
        while jobs > 1:
            cut = cuts[-1] + max(SMALLEST_PART, (left - cuts[-1]) // (PARTS_AHEAD * jobs))
            if cut + SMALLEST_PART > length:
                break
            cuts.append(cut)
        shares = pairwise([*[cut / max(length, 1) for cut in cuts], 1])
        yield [Part(path, text if path == "-" else None, *share, options) for share in shares]
        left -= length


def _length(path: str) -> int:
    return os.path.getsize(path) if os.path.isfile(path) else 0


def joined(path: str, answers: Sequence[Checked | Abandoned]) -> tuple[Report, tuple[str, ...]]:
    """The report on a document from the answers for its parts, and the other files that it depends on."""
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
