"""Powers that do not fit the rest of their line, whatever its symbols measure.

    \\sigma_1^2 / n + \\sigma_2 / m        s^2 = \\sqrt{a^2 + b^2}        (f_{i+1} - 2 f_i + f_{i-1}) / h

Most equations are not homogeneous, since their symbols are pure numbers. These are the forms that always are:
those in a standard deviation, a root of squares, a difference quotient, and the remainder of an expansion.
"""

from __future__ import annotations

from collections.abc import Iterator

from verify.core.edits import Edit
from verify.core.terms import ORDERINGS
from verify.decide.evidence import Feature, Mechanism
from verify.documents.readers.blocks import Slip
from verify.documents.slips.degrees import Balance, Balances, Degree, combined
from verify.documents.slips.outline import Item, Row, letters, spelled, terms, walk
from verify.documents.slips.page import LONGEST_LINE, Line, Page
from verify.letters import COUNT_LETTERS, ORDERS

_SCALES = frozenset({r"\sigma", r"\hat{\sigma}"})

POWER = Mechanism(
    "power",
    prior=-1.0,
    features={
        "scale": Feature(+2.2, "two terms differ only in their power of a standard deviation"),
        "root": Feature(+2.2, "a symbol is equated with a root of its like, in another power"),
        "stencil": Feature(
            +2.8, "a second difference is divided by, or equated with, what is of first order"
        ),
        "remainder": Feature(+2.5, "a remainder is in another letter than the powers before it"),
        "others": Feature(-1.5, "the terms have other letters, which may carry the difference"),
    },
)


def misfit_powers(page: Page) -> Iterator[Slip]:
    for line in page.lines:
        texts = {text for spelling in line.spellings for text in spelling}
        if line.is_broken or len(line.items) > LONGEST_LINE:
            continue
        if texts & _SCALES or r"\sqrt" in texts:
            for balance in Balances(line, page.functions).found:
                yield from _inhomogeneous(page, line, balance)
        if texts & ORDERS:
            for side in line.sides:
                yield from _remainder(page, side)
        for item in line.items:
            if item.text == r"\frac" and _is_second_difference(item.parts[0]):
                yield from _stencil(page, line, item)


def _by_letter(degree: Degree) -> Degree:
    """Without subscripts and counts."""
    stems = [(power, name.partition("_")[0]) for name, power in degree.items()]
    return combined(*[(power, {stem: 1.0}) for power, stem in stems if stem not in COUNT_LETTERS])


def _inhomogeneous(page: Page, line: Line, balance: Balance) -> Iterator[Slip]:
    excess, rows = _by_letter(balance.excess), (balance.term, balance.model)
    if (
        not excess
        or not all(excess.keys() <= set(spelled(row)) for row in rows)
        or any(link.op in ORDERINGS for link in line.links)
    ):
        return
    sigmas = [item for item in line.items if item.text in _SCALES]
    has_covariance = any(len("".join(spelled(item.sub))) > 1 for item in sigmas)
    is_scale = (
        excess.keys() <= _SCALES
        and any(spelled(item.sup) == ("2",) for item in sigmas)
        and not has_covariance
    )
    is_root = any(_names_root(name, root, excess) and name in line.sides for name, root in (rows, rows[::-1]))
    if is_scale or is_root:
        term, model = map(page.source, rows)
        message = f"`{term}` has another power of `{''.join(excess)}` than `{model}`"
        others = letters(balance.term) - COUNT_LETTERS - {r"\sigma"}
        yield page.slip(
            balance.term[0], message, POWER, scale=is_scale, root=is_root, others=is_scale and bool(others)
        )


def _names_root(name: Row, root: Row, excess: Degree) -> bool:
    """Whether one member of a family is set against the root of a sum of other members."""
    if len(root) != 1 or root[0].text != r"\sqrt" or len(name) > 2 or not all(item.letter for item in name):
        return False
    members = {spelled(item.sub) for item in walk(root) if item.text == name[-1].text and item.sub}
    return name[-1].text in excess and len(members) > 1


def _is_second_difference(row: Row) -> bool:
    """`f_{i+1} - 2 f_i + f_{i-1}`, in any order."""
    summands = terms(row)
    doubled = [term for sign, term in summands if sign == "-" and term[0].text == "2" and len(term) > 1]
    others = [term for sign, term in summands if sign == "+"]
    if (len(summands), len(doubled), len(others)) != (3, 1, 2):
        return False
    heads = {term[0].text for term in (*others, doubled[0][1:])}
    is_shifted = all({"+", "-"} & set(spelled(term)) for term in others)
    return len(heads) == 1 and is_shifted and all(len(term) < 3 for term in others)


def _stencil(page: Page, line: Line, ratio: Item) -> Iterator[Slip]:
    step = ratio.parts[1]
    sides = [
        side for side in line.sides if side[-1:] == (ratio,) and (len(side) == 1 or side[0].text == "lim")
    ]
    if not sides or not step or len(line.sides) != 2 or not all(line.sides):
        return
    other = line.sides[1] if line.sides[0] is sides[0] else line.sides[0]
    derivatives = [
        item
        for item in other
        if item.text == r"\frac" and spelled(item.parts[0])[:1] in (("d",), ("partial",))
    ]
    is_second = any(item.parts[0][0].sup for item in derivatives) or other[0].text.count("'") == 2
    is_first = (
        len(derivatives) == 1
        and not is_second
        and all(item in derivatives or item.text == "|" for item in other)
    )
    is_squared = "^{" in spelled(step)
    if is_second and not is_squared and len(letters(step) - {r"\Delta"}) == 1 and len(step) < 3:
        message = "a second difference is divided by the square of its step"
        yield page.slip(step[-1], message, POWER, [Edit(step[-1].end, step[-1].end, "^2")], stencil=True)
    elif is_squared and is_first and letters(derivatives[0].parts[1]) - {"d"} <= letters(step):
        message = "this first derivative is equated with a second difference"
        yield page.slip(derivatives[0], message, POWER, stencil=True)


def _remainder(page: Page, side: Row) -> Iterator[Slip]:
    """`f(x) + h f'(x) + h^2 f''(x) / 2 + O(x^3)`."""
    *summands, (_, last) = terms(side) or [("", ())]
    if len(last) != 2 or last[0].text not in ORDERS or last[1].text != "(" or len(last[1].parts[0]) != 1:
        return
    (small,) = last[1].parts[0]
    raised = [
        item
        for _, term in summands
        for item in walk(term)
        if item.letter and item.sup and item.sup[0].kind == "number"
    ]
    powers = {item.text for item in raised}
    factors = {item.text for _, term in summands for item in term}
    is_shifted = any(item.kind == "group" and item.sup for _, term in summands for item in walk(term))
    is_expansion = len(summands) > 2 and len(powers) == 1 and not is_shifted
    if is_expansion and small.letter and small.sup and small.text not in powers | factors:
        message = f"the terms are powers of `{raised[0].text}`, but the remainder is in `{small.text}`"
        yield page.slip(small, message, POWER, page.respell([small], raised[0].letter), remainder=True)
