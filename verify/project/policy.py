"""What results mean for the exit status, under the `fail-on` and the baseline of each one's own file."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import groupby
from typing import TYPE_CHECKING, cast

from verify.core.results import Problem, Result
from verify.report.events import UNCHECKED, Event, Step, Tally

if TYPE_CHECKING:
    from verify.project.baseline import Baseline

Rules = tuple[Sequence[str], str | None]  # the levels of `fail-on`, and the baseline

# Each level also fails on those before it, so that asking for more can never let a false step through.
_LEVELS = ("refuted", "slip", "conditional", "unread", "undecided", "tested")
FAIL_ON = (*_LEVELS, "warning", "never")
_DEFAULTS = {"audit": ("slip",), "check": ("undecided",), "batch": ("undecided",), "run": ()}


@dataclass(frozen=True, slots=True)
class Gate:
    """Which results fail a run."""

    verdicts: tuple[str, ...]
    warnings: bool
    surprises: bool  # a step that is not as its derivation, or a `verify: claim`, declares
    lenient: bool  # … unless it was merely left open

    def fails(self, result: Result) -> bool:
        surprising = not result.as_declared and not (self.lenient and result.verdict in UNCHECKED)
        return result.verdict in self.verdicts or (self.surprises and surprising)


def _gate_for(command: str, fail_on: Sequence[str] = ()) -> Gate:
    if "never" in fail_on:
        return Gate((), warnings=False, surprises=False, lenient=True)
    chosen = any(level in _LEVELS for level in fail_on)
    levels = [*fail_on, *(() if chosen else _DEFAULTS[command])]
    depth = max((_LEVELS.index(level) + 1 for level in levels if level in _LEVELS), default=0)
    # A malformed line of a batch is a formula that was never checked.
    warnings = "warning" in levels or command == "batch"
    return Gate(_LEVELS[:depth], warnings, surprises=True, lenient=chosen and command != "audit")


class Policy:
    """Weighs one stream of results. It uses up baseline entries as they match, so it cannot be reused."""

    def __init__(self, command: str, rules_of: Callable[[str], Rules], files: Sequence[str] = ()) -> None:
        """The baselines of `files` are read at once, so that a bad one is refused before a long run."""
        self._rules_of, self._is_audit = rules_of, command == "audit"
        self._gate = cache(partial(_gate_for, command))
        self._baseline = cache(_read_baseline)
        self._fails_on_a_warning = False
        self.files = files
        for file in files or [""]:
            self._baseline(rules_of(file)[1])

    def weigh(self, items: Iterable[Result | Problem]) -> Iterator[Event]:
        """One event for each item, in order. Under a baseline, an audit's come a file at a time."""
        for (file, are_problems), group in groupby(
            items, lambda item: (item.path, isinstance(item, Problem))
        ):
            fail_on, path = self._rules_of(file)
            gate, baseline = self._gate(tuple(fail_on)), self._baseline(path)
            if are_problems:
                self._fails_on_a_warning |= gate.warnings
                yield from cast(Iterable[Problem], group)
                continue
            steps = (Step(result, gate.fails(result)) for result in cast(Iterable[Result], group))
            if baseline is None:
                yield from steps
            elif self._is_audit:
                yield from baseline.excuse(list(steps))
            else:
                yield from (baseline.excuse([step])[0] for step in steps)

    def exit_status(self, tally: Tally) -> int:
        return 2 if tally.errors else 1 if tally.failures or self._fails_on_a_warning else 0


def _read_baseline(path: str | None) -> Baseline | None:
    if path is None:
        return None
    from verify.project.baseline import Baseline

    return Baseline(path)
