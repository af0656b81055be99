"""The other things that a formula may mean, which `check` has to rule out before it refutes.

A formula that stands alone is refuted only if it is false under every close reading of its notation and
under every convention, and each of its symbols is declared, forced by use, or an ordinary variable. The
notations in use are an open set, so a symbol of any other kind bars a refutation without a rule of its own.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from verify.core.claims import Claim
from verify.core.notations import subject_of
from verify.core.terms import OPERATORS_IN_A_VARIABLE, free_in, walk
from verify.elaborate.conventions import customary
from verify.elaborate.formulas import Formula
from verify.elaborate.table import symbols_of
from verify.latex.meaning.units import OTHER_SIZES
from verify.latex.printer import to_latex
from verify.letters import ANY_FUNCTION, Name, name_of

_CALCULUS = OPERATORS_IN_A_VARIABLE | {"prime", "integral", "integral_over", "limit"}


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
            why = OTHER_SIZES if OTHER_SIZES in rival.reading else f"it means `{to_latex(other.relation)}`"
            yield Alternative(other, f"true if {why}")
    if subject_of(claim):
        return  # its subject has tried the usual meanings already
    for other, meanings in customary(claim):
        symbols, meaning = ", ".join(f"`{to_latex(symbol)}`" for symbol in meanings), to_latex(other.relation)
        is_alike = meaning == to_latex(claim.relation)
        why = f"true with another usual meaning of {symbols}" if is_alike else f"true if it means `{meaning}`"
        yield Alternative(other, why, f"{symbols} may have a usual meaning that is not checked")


def unexplained(claim: Claim) -> str | None:
    """A symbol whose spelling suggests a meaning that the claim does not give it.

    That is a function with a letter of its own, as in `S(n, k)`, or a word or a decorated letter that stands
    on one side only. The rules of calculus hold for a function of any name.
    """
    if subject_of(claim):
        return None
    parts = walk(claim.relation)
    names = claim.relation.free - free_in([*claim.assumptions, *[p for p in parts if p.op == "prob"]])
    lone = names & (claim.left.free ^ claim.right.free)
    is_calculus = any(part.op in _CALCULUS for part in parts)
    for spelling, symbol in symbols_of(claim).items():
        if spelling not in names or symbol.random:
            continue
        if symbol.is_function:
            is_plain = symbol.name.letter in ANY_FUNCTION and not (symbol.name.label and spelling in lone)
            if not is_plain and (spelling in lone or not is_calculus):
                return spelling
        elif spelling in lone and _suggests_more(symbol.name, claim):
            return spelling
    return None


def _suggests_more(name: Name, claim: Claim) -> bool:
    """A word names something, and a label, a mark or an accent ties a symbol to its plain letter."""
    if name.font == "upright":
        amounts = [part for part in walk(claim.relation) if part.op == "mul" and part.args[0].op == "num"]
        return len(name.letter) > 1 and name not in map(name_of, free_in(amounts))  # or else it is a unit
    relatives = [other for other in claim.relation.free if name_of(other).letter == name.letter]
    return bool(name.label or name.mark or (set(name.accents) - {"vec"} and relatives[1:]))
