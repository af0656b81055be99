"""Near-misses of known names: `cons\\theta`, `\\operatorname{sni}`, `\\lamda`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from verify.core.edits import Edit
from verify.documents.layout.signs import TEXTS
from verify.documents.readers.blocks import Math, Slip
from verify.documents.slips.nearby import Nearby, is_readable
from verify.latex.vocabulary import (
    ACCENTS,
    FONTS,
    GREEK,
    OPERATOR_COMMANDS,
    OPERATOR_WORDS,
    PLAIN_WORDS,
    SIGNS,
)

_LONG = 5  # letters; a shorter name is within a letter of too many other names
_WORD = r"(?<![\\a-zA-Z])(\\?[a-zA-Z]{3,12})(?![a-zA-Z])"


def _swaps(word: str) -> list[str]:
    return [word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1)]


@cache
def _misspellings() -> dict[str, str]:
    """Known commands by their likely typos: two letters swapped or, in a long name, one lost or doubled."""
    known = sorted({*GREEK, *OPERATOR_COMMANDS, *ACCENTS, *FONTS, r"\frac", r"\binom", r"\infty", r"\cdot"})
    typos = {}
    for command in known:
        word = command[1:]
        variants = _swaps(word)
        if len(word) >= _LONG:
            variants += [
                word[:at] + times * word[at] + word[at + 1 :]
                for at in range(1, len(word) - 1)
                for times in (0, 2)
            ]
        typos.update({"\\" + variant: command for variant in variants})
    return {typo: command for typo, command in typos.items() if typo not in known and typo not in SIGNS}


def misspelt_names(block: Math, nearby: Nearby) -> Iterator[Slip]:
    for found in re.compile(_WORD).finditer(nearby.text, block.start, block.end):
        word = found[1]
        meant = _misspellings().get(word) if word[0] == "\\" else _meant_function(found, nearby)
        token = meant and next((token for token in block.tokens if token.start == found.start()), None)
        # A name that the author uses again and again is the author's own.
        if not meant or not token or not nearby.is_written(token) or nearby.text.count(word) > 2:
            continue
        if word[0] != "\\" or not (is_readable([token]) or word in TEXTS):
            message = f"`{word}` looks like a misspelling of `{meant}`"
            yield Slip(block, *found.span(), message, (Edit(*found.span(), meant),))


def _meant_function(found: re.Match[str], nearby: Nearby) -> str | None:
    """Bare letters before an argument, which a swap turns into a function that is written bare close by."""
    word, text = found[1], found.string
    argument = re.compile(r"\}?\s*(?:[(^]|(\\[a-z]+))").match(text, found.end())
    if not argument or word in OPERATOR_WORDS or any(known in word for known in PLAIN_WORDS):
        return None
    for variant in _swaps(word):
        # A factor may be run into the name, as in `cosn\theta`.
        name = variant[:-1] if variant not in PLAIN_WORDS and argument[1] in GREEK else variant
        if name in PLAIN_WORDS and len(name) > 2:
            is_operator = text.endswith((r"\operatorname{", r"\mathrm{"), 0, found.start())
            written = " ".join(text[block.start : block.end] for block in nearby.within(3))
            if is_operator or (
                re.search(rf"(?<![\\a-z]){name}", written) and not nearby.is_in_words(found.start())
            ):
                return variant
    return None
