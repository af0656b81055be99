"""A relation sign that is itself the typo."""

from collections.abc import Iterator

from verify.core.terms import Term
from verify.repair.sites import Edits, edit

# Admitting equality changes a claim less than turning it round does.
_INSTEAD = {
    "lt": ((r"\le", 0.9), (">", 1.05)),
    "gt": ((r"\ge", 0.9), ("<", 1.05)),
    "le": ((r"\ge", 1.05),),
    "ge": ((r"\le", 1.05),),
}


def relation_edits(relation: Term, source: str) -> Iterator[tuple[Edits, float]]:
    # A membership is judged as an inequality, but has no sign to turn round.
    if 0 <= relation.start < relation.end and source[relation.start : relation.end] not in (r"\in", "∈"):
        for sign, cost in _INSTEAD.get(relation.op, ()):
            yield (edit(source, relation.start, relation.end, sign),), cost
