"""Which bracket closes which, among tokens that may not balance."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence

from verify.documents.layout import signs
from verify.latex.tokens import Token

# These are brackets only after `\left` and `\right`.
BARS = frozenset({"|", "<", *signs.names("| vert Vert lvert lVert rvert rVert")})
_BEFORE_ANGLE = frozenset({"", "=", "+", "-", r"\cdot", *signs.SIZES})
_SHAPING = frozenset(
    {"{", "}", r"\begin", r"\end", *signs.OPENERS, *signs.CLOSERS, *signs.RELATIONS, *signs.ROW_BREAKS}
)


def partners(tokens: Sequence[Token]) -> dict[int, int]:
    """For each group, environment and bracket that is closed, the index of the token that closes it.

    Any bracket closes any other, as in `[0, 1)`. None reaches into a row that opens with a relation.
    """
    found: dict[int, int] = {}
    groups: list[tuple[int, list[int]]] = []
    brackets: list[int] = []
    lefts: list[int] = []  # the delimiter after each `\left` that is open
    text = ""
    for index, token in enumerate(tokens):
        previous, text = text, token.text
        if previous == r"\left":
            lefts.append(index)
            if text in BARS:
                continue
        elif previous == r"\right" and lefts:
            left = lefts.pop()
            if text != "." and (tokens[left].text in BARS or text in BARS):
                if tokens[left].text != ".":
                    found[left] = index
                del brackets[bisect_left(brackets, left) :]
                continue
        if text not in _SHAPING:
            continue
        innermost = tokens[brackets[-1]].text if brackets else ""
        if text in ("{", r"\begin"):
            groups.append((index, brackets))
            brackets = []
        elif text in ("}", r"\end"):
            if groups and (tokens[groups[-1][0]].text == "{") == (text == "}"):
                opener, brackets = groups.pop()
                found[opener] = index
        elif text in signs.OPENERS or (text == "<" and previous in _BEFORE_ANGLE):
            brackets.append(index)
        elif text == r"\rangle" and innermost not in (r"\langle", "<"):
            pass  # it closes a ket
        elif text in signs.CLOSERS or (text, innermost) == (">", "<"):
            while text in (")", "]") and len(brackets) > 1 and tokens[brackets[-1]].text == r"\langle":
                brackets.pop()  # a bar has closed it
            if brackets:
                found[brackets.pop()] = index
        elif text in signs.RELATIONS and (
            previous in signs.ROW_BREAKS or previous == "&" or innermost == "<"
        ):
            brackets.clear()
    return found
