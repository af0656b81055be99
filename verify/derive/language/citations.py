"""Citations of notes, and the check that a note still says what is quoted."""

from __future__ import annotations

from dataclasses import dataclass

from verify.core.results import Source
from verify.derive.language.places import Misuse


@dataclass(frozen=True, slots=True)
class Note:
    """A document, by its path within the folder that `--notes` names."""

    name: str

    def at(self, line: int, quote: str, *, to: int | None = None, fix: str | None = None) -> Source:
        """The text `quote`, as it is printed on `line` or on the lines from there `to` a later one.

        If it is at fault, `fix` is what to paste over it, in the note's own notation.
        """
        last = line if to is None else to
        if not (isinstance(line, int) and isinstance(last, int) and 1 <= line <= last):
            raise Misuse("a citation needs line numbers that start at 1 and do not go backwards")
        if not isinstance(quote, str) or not quote.strip():
            raise Misuse("a citation needs the text that it cites")
        if fix is not None and (not isinstance(fix, str) or _squeezed(fix) == _squeezed(quote)):
            raise Misuse("`fix=` takes text that differs from the quote")
        return Source(self.name, line, last, quote, fix)


def drift(source: Source, text: str, correction: str | None) -> str | None:
    """How the note `text` has come to differ from a citation of it. White space does not count."""
    lines = [_squeezed(line) for line in text.split("\n")]
    cited, whole = "".join(lines[source.line - 1 : source.end_line]), "".join(lines)
    quote = _squeezed(source.quote)
    fix = _squeezed(source.fix or correction or "")
    # A fix that only adds words leaves the quote in place.
    if fix and fix in cited and (quote not in cited or quote in fix):
        return "the note has been fixed"
    if quote in cited:
        return None
    starts, offset = [], 0
    for number, line in enumerate(lines, 1):
        if line and whole.find(quote, offset, offset + len(line) + len(quote) - 1) >= 0:
            starts.append(number)
        offset += len(line)
    if starts:
        return f"the quote has moved to line {min(starts, key=lambda number: abs(number - source.line))}"
    return "the note has changed" + (", and may have been fixed" if correction else "")


def _squeezed(text: str) -> str:
    return "".join(text.split())
