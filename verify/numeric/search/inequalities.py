"""Searching for the point where an inequality is closest to failing."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from flint import acb, arb, fmpq

from verify.core.terms import ORDERINGS, PROBABILITY_OPERATORS, STRICT, Term, integer_value, walk
from verify.numeric.calculus.zeros import closed_form, minimise
from verify.numeric.evaluation.values import Structure, Value, ball, magnitude, rational
from verify.numeric.models.space import Space
from verify.numeric.search.trials import Examiner, Trial

_BUDGET = 90
_STEPS = 3000
_DOUBLINGS = 8  # of a step in the logarithm: up to e^511, within the range of a float
_VANISHING = 1e-5
_LARGE_FACTOR = 5  # the root of the largest size that every inequality is tried at

_Direction = dict[str, Value]


def _short(value: Value) -> Value:
    """A nearby exact number of modest length."""
    if type(value) is acb and not value.imag.is_zero():
        return acb(float(value.real), float(value.imag))
    return fmpq(*float(value.real).as_integer_ratio())


def _scaled(name: str, start: fmpq, is_whole: bool, offset: arb) -> _Direction:
    value = _short(arb(start) * offset.exp())
    return {name: fmpq(value.floor()) if is_whole else value}


def gap(trial: Trial, op: str) -> arb | None:
    """The room left, relative to the smaller side; negative once the inequality fails."""
    if trial.holds is None or isinstance(trial.left, Structure) or isinstance(trial.right, Structure):
        return None
    left, right = ball(trial.left).real, ball(trial.right).real
    room = abs(right - left) if op == "ne" else right - left if op in ("lt", "le") else left - right
    smaller = abs(left).min(abs(right))
    return (room / smaller if smaller > 0 else room).mid() if room.is_finite() else None


def beyond_the_models(space: Space, held: Sequence[Trial]) -> str:
    """Why an inequality that holds in every model may fail in one that cannot be made."""
    op = space.relation.op
    if op in ORDERINGS and _stays_far_below_a_number(space.relation, held):
        return "the models are too small to come near the bound"
    if (
        op in STRICT
        and not space.is_strictly_bounded
        and not PROBABILITY_OPERATORS.isdisjoint(space.survey.features)
    ):
        rooms = [room for trial in held if (room := gap(trial, op)) is not None]
        # No model has an impossible event, and few have one that is nearly so.
        least = 1 if "prob" in space.survey.features else _VANISHING
        if "distribution" not in space.survey.features and any(room < least for room in rooms):
            return "the sides may be equal for a degenerate distribution"
    return ""


def _stays_far_below_a_number(relation: Term, held: Sequence[Trial]) -> bool:
    """As E[X] does below 10^9, which is no bound on it."""
    left, right = relation.args
    if left.free and right.free:
        return _stays_far_below_a_multiple(relation, held)
    pairs = [(t.left, t.right) if left.free else (t.right, t.left) for t in held]
    numbers = [pair for pair in pairs if all(type(value) in (fmpq, arb) for value in pair)]
    shares = sorted((arb(value) / bound).mid() for value, bound in numbers if abs(bound) > 1)
    return bool(shares) and shares[0] < shares[-1] and 0 < shares[-1] < 0.5


def _stays_far_below_a_multiple(relation: Term, held: Sequence[Trial]) -> bool:
    """As ‖x‖₁ does below 10 ‖x‖₂, which it overtakes only in more dimensions than any model has."""
    is_rising = relation.op in ("lt", "le")
    factors = [integer_value(part) or 0 for part in walk(relation.args[1 if is_rising else 0])]
    pairs = [(t.left, t.right) if is_rising else (t.right, t.left) for t in held]
    numbers = [pair for pair in pairs if all(type(value) in (fmpq, arb) for value in pair)]
    shares = [(arb(value) / bound).mid() for value, bound in numbers if bound > 0]
    return max(factors) >= _LARGE_FACTOR and bool(shares) and 0 < max(shares) < 0.99


class Descent:
    """Descent from one point. `touched` is set where the gap closes at a point with no name."""

    def __init__(self, examiner: Examiner, start: Trial, budget: int = _BUDGET) -> None:
        self.examiner, self.best, self.budget = examiner, start, budget
        self.op = examiner.space.relation.op
        self.least: arb = gap(start, self.op)
        self.found: list[Trial] = []
        self.touched = self.last_round = False

    def _try(self, moves: dict[str, Value]) -> arb | None:
        self.budget -= 1
        best = self.best
        trial = self.examiner.trial(
            best.style, {**best.point.unknowns.drawn, **moves}, best.point.number, _STEPS
        )
        if trial.holds is False or trial.tied:
            self.found.append(trial)
            self.budget = 0 if trial.holds is False else self.budget
        room = gap(trial, self.op)
        if room is not None and room < self.least:
            self.best, self.least = trial, room
        return room

    def _axes(self) -> Iterator[_Direction]:
        space = self.examiner.space
        for name, value in list(self.best.point.unknowns.drawn.items())[:8]:
            variable = space.variables.get(name) if name in space.relevant else None
            variable = variable or space.families.get(name.lstrip("#").partition("_{")[0])
            if (
                variable
                and variable.kind != "Z"
                and not variable.choices
                and type(value) in (fmpq, acb)
                and magnitude(abs(value) + 1) < 300
            ):
                reach = rational(abs(ball(value)).max(0.01) / 5)
                yield from (
                    {name: reach * unit} for unit in ((1, acb(0, 1)) if variable.kind == "C" else (1,))
                )

    def _line(self, direction: _Direction) -> bool:
        """Follows a direction downhill; returns whether the gap closed at a minimum."""
        origin = self.best.point.unknowns.drawn
        return self._downhill(
            lambda offset: {name: _short(origin[name] + offset * step) for name, step in direction.items()}, 5
        )

    def across_scales(self) -> list[Trial]:
        """Descend in the logarithm of each variable, whole or not. Returns the trials that failed or tied.

        `n^2 < 1.01^n + 10^6` fails only between 1010 and 1360, where its two rates of growth cross.
        """
        self.last_round = True
        for variable in self.examiner.space.free[:2]:
            start = self.best.point.unknowns.drawn.get(variable.name)
            if type(start) is fmpq and start != 0 and not variable.choices:
                self._downhill(partial(_scaled, variable.name, start, variable.kind == "Z"), _DOUBLINGS)
        return self.found

    def _downhill(self, moved: Callable[[arb], _Direction], widenings: int) -> bool:
        """Bracket a minimum along a path, in steps that double, and close in on it."""

        def height(offset: arb) -> arb | None:
            room = self._try(moved(offset)) if self.budget > 0 else None
            return (
                None if room is None else room.atan().mid()
            )  # so that one vast gap cannot mislead a parabola

        step, before = arb(1), self.least.atan().mid()
        triple = [(x, height(x) if x != 0 else before) for x in (-step, arb(0), step)]
        for _ in range(widenings):
            (a, fa), (b, fb), (c, fc) = triple
            if fa is not None and fc is not None and fb <= fa and fb <= fc:
                if fa == fc == fb:
                    return False
                _, lowest = minimise(height, triple, 14 if self.last_round else 3)
                return bool(abs(lowest) < abs(fa + fc) * 1e-22)
            if fa is not None and fa < fb and (fc is None or not fc < fa):
                triple = [(x := (a - 2 * (b - a)).mid(), height(x)), (a, fa), (b, fb)]
            elif fc is not None and fc < fb:
                triple = [(b, fb), (c, fc), (x := (c + 2 * (c - b)).mid(), height(x))]
            else:
                # Outside the domain on the downhill side: close in on its edge.
                triple = [
                    (x := ((b + 2 * b + p) / 4).mid(), height(x)) if y is None else (p, y) for p, y in triple
                ]
        return False

    def run(self) -> list[Trial]:
        """The trials that failed or were tied."""
        directions, closed = list(self._axes()), False
        self.last_round = len(directions) == 1
        while self.budget > 0 and self.least > 0:
            before, start = self.least, self.best.point.unknowns.drawn
            closed = sum(self._line(direction) for direction in directions if self.budget > 0) > 0
            if closed or self.last_round:
                break
            # Powell's method: the net move of a round is the direction of the valley.
            end = self.best.point.unknowns.drawn
            net = {
                name: end[name] - start[name]
                for axis in directions
                for name in axis
                if end[name] != start[name]
            }
            if len(net) > 1:
                self._line(net)
                directions = [*directions[1:], net]
            self.last_round = not self.least < before * 0.8
        if self.least < 1e-3 and not any(trial.holds is False for trial in self.found):
            self._name_the_point(closed)
        return self.found

    def _name_the_point(self, closed: bool) -> None:
        """An equality case is usually at simple numbers."""
        drawn = self.best.point.unknowns.drawn
        names = [name for axis in self._axes() for name in axis if type(drawn[name]) is fmpq]
        guesses = {name: closed_form(drawn[name], 20 if closed else 8) for name in names}
        known = {name: guess for name, guess in guesses.items() if guess is not None}
        if known:
            excluded = self._try(known) is None and not self.found
            self.touched = closed and not excluded and not self.found
        else:
            self.touched = closed
