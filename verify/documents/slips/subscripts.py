"""Subscripts that do not fit the sums round them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from verify.core.edits import Edit
from verify.core.terms import Term, node, walk
from verify.documents.layout.statements import Statement
from verify.documents.readers.blocks import Math, Slip
from verify.documents.slips.nearby import Nearby
from verify.latex.printer import to_latex

_INDICES = frozenset("ijk")
_RARE = 2  # a typo is often copied once
_USUAL = 3  # how often an entry must be written another way for this way to stand out


@dataclass(frozen=True, slots=True)
class _Entry:
    """An entry whose subscripts are all letters, within sums or products; the innermost is last."""

    term: Term
    name: str
    letters: tuple[str, ...]
    sums: tuple[Term, ...]

    @property
    def bound(self) -> tuple[str, ...]:
        return tuple([total.args[0].name for total in self.sums])


def misfit_subscripts(block: Math, nearby: Nearby) -> Iterator[Slip]:
    if not any(token.text in (r"\sum", r"\prod") for token in block.tokens):
        return
    for statement in block.statements:
        terms = nearby.terms(statement) if statement.links else ()
        whole = node("tuple", *terms)
        for entry in [
            entry for term in terms for entry in _entries(term, ()) if block.start <= entry.term.start
        ]:
            slip = _stray_index(entry, terms, statement, block, nearby)
            slip = slip or _too_few(entry, block, nearby) or _named_as_limit(entry, whole, block, nearby)
            if slip:
                yield slip
                break


def _entries(term: Term, sums: tuple[Term, ...]) -> Iterator[_Entry]:
    if term.op in ("sum", "prod", "sum_over", "prod_over") and term.args[0].op == "sym":
        yield from _entries(term.args[1], (*sums, term))
    elif term.op == "index" and all(arg.op == "sym" for arg in term.args):
        if sums:
            yield _Entry(term, term.args[0].name, tuple([arg.name for arg in term.args[1:]]), sums)
    else:
        for arg in term.args:
            yield from _entries(arg, sums)


def _count(name: str, letters: tuple[str, ...], text: str) -> int:
    """How often an entry is written, in the plainest ways."""
    subscript = ",? ?".join(letters)
    pattern = rf"\{{{subscript}\}}" + (f"|{subscript}" if len(letters) == 1 else "")
    return len(re.findall(rf"(?<![\\a-zA-Z]){re.escape(name)}_(?:{pattern})", text))


def _stray_index(
    entry: _Entry, terms: tuple[Term, ...], statement: Statement, block: Math, nearby: Nearby
) -> Slip | None:
    """`\\sum_i x_i y_j`, where nothing else knows of a j and the other entries of y have an i."""
    letter, meant, index = entry.letters[0], entry.bound[-1], entry.term.args[1]
    if len(entry.letters) > 1 or letter not in _INDICES - set(entry.bound) or meant not in _INDICES:
        return None
    uses = [part for term in terms if letter in term.free for part in walk(term) if part.name == letter]
    others = " ".join(
        [nearby.text[other.start : other.end] for other in nearby.within(2) if other is not block]
    )
    around = re.sub(
        r"\\[a-zA-Z]+|\\(?:label|eqref|ref)\{.*?\}", " ", f"{block.before} {block.after} {others}"
    )
    is_lone = (
        len(uses) == 1
        and len(terms) == len(statement.sides)
        and sum(t.text == letter for t in block.tokens) == 1
    )
    if not is_lone or re.search(rf"(?<![a-hl-zA-Z]){letter}(?![a-hl-zA-Z])", around):
        return None
    if (
        _count(entry.name, (meant,), nearby.close_text) < _USUAL
        or nearby.text[index.start : index.end] != letter
    ):
        return None
    message = f"this sum is over `{meant}`, and nothing gives `{letter}` a value"
    return Slip(block, index.start, index.end, message, (Edit(index.start, index.end, meant),))


def _too_few(entry: _Entry, block: Math, nearby: Nearby) -> Slip | None:
    """`\\sum_i \\sum_j y_i`, where y has two subscripts everywhere else."""
    is_idle = all(
        letter not in entry.sums[-1].args[1].free for letter in entry.bound if letter not in entry.letters
    )
    if not set(entry.letters) < set(entry.bound) or not is_idle or not all(map(str.isalpha, entry.bound)):
        return None
    if (
        _count(entry.name, entry.bound, nearby.text) < _USUAL
        or _count(entry.name, entry.letters, nearby.text) > _RARE
    ):
        return None
    start, end = entry.term.start, entry.term.end
    if any(nearby.text[near.start : near.end].strip() == nearby.text[start:end] for near in nearby.within()):
        return None  # the text introduces it
    meant = f"{entry.name}_{{{''.join(entry.bound)}}}"
    message = f"`{to_latex(entry.term)}` lacks a subscript: elsewhere it is `{meant}`"
    return Slip(block, start, end, message, (Edit(start, end, meant),))


def _named_as_limit(entry: _Entry, whole: Term, block: Math, nearby: Nearby) -> Slip | None:
    """`\\sum_{j=1}^k k_j`, where the text never speaks of a family k."""
    base, limits = entry.term.args[0], entry.sums[-1].args[3:]
    if limits != (base,) or entry.letters != entry.bound[-1:]:
        return None
    family = rf"(?<![\\a-zA-Z]){re.escape(entry.name)}_"
    inline = " ".join(
        [
            nearby.text[near.start : near.end]
            for near in nearby.within()
            if not near.display and near is not block
        ]
    )
    if re.search(family, inline) or _count(entry.name, entry.letters, nearby.text) > _RARE:
        return None
    families = {part.args[0].name for part in walk(whole) if part.op == "index"} | whole.free
    usual = [name for name in sorted(families) if _count(name, entry.letters, nearby.close_text) >= _USUAL]
    edits = (Edit(base.start, base.end, usual[0]),) if len(usual) == 1 else ()
    message = f"`{entry.name}` is the limit of this sum, and the text gives it no subscript"
    return Slip(block, base.start, base.end, message, edits)
