"""A second look at a point, at the precision that its largest and smallest numbers call for.

A term that is too small to change a sum at the working precision would otherwise go unnoticed.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from flint import fmpq

from verify.core.terms import Term
from verify.numeric.evaluation.points import PRECISION, Operator, Point
from verify.numeric.evaluation.values import NUMBERS, Value, ball, magnitude
from verify.numeric.search.trials import RUNGS, Examiner, Trial

_HIGHEST_PRECISION = 1 << 14
# These come closer to a constant than any fixed precision can tell.
_SATURATING = frozenset(
    {"tanh", "coth", "erf", "erfc", "normal_cdf", "sigmoid", "softplus", "zeta", "sinh", "cosh"}
)


class _Watch(Mapping[str, Operator]):
    """An operator table that notes the range of sizes, and whether anything was lost."""

    def __init__(self, operators: Mapping[str, Operator]) -> None:
        self.operators = operators
        self.span, self.lost = 0, False
        self.seen: dict[int, Value] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self.operators)

    def __len__(self) -> int:
        return len(self.operators)

    def __getitem__(self, op: str) -> Operator:
        self.operators[op]
        return self._watched

    def _watched(self, term: Term, point: Point) -> Value:
        value = self.seen[id(term)] = self.operators[term.op](term, point)
        if type(value) not in NUMBERS or not ball(value).is_finite():
            return value
        if not ball(value).contains(0):
            size = abs(magnitude(value))
            # No precision is a match for a tower of powers, which loses nothing unless it is added to.
            self.span = max(self.span, size if size < _HIGHEST_PRECISION else PRECISION)
        if type(value) is not fmpq and (term.op == "add" or term.name in _SATURATING):
            inputs = [abs(ball(x)) for arg in term.args if type(x := self.seen.get(id(arg))) in NUMBERS]
            if term.op == "add":
                self.lost |= any(0 < size < value.rad() * (1 << 32) for size in inputs)
            elif inputs and inputs[0] > 8:
                decay = (-2 * inputs[0] ** (2 if term.name.startswith(("erf", "normal")) else 1)).exp()
                self.lost |= not decay * abs(value) > value.rad() * (1 << 32)
        return value


def look_deeper(examiner: Examiner, trial: Trial, least: int) -> Trial | None:
    """The trial again, at no less than `least` bits; None if no precision shows every term."""
    point, precision = trial.point, least
    plain = point.operators
    while True:
        point.operators = watch = _Watch(plain)
        try:
            again = examiner.judge(examiner.space.relation, point, trial.style, (precision,))
        finally:
            point.operators = plain
        wanted = min(5 * watch.span + 64, _HIGHEST_PRECISION)
        if again.holds is False or (not watch.lost and wanted <= precision):
            return trial if again.holds is None and not again.tied else again
        if precision >= _HIGHEST_PRECISION:
            return None
        precision = min(max(wanted, 4 * precision), _HIGHEST_PRECISION)


def is_tie(examiner: Examiner, trial: Trial) -> bool:
    """Whether sides that were not told apart are most likely equal, as no tiny term explains it."""
    point, plain = trial.point, trial.point.operators
    if point.estimated:
        return False
    point.operators = watch = _Watch(plain)
    try:
        again = examiner.judge(examiner.space.relation, point, trial.style, (RUNGS[-1],))
    finally:
        point.operators = plain
    return again.tied and not watch.lost and watch.span < PRECISION // 2
