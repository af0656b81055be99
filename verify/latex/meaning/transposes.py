"""Finds the arrays of formulas such as `X'X` and `A^*A`, where a prime or a star can only transpose."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import pairwise

from verify.core.terms import Term, walk
from verify.latex.meaning.powers import may_transpose
from verify.latex.syntax.trees import content, is_bracket, scripts, symbol_name
from verify.latex.syntax.words import plain

MAY_TRANSPOSE = re.compile(r"'|\\prime|\^[ {]*(?:[*tH]|\\ast)")  # a quick test of the source
_MARKS = {"*": "*", r"\ast": "*", "t": "t", "H": "H"}


def transposed_names(trees: Iterable[Term]) -> frozenset[str]:
    """The letters under a mark that these formulas also put on a capital beside that same capital.

    A small letter counts only under an inverse, as in `(v'v)^{-1}`: elsewhere `y'y` is a matter of calculus.
    """
    parts = [part for tree in trees for part in walk(tree)]
    inverses = {content(scripts(p)[0]) for p in parts if scripts(p)[2].op == "neg" and is_bracket(p)}
    marks = {
        _mark(first) or _mark(second)
        for part in parts
        if part.op == "sequence"
        for first, second in pairwise(part.args)
        if bool(_mark(first)) != bool(_mark(second)) and scripts(first)[:2] == scripts(second)[:2]
        if part in inverses or any(plain(name).isupper() for name in scripts(first)[0].free)
        if symbol_name(scripts(first)[0]) or "t" not in (_mark(first), _mark(second))
    }
    marked = [scripts(part)[0] for part in parts if marks and _mark(part) in marks]
    # The V of `X^T V^{-1}` is a matrix, so elsewhere `V[…]` is no variance.
    inverted = [
        scripts(second)[0]
        for part in parts
        if part.op == "sequence"
        for first, second in pairwise(part.args)
        if may_transpose(scripts(first)[2]) and scripts(second)[2].op == "neg"
        if plain(symbol_name(scripts(second)[0])).isupper()
    ]
    return frozenset(name for base in marked + inverted for name in _arrays(base))


def _mark(item: Term) -> str:
    if item.op != "script":
        return ""
    return "'" if item.name == "'" else _MARKS.get(item.args[2].name, "")


def _arrays(base: Term) -> list[str]:
    """The names that a transpose makes arrays: a lone symbol, or the uncalled capitals in brackets."""
    if name := symbol_name(base):
        return [name]
    neighbours = [pair for part in walk(base) if part.op == "sequence" for pair in pairwise(part.args)]
    applied = {first.name for first, second in neighbours if is_bracket(second)}
    return [name for name in base.free - applied if plain(name).isupper()]
