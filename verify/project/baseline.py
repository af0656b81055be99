"""Known findings, remembered by file and formula so that they survive moved lines."""

from __future__ import annotations

import json
import os
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from verify.core.results import Result
from verify.project.files import Refusal, replacing
from verify.report.events import Event, Step
from verify.report.wording import relative

SCHEMA = 1


class Baseline:
    """Excuses each recorded failure once, so that a second copy of a known mistake is new."""

    def __init__(self, path: str) -> None:
        self._path, self._known = path, _read(path)

    def excuse(self, step: Step) -> Step:
        if step.needs_attention:
            key = _key(**_entry(step.result, self._path))
            if self._known[key] > 0:
                self._known[key] -= 1
                return Step(step.result, baselined=True)
        return step


def write_baseline(events: Iterable[Event], path: str) -> Iterator[Event]:
    """Excuse every finding, and record them all when the stream ends."""
    entries = []
    for event in events:
        if isinstance(event, Step) and event.needs_attention:
            entries.append(_entry(event.result, path))
            event = Step(event.result, baselined=True)
        yield event
    entries.sort(key=lambda entry: tuple(entry.values()))
    text = json.dumps({"schema": SCHEMA, "findings": entries}, indent=2, ensure_ascii=False)
    with replacing(path) as stream:
        stream.write(f"{text}\n".encode(errors="backslashreplace"))


def _entry(result: Result, baseline: str) -> dict[str, str]:
    folder = os.path.dirname(os.path.abspath(baseline))
    path = relative(result.path, folder) if result.path else ""
    return {"path": path, "statement": " ".join(result.statement.split()), "verdict": result.verdict}


def _key(path: str, statement: str, verdict: str) -> str:
    return unicodedata.normalize("NFC", f"{path}\n{verdict}\n{''.join(statement.split())}")


def _read(path: str) -> Counter[str]:
    advice = "make one with --write-baseline"
    try:
        stored = json.loads(Path(path).read_bytes())
        if stored["schema"] != SCHEMA:
            raise Refusal(f"this release reads baselines of schema {SCHEMA}, not {stored['schema']}", path)
        return Counter(_key(e["path"], e["statement"], e["verdict"]) for e in stored["findings"])
    except FileNotFoundError as error:
        raise Refusal(f"there is no baseline {path}; {advice}") from error
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise Refusal(f"not a baseline; {advice}", path, getattr(error, "lineno", 1)) from error
