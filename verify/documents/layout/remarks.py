"""Tells the remarks beside a chain (reasons, conditions, citations) from further statements."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from verify.documents.layout import signs
from verify.documents.layout.phrases import Phrase, is_bracketed_remark
from verify.documents.layout.pieces import Kind
from verify.documents.layout.statements import Link
from verify.latex.tokens import render

_REFERENCE = (
    r"\\(?:eq|c|C|auto)?ref\s*\{([^{}]*)\}|(?:^|\b(?:by|from|using|[Ee]q\w*\.?) ?)\((\d[\d.]*[a-z]?)\)"
)


def remark_end(row: list[Phrase], start: int, links: Sequence[Link], same_row: bool) -> int:
    """Where the remark that begins at row[start] ends; `start` if none begins there."""
    if not _opens_remark(row[start], row[start + 1 : start + 4], links, same_row):
        return start
    for end in range(start + 1, len(row)):
        if role_of(row[end]) in ("implies", "iff") or row[end].first.kind is Kind.RELATION:
            return end
    return len(row)


def role_of(phrase: Phrase) -> str:
    """How words or a connective bring in what follows them."""
    if phrase.first.kind is Kind.CONNECTIVE:
        return "condition" if phrase.first.tokens[0].text == r"\because" else phrase.first.name
    return signs.introduction(as_words([phrase])) if phrase.prose else ""


def _opens_remark(phrase: Phrase, following: list[Phrase], links: Sequence[Link], same_row: bool) -> bool:
    if phrase.is_numbering:
        return False
    if not phrase.prose:
        return _is_condition(phrase, links) if same_row else is_bracketed_remark(phrase.first)
    role, formulas = role_of(phrase), [other for other in following if not other.prose]
    if role in signs.CONNECTIVES.values() or (formulas and formulas[0].first.kind is Kind.RELATION):
        return False
    if same_row:
        return role == "condition" or not any(formula.relations for formula in formulas)
    if formulas:  # on a row of its own, an aligned equation is a statement whatever brings it in
        return role == "condition" and not any(formula.aligned for formula in formulas)
    return phrase.indented or bool(following)


def _is_condition(phrase: Phrase, links: Sequence[Link]) -> bool:
    """Whether mathematics after a statement qualifies it, as `x > 0` and `i = 1, \\dots, n` do."""
    if phrase.first.kind is Kind.RELATION:
        return False
    if not phrase.relations or phrase.first.tokens[0].text in signs.QUANTIFIERS:
        return True
    if phrase.relations == ["eq"]:
        return any(piece.kind is Kind.STOP for piece in phrase.pieces) and len(phrase.first.tokens) <= 2
    bounds = {"lt", "le", "gt", "ge", "ne", "in", "to"}
    return bounds.issuperset(phrase.relations) and (
        any(link.op not in bounds for link in links) or len(phrase.pieces) <= 7
    )


def as_words(remark: Iterable[Phrase]) -> str:
    """Words as they are, and mathematics as `$…$`."""
    said = []
    for phrase in remark:
        written = render(token for piece in phrase.pieces for token in piece.tokens)
        is_text = phrase.prose and phrase.first.kind is Kind.TEXT
        said.append(phrase.first.name if is_text else f"${written}$")
    return " ".join(said)


def references(remark: str) -> tuple[str, ...]:
    return tuple(label or number for label, number in re.findall(_REFERENCE, remark))
