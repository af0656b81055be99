"""Probabilities. In p(x | y) each letter stands for the event that its variable has the letter's value."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from flint import arb, fmpq

from verify.core.terms import RELATIONS, Term, node, sym
from verify.elaborate.probability.definitions import INDEXED, measure_name, root, subscripts
from verify.elaborate.probability.roles import WHOLE_SPACE, complement_of, named_variables
from verify.numeric.evaluation.values import Unsettled, Unsupported, Value
from verify.numeric.probability.marginals import ratio, total
from verify.numeric.probability.named import as_density, of_interval, spelt_out
from verify.numeric.probability.space import Entries, Space, Varying
from verify.numeric.probability.variables import Measure, fingerprint

Test = Callable[[], bool]
ALWAYS: Test = lambda: True  # noqa: E731


def probability(term: Term, space: Space) -> Value:
    if (density := as_density(term, space)) is not None:
        return space.point.value(density)
    if term.name == "differential":
        raise Unsupported("a differential entropy needs a named distribution")
    head, operand = term.args
    before, conditions = spelt_out(head, operand)
    if not term.name and any(item.op in ("add", "mul", "div", "neg", "call", "fn") for item in before):
        raise Unsupported("a density is not modelled at a transformed point")
    if measure_of(head, space) == Measure() and (both := of_interval(before + conditions, space)) is not None:
        return ratio(both, of_interval(conditions, space) if conditions else fmpq(1))
    measure, holds, key = conditioned(measure_of(head, space), conditions, space)
    happens, state = _test(Term("and", before), space)

    def compute() -> Value:
        found = space.outcomes(measure, lambda: happens() if holds() else None)
        if any(marginal.is_rule for _, outcome in found for marginal in outcome.marginals.values()):
            raise Unsupported("this probability of a named distribution is not evaluated")
        given = total([fmpq(0), *[outcome.weight for value, outcome in found if value is not None]])
        if given != 0 and not any(value for value, _ in found) and any(item.op == "eq" for item in before):
            # Every equation between such probabilities would pass, as 0 = 0.
            raise Unsettled("the model gives a value no chance")
        return ratio(total([fmpq(0), *[outcome.weight for value, outcome in found if value]]), given)

    return space.remember((term, measure.key, key, state), compute)


def measure_of(head: Term, space: Space) -> Measure:
    below = () if named_variables(head) else subscripts(head)
    labels = [part for part in below if not part.free <= space.point.values.keys()]
    values = [(f"subscript {k}", space.point.value(s)) for k, s in enumerate(below) if s not in labels]
    return Measure(measure_name(head) + "".join(map(repr, labels)), tuple(values))


def conditioned(measure: Measure, conditions: Sequence[Term], space: Space) -> tuple[Measure, Test, Hashable]:
    """Conditions that are not random become parameters of the measure; the others, a test and its key."""
    facts, point, tested = space.facts, space.point, []
    for condition in sorted(set(conditions), key=repr):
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
            with space.point.bindings(fixed):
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
        with space.point.bindings(free):
            return state() == present

    present = state()
    if event.op == "sym" and free and space.outcome is None and type(point.value(event)) in (fmpq, arb):
        _require_possible(event.name, present, space)
    return recurs, (event, present)


def _require_possible(name: str, present: Hashable, space: Space) -> None:
    """Raise `Unsupported` if a derivative or a plain sum has moved a letter off the model's values."""
    if space.point.values.get(name) != Varying(name) and not space.variables.find(
        space.facts.laws, (name, ())
    ):
        values = space.marginal((space.facts.variable(name), ()), Measure()).values
        if present not in map(fingerprint, values):
            raise Unsupported(f"`{name}` is both a random variable and an ordinary one")
