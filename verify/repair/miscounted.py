"""Typos in which something is left out, or is there once too often."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from verify.core.terms import (
    ONE,
    RELATIONS,
    TWO,
    Term,
    add,
    mul,
    node,
    sub,
    walk,
)
from verify.elaborate.arrays.atoms import is_capital
from verify.latex.printer import to_latex
from verify.repair.misordered import exchange
from verify.repair.mutations import (
    Materials,
    Mutation,
    is_value,
    is_whole_product,
    kept,
    replacement,
    rewritten,
    surrounded,
)
from verify.repair.sites import Edits, Site, edit, overwrite, surround, text_of


def shifts(site: Site, materials: Materials) -> Iterator[Mutation]:
    """Off by one."""
    term = site.term
    is_letter = term.op == "sym"
    if is_value(site) and (is_letter or (term.op not in ("num", "add") and is_whole_product(site))):
        kind, cost = ("index", 2.1) if is_letter else ("term", 2.6)
        for new, text in ((add(term, ONE), " + 1"), (sub(term, ONE), " - 1")):
            if site.role[0] != "add" or site.position == 0 or is_letter:
                yield Mutation(site, new, kind, cost, partial(surrounded, term, materials.source, "", text))


def factor(site: Site, extra: Term, cost: float, source: str) -> Mutation:
    def spell() -> Sequence[Edits]:
        text, term = to_latex(extra), site.term
        text = f"({text})" if extra.op in ("add", "neg") else text
        while term.op in ("neg", "div") and term.args[0].start >= 0:
            term = term.args[0]
        if term == ONE:
            return [overwrite(term, source, text)]
        first = term.args[0] if term.op == "mul" and term.args[0].start >= 0 else term
        if not text_of(first, source).lstrip("{")[:1].isdigit():
            return surrounded(term, source, text + " ")
        after_number = [surround(first, source, "", " " + text)] if not text[0].isdigit() else []
        return [*after_number, *surrounded(term, source, text + r" \cdot ")]

    return Mutation(site, mul(extra, site.term), "factor", cost, spell)


def factors(site: Site, materials: Materials) -> Iterator[Mutation]:
    if is_whole_product(site) and site.term.name != "0":
        # Another `r` beside `r^n` is better written in the exponent.
        product = site.term.args[0] if site.term.op == "neg" else site.term
        parts = product.args if product.op == "mul" else (product,)
        bases = [part.args[0] for part in parts if part.op == "pow" and not materials.matrices]
        for extra in dict.fromkeys((TWO, *site.bound, *materials.symbols)):
            if extra == site.term and site.role == ("pow", 0):
                continue  # (a a)^n is better written as a^{2n}
            cost = 2.2 if extra in bases else 1.7 + 0.3 * (site.term.op == "add")
            yield factor(site, extra, cost, materials.source)


def inner_factors(site: Site, materials: Materials) -> Iterator[Mutation]:
    """Matrices do not commute, so one that was left out has a place of its own."""
    is_inner = site.role[0] == "mul" and site.parent and site.position + 1 < len(site.parent.term.args)
    if materials.matrices and (is_inner or site.term.op == "mul") and site.term.free:
        products = [part for part in walk(materials.relation) if part.op == "mul"]
        for extra in dict.fromkeys(arg for product in products for arg in product.args):
            if is_capital(extra.args[0] if extra.op in ("pow", "transpose") else extra):
                spell = partial(surrounded, site.term, materials.source, "", " " + to_latex(extra))
                yield Mutation(site, mul(site.term, extra), "factor", 1.7, spell)


def surplus(site: Site, materials: Materials) -> Iterator[Mutation]:
    """A factor, term, divisor or function that should not be there."""
    term, source = site.term, materials.source
    args = term.args

    def without(position: int) -> Sequence[Edits]:
        gone = args[position]
        start, end = (args[position - 1].end, gone.end) if position else (gone.start, args[1].start)
        return [(edit(source, start, end, ""),)] if 0 <= start < end and gone.start >= 0 else []

    if term.op in ("mul", "add"):
        kind, build = ("factor", mul) if term.op == "mul" else ("term", add)
        for position, arg in enumerate(args):
            cost = (1.6 if kind == "factor" else 2.2) + (0.6 if arg.args else 0)
            rest = build(*args[:position], *args[position + 1 :])
            yield Mutation(site, rest, kind, cost, partial(without, position))
    elif term.op == "div":
        yield Mutation(site, args[0], "factor", 2.2, partial(kept, site, args[0], source))
        yield exchange(site, 0, "fraction", 2.2, source)
        if args[0] != ONE and args[0].op != "mul" and args[0].start >= 0:
            spell = partial(rewritten, Site(args[0], site, 0, site.side, ()), source, ONE)
            yield Mutation(site, term.with_args((ONE, args[1])), "factor", 2.0, spell)
    elif term.op in ("fn", "transpose") and len(args) == 1:
        kind, cost = ("function", 2.3) if term.op == "fn" else ("transpose", 1.3)
        yield Mutation(site, args[0], kind, cost, partial(kept, site, args[0], source))


def conditions(site: Site, materials: Materials) -> Iterator[Mutation]:
    """The condition of a probability or an expectation: surplus, or left out."""
    term, source = site.term, materials.source
    if term.op == "given":
        yield Mutation(site, term.args[0], "condition", 1.7, partial(kept, site, term.args[0], source))
    elif site.role in (("prob", 1), ("expect", 0), ("var", 0)):
        bars = [part for part in walk(materials.relation) if part.op == "given"]
        for other in dict.fromkeys(arg for bar in bars for arg in bar.args if arg.free.isdisjoint(term.free)):
            spell = partial(_conditioned, term, other, source)
            yield Mutation(site, node("given", term, other), "condition", 1.7, spell)
        # To divide by the probability of the wrong event.
        for bar in bars if site.role[0] == "prob" and term.op in RELATIONS else ():
            if term in bar.args:
                yield replacement(site, bar.args[term == bar.args[0]], "condition", 1.8, source)


def _conditioned(term: Term, condition: Term, source: str) -> Sequence[Edits]:
    text = rf" \mid {to_latex(condition)}"
    ends = (max(term.end, *[part.end for part in walk(term)]), term.end - 1)
    return [(edit(source, end, end, text),) for end in ends]
