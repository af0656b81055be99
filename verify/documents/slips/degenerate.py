"""Forms that nobody writes on purpose, or only to cancel them in the next step.

    u_{j+1} - u_{j+1}      a_n = r a_n      0 \\ge x \\ge 1      (x_1, x_1, \\dots, x_n)      \\log 0

They are what remains when one of two copies was not edited.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from verify.core.edits import Edit
from verify.decide.evidence import Feature, Mechanism
from verify.documents.readers.blocks import Slip
from verify.documents.slips.outline import Item, Row, letters, spelled, split, terms, walk
from verify.documents.slips.page import Line, Page
from verify.documents.slips.phrases import relation_text
from verify.latex.vocabulary import GRIDS

_DIRECTIONS = {"lt": 1, "le": 1, "gt": -1, "ge": -1}
_OPPOSITES = ({"<", r"\ge"}, {">", r"\le"}, {"=", r"\ne"}, {"=", ">"})
_PROBABILITIES = frozenset({"P", r"\mathbb{P}", r"\mathrm{Pr}", "Pr"})
_STEPS = frozenset("tnk")  # the indices that count the steps of a recurrence

REPEAT = Mechanism(
    "repeated_operand",
    prior=-1.6,
    features={
        "indexed": Feature(+1.6, "the operand has a subscript"),
        "shifted": Feature(+1.3, "its subscript has an offset, as in a difference scheme"),
        "opening": Feature(
            +1.2, "it is in the opening equation of its line, where nothing has been put in yet"
        ),
        "ends": Feature(+0.5, "the two are the ends of a sum that is written out with dots"),
        "cancelled": Feature(-3.0, "the next side does without it"),
        "doubled": Feature(-4.0, "the next line has twice the term"),
        "sum": Feature(-1.0, "the two are added, or stand among other terms"),
        "sides": Feature(-1.0, "the two are the sides of an equation"),
        "ordered": Feature(+0.3, "they are the sides of an inequality"),
        "derivative": Feature(+1.5, "they are the halves of a derivative, in a line without the value 1"),
        "ratio": Feature(-1.5, "they are the halves of a fraction, as when one multiplies by 1"),
        "twice": Feature(+2.4, "a long term comes twice with one sign"),
        "entry": Feature(-2.0, "they are in a matrix, whose diagonal has such entries"),
        "arguments": Feature(-2.0, "the two are members of a list without dots"),
    },
)
CIRCULAR = Mechanism(
    "circular_recurrence",
    prior=-1.2,
    features={
        "stepped": Feature(+1.7, "the page has this sequence at the step before or after"),
        "started": Feature(+2.2, "the page has its value at 0"),
        "update": Feature(-1.5, "the right side begins with it, as an assignment does"),
    },
)
IMPOSSIBLE = Mechanism(
    "impossible_value",
    prior=1.5,
    features={
        "derived": Feature(-2.0, "it may be the point of the argument, as a contradiction or a squeeze is"),
        "density": Feature(-0.5, "a small p may be a density"),
    },
)


def _side_of(line: Line, item: Item) -> int:
    return sum(side[0].start <= item.start for side in line.sides if side) - 1


def _repeat(page: Page, line: Line, operand: Row, message: str, **features: float) -> Slip:
    side, text = _side_of(line, operand[0]), spelled(operand)
    indices = [item.sub + item.sup for item in walk(operand) if item.kind == "symbol" and item.sub]
    following = " ".join(line.spellings[side + 1]) if side + 1 < len(line.sides) else None
    return page.slip(
        operand[0],
        message.format(page.source(operand)),
        REPEAT,
        (),
        (),
        indexed=bool(indices),
        shifted=any(item.text in ("+", "-") for index in indices for item in walk(index)),
        opening=side < 2,
        entry=any(item.start < operand[0].start < item.end and item.text in GRIDS for item in line.items),
        cancelled=following is not None and " ".join(text) not in following,
        doubled=any(
            " ".join(("2", *text)) in " ".join(side) for each in page.after(line) for side in each.spellings
        ),
        **features,
    )


def repeated_operands(page: Page) -> Iterator[Slip]:
    for line, row in page.rows:
        if len(row) > 2 and not line.is_broken:
            yield from _repeated_terms(page, line, row)
            yield from _repeated_members(page, line, row)
    for line in page.equations:
        for item in line.items:
            if item.text == r"\frac" and len(item.parts[0]) == len(item.parts[1]):
                yield from _repeated_half(page, line, *item.parts)
        link, (left, right, *rest) = line.links[0], line.spellings
        is_compared = relation_text(link) in ("=", "ne", *_DIRECTIONS) and line.letters[0] - {r"\pi"}
        if left == right and len(left) > 3 and is_compared and not rest:
            is_ordered = link.op in _DIRECTIONS
            yield _repeat(
                page, line, line.sides[1], "both sides are `{}`", sides=not is_ordered, ordered=is_ordered
            )


def _repeated_half(page: Page, line: Line, above: Row, below: Row) -> Iterator[Slip]:
    if spelled(above) == spelled(below) and letters(above):
        is_derivative = above[0].text in ("d", "partial") and len(above) == 2
        is_one = ("1",) in line.spellings or len(line.links) > 1
        message = "`{}` is divided by itself"
        yield _repeat(
            page, line, below, message, derivative=is_derivative and not is_one, ratio=not is_derivative
        )


def _repeated_terms(page: Page, line: Line, row: Row) -> Iterator[Slip]:
    summands = terms(row)
    if len(summands) < 2 or any(item.text in ("&", r"\\", ",", "sum", "int") for item in row):
        return
    seen: dict[tuple[str, ...], str] = {}
    for sign, term in summands:
        text = spelled(term)
        if text in seen and letters(term) and (len(text) > 3 or len(summands) == 2):
            is_difference = sign != seen[text] and len(summands) == 2
            message = "`{}` is subtracted from itself" if is_difference else "the term `{}` comes twice"
            if [len(each) for _, each in summands[1:-1]] == [1] and summands[1][1][0].text == r"\dots":
                if any(binder.uses for binder in line.scoping.binders) and any(item.sub for item in term):
                    yield _repeat(
                        page, line, term, "the last term, `{}`, is the same as the first", ends=True
                    )
                continue
            is_twice = (
                sign == seen[text]
                and len(text) > 6
                and line.links[:1] != []
                and (len(summands) > 2 or "partial" in text)
            )
            yield _repeat(
                page, line, term, message, twice=is_twice, sum=(not is_difference) + (len(summands) > 2) / 2
            )
        seen[text] = sign


def _repeated_members(page: Page, line: Line, row: Row) -> Iterator[Slip]:
    members = split(row, ",", "|")
    if len(members) < 2 or not all(len(member) == 1 for member in members) or row in line.sides:
        return
    counts = Counter(spelled(member) for member in members)
    is_conditional, has_dots = len(members) == 2 and row[1].text == "|", (r"\dots",) in counts
    for member in members[::-1]:
        is_twice = counts.pop(spelled(member), 0) == 2 and member[0].letter and member[0].sub
        if is_twice and (len(members) > 2 or is_conditional):
            yield _repeat(
                page, line, member, "`{}` is listed twice", arguments=not has_dots and not is_conditional
            )


def circular_recurrences(page: Page) -> Iterator[Slip]:
    """`h_t = f(h_t)`, with no other member of the sequence on the right."""
    written = {
        (item.text, spelled(item.sub or item.sup))
        for line in page.lines
        for item in line.items
        if item.letter and not item.is_bare
    }
    for line in page.equations:
        head, right = line.sides[0][0], line.sides[1]
        index = head.sub or head.sup
        steps = [item for item in walk(index) if item.text in _STEPS]
        if len(line.sides[0]) > 1 or not line.is_equality or len(steps) != 1 or len(right) < 2:
            continue
        own = [item for item in walk(right) if item.text == head.text]
        if (
            not head.letter
            or head.text == "e"
            or not own
            or len(letters(index)) > 1
            or any(spelled((item,)) != line.spellings[0] for item in own)
        ):
            continue
        step = steps[0].text
        neighbours = [_substituted(spelled(index), step, (step, sign, "1")) for sign in "-+"]
        places = [item for each in own for item in walk(each.sub or each.sup) if item.text == step]
        yield page.slip(
            own[0],
            f"`{page.source([head])}` is defined in terms of itself",
            CIRCULAR,
            page.respell(places, f"{step}-1")
            if len(spelled(index)) in (1, 3) and index[-1].kind != "number"
            else (),
            stepped=any((head.text, each) in written for each in neighbours),
            started=(head.text, _substituted(spelled(index), step, ("0",))) in written,
            update=own[0] is right[0] and right[1].text in ("+", "-"),
        )


def _substituted(texts: tuple[str, ...], old: str, new: tuple[str, ...]) -> tuple[str, ...]:
    at = texts.index(old)
    return (*texts[:at], *new, *texts[at + 1 :])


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
            elif item.text == "lim" and spelled(item.sub)[1:] == (r"\to", "0") and item.sub[0].text in "nN":
                if any(
                    use.role in ("index", "limit") and use.binder and use.binder.operator is item
                    for use in line.scoping.uses
                ):
                    message = f"`{item.sub[0].text}` counts, so it cannot tend to 0"
                    yield page.slip(item, message, IMPOSSIBLE, page.respell(item.sub[2:], r"\infty"))
            elif item.kind == "group" and item.text.endswith("cases"):
                yield from _misfit_cases(page, item)
            elif item.text in ("int", "sum") and item.sup and r"\infty" in spelled(item.sup):
                top = _number(item.sup)
                if top is not None and top == _number(split(item.sub, "=")[-1]):
                    yield page.slip(item, "both limits are the same infinity", IMPOSSIBLE)
    for line, row in page.rows:
        for function, argument in pairwise(row):
            if function.text in ("log", "ln") and argument.text == "0" and line.links and len(terms(row)) > 1:
                is_meant = any(item.text == r"\infty" for item in line.items) or len(line.sides[-1]) == len(
                    row
                )
                if argument.is_bare and any(term[0] is function for _, term in terms(row)):
                    edits = page.respell([argument], "1")
                    yield page.slip(argument, "0 has no logarithm", IMPOSSIBLE, edits, derived=2 * is_meant)


def _empty_bounds(page: Page, line: Line) -> Iterator[Slip]:
    """`0 \\ge x \\ge 1`."""
    directions = {_DIRECTIONS.get(link.op, 0) for link in line.links}
    if len(line.links) == 2 and directions in ({1}, {-1}) and letters(line.sides[1]):
        first, last = _number(line.sides[0]), _number(line.sides[2])
        if first is not None and last is not None and (last - first) * min(directions) < 0:
            message = "no value lies between these bounds"
            yield page.slip(line.links[0], message, IMPOSSIBLE, derived=len(line.spellings[1]) > 8)


def _over_one(page: Page, line: Line, ratio: Item) -> Iterator[Slip]:
    """`\\frac{2}{1}` as the only fraction of numbers, before a sum or a symbol."""
    side = line.sides[_side_of(line, ratio)]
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
