"""The state of one open document: its text, what is known of it, and what the author is shown."""

from __future__ import annotations

import asyncio
import time

from verify.lsp.exchange import Analysis, Draft, Marker, Request
from verify.lsp.snapshots import Snapshot
from verify.lsp.text import Change, change_between
from verify.report.events import Event

PAUSE = 1.5  # seconds without typing, after which a formula that can be complete is taken to be


class OpenDocument:
    def __init__(self, path: str, standalone_format: str | None, snapshot: Snapshot) -> None:
        self.path, self.standalone_format, self.snapshot = path, standalone_format, snapshot
        self.markers: tuple[Marker, ...] = ()  # until `is_checked`, those of an earlier text, moved along
        self.events: list[Event] = []  # what each marker means for the exit status of an audit
        self.shown: list[Marker] = []
        self.draft: Draft | None = None
        self.change: Change | None = None  # the last one, unless the text was saved since
        self.is_edited = False  # since the editor was last told anything
        self.request: Request | None = None
        self.is_checked = asyncio.Event()
        self.touched = time.monotonic()

    def edit(self, snapshot: Snapshot) -> None:
        if snapshot.text != self.snapshot.text:
            self.change = change = change_between(self.snapshot.text, snapshot.text)
            self.markers = tuple(filter(None, [marker.moved(change) for marker in self.markers]))
            self.shown = list(filter(None, [marker.moved(change) for marker in self.shown]))
            self.touched, self.is_edited = time.monotonic(), True
        self.snapshot = snapshot
        self.is_checked.clear()

    def learn(self, analysis: Analysis) -> None:
        markers, self.draft, span = analysis
        if span:
            others = [
                marker
                for marker in self.markers
                if not (marker.is_step and span[0] <= marker.start <= span[1])
            ]
            markers = tuple(sorted([*others, *markers], key=lambda marker: marker.start))
        self.markers = markers

    @property
    def wait(self) -> float:
        """Seconds until the author will have paused."""
        return max(0, self.touched + PAUSE - time.monotonic()) if self.draft else 0

    def holds_back(self, marker: Marker) -> bool:
        """Whether a marker may owe itself to a formula that is still being typed.

        Half of a definition can break steps anywhere, so no new marker is shown until the author pauses.
        After that, only those in a formula that is plainly unfinished wait, until it is left or saved.
        """
        if self.draft is None or any(marker.start == old.start for old in self.shown):
            return False
        is_inside = self.draft.start <= marker.end and marker.start <= self.draft.end
        return self.wait > 0 or (self.draft.is_broken and is_inside)
