"""Changes to source text."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True, order=True)
class Edit:
    """Put `text` in place of source[start:end]."""

    start: int
    end: int
    text: str


def apply_edits(source: str, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    """source[start:end] after edits that lie within it and do not overlap."""
    pieces = []
    for edit in sorted(edits):
        pieces += [source[start : edit.start], edit.text]
        start = edit.end
    return "".join(pieces) + source[start:end]
