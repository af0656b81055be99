"""Source excerpts, cut into rows that fit a screen."""

from __future__ import annotations

import json
from typing import NamedTuple

from verify.core.results import Excerpt, Problem, Result, Verdict
from verify.report.wording import printable

_REACH = 80  # characters kept on each side of the mark: a line of Markdown can be a whole paragraph


class Row(NamedTuple):
    number: int
    before: str
    marked: str | None = None
    after: str = ""


def rows(excerpt: Excerpt) -> list[Row]:
    """At least one row is marked, if only with the empty string."""
    found = []
    start = min(max(excerpt.start, 0), len(excerpt.text.removesuffix("\n")))
    end = max(excerpt.end, start)
    for number, whole in enumerate(excerpt.text.removesuffix("\n").split("\n"), excerpt.line):
        line = whole.removesuffix("\r")
        if start <= len(whole) and (end > 0 or start == 0):
            first = max(start, 0)
            before, marked, after = map(_visible, (line[:first], line[first:end], line[end:]))
            found.append(Row(number, _head(before[::-1])[::-1], _head(marked), _head(after)))
        else:
            found.append(Row(number, _head(_visible(line), 2 * _REACH)))
        start, end = start - len(whole) - 1, end - len(whole) - 1
    return found


def end_of_mark(where: Result | Problem) -> tuple[int, int]:
    """The line and column just after the token that is pointed at, or else after one character."""
    # An unread step is placed at its sign, not at the token that its excerpt marks.
    if isinstance(where, Problem) or where.excerpt is None or where.verdict is Verdict.UNREAD:
        return where.line, where.column + 1
    first, *more = where.excerpt.text[where.excerpt.start : where.excerpt.end].split("\n")
    if where.cell is not None:  # a notebook stores it as a string of JSON
        first = json.dumps(first, ensure_ascii=False)[1:-1]
    elif more:
        return where.line + len(more), len(more[-1]) + 1
    return where.line, where.column + max(1, len(first))


def _visible(text: str) -> str:
    return printable(text.replace("\t", "    ").replace("\ufeff", ""))


def _head(text: str, length: int = _REACH) -> str:
    return text if len(text) <= length else text[:length] + "…"
