"""Arithmetic in plain text, such as `12 × 4 = 48` or `$11 + $10 = $21`.

Nothing delimits it, so the danger is to take a part of a sum for the whole: in `half of 10 + 2 = 7`, the sum
`10 + 2` is no side. A chain is therefore read only between clean ends, and a side that may go on beyond one
is left out. Numbers may carry currency signs and a few words (`20 sacks x 65 pounds per sack`), which are
dropped. Where that could change the sense, as between hours and minutes or with a percentage, the chain is
doubtful: it can be confirmed, and is never reported. Letters are not read as variables.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from verify.documents.readers.marks import Mark
from verify.documents.readers.transcripts import Piece, Syntax, Transcript
from verify.units import read_unit

MAX_LABEL = 4  # words after a number
MAX_LENGTH = 2000  # characters of a chain
_HAS_ARITHMETIC = re.compile(r"[=≈][ *(−-]{0,5}(?:\\?[$€£¥] ?)?\.?\d")
_TOKEN = re.compile(
    r"(?P<number>(?:\\?[$€£¥] ?)?(?P<digits>[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])(?:\.[0-9]+)?|[0-9]*\.?[0-9]+)"
    r"(?P<percent> ?\\?%)?)|(?P<power>[²³]|\^(?:[0-9]+(?!\.[0-9])|\(-?[0-9]+\)))"
    r"|(?P<operator>[-+−–×÷/·⋅]|(?<!\*)\\?\*(?!\*)|(?<=[\d )])x(?= [\d(\\$.])|(?<=\d)x(?=\d))"
    r"|(?P<relation>(?<![=<>!:])[=≈](?![=>]))|(?P<bracket>[()])"
    r"|(?P<word>[^\W\d_](?:[^\W\d_]|['’-](?=[^\W\d_]))*)|(?<![\d)])\*\*|\*\*(?![\d(])|(?P<other>\S)"
)
_SIGNS = {"×": r"\times ", "x": r"\times ", "*": r"\times ", r"\*": r"\times ", "of": r"\times "}
_SIGNS |= {"·": r"\cdot ", "⋅": r"\cdot ", "÷": r"\div ", "−": "-", "–": "-", "≈": r"\approx "}
# Words that do arithmetic themselves, or that make the number after them a name.
_OPERATING = re.compile(
    r"of|times|plus|minus|by|than|over|from|into|less|more|twice|double|half|negative|squared|cubed|factorial"
    r"|choose|mod|modulo|base|remainder|r|rem|root|sqrt|log|ln|exp|a?(?:sin|cos|tan)|pi|percent|point|x"
    r"|[a-zα-ω]|加|减|乘以?|除以?|的|余.*|.*[的加减乘除以]"
)
_NUMBERED = re.compile(
    r"day|week|month|year|step|round|level|stage|part|case|row|term|equation|eq|figure|table|page|line|no"
)
_CLAUSE = re.compile(r"and|or|is|are|was|to|so|then|if|but|as|which|since|because|we|get|gives|equals")
_SCALES = re.compile(
    r"(?:hundred|thousand|[mb]illion|trillion|dozen|cent|penn(?:y|ie)|nickel|dime|quarter|pair|month|gallon"
    r"|quart|pint|cup|ton|degree|k|[万亿千百].*)s?"
)
_CLEAN_BEFORE = frozenset(":,.;!?=≈→⇒>|\"“'：，。；（")
_CLEAN_AFTER = frozenset(":,.;?)|\"”'→⇒<：，。；）")


@dataclass(slots=True)
class _Side:
    tokens: list[re.Match[str]] = field(default_factory=list)  # without labels
    labels: list[str] = field(default_factory=list)
    sign: re.Match[str] | None = None  # before it

    @property
    def computes(self) -> bool:
        return any(token["operator"] or token["power"] or token["word"] for token in self.tokens[1:])


def find_arithmetic(text: str, start: int, end: int) -> Iterator[Mark]:
    """The chains in text[start:end], a stretch of prose."""
    while found := _HAS_ARITHMETIC.search(text, start, end):
        first = max(start, text.rfind("\n", start, found.start()) + 1)
        last = text.find("\n", found.end(), end)
        # What touches a formula, code or the like may go on in it.
        is_whole = (
            (first == 0 or text[first - 1] not in "$`)}"),
            last >= 0 or text[end : end + 1] not in ("$", "`", "\\"),
        )
        start = end if last < 0 else last
        tokens = [token for token in _TOKEN.finditer(text, first, start) if token.lastgroup]
        yield from _Line(tokens, *is_whole).chains()


class _Line:
    def __init__(self, tokens: Sequence[re.Match[str]], opens: bool, closes: bool) -> None:
        self.tokens, self.opens, self.closes = tokens, opens, closes

    def kind(self, index: int) -> str:
        return self.tokens[index].lastgroup or "" if 0 <= index < len(self.tokens) else ""

    def text(self, index: int) -> str:
        return self.tokens[index][0].lower() if 0 <= index < len(self.tokens) else ""

    def touches(self, index: int) -> bool:
        """Whether this token and the next have no space between them."""
        return (
            0 <= index < len(self.tokens) - 1 and self.tokens[index].end() == self.tokens[index + 1].start()
        )

    def chains(self) -> Iterator[Mark]:
        index = 0
        while index < len(self.tokens):
            first = index
            sides: list[_Side] = []
            while True:
                side, index = self.side(index)
                if side is None:
                    break
                side.sign = self.tokens[first - 1] if sides else None
                if sides or self.begins_cleanly(first, side):
                    sides.append(side)
                if self.kind(index) != "relation":
                    del sides[len(sides) - (not self.ends_cleanly(index, side)) :]
                    break
                first = index = index + 1
            if mark := _chain(sides):
                yield mark

    def side(self, index: int) -> tuple[_Side | None, int]:
        """The side that begins at a token, if one does, and the index at which to go on."""
        side, opened, first = _Side(), list[int](), index
        while True:
            while self.text(index) == "(" or (self.text(index) in ("-", "−") and self.touches(index)):
                opened += [index] * (self.text(index) == "(")
                side.tokens.append(self.tokens[index])
                index += 1
            if self.kind(index) != "number" or re.match(r"0\d", self.tokens[index]["digits"]):
                return None, max(index, first + 1)
            side.tokens.append(self.tokens[index])
            index = self.past_label(index + 1, side)
            while self.kind(index) == "power" or (opened and self.text(index) == ")"):
                del opened[len(opened) - (self.text(index) == ")") :]
                side.tokens.append(self.tokens[index])
                index = self.past_label(index + 1, side)
            is_share = (
                self.text(index) == "of" and side.tokens[-1]["percent"] and self.kind(index + 1) == "number"
            )
            if self.kind(index) == "operator" or is_share:
                side.tokens.append(self.tokens[index])
                index += 1
            elif not (self.text(index) == "(" and self.touches(index - 1)):
                break
        if opened == [first]:  # the whole chain stands in brackets
            del side.tokens[0]
            opened = []
        return None if opened else side, index

    def past_label(self, index: int, side: _Side) -> int:
        """Pass the words after a number, if the arithmetic goes on after them."""
        is_bracketed = self.text(index) == "(" and self.kind(index + 1) == "word"
        stop, words = index + is_bracketed, list[str]()
        if self.touches(index - 1) and not is_bracketed and len(self.text(index)) < 2:
            return index
        while len(words) < MAX_LABEL * (1 + is_bracketed) and self.kind(stop) == "word":
            word = self.text(stop)
            is_unit = not words and word in ("m", "g", "l")
            if not is_bracketed and not is_unit and (_OPERATING.fullmatch(word) or _CLAUSE.fullmatch(word)):
                return index
            words.append(word)
            stop += (
                2
                if self.text(stop + 1) == "/" and self.touches(stop) and self.kind(stop + 2) == "word"
                else 1
            )
        if is_bracketed and self.text(stop) != ")":
            return index
        stop += is_bracketed
        if not words or (self.kind(stop) not in ("operator", "relation") and self.text(stop) != ")"):
            return index
        side.labels += words
        return stop

    def begins_cleanly(self, index: int, side: _Side) -> bool:
        before = self.text(index - 1)
        if not side.computes and (side.labels or self.kind(index - 1) in ("word", "relation")):
            return False  # `3 apples = …` and `Day 1 = …` are no numbers
        if not before:
            return self.opens
        if self.kind(index - 1) != "word":
            is_within_number = self.kind(index - 2) == "number" and self.touches(index - 1)
            is_bullet = index == 1 and before in ("-", "*", "+") and not self.touches(0)
            return is_bullet or ((before in _CLEAN_BEFORE or before == "(") and not is_within_number)
        if (self.touches(index - 1) and before.isascii()) or _OPERATING.fullmatch(before):
            return False
        if _NUMBERED.fullmatch(before) or self.text(index) in ("-", "−"):
            return False
        # As in `3 hours 20 minutes + …`, `2 hours and 5 minutes + …` and `x + his 5 + …`.
        quantity = self.kind(index - 2) == "number" or (before == "and" and self.kind(index - 3) == "number")
        return not (quantity and side.labels) and "operator" not in (
            self.kind(index - 2),
            self.kind(index - 3),
        )

    def ends_cleanly(self, index: int, side: _Side) -> bool:
        after = self.text(index)
        if not after:
            return self.closes
        if self.kind(index) != "word":
            goes_on = self.touches(index) and (
                self.kind(index + 1) == "number" or self.text(index + 1) == "."
            )
            is_remark = after == "(" and self.kind(index + 1) == "word"
            return is_remark or (after in _CLEAN_AFTER and not goes_on)
        following = [self.text(at) for at in range(index, index + 4) if self.kind(at) == "word"]
        if {"remainder", "r", "mod", "modulo"} & {*following} or (
            self.touches(index - 1) and after.isascii()
        ):
            return False
        side.labels += following[:2] if self.kind(index + 1) == "word" else following[:1]
        is_mixed = "number" in (self.kind(index + 1), self.kind(index + 2) * (self.text(index + 1) == "and"))
        is_mixed &= after == "and" or read_unit(after) is not None or _SCALES.fullmatch(after) is not None
        return not is_mixed and (after in ("a", "more", "m", "g") or not _OPERATING.fullmatch(after))


def _chain(sides: list[_Side]) -> Mark | None:
    """The sides up to the first two that are both bare numbers, as in `… = 120 minutes = 2 hours`."""
    count = 1
    while count < len(sides) and (sides[count - 1].computes or sides[count].computes):
        count += 1
    sides = sides[:count]
    if count < 2:
        return None
    tokens = [token for side in sides for token in [*filter(None, [side.sign]), *side.tokens]]
    start, end = tokens[0].start(), tokens[-1].end()
    converts = _converts({label for side in sides for label in side.labels})
    if end - start > MAX_LENGTH or (converts and any(token[0] in "+-−–" for token in tokens)):
        return None
    transcript = Transcript(tokens[0].string[start:end], start, _SYNTAX)
    doubtful = converts or _has_loose_percentage(tokens)
    return Mark("inline", start, end, first=start, last=end, transcript=transcript, doubtful=doubtful)


def _converts(labels: set[str]) -> bool:
    """Whether the words change the scale, as `million` does, or name two units of one dimension."""
    units = {unit for label in labels if label != "in" and (unit := read_unit(label))}
    return len({unit.dimension for unit in units}) < len(units) or any(map(_SCALES.fullmatch, labels))


def _has_loose_percentage(tokens: Sequence[re.Match[str]]) -> bool:
    """`100 + 10% = 110` and `0.25 × 100 = 25%` are usual, though a percentage is only exact as a factor."""
    numbers = [token for token in tokens if token["number"]]
    if all(token["percent"] for token in numbers):
        return False
    factors = {
        token.start()
        for pair in pairwise(tokens)
        for token in pair
        if any(_SIGNS.get(other[0], "").startswith((r"\times", r"\cdot")) for other in pair)
    }
    return any(
        token["percent"] and (token.start() not in factors or token["digits"] == "100") for token in numbers
    )


def _latex(written: str) -> list[Piece]:
    """The pieces of a chain that has been found. A fraction after a division sign is the whole divisor."""
    line = _Line([token for token in _TOKEN.finditer(written) if token.lastgroup], True, True)
    pieces, index, divisor_end = [], 0, 0
    while index < len(line.tokens):
        token, after = line.tokens[index], index + 1
        if token["number"]:
            is_divisor = line.text(index - 1) == "÷" or (
                line.text(index - 1) == "/" and not line.touches(index - 1)
            )
            if (
                is_divisor
                and line.text(after) == "/"
                and line.touches(index)
                and line.kind(index + 2) == "number"
            ):
                pieces.append(Piece("(", token.start(), token.start()))
                divisor_end = index + 2
            for digits in re.compile("[^,]+|,").finditer(written, *token.span("digits")):
                pieces.append(Piece("{,}" if digits[0] == "," else digits[0], *digits.span()))
            if token["percent"]:
                pieces.append(Piece(r"\%", *token.span("percent")))
            if divisor_end and index == divisor_end:
                pieces.append(Piece(")", token.end(), token.end()))
        elif token["power"] and token[0][0] == "^":
            pieces.append(Piece(f"^{{{token[0].strip('^()')}}}", *token.span()))
        else:
            pieces.append(Piece(_SIGNS.get(token[0], token[0]), *token.span()))
        if token["number"] or token["power"] or token[0] == ")":
            after = line.past_label(after, _Side())
        if after < len(line.tokens) and not line.touches(after - 1):
            pieces.append(Piece(" ", line.tokens[after].start() - 1, line.tokens[after].start()))
        index = after
    return pieces


def _write(latex: str) -> str:
    signs = {
        r"\times": "×",
        r"\cdot": "·",
        r"\div": "÷",
        r"\approx": "≈",
        r"\%": "%",
        "{,}": ",",
        "{": "",
        "}": "",
    }
    return re.sub(r"\\[a-z%]+|\{,\}|[{}]", lambda found: signs.get(found[0], found[0]), latex)


_SYNTAX = Syntax(_latex, _write)
