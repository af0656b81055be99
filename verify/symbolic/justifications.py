"""The reasons for a step, as terms. They travel between processes, so SymPy stays out of here."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from verify.core.claims import Claim
from verify.core.terms import BINDERS, Term

IDENTITIES = "standard identities"
HYPOTHESIS = "hypothesis"
SMOOTH = "smooth"  # the property of an expression, in the variables that follow it


class Misapplied(Exception):
    """The reasons given do not justify a step; the message says what could not be shown."""


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    arguments: tuple[Term, ...] = ()


@dataclass(frozen=True, slots=True)
class Instance:
    """A statement that is already established, at particular arguments. Its assumptions are to be shown."""

    name: str
    claim: Claim


def universal_indices(claim: Claim) -> frozenset[str]:
    """The symbols that stand for every subscript, as `i` does in the assumption `x_i > 0`."""
    anywhere = frozenset[str]().union(*[assumption.free for assumption in claim.assumptions])
    as_values = {name for assumption in claim.assumptions for name in _values(assumption)}
    return anywhere - as_values - claim.relation.free


def _values(term: Term) -> Iterator[str]:
    """The free symbols, but for those that are a whole subscript."""
    if term.op == "sym" or term.op in BINDERS:
        yield from term.free
        return
    for position, argument in enumerate(term.args):
        if not (term.op == "index" and position and argument.op == "sym"):
            yield from _values(argument)
