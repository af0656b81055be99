"""SARIF 2.1.0, for code scanning services and editors."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import quote

from verify import __version__
from verify.core.results import Problem, Result, Verdict
from verify.report import wording
from verify.report.events import Event, Step, Tally, View
from verify.report.excerpts import end_of_mark

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_RULES = list(wording.MEANINGS)


def render(events: Iterable[Event], view: View) -> Iterator[str]:
    tally = Tally()
    results, notifications = [], []
    seen: Counter[str] = Counter()
    for event in events:
        tally.add(event)
        if isinstance(event, Problem):
            notifications.append(_entry(wording.severity(event), wording.one_line(event.message), event))
        elif event.needs_attention:
            results.append(_result(event) | {"partialFingerprints": _fingerprints(event.result, seen)})
    run = {
        "tool": {"driver": {"name": "verify", "version": __version__, "rules": list(map(_rule, _RULES))}},
        "invocations": [
            {"executionSuccessful": not tally.errors, "toolExecutionNotifications": notifications}
        ],
        "columnKind": "unicodeCodePoints",
        "results": results,
        "properties": {"counts": tally.counts},
    }
    yield json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(verdict: Verdict) -> dict[str, Any]:
    meaning = {"text": wording.MEANINGS[verdict]}
    short = {"text": f"{verdict.capitalize()} step" if verdict is not Verdict.SLIP else "Slip of notation"}
    return {"id": verdict, "shortDescription": short, "fullDescription": meaning, "help": meaning}


def _result(step: Step) -> dict[str, Any]:
    result = step.result
    entry = _entry("error" if step.fails else "warning", wording.message(result), result)
    return {"ruleId": result.verdict, "ruleIndex": _RULES.index(result.verdict), **entry}


def _fingerprints(result: Result, seen: Counter[str]) -> dict[str, str]:
    """What GitHub follows an alert by. It survives moved lines and changed spacing."""
    key = (
        f"{wording.in_repository(result.path or '-')}\n{result.verdict}\n{''.join(result.statement.split())}"
    )
    digest = sha256(key.encode(errors="replace")).hexdigest()[:16]
    seen[digest] += 1
    return {"primaryLocationLineHash": f"{digest}:{seen[digest]}"}


def _entry(level: str, text: str, where: Result | Problem) -> dict[str, Any]:
    # In a SARIF message a lone brace starts a placeholder, and "](" would make a link of what is before it.
    text = text.replace("{", "{{").replace("}", "}}").replace("](", "] (")
    entry: dict[str, Any] = {"level": level, "message": {"text": text}}
    if where.path not in {"", "-"}:
        end_line, end_column = end_of_mark(where)
        region = {
            "startLine": where.line,
            "startColumn": where.column,
            "endLine": end_line,
            "endColumn": end_column,
        }
        entry["locations"] = [{"physicalLocation": {"artifactLocation": _file(where.path), "region": region}}]
    return entry


def _file(path: str) -> dict[str, str]:
    relative = wording.in_repository(path)
    if relative.startswith("../") or os.path.isabs(relative):
        return {"uri": Path(os.path.abspath(path)).as_uri()}
    return {"uri": quote(os.fsencode(relative))}
