"""The standard streams, with a progress bar that keeps out of their way."""

from __future__ import annotations

import errno
import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import TextIO, TypeVar

from verify.report.wording import one_line

T = TypeVar("T")

_BAR_WIDTH = 24
_REDRAW_AFTER = 0.1  # seconds


class Console:
    def __init__(self) -> None:
        capable = os.environ.get("TERM") != "dumb"
        self.is_terminal = sys.stdout.isatty()
        self.is_watched = sys.stderr.isatty()
        wanted = bool(os.environ.get("FORCE_COLOR")) or (self.is_terminal and capable)
        self.colour = wanted and not os.environ.get("NO_COLOR")
        self._may_draw = self.is_watched and capable
        self._mid_line = False
        self._drawn_at: float | None = None

    def write(self, text: str) -> None:
        """Part of a report."""
        if self.is_terminal:
            self.erase()
            self._mid_line = not text.endswith("\n")
        _send(sys.stdout, text)

    def say(self, line: str) -> None:
        """A line for the person, apart from the report."""
        self.erase()
        _send(sys.stderr, f"{one_line(line)}\n")

    def ask(self, shown: str, question: str) -> str | None:
        """The person's answer, or None at the end of input. Like `say`, it keeps out of the report."""
        self.erase()
        _send(sys.stderr, f"{shown}{question} ")
        answer = sys.stdin.readline()
        if not (answer and sys.stdin.isatty()):
            _send(sys.stderr, "\n")
        return answer.strip() if answer else None

    def progress(self, unit: str, done: int, total: int | None = None) -> None:
        now = time.monotonic()
        if self._may_draw and not self._mid_line and now - (self._drawn_at or 0) >= _REDRAW_AFTER:
            filled = "━" * (_BAR_WIDTH * done // (total or 1))
            count = f"{filled:·<{_BAR_WIDTH}} {done}/{total}" if total else done
            print(f"\r{count} {unit}\x1b[K", end="", file=sys.stderr, flush=True)
            self._drawn_at = now

    def counting(self, items: Iterable[T], unit: str, total: int | None = None) -> Iterator[T]:
        self.progress(unit, 0, total)
        for done, item in enumerate(items, 1):
            yield item
            self.progress(unit, done, total)

    def erase(self) -> None:
        if self._drawn_at is not None:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._drawn_at = None


def _send(stream: TextIO, text: str) -> None:
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        # This is what Windows calls a pipe whose reader has gone.
        if sys.platform == "win32" and error.errno == errno.EINVAL:
            raise BrokenPipeError from error
        raise


@contextmanager
def lines_of(path: str) -> Iterator[Iterator[str]]:
    """The lines of a file, or of standard input for `-`, read as they are needed."""
    with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as stream:
        yield (line.decode("utf-8-sig", "surrogateescape") for line in stream)
