"""The `[symbols]` table of a project's configuration, which says once what its letters are."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from verify.core.terms import Term, free_in, unplaced
from verify.elaborate.arrays.atoms import head
from verify.elaborate.assumptions import implied, read_assumption, typed_tokens
from verify.elaborate.declarations import with_set_read
from verify.elaborate.probability.definitions import items
from verify.latex.notation import Notation
from verify.latex.parser import parse_tokens
from verify.latex.reading import interpret
from verify.latex.tokens import Unreadable

Row = tuple[str, str]  # some symbols in LaTeX, and what they are: words, or a relation such as `> 0`

_NO_CONSTANTS = Notation(variables=frozenset({"e", "i", "j", r"\pi"}))
_OF_A_FUNCTION = re.compile(r"\b(?:functions?|densit(?:y|ies))\b|函数")


def configured(rows: Iterable[Row], notation: Notation) -> tuple[Notation, tuple[Term, ...]]:
    """The notation that the rows set, and what they state. Raises `Unreadable`."""
    facts: list[Term] = []
    for symbols, meaning in rows:
        subjects = [
            head(item) for item in items(interpret(parse_tokens(typed_tokens(symbols)), _NO_CONSTANTS))
        ]
        if any(subject.op != "sym" for subject in subjects):
            raise Unreadable("a key must be a symbol, or several with commas between them", 0, len(symbols))
        if _OF_A_FUNCTION.search(meaning):
            notation = replace(notation, functions=notation.functions | free_in(subjects))
        else:
            notation = replace(notation, variables=notation.variables | free_in(subjects))
        verb = "is " if meaning.lstrip()[:1].isalnum() else ""
        said = read_assumption(f"{symbols} {verb}{meaning}", notation)
        facts += [unplaced(each) for fact in said for each in with_set_read(fact)]
    return implied(facts, notation), tuple(facts)
