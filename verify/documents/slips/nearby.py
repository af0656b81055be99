"""What the formulas around one formula show of the author's notation."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile

from verify.core.terms import Term
from verify.documents.layout.chains import sides_in
from verify.documents.layout.statements import Side, Statement
from verify.documents.readers.blocks import Math
from verify.documents.steps import Parsed, likeliest, parsed
from verify.latex.reading import Notation
from verify.latex.tokens import Token

REACH = 25  # formulas on either side


@dataclass
class Nearby:
    text: str
    everywhere: Sequence[Math]
    index: int
    _syntax: dict[Side, Parsed | None] = field(default_factory=dict)
    _terms: dict[Side, Term | None] = field(default_factory=dict)

    def within(self, reach: int = REACH) -> Sequence[Math]:
        """The formula itself is among them."""
        return self.everywhere[max(0, self.index - reach) : self.index + reach + 1]

    @cached_property
    def introduced(self) -> frozenset[str]:
        """Letters that stand by themselves, as in "let $a_k$ be" and `u(x) = 2x`."""
        sides = [side.tokens for block in self.within() for side in sides_in(block.statements)]
        return frozenset(
            side[0].text for side in sides if len(side) == 1 or (side[1].text in "_(," and len(side) <= 8)
        )

    @cached_property
    def close_text(self) -> str:
        close = self.within()
        return self.text[close[0].start : close[-1].end]

    def syntax(self, side: Side) -> Term | None:
        if side not in self._syntax:
            self._syntax[side] = None if side.broken else parsed(side.tokens)
        return found if isinstance(found := self._syntax[side], Term) else None

    def term(self, side: Side) -> Term | None:
        """The likeliest reading of a side, without context."""
        if side not in self._terms:
            syntax = self.syntax(side)
            self._terms[side] = syntax and likeliest(syntax, Notation())
        return self._terms[side]

    def terms(self, statement: Statement) -> tuple[Term, ...]:
        """The sides of a statement, up to the first that cannot be read."""
        terms = takewhile(bool, map(self.term, statement.sides))
        return tuple([term for term in terms if term])

    def is_in_words(self, offset: int) -> bool:
        """Whether an offset lies in a `\\text`, a label, a reference or code."""
        before = self.text[max(0, offset - 200) : offset]
        return bool(re.search(r"\\(?:text\w*|[mh]box|label|tag|code|Sexpr|\w*ref)\{[^{}]*\Z", before))

    def is_written(self, token: Token) -> bool:
        """Whether a token stands in the text as it is, and comes from no macro."""
        written = self.text[token.start : token.end]
        return written == token.text or (len(written) == 1 and not written.isascii())


def is_readable(tokens: Sequence[Token] | None) -> bool:
    return tokens is not None and isinstance(parsed(tokens), Term)
