"""Two cases that were meant to be each other's opposite, but part at different numbers."""

from __future__ import annotations

from collections.abc import Iterator

from verify.core.edits import Edit
from verify.core.terms import Term, walk
from verify.documents.readers.blocks import Math, Slip
from verify.documents.scopes import within
from verify.documents.slips.nearby import Nearby
from verify.latex.printer import to_latex

_OPPOSITES = {
    ("lt", "ge"),
    ("le", "gt"),
    ("ge", "lt"),
    ("gt", "le"),
    ("eq", "gt"),
    ("eq", "ne"),
    ("ne", "eq"),
}


def mismatched_cases(block: Math, nearby: Nearby) -> Iterator[Slip]:
    if not any(token.text == r"\begin" for token in block.tokens) or within(block, "exercise"):
        return
    text = nearby.text[block.start : block.end]
    for statement in block.statements if "cases" in text or "array" in text else ():
        for term in [part for side in nearby.terms(statement) for part in walk(side) if part.op == "cases"]:
            if len(term.args) == 4 and block.start <= term.start and _part_apart(term.args[1], term.args[3]):
                meant, odd = term.args[1].args[1], term.args[3].args[1]
                message = f"one case begins at {to_latex(meant)}, but the other at {to_latex(odd)}"
                yield Slip(block, odd.start, odd.end, message, (Edit(odd.start, odd.end, to_latex(meant)),))


def _part_apart(first: Term, second: Term) -> bool:
    if (
        (first.op, second.op) not in _OPPOSITES
        or first.args[0] != second.args[0]
        or first.args[0].op != "sym"
    ):
        return False
    a, b = first.args[1], second.args[1]
    return a.op == b.op == "num" and float(a.name) != float(b.name)
