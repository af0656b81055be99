"""What results mean for the exit status, under the `fail-on` and the baseline of each one's own file."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import groupby
from typing import TYPE_CHECKING, cast

from verify.core.results import Problem, Result
from verify.project.gate import gate_for
from verify.report.events import Event, Step, Tally

if TYPE_CHECKING:
    from verify.project.baseline import Baseline

Rules = tuple[Sequence[str], str | None]  # the levels of `fail-on`, and the baseline


class Policy:
    """Serves one pass over the results, in which it counts off the entries of the baselines."""

    def __init__(self, command: str, rules_of: Callable[[str], Rules], files: Iterable[str] = ("",)) -> None:
        """The baselines of `files` are read at once, so that a bad one is refused before a long run."""
        self._rules_of, self._is_audit = rules_of, command == "audit"
        self._gate = cache(partial(gate_for, command))
        self._baseline = cache(_read_baseline)
        self._fails_on_a_warning = False
        for file in files:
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
