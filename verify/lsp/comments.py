"""Writes a `verify:` comment that governs one step, in the syntax of the document's format.

Where a comment may stand, and how far it reaches, differs by format and by what surrounds the formula. So a
few places are tried, from the narrowest, and the first is taken at which the document reads as intended.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from verify.core.edits import Edit, apply_edits
from verify.documents.readers.blocks import Document, Math
from verify.documents.readers.formats import Format
from verify.latex.tokens import spelling

Reader = Callable[[str], Document]


class _Insertion(NamedTuple):
    offset: int  # in the text that is read
    text: str
    trails: bool = False  # it belongs with the text before it


def commented(read: Reader, stored: str, offset: int, assumption: str | None) -> tuple[Edit, ...]:
    """Edits of the stored text that ignore the step at `offset`, or give it an assumption. May be none."""
    document = read(stored)
    source = document.source
    place = source.text_offset(offset)
    block = formula_at(document, place)
    if block is None:
        return ()
    line_end = "\r\n" if "\r\n" in stored and source.cells is None else "\n"

    def as_stored(insertion: _Insertion) -> Edit:
        at = source.stored_offset(insertion.offset, is_end=insertion.trails)
        text = insertion.text.replace("\n", line_end)
        return Edit(at, at, text if source.cells is None else json.dumps(text, ensure_ascii=False)[1:-1])

    for candidate in _candidates(document.text, block, place, source.format, assumption):
        edits = tuple(map(as_stored, candidate))
        after = read(apply_edits(stored, edits))
        moved = after.source.text_offset(offset + sum(len(e.text) for e in edits if e.start <= offset))
        same = formula_at(after, moved)
        if same is None or spelling(same.tokens) != spelling(block.tokens):
            continue
        if len(after.formulas) != len(document.formulas) or len(after.problems) > len(document.problems):
            continue
        if assumption is None and any(ignore.first <= moved <= ignore.last for ignore in after.ignores):
            return edits
        if assumption is not None and len(same.assumptions) > len(block.assumptions):
            return edits
    return ()


def formula_at(document: Document, offset: int) -> Math | None:
    return next((block for block in document.formulas if block.start <= offset <= block.end), None)


def _candidates(
    text: str, block: Math, place: int, form: Format, assumption: str | None
) -> Iterator[list[_Insertion]]:
    outside, inside = form.comment, form.comment_in_formula
    words = "ignore" if assumption is None else f"assume {assumption}"
    row_end = _end_of(r"\n|\Z", text, place)
    if assumption is None and (syntax := inside if row_end < block.end else outside):
        yield [_Insertion(row_end, f" {syntax.format(words)}", trails=True)]
    opening = text.rfind("\n", 0, len(text[: block.start].rstrip())) + 1
    paragraph = max([0, *[found.end() for found in re.finditer(r"\n\s*\n", text[: opening + 1])]])
    for start, gap in ((opening, "\n"), (paragraph, "\n\n")):
        margin = text[start : _end_of(r"[^ \t>]|\Z", text, start)]
        if start == paragraph or not form.comment_is_paragraph:
            ending = "\n\n" if form.comment_is_paragraph else gap
            yield [_Insertion(start, margin + outside.format(words) + ending)]
    if assumption is None:
        first, last = (margin + outside.format(word) for word in ("ignore-start", "ignore-end"))
        end = _end_of(r"\n\s*\n|\s*\Z", text, block.end)
        yield [_Insertion(paragraph, f"{first}\n\n"), _Insertion(end, f"\n\n{last}", trails=True)]


def _end_of(stop: str, text: str, start: int) -> int:
    """Where a pattern, which must match in the end, is first found."""
    return next(re.compile(stop).finditer(text, start)).start()
