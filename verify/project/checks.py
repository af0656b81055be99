"""Checking a project's files, through the cache when it is on. The checkers load only if they are needed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from verify.core.claims import Settings
from verify.core.results import Report
from verify.documents.options import Options
from verify.project.cache import Checked, Checker, StepStore, cached_reports
from verify.project.config import Configs


def audit_files(files: Sequence[str], configs: Configs, settings: Settings, cache: bool) -> Iterator[Report]:
    """A report for each file in order, under its own configuration."""
    for options, group in groupby(files, lambda file: configs.of(file).options(settings)):
        yield from _reports(
            list(group),
            partial(_audit, options, cache),
            replace(options, settings=Settings()),
            settings,
            cache,
        )


def _audit(options: Options, cache: bool, paths: Sequence[str]) -> Checked:
    from verify.documents.auditor import audit_documents

    for report, depends in audit_documents(paths, options, StepStore() if cache else None):
        yield report, (*depends, *options.macros)


def run_derivations(
    files: Sequence[str],
    settings: Settings,
    *,
    cache: bool,
    keyword: str | None = None,
    notes: str | None = None,
    mutate: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Iterator[Report]:
    settings = replace(settings, prove=True)

    def check(paths: Sequence[str]) -> Checked:
        from verify.derive.runner import run_files

        return run_files(paths, settings, keyword=keyword, notes=notes, mutate=mutate, progress=progress)

    return _reports(files, check, ("run", keyword, notes, mutate), settings, cache)


def _reports(
    files: Sequence[str], check: Checker, options: object, settings: Settings, cache: bool
) -> Iterator[Report]:
    if cache:
        return cached_reports(files, (options, replace(settings, jobs=0)), check)
    return (report for report, _ in check(files))
