"""Names: what a run of letters spells, and the canonical LaTeX of a symbol."""

from __future__ import annotations

import re
from functools import cache, lru_cache

from verify.latex.probability import WORDS
from verify.latex.vocabulary import BIG_OPERATORS, GREEK, OPERATOR_WORDS, PLAIN_WORDS, PROSE_KINDS

Word = tuple[str, str, int]  # the kind of lexeme, its text, and how many letters it takes

_CONSTANT = ("const", "constant", "Const")
_BRACKETS = frozenset({"(", "[", r"\left", r"\{", r"\big", r"\Big"})
_LONGEST_WORD = 20


def upright(word: str) -> str:
    return rf"\mathrm{{{word}}}" if word.isascii() and word.isalnum() else rf"\text{{{word}}}"


def styled(letter: str, font: str) -> str:
    if not font or font == "italic" or (font == r"\mathrm" and letter[0] == "\\"):
        return letter
    if font == "bold":
        font = r"\boldsymbol" if letter[0] == "\\" else r"\mathbf"
    return f"{font}{{{letter}}}"


def plain(name: str) -> str:
    """A name without its fonts, accents and backslashes: `\\mathbb{E}` gives `E`."""
    return name.rpartition("{")[2].strip("\\}") if name[-1:] == "}" and "_" not in name else name.lstrip("\\")


def is_upright(name: str) -> bool:
    return name.startswith((r"\mathrm{", r"\text{"))


def is_word(name: str) -> bool:
    return is_upright(name) and len(plain(name)) > 1


def named(word: str) -> Word:
    """What a word means when it is set apart as one, in upright letters or as text."""
    if word in OPERATOR_WORDS and word not in ("sum", "prod", "int", "partial"):
        return "operator", word, len(word)
    if word == "mod":
        return "mod", word, len(word)
    return "sym", upright(_CONSTANT[0] if word in _CONSTANT else word), len(word)


@cache
def _plain_words() -> re.Pattern[str]:
    return re.compile("|".join(sorted(PLAIN_WORDS, key=lambda word: (-len(word), word))))


@lru_cache(maxsize=4096)
def spell(run: str, font: str, following: str) -> tuple[Word, ...]:
    """The names in a run of letters with no space in it. `following` is the token after the run."""
    if run in ("mod", "if", "otherwise", "for", "and", "where", "else") or (
        font == r"\mathrm" and run in PROSE_KINDS
    ):
        return ((PROSE_KINDS[run], run, len(run)),)
    if font == r"\mathrm" and len(run) == 2 and run[0] == "d" and run[1] in "xyztuvrsAVS":
        return ("sym", upright("d"), 1), ("sym", run[1], 1)
    if (font in (r"\mathrm", "italic") and len(run) > 1) or run in _CONSTANT:
        return (named(run),)
    if font[:1] == "\\":
        return (("sym", styled(run, font), len(run)),)
    if "\\" + run in GREEK and (len(run) > 3 or run == "pi") and run not in ("Beta", "Gamma"):
        return (("sym", "\\" + run, len(run)),)
    if run in BIG_OPERATORS and following == "_":
        return (named(run),)
    # One letter may stand before a function's name, as in `aVar(X)`, if the name is too long to be a product.
    if following in _BRACKETS and len(run) <= _LONGEST_WORD:
        for start in (0, 1):
            word = run[start:]
            is_name = len(word) > 2 or (not start and word[:1].isupper()) or run == "tr"
            if is_name and (word in WORDS or word in OPERATOR_WORDS):
                return (*spell(run[:start], font, ""), named(word))
    words: list[Word] = []
    position = 0
    for match in _plain_words().finditer(run):
        words += [("sym", styled(letter, font), 1) for letter in run[position : match.start()]]
        words.append(named(match[0]))
        position = match.end()
    return (*words, *[("sym", styled(letter, font), 1) for letter in run[position:]])
