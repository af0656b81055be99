"""The probability space of one point. Outcomes are found as an evaluation asks for variables."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from math import prod

from flint import ctx, fmpq

from verify.numeric.chance.marginals import COIN, Marginal, total
from verify.numeric.chance.variables import Atom, Measure, Variables
from verify.numeric.linear.matrices import Matrix
from verify.numeric.points import Point
from verify.numeric.values import Structure, Unsettled, Unsupported, Value, whole

MOST_OUTCOMES = 800
STEPS_PER_OUTCOME = 4


@dataclass(slots=True)
class Outcome:
    """Choices for the variables that have been asked for so far."""

    measure: Measure
    choices: dict[Atom, int]
    marginals: dict[Atom, Marginal] = field(default_factory=dict)

    @property
    def weight(self) -> Value:
        weight: Value = fmpq(1)
        leaning: dict[Hashable, list[Value]] = {}
        for atom, marginal in self.marginals.items():
            weight *= marginal.weights[self.choices[atom]]
            if marginal.tilts:
                leaning.setdefault(marginal.coin, []).append(marginal.tilts[self.choices[atom]])
        for tilts in leaning.values():
            if len(tilts) > 1:
                weight *= total([chance * prod([1 + side * t for t in tilts]) for side, chance in COIN])
        return weight


class Space:
    def __init__(self, variables: Variables, point: Point) -> None:
        self.variables, self.facts, self.point = variables, variables.facts, point
        self.outcome: Outcome | None = None  # None outside every expectation: there, one value is observed
        self.observed: dict[Atom, Value] = {}
        self.used: dict[Hashable, tuple[Measure, dict[Atom, Marginal]]] = {}
        self.remembered: dict[Hashable, tuple[Value, object]] = {}

    def read(self, name: str) -> Value:
        """The present value of a random variable, or of a symbol for one of its values."""
        variable, outcome = self.facts.variable(name), self.outcome
        shape = self.variables.drawn.get(variable)
        if not self.variables.is_family(variable):
            return self.entry(name, (), outcome)
        if not isinstance(shape, Matrix):
            return Entries(self, name, outcome)
        if shape.shape[1] == 1:
            return Matrix.tabulate(*shape.shape, lambda i, _: self.entry(name, (i + 1,), outcome))
        return Matrix.tabulate(*shape.shape, lambda i, j: self.entry(name, (i + 1, j + 1), outcome))

    def entry(self, name: str, indices: tuple[int, ...], outcome: Outcome | None) -> Value:
        atom = self.facts.variable(name), indices
        if outcome is None:
            value = self.observed[name, indices] = self.variables.observed(name, indices)
            return value
        if atom not in outcome.marginals:
            outcome.marginals[atom] = self.variables.marginal(atom, outcome.measure)
            outcome.choices.setdefault(atom, 0)
        return outcome.marginals[atom].values[outcome.choices[atom]]

    def outcomes(self, measure: Measure, evaluate: Callable[[], Value]) -> list[tuple[Value, Outcome]]:
        """`evaluate` at each combination of values of the variables that it asks for."""
        found, outer = [], self.outcome
        pending: list[dict[Atom, int]] = [{}]
        try:
            while pending:
                fixed = pending.pop()
                outcome = self.outcome = Outcome(measure, dict(fixed))
                found.append((evaluate(), outcome))
                if prod([len(marginal.values) for marginal in outcome.marginals.values()]) > MOST_OUTCOMES:
                    raise Unsettled("there are too many outcomes to go through")
                self.point.spend(STEPS_PER_OUTCOME * (1 + len(outcome.marginals)))
                for atom, marginal in outcome.marginals.items():
                    if atom not in fixed:
                        pending += [{**fixed, atom: choice} for choice in range(1, len(marginal.values))]
                        fixed = {**fixed, atom: 0}
        finally:
            self.outcome = outer
        for _, outcome in found:
            self.used.setdefault(measure.key, (measure, {}))[1].update(outcome.marginals)
        return found

    def remember(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """E[X] within E[(X - E[X])^2] is the same at every outcome."""
        values = list(self.point.values.items())
        key = (
            key,
            ctx.prec,
            self.point.second_opinion,
            *[(n, v if type(v) is fmpq else id(v)) for n, v in values],
        )
        if key not in self.remembered:
            estimated, self.point.estimated = self.point.estimated, False
            try:
                # The values are kept, so that no other object takes their ids.
                self.remembered[key] = compute(), (values if not self.point.estimated else None)
            finally:
                self.point.estimated |= estimated
        value, kept = self.remembered[key]
        if kept is None:
            del self.remembered[key]
        return value


@dataclass(frozen=True)
class Varying(Structure):
    """What a random symbol is bound to, so that its value follows the outcome."""

    name: str

    def show(self, digits: int) -> str:
        return "random"


@dataclass(frozen=True, eq=False)
class Entries(Structure):
    """A family of random variables at one outcome, but for the entries that a sum has fixed."""

    space: Space
    name: str
    outcome: Outcome | None
    fixed: Mapping[tuple[int, ...], Value] = field(default_factory=dict)

    def entry(self, indices: Sequence[Value]) -> Value:
        place = tuple(map(whole, indices))
        return self.fixed[place] if place in self.fixed else self.space.entry(self.name, place, self.outcome)

    def _refuse(self, *_: Value) -> Value:
        raise Unsupported(f"`{self.name}` is used both with and without a subscript")

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __neg__ = _refuse
    __truediv__ = __rtruediv__ = __pow__ = __rpow__ = _refuse

    def show(self, digits: int) -> str:
        return "random"
