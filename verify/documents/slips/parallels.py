"""Rows of one form that follow one substitution, except at one place.

    x_2 = l_2 \\cos a + x_1
    y_2 = l_2 \\sin a + z_1

Such text is copied and then edited, and one place is missed or mistyped. Siblings that have the same skeleton
are laid under each other, which gives a column for each letter or number. Columns that vary should vary
together; the doubt is about the one cell that stops two of them from doing so. With only two siblings that is
weak evidence, since an entry may well be a special case.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log

from verify.decide.evidence import Feature, Mechanism
from verify.documents.readers.blocks import Slip
from verify.documents.slips.outline import Item, Row, terms
from verify.documents.slips.page import FAMILIAR, STRANGE, Line, Page
from verify.latex.vocabulary import SLOT

_REACH = 4  # lines, and formulas, between two rows that are compared

PAIR = Mechanism(
    "parallel_pair",
    prior=-2.6,
    features={
        "followed": Feature(+1.2, "log of how many places follow the substitution"),
        "same_name": Feature(+4.0, "the odd place leaves the two rows with the same left side"),
        "same_value": Feature(+1.5, "it leaves them with the same right side"),
        "strange": Feature(+1.1, STRANGE),
        "familiar": Feature(+0.5, FAMILIAR),
        "third": Feature(+2.0, "a third letter stands where the other row repeats its own name"),
        "taken": Feature(-1.5, "the first sibling has the substitute too, so the two may be coupled"),
        "others": Feature(-0.3, "how many other things differ"),
    },
)
GENERAL = Mechanism("general_term", prior=1.8)


@dataclass(frozen=True, slots=True)
class _Cell:
    item: Item
    is_index: bool

    @property
    def value(self) -> str:
        return self.item.letter or self.item.text

    @property
    def is_renamed(self) -> bool:
        """Whether it is of a kind that changes from one sibling to the next; coefficients do as they like."""
        return self.item.kind == "symbol" or (self.is_index and self.item.kind == "number")


class _Form:
    """The skeleton of some rows, and the letters, numbers and words that fill it."""

    def __init__(self, *rows: Row) -> None:
        self.cells: list[_Cell] = []
        self._marks: list[str] = []
        for row in rows:
            self._add(row, is_index=False)
        self.skeleton = tuple(self._marks)

    def _add(self, row: Row, is_index: bool) -> None:
        for item in row:
            if item.kind in ("symbol", "number", "word"):
                self.cells.append(_Cell(item, is_index))
                self._marks.append(SLOT)
            else:
                self._marks.append("+" if item.text == "-" else item.text)
            if item.parts or item.sub or item.sup:
                is_limit = item.kind == "word"
                for part in item.parts:
                    self._add(part, is_index)
                self._add(item.sub, not is_limit)
                self._add(item.sup, is_index)
        self._marks.append("}")


def parallel_rows(page: Page) -> Iterator[Slip]:
    rows = [(line, _Form(*line.sides[:2])) for line in page.equations if not line.is_aside]
    for at, (line, form) in enumerate(rows):
        for other, earlier in reversed(rows[max(0, at - _REACH) : at]):
            if (
                earlier.skeleton == form.skeleton
                and page.number(line.start) - page.number(other.start) < _REACH
            ):
                yield from _pair(page, line, earlier, form, other)
                break


def _pair(page: Page, line: Line, first: _Form, second: _Form, above: Line) -> Iterator[Slip]:
    """One letter of the first sibling becomes two different ones in the second."""
    columns = list(zip(first.cells, second.cells, strict=True))
    changes = {(a.item.text, b.item.text) for a, b in columns if a.item.text != b.item.text}
    if len(columns) < 3 or not changes or len(changes) > len(columns) / 2:
        return
    images: dict[str, dict[str, list[tuple[_Cell, _Cell]]]] = defaultdict(lambda: defaultdict(list))
    for a, b in columns:
        if a.is_renamed and b.is_renamed:
            images[a.value][b.value].append((a, b))
    torn = [value for value in images if len(images[value]) > 1]
    if len(torn) != 1 or len(images[torn[0]]) != 2:
        return
    are_equations = above.is_equality and line.is_equality
    source, targets = torn[0], list(images[torn[0]].items())
    for (odd, places), (meant, followed) in (targets, targets[::-1]):
        if len(places) > 1 or meant == source or (odd != source and odd in images):
            continue
        model, cell = places[0]
        item, is_left = cell.item, cell.item.end <= line.sides[0][-1].end
        same = [above.spellings[at] == line.spellings[at] for at in (0, -1)]
        strange = page.strangeness(item.letter, line) if item.letter and odd != source else 0
        if len(followed) > 1 or strange >= 1 or same[0] or same[1]:
            yield page.swap(
                [item],
                meant,
                f"`{source}` becomes `{meant}` in the rest of this row, but not here",
                PAIR,
                [model.item.start],
                followed=log(len(followed)),
                same_name=same[0] and is_left and are_equations,
                same_value=same[1] and not is_left and len(line.spellings[-1]) > 4,
                strange=strange,
                taken=meant in images and not meant.isdigit(),
                others=min(3, len(changes) - 1 - (odd != source)),
                third=odd != source
                and item.letter.isalpha()
                and are_equations
                and line.sides[0] == (followed[0][1].item,),
            )


def misfit_general_terms(page: Page) -> Iterator[Slip]:
    """`\\sum_j a_{ij} x_i = a_{i1} x_1 + a_{i2} x_2 + …`: the variable belongs where the terms count."""
    for line in page.equations:
        for binder in line.scoping.binders:
            if not line.has_dots or binder.kind not in ("sum", "prod") or len(binder.variables) != 1:
                continue
            general, variable = _Form(binder.scope), binder.variables[0].text
            for side in line.sides[max(0, binder.side - 1) : binder.side + 2]:
                parts = (
                    [term for _, term in terms(side)] if binder.kind == "sum" else [(item,) for item in side]
                )
                written = [_Form(part) for part in parts[:2]]
                if len(parts) > 2 and all(form.skeleton == general.skeleton for form in written):
                    yield from _general_term(page, general, variable, written)


def _general_term(page: Page, general: _Form, variable: str, written: Sequence[_Form]) -> Iterator[Slip]:
    columns = list(zip(general.cells, *[form.cells for form in written], strict=True))
    meant = [a.value if a.value == b.value else variable for _, a, b in columns]
    odd = [(cell, text) for (cell, _, _), text in zip(columns, meant, strict=True) if cell.value != text]
    # Other letters may have been given values, and the subscripts of one entry may commute.
    are_same_letters = {*meant} == {variable, *[cell.value for cell in general.cells]}
    if len(odd) == 1 and odd[0][0].is_index and are_same_letters:
        message = "the subscripts of the general term do not give the terms that are written out"
        yield page.slip(odd[0][0].item, message, GENERAL, page.respell([odd[0][0].item], odd[0][1]))
