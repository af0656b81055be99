"""Code actions on a step: apply its repair, state what it assumes, or ignore it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verify.core.edits import Edit
from verify.core.results import Result, Verdict
from verify.documents.loading import read_document
from verify.documents.readers.blocks import Document
from verify.lsp.comments import commented
from verify.lsp.exchange import Request
from verify.report.wording import one_line

_TITLE = 60  # characters of a formula


class Action(NamedTuple):
    title: str
    edits: Sequence[Edit]
    is_preferred: bool = False  # an editor may apply it unseen


def actions(result: Result, offset: int, request: Request) -> Iterator[Action]:
    """`offset` is where the result is marked in the request's text."""

    def read(text: str) -> Document:
        return read_document(request.path, request.options.macros, text, request.standalone_format)

    if result.edits:
        yield Action(_repair_title(result, request.text), result.edits, result.fixable)
    needs = [result.assumption] if result.assumption else result.conditions
    if needs and result.verdict in (Verdict.CONDITIONAL, Verdict.REFUTED, Verdict.UNDECIDED):
        assumption = one_line(", ".join(needs))
        if edits := commented(read, request.text, offset, assumption):
            yield Action(f"Assume {assumption}", edits)
    if edits := commented(read, request.text, offset, None):
        yield Action("Ignore this step", edits)


def _repair_title(result: Result, text: str) -> str:
    changes = []
    for edit in result.edits:
        old, new = (one_line(each)[:_TITLE] for each in (text[edit.start : edit.end], edit.text))
        if old and new:
            changes.append(f"replace `{old}` with `{new}`")
        else:
            changes.append(f"insert `{new}`" if new else f"delete `{old}`")
    title = " and ".join(dict.fromkeys(changes))
    return title[0].upper() + title[1:]
