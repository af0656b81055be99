"""Undefined macros whose use shows what they are: in `\\la x, y \\ra`, two angle brackets."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence, Set
from itertools import pairwise

from verify.latex.syntax.lexer import is_known
from verify.latex.tokens import Token
from verify.latex.vocabulary import RELATIONS, SIZES

_NO_OPERAND = frozenset(
    {*RELATIONS, "", "&", r"\\", "+", "-", ",", ".", r"\cdot", r"\times", r"\right", *"|(){}", *SIZES}
)
_NO_OPENING = frozenset({"_", "^", ",", ";", "+", "{", "|", r"\mid", r"\cdot"})
_NO_CLOSING = frozenset({"_", "^", ",", ";", "+", "-", "(", "{", "|", r"\mid", r"\cdot"})


def with_guessed_brackets(tokens: Sequence[Token], used: Set[str]) -> tuple[Sequence[Token], tuple[str, ...]]:
    """Two unknown commands that only ever stand round lists are brackets. Also gives each guess in words.

    `used` has the texts of the tokens.
    """
    names = {text for text in used if text[0] == "\\" and not is_known(text)}
    if len(names) < 2:
        return tokens, ()
    unknown = [at for at, token in enumerate(tokens) if token.text in names]
    texts = [*[token.text for token in tokens], ""]
    places = defaultdict(list)
    for at in unknown:
        places[texts[at]].append(at)
    for (left, opens), (right, closes) in pairwise(places.items()):
        spans = list(zip(opens, closes, strict=False))
        alternate = len(opens) == len(closes) and all(
            a < b for a, b in pairwise([at for span in spans for at in span])
        )
        # An unknown relation or operation would have an operand on either side.
        is_outermost = any(texts[a - 1] in _NO_OPERAND or texts[b + 1] in _NO_OPERAND for a, b in spans)
        if alternate and is_outermost and all(_is_list(texts[a + 1 : b]) for a, b in spans):
            angles = {left: r"\langle", right: r"\rangle"}
            guessed = [Token(angles.get(t.text, t.text), t.start, t.end, t.spaced) for t in tokens]
            return guessed, (f"{left} and {right}, which are not defined, are angle brackets",)
    return tokens, ()


def _is_list(texts: list[str]) -> bool:
    if not texts or texts[0] in _NO_OPENING or texts[-1] in _NO_CLOSING:
        return False  # the commands beside these are operands
    is_balanced = all(texts.count(left) == texts.count(right) for left, right in ("()", "{}"))
    return "," in texts[1:-1] and is_balanced and RELATIONS.keys().isdisjoint(texts)
