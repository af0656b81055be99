"""The state of one open document: its text, what is known of it, and what the author is shown."""

from __future__ import annotations

import asyncio
import time

from verify.lsp.marks import Analysis, Draft, Mark, Request
from verify.lsp.pages import Page
from verify.lsp.text import Change, change_between
from verify.report.events import Event

PAUSE = 1.5  # seconds without typing, after which a formula that can be complete is taken to be


class OpenDocument:
    def __init__(self, path: str, standalone_format: str | None, page: Page) -> None:
        self.path, self.standalone_format, self.page = path, standalone_format, page
        self.marks: tuple[Mark, ...] = ()  # until `is_checked`, those of an earlier text, moved along
        self.events: list[Event] = []  # what each mark means for the exit status of an audit
        self.shown: list[Mark] = []
        self.draft: Draft | None = None
        self.change: Change | None = None  # the last one, unless the text was saved since
        self.is_edited = False  # since the editor was last told anything
        self.request: Request | None = None
        self.is_checked = asyncio.Event()
        self.touched = time.monotonic()

    def edit(self, page: Page) -> None:
        if page.text != self.page.text:
            self.change = change = change_between(self.page.text, page.text)
            self.marks = tuple(filter(None, [mark.moved(change) for mark in self.marks]))
            self.shown = list(filter(None, [mark.moved(change) for mark in self.shown]))
            self.touched, self.is_edited = time.monotonic(), True
        self.page = page
        self.is_checked.clear()

    def learn(self, analysis: Analysis) -> None:
        marks, self.draft, span = analysis
        if span:
            others = [mark for mark in self.marks if not (mark.is_step and span[0] <= mark.start <= span[1])]
            marks = tuple(sorted([*others, *marks], key=lambda mark: mark.start))
        self.marks = marks

    @property
    def wait(self) -> float:
        """Seconds until the author will have paused."""
        return max(0, self.touched + PAUSE - time.monotonic()) if self.draft else 0

    def holds_back(self, mark: Mark) -> bool:
        """Whether a mark may owe itself to a formula that is still being typed.

        Half of a definition can break steps anywhere, so no new mark is shown until the author pauses.
        After that, only those in a formula that is plainly unfinished wait, until it is left or saved.
        """
        if self.draft is None or any(mark.start == old.start for old in self.shown):
            return False
        is_inside = self.draft.start <= mark.end and mark.start <= self.draft.end
        return self.wait > 0 or (self.draft.is_broken and is_inside)
