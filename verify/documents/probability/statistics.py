"""Symbols whose meaning in statistics goes without saying: a bar for a mean, s², σ_X, ρ_XY."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from verify.core.terms import ONE, PROBABILITY_OPERATORS, TWO, Term, fn, mul, node, sub, sym, walk
from verify.documents.discourse.definitions import apply, define
from verify.elaborate.conventions.statistics import moment_of
from verify.elaborate.probability.definitions import letter, root, subscripts
from verify.elaborate.probability.roles import named_variables
from verify.elaborate.surroundings import Surroundings
from verify.latex.notation import Notation
from verify.latex.parser import parse
from verify.latex.reading import interpret
from verify.latex.vocabulary import SLOT

# The bar covers one or two letters or a square; dots among the subscripts mark the indices averaged over.
_BARRED = re.compile(r"\\(?:bar|overline)\{(?P<under>.+?)(?P<squared>\^\{2\})?\}(?:_\{(?P<places>.*)\})?")
_DOTS = frozenset({r"\bullet", r"\cdot", ".", "+"})
_STANDARD_NORMAL = {
    r"\Phi": r"\Phi(z) = \frac{1 + \operatorname{erf}(z / \sqrt2)}{2}",
    **{name: name + r"(z) = \frac{e^{-z^2/2}}{\sqrt{2\pi}}" for name in (r"\phi", r"\varphi")},
}
_INDEX, _COUNT = sym("i"), sym("n")

Range = tuple[Term, Term]  # an index, and its last value


def usual_meanings(relation: Term, surroundings: Surroundings) -> Iterator[Term]:
    """Equations that a page may take for granted. Several for one symbol are alternatives."""
    terms = (relation, *surroundings.terms)
    families = {part.args[0] for part in walk(relation) if part.op == "index"}
    for name in sorted(relation.free):
        symbol = sym(name)
        if barred := _BARRED.fullmatch(name):
            for part in dict.fromkeys(
                p for p in walk(relation) if root(p).name == name and p.op in ("sym", "index")
            ):
                yield from _means(part, barred, terms)
        elif name in _STANDARD_NORMAL and any(
            part.name.startswith("normal") for f in surroundings.stated for part in walk(f)
        ):
            yield interpret(parse(_STANDARD_NORMAL[name]), Notation(functions=frozenset([name])))
        elif "_" in name and symbol not in families:
            yield from (node("eq", symbol, value) for value in _statistics(symbol, terms))


def with_means(relation: Term, surroundings: Surroundings) -> Term:
    """With every bar written out at once: an identity such as that of the slope needs them all."""
    bars = [name for name in relation.free if _BARRED.fullmatch(name)]
    for equation in usual_meanings(relation, surroundings) if len(bars) > 1 else ():
        head, mean = equation.args
        if root(head).name in bars and (definition := define(head, mean, -1)):
            relation = relation.with_args(tuple([apply(definition, side) for side in relation.args]))
    return relation


def extent_of(name: str, terms: Sequence[Term]) -> Range | None:
    """The range of a sum or product over the entries of `name`."""
    ranges = _ranges(name, terms)
    return ranges[0] if len(ranges) == 1 else None


def _ranges(name: str, terms: Sequence[Term]) -> list[Range]:
    """The range of each subscript of a family, from the first place where all are summed over."""

    def search(term: Term, lasts: dict[Term, Term]) -> Iterator[list[Range]]:
        if term.op in ("sum", "prod") and term.args[2] == ONE:
            lasts = {**lasts, term.args[0]: term.args[3]}
        elif term.op == "index" and term.args[0].name == name and all(i in lasts for i in term.args[1:]):
            yield [(index, lasts[index]) for index in term.args[1:]]
        for part in term.args:
            yield from search(part, lasts)

    return next((found for term in terms for found in search(term, {})), [])


def _sample(name: str, terms: Sequence[Term]) -> list[Range]:
    """Where no sum shows the size of a sample, it is n."""
    has_count = any(_COUNT.name in term.free for term in terms)
    return _ranges(name, terms) or [(_INDEX, _COUNT)] * has_count


def _total(body: Term, ranges: Sequence[Range]) -> Term:
    for index, last in reversed(ranges):
        body = node("sum", index, body, ONE, last)
    return body


def _mean(body: Term, ranges: Sequence[Range]) -> Term:
    count = ranges[0][1] if len(ranges) == 1 else _total(ONE, ranges)
    return node("div", _total(body, ranges), count)


def _means(symbol: Term, barred: re.Match[str], terms: Sequence[Term]) -> Iterator[Term]:
    names = barred["under"].split(" ")
    ranges = _sample(names[0], terms)
    places = barred["places"].split(",") if barred["places"] else [SLOT] * len(symbol.args[1:])
    if not ranges or len(places) > len(ranges) or not _DOTS.union([SLOT]).issuperset(places):
        return
    body = mul(*[node("index", sym(name), *[index for index, _ in ranges]) for name in names])
    body = node("pow", body, TWO) if barred["squared"] else body
    kept = [each for each, place in zip(ranges, places, strict=False) if place == SLOT]
    if len(kept) < len(ranges):
        head = node("index", root(symbol), *[index for index, _ in kept]) if kept else symbol
        yield node("eq", head, _mean(body, [each for each in ranges if each not in kept]))
    elif len(ranges) == 1 and symbol.args[1] == ranges[0][1]:
        yield node("eq", symbol, _mean(body, ranges))  # the mean of the first n


def _statistics(symbol: Term, terms: Sequence[Term]) -> Iterator[Term]:
    name, below = letter(symbol), subscripts(symbol)
    is_of_chance = named_variables(symbol) and any(
        part.op in PROBABILITY_OPERATORS for part in walk(terms[0])
    )
    if is_of_chance and (moment := moment_of(name, below)):
        yield moment
    if name not in ("s", "S", "r") or not 0 < len(below) < 3 or not all(b.name in "xyzXYZ" for b in below):
        return
    ranges = _sample(below[0].name, terms)
    if len(ranges) != 1 or not any(_BARRED.fullmatch(free) for term in terms for free in term.free):
        return
    count = ranges[0][1]

    def scatter(*variables: Term) -> Term:
        entries = [node("index", variable, ranges[0][0]) for variable in variables]
        return _total(mul(*[sub(entry, sym(rf"\bar{{{root(entry).name}}}")) for entry in entries]), ranges)

    first, second = below[0], below[-1]
    if name == "r" and first != second:
        yield node(
            "div", scatter(first, second), fn("sqrt", mul(scatter(first, first), scatter(second, second)))
        )
    elif name != "r":
        for divisor in (sub(count, ONE), count, *([ONE] if below[1:] else [])):
            spread = node("div", scatter(first, second), divisor)
            yield spread if below[1:] else fn("sqrt", spread)
