"""The HTML report: one offline file. Its markup, style and script are in `web/templates/`."""

from __future__ import annotations

import os
from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import count

from verify.report.events import Event, Step, View, gather
from verify.report.outline import by_concern, by_note, outcome
from verify.report.web.environment import TEMPLATES, asset
from verify.report.web.pages import Coverage, Page, coverage

_RUN = 25  # passages or steps that the browser builds and lays out together
_EAGER = 400  # of them are built before the page is first shown
_DIGEST = 10  # hexadecimal digits in an address


@dataclass(frozen=True, slots=True)
class File:
    """A file's part of the report: its marked-up `page`, or else its steps in `groups` under titles."""

    path: str
    anchor: str
    groups: list[tuple[str | None, list[Step]]]
    coverage: Coverage
    page: Page | None


def render(events: Iterable[Event], view: View) -> Iterator[str]:
    steps, problems, tally = gather(events)
    concerns = by_concern(steps)
    if view.suspects and (suspects := [s for s in steps if s.result.is_suspect and not s.needs_attention]):
        concerns["Suspects"] = sorted(suspects, key=lambda step: -(step.result.confidence or 0))
    shown = [_file(path, groups, view) for path, groups in by_note(steps).items()]
    homes = {id(step): file for file in shown for _, members in file.groups for step in members}
    with_cards = {id(step) for members in concerns.values() for step in members}
    built = count(0, _RUN)
    script = asset("report.js")
    page = TEMPLATES.get_template("report.html").stream(
        view=view,
        tally=tally,
        problems=problems,
        concerns=concerns,
        files=shown,
        file_of=lambda step: homes[id(step)],
        has_card=lambda step: id(step) in with_cards,
        anchors=_anchors(steps),
        outcome=outcome(steps, tally),
        coverage=coverage(steps),
        run_length=_RUN,
        is_deferred=lambda: next(built) >= _EAGER,
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    page.enable_buffering(1000)
    return page


def _file(path: str, groups: list[tuple[str | None, list[Step]]], view: View) -> File:
    steps = [step for _, members in groups for step in members]
    page = Page(view.documents(path), steps) if view.documents and os.path.isfile(path) else None
    return File(path, f"file-{_digest(path)}", groups, coverage(steps), page or None)


def _digest(name: str) -> str:
    return sha256(name.encode(errors="replace")).hexdigest()[:_DIGEST]


def _anchors(steps: Sequence[Step]) -> Callable[[Step], str]:
    """A link for each step. It names the file and the formula, so it outlives moved lines."""
    seen: Counter[str] = Counter()
    anchors = {}
    for step in steps:
        name = repr((step.result.path, step.result.derivation, step.result.statement))
        seen[name] += 1
        anchors[id(step)] = _digest(f"{name}{seen[name]}")
    return lambda step: anchors[id(step)]
