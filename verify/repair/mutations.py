"""A change to the tree, and the ways to spell it as edits of the source."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from verify.core.terms import (
    Term,
)
from verify.latex.printer import to_latex
from verify.repair.sites import Edits, Site, keep_only, overwrite, surround

_NOT_A_VALUE = frozenset({("call", 0), ("index", 0), ("prime", 0), ("prob", 0)})


@dataclass(slots=True)
class Mutation:
    """Put `new` at `site`. `spell` gives ways to write that, best first; few mutations get that far."""

    site: Site
    new: Term
    kind: str
    cost: float
    spell: Callable[[], Sequence[Edits]]


@dataclass(frozen=True, slots=True)
class Materials:
    source: str
    relation: Term
    symbols: tuple[Term, ...]  # what may have been mistyped or left out
    matrices: bool
    roots: frozenset[Term]  # the square roots in the relation


def is_value(site: Site) -> bool:
    return not site.names_a_variable and site.role not in _NOT_A_VALUE


def is_whole_product(site: Site) -> bool:
    """A sign or a factor has the same effect anywhere in a product, so one site stands for them all."""
    return is_value(site) and site.role[0] not in ("mul", "neg") and site.role != ("div", 0)


def rewritten(site: Site, source: str, new: Term) -> Sequence[Edits]:
    text = to_latex(new)
    return [overwrite(site.term, source, text), overwrite(site.term, source, f"({text})")]


def surrounded(term: Term, source: str, before: str, after: str = "") -> Sequence[Edits]:
    """As it is, else with brackets around the old or around the new."""
    forms = ((before, after), (before + "(", ")" + after), ("(" + before, after + ")"))
    return [surround(term, source, *form) for form in forms]


def kept(site: Site, part: Term, source: str) -> Sequence[Edits]:
    if part.start < 0:
        return []
    return [keep_only(site.term, part, source), *rewritten(site, source, part)]


def replacement(site: Site, new: Term, kind: str, cost: float, source: str) -> Mutation:
    return Mutation(site, new, kind, cost, partial(rewritten, site, source, new))
