"""Joint distributions that meet statements of conditional independence, and no others.

The variables are put in order and each depends on its parents, as in a Bayesian network. For `x ⊥ y | z`
beside a fourth variable w, z has no parents, x and y have z, and w has all three. In a Markov chain each
entry has the one before it. A variable keeps the marginal distribution that it would have alone:

    P(x | parents) = P(x) (1 + tilt(x) pull(parents)),   where tilt and pull have mean 0.

One order has to serve all statements, so each must be about all the variables of the smaller ones. A pair
such as `x ⊥ y | z` and `x ⊥ w | y` is not modelled.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from math import prod

from flint import fmpq

from verify.core.terms import Term, free_in
from verify.elaborate.probability.definitions import items, root, split
from verify.numeric.evaluation.values import Unsettled, Unsupported, Value, whole
from verify.numeric.probability import marginals
from verify.numeric.probability.marginals import Marginal, total
from verify.numeric.probability.variables import Atom, Measure, Variables

MAX_VARIABLES = 6  # of three values each, which gives 729 outcomes

Parents = dict[Atom, tuple[Atom, ...]]  # in an order that has parents first
Choices = Mapping[Atom, int]


def arrange(variables: Variables) -> Parents:
    """The network of the claim's variables at this point. Raises `Unsupported` if there is none."""
    facts = variables.facts
    used = {atom for term in facts.uses for atom in _atoms(term, variables)}
    everyone = sorted([atom for atom in used if atom[0] not in facts.tied])
    if len(everyone) > MAX_VARIABLES:
        raise Unsettled("there are too many outcomes to go through")
    parents: Parents = {}
    statements = []
    for group in facts.groups:
        if group.name == "markov":
            chain = [atom for atom in everyone if atom[0] == facts.variable(root(group.args[0]).name)]
            statements += [([chain[: k - 1], [chain[k]]], [chain[k - 1]]) for k in range(2, len(chain))]
        elif group.name in ("independent", "iid") and group.args:
            sets = [_members(split(subject)[0], variables, everyone) for subject in group.args]
            given = _members(Term("tuple", split(group.args[-1])[1]), variables, everyone)
            statements.append((sets if sets[1:] else [[atom] for atom in sets[0]], given))
        else:
            raise Unsupported("conditional independence is not modelled beside what else is assumed")
    for sets, given in sorted(statements, key=lambda each: sum(map(len, each[0])) + len(each[1])):
        _separate(sets, given, parents)
    _complete(everyone, parents)
    return parents


def _atoms(term: Term, variables: Variables) -> Iterator[Atom]:
    """The variables in a term, with those of each term of its sums and products."""
    point, name = variables.point, variables.facts.variable(root(term).name)
    if root(term).op == "sym" and name in variables.facts.roles.random:
        if not variables.is_family(name):
            yield name, ()
        elif term.args and free_in(term.args[1:]) <= point.values.keys():
            yield name, tuple([whole(point.value(at)) for at in term.args[1:]])
    elif term.op in ("sum", "prod"):
        first, last = (whole(point.value(end)) for end in term.args[2:])
        for index in range(first, min(last, first + MAX_VARIABLES) + 1):
            with point.binding(term.args[0].name, fmpq(index)):
                found = list(_atoms(term.args[1], variables))
            yield from found
    else:
        for part in term.args:
            yield from _atoms(part, variables)


def _members(listed: Term, variables: Variables, everyone: Sequence[Atom]) -> list[Atom]:
    """The variables that a statement lists. X_i is the whole family, unless the claim has i free."""
    facts, found = variables.facts, []
    for item in items(listed):
        if root(item).op != "sym":
            raise Unsupported("independence is modelled between variables, not between expressions")
        if item in facts.uses:
            found += [atom for atom in _atoms(item, variables) if atom in everyone]
        elif item.args and item.args[1].op != "sym":
            raise Unsupported("a condition on only some variables of a family is not modelled")
        else:
            found += [atom for atom in everyone if atom[0] == facts.variable(root(item).name)]
    return list(dict.fromkeys(found))


def _separate(sets: list[list[Atom]], given: list[Atom], parents: Parents) -> None:
    """Extend the network so that the sets are independent of each other, given some variables."""
    first = max(sets, key=lambda each: len(parents.keys() & each), default=[])
    if not parents.keys() <= {*first, *given}:
        raise Unsupported("these statements of conditional independence are not modelled together")
    _complete([*given, *first], parents)
    for each in sets:
        for place, atom in enumerate(each):
            parents.setdefault(atom, tuple(dict.fromkeys((*given, *each[:place]))))


def _complete(atoms: Sequence[Atom], parents: Parents) -> None:
    for atom in atoms:
        parents.setdefault(atom, tuple(parents))


class Network:
    """The joint distribution of some variables under one measure."""

    def __init__(
        self, parents: Parents, variables: Variables, measure: Measure, marginal: Callable[[Atom], Marginal]
    ) -> None:
        self._parents, self._variables, self._measure, self._marginal = parents, variables, measure, marginal
        self._tables: dict[Atom, dict[tuple[int, ...], list[Value]]] = {}

    def __contains__(self, atom: Atom) -> bool:
        """False for a variable whose law is given in terms of others."""
        if atom not in self._parents and atom[0] not in self._variables.facts.tied:
            raise Unsupported(f"it is not clear which entries of `{atom[0]}` are meant")
        return atom in self._parents

    def weight(self, choices: Choices) -> Value:
        """The probability that these variables take the values with these numbers."""
        needed = set(choices)
        for atom in reversed(self._parents):
            if atom in needed:
                needed.update(self._parents[atom])
        order, hidden = sorted(needed), sorted(needed.difference(choices))
        weights = []
        for more in product(*map(self._range, hidden)):
            self._variables.point.spend(1)
            each = {**choices, **dict(zip(hidden, more, strict=True))}
            rows = [(atom, tuple([each[parent] for parent in self._parents[atom]])) for atom in order]
            weights.append(prod([self._table(atom)[row][each[atom]] for atom, row in rows], start=fmpq(1)))
        return total(weights)

    def _range(self, atom: Atom) -> range:
        return range(len(self._marginal(atom).values))

    def _table(self, atom: Atom) -> dict[tuple[int, ...], list[Value]]:
        """The distribution of a variable for each combination of the values of its parents."""
        if atom not in self._tables:
            own, parents = self._marginal(atom), self._parents[atom]
            if parents and any(self._marginal(each).is_rule for each in (atom, *parents)):
                raise Unsupported("conditional independence is not modelled for continuous laws")
            random = self._variables.random(atom, f"network {self._measure.name}")
            tilts = marginals.tilt(own, random, False, fmpq(63, 64)) or [0] * len(own.values)
            rows = list(product(*map(self._range, parents)))
            # A tilt lies between -1 and 2, so pulls within 1/2 of each other keep every weight positive.
            pulls = [fmpq(step, 16 * len(rows)) for step in random.sample(range(8 * len(rows)), len(rows))]
            chances = [self.weight(dict(zip(parents, row, strict=True))) for row in rows]
            mean = marginals.average(pulls, chances)
            self._tables[atom] = {
                row: [w * (1 + tilt * (pull - mean)) for w, tilt in zip(own.weights, tilts, strict=True)]
                for row, pull in zip(rows, pulls, strict=True)
            }
        return self._tables[atom]
