"""Scraps of LaTeX, such as the text of a repair, spelt in Typst."""

from __future__ import annotations

import re
from collections.abc import Sequence

from verify.documents.readers.scanners.typst.names import FUNCTIONS, SPELLINGS
from verify.latex.tokens import Token, Unreadable, argument, optional_argument, render, spelling, tokenize

MAX_SCRAP = 400  # characters; it also bounds the nesting
_CHARACTERS = {"{": "(", "}": ")", "/": r"\/", r"\left": "", r"\right": "", r"\,": "", r"\\": "\\"}
_FONTS_AND_ACCENTS = {
    **{
        found[1]: name
        for name, latex in reversed(FUNCTIONS.items())
        if (found := re.fullmatch(r"(\\\w+)\{#1\}", latex))
    },
    r"\mathbf": "bold",
}


def write(latex: str) -> str:
    """A scrap that is too long, or is cut off within an argument, is left as it is."""
    try:
        written = _written(tokenize(latex)) if len(latex) <= MAX_SCRAP else latex
    except Unreadable:
        return latex
    return " " * latex.startswith(" ") + written + " " * (latex.endswith(" ") and bool(written))


def _written(tokens: Sequence[Token]) -> str:
    written, index = "", 0
    while index < len(tokens):
        spaced = tokens[index].spaced and tokens[index].text not in "^_{})"
        word, index = _word(tokens, index)
        runs_together = re.search(r"[^\W\d_]\Z", written) and word[:1].isalnum()
        written += " " * bool(written and word and (spaced or runs_together)) + word
    return written


def _word(tokens: Sequence[Token], index: int) -> tuple[str, int]:
    """The Typst for the token at `index` with its arguments, and the index after them."""
    text, index = tokens[index].text, index + 1
    if text in (r"\frac", r"\binom"):
        top, index = argument(tokens, index)
        bottom, index = argument(tokens, index)
        if text == r"\binom":
            return f"binom({_written(top)}, {_written(bottom)})", index
        return f"{_operand(top)}/{_operand(bottom)}", index
    if text in ("^", "_") and index < len(tokens):
        script, index = argument(tokens, index)
        return " degree" if spelling(script) == r"\circ" else text + _operand(script), index
    if text in (r"\text", r"\operatorname"):
        words, index = argument(tokens, index)
        return f'"{render(words)}"', index
    if text == r"\sqrt" and (found := optional_argument(tokens, index))[0]:
        radicand, index = argument(tokens, found[1])
        return f"root({_written(found[0])}, {_written(radicand)})", index
    if text in _FONTS_AND_ACCENTS:
        content, index = argument(tokens, index)
        is_differential = text == r"\mathrm" and spelling(content) == "d"
        return "dif" if is_differential else f"{_FONTS_AND_ACCENTS[text]}({_written(content)})", index
    if text in _CHARACTERS:
        return _CHARACTERS[text], index
    return SPELLINGS.get(text, text[1:]) if text[0] == "\\" else text, index


def _operand(tokens: Sequence[Token]) -> str:
    written = _written(tokens)
    return (
        written
        if re.fullmatch(r"[\w.]+", written) and not re.match(r"\d+[^\d.]", written)
        else f"({written})"
    )
