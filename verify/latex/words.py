"""Names and numbers: what a run of letters or of digits spells."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from verify.latex.probability import WORDS
from verify.latex.tokens import Token
from verify.latex.vocabulary import BIG_OPERATORS, OPERATOR_WORDS, PLAIN_WORDS, PROSE_KINDS

# Python itself refuses to convert integers of more than 4300 digits.
DIGIT_LIMIT = 4000
DIGITS = frozenset("0123456789")

Word = tuple[str, str, int]  # the kind of lexeme, its text, and how many letters it takes


def upright(word: str) -> str:
    return rf"\mathrm{{{word}}}" if word.isascii() and word.isalnum() else rf"\text{{{word}}}"


def styled(letter: str, font: str) -> str:
    """The canonical name of a letter in a font."""
    if not font or font == "italic" or (font == r"\mathrm" and letter[0] == "\\"):
        return letter
    if font == "bold":
        font = r"\boldsymbol" if letter[0] == "\\" else r"\mathbf"
    return f"{font}{{{letter}}}"


def plain(name: str) -> str:
    """A name without its fonts, accents and backslashes: `\\mathbb{E}` gives `E`."""
    return name.rpartition("{")[2].strip("\\}") if name[-1] == "}" and "_" not in name else name.lstrip("\\")


def named(word: str) -> Word:
    """What a word means when it is set apart as one, in upright letters or as text."""
    if word in OPERATOR_WORDS and word not in ("sum", "prod", "int", "partial"):
        return "operator", word, len(word)
    if word in ("const", "constant", "Const", "cst"):
        return "sym", upright("const"), len(word)
    if word == "mod":
        return "mod", word, len(word)
    return "sym", upright(word), len(word)


@cache
def _plain_words() -> re.Pattern[str]:
    return re.compile("|".join(sorted(PLAIN_WORDS, key=lambda word: (-len(word), word))))


@lru_cache(maxsize=4096)
def spell(run: str, font: str, following: str) -> tuple[Word, ...]:
    """The names in a run of letters with no space in it. `following` is the token after the run."""
    if font == r"\mathrm" and run[0] == "d" and len(run) == 2:
        return ("sym", upright("d"), 1), ("sym", run[1], 1)
    if font in (r"\mathrm", "italic") and len(run) > 1:
        return (named(run),)
    if font[:1] == "\\":
        return (("sym", styled(run, font), len(run)),)
    if run in ("mod", "if", "otherwise", "for", "and", "where", "else") and not font:
        return ((PROSE_KINDS[run], run, len(run)),)
    if run in ("const", "constant"):
        return (named(run),)
    called = following in ("(", "[", r"\left", r"\{", r"\big", r"\Big")
    for start in range(max(0, len(run) - 20), len(run) - 1):
        word = run[start:]
        is_operator = word in BIG_OPERATORS and following == "_" and start == 0
        known = word in WORDS or (word in OPERATOR_WORDS and word not in ("sh", "ch", "th", "li", "ld", "lb"))
        # Two letters are too few to be told from a product, unless they stand alone before a bracket.
        if is_operator or (known and called and (start == 0 or (start == 1 and len(word) > 2))):
            return (*spell(run[:start], font, ""), named(word))
    words: list[Word] = []
    position = 0
    for match in _plain_words().finditer(run):
        words += [("sym", styled(letter, font), 1) for letter in run[position : match.start()]]
        words.append(named(match[0]))
        position = match.end()
    return (*words, *[("sym", styled(letter, font), 1) for letter in run[position:]])


def _digits(tokens: Sequence[Token], index: int, end: int) -> str:
    stop = index
    while stop < end and tokens[stop].text in DIGITS and (stop == index or not tokens[stop].spaced):
        stop += 1
    return "".join([token.text for token in tokens[index:stop]])


def number(tokens: Sequence[Token], index: int, end: int, in_list: bool) -> tuple[str, int]:
    """The literal at tokens[index] without its separators, and the index after it.

    Where commas may part the items of a list, `1,200` is two numbers.
    """
    text = _digits(tokens, index, end)
    first, index = tokens[index], index + len(text)
    grouped = 0 < len(text) <= 3
    while index + 1 < end and len(text) <= DIGIT_LIMIT:
        mark = tokens[index].text
        length = 0 if mark in DIGITS else 1
        if mark == "{" and index + 3 < end and tokens[index + 2].text == "}":
            mark, length = "{" + tokens[index + 1].text, 3
        elif mark == "," and tokens[index + 1].text == r"\!":
            mark, length = "{,", 2
        elif length and mark not in (".", ",", r"\,", r"\;", "\\ ", "~"):
            break
        digits = _digits(tokens, index + length, end)
        if not digits:
            break
        tight = not tokens[index + length].spaced
        if "." in text:
            joins = mark == r"\," and tight and len(text.partition(".")[2]) % 3 == 0 and len(digits) <= 3
        elif mark == ",":
            joins = grouped and tight and len(digits) == 3 and (not in_list or digits[0] == "0")
        else:
            joins = grouped and len(digits) == 3 and mark not in (".", "{.") and text != "0"
        if not joins:
            if mark not in (".", "{.", "{,") or "." in text or not tight:
                break
            text = (text or "0") + "."
        text += digits
        index += length + len(digits)
    if len(text) > DIGIT_LIMIT:
        raise first.error(f"a number has more than {DIGIT_LIMIT} digits")
    return text, index
