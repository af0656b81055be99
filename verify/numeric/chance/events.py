"""Probabilities. In p(x | y) each letter stands for the event that its variable has the letter's value."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from itertools import combinations

from flint import fmpq

from verify.core.terms import INFINITY, ONE, RELATIONS, Term, fn, mul, neg, node, substitute, sym, walk
from verify.numeric.chance.definitions import INDEXED, items, measure_name, root, split, subscripts
from verify.numeric.chance.densities import accumulate
from verify.numeric.chance.marginals import total
from verify.numeric.chance.roles import WHOLE_SPACE, complement_of, named_variables
from verify.numeric.chance.space import Entries, Space, Varying
from verify.numeric.chance.variables import Measure, bound, fingerprint
from verify.numeric.values import Undefined, Unsettled, Unsupported, Value, whole

Test = Callable[[], bool]
ALWAYS: Test = lambda: True  # noqa: E731

_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le", "eq": "eq"}


def probability(term: Term, space: Space) -> Value:
    if (density := as_density(term, space)) is not None:
        return space.point.value(density)
    if term.name == "differential":
        raise Unsupported("a differential entropy needs a named distribution")
    head, operand = term.args
    before, conditions = _spelt_out(head, operand)
    if not term.name and any(item.op in ("add", "mul", "div", "neg", "call", "fn") for item in before):
        raise Unsupported("a density is not modelled at a transformed point")
    if not conditions and (value := _of_interval(before, space)) is not None:
        return value
    measure, holds, key = conditioned(measure_of(head, space), conditions, space)
    happens, state = _test(Term("and", before), space)

    def compute() -> Value:
        found = space.outcomes(measure, lambda: happens() if holds() else None)
        if any(marginal.is_rule for _, outcome in found for marginal in outcome.marginals.values()):
            raise Unsupported("this probability of a named distribution is not evaluated")
        given = total([fmpq(0), *[outcome.weight for value, outcome in found if value is not None]])
        if given == 0:
            raise Undefined()
        if not any(value for value, _ in found) and any(item.op == "eq" for item in before):
            # Every equation between such probabilities would pass, as 0 = 0.
            raise Unsettled("the model gives a value no chance")
        return total([fmpq(0), *[outcome.weight for value, outcome in found if value]]) / given

    return space.remember((term, measure.key, key, state), compute)


def _spelt_out(head: Term, operand: Term) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """The events before and after the bar; p_X(t) is the probability that X = t."""
    count, parts, names = len(items(split(operand)[0])), items(operand), named_variables(head)
    if len(names) == len(parts):
        parts = tuple(
            [
                p if p == n or p.name == n.name.lower() else node("eq", n, p)
                for n, p in zip(names, parts, strict=True)
            ]
        )
    return parts[:count], parts[count:]


def measure_of(head: Term, space: Space) -> Measure:
    below = () if named_variables(head) else subscripts(head)
    labels = [part for part in below if not part.free <= space.point.values.keys()]
    values = [(f"subscript {k}", space.point.value(s)) for k, s in enumerate(below) if s not in labels]
    return Measure(measure_name(head) + "".join(map(repr, labels)), tuple(values))


def conditioned(measure: Measure, conditions: Sequence[Term], space: Space) -> tuple[Measure, Test, Hashable]:
    """Conditions that are not random are parameters of the measure; the others make a test, and a key for it."""
    facts, point, tested = space.facts, space.point, []
    for condition in sorted(conditions, key=repr):
        atom = facts.variable(root(condition).name), ()
        law = space.variables.find(facts.laws, atom) if condition.op == "sym" else None
        if condition.free.isdisjoint(facts.roles.varying) and condition.name not in WHOLE_SPACE:
            value = point.value(condition.args[1] if condition.op == "eq" else condition)
            measure = replace(measure, parameters=(*measure.parameters, ("condition", value)))
        elif law and not space.variables.law(law.value, atom).finite:
            if not law.value.free.isdisjoint(facts.roles.varying):
                raise Unsupported("a posterior distribution is not evaluated")
            measure = replace(measure, known=(*measure.known, (atom, point.value(condition))))
            tested.append(condition)
        else:
            if any(
                not space.variables.law(s.value, atom).finite
                for s in facts.laws
                if s.subject.free & condition.free
            ):
                raise Unsupported("a condition on a continuous variable is not evaluated")
            tested.append(condition)
    return measure, *(_test(Term("and", tuple(tested)), space) if tested else (ALWAYS, None))


def _test(event: Term, space: Space) -> tuple[Test, Hashable]:
    """A test of later outcomes, with the event's letters at their present values, and what it depends on."""
    facts, point = space.facts, space.point
    if (opposite := complement_of(event)) is not None:
        test, key = _test(opposite, space)
        return lambda: not test(), ("not", key)
    if event.op == "setminus":
        return _test(node("and", event.args[0], node("not", event.args[1])), space)
    if event.op in ("and", "intersection", "tuple", "or", "union"):
        parts, combine = (
            [_test(part, space) for part in event.args],
            any if event.op in ("or", "union") else all,
        )
        return lambda: combine(test() for test, _ in parts), (event.op, *[key for _, key in parts])
    if event.name in WHOLE_SPACE or event == Term("finite_set"):
        return lambda: event.op == "sym", event
    if event.op in RELATIONS or event.op == "in":
        fixed = {n: point.value(sym(n)) for n in sorted(event.free) if n in facts.roles.values_of}
        if event.free.isdisjoint(facts.roles.varying - fixed.keys()):
            raise Unsupported("an event has no random variable in it")

        def holds() -> bool:
            with bound(space.point, fixed):
                return point.value(event)

        return holds, (event, *map(fingerprint, fixed.values()))
    if cells := space.variables.cells(root(event).name):
        cell = cells.args.index(event) + 1 if event in cells.args[len(cells.args) == 1 :] else None
        number = fmpq(cell) if cell else point.value(event.args[1]) if event.op in INDEXED else None
        if number is None:
            raise Unsupported("a family of events is used as one event")
        return lambda: space.entry(root(cells.args[0]).name, (), space.outcome) == number, (
            cells,
            fingerprint(number),
        )
    free = {
        name: Varying(name)
        for name in sorted(event.free & facts.roles.varying - facts.roles.definitions.keys())
    }
    if not free and event.free.isdisjoint(facts.roles.definitions):
        raise Unsupported("an event has no random variable in it")

    def state() -> Hashable:
        value = point.value(event)
        if isinstance(value, Entries):
            last = space.variables.length(event.name)
            return tuple([fingerprint(value.entry([fmpq(k)])) for k in range(1, last + 1)])
        return fingerprint(value)

    def recurs() -> bool:
        with bound(space.point, free):
            return state() == present

    present = state()
    if event.op == "sym" and free and not isinstance(present, tuple) and space.outcome is None:
        _require_possible(event.name, present, space)
    return recurs, (event, present)


def _require_possible(name: str, present: Hashable, space: Space) -> None:
    """A derivative or an ordinary sum may have moved a letter off the few values that the model has."""
    if space.point.values.get(name) != Varying(name) and not space.variables.find(
        space.facts.laws, (name, ())
    ):
        values = space.variables.marginal((space.facts.variable(name), ()), Measure()).values
        if present not in map(fingerprint, values):
            raise Unsupported(f"`{name}` is both a random variable and an ordinary one")


def as_density(term: Term, space: Space) -> Term | None:
    """p(x, y | z) as a product of named densities, if the assumed laws determine it."""
    facts, (head, operand) = space.facts, term.args
    if not facts.laws or measure_of(head, space) != Measure():
        return None
    before, conditions = _spelt_out(head, operand)
    pairs = [item.args if item.op == "eq" else (item, item) for item in before]
    places = {facts.variable(root(v).name): at for v, at in pairs if v.op == "sym"}
    places |= {facts.variable(c.name): c for c in conditions if c.op == "sym"}
    factors = {}
    for (variable, at), item in zip(pairs, before, strict=True):
        name = facts.variable(root(variable).name)
        stated = [
            s
            for s in facts.laws
            if facts.variable(root(s.subject).name) == name and _covers(s.subject, variable)
        ]
        if root(variable).op != "sym" or not stated:
            return None
        indices = {
            i.name: k
            for i, k in zip(stated[0].subject.args[1:], variable.args[1:], strict=True)
            if i.op == "sym"
        }
        law = substitute(stated[0].value, indices)
        if item.op == "eq" and not space.variables.law(law, (name, ())).family.discrete:
            return None
        factors[name] = node("density", law, at)
    parents = {
        name: {facts.variable(n) for n in f.args[0].free & facts.roles.varying} for name, f in factors.items()
    }
    needed = set().union(*parents.values()) - factors.keys()
    offered = {facts.variable(name) for c in conditions for name in c.free & facts.roles.varying}
    independent = [{root(s).name for s in g.args} for g in facts.groups if g.name in ("independent", "iid")]
    linked = all(
        a in parents[b] or b in parents[a] or any(not group or {a, b} <= group for group in independent)
        for a, b in combinations(factors, 2)
    )
    if needed != offered or not linked or len(factors) < len(before) or not needed <= places.keys():
        return None
    return mul(*[node("density", substitute(f.args[0], places), f.args[1]) for f in factors.values()])


def _covers(subject: Term, variable: Term) -> bool:
    indices = zip(subject.args[1:], variable.args[1:], strict=False)
    return len(subject.args) == len(variable.args) and all(i.op == "sym" or i == k for i, k in indices)


def _of_interval(events: Sequence[Term], space: Space) -> Value:
    """P(a < X ≤ b) for a named law with infinitely many values; None for any other event."""
    facts = space.facts
    sides = [part for event in events for part in (event.args if event.op == "and" else (event,))]
    names = {part.name for event in events for part in walk(event) if part.name in facts.roles.random}
    stated = [s for s in facts.laws if s.subject.op == "sym" and {s.subject.name} == names]
    if not stated or any(side.op not in _MIRRORED.keys() - {"eq"} for side in sides):
        return None
    variable, law = stated[0].subject, space.variables.law(stated[0].value, (stated[0].subject.name, ()))
    low, high = law.support
    if law.finite or law.family.multivariate or not stated[0].value.free.isdisjoint(facts.roles.varying):
        return None
    for side in sides:
        op, limit = (
            (side.op, side.args[1]) if side.args[0] == variable else (_MIRRORED[side.op], side.args[0])
        )
        if variable not in side.args or variable.name in limit.free:
            return None
        if law.family.discrete:
            whole(space.point.value(limit))
            limit = node("add", limit, {"lt": neg(ONE), "gt": ONE}[op]) if op in ("lt", "gt") else limit
        if op in ("lt", "le"):
            high = limit if high == INFINITY else fn("min", high, limit)
        else:
            low = limit if low == neg(INFINITY) else fn("max", low, limit)
    if not space.point.value(node("le", low, high)):
        return fmpq(0)
    return accumulate(law, sym("#x"), law.density(sym("#x")), space.point, (low, high))
