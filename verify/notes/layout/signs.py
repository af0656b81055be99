"""The signs and words that shape a formula's layout."""

from __future__ import annotations

import re

from verify.notes.layout.statements import Connective


def names(commands: str) -> list[str]:
    return ["\\" + name for name in commands.split()]


RELATIONS: dict[str, str] = {
    **dict.fromkeys(("=", "=="), "eq"),
    **dict.fromkeys((r"\not=", *names("ne neq")), "ne"),
    **dict.fromkeys(("<", *names("lt")), "lt"),
    **dict.fromkeys((">", *names("gt")), "gt"),
    **dict.fromkeys(("<=", *names("le leq leqslant leqq")), "le"),
    **dict.fromkeys((">=", *names("ge geq geqslant geqq")), "ge"),
    **dict.fromkeys(names("approx simeq approxeq thickapprox fallingdotseq doteq"), "approx"),
    **dict.fromkeys(names("propto varpropto"), "propto"),
    **dict.fromkeys((":=", "=:", *names("coloneqq coloneq eqqcolon triangleq defeq eqdef")), "define"),
    r"\equiv": "equiv",
    r"\sim": "sim",
    r"\in": "in",
    **dict.fromkeys(names("to rightarrow longrightarrow"), "to"),
    **dict.fromkeys(names("notin ni subset subseteq subsetneq supset supseteq ll gg cong asymp"), "other"),
    **dict.fromkeys(
        names("mapsto longmapsto leftarrow gets longleftarrow leftrightarrow nleq ngeq"), "other"
    ),
    **dict.fromkeys(
        names("prec succ preceq succeq lesssim gtrsim lessapprox gtrapprox nsim nless ngtr"), "other"
    ),
}
# What a mark over an equality sign makes of it.
QUALIFIED_EQUALITIES = {
    **dict.fromkeys(("def", "Def", "df", r"\Delta", r"\triangle", "定义"), "define"),
    **dict.fromkeys(("?", "d", "D", "as", "ae", "c", "+", "law"), "other"),
}
CONNECTIVES: dict[str, Connective] = {
    **dict.fromkeys(("=>", "==>", *names("Rightarrow Longrightarrow implies therefore leadsto")), "implies"),
    **dict.fromkeys(names("Leftarrow Longleftarrow impliedby because"), "implied_by"),
    **dict.fromkeys(("<=>", *names("Leftrightarrow Longleftrightarrow iff")), "iff"),
    r"\land": "and",
    r"\lor": "or",
}
OPERATORS = frozenset({"+", "-", "*", "/", *names("pm mp cdot times div ast otimes oplus circ cup cap")})
ROW_BREAKS = frozenset({"\\\\", *names("cr newline")})
TEXTS = frozenset(names("text textrm textit textbf textnormal textsf textup mbox hbox emph mathrm"))
SIZES = frozenset(
    names("left right middle")
    + [size + end for size in names("big Big bigg Bigg") for end in ("", "l", "r", "m")]
)
BRACKETS = {"(": ")", "[": "]", r"\{": r"\}"} | {
    rf"\l{name}": rf"\r{name}" for name in ("brace", "brack", "angle", "floor", "ceil")
}
OPENERS = frozenset(BRACKETS)
CLOSERS = frozenset(BRACKETS.values())
ELLIPSES = frozenset(names("dots ldots cdots dotsc dotsb vdots"))
QUANTIFIERS = frozenset(names("forall exists"))

_INTRODUCTIONS = (
    r"\W*(?:(?P<implies>(?:and )?(?:so|then|thus|hence|therefore|giving|gives|implies)\b"
    r"|which (?:gives|implies|means|becomes)\b|所以|因此|故|则|得|于是|从而)"
    r"|(?P<iff>(?:iff|if and only if|(?:or,? )?equivalently|i\.e|that is)\b|即|当且仅当)"
    r"|(?P<and>(?:and|but|while|whereas)\b|且|和|而)"
    r"|(?P<or>or\b|或)"
    r"|(?P<condition>(?:if|for|where|when|whenever|with|since|by|provided|as|using|use|because|assuming|given"
    r"|let|set|from|at|on|in|to|unless|otherwise|such that|subject to|s\.t|substitut\w+|is|are)\b"
    r"|其中|当|如果|若|因为|由|令|对|根据))"
)


def introduction(words: str) -> str:
    """How words bring in what follows them: as a connective, as a `condition`, or (empty) in no known way."""
    match = re.match(_INTRODUCTIONS, words, re.IGNORECASE)
    return match.lastgroup or "" if match else ""
