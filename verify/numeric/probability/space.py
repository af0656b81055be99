"""The probability space of one point. Outcomes are found as an evaluation asks for variables."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import prod

from flint import ctx, fmpq

from verify.core.terms import Term, num, sym
from verify.numeric.evaluation.points import Point
from verify.numeric.evaluation.values import Unsettled, Unsupported, Value, exact_key, whole
from verify.numeric.matrices.matrices import Matrix
from verify.numeric.probability.dependence import dependent
from verify.numeric.probability.generic import generic, of_moments
from verify.numeric.probability.marginals import COIN, Marginal, NotANumber, total
from verify.numeric.probability.network import Network, arrange
from verify.numeric.probability.rules import check_stated, of_law
from verify.numeric.probability.variables import Atom, Measure, Variables, fingerprint

MAX_OUTCOMES = 800
STEPS_PER_OUTCOME = 6


@dataclass(slots=True)
class Outcome:
    """Choices for the variables that have been asked for so far."""

    measure: Measure
    choices: dict[Atom, int]
    marginals: dict[Atom, Marginal] = field(default_factory=dict)
    shared: dict[Atom, Marginal] = field(default_factory=dict)  # with the other outcomes of one expectation
    network: Network | None = None
    known_weights: dict[Hashable, Value] = field(default_factory=dict)  # shared by all outcomes of a point

    @property
    def weight(self) -> Value:
        # The space keeps its marginals and networks, so their ids are not used again.
        key = id(self.network), *[(id(each), self.choices[atom]) for atom, each in self.marginals.items()]
        if (weight := self.known_weights.get(key)) is None:
            weight = self.known_weights[key] = self._weight()
        return weight

    def _weight(self) -> Value:
        weight: Value = fmpq(1)
        leaning: dict[Hashable, list[list[Value]]] = {}
        linked = {
            atom: self.choices[atom] for atom in self.marginals if self.network and atom in self.network
        }
        if self.network:
            weight = self.network.weight(linked)
        for atom, marginal in self.marginals.items():
            if atom in linked:
                continue
            choice = self.choices[atom]
            weight *= marginal.weights[choice]
            if marginal.tilts:
                leaning.setdefault(marginal.coin, []).append(
                    [layer[choice] if layer else 0 for layer in marginal.tilts]
                )
        for group in (group for group in leaning.values() if len(group) > 1):
            layers = list(zip(*group, strict=True))
            sides = [
                chance * prod([1 + side * tilt for tilt in layer])
                for layer in layers
                for side, chance in COIN
            ]
            weight *= total(sides) / len(layers)
        return weight


class Space:
    def __init__(self, variables: Variables, point: Point) -> None:
        self.variables, self.facts, self.point = variables, variables.facts, point
        self.outcome: Outcome | None = None  # None outside every expectation: there, one value is observed
        self.building: set[Atom] = set()
        self.built: dict[Hashable, Marginal] = {}
        self.observed: dict[Atom, Value] = {}
        self.used: dict[Hashable, tuple[Measure, dict[Atom, Marginal]]] = {}
        self.remembered: dict[Hashable, tuple[Value, object]] = {}
        self._parents = arrange(variables) if self.facts.is_network else None
        self._networks: dict[Hashable, Network] = {}
        self._weights: dict[Hashable, Value] = {}

    def network(self, measure: Measure) -> Network | None:
        """The joint distribution under a measure, where conditional independence is assumed."""
        if self._parents is None:
            return None
        key = measure.key, ctx.prec
        if key not in self._networks:
            marginal = partial(self.marginal, measure=measure)
            self._networks[key] = Network(self._parents, self.variables, measure, marginal)
        return self._networks[key]

    def read(self, name: str) -> Value:
        """The present value of a random variable, or of a symbol for one of its values."""
        variable, outcome = self.facts.variable(name), self.outcome
        shape = self.variables.drawn.get(variable)
        if not self.variables.is_family(variable):
            return self.entry(name, (), outcome)
        if name in self.facts.values_of_entries:
            if outcome is not None:
                raise Unsupported(f"it is not clear which entry of `{variable}` has the value `{name}`")
            return self.entry(name, (1,), None)
        if not isinstance(shape, Matrix):
            return Entries(self, name, outcome)
        if shape.shape[1] == 1:
            return Matrix.tabulate(*shape.shape, lambda i, _: self.entry(name, (i + 1,), outcome))
        return Matrix.tabulate(*shape.shape, lambda i, j: self.entry(name, (i + 1, j + 1), outcome))

    def entry(self, name: str, indices: tuple[int, ...], outcome: Outcome | None) -> Value:
        atom = self.facts.variable(name), indices
        if outcome is None:
            if type(self.observed.get((name, indices))) is not fmpq:
                self.observed[name, indices] = self._observe(name, indices)
            return self.observed[name, indices]
        if (marginal := outcome.marginals.get(atom)) is None:
            if self.facts.tied or (marginal := outcome.shared.get(atom)) is None:
                marginal = outcome.shared[atom] = self.marginal(atom, outcome.measure)
            outcome.marginals[atom] = marginal
        return marginal.values[outcome.choices.setdefault(atom, 0)]

    def _observe(self, name: str, indices: tuple[int, ...]) -> Value:
        """The value that a variable has outside expectations."""
        atom = self.facts.variable(name), indices
        if self.variables.find(self.facts.laws, atom):
            value = self.variables.drawn.get(name)
            with self.point.binding(name, value):
                return self.point.value(
                    Term("index", (sym(name), *map(num, indices))) if indices else sym(name)
                )
        values = self.marginal(atom, Measure()).values
        # Two names for values of one variable stand for different values.
        others = [other for other, of in self.facts.roles.values_of.items() if of == atom[0]]
        turn = others.index(name) + 1 if name in others else 0
        return values[(self.point.random(f"observed {atom}").randrange(60) + turn) % len(values)]

    def marginal(self, atom: Atom, measure: Measure) -> Marginal:
        law = self.variables.find(measure.laws + self.facts.laws, atom)
        mean, variance = (
            self.variables.find(self.facts.means, atom),
            self.variables.find(self.facts.variances, atom),
        )
        # A parameter may itself be random, so it is evaluated at every outcome.
        asked = [(law, a) for a in law.value.args] if law else [(s, s.value) for s in (mean, variance) if s]
        if atom in self.building:
            raise Unsupported(f"the distribution of `{atom[0]}` is given in terms of itself")
        self.building.add(atom)
        try:
            values = []
            for statement, term in asked:
                with self.variables.indices(statement.subject, atom):
                    values.append(self.point.value(term))
        finally:
            self.building.remove(atom)
        key = atom, measure.key, ctx.prec, *map(fingerprint, values)
        if key not in self.built:
            if law:
                if mean or variance:
                    check_stated(self.variables, atom, law, mean, variance)
                marginal = of_law(self.variables, atom, law, measure)
            elif values:
                marginal = of_moments(
                    self.variables, atom, values[0] if mean else None, values[-1] if variance else None
                )
            else:
                marginal = generic(self.variables, atom, measure)
            hierarchical = any(not term.free.isdisjoint(self.facts.roles.varying) for _, term in asked)
            self.built[key] = marginal if hierarchical else dependent(self.variables, atom, marginal, measure)
        return self.built[key]

    def outcomes(self, measure: Measure, evaluate: Callable[[], Value]) -> list[tuple[Value, Outcome]]:
        """`evaluate` at each combination of values of the variables that it asks for."""
        found, outer = [], self.outcome
        pending: list[dict[Atom, int]] = [{}]
        shared: dict[Atom, Marginal] = {}
        network = self.network(measure)
        try:
            while pending:
                fixed = pending.pop()
                outcome = self.outcome = Outcome(measure, dict(fixed), {}, shared, network, self._weights)
                found.append((evaluate(), outcome))
                if prod([len(marginal.values) for marginal in outcome.marginals.values()]) > MAX_OUTCOMES:
                    raise Unsettled("there are too many outcomes to go through")
                self.point.spend(STEPS_PER_OUTCOME * (1 + len(outcome.marginals)))
                for atom, marginal in outcome.marginals.items():
                    if atom not in fixed:
                        pending += [{**fixed, atom: choice} for choice in range(1, len(marginal.values))]
                        fixed = {**fixed, atom: 0}
        finally:
            self.outcome = outer
        used = self.used.setdefault(measure.key, (measure, {}))[1]
        for _, outcome in found:
            used.update(outcome.marginals)
        return found

    def remember(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """Compute a value once for all outcomes, as suits the inner mean of `E[(X - E[X])^2]`."""
        # Only a binding changes a value, and one that lets a symbol follow the outcome changes nothing.
        point = self.point
        values = {name: value for name in point.bound if type(value := point.values[name]) is not Varying}
        key = (
            key,
            ctx.prec,
            point.second_opinion,
            point.models.get("pm"),
            *[
                (name, exact_key(value) if type(value) is fmpq else id(value))
                for name, value in values.items()
            ],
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
class Varying(NotANumber):
    """What a random symbol is bound to, so that its value follows the outcome."""

    name: str

    def show(self, digits: int) -> str:
        return "random"


@dataclass(frozen=True, eq=False)
class Entries(NotANumber):
    """A family of random variables at one outcome, but for the entries that a sum has fixed."""

    space: Space
    name: str
    outcome: Outcome | None
    fixed: Mapping[tuple[int, ...], Value] = field(default_factory=dict)

    def entry(self, indices: Sequence[Value]) -> Value:
        place = tuple(map(whole, indices))
        return self.fixed[place] if place in self.fixed else self.space.entry(self.name, place, self.outcome)

    def show(self, digits: int) -> str:
        return "random"
