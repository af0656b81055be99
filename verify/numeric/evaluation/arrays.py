"""The value of an `array` term: a list of values that is only ever compared with another."""

from __future__ import annotations

from collections.abc import Sequence

from verify.numeric.evaluation.points import Operator
from verify.numeric.evaluation.values import Structure, Value, show


class Entries(Structure):
    def __init__(self, entries: Sequence[Value]) -> None:
        self.entries = entries

    def pairs(self, other: Value) -> Sequence[tuple[Value, Value]] | None:
        fits = isinstance(other, Entries) and len(other.entries) == len(self.entries)
        return list(zip(self.entries, other.entries, strict=True)) if fits else None

    def show(self, digits: int) -> str:
        return "(" + ", ".join([show(entry, digits) for entry in self.entries]) + ")"


OPERATORS: dict[str, Operator] = {"array": lambda term, point: Entries(list(map(point.value, term.args)))}
