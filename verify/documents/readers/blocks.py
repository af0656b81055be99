"""What a document is made of. Every offset is into `Document.text`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from verify.core.edits import Edit, apply_edits
from verify.core.results import Problem
from verify.decide.evidence import Evidence, Mechanism
from verify.documents.layout.chains import carries_on, lay_out, sides_in
from verify.documents.layout.cleaning import cleaned
from verify.documents.layout.statements import Side, Statement, Tokens
from verify.documents.readers.source import Source
from verify.latex.macros import Macros
from verify.latex.tokens import Token, Unreadable, tokenize

NOTATION = Mechanism("notation", prior=1.5)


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


@dataclass(eq=False)
class Math:
    """A formula without its delimiters. An `\\intertext` ends one, and the rows after it make another.

    It is tokenized and laid out when first asked, since a worker may need only a slice of a long chapter.
    """

    source: Source = field(repr=False)
    start: int
    end: int
    display: bool
    macros: Macros = field(repr=False)  # those in force here
    scopes: tuple[Scope, ...] = ()  # outermost first
    paragraph: int = 0
    label: str = ""  # one that Markdown gives from outside the delimiters
    before: str = ""  # its sentence up to it, with other formulas as `$…$`
    after: str = ""  # the rest of its sentence
    doubtful: bool = False  # it may say less than was meant, so no finding may rest on it
    assumptions: tuple[Directive, ...] = ()  # the `assume` comments in force here
    claimed: bool = False  # a `verify: claim` comment says that it must hold
    previous: Math | None = field(default=None, repr=False)  # where a chain that it continues would be
    next: Math | None = field(default=None, repr=False)  # a weak proxy, so that a document is freed at once
    _statements: tuple[Statement, ...] | None = field(default=None, repr=False)

    @cached_property
    def _expansion(self) -> tuple[Sequence[Token], tuple[str, ...]] | Problem:
        try:
            return cleaned(tokenize(self.source.text, self.start, self.end), self.macros)
        except Unreadable as error:
            return self.source.problem(max(error.start, self.start), error.message)

    @property
    def guesses(self) -> tuple[str, ...]:
        """What its undefined macros were taken to be, in words."""
        return () if isinstance(self._expansion, Problem) else self._expansion[1]

    @cached_property
    def tokens(self) -> Tokens:
        """With macros expanded."""
        return () if isinstance(self._expansion, Problem) else tuple(self._expansion[0])

    @property
    def error(self) -> Problem | None:
        """Why it has no tokens, as with a runaway macro."""
        return self._expansion if isinstance(self._expansion, Problem) else None

    @property
    def statements(self) -> tuple[Statement, ...]:
        # A chain may run through any number of displays, so this does not recurse.
        waiting = [self]
        while waiting[-1]._statements is None and (earlier := waiting[-1]._continued):
            waiting.append(earlier)
        for block in reversed(waiting):
            if block._statements is None:
                block._statements = block._lay_out(block.tokens)
        return self._statements or ()

    def reread(self, side: Side, edits: Sequence[Edit]) -> Tokens | None:
        """A side after edits within it, with spans into the edited text; None if it falls apart."""
        block = self
        while side.start < block.start and block.previous:
            block = block.previous
        text = apply_edits(self.source.text, edits, block.start, block.end)
        try:
            tokens, _ = cleaned(tokenize(text), block.macros)
        except Unreadable:
            return None
        moved = [Token(t.text, t.start + block.start, t.end + block.start, t.spaced) for t in tokens]
        old, new = list(sides_in(block.statements)), list(sides_in(block._lay_out(moved)))
        return new[old.index(side)].tokens if len(old) == len(new) and side in old else None

    @cached_property
    def _continued(self) -> Math | None:
        return self.previous if self.previous and carries_on(self.tokens) == "chain" else None

    def _lay_out(self, tokens: Sequence[Token]) -> tuple[Statement, ...]:
        earlier = self._continued
        cut_off = self.next is not None and carries_on(self.next.tokens) == "term"
        statements = lay_out(tokens, earlier.statements if earlier else (), self.label, cut_off)
        if self.doubtful:
            return tuple(
                replace(each, sides=tuple(replace(side, broken=True) for side in each.sides))
                for each in statements
            )
        return statements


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
    """A doubt about text[start:end], within the formula `block`. Its evidence decides if it is reported."""

    block: Math
    start: int
    end: int
    message: str
    edits: tuple[Edit, ...]
    evidence: Evidence = field(default_factory=lambda: Evidence(NOTATION))
    related: tuple[int, ...] = ()  # offsets of the other places that show the fault
