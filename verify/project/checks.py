"""Checking a project's files, through the cache when it is on. The checkers load only if they are needed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from verify.core.claims import Settings
from verify.core.results import Report
from verify.project.cache import Checked, Checker, cached_reports
from verify.project.config import Config


def audit_files(files: Sequence[str], config: Config, settings: Settings, cache: bool) -> Iterator[Report]:
    def check(paths: Sequence[str]) -> Checked:
        from verify.documents.auditor import audit_documents

        for report, depends in audit_documents(
            paths,
            settings,
            macros=config.macros,
            imaginary_unit=config.imaginary_unit,
            log_base=config.log_base,
        ):
            yield report, (*depends, *config.macros)

    options = ("audit", tuple(config.macros), config.imaginary_unit, config.log_base)
    return _reports(files, check, options, settings, cache)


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
