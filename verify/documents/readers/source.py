"""The text that is read, and the way back from it to the file as it is stored."""

from __future__ import annotations

import json
import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from verify.core.edits import Edit, apply_edits
from verify.core.results import Excerpt, Problem
from verify.documents.readers.formats import MARKDOWN, Format

if TYPE_CHECKING:
    from verify.documents.readers.transcripts import Transcript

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
    """`text` is what is read, in which every formula is LaTeX.

    It is made from the `stored` file in three stages. Rewriting gives the text that excerpts show: with plain
    line ends and spaces and, of a notebook, only the Markdown cells. Masking hides markup and keeps every
    offset. Transcribing puts LaTeX in place of formulas that are written otherwise.
    """

    def __init__(self, path: str, stored: str, form: Format = MARKDOWN) -> None:
        self.path = path
        self.format = form
        self.stored = stored
        self.text = self._shown = self._masked = stored
        self.cells: list[int] | None = None  # the stored offset at which each cell of a notebook begins
        self._stages: list[Rewrite] = []
        self._transcripts: Sequence[Transcript] = ()
        self._transcript_starts: list[int] = []  # in `text`
        first = int(stored.startswith("\ufeff"))
        self._line_starts = array("q", [first])
        self._line_starts.extend(match.end() for match in re.finditer(r"\r\n?|\n", stored))

    def rewrite(self, edits: Iterable[Edit]) -> None:
        self._stages.append(Rewrite(self.text, edits))
        self.text = self._shown = self._masked = self._stages[-1].text

    def mask(self, edits: Iterable[Edit]) -> None:
        """Hide markup, by edits that keep every offset. Excerpts still show it."""
        self.text = self._masked = apply_edits(self.text, edits)

    def transcribe(self, transcripts: Sequence[Transcript]) -> None:
        """Put their LaTeX in place of these formulas, which come in order. This is the last stage."""
        self._transcripts, growth = transcripts, 0
        for each in transcripts:
            self._transcript_starts.append(each.start + growth)
            growth += len(each.latex) - len(each.written)
        self.text = apply_edits(self.text, [Edit(each.start, each.end, each.latex) for each in transcripts])

    def transcribed_offset(self, offset: int) -> int:
        """Where an offset from before `transcribe` now lies. It must not be inside a transcribed formula."""
        index = bisect_right(self._transcripts, offset, key=lambda each: each.end) - 1
        if index < 0:
            return offset
        earlier = self._transcripts[index]
        return self._transcript_starts[index] + len(earlier.latex) + offset - earlier.end

    def _transcript_before(self, offset: int) -> tuple[Transcript | None, int]:
        """The last transcript that begins by this offset of `text`, and the offset from its beginning."""
        index = bisect_right(self._transcript_starts, offset) - 1
        if index < 0:
            return None, offset
        return self._transcripts[index], offset - self._transcript_starts[index]

    def _shown_offset(self, offset: int, is_end: bool = False) -> int:
        transcript, within = self._transcript_before(offset)
        if transcript is None:
            return offset
        if within > len(transcript.latex):
            return transcript.end + within - len(transcript.latex)
        return transcript.start + transcript.origin(within, is_end)

    def _before_rewrites(self, shown: int, is_end: bool = False) -> int:
        for stage in reversed(self._stages):
            shown = stage.origin(shown, is_end)
        return shown

    def stored_offset(self, offset: int, is_end: bool = False) -> int:
        return self._before_rewrites(self._shown_offset(offset, is_end), is_end)

    def text_offset(self, stored: int) -> int:
        """The way back from `stored_offset`."""
        return bisect_left(range(len(self.text)), stored, key=self.stored_offset)

    def stored_at(self, line: int, column: int) -> int:
        """The stored offset of a place, or of the end of the file if that comes first."""
        return min(self._line_starts[min(line, len(self._line_starts)) - 1] + column - 1, len(self.stored))

    def in_own_syntax(self, offset: int, message: str) -> str:
        """A message whose quoted LaTeX is spelt like the formula at this offset."""
        transcript, within = self._transcript_before(offset)
        if transcript is None or within > len(transcript.latex):
            return message
        write = transcript.syntax.write
        return re.sub("`([^`]+)`", lambda quoted: f"`{write(quoted[1]).strip() or quoted[1]}`", message)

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
        start, end = sorted((self._shown_offset(start), self._shown_offset(end, is_end=True)))
        first, last = min(start, self._shown_offset(first)), max(end, self._shown_offset(last, is_end=True))
        floor = max(0, first - EXCERPT_REACH)
        first = self._shown.rfind("\n", floor, first) + 1 or floor
        line_end = self._shown.find("\n", last, last + EXCERPT_REACH)
        last = line_end if line_end >= 0 else last + EXCERPT_REACH
        line = max(1, bisect_right(self._line_starts, self._before_rewrites(first)))
        return Excerpt(line, self._shown[first:last], start - first, end - first)

    def stored_edits(self, edits: Iterable[Edit]) -> tuple[Edit, ...]:
        """The same edits for the file as it is stored; none if they would disturb more than they name."""
        stored = []
        for edit in self._shown_edits(sorted(edits)):
            end = self._before_rewrites(edit.end, is_end=True)
            start = min(self._before_rewrites(edit.start), end)
            replaced = self._masked[edit.start : edit.end]
            masked = replaced != self._shown[edit.start : edit.end]
            if masked or "\n" in replaced + edit.text or (self.cells and '"' in self.stored[start:end]):
                return ()
            text = edit.text if self.cells is None else json.dumps(edit.text, ensure_ascii=False)[1:-1]
            stored.append(Edit(start, end, text))
        return tuple(stored)

    def _shown_edits(self, edits: Sequence[Edit]) -> list[Edit]:
        """Edits of one formula, as edits of what was written for it."""
        if not edits:
            return []
        transcript, within = self._transcript_before(edits[0].start)
        if transcript is None or within > len(transcript.latex):
            if self._transcript_before(edits[-1].end)[0] is not transcript:
                return []
            return _shifted(edits, self._shown_offset(edits[0].start) - edits[0].start)
        local = _shifted(edits, within - edits[0].start)
        if local[-1].end > len(transcript.latex):
            return []
        return _shifted(transcript.carry_back(local), transcript.start)


def _shifted(edits: Iterable[Edit], distance: int) -> list[Edit]:
    return [Edit(edit.start + distance, edit.end + distance, edit.text) for edit in edits]
