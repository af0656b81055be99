"""The JSON report, one result to a line so that it streams."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import Any

from verify.core.results import Problem, Result
from verify.report.events import Event, Tally, View

SCHEMA = 1
_FIELDS = [field.name for field in fields(Result) if field.name not in {"excerpt", "plot"}]


def _as_dict(record: Any) -> dict[str, Any]:
    """One level of a slotted dataclass; `dataclasses.asdict` copies deeply and is ten times slower."""
    return {name: getattr(record, name) for name in record.__slots__}


_ENCODER = json.JSONEncoder(default=_as_dict)


def encode(value: object) -> str:
    # The same string to a reader of JSON, but not a command to a build log.
    return _ENCODER.encode(value).replace("##[", "##\\u005b")


def render(events: Iterable[Event], view: View) -> Iterator[str]:
    tally = Tally()
    problems = []
    separator = "\n"
    yield f'{{"schema": {SCHEMA}, "results": ['
    for event in events:
        tally.add(event)
        if isinstance(event, Problem):
            problems.append(event)
            continue
        record = {name: getattr(event.result, name) for name in _FIELDS}
        yield separator + encode(record | {"fails": event.fails, "baselined": event.baselined})
        separator = ",\n"
    yield f'\n], "problems": {encode(problems)}, "counts": {encode(tally.counts)}}}\n'
