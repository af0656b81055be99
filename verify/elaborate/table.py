"""The symbol table of one claim.

Declarations reach a claim as its assumptions, whether they come from `--assume`, from a document or from
the signature of a derivation. Each source of knowledge overrides the weaker ones: in `E[aX] = a E[X]`, a is
a real number by default and X is random by convention, unless an assumption says otherwise.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from verify.core.claims import Claim
from verify.core.properties import MATRIX_PROPERTIES
from verify.core.terms import ORDERINGS, PROBABILITY_OPERATORS, Term, conjuncts, walk
from verify.elaborate.arrays.atoms import head
from verify.elaborate.arrays.detection import has_arrays
from verify.elaborate.symbols import Sort, Source, Symbol
from verify.latex.vocabulary import SYMBOLS
from verify.letters import name_of

_SORTS = {
    **dict.fromkeys(("N", "Z", "even", "odd", "prime"), Sort.INTEGER),
    **dict.fromkeys(("Q", "R", "scalar"), Sort.REAL),
    **dict.fromkeys(("vector", "unit"), Sort.VECTOR),
    **dict.fromkeys(MATRIX_PROPERTIES, Sort.MATRIX),
    **{"C": Sort.COMPLEX, "event": Sort.EVENT},
}
_RANDOM = frozenset({"random", "independent", "iid", "uncorrelated"})

# A symbol's name, a source, and the fields of `Symbol` that the source sets.
Finding = tuple[str, Source, dict[str, Any]]


@lru_cache(maxsize=256)
def symbols_of(claim: Claim) -> Mapping[str, Symbol]:
    """The free symbols of a claim's relation, by their spellings and in the order of those."""
    table = {name: Symbol(name_of(name)) for name in sorted(claim.relation.free)}
    findings = [*_used(claim), *_arrays(claim), *_random(claim), *_declared(claim)]
    findings += [(name, Source.UNREAD, {}) for name in opaque_names(claim)]
    for name, source, fields in sorted(findings, key=lambda finding: finding[1]):
        if symbol := table.get(name):
            table[name] = replace(symbol, source=source, **fields)
    return table


def opaque_names(claim: Claim) -> list[str]:
    """The symbols whose declarations were not understood, and the unknown macros. Cheap."""
    return sorted([name for name in claim.relation.free if name in claim.opaque or is_unknown_macro(name)])


@lru_cache(maxsize=4096)
def is_unknown_macro(spelling: str) -> bool:
    letter = name_of(spelling).letter
    return letter[:1] == "\\" and letter[1:].isalpha() and letter not in SYMBOLS and letter != r"\nabla"


def _used(claim: Claim) -> Iterator[Finding]:
    for part in walk(claim.relation):
        if part.op in ("call", "prob"):
            yield head(part.args[0]).name, Source.USE, {"is_function": True}
        if part.op in ("index", "sum", "prod"):
            for place in part.args[1:] if part.op == "index" else part.args[2:]:
                yield from ((name, Source.USE, {"sort": Sort.INTEGER}) for name in place.free)


def _arrays(claim: Claim) -> Iterator[Finding]:
    if not has_arrays(claim):
        return
    from verify.elaborate.arrays.kinds import MATRIX, Kinds

    kinds = Kinds([claim.relation, *conjuncts(claim.assumptions)])
    for key, kind in kinds.arrays.items():
        source = Source.USE if key in kinds.firm and key not in kinds.by_font else Source.CONVENTION
        yield head(key).name, source, {"sort": Sort.MATRIX if kind is MATRIX else Sort.VECTOR}


def _random(claim: Claim) -> Iterator[Finding]:
    if not any(part.op in PROBABILITY_OPERATORS for part in walk(claim.relation)):
        return
    from verify.elaborate.probability.roles import roles

    found = roles(claim)
    for name in found.varying:
        yield name, Source.CONVENTION if name in found.guessed else Source.USE, {"random": True}


def _declared(claim: Claim) -> Iterator[Finding]:
    for fact in conjuncts(claim.assumptions):
        fields = _fields(fact)
        if fields is None:
            continue
        subjects = fact.args if fact.op == "property" or fact.op in ORDERINGS else fact.args[:1]
        for subject in subjects:
            for member in subject.args if subject.op == "tuple" else (subject,):
                if head(member).op == "sym":
                    yield head(member).name, Source.DECLARED, fields


def _fields(fact: Term) -> dict[str, Any] | None:
    """What an assumption says of its subjects, or None if it declares nothing."""
    if fact.op == "property":
        fields: dict[str, Any] = {}
        if fact.name in _SORTS:
            fields["sort"] = _SORTS[fact.name]
        if fact.name in _RANDOM or fact.name == "constant":
            fields["random"] = fact.name != "constant"
        return fields
    if fact.op == "in" and (place := fact.args[1]).op == "space":
        return {"sort": Sort.MATRIX if len(place.args) > 2 else Sort.VECTOR}
    if fact.op == "in":
        return {"sort": _SORTS.get(fact.args[1].name, Sort.REAL)}
    if fact.op == "sim":
        return {"random": True}
    return {} if fact.op == "eq" or fact.op in ORDERINGS else None
