"""Which results fail a run."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from verify.core.results import Result
from verify.report.events import UNCHECKED

# Each level also fails on those before it, so that asking for more can never let a false step through.
_LEVELS = ("refuted", "slip", "conditional", "unread", "undecided", "tested")
FAIL_ON = (*_LEVELS, "warning", "never")
_DEFAULTS = {"audit": ("slip",), "check": ("undecided",), "batch": ("undecided",), "run": ()}


@dataclass(frozen=True, slots=True)
class Gate:
    verdicts: tuple[str, ...]
    warnings: bool
    surprises: bool  # a step that is not as its derivation, or a `verify: claim`, declares
    lenient: bool  # … unless it was merely left open

    def fails(self, result: Result) -> bool:
        surprising = not result.as_declared and not (self.lenient and result.verdict in UNCHECKED)
        return result.verdict in self.verdicts or (self.surprises and surprising)


def gate_for(command: str, fail_on: Sequence[str] = ()) -> Gate:
    if "never" in fail_on:
        return Gate((), warnings=False, surprises=False, lenient=True)
    chosen = any(level in _LEVELS for level in fail_on)
    levels = [*fail_on, *(() if chosen else _DEFAULTS[command])]
    depth = max((_LEVELS.index(level) + 1 for level in levels if level in _LEVELS), default=0)
    # A malformed line of a batch is a formula that was never checked.
    warnings = "warning" in levels or command == "batch"
    return Gate(_LEVELS[:depth], warnings, surprises=True, lenient=chosen and command != "audit")
