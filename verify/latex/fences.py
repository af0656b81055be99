"""Signs whose part depends on their neighbours: bars, angle brackets, and the breaks between rows and columns."""

from __future__ import annotations

from verify.latex.lexemes import NESTING_LIMIT, Lexeme
from verify.latex.vocabulary import CLOSERS, ENDS_OPERAND, OPENERS, QUAD, SPACE, STARTS_OPERAND

_BARS = {"bar": ("|(", "|)"), "bars": ("‖(", "‖)")}
_PARTS = frozenset({"relation", "connective", ",", ";", "&", r"\\", "if", "and", "or"})
_MAY_FOLLOW_OPENER = STARTS_OPERAND | {"+", "-", "pm", "mp", "bar", "bars"}
_MAY_PRECEDE_CLOSER = ENDS_OPERAND | {"bar", "bars"}
_JOINING = frozenset({"+", "-", "pm", "cdot", "times", "relation", "*", "/"})
_DEPTHS = (1 << NESTING_LIMIT) - 1


def settle(lexemes: list[Lexeme]) -> list[Lexeme]:
    """The lexemes with these signs decided, and one of kind `eof` after them."""
    kinds = {lexeme.kind for lexeme in lexemes}
    if "row" in kinds or "tab" in kinds:
        lexemes = _join_rows(lexemes)
    while lexemes and lexemes[-1].kind in (".", ",", ";"):
        lexemes.pop()
    end = lexemes[-1].end if lexemes else 0
    lexemes.append(Lexeme("eof", "", end, end))
    if "relation" in kinds:
        _find_angles(lexemes)
    if not kinds.isdisjoint(("bar", "bars", "|(", "|)", "‖(", "‖)")):
        _pair_bars(lexemes)
    return lexemes


def _join_rows(lexemes: list[Lexeme]) -> list[Lexeme]:
    """A row either goes on with the one before, or starts a statement: then a comma takes the place of the break."""
    rows: list[list[Lexeme]] = [[]]
    for lexeme in lexemes:
        if lexeme.kind == "row":
            rows.append([])
        else:
            rows[-1].append(lexeme)
    joined: list[Lexeme] = []
    for row in rows:
        content = [lexeme for lexeme in row if lexeme.kind != "tab"]
        for before, lexeme in zip(row, row[1:], strict=False):
            if before.kind == "tab":
                lexeme.gap = QUAD
        if not content:
            continue
        first = content[0]
        first.gap = SPACE
        if joined and first.kind in _JOINING and first.text == joined[-1].text:
            joined.pop()
        elif joined and joined[-1].kind in ENDS_OPERAND and _starts_statement(row, first):
            joined.append(Lexeme(",", ",", first.start, first.start))
        joined += content
    return joined


def _starts_statement(row: list[Lexeme], first: Lexeme) -> bool:
    if first.kind not in STARTS_OPERAND and (first.kind not in ("-", "bar", "bars") or row[0] is not first):
        return False
    depth = 0
    for lexeme in row:
        depth += (lexeme.kind in OPENERS) - (lexeme.kind in CLOSERS)
        if lexeme.kind == "relation" and not depth:
            return True
    return False


def _find_angles(lexemes: list[Lexeme]) -> None:
    """`<x, y>` is a pair of brackets where one of its signs has no operand on the outer side."""
    opened: list[tuple[Lexeme, bool]] = []
    for place, lexeme in enumerate(lexemes):
        if lexeme.text == "<" and lexeme.kind == "relation":
            before = lexemes[place - 1].kind
            opened.append((lexeme, before not in _MAY_PRECEDE_CLOSER and before != "operator"))
        elif lexeme.text == ">" and lexeme.kind == "relation" and opened:
            opener, certain = opened.pop()
            if certain or lexemes[place + 1].kind not in _MAY_FOLLOW_OPENER - {"+"}:
                opener.kind, lexeme.kind = "⟨", "⟩"


def _pair_bars(lexemes: list[Lexeme]) -> None:
    """Bars pair up within one pair of brackets, and never across a relation or a comma."""
    levels: list[list[int]] = [[]]
    for place, lexeme in enumerate(lexemes):
        kind = lexeme.kind
        if kind in ("|)", "‖)") and (len(levels) == 1 or lexemes[levels[-1][0]].kind != kind[0] + "("):
            kind = lexeme.kind = "bar" if kind == "|)" else "bars"
        if kind in _BARS:
            levels[-1].append(place)
        elif kind in OPENERS:
            levels.append([place])
        elif kind in CLOSERS or kind in _PARTS or kind == "eof":
            for sort in _BARS:
                if places := [at for at in levels[-1] if lexemes[at].kind == sort]:
                    _decide(lexemes, places, sort)
            if kind in CLOSERS and len(levels) > 1:
                levels.pop()
            else:
                del levels[-1][len(levels) > 1 :]


def _decide(lexemes: list[Lexeme], places: list[int], sort: str) -> None:
    """Make each bar an opener or a closer if that can be done, else leave as few single as need be."""
    opens = [lexemes[at + 1].kind in _MAY_FOLLOW_OPENER for at in places]
    closes = [
        lexemes[at - 1].kind in _MAY_PRECEDE_CLOSER and not _after_operator(lexemes, at) for at in places
    ]
    for singles in (0, 1):
        # Bit d of fits[n] says that the bars from the nth on can be settled with d bars open.
        fits, opening, following = [1], 0, 0
        for at, can_open, can_close in zip(reversed(places), reversed(opens), reversed(closes), strict=True):
            rest = fits[-1]
            # Nothing stands between touching bars, so if the first opens, the second does too.
            opening, following = ((opening if following == at + 1 else rest) >> 1) * can_open, at
            fits.append((opening | (rest << 1 | rest & singles) * can_close) & _DEPTHS)
        fits.reverse()
        if fits[0] & 1:
            break
    else:
        return
    depth, just_opened = 0, -2
    for at, can_open, can_close, rest in zip(places, opens, closes, fits[1:], strict=True):
        can_open = can_open and bool(rest >> depth + 1 & 1)
        can_close = can_close and depth > 0 and at != just_opened + 1 and bool(rest >> depth - 1 & 1)
        coefficient = (
            lexemes[at - 1].kind == "num"
            and lexemes[at - 2].kind not in "^_"
            and lexemes[at + 1].kind == "sym"
        )
        if can_close and not (can_open and coefficient):
            depth -= 1
            lexemes[at].kind = _BARS[sort][1]
        elif can_open and not (singles and not depth and rest & 1 and lexemes[at - 1].kind in ENDS_OPERAND):
            depth, just_opened = depth + 1, at
            lexemes[at].kind = _BARS[sort][0]


def _after_operator(lexemes: list[Lexeme], at: int) -> bool:
    """Whether what ends before `at` is the script of an operator, as in `\\log_2 |x|`."""
    return at > 2 and lexemes[at - 2].kind in "^_" and lexemes[at - 3].kind == "operator"
