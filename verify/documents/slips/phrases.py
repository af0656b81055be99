"""All of a page's formulas as one string, with a character for each glyph, and counts of its short runs.

It answers "has the page written this before?", which tells a typo from a habit: the runs round a typo are
new, and those round its repair are familiar.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from verify.documents.layout.statements import Link
from verify.documents.slips.outline import Item, glyphs

_WIDTHS = (2, 3, 5)  # of the runs that are counted
_PADDING = [""] * max(_WIDTHS)  # between two lines


class Phrases:
    """Made of each line's sides, as glyphs, and its links."""

    def __init__(self, lines: Sequence[tuple[Sequence[Sequence[tuple[str, Item]]], Sequence[Link]]]) -> None:
        texts = list(_PADDING)
        self._places: dict[Item, int] = {}
        for sides, links in lines:
            for side, link in zip(sides, (*links, None), strict=True):
                for text, item in side:
                    self._places.setdefault(item, len(texts))
                    texts.append(text)
                texts += [relation_text(link)] if link else _PADDING
        self._codes = {text: chr(code) for code, text in enumerate(dict.fromkeys(texts))}
        self._string = string = "".join(map(self._codes.__getitem__, texts))
        self._counts = Counter(string)
        for width in _WIDTHS:
            self._counts.update([string[at : at + width] for at in range(len(string) - width + 1)])

    def count(self, text: str) -> int:
        """How often the page has a glyph."""
        return self._counts[self._codes.get(text, "")]

    def neighbours(self, item: Item) -> tuple[str, str]:
        """The codes of the glyphs before and after an item and its scripts."""
        at = self._places[item]
        return self._string[at - 1], self._string[at + len(glyphs((item,)))]

    def gain(self, items: Sequence[Item], text: str) -> float:
        """From -2 to 2: how much more familiar these items' surroundings are with `text` in their place."""
        code, places = self._codes.get(text, "\U0010ffff"), [self._places[item] for item in items]
        gains = [self._familiarity(at, code) - self._familiarity(at, self._string[at]) for at in places]
        return 2 * sum(gains) / len(gains)

    def _familiarity(self, at: int, code: str) -> float:
        """The share of the runs through a place, with this glyph in it, that the page has elsewhere."""
        string, own = self._string, code == self._string[at]
        seen = 0
        for width in _WIDTHS:
            around = string[at - width + 1 : at] + code + string[at + 1 : at + width]
            seen += sum([self._counts[around[first : first + width]] > own for first in range(width)])
        return seen / sum(_WIDTHS)


def relation_text(link: Link) -> str:
    return "=" if link.op in ("eq", "define", "equiv") or link.sign[0].text == r"\doteq" else link.op
