"""What a formula says, cut into chains of sides."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from verify.latex.tokens import Token

Tokens = tuple[Token, ...]
Connective = Literal["", "implies", "implied_by", "iff", "and", "or"]


@dataclass(frozen=True, slots=True, eq=False)
class Side:
    """One operand of a chain, without alignment marks, labels or trailing punctuation."""

    tokens: Tokens
    broken: bool = False  # something is missing or was cut off, so no finding may rest on it
    unknown: tuple[str, ...] = ()  # its undefined macros, each of which makes it broken

    @property
    def start(self) -> int:
        return self.tokens[0].start

    @property
    def end(self) -> int:
        return self.tokens[-1].end


@dataclass(frozen=True, slots=True, eq=False)
class Link:
    """The relation sign between two sides, with what the author wrote over it or beside its row."""

    op: str  # a relation of the term tree, or define, equiv, sim, in, to, other
    sign: Tokens  # without any \overset around it
    row: int = 0
    references: tuple[str, ...] = ()  # the labels (or printed numbers) that it cites
    remark: str = ""  # the words of its reason or side remark, with formulas as `$…$`
    asides: tuple[Statement, ...] = ()  # the formulas of that remark: conditions, substitutions, cited rules
    modulus: Tokens = ()  # the m of `\pmod{m}`

    @property
    def start(self) -> int:
        return self.sign[0].start

    @property
    def end(self) -> int:
        return self.sign[-1].end


@dataclass(frozen=True, slots=True, eq=False)
class Statement:
    """A chain `sides[0] links[0] sides[1] …`, or a bare expression, which has one side and no link."""

    sides: tuple[Side, ...]
    links: tuple[Link, ...] = ()
    connective: Connective = ""  # what joins it to the statement before
    lead: str = ""  # words just before it in the formula: "if", "where", "so"
    labels: tuple[str, ...] = ()  # \label and \tag of its rows
    row: int = 0
    column: int = 0  # its place among the statements that begin on its row
    continues: Statement | None = (
        None  # it opens with a sign, and borrows this chain's last side as its first
    )
    braced: bool = False  # one equation of a system under a left brace
