"""Known findings, remembered by file and formula so that they survive moved lines."""

from __future__ import annotations

import json
import os
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from verify.core.results import Result, Verdict
from verify.project.files import Refusal, replacing
from verify.report.events import Event, Step
from verify.report.wording import relative

SCHEMA = 1


# An entry excuses a verdict that is no graver than its own. Releases differ on which findings are slips.
_GRAVITY = {"undecided": 1, "unread": 1, "conditional": 2, "slip": 3, "refuted": 3}


class _Entry(NamedTuple):
    statement: str  # without spaces
    gravity: int


class Baseline:
    """Excuses each recorded failure once, so that a second copy of a known mistake is new."""

    def __init__(self, path: str) -> None:
        self._path, self._known = path, _read(path)

    def excuse(self, steps: Sequence[Step]) -> list[Step]:
        """The steps of one file, with the known failures marked."""
        entries = self._known.get(_normal(_entry(steps[0].result, self._path)["path"]), [])
        excused = list(steps)
        for matches in (_has_same_formula, _has_same_place):
            for at, step in enumerate(excused):
                if step.needs_attention:
                    gravity = _GRAVITY.get(step.result.verdict, 0)
                    fitting = (
                        each for each in entries if each.gravity >= gravity and matches(each, steps, at)
                    )
                    if entry := next(fitting, None):
                        entries.remove(entry)
                        excused[at] = Step(step.result, baselined=True)
        return _with_fellow_slips(excused)


def _with_fellow_slips(steps: list[Step]) -> list[Step]:
    """A line that was accepted with one slip, and has not changed, is accepted with any other kind too."""
    known: dict[tuple[int, str], set[str]] = {}
    for result, _, is_baselined in steps:
        if is_baselined and result.verdict is Verdict.SLIP:
            known.setdefault((result.line, result.statement), set()).add(result.method)

    def is_fellow(result: Result) -> bool:
        methods = known.get((result.line, result.statement))
        return result.verdict is Verdict.SLIP and methods is not None and result.method not in methods

    return [Step(step.result, baselined=True) if is_fellow(step.result) else step for step in steps]


def _has_same_formula(entry: _Entry, steps: Sequence[Step], at: int) -> bool:
    return entry.statement == _spaceless(steps[at].result.statement)


def _has_same_place(entry: _Entry, steps: Sequence[Step], at: int) -> bool:
    """Whether the recorded formula holds the token that is marked, though another mechanism now marks it.

    A slip is recorded by its line as written, and a refutation by its step with macros expanded.
    """
    result, excerpt = steps[at].result, steps[at].result.excerpt
    if excerpt is None or entry.gravity < _GRAVITY["conditional"]:
        return False
    text, mark, length = (
        _spaceless(excerpt.text),
        len(_spaceless(excerpt.text[: excerpt.start])),
        len(entry.statement),
    )
    return text.find(entry.statement, max(0, mark - length), mark + length) >= 0 or any(
        beside.line <= result.line <= beside.end_line and entry.statement == _spaceless(beside.statement)
        for beside, *_ in steps[max(0, at - 1) : at + 2]
    )


def write_baseline(events: Iterable[Event], path: str, files: Sequence[str] = ()) -> Iterator[Event]:
    """Excuse every finding, and record them all when the stream ends.

    If the `files` that are checked are given, the entries of other files stay, as long as those exist.
    """
    entries = _entries_elsewhere(path, files) if files else []
    for event in events:
        if isinstance(event, Step) and event.needs_attention:
            entries.append(_entry(event.result, path))
            event = Step(event.result, baselined=True)
        yield event
    entries.sort(key=lambda entry: tuple(entry.values()))
    text = json.dumps({"schema": SCHEMA, "findings": entries}, indent=2, ensure_ascii=False)
    with replacing(path) as stream:
        stream.write(f"{text}\n".encode(errors="backslashreplace"))


def _entries_elsewhere(baseline: str, files: Sequence[str]) -> list[dict[str, str]]:
    folder = os.path.dirname(os.path.abspath(baseline))
    checked = {_normal(relative(file, folder)) for file in files}
    try:
        return [
            {key: str(each[key]) for key in ("path", "statement", "verdict")}
            for each in json.loads(Path(baseline).read_bytes())["findings"]
            if _normal(each["path"]) not in checked and os.path.isfile(os.path.join(folder, each["path"]))
        ]
    except (FileNotFoundError, ValueError, LookupError, TypeError, RecursionError):
        return []  # there is none yet, or it is broken and is being made anew


def _entry(result: Result, baseline: str) -> dict[str, str]:
    folder = os.path.dirname(os.path.abspath(baseline))
    path = relative(result.path, folder) if result.path else ""
    return {"path": path, "statement": " ".join(result.statement.split()), "verdict": result.verdict}


def _normal(text: str) -> str:
    return unicodedata.normalize("NFC", text)


@lru_cache(maxsize=8)
def _spaceless(statement: str) -> str:
    return _normal("".join(statement.split()))


def _read(path: str) -> dict[str, list[_Entry]]:
    advice = "make one with --write-baseline"
    try:
        stored = json.loads(Path(path).read_bytes())
        if stored["schema"] != SCHEMA:
            raise Refusal(f"this release reads baselines of schema {SCHEMA}, not {stored['schema']!r}", path)
        known: dict[str, list[_Entry]] = {}
        for each in stored["findings"]:
            entry = _Entry(_spaceless(each["statement"]), _GRAVITY.get(Verdict(each["verdict"]), 0))
            known.setdefault(_normal(each["path"]), []).append(entry)
        # The mildest entry that will do is used first.
        return {file: sorted(entries, key=lambda entry: entry.gravity) for file, entries in known.items()}
    except FileNotFoundError as error:
        raise Refusal(f"there is no baseline {path}; {advice}") from error
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise Refusal(f"not a baseline; {advice}", path, getattr(error, "lineno", 1)) from error
