"""The Markdown cells of a Jupyter notebook, each character with its place in the stored JSON."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from verify.core.edits import Edit
from verify.documents.readers.files import BadInput
from verify.documents.readers.scanners.base import Scanned
from verify.documents.readers.scanners.markdown import MarkdownScanner
from verify.documents.readers.source import Source

CELL_BREAK = "\n\f\n"
_ESCAPE = r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\."


def scan(text: str, file: Path | None, dependencies: list[str]) -> Scanned:
    """Each cell is scanned by itself, so that a delimiter left open in one does not reach into the next."""
    marks, masks, start = [], [], 0
    for cell in text.split(CELL_BREAK):
        own_marks, own_masks = MarkdownScanner(text, start, start + len(cell)).scanned()
        marks += own_marks
        masks += own_masks
        start += len(cell) + len(CELL_BREAK)
    return marks, masks


class _Located(str):
    """A JSON string that knows where the text between its quotes lies."""

    start: int
    end: int


def _located_string(text: str, start: int, strict: bool) -> tuple[str, int]:
    value, end = json.decoder.scanstring(text, start, strict)  # type: ignore[attr-defined]
    located = _Located(value)
    located.start, located.end = start, end - 1
    return located, end


def _cells(source: Source) -> list[dict[str, Any]]:
    decoder: Any = json.JSONDecoder()
    decoder.parse_string = _located_string
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    try:
        notebook = decoder.decode(source.stored.replace("\ufeff", " ", 1))
    except json.JSONDecodeError as error:
        raise BadInput(
            source.path, f"is not a valid notebook: {error.msg}", error.lineno, error.colno
        ) from error
    except (RecursionError, ValueError) as error:
        raise BadInput(source.path, "is not a valid notebook: a value is too deep or too long") from error
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list) or not all(isinstance(cell, dict) for cell in cells):
        raise BadInput(source.path, "is not a notebook of format 4: it has no list of cells")
    return cells


def _decoding(stored: str, cells: list[list[_Located]]) -> Iterator[Edit]:
    position = 0
    for lines in cells:
        for index, line in enumerate(lines):
            yield Edit(position, line.start, CELL_BREAK if position and not index else "")
            for escape in re.compile(_ESCAPE).finditer(stored, line.start, line.end):
                character = json.loads(f'"{escape[0]}"')
                yield Edit(*escape.span(), "\ufffd" if "\ud800" <= character <= "\udfff" else character)
            position = line.end
    yield Edit(position, len(stored), "")


def keep_markdown_cells(source: Source) -> None:
    """Leave in the source's text only its Markdown cells, with `CELL_BREAK` between them."""
    starts: list[int] = []
    markdown = []
    for number, cell in enumerate(_cells(source), 1):
        content = cell.get("source", [])
        lines = content if isinstance(content, list) else [content]
        if cell.get("cell_type") == "markdown":
            if not all(isinstance(line, _Located) for line in lines):
                raise BadInput(
                    source.path, f"is not a valid notebook: the source of cell {number} is not text"
                )
            markdown.append(lines)
        starts.append(lines[0].start if lines and isinstance(lines[0], _Located) else -1)
    following = len(source.stored) + 1
    for index in reversed(range(len(starts))):  # an empty cell holds no offset
        following = starts[index] = following if starts[index] < 0 else starts[index]
    source.cells = starts
    source.rewrite(_decoding(source.stored, markdown))
