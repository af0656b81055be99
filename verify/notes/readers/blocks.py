"""What a document is made of. Every offset is into `Document.text`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from verify.core.edits import Edit
    from verify.core.results import Problem
    from verify.latex.macros import Macros
    from verify.latex.tokens import Token
    from verify.notes.readers.source import Source

Tokens = tuple["Token", ...]
Connective = Literal["", "implies", "implied_by", "iff", "and", "or"]


@dataclass(frozen=True, slots=True, eq=False)
class Side:
    """One operand of a chain, without alignment marks, labels or trailing punctuation."""

    tokens: Tokens
    broken: bool = False  # something is missing or was cut off, so no finding may rest on it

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
    continues: Statement | None = None  # it opens with a sign, and borrows this chain's last side as its first
    braced: bool = False  # one equation of a system under a left brace


@dataclass(frozen=True, slots=True)
class Scope:
    """A section, environment or list item. Two blocks share a scope if they hold an equal one."""

    kind: str  # section, item, example, exercise, solution, hint, theorem, definition, proof, remark, other
    start: int
    title: str = ""
    level: int = 0  # of a section: 1 is the outermost


@dataclass(frozen=True, slots=True, eq=False)
class Prose:
    """A paragraph, or the part of one between two formulas. `words` is its text without markup."""

    start: int
    end: int
    words: str
    scopes: tuple[Scope, ...] = ()  # outermost first
    paragraph: int = 0


@dataclass(frozen=True, slots=True, eq=False)
class Math:
    """A formula without its delimiters. An `\\intertext` ends one, and the rows after it make another."""

    start: int
    end: int
    display: bool
    tokens: Tokens  # with macros expanded
    statements: tuple[Statement, ...]
    scopes: tuple[Scope, ...] = ()  # outermost first
    paragraph: int = 0
    before: str = ""  # its sentence up to it, with other formulas as `$…$`
    after: str = ""  # the rest of its sentence
    macros: Macros | None = None  # those in force here
    assumptions: tuple[Directive, ...] = ()  # the `assume` comments in force here
    error: Problem | None = None  # why it has no tokens: a runaway macro, a limit passed


@dataclass(frozen=True, slots=True)
class Directive:
    """A `verify:` comment at `start`. It governs the text from `first` to `last`."""

    action: Literal["ignore", "assume"]
    start: int
    first: int
    last: int
    argument: str = ""  # of `assume`: LaTeX or words, as for `--assume`


@dataclass(frozen=True, slots=True, eq=False)
class Document:
    path: str
    source: Source
    blocks: tuple[Prose | Math, ...] = ()
    ignores: tuple[Directive, ...] = ()
    problems: tuple[Problem, ...] = ()
    dependencies: tuple[str, ...] = ()  # other files read or looked for, and folders listed

    @property
    def text(self) -> str:
        return self.source.text

    @property
    def formulas(self) -> list[Math]:
        return [block for block in self.blocks if isinstance(block, Math)]


@dataclass(frozen=True, slots=True)
class Slip:
    """A fault of notation at text[start:end], within the formula `block`."""

    block: Math
    start: int
    end: int
    message: str
    edits: tuple[Edit, ...]
    certain: bool = False  # no other repair competes with the edits
