"""From tokens to lexemes: names and numbers are spelled out, and what only affects the look is taken away."""

from __future__ import annotations

from collections.abc import Sequence

from verify.latex.syntax import commands, letters, numerals
from verify.latex.syntax.fences import settle
from verify.latex.syntax.lexemes import LENGTH_LIMIT, Lexeme
from verify.latex.syntax.stream import Stream
from verify.latex.tokens import Token

_READERS = commands.READERS | letters.READERS | numerals.READERS


def lex(tokens: Sequence[Token]) -> list[Lexeme]:
    """The lexemes of a formula, ending with one of kind `eof`."""
    if len(tokens) > LENGTH_LIMIT:
        raise tokens[LENGTH_LIMIT].error(f"the formula has more than {LENGTH_LIMIT} tokens")
    stream = Stream(tokens, _READERS, letters.other)
    stream.run(0, len(tokens), "")
    return settle(stream.out)


def is_known(text: str) -> bool:
    return text in _READERS
