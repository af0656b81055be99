"""The values for which a step is meant, where it does not hold for all."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.core.claims import Claim
from verify.core.terms import ONE, ZERO, Term, const, node, sym, walk
from verify.documents.context import Condition

_ONE_CASE = 60  # characters, within which bounds are stated together
_INTEGER_LETTERS = frozenset({*"ijklmnKMN", r"\ell"})


def as_integers(relation: Term) -> tuple[Term, ...]:
    """That its counting letters are integers, where this could matter: sin(nπ), (-1)^k."""
    names: set[str] = set()
    for term in walk(relation) if relation.free & _INTEGER_LETTERS else ():
        if term.op in ("fn", "pow") and const("pi") in walk(term.args[-1]):
            names |= term.args[-1].free
        elif term.op == "pow" and term.args[0].op == "neg":
            names |= term.args[1].free
    counted = sorted(names & relation.free & _INTEGER_LETTERS)
    return tuple(node("in", sym(name), Term("set", (), "N")) for name in counted)


def variables(claim: Claim) -> list[Term]:
    """Its free numbers: symbols and entries, but no functions, matrices or random variables."""
    taken = {
        name
        for each in claim.assumptions
        if each.op in ("sim", "property") or (each.op == "in" and each.args[1].op == "space")
        for name in (each.free if each.op == "property" else each.args[0].free)
    }
    terms = walk(claim.relation)
    taken |= {name for term in terms if term.op in ("call", "prime", "prob") for name in term.args[0].free}
    taken |= {term.args[2].name for term in terms if term.op.endswith("_over") and term.args[2:]}  # sets
    entries = [term for term in terms if term.op == "index" and term.args[0].op == "sym"]
    bases = {entry.args[0].name for entry in entries}
    symbols = [sym(name) for name in sorted(claim.relation.free - taken - bases)]
    return symbols + [entry for entry in dict.fromkeys(entries) if entry.args[0].name not in taken]


def positive(claim: Claim) -> tuple[Term, ...]:
    return tuple(node("gt", variable, ZERO) for variable in variables(claim))


def _stated(bounds: Sequence[Condition]) -> tuple[tuple[Term, ...], list[int]]:
    return tuple(each.proposition for each in bounds), [each.place for each in bounds]


def domains(claim: Claim, stated: Sequence[Condition]) -> Iterator[tuple[tuple[Term, ...], list[int]]]:
    """Ever narrower assumptions to try, each with the places at which the document states them."""
    yield (), []
    bounds = [
        each
        for each in stated
        if each.proposition.op in ("lt", "le", "gt", "ge", "in")
        and each.proposition.free <= claim.relation.free
        and each.proposition != claim.relation
    ]
    if bounds:
        yield _stated(bounds)
        # In a proof by cases, the bounds of one case contradict those of the case before.
        latest = max(each.place for each in bounds)
        if len(own := [each for each in bounds if each.place > latest - _ONE_CASE]) < len(bounds):
            yield _stated(own)
    if claim.relation.op == "eq":
        yield positive(claim), []
        yield tuple(node("in", each, Term("interval", (ZERO, ONE), "()")) for each in variables(claim)), []
