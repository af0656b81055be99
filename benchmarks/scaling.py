"""Ten times the input should take about ten times as long, in little more memory."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import samples
from benchmarks.measuring import VERIFY, Goal, duration, measure, memory_goal, table

MAX_GROWTH = 15
_AUDIT, _BATCH = ("audit",), ("check", "--batch")
# What grows, its usual size, the command, and how to make an input of a given size.
_DIMENSIONS = (
    ("files", 10, _AUDIT, samples.book),
    ("steps in a file", 300, _AUDIT, samples.written(samples.chapter, ".md")),
    ("definitions on a page", 100, _AUDIT, samples.written(samples.definitions, ".md")),
    ("terms in a formula", 20, _BATCH, samples.written(partial(samples.batch, 100), ".jsonl")),
    ("lines in a batch", 10_000, _BATCH, samples.written(samples.batch, ".jsonl")),
)


def tenfold(scratch: Path) -> list[Goal]:
    goals: list[Goal] = []

    def rows() -> Iterator[tuple[object, ...]]:
        for number, (name, size, command, make) in enumerate(_DIMENSIONS):
            inputs = [
                make(scratch / f"scaling-{number}-{count}", count) for count in (size // 10, size, 10 * size)
            ]
            least, usual, large = (
                measure([*VERIFY, *command, path, "--jobs", 1, "--no-cache", "--format", "json"], scratch)
                for path in inputs
            )
            # The least run stands for start-up: if time is linear, these differences are as 10 to 1.
            growth = (large.cpu - usual.cpu) / max(usual.cpu - least.cpu, 1e-3)
            goals.append(Goal(f"ten times the {name}: growth of time", growth, MAX_GROWTH, at_most=True))
            goals.append(memory_goal(f"ten times the {name}", [large]))
            yield (
                name,
                size,
                duration(usual.cpu),
                duration(large.cpu),
                f"{growth:.1f}",
                round(large.megabytes),
            )

    table("Ten times the size", ("Input", "Usual size", "CPU", "CPU, ten times", "Growth", "Peak MB"), rows())
    return goals
