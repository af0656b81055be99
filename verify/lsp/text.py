"""Offsets in a text, and the lines and code units by which an editor names them."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import NamedTuple

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Lines:
    """Lines end as the protocol says, at CR, LF or CRLF; `str.splitlines` would end more of them."""

    def __init__(self, text: str, encoding: str = "utf-32") -> None:
        self.text = text
        self._codec, self._width = _CODECS[encoding]

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *[found.end() for found in re.finditer(r"\r\n?|\n", self.text)]]

    def position(self, offset: int) -> tuple[int, int]:
        """The line and the code unit, both from 0."""
        line = bisect_right(self._starts, offset) - 1
        return line, self._units(self.text[self._starts[line] : offset])

    def offset(self, line: int, unit: int) -> int:
        """A position past the end of its line, or of the text, stands for that end."""
        if line >= len(self._starts):
            return len(self.text)
        start = self._starts[line]
        end = self._starts[line + 1] if line + 1 < len(self._starts) else len(self.text)
        row = self.text[start:end].rstrip("\r\n")
        return start + bisect_left(range(len(row)), unit, key=lambda count: self._units(row[:count]))

    def _units(self, text: str) -> int:
        return len(text.encode(self._codec, "surrogatepass")) // self._width


class Change(NamedTuple):
    """What was old[start:old_end] is now new[start:end]."""

    start: int
    old_end: int
    end: int

    def moved(self, start: int, end: int) -> tuple[int, int] | None:
        """Where a span of the old text is now; None if the change reaches into it."""
        if end <= self.start:
            return start, end
        shift = self.end - self.old_end
        return (start + shift, end + shift) if start >= self.old_end else None


def change_between(old: str, new: str) -> Change:
    """The one stretch that holds every difference."""
    most = min(len(old), len(new))
    # By bisection, so that the characters are compared in C.
    head = bisect_left(range(1, most + 1), True, key=lambda count: old[:count] != new[:count])
    tail = bisect_left(range(1, most - head + 1), True, key=lambda count: old[-count:] != new[-count:])
    return Change(head, len(old) - tail, len(new) - tail)
