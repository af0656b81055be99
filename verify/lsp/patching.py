"""Puts a keystroke into a document that has been read, which costs a tenth of reading it again.

It serves previews only, and only for a change within one LaTeX formula that leaves the delimiters alone.
The patched document has only the blocks that the formula hears: those of its realm and the ones around it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

from verify.documents.discourse.scopes import ScopePath, enclosing
from verify.documents.readers.blocks import Document, Math, Prose
from verify.documents.readers.source import Source
from verify.lsp.comments import formula_at
from verify.lsp.text import change_between

# What may end a formula, or change how the text after it is read, in some format.
_STRUCTURE = re.compile(r"[$%`<\"\r\n]|\\[][()]|\\(?:begin|end|\w*intertext|\w*def|\w*command|let)\b")
_LONGEST_COMMAND = 16  # characters of those above


class Patched(NamedTuple):
    document: Document  # its stored text is its text
    start: int  # of the change in that text
    end: int
    stored_offset: Callable[[int, bool], int]  # from that text to the editor's, as in `Source`


def patched(document: Document, realms: Sequence[ScopePath], stored: str) -> Patched | None:
    """The document as it would be read from `stored`; None if it has to be read again to know that.

    `realms` are those of its blocks.
    """
    old = document.source
    change = change_between(old.stored, stored)
    removed, added = old.stored[change.start : change.old_end], stored[change.start : change.end]
    start = old.text_offset(change.start)
    end, growth = start + len(removed), len(added) - len(removed)
    formula = formula_at(document, start)
    if formula is None or end > formula.end or old.cells is not None or not added.isascii():
        return None
    written = old.stored[old.stored_offset(formula.start) : old.stored_offset(formula.end, is_end=True)]
    if written.replace("\r\n", "\n") != old.text[formula.start : formula.end]:  # as Typst's are not
        return None
    text = old.text[:start] + added + old.text[end:]
    if _has_structure(old.text, start, end) or _has_structure(text, start, end + growth):
        return None
    source = Source(document.path, text, old.format)

    def moved(offset: int) -> int:
        return offset + growth if offset >= end else offset

    def stored_offset(offset: int, is_end: bool) -> int:
        if offset >= end + growth:
            return old.stored_offset(offset - growth, is_end) + growth
        return old.stored_offset(offset, is_end) if offset < start else change.start + offset - start

    ignores = [replace(each, first=moved(each.first), last=moved(each.last)) for each in document.ignores]
    blocks = _blocks(document, realms, formula, source, growth)
    return Patched(
        Document(document.path, source, blocks, tuple(ignores)), start, end + growth, stored_offset
    )


def _has_structure(text: str, start: int, end: int) -> bool:
    around = _STRUCTURE.finditer(text, max(0, start - _LONGEST_COMMAND), end + _LONGEST_COMMAND)
    return any(found.start() < end and start < found.end() for found in around)


def _blocks(
    document: Document, realms: Sequence[ScopePath], formula: Math, source: Source, growth: int
) -> tuple[Prose | Math, ...]:
    heard = set(enclosing(realms[document.blocks.index(formula)]))
    copies: dict[Math | None, Math] = {}
    blocks = []
    for block in compress(document.blocks, map(heard.__contains__, realms)):
        start, end = block.start + (0 if block is formula else growth), block.end + growth
        if block.start < formula.start:
            blocks.append(block)
        elif isinstance(block, Prose):
            blocks.append(replace(block, start=start, end=end))
        else:
            previous = copies.get(block.previous, block.previous)
            copies[block] = replace(
                block, source=source, start=start, end=end, previous=previous, _statements=None
            )
            blocks.append(copies[block])
    return tuple(blocks)
