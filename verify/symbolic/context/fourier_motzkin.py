"""Linear inequalities over the rationals, by Fourier–Motzkin elimination.

An unknown is removed by adding each of its lower bounds to each upper one: x > 1 and 1 - x ≥ 0 give 0 > 0.
That can square the number of rows, so the search gives up beyond `MAX_ROWS`.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

MAX_ROWS = 400


@dataclass(frozen=True, slots=True)
class Row:
    """constant + Σ coefficient · unknown is positive or, unless `strict`, zero. The numbers are `fmpq`."""

    terms: dict[Hashable, Any]
    constant: Any
    strict: bool = False

    def negated(self) -> Row:
        return Row({unknown: -value for unknown, value in self.terms.items()}, -self.constant, self.strict)

    def strengthened(self, is_integer: bool) -> Row:
        """The row that says that this value is positive, which for an integer means at least 1."""
        return Row(self.terms, self.constant - 1) if is_integer else Row(self.terms, self.constant, True)


def contradictory(given: Iterable[Row]) -> bool:
    """True only if no values satisfy every row."""
    rows = list(given)
    while len(rows) <= MAX_ROWS:
        if any(not row.terms and (row.constant < 0 or (row.strict and not row.constant)) for row in rows):
            return True
        uses: dict[Hashable, tuple[list[Row], list[Row]]] = {}
        for row in rows:
            for unknown, coefficient in row.terms.items():
                uses.setdefault(unknown, ([], []))[coefficient < 0].append(row)
        if not uses:
            break
        # An unknown that is bounded on one side only can satisfy all its rows.
        if loose := {unknown for unknown, sides in uses.items() if not all(sides)}:
            rows = [row for row in rows if row.terms and loose.isdisjoint(row.terms)]
            continue
        unknown = min(uses, key=lambda candidate: len(uses[candidate][0]) * len(uses[candidate][1]))
        lower, upper = uses[unknown]
        rows = [row for row in rows if row.terms and unknown not in row.terms]
        rows += [_without(unknown, low, high) for low in lower for high in upper]
    return False


def _without(unknown: Hashable, lower: Row, upper: Row) -> Row:
    scale = -lower.terms[unknown] / upper.terms[unknown]
    terms = dict(lower.terms)
    for other, coefficient in upper.terms.items():
        terms[other] = terms.get(other, 0) + scale * coefficient
    return Row(
        {other: coefficient for other, coefficient in terms.items() if coefficient},
        lower.constant + scale * upper.constant,
        lower.strict or upper.strict,
    )
