"""The other things that a formula may mean, which `check` has to rule out before it refutes.

A formula that stands alone is refuted only if it is false under every close reading of its notation and
under every convention, and each of its symbols is declared, forced by use, or an ordinary variable. The
notations in use are an open set, so a symbol of any other kind bars a refutation without a rule of its own.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from verify.core.claims import Claim
from verify.core.terms import free_in, walk
from verify.elaborate.conventions import customary
from verify.elaborate.formulas import Formula
from verify.elaborate.symbols import Source, Symbol
from verify.elaborate.table import symbols_of
from verify.latex.printer import to_latex
from verify.letters import FUNCTIONS, MEASURES, name_of


@dataclass(frozen=True, slots=True)
class Alternative:
    claim: Claim
    if_true: str  # why the step is then not refuted
    if_open: str = ""  # the same, where it is enough that this meaning cannot be refuted


def alternatives(formula: Formula, position: int) -> Iterator[Alternative]:
    """The other meanings of one step, likeliest first."""
    claim = formula.steps[position]
    for rival in formula.rivals():
        if len(rival.steps) == len(formula.steps):
            other = rival.steps[position]
            yield Alternative(other, f"true if it means `{to_latex(other.relation)}`")
    for other, meanings in customary(claim):
        symbols, meaning = ", ".join(f"`{to_latex(symbol)}`" for symbol in meanings), to_latex(other.relation)
        is_alike = meaning == to_latex(claim.relation)
        why = f"true with another usual meaning of {symbols}" if is_alike else f"true if it means `{meaning}`"
        yield Alternative(other, why, f"{symbols} may have a usual meaning that is not checked")


def unexplained(claim: Claim) -> str | None:
    """A symbol on one side only whose spelling suggests a meaning that the claim does not give it."""
    stated = free_in(claim.assumptions)
    lone = (claim.left.free ^ claim.right.free) - stated
    if not lone:
        return None
    symbols = symbols_of(claim)
    for name in sorted(lone - free_in(part for part in walk(claim.relation) if part.op == "prob")):
        symbol = symbols[name]
        if symbol.source is not Source.DECLARED and not _is_ordinary(name, symbol, claim):
            return name
    return None


def _is_ordinary(spelling: str, symbol: Symbol, claim: Claim) -> bool:
    name = symbol.name
    if symbol.random or spelling.startswith(r"\mathrm{d}"):  # dx is a variable of its own
        return True
    if symbol.is_function:
        return spelling in FUNCTIONS | MEASURES
    # A hat, a star or a label ties it to its plain letter, and a word names something.
    relatives = [other for other in claim.relation.free if name_of(other).letter == name.letter]
    is_decorated = name.label or name.mark or set(name.accents) - {"vec"}
    is_word = name.font == "upright" and len(name.letter) > 1
    return not (is_word or (is_decorated and (len(relatives) > 1 or name.label)))
