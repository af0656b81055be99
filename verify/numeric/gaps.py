"""Searching for the point where an inequality is closest to failing."""

from __future__ import annotations

from collections.abc import Iterator

from flint import acb, arb, fmpq

from verify.numeric.trials import Examiner, Trial
from verify.numeric.values import Structure, Value, ball
from verify.numeric.zeros import closed_form, minimise

_BUDGET = 90
_STEPS = 3000


def gap(trial: Trial, op: str) -> arb | None:
    """The room left, relative to the smaller side; negative once the inequality fails."""
    if trial.holds is None or isinstance(trial.left, Structure) or isinstance(trial.right, Structure):
        return None
    left, right = ball(trial.left).real, ball(trial.right).real
    room = right - left if op in ("lt", "le") else left - right
    smaller = abs(left).min(abs(right))
    return (room / smaller if smaller > 0 else room).mid() if room.is_finite() else None


class Descent:
    """Coordinate descent from one point. `touched` is set where the gap closes at a point with no name."""

    def __init__(self, examiner: Examiner, start: Trial, budget: int = _BUDGET) -> None:
        self.examiner, self.best, self.budget = examiner, start, budget
        self.op = examiner.space.relation.op
        self.least = gap(start, self.op)
        self.found: list[Trial] = []
        self.touched = False

    def _try(self, moves: dict[str, Value]) -> arb | None:
        self.budget -= 1
        best = self.best
        trial = self.examiner.trial(best.style, {**best.point.unknowns.drawn, **moves}, best.point.number, _STEPS)
        if trial.holds is False or trial.tied:
            self.found.append(trial)
            self.budget = 0 if trial.holds is False else self.budget
        room = gap(trial, self.op)
        if room is not None and room < self.least:
            self.best, self.least = trial, room
        return room

    def _coordinates(self) -> Iterator[tuple[str, Value]]:
        variables, relevant = self.examiner.space.variables, self.examiner.space.relevant
        for name, value in list(self.best.point.unknowns.drawn.items())[:8]:
            variable = variables.get(name) or self.examiner.space.families.get(name.lstrip("#").partition("_{")[0])
            if variable and variable.kind != "Z" and not variable.choices and type(value) in (fmpq, acb):
                if name in relevant or name not in variables:
                    yield from ((name, direction) for direction in ((1, acb(0, 1)) if variable.kind == "C" else (1,)))

    def _line(self, name: str, direction: Value) -> bool:
        """Follows one coordinate downhill; returns whether it came to a minimum."""
        origin, before = self.best.point.unknowns.drawn[name], self.least

        def height(offset: arb) -> arb | None:
            if self.budget <= 0:
                return None
            moved = origin + fmpq(float(offset).as_integer_ratio()[0], float(offset).as_integer_ratio()[1]) * direction
            return self._try({name: moved.mid() if type(moved) is acb else moved})

        step = arb(abs(ball(origin)).max(0.01).mid() / 5).mid()
        triple = [(x, height(x) if x != 0 else before) for x in (-step, arb(0), step)]
        for _ in range(5):
            (a, fa), (b, fb), (c, fc) = triple
            if fa is not None and fc is not None and fb <= fa and fb <= fc:
                if fa == fc == fb:
                    return False
                _, lowest = minimise(height, triple, 14)
                return bool(abs(lowest) < abs(fa + fc) * 1e-13)
            if fa is not None and fa < fb and (fc is None or not fc < fa):
                triple = [(x := (a - 2 * (b - a)).mid(), height(x)), (a, fa), (b, fb)]
            elif fc is not None and fc < fb:
                triple = [(b, fb), (c, fc), (x := (c + 2 * (c - b)).mid(), height(x))]
            else:
                # Outside the domain on the downhill side: close in on its edge.
                triple = [(x := ((b + 2 * b + p) / 4).mid(), height(x)) if y is None else (p, y) for p, y in triple]
        return False

    def run(self) -> list[Trial]:
        """The trials that failed or were tied."""
        coordinates, closed = list(self._coordinates()), False
        while self.budget > 0 and self.least > 0:
            before = self.least
            closed = any([self._line(*coordinate) for coordinate in coordinates if self.budget > 0])
            if closed or len(coordinates) < 2 or not self.least < before * 0.9:
                break
        if self.least < 1e-3 and not any(trial.holds is False for trial in self.found):
            self._name_the_point(closed)
        return self.found

    def _name_the_point(self, closed: bool) -> None:
        """An equality case is usually at simple numbers."""
        drawn = self.best.point.unknowns.drawn
        names = [name for name, direction in self._coordinates() if type(drawn[name]) is fmpq]
        guesses = {name: closed_form(drawn[name], 20 if closed else 8) for name in names}
        known = {name: guess for name, guess in guesses.items() if guess is not None}
        if known:
            excluded = self._try(known) is None and not self.found
            self.touched = closed and not excluded and not self.found
        else:
            self.touched = closed
