"""What a scanner finds in a text."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

from verify.documents.readers.transcripts import Transcript
from verify.latex.macros import Definition

BLANK = "\u2060"  # masks markup within prose; unlike a space, it does not part the words around it
_SCOPE_KINDS = (
    r"(?:(?P<example>(?:worked |counter-?)?(?:examples?|eg|exa?m?pl?e?)|例[题子]?)"
    r"|(?P<exercise>m?questions?|exercises?|exer?c?|problems?|prob|quiz|homework|tasks?|activity|exploration"
    r"|investigation|project|[习问]题|练习)"
    r"|(?P<solution>solutions?|soln?|answers?|ans|解[答法]?|答案?)"
    r"|(?P<hint>hints?|提示)"
    r"|(?P<theorem>theorem|thm|theo|lemma|lem|corollary|coro?|proposition|prop|claim|fact|定理|引理|推论|命题)"
    r"|(?P<definition>definition|defn?|dfn|notation|notn|定义)"
    r"|(?P<proof>proof|pf|derivation|证明?|推导)"
    r"|(?P<remark>remark|rem|rmk|note|warning|caution|注意?))(?![^\W\d_])"
)


@dataclass(frozen=True, slots=True)
class Mark:
    """text[start:end] is not prose.

    inline, display  a formula, whose content is text[first:last], with any outside label as its `name`
    hidden           code or markup
    break            a paragraph ends
    comment          whose words are `name`
    heading          with its `level`, and its title as `name`
    open, close      an environment, admonition, list or item called `name`
    lead             words such as "Proof." that open a scope which nothing closes
    define           a macro's `definition`
    input, package   a LaTeX file called `name` is read
    environment      the definition of one called `name`, with what it stands for as its `title`
    problem          with its message as `name`
    """

    kind: Literal[
        "inline", "display", "hidden", "comment", "heading", "open", "close", "lead", "define", "input",
        "package", "environment", "problem", "break",
    ]  # fmt: skip
    start: int
    end: int
    name: str = ""
    title: str = ""
    level: int = 0
    first: int = 0
    last: int = 0
    definition: Definition | None = None
    transcript: Transcript | None = None  # of a formula that is not written in plain LaTeX
    doubtful: bool = False  # of a formula that may say less than was meant, so no finding may rest on it


def scope_kind(name: str) -> str:
    """What an environment's name, or the first words of a title, say that it holds."""
    match = re.match(r"(?:prf:|[\W\d_]*)" + _SCOPE_KINDS, name, re.IGNORECASE)
    return match.lastgroup or "other" if match else "other"
