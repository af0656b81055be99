r"""Cuts a formula into rows, and each row at its outermost relation signs.

    \begin{aligned} a &= \frac{b = c}{2} \\ &\le d \end{aligned}

gives the rows `a`, `=`, `\frac{b = c}{2}` and `\le`, `d`. What only places a formula on the page is dropped:
labels, alignment marks and the environments that hold rows. Matrices and cases stay whole.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from verify.documents.layout.signs import RELATIONS, ROW_BREAKS
from verify.latex.tokens import Token, Unreadable, argument, optional_argument, spelling

Piece = Sequence[Token]

_ROW_HOLDERS = frozenset(
    {"align", "aligned", "alignat", "alignedat", "flalign", "eqnarray", "split", "gather", "gathered"}
    | {"equation", "multline", "multlined", "displaymath", "subequations", "dmath"}
)
_WITH_ARGUMENT = frozenset({r"\label", r"\tag", r"\vspace"})
_IDLE = frozenset({r"\nonumber", r"\notag", r"\qedhere", r"\displaystyle", r"\allowbreak"})
_OPENERS = frozenset({"{", r"\left", r"\begin"})
_CLOSERS = frozenset({"}", r"\right", r"\end"})
# After these, a sign is an argument or a bracket, and no relation.
_TAKING_A_SIGN = frozenset({"^", "_", r"\not", r"\right", r"\big", r"\Big", r"\bigg", r"\Bigg"})


def is_sign(piece: Piece) -> bool:
    return len(piece) == 1 and piece[0].text in RELATIONS


def rows_of(tokens: Sequence[Token]) -> list[list[Piece]]:
    """The pieces of each row. No row or piece is empty."""
    rows: list[list[list[Token]]] = [[[]]]
    kept = list(_without_layout(tokens))
    for index, (token, depth) in enumerate(kept):
        before = kept[index - 1][0].text if index else ""
        after = kept[index + 1][0].text if index + 1 < len(kept) else ""
        if not depth and token.text in ROW_BREAKS:
            rows.append([[]])
        elif not depth and is_sign([token]) and before not in _TAKING_A_SIGN and after not in ("^", "_"):
            rows[-1] += [[token], []]
        else:
            rows[-1][-1].append(token)
    return [[piece for piece in row if piece] for row in rows if any(row)]


def _without_layout(tokens: Sequence[Token]) -> Iterator[tuple[Token, int]]:
    """The tokens that are shown, each with the depth of the groups around it."""
    index = depth = 0
    while index < len(tokens):
        token, index = tokens[index], index + 1
        with suppress(Unreadable):
            if (end := _end_of_layout(tokens, index, depth)) is not None:
                index = end
                continue
            if token.text in ROW_BREAKS and not depth:
                length, end = optional_argument(tokens, index)
                index = end if length and length[-1].text.isalpha() and not tokens[index].spaced else index
        if token.text == "&" and not depth:
            # Two marks in a row open a column of remarks or a second equation.
            if index < len(tokens) and tokens[index].text == "&":
                yield Token(r"\qquad", token.start, token.end), 0
            continue
        yield token, depth
        depth = max(0, depth + (token.text in _OPENERS) - (token.text in _CLOSERS))


def _end_of_layout(tokens: Sequence[Token], after: int, depth: int) -> int | None:
    """The index after the arguments of the command before `after`, if that command is only layout."""
    command = tokens[after - 1].text
    if command in _IDLE:
        return after
    if command in _WITH_ARGUMENT:
        return argument(tokens, after + (spelling(tokens[after : after + 1]) == "*"))[1]
    if command in (r"\begin", r"\end") and not depth:
        letters, end = argument(tokens, after)
        name = spelling(letters).rstrip("*")
        if name in _ROW_HOLDERS:
            has_columns = command == r"\begin" and name.endswith("at")
            return argument(tokens, end)[1] if has_columns else end
    return None
