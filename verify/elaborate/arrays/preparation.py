"""Rewritings of a claim that come before its shapes are inferred."""

from __future__ import annotations

from verify.core.claims import Claim
from verify.core.terms import Term, conjuncts, rewrite, substitute, sym, walk
from verify.elaborate.arrays.atoms import MEMBER_ENTRY
from verify.elaborate.arrays.detection import shows_arrays
from verify.elaborate.arrays.kinds import COLUMN, ROW, Kinds
from verify.elaborate.arrays.names import plain_name
from verify.elaborate.arrays.sizes import SIZED, leaves
from verify.latex.printer import to_latex


class Preparation:
    """Writes out the functions that are defined on arrays, and gives sizes such as p_1 plain symbols."""

    def __init__(self, claim: Claim) -> None:
        assumptions = conjuncts(claim.assumptions)
        parts = [part for term in (claim.relation, *assumptions) for part in walk(term)]
        families = {part.args[0] for part in parts if part.op == "index" and part.args[-1].op != "num"}
        sizes = [size for part in parts if part.op == "space" or part.op in SIZED for size in part.args]
        sizes += [part.args[1] for part in parts if part.op == "index" and part.args[0].name == "I"]
        subscripted = [leaf for size in sizes for leaf in leaves(size) if leaf.op == "index"]
        self._sizes = {size: sym(to_latex(size)) for size in subscripted if size.args[0] not in families}
        self._entries = _entries_of_members([claim.relation, *assumptions], parts)
        primed = {part.args[0] for part in parts if part.op == "prime"}
        self._functions: dict[Term, Term] = {}
        kept = []
        for assumption in assumptions:
            written = self(assumption)
            if _defines_a_function(written) and written.args[0].args[0] not in primed:
                self._functions[written.args[0].args[0]] = written
            else:
                kept.append(assumption)
        self.claim = Claim(self(claim.relation), tuple(map(self, kept)))

    def __call__(self, term: Term) -> Term:
        return rewrite(term, self._rewritten) if self._sizes or self._functions or self._entries else term

    def _rewritten(self, term: Term) -> Term:
        if term.op == "call" and term.args[0] in self._functions:
            head, body = self._functions[term.args[0]].args
            if len(head.args) == len(term.args):
                return substitute(
                    body, {p.name: a for p, a in zip(head.args[1:], term.args[1:], strict=True)}
                )
        return self._sizes.get(term) or self._entries.get(term, term)


def _entries_of_members(terms: list[Term], parts: list[Term]) -> dict[Term, Term]:
    """Where x_i or x^{(i)} is a vector, x_{ij} and x^{(i)}_j are its entries."""
    uses = [part for part in parts if part.op == "index" and part.args[0].op == "sym"]
    members = [use for use in uses if len(use.args) == 2 and use.args[1].op == "sym"]
    pairs = [
        (member, entry)
        for entry in dict.fromkeys(uses)
        for member in dict.fromkeys(members if len(entry.args) == 3 else ())
        if plain_name(member.args[0]) == plain_name(entry.args[0])
        and entry.args[1:].count(member.args[1]) == 1
    ]
    if not pairs:
        return {}
    kinds, names = Kinds(terms), {plain_name(part) for part in parts if part.op == "sym"}
    found: dict[Term, Term] = {}
    for member, entry in pairs:
        name = plain_name(member.args[0])
        if (
            kinds.known(member) in (COLUMN, ROW)
            and not entry.args[0].name.startswith("\\math")
            and name.upper() not in names
        ):
            # In x^{(i)}_j the member's subscript comes last, and in x_{ij} mostly first.
            place = entry.args.index(member.args[1], 1)
            if entry not in found or place == 1 + ("^" in name):
                found[entry] = Term(
                    "index", (member, entry.args[3 - place]), MEMBER_ENTRY, entry.start, entry.end
                )
    return found


def _defines_a_function(assumption: Term) -> bool:
    match assumption:
        case Term("eq", (Term("call", parts), body)) if all(part.op == "sym" for part in parts):
            return shows_arrays((body,)) and parts[0].name not in body.free
    return False
