"""The lines of a batch: JSON objects, each with an optional `id`."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from verify.core.results import Problem


def numbered(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Blank lines are counted, and left out."""
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip())


def read_entry(path: str, number: int, line: str, required: str) -> dict[str, Any] | Problem:
    """The object on a line, with a string under `required`. Its `id` is its place, unless it has its own."""
    if re.search("[\0\udc80-\udcff]", line):  # what is left of UTF-16, or of bytes that were not decoded
        return Problem(path, number, "this line is not UTF-8, as JSON Lines must be")
    if line.lstrip().startswith("["):
        return Problem(
            path, number, "expected JSON Lines, with one object on each line, but this is an array"
        )
    try:
        entry = json.loads(line)
    except json.JSONDecodeError as error:
        return Problem(path, number, f"not valid JSON: {error.msg}", error.colno)
    except (RecursionError, ValueError):
        return Problem(path, number, "this line is nested too deeply or holds a number that is too long")
    if not isinstance(entry, dict) or not isinstance(entry.get(required), str):
        return Problem(path, number, f'expected an object with a string "{required}"')
    if not isinstance(entry.setdefault("id", f"{path}:{number}"), str | int):
        return Problem(path, number, '"id" must be a string or a whole number')
    return entry
