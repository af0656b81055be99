"""Workflow commands, which GitHub Actions shows as annotations on the lines of a pull request."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from verify.core.results import Problem, Result
from verify.report import wording
from verify.report.events import Event, Tally, View

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(events: Iterable[Event], view: View) -> Iterator[str]:
    tally = Tally()
    for event in events:
        tally.add(event)
        if isinstance(event, Problem):
            yield _command(wording.severity(event), "verify", event, wording.one_line(event.message))
        elif event.needs_attention:
            result = event.result
            # The log shows the message alone, so it names the place too.
            message = f"{wording.one_line(wording.place(result))}: {wording.message(result)}"
            level = "error" if event.fails else "warning"
            yield _command(level, f"verify ({result.verdict})", result, message.removeprefix(": "))
    yield f"{tally}\n"


def _command(level: str, title: str, where: Problem | Result, message: str) -> str:
    properties: dict[str, object] = {"title": title}
    if where.path not in {"", "-"}:
        path = wording.printable(wording.in_repository(where.path))
        properties |= {"file": path, "line": where.line, "col": where.column}
    listed = ",".join(f"{name}={str(value).translate(_IN_PROPERTY)}" for name, value in properties.items())
    return f"::{level} {listed}::{message.translate(_IN_MESSAGE)}\n"
