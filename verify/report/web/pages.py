"""A document in reading order, with each step at its place: the marked-up copy in the HTML report.

The unit is the passage: a heading, a paragraph with its inline formulas, or one row of a display. A step
belongs to the piece of a formula that holds its line and column, which is its relation sign or the side that
a repair would change.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from verify.core.results import CONFIRMED, Verdict
from verify.documents.readers.blocks import Document, Math, Prose, Scope
from verify.latex.tokens import render, tokenize
from verify.report.events import FAULTS, Step
from verify.report.typesetting.rows import Piece, is_sign, rows_of

_ROWS_AROUND = 2  # rows of a display that are quoted on either side of a finding
_LONGEST_PASSAGE = 40  # fragments; a note with no blank line would otherwise be one passage


@dataclass(slots=True)
class Fragment:
    """Words, or a piece of a formula in LaTeX with the steps that are placed there."""

    kind: Literal["words", "side", "sign"]
    text: str
    steps: list[Step] = field(default_factory=list)


@dataclass(slots=True)
class Passage:
    kind: Literal["heading", "label", "text", "row"]
    line: int
    fragments: list[Fragment] = field(default_factory=list)
    level: int = 0  # of a heading

    @property
    def steps(self) -> list[Step]:
        return [step for fragment in self.fragments for step in fragment.steps]


class Page:
    def __init__(self, document: Document, steps: Sequence[Step]) -> None:
        self.passages: list[Passage] = []
        self._source = document.source
        self._pieces: list[tuple[tuple[int, int], int, Fragment]] = []  # its place, and its passage's number
        previous: Prose | Math | None = None
        for block in document.blocks:
            self._add(block, previous)
            previous = block
        self._pieces.sort(key=lambda piece: piece[0])
        self._places = [place for place, _, _ in self._pieces]
        self._homes: dict[int, int] = {}
        if not self._pieces:
            return
        for step in steps:
            index = max(0, bisect_right(self._places, (step.result.line, step.result.column)) - 1)
            _, self._homes[id(step)], fragment = self._pieces[index]
            fragment.steps.append(step)

    def __bool__(self) -> bool:
        return bool(self._pieces)

    def around(self, step: Step) -> list[int]:
        """The numbers of the passages that a reader needs to judge a step, in order."""
        home, passages = self._homes[id(step)], self.passages
        first = last = home
        while first and passages[first].kind == "row" == passages[first - 1].kind:
            first -= 1
        while last + 1 < len(passages) and passages[last].kind == "row" == passages[last + 1].kind:
            last += 1
        near = range(max(first, home - _ROWS_AROUND), min(last, home + _ROWS_AROUND) + 1)
        chosen = {first - 1, first, *near}
        if passages[first].fragments[0].kind == "sign":  # it goes on from the display before the words
            chosen.add(next((n for n in reversed(range(first)) if passages[n].kind == "row"), first))
        if passages[home].kind == "row" and last in near:
            chosen.add(last + 1)
        return sorted(
            n for n in chosen if 0 <= n < len(passages) and (n <= last or passages[n].kind == "text")
        )

    def used(self, step: Step) -> list[int]:
        """The passages with the definitions and equations that a step leans on, but for those around it."""
        numbers = set()
        for line in step.result.uses:
            first, last = (bisect_right(self._places, (each, 0)) for each in (line, line + 1))
            numbers |= {
                number for _, number, _ in self._pieces[first:last] or self._pieces[first - 1 : first]
            }
        return sorted(numbers.difference(self.around(step)))

    def _add(self, block: Prose | Math, previous: Prose | Math | None) -> None:
        self.passages += self._titles(block, previous.scopes if previous else ())
        if isinstance(block, Math) and block.display:
            for row in self._rows(block):
                self.passages.append(Passage("row", self._source.locate(row[0][0].start).line))
                self._add_row(row)
            return
        last = self.passages[-1] if self.passages else None
        runs_on = last and last.kind == "text" and previous and previous.paragraph == block.paragraph
        is_long = last and len(last.fragments) > _LONGEST_PASSAGE and isinstance(block, Prose)
        if not runs_on or is_long:
            self.passages.append(Passage("text", self._source.locate(block.start).line))
        fragments, text = self.passages[-1].fragments, self._source.text
        if isinstance(block, Prose):
            before, after = (" " * text[at].isspace() for at in (block.start, block.end - 1))
            fragments.append(Fragment("words", before + block.words + after))
            return
        for row in self._rows(block):
            if fragments and fragments[-1].kind != "words":
                fragments.append(Fragment("words", "\u2003"))
            self._add_row(row)

    def _titles(self, block: Prose | Math, earlier: Sequence[Scope]) -> Iterator[Passage]:
        """The headings and the names of environments that open here, unless the words open with them."""
        shown = set()
        for scope in block.scopes:
            if isinstance(block, Prose) and not scope.level and block.words.startswith(scope.title):
                continue
            if scope not in earlier and scope.title and scope.kind != "item" and scope.title not in shown:
                shown.add(scope.title)
                line, words = self._source.locate(scope.start).line, [Fragment("words", scope.title)]
                if scope.level or scope.kind != "other":
                    yield Passage("heading" if scope.level else "label", line, words, scope.level)

    def _rows(self, block: Math) -> list[list[Piece]]:
        if block.error:
            return rows_of(tokenize(self._source.text, block.start, block.end))
        return rows_of(block.tokens)

    def _add_row(self, row: Sequence[Piece]) -> None:
        for piece in row:
            fragment = Fragment("sign" if is_sign(piece) else "side", render(piece))
            self.passages[-1].fragments.append(fragment)
            line, column, _ = self._source.locate(piece[0].start)
            self._pieces.append(((line, column), len(self.passages) - 1, fragment))


@dataclass(frozen=True, slots=True)
class Coverage:
    """How much of a file was checked. `gaps` has the other steps by verdict and reason, commonest first."""

    counts: Counter[Verdict]
    checked: int
    gaps: list[tuple[Verdict, str, list[Step]]]


def coverage(steps: Sequence[Step]) -> Coverage:
    """A premise is a gap like any other: it was taken as given, not checked."""
    gaps: dict[tuple[Verdict, str], list[Step]] = {}
    for step in steps:
        if step.result.verdict not in CONFIRMED | FAULTS:
            gaps.setdefault((step.result.verdict, step.result.method), []).append(step)
    return Coverage(
        Counter(step.result.verdict for step in steps),
        len(steps) - sum(map(len, gaps.values())),
        sorted(((*key, members) for key, members in gaps.items()), key=lambda gap: -len(gap[2])),
    )
