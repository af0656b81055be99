"""What every view is given: a stream of steps and problems, and how to show them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from verify.core.results import FINDINGS, Problem, Report, Result, Verdict

if TYPE_CHECKING:
    from verify.documents.readers.blocks import Document

UNCHECKED = frozenset({Verdict.UNDECIDED, Verdict.UNREAD})
FAULTS = FINDINGS | {Verdict.CONDITIONAL}
_MACROS_NAMED = 5
_COUNT_ORDER = ("proved", "tested", "refuted", "slip", "conditional", "premise", "undecided", "unread")


class Step(NamedTuple):
    """A result, and what it means for the exit status."""

    result: Result
    fails: bool = False
    baselined: bool = False

    @property
    def needs_attention(self) -> bool:
        return self.fails or (self.result.verdict in FAULTS and not self.baselined)


Event = Step | Problem


@dataclass(frozen=True, slots=True)
class View:
    command: str
    verbosity: int = 0
    colour: bool = False
    suspects: bool = False
    documents: Callable[[str], Document] | None = None  # reads a file again, for a view that shows its text


@dataclass(slots=True)
class Tally:
    """Running counts, so that a view can sum up a stream without keeping it."""

    verdicts: Counter[str] = field(default_factory=Counter)
    failures: int = 0
    baselined: int = 0
    errors: int = 0
    warnings: int = 0
    perturbations: Counter[bool] = field(default_factory=Counter)
    unknown_macros: Counter[str] = field(default_factory=Counter)  # how many unchecked steps use each

    def add(self, event: Event) -> None:
        if isinstance(event, Problem):
            self.errors += event.fatal
            self.warnings += not event.fatal
        else:
            self.verdicts[event.result.verdict] += 1
            self.failures += event.fails
            self.baselined += event.baselined
            self.perturbations.update(event.result.perturbations)
            if event.result.verdict in UNCHECKED:
                self.unknown_macros.update(event.result.unknown_macros)

    @property
    def counts(self) -> dict[str, int]:
        return {verdict: self.verdicts[verdict] for verdict in _COUNT_ORDER if self.verdicts[verdict]}

    @property
    def missing_macros(self) -> str:
        """Names the undefined macros that cost the most steps, and how to supply them; empty if none does."""
        ranked = sorted(self.unknown_macros.items(), key=lambda item: (-item[1], item[0]))
        listed = ", ".join(f"{name} ({plural(count, 'step')})" for name, count in ranked[:_MACROS_NAMED])
        more = f" and {len(ranked) - _MACROS_NAMED} more" if len(ranked) > _MACROS_NAMED else ""
        advice = "Name a file that defines them with --macros FILE, or under `macros` in verify.toml."
        return f"Undefined macros: {listed}{more}. {advice}" if ranked else ""

    def __str__(self) -> str:
        counts = ", ".join(count_verdict(count, verdict) for verdict, count in self.counts.items())
        parts = [plural(self.verdicts.total(), "step") + (f": {counts}" if counts else "")]
        if self.perturbations:
            parts.append(f"{self.perturbations[True]} of {self.perturbations.total()} perturbations refuted")
        if self.baselined:
            parts.append(f"{self.baselined} in the baseline")
        if self.errors:
            parts.append(f"{plural(self.errors, 'input')} could not be checked")
        if self.warnings:
            parts.append(plural(self.warnings, "warning"))
        return "; ".join(parts)


def contents(reports: Iterable[Report]) -> Iterator[Result | Problem]:
    for report in reports:
        yield from report.problems
        yield from report.results


def gather(events: Iterable[Event]) -> tuple[list[Step], list[Problem], Tally]:
    """The whole stream, for the views that open with the counts."""
    steps: list[Step] = []
    problems: list[Problem] = []
    tally = Tally()
    for event in events:
        tally.add(event)
        if isinstance(event, Problem):
            problems.append(event)
        else:
            steps.append(event)
    return steps, problems, tally


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def count_verdict(count: int, verdict: str) -> str:
    return plural(count, verdict) if verdict in {"slip", "premise"} else f"{count} {verdict}"
