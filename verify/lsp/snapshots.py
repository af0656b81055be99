"""A document that is open in the editor, as the text that its file would store."""

from __future__ import annotations

import json
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from lsprotocol import types

from verify.core.edits import Edit
from verify.lsp.text import Lines


class Buffer(NamedTuple):
    """What the editor calls a text document: a file, or one cell of a notebook."""

    uri: str
    version: int | None
    lines: Lines


class Snapshot:
    """One version of a file. Offsets are into `text`."""

    def __init__(self, buffers: Sequence[Buffer]) -> None:
        self.buffers = buffers
        self.text = buffers[0].lines.text if buffers else ""

    def offset(self, uri: str, position: types.Position) -> int:
        return self.buffers[0].lines.offset(position.line, position.character)

    def place(self, offset: int) -> tuple[Buffer, int]:
        """The buffer that holds an offset, and the offset within it."""
        return self.buffers[0], offset

    def range(self, start: int, end: int) -> tuple[Buffer, types.Range]:
        (buffer, first), (other, last) = self.place(start), self.place(end)
        ends = map(buffer.lines.position, (first, last if other is buffer else len(buffer.lines.text)))
        return buffer, types.Range(*[types.Position(*each) for each in ends])

    def text_edit(self, edit: Edit) -> tuple[Buffer, types.TextEdit]:
        buffer, span = self.range(edit.start, edit.end)
        return buffer, types.TextEdit(span, edit.text)


class NotebookSnapshot(Snapshot):
    """A notebook that the editor shows as cells. `text` is an .ipynb file with the same Markdown."""

    def __init__(self, buffers: Sequence[Buffer]) -> None:
        self.buffers = buffers
        self._spans: list[tuple[int, int]] = []
        text = '{"cells": ['
        for buffer in buffers:
            text += f'{"," if self._spans else ""}\n{{"cell_type": "markdown", "source": "'
            self._spans.append((len(text), len(text := text + _quoted(buffer.lines.text))))
            text += '"}'
        self.text = text + "]}"

    def offset(self, uri: str, position: types.Position) -> int:
        index = [buffer.uri for buffer in self.buffers].index(uri)
        lines, (start, end) = self.buffers[index].lines, self._spans[index]
        return min(end, start + len(_quoted(lines.text[: lines.offset(position.line, position.character)])))

    def place(self, offset: int) -> tuple[Buffer, int]:
        index = max(0, bisect_right(self._spans, offset, key=lambda span: span[0]) - 1)
        buffer, text = self.buffers[index], self.buffers[index].lines.text
        inside = max(0, offset - self._spans[index][0])
        counts = range(1, len(text) + 1)
        return buffer, bisect_right(counts, inside, key=lambda count: len(_quoted(text[:count])))

    def text_edit(self, edit: Edit) -> tuple[Buffer, types.TextEdit]:
        return super().text_edit(Edit(edit.start, edit.end, json.loads(f'"{edit.text}"')))


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]
