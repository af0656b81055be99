"""Values that nothing can have: `0 \\ge x \\ge 1`, `\\log 0`, a probability of 2, cases that leave a gap."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from math import isinf

from verify.core.edits import Edit
from verify.decide.evidence import Feature, Mechanism
from verify.documents.readers.blocks import Slip
from verify.documents.slips.outline import Item, Row, letters, spelled, split, terms
from verify.documents.slips.page import DIRECTIONS, Line, Page

_OPPOSITES = ({"<", r"\ge"}, {">", r"\le"}, {"=", r"\ne"}, {"=", ">"})
_PROBABILITIES = frozenset({"P", r"\mathbb{P}", r"\mathrm{Pr}", "Pr"})

IMPOSSIBLE = Mechanism(
    "impossible_value",
    prior=1.5,
    features={
        "derived": Feature(-2.0, "it may be the point of the argument, as a contradiction or a squeeze is"),
        "density": Feature(-0.5, "a small p may be a density"),
    },
)


def _number(row: Row) -> float | None:
    text = "".join(spelled(row[:3])).replace(r"\infty", "inf")
    return float(text) if len(row) < 3 and re.fullmatch(r"[-+]?([0-9]+(\.[0-9]+)?|inf)", text) else None


def impossible_values(page: Page) -> Iterator[Slip]:
    for line in page.equations:
        yield from _empty_bounds(page, line)
        yield from _improbable(page, line)
        for item in line.items:
            if item.text == r"\frac" and spelled(item.parts[1]) == ("1",) and len(line.links) == 1:
                yield from _over_one(page, line, item)
            elif item.text in ("lim", "int", "sum"):
                yield from _impossible_limits(page, line, item)
            elif item.kind == "group" and item.text.endswith("cases"):
                yield from _misfit_cases(page, item)
    for line, row in page.rows:
        for function, argument in pairwise(row):
            if function.text in ("log", "ln") and argument.text == "0" and argument.is_bare and line.links:
                yield from _logarithm_of_zero(page, line, row, function, argument)


def _impossible_limits(page: Page, line: Line, operator: Item) -> Iterator[Slip]:
    """`\\lim_{n \\to 0} a_n`, `\\int_\\infty^\\infty`, `\\int_2^2` and `\\int_o^1`."""
    lower, top = operator.sub, _number(operator.sup)
    if spelled(lower) in (("n", r"\to", "0"), ("N", r"\to", "0")):
        roles = {use.role for use in line.scoping.uses if use.binder and use.binder.operator is operator}
        if roles & {"index", "limit"}:
            message = f"`{lower[0].text}` counts, so it cannot tend to 0"
            yield page.slip(operator, message, IMPOSSIBLE, page.respell(lower[2:], r"\infty"))
    elif top is not None and isinf(top) and top == _number(split(lower, "=")[-1]):
        yield page.slip(operator, "both limits are the same infinity", IMPOSSIBLE)
    elif operator.text == "int" and top is not None and top == _number(lower):
        # An empty integral is meant where it is given the value 0, or a value was put in for its limit.
        is_meant = ("0",) in line.spellings or any(
            use.text == "(" and _number(use.parts[0]) == top for use in line.items
        )
        yield page.slip(
            operator, "both limits of this integral are the same", IMPOSSIBLE, derived=2 * is_meant
        )
    elif operator.sup and spelled(split(lower, "=")[-1]) == ("o",):
        yield page.slip(lower[-1], "the letter `o` stands for 0", IMPOSSIBLE, page.respell(lower[-1:], "0"))


def _logarithm_of_zero(page: Page, line: Line, row: Row, function: Item, zero: Item) -> Iterator[Slip]:
    """A term `\\log 0` in a sum that is then given a value, with no word of infinity."""
    summands = terms(row)
    if len(summands) > 1 and any(term[0] is function for _, term in summands):
        is_meant = any(item.text == r"\infty" for item in line.items) or row is line.sides[-1]
        yield page.slip(
            zero, "0 has no logarithm", IMPOSSIBLE, page.respell([zero], "1"), derived=2 * is_meant
        )


def _empty_bounds(page: Page, line: Line) -> Iterator[Slip]:
    """`0 \\ge x \\ge 1`."""
    directions = {DIRECTIONS.get(link.op, 0) for link in line.links}
    if len(line.links) == 2 and directions in ({1}, {-1}) and letters(line.sides[1]):
        first, last = _number(line.sides[0]), _number(line.sides[2])
        if first is not None and last is not None and (last - first) * min(directions) < 0:
            message = "no value lies between these bounds"
            yield page.slip(line.links[0], message, IMPOSSIBLE, derived=len(line.spellings[1]) > 8)


def _over_one(page: Page, line: Line, ratio: Item) -> Iterator[Slip]:
    """`\\frac{2}{1}` as the only fraction of numbers, before a sum or a symbol."""
    side = line.sides[line.side_of(ratio)]
    ratios = [item for item in line.items if item.text == r"\frac"]
    if ratio is side[0] and len(ratios) == 1 and letters(side) and (_number(ratio.parts[0]) or 0) > 1:
        above, below = ratio.parts
        edits = (*page.respell(above, "1"), *page.respell(below, above[0].text))
        yield page.slip(ratio, "this factor is divided by 1: is it upside down?", IMPOSSIBLE, edits)


def _improbable(page: Page, line: Line) -> Iterator[Slip]:
    """A probability of an event or of one thing given another, with a value above 1."""
    (head, *rest), value = line.sides[0], _number(line.sides[-1])
    if len(rest) == len(line.links) == 1 and rest[0].parts and line.is_equality and value and 1 < value < 10:
        is_event = any(item.text in ("|", "=", "<", ">", r"\le", r"\ge") for item in rest[0].parts[0])
        if is_event and head.is_bare and (head.text in _PROBABILITIES or head.text == "p"):
            yield page.slip(
                line.sides[-1][0], "a probability is at most 1", IMPOSSIBLE, density=head.text == "p"
            )


def _misfit_cases(page: Page, cases: Item) -> Iterator[Slip]:
    """Two cases with the same condition, or that are meant as opposites but part at different numbers."""
    rows = [split(row, "&") for row in split(cases.parts[0], r"\\") if row]
    if any(len(cells) != 2 or any(item.text == "=" for item in cells[0]) for cells in rows):
        return
    conditions = [
        tuple([item for item in cells[1] if item.kind != "word" and item.text not in ",."]) for cells in rows
    ]
    if len(conditions) != 2 or not all(len(condition) > 2 for condition in conditions):
        return
    first, second = conditions
    if spelled(rows[0][1]) == spelled(rows[1][1]):
        yield page.slip(second[0], "the two cases have the same condition", IMPOSSIBLE)
    elif len(first) == len(second) == 3 and spelled(first[:1]) == spelled(second[:1]):
        are_numbers = first[2].kind == second[2].kind == "number" and _number(first[2:]) != _number(
            second[2:]
        )
        if are_numbers and {first[1].text, second[1].text} in _OPPOSITES:
            message = f"one case begins at {first[2].text}, but the other at {second[2].text}"
            yield page.slip(
                second[2], message, IMPOSSIBLE, [Edit(second[2].start, second[2].end, first[2].text)]
            )
