"""Audits texts that are in no file. Such a text can make us open none: `\\input` is not followed."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from verify.core.claims import Settings
from verify.core.results import Problem, Report
from verify.documents.options import Options
from verify.documents.readers.formats import Format, format_named
from verify.engine.batches import numbered, read_entry
from verify.engine.limits import Abandoned
from verify.engine.workers import run_task, run_tasks


def audit_text(
    text: str,
    format: str = "markdown",
    *,
    name: str = "<text>",
    macros: Sequence[str] = (),
    imaginary_unit: str = "i",
    log_base: str = "e",
    **settings: Any,
) -> Report:
    """Check a text as `audit` would check a file that holds it. Each result has `name` as its path.

    `format` is the name of a format, such as "markdown" or "latex", or a file ending, such as "tex".
    `settings` are `seed`, `timeout` (CPU seconds for a step) and `prove` (try SymPy as well).
    """
    if not isinstance(text, str):
        raise TypeError(f"the text must be a string, not {type(text).__name__}")
    options = Options(Settings(**settings), tuple(macros), imaginary_unit, str(log_base), run=os.urandom(8))
    task = partial(_audit, name, form=format_named(format), options=options)
    report = run_task(task, text, options.settings)
    return _refused(name, 1, f"not checked: {report}") if isinstance(report, Abandoned) else report


def audit_batch(lines: Iterable[str], path: str, options: Options) -> Iterator[Report]:
    """A report for each line of JSON, in order. Only the lines that the workers are busy with are kept."""
    waiting: deque[int] = deque()

    def entries() -> Iterator[tuple[int, str]]:
        for number, line in numbered(lines):
            waiting.append(number)
            yield number, line

    task = partial(_audit_line, path, options=replace(options, run=os.urandom(8)))
    for answer in run_tasks(task, entries(), options.settings):
        number = waiting.popleft()
        yield _refused(path, number, f"not checked: {answer}") if isinstance(answer, Abandoned) else answer


def _audit_line(path: str, line: tuple[int, str], options: Options) -> Report:
    entry = read_entry(path, *line, "text")
    if isinstance(entry, Problem):
        return Report((), (replace(entry, fatal=True),))
    try:
        form = format_named(entry.get("format") or "markdown")
    except ValueError as error:
        return _refused(path, line[0], str(error))
    return _audit(str(entry["id"]), entry["text"], form, options)


def _audit(name: str, text: str, form: Format, options: Options) -> Report:
    """Runs in the worker, which alone has to import the checker."""
    from verify.documents.auditor import joined
    from verify.documents.parts import Part, check_part

    if len(text) > form.max_bytes:
        return _refused(name, 1, f"is longer than the limit of {form.max_bytes:,} characters")
    return joined(name, [check_part(Part(name, text, 0, 1, options, form.name))])[0]


def _refused(path: str, line: int, message: str) -> Report:
    return Report((), (Problem(path, line, message, fatal=True),))
