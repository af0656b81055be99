"""`verify audit`: its cost for a step, its use of two cores and of the cache, and every way to call it."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.measuring import VERIFY, Cost, Goal, duration, measure, memory_goal, table

FORMATS = ("text", "json", "markdown", "html", "sarif", "junit", "github")
_HEADER = ("Run", "CPU", "Elapsed", "Peak MB")


def _row(name: str, cost: Cost) -> tuple[object, ...]:
    return name, duration(cost.cpu), duration(cost.elapsed), round(cost.megabytes)


def longest_of(paths: Sequence[Path]) -> Path:
    return max(paths, key=lambda path: path.stat().st_size)


def audit(paths: Sequence[Path], scratch: Path, peer: Cost | None, peer_formulas: int) -> list[Goal]:
    """`peer` is what Math-Verify spent on so many formulas."""
    longest = longest_of(paths)
    command = (*VERIFY, "audit", *paths)
    costs: dict[str, Cost] = {}

    def rows() -> Iterator[tuple[object, ...]]:
        for name, words, cores in (
            ("one core", (*command, "--no-cache", "--format", "json"), 1),
            ("two cores, cold cache", command, 2),
            ("two cores, warm cache", command, 2),
            ("longest file, one core", (*VERIFY, "audit", longest, "--no-cache"), 1),
            ("longest file, two cores", (*VERIFY, "audit", longest, "--no-cache"), 2),
        ):
            costs[name] = measure([*words, "--jobs", cores], scratch, cores=cores)
            yield _row(name, costs[name])
        # These read the warm cache, so they time the output alone.
        for form in FORMATS:
            costs[form] = measure([*command, "--format", form], scratch)
            yield _row(f"`--format {form}`, warm cache", costs[form])

    table(f"Auditing {len(paths)} documents", _HEADER, rows())
    steps = len(json.loads(costs["one core"].output.read_text("utf-8"))["results"])
    one, cold, warm, long_one, long_two = list(costs.values())[:5]
    print(f"\n{steps:,} steps, at {duration(one.cpu / max(steps, 1))} of CPU time each.")
    goals = [
        Goal("audit: speed of two cores over one", one.elapsed / cold.elapsed, 1.7),
        Goal("audit, longest file: speed of two cores over one", long_one.elapsed / long_two.elapsed, 1.7),
        Goal("audit: cold time over warm", cold.elapsed / warm.elapsed, 20),
        memory_goal("audit", costs.values()),
    ]
    if peer:
        ratio = (peer.cpu / peer_formulas) / (one.cpu / max(steps, 1))
        goals.append(Goal("audit: Math-Verify's time for a formula over ours for a step", ratio, 10))
        goals.append(
            Goal("audit: Math-Verify's whole run over ours on two cores", peer.cpu / cold.elapsed, 1)
        )
    return goals
