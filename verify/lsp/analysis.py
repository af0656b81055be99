"""The audit of an editor's text. It runs in the worker, and gives each result its offsets in that text."""

from __future__ import annotations

import os
import re
from dataclasses import replace

from verify.core.results import Problem, Report, Result
from verify.documents.auditor import joined
from verify.documents.layout.chains import sides_in
from verify.documents.parts import Checked, Part, check_part, document_of
from verify.documents.readers.blocks import Document
from verify.documents.steps import parsed
from verify.latex.tokens import Unreadable
from verify.lsp.comments import formula_at
from verify.lsp.marks import Analysis, Draft, Mark, Request
from verify.report.excerpts import end_of_mark

# What follows the cursor if nothing of the row does, and what precedes it if more must come.
_ROW_ENDS = re.compile(r"[ \t]*(?:\n|\Z|\\\\|\\end\b)")
_LEAVES_OPEN = re.compile(r"(?:[-+=<>&^_/({]|(?<!\\)\\|\\(?:[lgn]eq?|cdot|times|approx))\s*\Z")


def analyse(request: Request) -> Analysis:
    """The results of a cold audit."""
    options = replace(request.options, run=os.urandom(8))
    part = Part(request.path, request.text, 0, 1, options, request.alone_as)
    checked = check_part(part)
    document = document_of(part)
    report, _ = joined(request.path, [checked])
    return Analysis(_marks(report, checked, document), _draft(document, request.cursor))


def _marks(report: Report, checked: Checked, document: Document) -> tuple[Mark, ...]:
    source = document.source
    steps = {_key(placed.result): (placed.start, placed.end) for placed in checked.results}
    marks = []
    items: list[Result | Problem] = [*report.problems, *report.results]
    for item in items:
        start, end = source.stored_at(item.line, item.column), source.stored_at(*end_of_mark(item))
        span = start, end
        if isinstance(item, Result) and (step := steps.get(_key(item))):
            span = source.stored_offset(step[0]), source.stored_offset(step[1], is_end=True)
        # Something that is missing at the end of a line is marked on the character before it.
        if source.stored[start : start + 1] in "\r\n" and item.column > 1:
            start, end = start - 1, start
        marks.append(Mark(item, start, end, min(start, span[0]), max(end, span[1])))
    return tuple(marks)


def _key(result: Result) -> tuple[str, int, int]:
    return result.statement, result.line, result.column


def _draft(document: Document, cursor: int | None) -> Draft | None:
    """The formula at the cursor, if the author seems to be in the middle of writing it."""
    if cursor is None:
        return None
    source, text = document.source, document.text
    place = source.text_offset(cursor)
    block = formula_at(document, place)
    if block is None:
        # A delimiter that is not closed yet leaves no formula, but a complaint earlier in the paragraph.
        start, end = text.rfind("\n\n", 0, place) + 1, text.find("\n\n", place) % (len(text) + 1)
        first, last = source.locate(start)[:2], source.locate(end)[:2]
        if not any(first <= (problem.line, problem.column) <= last for problem in document.problems):
            return None
        return Draft(source.stored_offset(start), source.stored_offset(end), is_broken=True)
    ends_row = _ROW_ENDS.match(text, place, block.end) is not None
    sides = [side for side in sides_in(block.statements) if side.start <= place]
    side = max(sides, key=lambda each: each.start, default=None)
    is_broken = (
        side is None
        or side.broken
        or isinstance(parsed(side.tokens), Unreadable)
        or (ends_row and _LEAVES_OPEN.search(text, max(block.start, place - 20), place) is not None)
    )
    if not (is_broken or ends_row):
        return None
    return Draft(source.stored_offset(block.start), source.stored_offset(block.end), is_broken)
