"""A sum or product written out with dots, whose terms do not fit its general term."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from verify.core.edits import Edit
from verify.core.terms import Term, node, num, rewrite, size, walk
from verify.documents.layout.signs import has_dots
from verify.documents.readers.blocks import Math, Slip
from verify.documents.slips.nearby import Nearby
from verify.latex.printer import to_latex

_OPERATORS = {"add": "sum", "mul": "prod"}


def equal_ends(block: Math, nearby: Nearby) -> Iterator[Slip]:
    if not has_dots(block.tokens):
        return
    for statement in block.statements:
        for before, written in pairwise(nearby.terms(statement)):
            if written.op not in _OPERATORS or len(written.args) != 3 or written.args[1].op != "dots":
                continue
            first, _, last = written.args
            if first == last and block.start <= last.start and _expands(before, written.op, first):
                message = "the last term is the same as the first, though the terms of the sum differ"
                yield Slip(block, last.start, last.end, message, ())


def misfit_general_terms(block: Math, nearby: Nearby) -> Iterator[Slip]:
    """`\\sum_j a_{ij} x_i = a_{i1} x_1 + a_{i2} x_2 + …`: the same term, but for its subscripts."""
    if not has_dots(block.tokens):
        return
    for statement in block.statements:
        for one, other in pairwise(nearby.terms(statement)):
            operator, written = (one, other) if one.op in _OPERATORS.values() else (other, one)
            if (
                operator.op != _OPERATORS.get(written.op)
                or len(written.args) < 3
                or operator.start < block.start
            ):
                continue
            variable, body = operator.args[:2]
            body = body.args[0] if body.op == "cases" else body
            if variable.op == "sym" and (edits := _subscripts_meant(variable, body, *written.args[:2])):
                message = f"the subscripts of the general term do not give `{to_latex(written.args[0])}`"
                yield Slip(block, edits[0].start, edits[0].end, message, edits)


def _subscripts_meant(variable: Term, body: Term, first: Term, second: Term) -> tuple[Edit, ...]:
    """The variable belongs wherever the first two terms differ, and their letters where they agree."""
    if not _outline(body) == _outline(first) == _outline(second):
        return ()
    general, one, two = map(_subscripts, (body, first, second))
    if any(each.args for each in (*general, *one, *two)):
        return ()
    moving = {(a, b) for a, b in zip(one, two, strict=True) if a != b}
    if len(moving) != 1 or any(each.op != "num" for each in min(moving, key=repr)):
        return ()
    meant = [a if a == b else variable for a, b in zip(one, two, strict=True)]
    # Other letters may have been given values, and factors or the subscripts of one entry may commute.
    if {*meant} != {*general, variable} or _entries(body, general) == _entries(body, meant):
        return ()
    pairs = zip(general, meant, strict=True)
    return tuple(sorted(Edit(old.start, old.end, to_latex(new)) for old, new in pairs if old != new))


def _outline(term: Term) -> Term:
    return rewrite(
        term, lambda part: node("index", part.args[0], num(len(part.args))) if part.op == "index" else part
    )


def _subscripts(term: Term) -> list[Term]:
    return [arg for part in walk(term) if part.op == "index" for arg in part.args[1:]]


def _entries(term: Term, subscripts: Sequence[Term]) -> Counter[object]:
    """The entries that a term would have with these subscripts, in no order."""
    given = iter(subscripts)
    entries = [part for part in walk(term) if part.op == "index"]
    return Counter((part.args[0], frozenset(islice(given, len(part.args) - 1))) for part in entries)


def _expands(operator: Term, op: str, first: Term) -> bool:
    """Whether `first` looks like the operator's term at its lower limit."""
    if operator.op != _OPERATORS[op]:
        return False
    variable, body, lower, _ = operator.args
    has_shape = body.op == first.op and size(first) >= size(body)
    return has_shape and variable.name in body.free and lower in walk(first) and lower not in walk(body)
