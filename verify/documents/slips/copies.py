"""A stretch of a formula that the page has elsewhere, but for one letter or script.

    \\frac{q_k^T D q_k}{p_k^T q_k}       ...       \\frac{q_j^T D q_k}{p_k^T q_k}

Derivations are written by copying, so most runs of symbols come several times. Every place is filed under the
two glyphs on either side of it. Where places with the same surroundings are filled differently, a filling
that is rare is compared with the others: how far the agreement reaches, and whether the line accounts for the
difference, as it does when a letter is renamed throughout. The notation need not be understood.

Signs and numbers are not compared, since nearly all such differences are meant. So are most of the others,
and the weights are such that a doubt is seldom more than a suspect.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import log
from typing import NamedTuple

from verify.core.edits import Edit
from verify.decide.evidence import Evidence, Feature, Mechanism
from verify.decide.model import headroom
from verify.documents.readers.blocks import Slip
from verify.documents.slips.kinship import are_twins
from verify.documents.slips.outline import Item, spelled, with_letter
from verify.documents.slips.page import FAMILIAR, LONGEST_LINE, Line, Page

_RARE = 2  # a typo is often copied once
_MODELS = 3  # places on either side, for each other filling, that are compared
_FILLINGS = 8  # surroundings with more are a frame for anything
_REACH = 40  # glyphs on either side to which the agreement is followed
_ENOUGH = 7  # agreeing glyphs and copies together, below which no doubt is worth weighing
_LONGEST_SCRIPT = 7  # glyphs
_FAR = 60  # lines
_FAMILIAR = 1.5  # hardly any repair gains more in `familiar`
_END = "\0"  # of a side

# The priors were fitted to labelled pages, and to typos planted in them.
COPY = Mechanism(
    "miscopied",
    prior=-6.9,
    features={
        "length": Feature(+1.1, "log of a quarter of the number of glyphs that agree"),
        "copies": Feature(+0.8, "log of how often the page has the other filling in these surroundings"),
        "familiar": Feature(+1.0, FAMILIAR),
        "isolated": Feature(+0.5, "how far off the symbol is next written with these scripts: 0 to 3"),
        "script": Feature(+1.9, "a subscript or a power is missing"),
        "twin": Feature(+0.9, "the two letters look alike, or differ only in case"),
        "index": Feature(+0.6, "the letter is in a script"),
        "mixed": Feature(+0.9, "its line has the other letter too"),
        "restated": Feature(+0.9, "the two are all of what the same left side is equated with"),
        "renamed": Feature(-1.3, "its line has the letter again, and the other line never"),
        "again": Feature(-0.5, "its line has the letter again"),
        "mentioned": Feature(-0.4, "the words or formulas next to its line have the letter"),
        "twice": Feature(-0.3, "it is written so once more"),
        "fillings": Feature(-0.4, "log of in how many other ways these surroundings are filled"),
        "varied": Feature(-0.3, "at how many ends the agreement resumes after another difference"),
        "siblings": Feature(-0.4, "the two are terms of one side, or lines of one formula"),
        "step": Feature(-0.4, "it is the only difference between two sides of a chain"),
        "bound": Feature(-0.4, "the letter is the variable of a sum or an integral"),
        "named": Feature(-0.3, "the symbol is the whole left side"),
    },
)


class _Glyph(NamedTuple):
    text: str
    item: Item
    line: int
    side: int
    owner: Item | None  # what it is in a script of


class _Place(NamedTuple):
    """Where a filling starts, and its glyphs' codes: one glyph, a script, or none."""

    start: int
    filling: str

    @property
    def end(self) -> int:
        return self.start + len(self.filling)


class _Text:
    """The sides of a page as one string, with a character for each glyph."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.glyphs: dict[int, _Glyph] = {}
        self.spans: list[tuple[int, int]] = []  # of all that may be miscopied
        self.gaps: list[int] = []  # where a script may have been lost
        texts = ["", ""]
        for number, line in enumerate(page.lines):
            for side, glyphs in enumerate(line.glyphs if len(line.items) <= LONGEST_LINE else ()):
                self._add(glyphs, len(texts), number, side)
                texts += [*line.spellings[side], "", ""]
        codes = {text: chr(code) for code, text in enumerate(dict.fromkeys(texts))}
        self.string = "".join(map(codes.__getitem__, texts))

    def _add(self, glyphs: Sequence[tuple[str, Item]], first: int, line: int, side: int) -> None:
        scripts: list[tuple[int, Item]] = []
        for at, (text, item) in enumerate(glyphs, first):
            self.glyphs[at] = _Glyph(text, item, line, side, scripts[-1][1] if scripts else None)
            if text in ("_{", "^{"):
                scripts.append((at, item))
            elif text == "}" and scripts and scripts[-1][1] is item:
                start = scripts.pop()[0]
                if at - start < _LONGEST_SCRIPT:
                    self.spans.append((start, at + 1))
                if not item.sup:
                    self.gaps.append(at + 1)
            elif item.letter:
                self.spans.append((at, at + 1))
                self.gaps.append(at + 1)
            elif text in (")", "]", r"\|"):
                self.gaps.append(at + 1)

    def alike(self) -> Iterator[dict[str, list[int]]]:
        """For surroundings that are filled in several ways: where each filling starts, in order."""
        string = self.string
        filed: dict[str, dict[str, list[int]]] = defaultdict(dict)
        for start, end in self.spans:
            fillings = filed[string[start - 2 : start] + string[end : end + 2]]
            fillings.setdefault(string[start:end], []).append(start)
        for at in self.gaps:
            if (around := string[at - 2 : at + 2]) in filed:
                filed[around].setdefault("", []).append(at)
        return (fillings for fillings in filed.values() if 1 < len(fillings) <= _FILLINGS)

    def glyph(self, place: _Place) -> _Glyph:
        """The first glyph of a filling, or the one before a gap."""
        return self.glyphs[place.start - (not place.filling)]

    def agreement(self, one: _Place, other: _Place) -> tuple[int, int]:
        """How many glyphs agree before two places, and after them, within their sides."""
        string, before, after = self.string, 0, 0
        while before < _REACH and _END != string[one.start - before - 1] == string[other.start - before - 1]:
            before += 1
        first, second = one.end, other.end
        while after < _REACH and _END != string[first + after] == string[second + after]:
            after += 1
        return before, after

    def variations(self, one: _Place, other: _Place) -> int:
        """At how many of its two ends the agreement goes on after one more glyph that differs."""
        string, (before, after) = self.string, self.agreement(one, other)
        left = {string[each.start - before - 3 : each.start - before - 1] for each in (one, other)}
        right = {string[each.end + after + 1 : each.end + after + 3] for each in (one, other)}
        stops = (string[one.start - before - 1], string[one.end + after])
        return sum(len(runs) == 1 and stop != _END for runs, stop in zip((left, right), stops, strict=True))

    @cached_property
    def _entries(self) -> dict[tuple[str, ...], list[int]]:
        lines = defaultdict(list)
        for number, line in enumerate(self.page.lines):
            for item in line.items:
                if item.letter:
                    lines[_entry(item, False)].append(number)
                    lines[_entry(item, True)].append(number)
        return lines

    def isolation(self, item: Item, line: int, with_power: bool) -> float:
        """From 0 to 3: how far off a symbol is next written with these scripts."""
        lines = self._entries[_entry(item, with_power)]
        at = bisect_left(lines, line)
        gaps = [abs(other - line) for other in (*lines[max(0, at - 1) : at], *lines[at + 1 : at + 2])]
        return 0.7 * log(1 + min([_FAR, *gaps]))


def _entry(item: Item, with_power: bool) -> tuple[str, ...]:
    if item.is_bare:
        return (item.text, "^") if with_power else (item.text,)
    return (item.text, *spelled(item.sub), *(("^", *spelled(item.sup)) if with_power else ()))


def miscopied_places(page: Page) -> Iterator[Slip]:
    text = _Text(page)
    for fillings in text.alike():
        for filling, starts in fillings.items():
            if len(starts) <= _RARE and len(filling) <= 1:
                for start in starts:
                    yield from _miscopied(text, _Place(start, filling), fillings)


def _are_confusable(text: _Text, place: _Place, model: _Place) -> bool:
    """Whether a slip of the pen turns the model into the place: it loses a script, or changes a letter."""
    if not place.filling or len(model.filling) != 1:
        return not place.filling and len(model.filling) > 1
    written, meant = text.glyph(place).item, text.glyph(model).item
    return with_letter(written, meant.letter) == meant.text


def _miscopied(text: _Text, place: _Place, fillings: dict[str, list[int]]) -> Iterator[Slip]:
    page, written = text.page, text.glyph(place)
    if not page.lines[written.line].links:
        return
    found = []
    for filling, starts in fillings.items():
        if filling and filling != place.filling and _are_confusable(text, place, _Place(starts[0], filling)):
            at = bisect_left(starts, place.start)
            for start in starts[max(0, at - _MODELS) : at + _MODELS]:
                length = sum(text.agreement(place, model := _Place(start, filling)))
                if length + len(starts) >= _ENOUGH:
                    found.append((length * len(starts) ** 0.6, -abs(start - place.start), model))
    if not found:
        return
    model = max(found)[-1]
    features = _features(text, place, model) | {
        "copies": min(2, log(len(fillings[model.filling]))),
        "twice": len(fillings[place.filling]) > 1,
        "fillings": log(len(fillings) - 1),
    }
    # Most places are dismissed here, before the dearer features and the repair are worked out.
    if headroom(Evidence(COPY, features | {"familiar": _FAMILIAR * bool(place.filling)})) >= 0:
        yield _slip(page, written.item, text.glyph(model), features)


def _features(text: _Text, place: _Place, model: _Place) -> dict[str, float]:
    page, written, meant = text.page, text.glyph(place), text.glyph(model)
    line, other = page.lines[written.line], page.lines[meant.line]
    length = sum(text.agreement(place, model))
    is_whole = length + len(place.filling) == len(line.spellings[written.side])
    symbol = written.owner if place.filling and written.owner and written.owner.letter else written.item
    features: dict[str, float] = {
        "length": log(max(4, length) / 4),
        "isolated": text.isolation(symbol, written.line, meant.text == "^{") if symbol.letter else 0,
        "script": not place.filling,
        "restated": is_whole and line is not other and line.spellings[0] == other.spellings[0],
        "varied": text.variations(place, model),
        "siblings": written.side == meant.side if line is other else line.block is other.block,
        "step": is_whole and line is other,
        "named": not written.side and symbol is line.sides[0][0] and len(line.sides[0]) < 3,
    }
    if place.filling:
        features |= {
            "twin": are_twins(written.item.letter, meant.item.letter),
            "index": written.owner is not None,
            "mixed": line is not other and _count(line, meant.text) > 0,
            "again": _count(line, written.text) > 1,
            "mentioned": page.strangeness(written.item.letter, line) < 1,
            "renamed": _count(line, written.text) > 1 and not _count(other, written.text),
            "bound": any(binder.binds(written.text) for binder in line.scoping.binders),
        }
    return features


def _count(line: Line, text: str) -> int:
    return sum(spelling.count(text) for spelling in line.spellings)


def _slip(page: Page, item: Item, meant: _Glyph, features: dict[str, float]) -> Slip:
    lead, related = f"line {page.line_number(meant.item.start)} has the same symbols, but", [meant.item.start]
    if not features["script"]:
        message = f"{lead} `{meant.text}` for this `{item.text}`"
        return page.swap([item], meant.item.letter, message, COPY, related, **features)
    script = f"{meant.text}{page.source(meant.item.sub if meant.text == '_{' else meant.item.sup)}}}"
    is_plain = script.count("{") == script.count("}") and page.is_written(item.token)
    edits = [Edit(item.end, item.end, script)] if is_plain else []
    return page.slip(
        item, f"{lead} `{script}` after this `{page.source([item])}`", COPY, edits, related, **features
    )
