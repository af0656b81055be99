"""What the editor shows of a result: a diagnostic, and the text of a hover."""

from __future__ import annotations

import re

from lsprotocol import types

from verify.core.results import Problem, Result, Verdict
from verify.report import wording
from verify.report.events import Event

Severity = types.DiagnosticSeverity


def severity(event: Event, suspects: bool) -> Severity | None:
    """What would fail `audit` is an error, and what it would only mention a warning. None: not shown."""
    if isinstance(event, Problem):
        return Severity.Error if event.fatal else Severity.Warning
    if event.needs_attention:
        return Severity.Error if event.fails else Severity.Warning
    return Severity.Hint if suspects and not event.baselined and event.result.is_suspect else None


def diagnostic(item: Result | Problem, level: Severity, span: types.Range) -> types.Diagnostic:
    if isinstance(item, Problem):
        return types.Diagnostic(span, wording.one_line(item.message), level, "input", source="verify")
    # Editors show the first line beside the text, so it has the repair too.
    first = "; ".join(filter(None, (wording.headline(item), item.hint)))
    text = "\n".join(map(wording.one_line, (first, *wording.notes(item))))
    code = "suspect" if level is Severity.Hint else item.verdict.value
    return types.Diagnostic(span, text, level, code, source="verify")


def hover(result: Result, baselined: bool, markdown: bool) -> types.MarkupContent:
    """The verdict, the step as it was read, and all that the verdict rests on."""
    reason = result.method if result.verdict is not Verdict.REFUTED else wording.headline(result)
    notes = list(filter(None, (result.hint, *wording.notes(result))))
    if result.is_suspect:
        notes.append(f"a suspect: the chance that it is a mistake is {result.confidence:.0%}")
    if baselined:
        notes.append("in the baseline")
    statement = wording.one_line(result.statement)
    if not markdown:
        lines = (f"{result.verdict}: {reason}", statement, *notes)
        return types.MarkupContent(types.MarkupKind.PlainText, "\n".join(map(wording.one_line, lines)))
    fence = _backticks(statement, least=3)
    parts = [f"**{result.verdict}**: {_inline(reason)}", f"{fence}latex\n{statement}\n{fence}"]
    parts += ["\n".join(f"- {_inline(note)}" for note in notes)] if notes else []
    return types.MarkupContent(types.MarkupKind.Markdown, "\n\n".join(parts))


def _inline(message: str) -> str:
    """Markdown in which a document's text stays text."""
    return "".join(
        re.sub(r"[\\`*_\[\]<>&$~|#]", r"\\\g<0>", piece) if kind == "words" else f"`{piece}`"
        for kind, piece in wording.spans(message)
    )


def _backticks(text: str, least: int) -> str:
    return "`" * max([least, *[len(run) + 1 for run in re.findall("`+", text)]])
