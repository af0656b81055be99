"""Typos of order: operands exchanged, or a matrix not transposed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import partial

from verify.core.terms import (
    Term,
    node,
    sub,
)
from verify.repair.mutations import (
    Materials,
    Mutation,
    is_value,
    surrounded,
)
from verify.repair.sites import Edits, Site, overwrite, text_of

_TRANSPOSE = re.compile(r"\^(?:\\top|\\intercal|\\math(?:rm|sf)\{T\}|\{\\top\})")


def orders(site: Site, materials: Materials) -> Iterator[Mutation]:
    term, source = site.term, materials.source
    if term.op == "add" and len(term.args) == 2 and term.args[0].op != "neg" == term.args[1].op:
        first, second = term.args[0], term.args[1].args[0]
        yield Mutation(site, sub(second, first), "sign", 1.15, partial(_exchanged, first, second, source))
    elif term.op in ("integral", "between"):
        yield exchange(site, 2, "bound", 2.0, source)
    elif term.op in ("pow", "given", "cross") or (term.op == "fn" and len(term.args) == 2):
        yield exchange(site, 0, "order", 2.5, source)
    elif term.op == "kl":
        yield exchange(site, 0, "order", 1.45, source)
    elif term.op == "index" and len(term.args) == 3:
        yield exchange(site, 1, "index", 1.9, source)
    elif term.op == "mul" and materials.matrices:
        yield from (exchange(site, position, "order", 1.9, source) for position in range(len(term.args) - 1))
    if (
        materials.matrices
        and is_value(site)
        and term.op not in ("num", "transpose")
        and site.role[0] != "transpose"
    ):
        yield Mutation(site, node("transpose", term), "transpose", 1.5, partial(_transposed, term, source))


def exchange(site: Site, position: int, kind: str, cost: float, source: str) -> Mutation:
    args = site.term.args
    first, second = args[position : position + 2]
    new = site.term.with_args((*args[:position], second, first, *args[position + 2 :]))
    return Mutation(site, new, kind, cost, partial(_exchanged, first, second, source))


def _exchanged(first: Term, second: Term, source: str) -> Sequence[Edits]:
    if first.start < 0 or second.start < first.end:
        return []
    one, other = text_of(first, source), text_of(second, source)
    return [overwrite(first, source, other) + overwrite(second, source, one)]


def _transposed(term: Term, source: str) -> Sequence[Edits]:
    """In the author's own way of writing it."""
    nearby = _TRANSPOSE.search(source, max(0, term.start - 400), term.end + 400)
    return surrounded(term, source, "", nearby.group() if nearby else "^T")
