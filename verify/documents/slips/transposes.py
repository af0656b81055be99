"""A column vector that stands before a matrix or another vector, without its transpose.

    c^T d = c B^{-1} a        y = w^T x,  and later  y = w x

Shapes follow from use: a small letter that is transposed is a column vector, and what follows a transposed
vector is a vector or a matrix. Letters are reused, so only uses close by count.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import log

from verify.core.edits import Edit
from verify.decide.evidence import Feature, Mechanism
from verify.documents.readers.blocks import Slip
from verify.documents.slips.outline import Item, spelled
from verify.documents.slips.page import Page

_TRANSPOSES = frozenset({"T", r"\top", r"\mathsf{T}", r"\mathbf{T}"})
_REACH = 25  # formulas on either side whose uses tell a symbol's shape

TRANSPOSE = Mechanism(
    "lost_transpose",
    prior=-1.9,
    features={
        "usual": Feature(+0.8, "log of how often the vector is transposed before another factor close by"),
        "printed": Feature(+1.0, "the page has this very product with the transpose close by"),
        "same_line": Feature(+1.6, "the line itself has the vector transposed"),
        "matrix": Feature(+1.0, "the second factor is a capital"),
        "again": Feature(-0.8, "log of how often the vector is such a factor without its transpose"),
        "squared": Feature(-3.0, "the line has the square of one of the factors, as if it were a number"),
    },
)

_Name = tuple[str, ...]


def _is_transposed(item: Item) -> bool:
    return len(item.sup) == 1 and item.sup[0].text in _TRANSPOSES


def _name(item: Item) -> _Name:
    return (item.text, *spelled(item.sub))


def lost_transposes(page: Page) -> Iterator[Slip]:
    transposed: dict[_Name, list[Item]] = defaultdict(list)  # before another factor
    arrays: dict[str, list[Item]] = defaultdict(list)
    pairs: dict[tuple[_Name, str], list[Item]] = defaultdict(list)
    plain = defaultdict(list)
    for line, row in page.rows:
        for first, second, after in zip(row, row[1:], (*row[2:], None), strict=False):
            if first.letter and _is_transposed(first):
                transposed[_name(first)].append(first)
                pairs[_name(first), second.text].append(first)
                arrays[first.text].append(first)
                arrays[second.text].append(second)
            elif first.letter and second.letter and not first.sup and not _is_transposed(second):
                is_call = after is not None and after.text in ("(", "[") and second.is_bare
                if (
                    first.letter.lstrip("\\").islower()
                    and "d" not in (first.text, second.text)
                    and not is_call
                ):
                    plain[_name(first)].append((line, first, second))
    for name, products in plain.items():
        if not transposed[name]:
            continue
        odd = [each for each in products if _near(page, arrays[each[2].text], each[2])]
        for line, first, second in odd:
            if not (usual := _near(page, transposed[name], first)):
                continue
            model = min(usual, key=lambda item: abs(item.start - first.start))
            names = (first.text, second.text)
            yield page.slip(
                first,
                f"`{page.source([first])}` is a column vector, so it needs a transpose in this product",
                TRANSPOSE,
                [_transposition(page, first, model)],
                [model.start],
                usual=min(1.5, log(len(usual))),
                printed=bool(_near(page, pairs[name, second.text], first)),
                same_line=line.start <= model.start < line.end,
                matrix=second.letter.lstrip("\\").istitle(),
                again=log(len(odd)),
                squared=any(item.text in names and spelled(item.sup) == ("2",) for item in line.items),
            )


def _near(page: Page, items: Sequence[Item], item: Item) -> list[Item]:
    """Up to ten of these, which are in the order of their lines, within reach of an item."""
    at, here = bisect_left(items, item.start, key=lambda each: each.start), page.number(item.start)
    return [each for each in items[max(0, at - 5) : at + 5] if abs(page.number(each.start) - here) <= _REACH]


def _transposition(page: Page, item: Item, model: Item) -> Edit:
    mark = page.source(model.sup)
    script = mark if page.text[model.sup[0].start - 1] == "^" else f"{{{mark}}}"
    gap = " " if script[-1] != "}" and page.text[item.end : item.end + 1].isalpha() else ""
    return Edit(item.end, item.end, f"^{script}{gap}")
