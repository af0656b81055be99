"""From tokens to lexemes: names and numbers are spelled out, and what only affects the look is taken away."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from verify.latex.syntax import commands, letters, numerals, unknown
from verify.latex.syntax.fences import settle
from verify.latex.syntax.lexemes import LENGTH_LIMIT, Lexeme
from verify.latex.syntax.stream import Stream
from verify.latex.tokens import Token, Unreadable

_READERS = commands.READERS | letters.READERS | numerals.READERS
_READERS_OF_PAGES = _READERS | unknown.READERS


def lex(tokens: Sequence[Token], on_page: bool = False) -> list[Lexeme]:
    """The lexemes of a formula, ending with one of kind `eof`. On a page, what is unknown is a name."""
    if len(tokens) > LENGTH_LIMIT:
        raise tokens[LENGTH_LIMIT].error(f"the formula has more than {LENGTH_LIMIT} tokens")
    if on_page:
        stream = Stream(tokens, _READERS_OF_PAGES, unknown.macro)
    else:
        stream = Stream(tokens, _READERS, letters.other)
    stream.run(0, len(tokens), "")
    return settle(stream.out, on_page)


def is_known(text: str) -> bool:
    return text in _READERS_OF_PAGES


def unknown_macros(tokens: Sequence[Token]) -> tuple[str, ...]:
    """The undefined commands that stand for mathematics, and not those in a text, a unit or a label."""
    for token in tokens:
        if token.text not in _READERS_OF_PAGES and token.text[0] == "\\":
            break
    else:
        return ()
    found: list[str] = []
    with suppress(Unreadable):
        stream = Stream(tokens, _READERS_OF_PAGES, unknown.macro)
        found = stream.unknown
        stream.run(0, len(tokens), "")
    return tuple(dict.fromkeys(found))
