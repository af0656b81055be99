"""A member of a family that has lost its index.

    \\sum_n (x_n - \\mu)(x - \\mu)^T

A bare letter in a sum is usually the whole vector, or a constant. It is doubted where the lines around have
it with the sum's index and seldom without, above all between the same neighbours.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import log

from verify.core.edits import Edit
from verify.decide.evidence import Feature, Mechanism
from verify.documents.readers.blocks import Slip
from verify.documents.slips.binding import SERIES, Use
from verify.documents.slips.outline import Item, walk
from verify.documents.slips.page import Line, Page
from verify.latex.vocabulary import BINDING
from verify.letters import COUNT_LETTERS

_REACH = 8  # lines on either side that show the page's use

LOST = Mechanism(
    "lost_index",
    prior=-2.6,
    features={
        "usual": Feature(+0.7, "log of how often the lines close by have the symbol with this index"),
        "same_line": Feature(+1.7, "the line itself has it so"),
        "context": Feature(+1.5, "it is so between the same neighbours"),
        "bare": Feature(-0.7, "log of how many lines close by have it without an index"),
        "total": Feature(-2.5, "it is a letter for counts, which stands bare for the total"),
        "whole": Feature(
            -3.0, "another side has it bare, a line close by defines it, or it is in a max or min"
        ),
    },
)


def lost_indices(page: Page) -> Iterator[Slip]:
    for at, line in enumerate(page.equations):
        sums = [each for each in line.scoping.binders if each.kind in SERIES and len(each.variables) == 1]
        near = page.equations[max(0, at - _REACH) : at + _REACH + 1]
        if not sums:
            continue
        for use in line.scoping.free:
            if use.role in ("plain", "argument") and _is_plain(use.item):
                variables = {
                    each.variables[0].text
                    for each in sums
                    if each.operator.end <= use.item.start < each.term_end
                }
                if variables:
                    yield from _lost_index(page, line, use, variables, near)


def _is_plain(item: Item) -> bool:
    """Whether a symbol has no script but a power."""
    return not item.sub and all(each.text not in ("*", r"\star", "(") for each in walk(item.sup))


def _lost_index(
    page: Page, line: Line, use: Use, variables: set[str], near: Sequence[Line]
) -> Iterator[Slip]:
    item = use.item
    usual = [
        (other, entry)
        for other in near
        for variable in variables
        for entry in other.members.get((item.text, variable), [])
    ]
    if len(usual) < 2 or any(each.owner is item and each.role == "argument" for each in line.scoping.uses):
        return
    plain = [
        (other, each)
        for other in near
        for each in other.scoping.uses
        if each.item.text == item.text and _is_plain(each.item)
    ]
    is_defined = any(other.sides[0] == (each.item,) for other, each in plain)
    is_outside = any(other is line and each.side != use.side for other, each in plain)
    model = min((entry for _, entry in usual), key=lambda entry: abs(entry.start - item.start))
    index = f"_{{{page.source(model.sub)}}}" if model.sub else f"^{{{page.source(model.sup)}}}"
    yield page.slip(
        item,
        f"`{item.text}` lacks the index that it has in the lines around",
        LOST,
        [Edit(item.stem, item.stem, index)] if model.sub or not item.sup else [],
        [model.start],
        usual=min(2.0, log(len(usual))),
        same_line=any(other is line for other, _ in usual),
        context=page.phrases.neighbours(item) in {page.phrases.neighbours(entry) for _, entry in usual},
        bare=log(len({other for other, _ in plain})),
        total=item.text in COUNT_LETTERS,
        whole=is_defined or is_outside or (use.owner is not None and use.owner.text in BINDING),
    )
