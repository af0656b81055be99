"""The reasons for a step, as terms. They travel between processes, so SymPy stays out of here."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from verify.core.claims import Claim
from verify.core.terms import BINDERS, Term

IDENTITIES = "standard identities"
HYPOTHESIS = "hypothesis"
SMOOTH = "smooth"  # the property of an expression, in the variables that follow it
CONVERGES = "converges"  # the property of an integral, series or limit that has a finite value
INVERTIBLE = "invertible"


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
    title: str = ""  # what a report calls it, if not by its name
    is_of_a_sequence: bool = False  # a limit in it is taken through the integers


def is_over_reals(parts: Iterable[Term]) -> bool:
    """False if one of these subterms is the imaginary unit or the set of complex numbers."""
    return not any((part.op, part.name) in (("const", "i"), ("set", "C")) for part in parts)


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
