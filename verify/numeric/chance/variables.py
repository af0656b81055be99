"""A distribution for each random variable at one point, built to satisfy the facts."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, replace
from random import Random
from typing import TypeAlias

from flint import acb, arb, ctx, fmpq

from verify.core.terms import ZERO, Term, integer_value, node, num, sym
from verify.numeric.chance import marginals
from verify.numeric.chance.definitions import INDEXED, root, split
from verify.numeric.chance.facts import Facts, Statement
from verify.numeric.chance.laws import Law, law_of
from verify.numeric.chance.marginals import Marginal, total
from verify.numeric.linear.matrices import Matrix
from verify.numeric.points import Point
from verify.numeric.values import Structure, Unsettled, Unsupported, Value, sign, whole

Atom: TypeAlias = tuple[str, tuple[int, ...]]  # a variable, or one entry of a family

LARGEST_SUPPORT = 40
MOST_MENTIONED = 5
ATTEMPTS = 60


@dataclass(frozen=True, slots=True)
class Measure:
    """p, q or q_φ. It varies smoothly with its parameters, which are given as (label, value)."""

    name: str = "p"
    parameters: tuple[tuple[str, Value], ...] = ()
    laws: tuple[Statement, ...] = ()  # in place of those that are assumed
    rule: tuple[int, int] = (2, 0)  # named laws are matched up to this degree, by the rule with this number
    known: tuple[tuple[Atom, Value], ...] = ()  # values of such laws that are conditioned on

    @property
    def key(self) -> Hashable:
        return (
            self.name,
            self.laws,
            self.rule,
            *[(a, fingerprint(v)) for a, v in self.parameters + self.known],
        )


def fingerprint(value: Value) -> Hashable:
    """Equal for values that were computed alike."""
    if isinstance(value, Matrix):
        return tuple(map(fingerprint, value.entries))
    if type(value) is acb:
        return fingerprint(value.real), fingerprint(value.imag)
    return value.repr() if type(value) is arb else value


@contextmanager
def bound(point: Point, values: Mapping[str, Value]) -> Iterator[None]:
    with ExitStack() as stack:
        for name, value in values.items():
            stack.enter_context(point.binding(name, value))
        yield


class Variables:
    def __init__(self, facts: Facts, point: Point) -> None:
        self.facts, self.point = facts, point
        self.drawn = dict(point.values)  # as ordinary symbols: this shows their shapes
        self.built: dict[Hashable, Marginal] = {}

    def is_family(self, name: str) -> bool:
        """Whether each entry is a variable of its own. A vector is one variable unless facts speak of entries."""
        facts = self.facts
        if self.cells(name) or name not in facts.families:
            return False
        if not isinstance(self.drawn.get(name), Matrix):
            return True
        subjects = [s.subject for s in facts.laws + facts.means + facts.variances]
        subjects += [subject for group in facts.groups for subject in group.args]
        return any(subject.op in INDEXED and root(subject).name == name for subject in subjects)

    def cells(self, name: str) -> Term | None:
        """The statement that makes `name` one of some disjoint events; they share one variable."""
        groups = (group for group in self.facts.groups if group.name in ("disjoint", "partition"))
        return next((g for g in groups if any(root(event).name == name for event in g.args)), None)

    def length(self, name: str) -> int:
        if name not in self.facts.lengths:
            raise Unsupported(f"the number of entries of `{name}` is not known")
        return whole(self.point.value(self.facts.lengths[name]))

    def observed(self, name: str, indices: tuple[int, ...]) -> Value:
        """The value that a variable has outside expectations."""
        atom = self.facts.variable(name), indices
        if self.find(self.facts.laws, atom):
            value = self.drawn.get(name)
            with self.point.binding(name, value):
                return self.point.value(
                    Term("index", (sym(name), *map(num, indices))) if indices else sym(name)
                )
        values = self.marginal(atom, Measure()).values
        # Two names for values of one variable stand for different values.
        others = [other for other, of in self.facts.roles.values_of.items() if of == atom[0]]
        turn = others.index(name) if name in others else 0
        return values[(self.point.random(f"observed {atom}").randrange(60) + turn) % len(values)]

    def find(self, statements: Sequence[Statement], atom: Atom) -> Statement | None:
        return next((s for s in statements if _fits(s.subject, atom, self.facts)), None)

    def marginal(self, atom: Atom, measure: Measure) -> Marginal:
        law = self.find(measure.laws + self.facts.laws, atom)
        mean, variance = self.find(self.facts.means, atom), self.find(self.facts.variances, atom)
        # A parameter may itself be random, so it is evaluated at every outcome.
        asked = [(law, a) for a in law.value.args] if law else [(s, s.value) for s in (mean, variance) if s]
        values = []
        for statement, term in asked:
            with self.indices(statement.subject, atom):
                values.append(self.point.value(term))
        key = atom, measure.key, ctx.prec, *map(fingerprint, values)
        if key not in self.built:
            if law:
                if mean or variance:
                    self.check_stated(atom, law, mean, variance)
                marginal = self.of_law(atom, law, measure)
            elif values:
                marginal = self.of_moments(
                    atom, values[0] if mean else None, values[-1] if variance else None
                )
            else:
                marginal = self.generic(atom, measure)
            hierarchical = any(not term.free.isdisjoint(self.facts.roles.varying) for _, term in asked)
            self.built[key] = marginal if hierarchical else self.dependent(atom, marginal, measure)
        return self.built[key]

    def check_stated(
        self, atom: Atom, law: Statement, mean: Statement | None, variance: Statement | None
    ) -> None:
        named = self.law(law.value, atom)
        for stated, text in ((mean, named.family.mean), (variance, named.family.variance)):
            if stated:
                with self.indices(law.subject, atom), self.indices(stated.subject, atom):
                    if not text or not alike(
                        self.point.value(named.formula(text)), self.point.value(stated.value)
                    ):
                        raise Unsettled("a stated moment is not that of the stated distribution")

    def indices(self, subject: Term, atom: Atom) -> AbstractContextManager[None]:
        """Within it, the i of a statement about X_i is that of the atom."""
        pairs = zip(subject.args[1:], atom[1], strict=False)
        return bound(self.point, {index.name: fmpq(value) for index, value in pairs if index.op == "sym"})

    def shape(self, atom: Atom) -> Value:
        """Some value of the right shape."""
        names = [atom[0], *[name for name, of in self.facts.roles.values_of.items() if of == atom[0]]]
        value = next((self.drawn[name] for name in names if name in self.drawn), fmpq(0))
        return value.entry([fmpq(i) for i in atom[1]]) if atom[1] and isinstance(value, Structure) else value

    def random(self, atom: Atom, purpose: str) -> Random:
        """Identically distributed variables share their draws."""
        alike = (g for g in self.facts.groups if g.name == "iid" and self.is_member(atom, g))
        return self.point.random(f"{purpose} {next((g.args or atom[0] for g in alike), atom)}")

    def is_member(self, atom: Atom, group: Term) -> bool:
        if not group.args:
            return bool(atom[1]) or not self.facts.families & self.facts.roles.random
        return any(_fits(split(subject)[0], atom, self.facts) for subject in group.args)

    def candidate(self, atom: Atom, random: Random) -> Value:
        shape = self.shape(atom)
        if isinstance(shape, Matrix):
            return shape.map(lambda _: self.point.draw(random))
        # Small whole values meet the thresholds of events, and conditions such as being an integer.
        coarse = self.point.number % 3 == 1 or (self.find(self.facts.ranges, atom) and random.random() < 0.3)
        return fmpq(random.randint(-1, 3)) if coarse else self.point.draw(random)

    def allows(self, atom: Atom, value: Value) -> bool:
        for fact in self.facts.ranges:
            if _fits(fact.subject, atom, self.facts):
                with (
                    self.indices(fact.subject, atom),
                    self.point.binding(atom[0], _Same(value) if atom[1] else value),
                ):
                    if not self.point.value(fact.value):
                        return False
        return True

    def mentioned(self, atom: Atom) -> list[Value]:
        """The values that events name: P(X = 1) should not be 0, nor P(X < a) be P(X ≤ a)."""
        terms = [s.value for s in self.facts.mentioned if _fits(s.subject, atom, self.facts)]
        with bound(self.point, self.drawn):
            values = [self.point.value(term) for term in terms if term.free <= self.drawn.keys()]
        return [value for value in values if type(value) is fmpq][:MOST_MENTIONED]

    def support(self, atom: Atom) -> list[Value]:
        if cells := self.cells(atom[0]):
            count = self.length(atom[0]) if len(cells.args) == 1 else len(cells.args)
            if count > LARGEST_SUPPORT:
                raise Unsettled("there are too many events to go through")
            return [fmpq(cell) for cell in range(cells.name == "partition", count + 1)]
        named = self.mentioned(atom)
        few = self.point.simple or self.point.number % 3 == 2
        few &= not any(group.name == "uncorrelated" for group in self.facts.groups)
        wanted = (
            2
            if atom[0] == self.facts.separator
            else max(2 if few else 3, len(set(map(fingerprint, named))) + 1)
        )
        random, found = self.random(atom, "values"), dict[Hashable, Value]()
        for attempt in range(ATTEMPTS):
            value = named[attempt] if attempt < len(named) else self.candidate(atom, random)
            if len(found) == wanted:
                break
            if self.allows(atom, value):
                found[fingerprint(value)] = value
        if len(found) < 2:
            raise Unsettled(f"no values of `{atom[0]}` meet the assumptions")
        return list(found.values())

    def generic(self, atom: Atom, measure: Measure) -> Marginal:
        values, random = self.support(atom), self.random(atom, f"weights {measure.name}")
        if atom[0] == self.facts.separator:
            return Marginal(values, [chance for _, chance in marginals.COIN])
        weights: list[Value] = [fmpq(random.randint(1, 3 if self.point.simple else 9) ** 2) for _ in values]
        if self.point.simple or self.point.number % 3 == 2:
            # Like the coin, so that the variables can be almost perfectly correlated.
            weights = [fmpq(1 + bool(k)) for k in random.sample(range(len(values)), len(values))]
        for label, parameter in measure.parameters:
            random = self.random(atom, label)
            numbers = parameter.entries if isinstance(parameter, Matrix) else [parameter]
            if any(isinstance(number, Structure) for number in numbers):
                numbers = [fmpq(1)]
            weights = [w + (1 + total([n * random.randint(1, 9) / 4 for n in numbers])) ** 2 for w in weights]
        return Marginal(values, [weight / total(weights) for weight in weights])

    def of_moments(self, atom: Atom, mean: Value, variance: Value) -> Marginal:
        random, shape = self.random(atom, "moments"), self.shape(atom)
        mean = self.candidate(atom, random) if mean is None else _spread(mean, shape)
        for _ in range(ATTEMPTS // 10):
            marginal = marginals.with_moments(mean, variance, random)
            if all(self.allows(atom, value) for value in marginal.values):
                return marginal
        raise Unsettled(f"no values of `{atom[0]}` meet the assumptions")

    def law(self, distribution: Term, atom: Atom) -> Law:
        law = law_of(distribution, isinstance(self.shape(atom), Matrix))
        if law is None:
            raise Unsupported(f"the distribution of `{atom[0]}` is not a known one")
        return law

    def of_law(self, atom: Atom, statement: Statement, measure: Measure) -> Marginal:
        law, value = self.law(statement.value, atom), self.point.value
        family, (degree, _) = law.family, measure.rule
        random = self.point.random(f"{atom} {measure.rule}")
        for known, held in measure.known:
            if known == atom:
                return Marginal([held], [fmpq(1)], is_rule=True)
        with self.indices(statement.subject, atom), self.point.binding("#", self.shape(atom)):
            needed = [*law.domain(ZERO), *[node("gt", spread, ZERO) for spread in law.spreads(ZERO)]]
            if not family.multivariate and not all(map(value, needed)):
                raise Unsettled("the parameters of a distribution are out of range")
            low, high = map(value, law.support)
            if law.finite:
                if high - low > LARGEST_SUPPORT:
                    raise Unsettled("there are too many outcomes to go through")
                points = range(whole(low), whole(high) + 1)
                return Marginal([fmpq(x) for x in points], [value(law.density(num(x))) for x in points])
            if sign(value(law.formula(family.moments_below)) - degree) <= 0:
                raise Unsettled("a moment may not exist")
            if family.moment:
                moments = [value(law.formula(family.moment, m=num(m))) for m in range(1, degree + 1)]
                return marginals.rule([fmpq(1), *moments], low, high, random)
            mean, variance = (
                value(law.formula(t, sym("#"))) if t else None for t in (family.mean, family.variance)
            )
            if mean is None or degree > 2:
                raise Unsettled("a moment is not in the table")
            if family.multivariate:
                return replace(
                    marginals.with_moments(_spread(mean, self.shape(atom)), variance, random), is_rule=True
                )
            return marginals.rule([fmpq(1), mean, variance + mean**2], low, high, random)

    def dependent(self, atom: Atom, marginal: Marginal, measure: Measure) -> Marginal:
        """With as much dependence on the other variables as the facts allow."""
        if atom[0] == self.facts.separator:
            return replace(marginal, tilts=marginals.FULL_TILT)
        coin, uncorrelated = None, False
        for group in self.facts.groups:
            conditional = any(subject.op == "given" for subject in group.args)
            if group.name in ("disjoint", "partition") or conditional or not self.is_member(atom, group):
                continue
            # One member, a different one at each point, may still depend on variables outside the group.
            names = [root(subject).name for subject in group.args] or sorted(self.facts.roles.random)
            subject = group.args[self.point.number % len(names)] if group.args else sym(atom[0])
            chosen = names[self.point.number % len(names)] == atom[0] and _fits(subject, atom, self.facts)
            several = bool(atom[1]) and any(integer_value(i) is None for i in subject.args[1:] or [subject])
            if group.name == "uncorrelated":
                uncorrelated |= not chosen or (several and set(atom[1]) != {1})
            elif not chosen:
                return marginal
            elif several and set(atom[1]) != {1}:
                coin = atom[1]
        if marginal.is_rule:
            # No joint law is stated, so a result that needs one must differ from rule to rule.
            random = self.point.random(f"tilt {atom} {measure.rule}")
            if len(marginal.values) == 1:
                return replace(marginal, tilts=[fmpq(random.randint(1, 99), 100)], coin=coin)
        else:
            random = self.random(atom, f"tilt {measure.name} {[p[0] for p in measure.parameters]}")
        strength = fmpq(1, 2) if self.point.simple else fmpq(63, 64)
        return replace(marginal, tilts=marginals.tilts(marginal, random, uncorrelated, strength), coin=coin)


class _Same(Structure):
    """A family with one value at every place."""

    def __init__(self, value: Value) -> None:
        self.value = value

    def entry(self, indices: Sequence[Value]) -> Value:
        return self.value


def _fits(subject: Term, atom: Atom, facts: Facts) -> bool:
    """X, X_i and X_1 all cover the first entry of X."""
    indices = zip(subject.args[1:], atom[1], strict=False)
    return facts.variable(root(subject).name) == atom[0] and all(
        integer_value(i) in (None, at) for i, at in indices
    )


def _spread(mean: Value, shape: Value) -> Value:
    """A mean of 0 stands for a vector of zeros."""
    return shape.map(lambda _: mean) if isinstance(shape, Matrix) and not isinstance(mean, Matrix) else mean


def alike(one: Value, other: Value) -> bool:
    gap = one - other
    return not any(abs(entry) > 0 for entry in (gap.entries if isinstance(gap, Matrix) else [gap]))
