"""All of a page's formulas as one string, with a character for each glyph, and counts of its short runs.

It answers "has the page written this before?", which tells a typo from a habit: the runs round a typo are
new, and those round its repair are familiar.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from verify.documents.layout.statements import Link
from verify.documents.slips.outline import Item

BREAK = "\0"  # between two lines
_WIDTHS = (2, 3, 5)  # of the runs that are counted
PADDING = max(_WIDTHS)


class Phrases:
    def __init__(self, lines: Sequence[tuple[Sequence[Sequence[tuple[str, Item]]], Sequence[Link]]]) -> None:
        self.texts: list[str] = [""] * PADDING
        self.owners: list[Item | Link | None] = [None] * PADDING
        self.lines: list[int] = [-1] * PADDING  # the number of each glyph's line
        for number, (sides, links) in enumerate(lines):
            for side, link in zip(sides, (*links, None), strict=True):
                self.texts += [text for text, _ in side]
                self.owners += [item for _, item in side]
                if link:
                    self.texts.append(relation_text(link))
                    self.owners.append(link)
            self.texts += [""] * PADDING
            self.owners += [None] * PADDING
            self.lines += [number] * (len(self.texts) - len(self.lines))
        self._codes = {text: chr(code) for code, text in enumerate(dict.fromkeys(self.texts))}
        self.string = string = "".join(map(self._codes.__getitem__, self.texts))
        self.counts = Counter(string)
        for width in _WIDTHS:
            self.counts.update([string[at : at + width] for at in range(len(string) - width + 1)])
        self._places = dict(zip(reversed(self.owners), reversed(range(len(string))), strict=True))

    def count(self, text: str) -> int:
        """How often the page has a glyph."""
        return self.counts[self._codes.get(text, "")]

    def place(self, item: Item) -> int:
        return self._places[item]

    def familiarity(self, start: int, end: int, texts: Sequence[str] | None = None) -> float:
        """The share of the runs through these glyphs, or `texts` in their place, that are elsewhere too."""
        middle = (
            self.string[start:end]
            if texts is None
            else "".join([self._codes.get(t, "\U0010ffff") for t in texts])
        )
        seen = []
        for width in _WIDTHS:
            around = self.string[start - width + 1 : start] + middle + self.string[end : end + width - 1]
            runs = [around[at : at + width] for at in range(len(around) - width + 1)]
            seen += [self.counts[run] > (texts is None) for run in runs]
        return sum(seen) / len(seen)

    def gain(self, items: Sequence[Item], text: str) -> float:
        """From -2 to 2: how much more familiar these items' surroundings are with `text` in their place."""
        places = [self.place(item) for item in items]
        gains = [self.familiarity(at, at + 1, [text]) - self.familiarity(at, at + 1) for at in places]
        return 2 * sum(gains) / len(gains)


def relation_text(link: Link) -> str:
    return "=" if link.op in ("eq", "define", "equiv") or link.sign[0].text == r"\doteq" else link.op
