"""A sum written out with dots, whose last term was copied from the first and never changed."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from verify.core.terms import Term, size, walk
from verify.latex.vocabulary import SIGNS
from verify.notes.readers.blocks import Math, Slip
from verify.notes.slips.nearby import Nearby

_OPERATORS = {"add": "sum", "mul": "prod"}


def equal_ends(block: Math, nearby: Nearby) -> Iterator[Slip]:
    if not any(SIGNS.get(token.text) == "dots" for token in block.tokens):
        return
    for statement in block.statements:
        for before, written in pairwise(nearby.terms(statement)):
            if written.op not in _OPERATORS or len(written.args) != 3 or written.args[1].op != "dots":
                continue
            first, _, last = written.args
            if first == last and block.start <= last.start and _expands(before, written.op, first):
                message = "the last term is the same as the first, though the terms of the sum differ"
                yield Slip(block, last.start, last.end, message, ())


def _expands(operator: Term, op: str, first: Term) -> bool:
    """Whether `first` looks like the operator's term at its lower limit."""
    if operator.op != _OPERATORS[op]:
        return False
    variable, body, lower, _ = operator.args
    has_shape = body.op == first.op and size(first) >= size(body)
    return has_shape and variable.name in body.free and lower in walk(first) and lower not in walk(body)
