"""Typos in which a part was written for one like it that the page prints elsewhere."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial

from verify.core.terms import BINDERS, Term, size, walk
from verify.latex.printer import to_latex
from verify.repair.mutations import Mutation, replacement
from verify.repair.repetitions import together
from verify.repair.sites import Edits, Site, overwrite, text_of

NAME_COST = 1.8
PART_COST = 2.4
LARGEST_PART = 9  # nodes
MAX_DIFFERENCES = 2

_FONT = re.compile(r"\\(?:math[a-z]+|operatorname|boldsymbol)|[{}]")
_ACCENTED = re.compile(r"(\\[a-z]+)\{(.+)\}")


def sibling_names(sites: Sequence[Site], printed: Iterable[Term], source: str) -> Iterator[Mutation]:
    """`v_1` for `v_2` or `w_1`, `g(x)` for `f(x)`, `\\bar{x}` for `\\bar{y}` or `x`."""
    names = dict.fromkeys(part for term in printed for part in walk(term) if _is_name(part))
    for site in sites:
        parent = site.parent.term if site.parent else site.term
        if parent.op == "index":
            others = [name.args[site.position] for name in names if _differs_at(parent, name, site.position)]
        elif site.role == ("call", 0):
            others = [
                name.args[0] for name in names if name.op == "call" and len(name.args) == len(parent.args)
            ]
        else:
            others = [name for name in names if _are_akin(site.term, name)]
        for other in dict.fromkeys(others) if not site.names_a_variable else ():
            if other != site.term:
                yield replacement(site, other, "name", NAME_COST, source)


def _is_name(term: Term) -> bool:
    return term.op in ("sym", "index", "call")


def _differs_at(one: Term, other: Term, at: int) -> bool:
    return (
        one.op == other.op
        and (one.args[:at], one.args[at + 1 :]) == (other.args[:at], other.args[at + 1 :])
        and len(one.args) == len(other.args)
    )


def _are_akin(one: Term, other: Term) -> bool:
    """Two letters under one accent, or one letter with different accents or in the other case."""
    if not one.op == other.op == "sym":
        return False
    (accent, letter), (other_accent, other_letter) = (
        found.groups() if (found := _ACCENTED.fullmatch(each.name)) else ("", each.name)
        for each in (one, other)
    )
    return letter.lower() == other_letter.lower() or accent == other_accent != ""


def rebindings(sites: Sequence[Site], relation: Term, source: str) -> Iterator[Mutation]:
    """An operator binds a letter that the other side has free, and leaves free one that it lacks."""
    for site in sites:
        outside = relation.args[1 - site.side].free
        if (
            site.names_a_variable
            and site.parent
            and site.parent.term.op in BINDERS
            and site.term.name in outside
        ):
            loose = site.parent.term.args[1].free - outside
            letters = (part for part in walk(site.parent.term.args[1]) if part.op == "sym")
            for letter in dict.fromkeys(each for each in letters if each.name in loose):
                yield replacement(site, letter, "symbol", NAME_COST, source)


def without_strays(
    sites: Sequence[Site], strays: Collection[str], printed: Iterable[Term], source: str
) -> Iterator[Mutation]:
    """A letter in place of a stray one, wherever that stands; or a part in place of the one that has them."""
    parts = dict.fromkeys(
        part
        for term in printed
        for part in walk(term)
        if part.free <= term.free and part.free.isdisjoint(strays)
    )
    places = [site for site in sites if site.term.op == "sym" and site.term.name in strays]
    places = [site for site in places if site.term not in site.bound and not site.names_a_variable]
    for letter in parts if len(strays) == 1 and places else ():
        if letter.op == "sym":
            each = [replacement(site, letter, "symbol", NAME_COST, source) for site in places]
            yield together(each) if each[1:] else each[0]
    for site in sites:
        if site.term.args and site.term.free.issuperset(strays) and size(site.term) <= LARGEST_PART:
            for part in parts:
                if _differences(site.term, part) <= MAX_DIFFERENCES or _head(site.term) == _head(part) != "":
                    yield Mutation(site, part, "symbol", PART_COST, partial(_copied, site.term, part, source))


def _differences(one: Term, other: Term) -> float:
    """In how many leaves two terms of one shape differ."""
    if not one.args and not other.args:
        return one != other
    if (one.op, len(one.args)) != (other.op, len(other.args)):
        return float("inf")
    return (one.name != other.name) + sum(map(_differences, one.args, other.args))


def _head(term: Term) -> str:
    """What is printed before the arguments of a function, whatever its font."""
    return _FONT.sub("", to_latex(term).partition("(")[0]) if term.op in ("call", "fn") else ""


def _copied(old: Term, new: Term, source: str) -> Sequence[Edits]:
    """In the author's own spelling, if it has one."""
    texts = [text_of(new, source)] if new.start >= 0 else []
    return [overwrite(old, source, text) for text in (*texts, to_latex(new))]
