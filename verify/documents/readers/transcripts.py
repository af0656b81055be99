"""Formulas that are not written in plain LaTeX, and the way from their LaTeX back to what was written.

Everything after the readers works on LaTeX, so a reader transcribes Typst's `x^2/2` as `\\frac{x^{2}}{2}`, in
pieces that remember their places. A repair is an edit of that LaTeX. To carry it back, a few spellings of it
are tried on the written formula, and one is accepted only if it is transcribed as the repaired LaTeX. If none
is, the finding keeps its hint and has no edits.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice, product
from typing import NamedTuple

from verify.core.edits import Edit, apply_edits
from verify.latex.tokens import Unreadable, tokenize
from verify.latex.vocabulary import SPACES

MAX_SPELLINGS = 64  # of one repair
_LOOKS = frozenset({r"\left", r"\right", *SPACES})


class Piece(NamedTuple):
    """`latex` stands for text[start:end]. If they are equally long, they match character for character."""

    latex: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Syntax:
    transcribe: Callable[[str], list[Piece]]  # raises `Unreadable`
    write: Callable[[str], str]  # a scrap of LaTeX in this syntax, as far as it can be told without context
    groups: bool = False  # round brackets do the job of LaTeX's braces


class Transcript:
    """The LaTeX for `written`, a formula that begins at offset `start` of its document."""

    def __init__(self, written: str, start: int, syntax: Syntax) -> None:
        self.written, self.start, self.syntax = written, start, syntax
        self._pieces = [piece for piece in syntax.transcribe(written) if piece.latex]
        self._offsets = [0, *accumulate(len(piece.latex) for piece in self._pieces)]
        self.latex = "".join([piece.latex for piece in self._pieces])

    @property
    def end(self) -> int:
        return self.start + len(self.written)

    def origin(self, offset: int, is_end: bool) -> int:
        """Where in the written formula a span of the LaTeX begins, or ends."""
        index = (bisect_left if is_end else bisect_right)(self._offsets, offset) - 1
        if not 0 <= index < len(self._pieces):
            return 0 if index < 0 else len(self.written)
        piece, within = self._pieces[index], offset - self._offsets[index]
        if len(piece.latex) == piece.end - piece.start:
            return piece.start + within
        return piece.end if is_end or piece.latex[within:].isspace() else piece.start

    def carry_back(self, edits: Sequence[Edit]) -> tuple[Edit, ...]:
        """Edits of the written formula with the effect of these edits of its LaTeX, if any are found."""
        wanted = _printed(apply_edits(self.latex, edits))
        for spelt in islice(product(*[list(self._spellings(edit)) for edit in edits]), MAX_SPELLINGS):
            carried = _merged([edit for group in spelt for edit in group])
            try:
                pieces = self.syntax.transcribe(apply_edits(self.written, carried))
            except Unreadable:
                continue
            if carried and _printed("".join([piece.latex for piece in pieces])) == wanted:
                return carried
        return ()

    def _spellings(self, edit: Edit) -> Iterator[tuple[Edit, ...]]:
        """As it is; then set off by spaces; then with the script or fraction around it in brackets."""
        start, end = self.origin(edit.start, False), self.origin(edit.end, True)
        spans = dict.fromkeys([(end, end), (start, start)] if edit.start == edit.end else [(start, end)])
        text = self.syntax.write(edit.text)
        plain = [
            Edit(first, last, padded)
            for first, last in spans
            for padded in dict.fromkeys((text, self._set_off(text, first, last)))
            if first <= last
        ]
        yield from ((each,) for each in plain)
        if self.syntax.groups and (group := self._group_around(edit)):
            first, last = group
            yield from ((Edit(first, first, "("), each, Edit(last, last, ")")) for each in plain)

    def _set_off(self, text: str, start: int, end: int) -> str:
        before, after = self.written[start - 1 : start], self.written[end : end + 1]
        return " " * (before + text[:1]).isalnum() + text + " " * (text[-1:] + after).isalnum()

    def _group_around(self, edit: Edit) -> tuple[int, int] | None:
        """The written span of the innermost braces around an edit, if nothing was written for them."""
        opened = []
        for piece, offset in zip(self._pieces, self._offsets, strict=False):
            if piece.latex == "{":
                opened.append((piece, offset))
            elif piece.latex == "}" and opened:
                opener, first = opened.pop()
                if first < edit.start and edit.end <= offset:
                    return (opener.start, piece.end) if opener.start == opener.end else None
        return None


def _merged(edits: Sequence[Edit]) -> tuple[Edit, ...]:
    """Edits that touch, as one, so that their order is kept; none if any overlap."""
    merged: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if merged and edit.start < merged[-1].end:
            return ()
        if merged and edit.start == merged[-1].end:
            merged[-1] = Edit(merged[-1].start, edit.end, merged[-1].text + edit.text)
        else:
            merged.append(edit)
    return tuple(merged)


def _printed(latex: str) -> list[str]:
    """The tokens that show, without braces around a single one."""
    shown: list[str] = []
    for token in tokenize(latex):
        if token.text == "}" and shown[-2:-1] == ["{"]:
            del shown[-2]
        elif token.text not in _LOOKS:
            shown.append(token.text)
    return shown


def substituted(written: str, edits: Sequence[Edit]) -> list[Piece]:
    """The pieces of a formula that is LaTeX but for these edits, which come in order."""
    pieces, position = [], 0
    for edit in edits:
        pieces += [Piece(written[position : edit.start], position, edit.start)]
        pieces += [Piece(edit.text, edit.start, edit.end)]
        position = edit.end
    return [*pieces, Piece(written[position:], position, len(written))]
