"""The signs and words that shape a formula's layout."""

from __future__ import annotations

import re
from collections.abc import Iterable

from verify.documents.layout.statements import Connective
from verify.latex import vocabulary
from verify.latex.tokens import Token
from verify.latex.vocabulary import SIGNS


def names(commands: str) -> list[str]:
    return ["\\" + name for name in commands.split()]


_KEPT = ("eq", "ne", "lt", "le", "gt", "ge", "approx", "propto", "sim", "in", "to")
RELATIONS: dict[str, str] = {
    **{sign: op if op in _KEPT else "other" for sign, op in vocabulary.RELATIONS.items() if sign != r"\bot"},
    **{"==": "eq", r"\not=": "ne", "!=": "ne", "<=": "le", ">=": "ge", r"\equiv": "equiv"},
    **dict.fromkeys((":=", "=:", *names("coloneqq coloneq eqqcolon triangleq defeq eqdef")), "define"),
    **dict.fromkeys(vocabulary.OTHER_RELATIONS, "other"),
}
# What a mark over an equality sign makes of it.
QUALIFIED_EQUALITIES = {
    **dict.fromkeys(("def", "Def", "df", r"\Delta", r"\triangle", "定义"), "define"),
    **dict.fromkeys(("?", "d", "D", "as", "ae", "c", "+", "law"), "other"),
}
CONNECTIVES: dict[str, Connective] = {
    **dict.fromkeys(("=>", "==>", *names("Rightarrow Longrightarrow implies therefore leadsto")), "implies"),
    r"\Downarrow": "implies",
    **dict.fromkeys(names("Leftarrow Longleftarrow impliedby because"), "implied_by"),
    **dict.fromkeys(("<=>", *names("Leftrightarrow Longleftrightarrow iff Updownarrow")), "iff"),
    r"\land": "and",
    r"\lor": "or",
}
OPERATORS = frozenset({"+", "-", "*", "/", *names("pm mp cdot times div ast otimes oplus circ")})
ROW_BREAKS = frozenset({"\\\\", *names("cr newline")})
TEXTS = vocabulary.TEXTS | {r"\mathrm"}
SIZES = vocabulary.SIZES | {r"\left", r"\right"}
BRACKETS = {"(": ")", "[": "]", r"\{": r"\}"} | {
    rf"\l{name}": rf"\r{name}" for name in ("brace", "brack", "angle", "floor", "ceil")
}
OPENERS = frozenset(BRACKETS)
CLOSERS = frozenset(BRACKETS.values())
ELLIPSES = frozenset(names("dots ldots cdots dotsc dotsb vdots"))
END_MARKS = frozenset(names("square Box Diamond diamond lozenge triangle"))  # of a proof
QUANTIFIERS = frozenset(names("forall exists"))

_INTRODUCTIONS = (
    r"\W*(?:(?P<implies>(?:and )?(?:so|then|thus|hence|therefore|giving|gives|implies)\b"
    r"|(?:donc|alors|ainsi|d'où|somit|daher|entonces|quindi|следовательно|значит|откуда)\b"
    r"|which (?:gives|implies|means|becomes)\b|所以|因此|故|则|得|于是|从而)"
    r"|(?P<iff>(?:iff|if and only if|(?:or,? )?equivalently|i\.e|that is)\b|即|当且仅当)"
    r"|(?P<and>(?:and|but|while|whereas)\b|且|和|而)"
    r"|(?P<or>or\b|或)"
    r"|(?P<condition>(?:if|for|where|when|whenever|with|since|by|provided|as|using|use|because|assuming|given"
    r"|let|set|from|at|on|in|to|unless|otherwise|such that|subject to|s\.t|substitut\w+|is|are)\b"
    r"|(?:car|avec|où|pour|si|puisque|mit|für|wobei|weil|wegen|falls|donde|para|con|porque|dove|poiché"
    r"|где|при|если|так как|для)\b"
    r"|其中|当|如果|若|因为|由|令|对|根据))"
)


def introduction(words: str) -> str:
    """How words bring in what follows them: as a connective, as a `condition`, or (empty) in no known way."""
    match = re.match(_INTRODUCTIONS, words, re.IGNORECASE)
    return match.lastgroup or "" if match else ""


def has_star(tokens: Iterable[Token]) -> bool:
    return any(token.text in ("*", r"\ast", r"\star") for token in tokens)


def has_dots(tokens: Iterable[Token]) -> bool:
    return any(SIGNS.get(token.text) == "dots" for token in tokens)
