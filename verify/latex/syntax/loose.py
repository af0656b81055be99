"""Signs that authors use loosely, and whose neighbours show what they are. Only pages are read so."""

from __future__ import annotations

from collections.abc import Set

from verify.latex.syntax.lexemes import Lexeme
from verify.latex.vocabulary import BARS, CLOSERS, ENDS_OPERAND, OPENERS, STARTS_OPERAND, STATE_SIGNS

_BLANKS = frozenset({"cdot", ".", "*", "-", "+", "times", "circ", "kron", "oplus", "operation", ":"})
_PARTINGS = frozenset({",", ";", "&", r"\\"})
_BEFORE_BLANK = (OPENERS - {"{"}) | _PARTINGS
_AFTER_BLANK = (CLOSERS - {"}"}) | _PARTINGS
_BEFORE_CELL, _AFTER_CELL = ("begin", "&", r"\\"), ("end", "&", r"\\")
_FILLERS = frozenset({"bar", "-", ".", "*"})


def loosen(lexemes: list[Lexeme], kinds: Set[str]) -> None:
    """Change the kinds of such signs. The lexemes end with `eof`, and `kinds` holds all of theirs."""
    for single, pair in BARS.items():
        if not kinds.isdisjoint(pair):
            _unpair(lexemes, single, pair)
    if "," in kinds and ("[" in kinds or "]" in kinds):
        _find_outward_brackets(lexemes)
    if "⟨" in kinds or "⟩" in kinds:
        name_states(lexemes)
    if kinds.isdisjoint(_BLANKS) and "begin" not in kinds:
        return
    for place, lexeme in enumerate(lexemes):
        if lexeme.kind not in _BLANKS and lexeme.kind != "bar":
            continue
        before, after = lexemes[place - 1], lexemes[place + 1]
        if lexeme.kind in _FILLERS and before.kind in _BEFORE_CELL and after.kind in _AFTER_CELL:
            lexeme.kind, lexeme.text = "dots", r"\dots"  # it only shows how a row or column runs
        elif lexeme.kind == ":" and after.kind in _AFTER_CELL:
            lexeme.kind = ","
        elif lexeme.kind != "bar" and _is_blank(lexemes, place):
            lexeme.kind, lexeme.text = "sym", r"{\cdot}" if lexeme.kind == "." else f"{{{lexeme.text}}}"
        elif lexeme.kind == "." and _multiplies(lexemes, place):
            lexeme.kind = "cdot"


def name_states(lexemes: list[Lexeme]) -> None:
    """The signs in `|+\\rangle` and `\\langle \\uparrow \\downarrow |` are names."""
    first = 0
    for place, lexeme in enumerate(lexemes):
        if lexeme.text not in STATE_SIGNS:
            ends = lexemes[first - 1].kind, lexeme.kind
            if ends[0] in ("bar", "ket", "⟨") and ends[1] in ("bar", "bra", "⟩") and ends != ("bar", "bar"):
                for sign in lexemes[first:place]:
                    sign.kind, sign.text = "sym", f"{{{sign.text}}}"
            first = place + 1


def _multiplies(lexemes: list[Lexeme], place: int) -> bool:
    """A full stop has space on one side only, and the one after `\\lambda x` opens a function."""
    before, stop, after = lexemes[place - 1], lexemes[place], lexemes[place + 1]
    is_between = before.kind in ENDS_OPERAND and after.kind in STARTS_OPERAND and after.kind != "num"
    is_point = before.kind == "num" and (before.text == "0" or lexemes[place - 2].kind == "_")  # `d_1.d_2`
    return is_between and stop.gap == after.gap and not is_point and lexemes[place - 2].text != r"\lambda"


def _unpair(lexemes: list[Lexeme], single: str, pair: tuple[str, str]) -> None:
    """`\\lvert` that no `\\rvert` answers is a plain bar, as in `p(w \\lvert D)`."""
    bars = [lexeme for lexeme in lexemes if lexeme.kind in pair]
    if 2 * sum(bar.kind == pair[0] for bar in bars) != len(bars):
        for bar in bars:
            bar.kind = single


def _is_blank(lexemes: list[Lexeme], place: int) -> bool:
    """Whether a sign has no operand, as in `f(\\cdot, y)`, `p(\\cdot | s)`, `\\|\\cdot\\|` and `(G, *)`."""
    before, after = lexemes[place - 1].kind, lexemes[place + 1].kind
    is_dot = lexemes[place].kind in ("cdot", ".")
    if is_dot and before in BARS:
        return after in _AFTER_BLANK or (after == before and lexemes[place - 2].kind not in ENDS_OPERAND)
    if before in (",", ";") and after in (",", ";"):  # in a script, these make a label
        return is_dot
    return before in _BEFORE_BLANK and (after in _AFTER_BLANK or (is_dot and after in BARS))


def _find_outward_brackets(lexemes: list[Lexeme]) -> None:
    """The open ends of intervals such as `]0, 1]` and `[0, \\infty[`."""
    opener, commas, depth = None, 0, 0
    for place, lexeme in enumerate(lexemes):
        kind = lexeme.kind
        if kind not in ("[", "]"):
            depth += (kind in OPENERS) - (kind in CLOSERS)
            commas += kind in (",", ";") and not depth
            continue
        follows_operand = lexemes[place - 1].kind in ENDS_OPERAND
        opens_nothing = lexemes[place + 1].kind not in STARTS_OPERAND | {"-", "+", "]", *BARS}
        if opener and commas == 1 and not depth and follows_operand and (kind == "]" or opens_nothing):
            opener.kind = "(" if opener.kind == "]" else "["
            lexeme.kind = ")" if kind == "[" else "]"
            opener = None
        else:
            opener, commas, depth = lexeme if kind == "[" or not follows_operand else None, 0, 0
