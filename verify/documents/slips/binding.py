"""Which symbols of a line are bound, and by what.

Authors differ on where a sum ends, so a binder is taken to reach to the end of its row or bracket. A symbol
that is free even so is free in every reading, and a variable that is unused even so is unused in every
reading.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile, zip_longest

from verify.documents.slips.outline import Item, Row, split, walk
from verify.latex.vocabulary import BINDING, INTEGRALS, TEXTS

RELATIONS = (
    "=",
    "<",
    ">",
    r"\le",
    r"\ge",
    r"\ne",
    r"\in",
    r"\notin",
    r"\to",
    r"\sim",
    r"\subset",
    r"\subseteq",
)
SERIES = {"sum": "sum", "prod": "product", "bigcup": "union", "bigcap": "intersection"}
_ORDERINGS = ("<", r"\le")
_MOST_BINDERS = 40  # in one side; the work is their number times its length


@dataclass(eq=False, slots=True)
class Binder:
    operator: Item
    kind: str  # a word of `vocabulary.BINDING`, `int`, or `other` for an expectation, a bar or a family
    variables: list[Item]
    scope: Row
    side: int
    outer: tuple[Binder, ...]  # those whose scope it stands in, outermost first
    uses: list[Use] = field(default_factory=list)  # of any symbol, within its scope
    term_end: int = field(init=False)  # where the narrowest reading ends it: at the first plus or minus sign

    def __post_init__(self) -> None:
        rest = takewhile(lambda item: item.text not in ("+", "-", ","), self.scope[1:])
        self.term_end = max([item.end for item in (self.operator, *self.scope[:1], *rest)])

    @property
    def term_uses(self) -> list[Use]:
        return [use for use in self.uses if use.item.start < self.term_end and use.item not in self.variables]

    def binds(self, name: str) -> bool:
        return any(variable.text == name for variable in self.variables)


@dataclass(eq=False, slots=True)
class Use:
    """A symbol, as an `index`, in an `exponent`, in a binder's `limit`, as an `argument`, or `plain`."""

    item: Item
    role: str
    side: int
    binder: Binder | None  # the one that binds it
    owner: Item | None  # what it is a script, limit or argument of
    is_whole: bool  # it is all of its subscript or bracket

    @property
    def is_loose(self) -> bool:
        """Whether it is free, or bound only in the widest reading of its binder."""
        return self.binder is None or self.item.start >= self.binder.term_end

    @property
    def may_be_imaginary(self) -> bool:
        exponential = {"exponent": "e", "argument": "exp"}.get(self.role)
        return self.item.text in "ij" and self.owner is not None and self.owner.text == exponential


class Scoping:
    """The binders and the uses of symbols in the sides of a line."""

    def __init__(self, sides: Sequence[Row]) -> None:
        self.binders: list[Binder] = []
        self.uses: list[Use] = []
        for side, row in enumerate(sides):
            self._read(row, "plain", None, side, ())
        self.free = [use for use in self.uses if use.binder is None]

    def _read(self, row: Row, role: str, owner: Item | None, side: int, outer: tuple[Binder, ...]) -> None:
        for at, item in enumerate(row):
            if item.kind == "symbol":
                binder = next((each for each in reversed(outer) if each.binds(item.text)), None)
                self.uses.append(use := Use(item, role, side, binder, owner, len(row) == 1))
                for each in outer:
                    each.uses.append(use)
            elif item.text in RELATIONS or (item.kind in ("sign", "number") and item.is_bare):
                continue
            kind, variables = _binding(row, at) if len(outer) < _MOST_BINDERS else ("", [])
            inner = outer
            if kind:
                scope = item.parts[0] if kind == "other" and item.parts else row[at + 1 :]
                self.binders.append(binder := Binder(item, kind, variables, scope, side, outer))
                inner = (*outer, binder)
                for script in (item.sub, item.sup):
                    self._read(_without(script, variables), "limit", item, side, outer)
                if not item.parts:
                    outer = inner
            else:
                self._read(item.sub, "limit" if role == "limit" else "index", item, side, outer)
                is_label = len(item.sup) == 1 and item.sup[0].text == "(" and item.kind == "symbol"
                raised = role if role in ("limit", "index") else "index" if is_label else "exponent"
                self._read(item.sup, raised, item, side, outer)
            is_call = item.text in ("(", "[") and at and row[at - 1].kind in ("symbol", "word", "macro")
            for part in item.parts:
                if is_call and role in ("plain", "argument"):
                    self._read(part, "argument", row[at - 1], side, inner)
                else:
                    self._read(part, role, owner, side, inner)


def _without(script: Row, variables: Sequence[Item]) -> Row:
    return tuple([item for item in script if item not in variables])


def _binding(row: Row, at: int) -> tuple[str, list[Item]]:
    """The kind of binder that an item is, and its variables; the kind is empty if it is none."""
    item = row[at]
    if item.kind == "word" and item.text in INTEGRALS:
        return "int", list(differentials(row[at + 1 :]))[: INTEGRALS[item.text] + _further_integrals(row, at)]
    if not item.sub:
        return "", []
    if item.kind == "word" and item.text in BINDING:
        return item.text, _variables(item.sub)
    has_relation = any(part.text in RELATIONS for part in item.sub)
    if item.letter == r"\Sigma" and has_relation:
        return "sum", _variables(item.sub)
    if item.letter == r"\Pi" and has_relation:
        return "prod", _variables(item.sub)
    if has_relation or item.text == r"\mathbb{E}":
        return "other", _variables(item.sub)
    return "", []


def _further_integrals(row: Row, at: int) -> int:
    term = takewhile(lambda item: item.text not in ("+", "-"), row[at + 1 :])
    return sum(item.text in INTEGRALS or item.text == r"\dots" for item in term)


def differentials(row: Row) -> Iterator[Item]:
    """The x of each `dx` and `dF(x)`, also in a numerator, but not that of a derivative."""
    for item, following, bracket in zip_longest(row, row[1:], row[2:]):
        if item.text == "d" and not item.sub and following and following.kind == "symbol":
            inside = bracket.parts[0] if bracket and bracket.text == "(" and bracket.parts else ()
            is_measure = following.letter.isupper() and len(inside) == 1 and inside[0].kind == "symbol"
            yield inside[0] if is_measure else following
        elif item.text == r"\frac" and not any(each.text == "d" for each in item.parts[1][:1]):
            yield from differentials(item.parts[0])


def _variables(script: Row) -> list[Item]:
    """The variables that `i = 1`, `x \\in A`, `i, j`, `j \\ne i` or `1 \\le i < j \\le n` introduce."""
    found: list[Item] = []
    for clause in split(script, ",", r"\\", ";", ":", "|"):
        operands = split(clause, *RELATIONS)
        is_range = len(operands) > 2 and any(item.text in _ORDERINGS for item in clause)
        for operand in operands[1:-1] if is_range else operands[:1]:
            rows = [operand[0].parts[0]] if len(operand) == 1 and operand[0].kind == "group" else [operand]
            found += [item for row in rows for item in row if item.kind == "symbol"]
    # A sum over `x_i \in A` runs over i as well.
    return found + [index for item in found for index in item.sub if index.kind == "symbol"]


def mentions(row: Row, letter: str) -> bool:
    """Whether a row may depend on a letter: it has it in any font, in a script's word, or behind a macro."""
    for item in walk(row):
        if item.letter == letter or (item.kind == "macro" and not item.parts):
            return True
        if item.kind == "word" and item.token.text[0] != "\\" and letter in item.text and len(item.text) > 3:
            return True
        if (
            item.kind == "word"
            and item.token.text in TEXTS
            and letter in item.text
            and not item.text.isalpha()
        ):
            return True
        if any(word.kind == "word" and letter in word.text for word in (*item.sub, *item.sup)):
            return True
    return False
