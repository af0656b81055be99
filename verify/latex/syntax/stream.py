"""The lexer's place in the tokens, and the lexemes that it has made so far."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from verify.latex.syntax.lexemes import NESTING_LIMIT, TOO_DEEP, Lexeme
from verify.latex.tokens import Token, group_end, spelling

# A reader takes the index of its token, and gives the index after what belongs to that token.
Reader = Callable[["Stream", int], int]


class Stream:
    def __init__(self, tokens: Sequence[Token], readers: Mapping[str, Reader], otherwise: Reader) -> None:
        self.tokens = tokens
        self.readers = readers
        self.otherwise = otherwise
        self.out: list[Lexeme] = []
        self.closer = _match_braces(tokens)
        self.end = len(tokens)  # of the group being read
        self.font = ""
        self.gap = 0  # the space that the next lexeme will have before it
        self.depth = 0
        self.lists = 0  # how many brackets and scripts are open
        self.grids: list[bool] = []  # for each open environment, whether it has cells
        self.lefts: list[tuple[Lexeme, int]] = []  # each open \left, and its place in `out`
        self.unknown: list[str] = []  # the undefined macros that were taken for names

    def emit(self, kind: str, text: str, first: Token, last: Token | None = None) -> None:
        self.out.append(Lexeme(kind, text, first.start, (last or first).end, self.gap or first.spaced))
        self.gap = 0

    def text_at(self, index: int) -> str:
        return self.tokens[index].text if index < self.end else ""

    def ahead(self, index: int, length: int) -> str:
        return spelling(self.tokens[index : min(index + length, self.end)])

    def run(self, index: int, end: int, font: str, once: bool = False) -> int:
        """Read up to `end`, or just one command with its arguments."""
        outer = self.end, self.font
        self.end, self.font = end, font
        self.depth += 1
        if self.depth > 2 * NESTING_LIMIT:
            raise self.tokens[index - 1].error(TOO_DEEP)
        tokens, readers, otherwise = self.tokens, self.readers, self.otherwise
        while index < end:
            index = readers.get(tokens[index].text, otherwise)(self, index)
            if once:
                break
        self.depth -= 1
        self.end, self.font = outer
        return index

    def skip_argument(self, index: int) -> int:
        if index >= self.end:
            raise self.tokens[self.end - 1].error("an argument is missing")
        return self.closer[index] + 1 if self.tokens[index].text == "{" else index + 1

    def skip_to(self, index: int, closer: str) -> int:
        """The index after the token that closes the one at `index`."""
        stop = group_end(self.tokens, index, closer) + 1
        if stop > self.end:
            raise self.tokens[index].error(f"`{self.tokens[index].text}` is never closed")
        return stop

    def skip_optional(self, index: int) -> int:
        return self.skip_to(index, "]") if self.text_at(index) == "[" else index

    def splice(self, index: int, font: str) -> int:
        """Read the argument at `index` as if it had no braces."""
        stop = self.skip_argument(index)
        text = self.tokens[index].text
        if text == "{":
            self.run(index + 1, stop - 1, font)
            return stop
        # As in `x^\frac12`, a command brings its own arguments.
        return self.run(index, self.end if text[0] == "\\" else stop, font, once=True)

    def argument(self, index: int, font: str) -> int:
        """Read the argument at `index` as one name or number, or else as a group in braces."""
        out, place = self.out, len(self.out)
        stop = self.splice(index, font)
        if len(out) != place + 1 or out[place].kind not in ("num", "sym") or stop > index + 1:
            self.enclose(place, self.tokens[index], self.tokens[stop - 1])
        return stop

    def enclose(self, place: int, first: Token, last: Token) -> None:
        """Put braces round the lexemes from `place` on."""
        gap = self.out[place].gap if place < len(self.out) else 0
        self.out.insert(place, Lexeme("{", "{", first.start, first.end, gap))
        self.out.append(Lexeme("}", "}", last.start, last.end))
        self.gap = 0

    def widen(self, place: int, index: int, stop: int) -> int:
        """If tokens[index:stop] made just one lexeme, it takes the span of them all."""
        if len(self.out) == place + 1:
            self.out[place].start, self.out[place].end = self.tokens[index].start, self.tokens[stop - 1].end
        return stop


def _match_braces(tokens: Sequence[Token]) -> dict[int, int]:
    closer, opened = {}, []
    for index, token in enumerate(tokens):
        if token.text == "{":
            opened.append(index)
        elif token.text == "}":
            if not opened:
                raise token.error("`}` closes nothing")
            closer[opened.pop()] = index
    if opened:
        raise tokens[opened[-1]].error("`{` is never closed")
    return closer
