"""What a result tells of its reading: the conventions that it took, and the part that had no value."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from textwrap import shorten

from verify.core.claims import Claim
from verify.core.terms import OPERATORS_IN_A_VARIABLE, PROBABILITY_OPERATORS, Term, free_in, operators, walk
from verify.elaborate.arrays.detection import has_arrays
from verify.elaborate.symbols import Source
from verify.elaborate.table import symbols_of
from verify.latex.printer import to_latex

_LONGEST_QUOTE = 72  # characters
_COMPLEX_PARTS = frozenset({"re", "im", "arg", "conjugate"})


def guesses(claim: Claim) -> list[str]:
    """What was taken for random, or for an array, by its spelling alone."""
    if not has_arrays(claim) and operators(claim.relation).isdisjoint(PROBABILITY_OPERATORS):
        return []
    guessed = {name: each for name, each in symbols_of(claim).items() if each.source is Source.CONVENTION}
    return [
        f"{name} is random" if symbol.random else f"{name} is a {symbol.sort}"
        for name, symbol in guessed.items()
        if symbol.random or not symbol.name.looks_like_array
    ]


def caveats(term: Term, facts: Sequence[Term]) -> list[str]:
    """Notes on defaults that may surprise: that z is real, that y is constant, that A and B are numbers."""
    unstated = term.free - free_in(facts)
    has_capitals = sum(map(str.isupper, unstated)) > 1
    words: list[str] = []
    products: list[tuple[str, str]] = []
    for part in walk(term):
        if part.op == "fn" and part.name in _COMPLEX_PARTS:
            words += [f"{name} is real" for name in sorted(part.free & unstated)]
        elif part.op == "derivative" and part.args[0].free.isdisjoint(part.args[1].free):
            words += [f"{name} does not depend on {part.args[0]!r}" for name in sorted(part.args[1].free)]
        elif part.op == "mul" and has_capitals:
            bases = [(factor.args[0] if factor.op == "pow" else factor).name for factor in part.args]
            products += [
                (a, b) for a, b in pairwise(bases) if a != b and (a + b).isupper() and {a, b} <= unstated
            ]
    if len(products) > 1:
        words.append(" and ".join(sorted(products[0])) + " are numbers, so they commute")
    return list(dict.fromkeys(words))


def in_own_terms(reason: str, relation: Term) -> str:
    """Why a relation has no value, naming a part of it rather than of the model that it was rewritten for."""
    if not reason.endswith("cannot be evaluated"):
        return reason
    part = next((part for part in walk(relation) if part.op in ("formal", "dots")), None)
    if part is None:
        is_own = reason.split("`")[1] in to_latex(relation) if "`" in reason else True
        return reason if is_own else "its sides could not be evaluated"
    if part.op == "dots":
        return "its dots have no single clear pattern"
    if part.name == "{}":
        return "a derivative has nothing to act on"
    if part.name == "#1" and not OPERATORS_IN_A_VARIABLE.isdisjoint(operators(part)):
        return f"it is not clear what depends on what in `{_shortened(part)}`"
    return f"`{_shortened(part)}` cannot be evaluated"


def _shortened(term: Term) -> str:
    return shorten(to_latex(term), _LONGEST_QUOTE, placeholder=" …")
