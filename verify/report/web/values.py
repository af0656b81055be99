"""A counterexample as a reader wants it: typeset, with the values that matter first."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from markupsafe import Markup

from verify.core.results import Counterexample
from verify.report.typesetting.mathml import typeset

_SHOWN = 8  # values; the rest are folded
_LARGEST = 36  # entries of a matrix that is shown unfolded
_NUMBER = r"-?[\d.]+(?:/\d+|e-?\d+)?"
_ENTRY = r"(.+)_\{(\d+)\}"

Grid = list[list[str]]


@dataclass(frozen=True, slots=True)
class Values:
    """`shown` and `folded` are equations. `gap` names the first entry in which two arrays differ."""

    shown: list[Markup]
    folded: list[Markup]
    left: Markup | None  # None for an array that is too large to read
    right: Markup | None
    gap: Markup | None


def values(example: Counterexample, statement: str) -> Values:
    """Symbols of the statement come before those that it only depends on."""
    shown: list[Markup] = []
    folded: list[Markup] = []
    pairs = sorted(_with_families(example.at), key=lambda pair: re.split("[_(]", pair[0])[0] not in statement)
    for symbol, text in pairs:
        equation = Markup("{} = {}").format(typeset(symbol), _typeset(text))
        (folded if len(shown) >= _SHOWN or _is_large(text) else shown).append(equation)
    left, right = (None if _is_large(side) else _typeset(side) for side in (example.left, example.right))
    gap = _gap(example)
    if not gap:
        left, right = _typeset(example.left), _typeset(example.right)
    return Values(shown, folded, left, right, gap)


def _with_families(at: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Three or more consecutive entries, x_1, x_2, x_3, become one tuple."""
    entries = []
    for symbol, text in at.items():
        if (found := re.fullmatch(_ENTRY, symbol)) and re.fullmatch(_NUMBER, text):
            entries.append((found[1], int(found[2]), text))
        else:
            yield symbol, text
    for _, run in groupby(enumerate(sorted(entries)), lambda item: (item[1][0], item[1][1] - item[0])):
        members = [(f"{name}_{{{index}}}", text) for _, (name, index, text) in run]
        if len(members) < 3:
            yield from members
        else:
            yield rf"{members[0][0]}, \dots, {members[-1][0]}", ", ".join(text for _, text in members)


def _grid(text: str) -> Grid | None:
    """The entries of `[[1, 2], [3, 4]]`, or of the column `(1, 2)`."""
    if re.fullmatch(r"\[\[[^a-df-hj-z]*\]\]", text):
        return [row.split(", ") for row in text[2:-2].split("], [")]
    if re.fullmatch(r"\([^()a-df-hj-z]*,[^()a-df-hj-z]*\)", text):
        return [[entry] for entry in text[1:-1].split(", ")]
    return None


def _is_large(text: str) -> bool:
    grid = _grid(text)
    return sum(map(len, grid)) > _LARGEST if grid else len(text) > 200


def _typeset(text: str) -> Markup:
    if grid := _grid(text):
        rows = r" \\ ".join(" & ".join(map(_number, row)) for row in grid)
        return typeset(rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}")
    if re.fullmatch(r"\{[^{}]*: [^{}]*\}", text):
        cells = [outcome.rpartition(": ") for outcome in text[1:-1].split("; ")]
        outcome = Markup('<span class="outcome"><span>{}</span><span>{}</span></span>')
        return Markup().join(outcome.format(value, chance) for value, _, chance in cells)
    return typeset(text) if re.search(r"[\\^]", text) else Markup.escape(re.sub(r"(?<![a-z])-", "−", text))


def _number(text: str) -> str:
    return re.sub(r"e(-?\d+)", r"\\cdot 10^{\1}", text)


def _gap(example: Counterexample) -> Markup | None:
    left, right = _grid(example.left), _grid(example.right)
    if not left or not right:
        return None
    if list(map(len, left)) != list(map(len, right)):
        shapes = [f"{len(grid)} × {len(grid[0])}" for grid in (left, right)]
        return Markup("The left side is {} and the right side is {}").format(*shapes)
    for row, pair in enumerate(zip(left, right, strict=True), 1):
        for column, (one, other) in enumerate(zip(*pair, strict=True), 1):
            if one != other:
                place = f"row {row}, column {column}" if len(pair[0]) > 1 else f"entry {row}"
                words = Markup("In {} the left side has <b>{}</b> and the right side has <b>{}</b>")
                return words.format(place, _typeset(one), _typeset(other))
    return None
