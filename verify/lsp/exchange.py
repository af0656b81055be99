"""What the server and its worker say to each other. Offsets are into the editor's text."""

from __future__ import annotations

from typing import NamedTuple

from verify.core.results import Problem, Result, Verdict
from verify.documents.options import Options
from verify.lsp.text import Change


class Request(NamedTuple):
    path: str
    text: str
    standalone_format: str | None  # the format of a text that has no file
    options: Options
    change: Change | None  # the last one, unless the text was saved since
    is_stored: bool  # its step cache is kept on disk


class Marker(NamedTuple):
    """A result or problem. text[start:end] is underlined, and text[first:last] is its whole step."""

    item: Result | Problem
    start: int
    end: int
    first: int
    last: int

    @property
    def is_step(self) -> bool:
        return isinstance(self.item, Result) and self.item.verdict is not Verdict.SLIP

    def moved(self, change: Change) -> Marker | None:
        """The same marker after a change; None if the change is within its step."""
        span = change.moved(self.first, self.last)
        if span is None:
            return None
        shift = span[0] - self.first
        return Marker(self.item, self.start + shift, self.end + shift, *span) if shift else self


class Draft(NamedTuple):
    """A formula that is still being typed."""

    start: int
    end: int
    is_broken: bool  # it cannot be finished as it stands; otherwise it only may not be


class Analysis(NamedTuple):
    markers: tuple[Marker, ...]
    draft: Draft | None = None
    span: tuple[int, int] | None = None  # of a preview: the stretch whose steps it has
