"""Derivations and documents as pytest's collectors and tests."""

from __future__ import annotations

import os
from abc import abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from verify.core.claims import Settings
from verify.core.results import Problem, Report
from verify.documents.loading import find_documents
from verify.project.checks import audit_files, run_derivations
from verify.project.config import Configs
from verify.project.files import Refusal
from verify.project.policy import Policy, Rules
from verify.report.events import View, contents, gather
from verify.report.formats import text
from verify.report.wording import problem_line

_PROJECT = pytest.StashKey[Configs]()
_REPORTS = pytest.StashKey[dict[Path, Report]]()
_STREAMS = pytest.StashKey[dict[type, Iterator[tuple[Path, Report]]]]()


def selected_documents(config: pytest.Config) -> frozenset[Path]:
    """What `verify audit` would check, given the paths that pytest was."""
    paths = [argument.partition("::")[0] for argument in config.args]
    configs = config.stash[_PROJECT] = Configs()
    try:
        found = find_documents([path for path in paths if not path.endswith(".py")], configs.skips)
    except Refusal as refusal:
        raise pytest.UsageError(problem_line(refusal.problem)) from None
    return frozenset(Path(os.path.abspath(path)) for path in found)


class DocumentFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield DocumentItem.from_parent(self, name="audit", line=1)


class DerivationFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from verify.derive.planning.loading import list_derivations

        names, problems = list_derivations(os.path.relpath(self.path), Settings().timeout)
        if problems:
            raise self.CollectError("\n".join(map(problem_line, problems)))
        for name, line in names:
            yield DerivationItem.from_parent(self, name=name, line=line)


class _Item(pytest.Item):
    def __init__(self, *, line: int, **options: Any) -> None:
        super().__init__(**options)
        self.line = line
        self.funcargs: dict[str, object] = {}  # some plugins take every test for a function

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line - 1, f"[verify] {self.nodeid}"

    @abstractmethod
    def check(self, files: list[str], settings: Settings, cache: bool) -> Iterator[Report]: ...

    def report(self) -> Report:
        """The report on this test's file. All selected files of its kind are checked in one shared run."""
        # Under xdist a process does not know which tests it will be given, and the cores are already shared.
        alone = hasattr(self.config, "workerinput")
        reports = self.config.stash.setdefault(_REPORTS, {})
        streams = self.config.stash.setdefault(_STREAMS, {})
        while self.path not in reports:
            if checked := next(streams.get(type(self), iter(())), None):
                reports[checked[0]] = checked[1]
                continue
            alike = [] if alone else [item.path for item in self.session.items if type(item) is type(self)]
            paths = [path for path in dict.fromkeys([self.path, *alike]) if path not in reports]
            cache = not self.config.getoption("verify_no_cache")
            stream = self.check(list(map(os.path.relpath, paths)), Settings(jobs=1 if alone else 0), cache)
            streams[type(self)] = zip(paths, stream, strict=True)
        return reports[self.path]


class DocumentItem(_Item):
    def check(self, files: list[str], settings: Settings, cache: bool) -> Iterator[Report]:
        return audit_files(files, self.config.stash[_PROJECT], settings, cache)

    def runtest(self) -> None:
        _conclude(self.report(), self.config.stash[_PROJECT].rules(str(self.path)), "audit")


class DerivationItem(_Item):
    def check(self, files: list[str], settings: Settings, cache: bool) -> Iterator[Report]:
        return run_derivations(files, settings, cache=cache)

    def runtest(self) -> None:
        report = self.report()
        results = tuple(result for result in report if result.derivation == self.name)
        # A derivation that was refused has no results, and is explained among the file's problems.
        problems = () if results else (*report.problems, Problem("", 1, "no step was checked", fatal=True))
        _conclude(Report(results, problems), ((), None), "run")


def _conclude(report: Report, rules: Rules, command: str) -> None:
    try:
        policy = Policy(command, lambda path: rules)
    except Refusal as refusal:
        pytest.fail(problem_line(refusal.problem), pytrace=False)
    events = list(policy.weigh(contents([report])))
    _, problems, tally = gather(events)
    if policy.exit_status(tally):
        complaints = [f"{problem_line(problem)}\n" for problem in problems]
        pytest.fail("".join([*complaints, *text.render(events, View(command))]), pytrace=False)
