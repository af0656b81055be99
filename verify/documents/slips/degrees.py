"""What a line says about the dimensions of its symbols, as linear equations.

The dimension of a product is a sum of multiples of its symbols' dimensions, a `Degree`. Terms that are added
or compared have the same degree, and an exponent has degree 0:

    y = v t - \\frac12 g t^2     gives     [y] = [v] + [t] = [g] + 2 [t]

A term with anything that is not understood, or with a number that may hide a unit, has no degree and says
nothing.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Set
from dataclasses import dataclass

from verify.documents.slips.outline import Item, Row, spelled, split, terms, walk
from verify.documents.slips.page import Line
from verify.letters import RUNNING_INDICES

Degree = dict[str, float]

_COMPARISONS = frozenset({"eq", "define", "equiv", "approx", "lt", "le", "gt", "ge"})
_NEUTRAL = frozenset(
    {r"\cdot", r"\times", "*", "d", "partial", "sum", "int", "lim", r"\pi", r"\Delta", ".", "!"}
)
_TRANSCENDENTAL = frozenset({"exp", "sin", "cos", "tan", "sinh", "cosh", "tanh"})
_MOMENTS = {r"\mathbb{E}": 1, r"\mathbb{V}": 2, "Var": 2, "var": 2}
_POWER = re.compile(r"(-?)(?:([0-9])(?:/([1-9]))?|\\frac([0-9])\}([1-9])\})")
_BARS = ("|", r"\|")


@dataclass(frozen=True, slots=True)
class Balance:
    """`excess` must be 0: it is the degree of `term`, less that of `model`, which is empty for a number."""

    excess: Degree
    term: Row
    model: Row


def combined(*parts: tuple[float, Degree]) -> Degree:
    """A sum of multiples of degrees."""
    total: Degree = {}
    for factor, degree in parts:
        for name, power in degree.items():
            total[name] = total.get(name, 0) + factor * power
    return {name: power for name, power in total.items() if abs(power) > 1e-9}


def name_of(item: Item) -> str:
    """Numbered members of a family share a dimension, so they share a name."""
    is_numbered = all(each.kind in ("number", "sign") or each.text in RUNNING_INDICES for each in item.sub)
    return item.text if is_numbered else f"{item.text}_{{{''.join(spelled(item.sub))}}}"


class Balances:
    """`functions` are the letters that a bracket is the argument of, whatever it holds."""

    def __init__(self, line: Line, functions: Set[str]) -> None:
        self.found: list[Balance] = []
        self._functions = functions
        sides = [(side, self._sum(side, is_side=True)) for side in line.sides]
        for link, first, second in zip(line.links, sides, sides[1:], strict=False):
            if link.op in _COMPARISONS:
                self._equate([first, second])

    def _equate(self, parts: Iterable[tuple[Row, Degree | None]]) -> Degree | None:
        """Hold each part against the first that has the commonest degree, and return that degree."""
        known = [(row, degree) for row, degree in parts if degree is not None]
        if not known:
            return None
        degrees = [degree for _, degree in known]
        model, usual = max(known, key=lambda each: degrees.count(each[1]))
        for row, degree in known:
            if row is not model:
                self.found.append(Balance(combined((1, degree), (-1, usual)), row, model))
        return usual

    def _sum(self, row: Row, is_side: bool = False) -> Degree | None:
        if not row or any(item.text in (",", "&", r"\\", ";", "=", ":") for item in row):
            return None
        parts = [(term, self._product(term)) for _, term in terms(row)]
        if len(parts) > 1 or is_side:  # a number that is added or stated has whatever unit is needed
            parts = [
                (term, degree)
                for term, degree in parts
                if degree or (spelled(term) == ("1",) and not is_side)
            ]
        return self._equate(parts)

    def _product(self, row: Row) -> Degree | None:
        factors: list[tuple[float, Degree]] = []
        at, sign = 0, 1
        while at < len(row):
            if row[at].text == "/":
                at, sign = at + 1, -1
                if len(row) - at != 1:
                    return None  # authors differ on what `a / b c` is
            degree, at = self._factor(row, at)
            if degree is None:
                return None
            factors.append((sign, degree))
        return combined(*factors)

    def _factor(self, row: Row, at: int) -> tuple[Degree | None, int]:
        """The degree of the factor that begins at a place, and the place after it."""
        item, rest = row[at], row[at + 1 :]
        bracket = rest[0] if rest and rest[0].text in ("(", "[") else None
        if item.text in _BARS:
            end = next((end for end, each in enumerate(rest) if each.text == item.text), None)
            return (None, at) if end is None else (_raised(self._sum(rest[:end]), rest[end]), at + end + 2)
        if item.text in _NEUTRAL or (item.text in ("i", "j") and not item.sub):
            return {}, at + 1
        if item.text in _TRANSCENDENTAL or (item.text == "e" and item.sup and _power(item) is None):
            argument = item.sup if item.text == "e" else bracket.parts[0] if bracket else ()
            if degree := self._sum(argument):
                self.found.append(Balance(degree, argument, ()))
            return {}, at + (
                1 if item.text == "e" else 2 if bracket or len(rest) < 2 or rest[0].letter else len(row)
            )
        if item.text in _MOMENTS:
            inner = self._sum(bracket.parts[0]) if bracket and item.is_bare else None
            return _raised(inner and combined((_MOMENTS[item.text], inner)), bracket or item), at + 2
        if item.letter or (item.kind == "word" and item.token.text == r"\mathrm" and not rest):
            is_call = bracket and (item.text in self._functions or len(split(bracket.parts[0], ",")) > 1)
            degree = _raised({name_of(item): 1}, item)
            if not (bracket and is_call):
                return degree, at + 1
            for argument in split(bracket.parts[0], ","):
                self._sum(argument)
            return _raised(degree, bracket), at + 2
        return _raised(self._inside(item), item), at + 1

    def _inside(self, item: Item) -> Degree | None:
        if item.kind == "number":
            return {} if len(item.text) == 1 and item.text != "0" else None
        if item.text in ("(", "[") and not item.sub:
            return self._sum(item.parts[0])
        if item.text == r"\frac":
            above, below = map(self._sum, item.parts)
            return None if above is None or below is None else combined((1, above), (-1, below))
        if item.text == r"\sqrt" and len(item.parts) == 1:
            inner = self._sum(item.parts[0])
            return inner and combined((0.5, inner))
        return None


def _power(item: Item) -> float | None:
    text = "".join(spelled(item.sup))
    if text in ("", "T", r"\top", "*", r"\dagger") or (
        item.sup[0].text == "(" and all(each.kind != "sign" for each in walk(item.sup))
    ):
        return 1
    if found := _POWER.fullmatch(text):
        return int(found[1] + (found[2] or found[4])) / int(found[3] or found[5] or 1)
    return None


def _raised(degree: Degree | None, item: Item) -> Degree | None:
    if not degree:
        return degree
    power = _power(item)
    return None if power is None else combined((power, degree))
