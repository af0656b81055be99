"""Runs a command in a process of its own, and says what it cost."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VERIFY = (sys.executable, "-m", "verify")


class Unavailable(Exception):
    """A measurement cannot be made here."""


@dataclass(frozen=True)
class Cost:
    """CPU seconds are those of the process and its workers; `megabytes` is the peak of the largest."""

    cpu: float
    elapsed: float
    megabytes: float
    output: Path
    status: int

    def lines(self) -> list[str]:
        return self.output.read_text("utf-8").splitlines()


def measure(
    command: Sequence[object], scratch: Path, given: str = "", cores: int = 1, root: Path = ROOT
) -> Cost:
    """Run in `scratch`, which also holds the cache, on so many cores where the system can say so.

    The package is imported from the folder `root`.
    """

    def pin() -> None:
        if sys.platform == "linux":
            os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-cores:])

    environment = {**os.environ, "PYTHONPATH": str(root), "VERIFY_CACHE_DIR": str(scratch / "cache")}
    descriptor, output = tempfile.mkstemp(dir=scratch, suffix=".out")
    with tempfile.TemporaryFile("w+", encoding="utf-8") as source, tempfile.TemporaryFile() as errors:
        source.write(given)
        source.seek(0)
        words = list(map(str, command))
        started = time.perf_counter()
        process = subprocess.Popen(
            words,
            stdin=source,
            stdout=descriptor,
            stderr=errors,
            cwd=scratch,
            env=environment,
            preexec_fn=pin,
        )
        _, status, usage = os.wait4(process.pid, 0)
        elapsed = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        os.close(descriptor)
        errors.seek(0)
        complaint = errors.read().decode(errors="replace")
    if process.returncode not in (0, 1) or "Traceback" in complaint:
        raise Unavailable(f"`{' '.join(words)}` ended with status {process.returncode}: {complaint[-600:]}")
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return Cost(usage.ru_utime + usage.ru_stime, elapsed, kilobytes / 1024, Path(output), process.returncode)


def quickest(command: Sequence[object], scratch: Path, given: str = "", times: int = 3) -> Cost:
    """For commands so short that noise would decide."""
    return min((measure(command, scratch, given) for _ in range(times)), key=lambda cost: cost.cpu)


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is measured."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.{0 if seconds >= 0.1 else 2}f} ms"


@dataclass(frozen=True)
class Goal:
    """A measured ratio or size, and the bound that it must keep."""

    name: str
    value: float
    bound: float
    at_most: bool = False

    @property
    def met(self) -> bool:
        return self.value <= self.bound if self.at_most else self.value >= self.bound


def memory_goal(name: str, costs: Iterable[Cost]) -> Goal:
    return Goal(f"{name}: peak MB of one process", max(cost.megabytes for cost in costs), 500, at_most=True)
