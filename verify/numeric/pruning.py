"""Which symbols move the gap between the sides of a false equation, and which of its terms they move.

An edit within one term cannot close a gap that moves while that term stays, unless it brings in what moves.
"""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property

from verify.core.terms import Term
from verify.numeric.evaluation.comparison import agreement
from verify.numeric.evaluation.points import STEP_BUDGET, Point, working_precision
from verify.numeric.evaluation.values import NUMBERS, NoValue, Unsupported, Value
from verify.numeric.matrices.matrices import Matrix
from verify.numeric.probe import Probe

MAX_SYMBOLS = 12
COSTLIEST = 600  # steps for the whole equation, past which asking costs more than it saves


class Leverage:
    def __init__(self, probe: Probe, relation: Term) -> None:
        self.probe, self.relation = probe, relation
        self._unmoved: dict[Term, frozenset[str]] = {}

    @cached_property
    def _siblings(self) -> dict[str, Point]:
        """For each symbol that moves the gap, a point that differs from the first in that symbol alone."""
        probe, found = self.probe, dict[str, Point]()
        if self.relation.op != "eq" or not probe.trials or probe.space.restated or probe.examiner.two_signs:
            return found
        first, counts = probe.trials[0], {each.name for each in probe.space.free if each.kind == "Z"}
        for name in sorted(self.relation.free - counts)[:MAX_SYMBOLS] if first.cost <= COSTLIEST else ():
            with suppress(NoValue):
                sibling = probe.space.sibling(first.point, first.style, frozenset({name}))
                gap = first.left, first.right
                moved = [self._value(side, sibling) for side in probe.space.relation.args]
                if sibling.number == first.point.number and agreement(_gap(*gap), _gap(*moved)) is None:
                    found[name] = sibling
        return found

    def _value(self, term: Term, point: Point) -> Value:
        point.steps = STEP_BUDGET
        try:
            with working_precision():
                return point.value(term)
        finally:
            self.probe.effort.steps -= STEP_BUDGET - point.steps

    def _stays(self, summand: Term, name: str) -> bool:
        try:
            there = self._value(self.probe.translated(summand), self._siblings[name])
            return agreement(self.probe.value(summand), there) is not None
        except NoValue:
            return False

    def may_close(self, summand: Term, new: Term) -> bool:
        """False if putting `new` anywhere in this term of one side cannot make the equation hold."""
        if summand not in self._unmoved:
            names = self._siblings.keys() - summand.free
            self._unmoved[summand] = frozenset([name for name in sorted(names) if self._stays(summand, name)])
        # A symbol that does not move the gap may be defined by those that do.
        brought = new.free - summand.free
        return self._unmoved[summand] <= brought or not brought <= self._siblings.keys()


def _gap(left: Value, right: Value) -> Value:
    if not all(type(side) in NUMBERS or isinstance(side, Matrix) for side in (left, right)):
        raise Unsupported("these sides have no difference")
    with working_precision():
        return left - right
