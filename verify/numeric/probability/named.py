"""Probabilities that a variable's named distribution determines."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

from verify.core.terms import MIRRORED, ONE, Term, add, mul, neg, node, substitute
from verify.elaborate.defaults import is_value_of
from verify.elaborate.probability.definitions import (
    JOINT_MEASURE,
    items,
    measure_name,
    root,
    split,
    subscripts,
)
from verify.elaborate.probability.roles import named_variables
from verify.numeric.evaluation.values import Value, whole
from verify.numeric.probability.densities import VARIABLE, accumulate
from verify.numeric.probability.facts import Facts, Statement
from verify.numeric.probability.space import Space


def spelt_out(head: Term, operand: Term) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """The events before and after the bar; p_X(t) is the probability that X = t."""
    count, parts, names = len(items(split(operand)[0])), items(operand), named_variables(head)
    if len(names) == len(parts):
        pairs = zip(names, parts, strict=True)
        parts = tuple([at if is_value_of(at.name, name.name) else node("eq", name, at) for name, at in pairs])
    return parts[:count], parts[count:]


def distribution_of(variable: Term, facts: Facts, more: Sequence[Statement] = ()) -> Term | None:
    """That of a symbol or an entry, with the entry's own subscripts in its parameters."""
    for law in (*more, *facts.laws):
        pairs = list(zip(law.subject.args[1:], variable.args[1:], strict=False))
        if (
            root(variable).op == "sym"
            and facts.variable(root(law.subject).name) == facts.variable(root(variable).name)
            and len(law.subject.args) == len(variable.args)
            and all(index.op == "sym" or index == at for index, at in pairs)
        ):
            return substitute(law.value, {index.name: at for index, at in pairs if index.op == "sym"})
    return None


def as_density(term: Term, space: Space) -> Term | None:
    """p(x, y | z) as a product of named densities, if the assumed laws determine it."""
    facts, (head, operand) = space.facts, term.args
    if not facts.laws or measure_name(head) != JOINT_MEASURE or subscripts(head) != named_variables(head):
        return None
    before, conditions = spelt_out(head, operand)
    laws: dict[str, Term] = {}
    places = {facts.variable(c.name): c for c in conditions if c.op == "sym"}
    for item in before:
        variable, at = item.args if item.op == "eq" else (item, item)
        name, law = facts.variable(root(variable).name), distribution_of(variable, facts)
        if law is None or name in laws:
            return None
        # P(X = x) is a density only where X is discrete, but p_X(x) is one always.
        if (
            item in items(operand)
            and item.op == "eq"
            and not space.variables.law(law, (name, ())).family.discrete
        ):
            return None
        laws[name], places[name] = law, at
    parents = {name: set(map(facts.variable, law.free & facts.roles.varying)) for name, law in laws.items()}
    needed = set().union(*parents.values()) - laws.keys()
    offered = {facts.variable(name) for c in conditions for name in c.free & facts.roles.varying}
    independent = [{root(s).name for s in g.args} for g in facts.groups if g.name in ("independent", "iid")]
    linked = all(
        a in parents[b] or b in parents[a] or any(not group or {a, b} <= group for group in independent)
        for a, b in combinations(laws, 2)
    )
    if needed != offered or not linked or not needed <= places.keys():
        return None
    values = {name: at for name, at in places.items() if name not in facts.families}
    return mul(*[node("density", substitute(law, values), places[name]) for name, law in laws.items()])


def of_interval(events: Sequence[Term], space: Space) -> Value:
    """P(a < X ≤ b) for a named law with infinitely many values; None for any other event."""
    facts, point = space.facts, space.point
    sides = [part for event in events for part in (event.args if event.op == "and" else (event,))]
    variables = {arg for side in sides for arg in side.args if not arg.free.isdisjoint(facts.roles.random)}
    if len(variables) != 1 or any(side.op not in MIRRORED or side.args[0] == side.args[1] for side in sides):
        return None
    (variable,) = variables
    distribution = distribution_of(variable, facts)
    if distribution is None or not distribution.free.isdisjoint(facts.roles.varying):
        return None
    law = space.variables.law(distribution, (root(variable).name, ()))
    if law.finite or law.family.multivariate or any(variable not in side.args for side in sides):
        return None
    lows, highs = [law.support[0]], [law.support[1]]
    for side in sides:
        op, limit = (side.op, side.args[1]) if side.args[0] == variable else (MIRRORED[side.op], side.args[0])
        if law.family.discrete:
            whole(point.value(limit))
            limit = add(limit, neg(ONE)) if op == "lt" else add(limit, ONE) if op == "gt" else limit
        (highs if op in ("lt", "le") else lows).append(limit)
    return accumulate(law, VARIABLE, law.density(VARIABLE), point, lows, highs)
