"""The text that is read, and the way back from it to the file as it is stored."""

from __future__ import annotations

import json
import re
from array import array
from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from verify.core.edits import Edit, apply_edits
from verify.core.results import Excerpt, Problem

EXCERPT_REACH = 400  # characters shown on either side of a span, where a line is longer


class Place(NamedTuple):
    line: int
    column: int
    cell: int | None


class Rewrite:
    """A text made from another by edits that come in order, and the way back to its offsets."""

    def __init__(self, original: str, edits: Iterable[Edit]) -> None:
        pieces = []
        self._anchors, self._origins = array("q", [0]), array("q", [0])
        self._deletions: dict[int, int] = {}
        for edit in edits:
            kept = original[self._origins[-1] : edit.start]
            pieces += [kept, edit.text]
            self._anchors.append(self._anchors[-1] + len(kept) + len(edit.text))
            self._origins.append(edit.end)
            if not edit.text:
                self._deletions.setdefault(self._anchors[-1], edit.start)
        self.text = "".join(pieces) + original[self._origins[-1] :]

    def origin(self, offset: int, is_end: bool) -> int:
        """A span begins after deleted text, and ends before it."""
        if is_end and offset in self._deletions:
            return self._deletions[offset]
        index = bisect_right(self._anchors, offset) - 1
        return self._origins[index] + offset - self._anchors[index]


class Source:
    """`text` is what is read: with plain line ends and spaces; of a notebook, the Markdown cells."""

    def __init__(self, path: str, stored: str) -> None:
        self.path = path
        self.stored = stored
        self.text = self._shown = stored
        self.cells: list[int] | None = None  # the stored offset at which each cell of a notebook begins
        self._stages: list[Rewrite] = []
        first = int(stored.startswith("\ufeff"))
        self._line_starts = array("q", [first])
        self._line_starts.extend(match.end() for match in re.finditer(r"\r\n?|\n", stored))

    def rewrite(self, edits: Iterable[Edit]) -> None:
        self._stages.append(Rewrite(self.text, edits))
        self.text = self._shown = self._stages[-1].text

    def mask(self, edits: Iterable[Edit]) -> None:
        """Hide markup within formulas, by edits that keep every offset. Excerpts still show it."""
        self.text = apply_edits(self.text, edits)

    def stored_offset(self, offset: int, is_end: bool = False) -> int:
        for stage in reversed(self._stages):
            offset = stage.origin(offset, is_end)
        return offset

    def locate(self, offset: int) -> Place:
        """The line of the file and the column in characters, both from 1."""
        stored = self.stored_offset(offset)
        line = max(1, bisect_right(self._line_starts, stored))
        cell = max(1, bisect_right(self.cells, stored)) if self.cells else None
        return Place(line, stored - self._line_starts[line - 1] + 1, cell)

    def problem(self, offset: int, message: str, fatal: bool = False) -> Problem:
        line, column, _ = self.locate(offset)
        return Problem(self.path, line, message, column, fatal)

    def excerpt(self, start: int, end: int, first: int | None = None, last: int | None = None) -> Excerpt:
        """The lines from offset `first` to offset `last`, with the caret under text[start:end]."""
        first = start if first is None else min(first, start)
        last = end if last is None else max(last, end)
        floor = max(0, first - EXCERPT_REACH)
        first = self.text.rfind("\n", floor, first) + 1 or floor
        line_end = self.text.find("\n", last, last + EXCERPT_REACH)
        last = line_end if line_end >= 0 else last + EXCERPT_REACH
        return Excerpt(self.locate(first).line, self._shown[first:last], start - first, end - first)

    def stored_edits(self, edits: Iterable[Edit]) -> tuple[Edit, ...]:
        """The same edits for the file as it is stored; none if they would disturb more than they name."""
        stored = []
        for edit in edits:
            end = self.stored_offset(edit.end, is_end=True)
            start = min(self.stored_offset(edit.start), end)
            replaced = self.text[edit.start : edit.end]
            masked = replaced != self._shown[edit.start : edit.end]
            if masked or "\n" in replaced + edit.text or (self.cells and '"' in self.stored[start:end]):
                return ()
            text = edit.text if self.cells is None else json.dumps(edit.text, ensure_ascii=False)[1:-1]
            stored.append(Edit(start, end, text))
        return tuple(stored)
