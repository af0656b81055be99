"""The text that is read, and the way back from it to the file as it is stored."""

from __future__ import annotations

import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from verify.core.edits import Edit
from verify.core.results import Excerpt, Problem

EXCERPT_REACH = 400  # characters shown on either side of a span, where a line is longer


class Place(NamedTuple):
    line: int
    column: int
    cell: int | None


@dataclass(frozen=True, slots=True)
class Rewrite:
    """A text made from another by replacements, with the offsets at which the two fall in step again."""

    text: str
    anchors: list[int] = field(default_factory=lambda: [0])
    origins: list[int] = field(default_factory=lambda: [0])

    def origin(self, offset: int) -> int:
        index = bisect_right(self.anchors, offset) - 1
        return self.origins[index] + offset - self.anchors[index]


def rewritten(original: str, edits: Iterable[Edit]) -> Rewrite:
    """Apply edits that come in order. An offset at a deletion maps to what follows the deleted text."""
    pieces, anchors, origins = [], [0], [0]
    for edit in edits:
        kept = original[origins[-1] : edit.start]
        pieces += [kept, edit.text]
        anchors.append(anchors[-1] + len(kept) + len(edit.text))
        origins.append(edit.end)
    return Rewrite("".join(pieces) + original[origins[-1] :], anchors, origins)


class Source:
    """`text` is what the readers see: plain line ends, composed accents, a notebook's Markdown cells decoded."""

    def __init__(
        self, path: str, stored: str, stages: tuple[Rewrite, ...] = (), cells: dict[int, int] | None = None
    ) -> None:
        """`cells` gives the number of the notebook cell that begins at each stored offset."""
        self.path = path
        self.stored = stored
        self.stages = stages
        self.text = stages[-1].text if stages else stored
        self.cells = cells
        self._cell_starts = list(cells or ())
        first = int(stored.startswith("\ufeff"))
        self._line_starts = [first, *(match.end() for match in re.finditer(r"\r\n?|\n", stored))]

    def edited(self, edits: Iterable[Edit]) -> Source:
        return Source(self.path, self.stored, (*self.stages, rewritten(self.text, edits)), self.cells)

    def stored_offset(self, offset: int) -> int:
        for stage in reversed(self.stages):
            offset = stage.origin(offset)
        return offset

    def locate(self, offset: int) -> Place:
        """The line of the file and the column in characters, both from 1."""
        stored = self.stored_offset(offset)
        line = max(1, bisect_right(self._line_starts, stored))
        cell = None
        if self.cells:
            cell = self.cells[self._cell_starts[max(0, bisect_left(self._cell_starts, stored + 1) - 1)]]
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
        return Excerpt(self.locate(first).line, self.text[first:last], start - first, end - first)

    def stored_edits(self, edits: Iterable[Edit]) -> tuple[Edit, ...]:
        """The same edits for the file as it is stored; none if they would disturb more than they name."""
        stored = []
        for edit in edits:
            start, end = self.stored_offset(edit.start), self.stored_offset(edit.end)
            replaced = self.stored[start:end]
            if "\n" in replaced or "\r" in replaced or "\n" in self.text[edit.start : edit.end] + edit.text:
                return ()
            text = edit.text if self.cells is None else json.dumps(edit.text, ensure_ascii=False)[1:-1]
            stored.append(Edit(start, end, text))
        return tuple(stored)
