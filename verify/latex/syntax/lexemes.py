"""The words of a formula, with everything that only affects its look taken away."""

from __future__ import annotations

from verify.latex.tokens import Unreadable

# A formula may have this many tokens, and its brackets, arguments and operators may nest this deep.
LENGTH_LIMIT = 200_000
NESTING_LIMIT = 48
TOO_DEEP = f"the formula is nested more than {NESTING_LIMIT} deep"


class Lexeme:
    """`kind` is what the parser goes by; `gap` is the distance from the lexeme before (see `vocabulary`)."""

    __slots__ = ("end", "gap", "kind", "start", "text")

    def __init__(self, kind: str, text: str, start: int, end: int, gap: int = 0) -> None:
        self.kind = kind
        self.text = text
        self.start = start
        self.end = end
        self.gap = gap

    def error(self, message: str) -> Unreadable:
        return Unreadable(message, self.start, self.end)
