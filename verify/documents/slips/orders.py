"""A derivative whose orders above and below the bar differ."""

from __future__ import annotations

import re
from collections.abc import Iterator

from verify.core.edits import Edit
from verify.core.terms import Term, walk
from verify.documents.readers.blocks import Math, Slip
from verify.documents.slips.nearby import Nearby
from verify.latex.syntax.trees import items_of, scripts

# The square of these letters is a variable of its own.
_SCALES = frozenset({r"\sigma", r"\tau", r"\omega", r"\mu", r"\chi", "s", "r", "m", "q", "Q", "k", "p"})


def unequal_orders(block: Math, nearby: Nearby) -> Iterator[Slip]:
    """Only partial ones: physicists write `d^2 N / dΩ` and `dN / dx dy` on purpose."""
    if sum(token.text == r"\partial" for token in block.tokens) < 2:
        return
    for side in (side for statement in block.statements for side in statement.sides):
        syntax = nearby.syntax(side)
        for ratio in walk(syntax) if syntax and syntax.start >= block.start else ():
            if ratio.op == "frac" and (edits := _orders_meant(ratio, nearby)) is not None:
                message = "the orders above and below the bar of this derivative differ"
                yield Slip(block, ratio.start, ratio.end, message, edits)


def _orders_meant(ratio: Term, nearby: Nearby) -> tuple[Edit, ...] | None:
    """None if they agree, or cannot be counted."""
    top, below = items_of(ratio.args[0]), items_of(ratio.args[1])
    variables = below[1::2]
    if not top or len(below) % 2 or any(each.name != "partial" for each in (scripts(top[0])[0], *below[::2])):
        return None
    if any(each.name == "partial" for each in top[1:]):
        return None
    above, orders = _order(top[0]), [_order(variable) for variable in variables]
    if not (above and orders and all(orders)) or above == sum(orders):
        return None
    if above > sum(orders):
        # A superscript may be an index, and a bold variable stands for all of its entries.
        lone = len(variables) == 1 and variables[0].op == "sym" and "{" not in variables[0].name
        return (Edit(variables[0].end, variables[0].end, f"^{above}"),) if lone else None
    if above > 1 or not all(_is_order(variable, nearby) for variable in variables):
        return None
    return (Edit(top[0].end, top[0].end, f"^{sum(orders)}"),)


def _order(item: Term) -> int:
    """0 if it is no number."""
    above = scripts(item)[2]
    return 1 if above.op == "empty" else int(above.name) if above.op == "num" and above.name.isdigit() else 0


def _is_order(variable: Term, nearby: Nearby) -> bool:
    """Whether a superscript on it counts derivatives, as it does elsewhere, and is no square or index."""
    base, _, above = scripts(variable)
    if above.op == "empty":
        return True
    letter = re.escape(nearby.text[base.start : base.end])
    raised = set(re.findall(rf"\\partial\s*{letter}\s*\^\{{?(\w)", nearby.close_text))
    higher = rf"\\partial\s*\^\{{?{above.name}[^=]{{1,30}}?\\partial\s*{letter}\s*\^\{{?{above.name}"
    return base.name not in _SCALES and "1" not in raised and bool(re.search(higher, nearby.close_text))
