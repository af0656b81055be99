"""The JSON report, one result to a line so that it streams."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import fields
from typing import IO, Any

from verify.core.results import Result
from verify.report.events import Event, Step, Tally, View

SCHEMA = 1
_KEPT_IN_MEMORY = 1 << 20  # characters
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
    yield f'{{"schema": {SCHEMA}, "results": ['
    # The problems come after the results, and a batch may have any number of them.
    with ExitStack() as stack:
        problems: IO[str] | None = None
        separator = "\n"
        for event in events:
            tally.add(event)
            if isinstance(event, Step):
                record = {name: getattr(event.result, name) for name in _FIELDS}
                yield separator + encode(record | {"fails": event.fails, "baselined": event.baselined})
                separator = ",\n"
            elif problems is None:
                from tempfile import SpooledTemporaryFile  # slow to import, and seldom needed

                problems = stack.enter_context(SpooledTemporaryFile(_KEPT_IN_MEMORY, "w+"))
                problems.write(encode(event))
            else:
                problems.write(f",\n{encode(event)}")
        yield '\n], "problems": ['
        if problems is not None:
            problems.seek(0)
            yield from problems
    yield f'], "counts": {encode(tally.counts)}}}\n'
