"""Probability as an extension of the evaluator."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import lru_cache

from verify.core.claims import Claim
from verify.core.terms import ZERO, Term, walk
from verify.elaborate.probability.definitions import INFORMATION, MOMENTS, items, measure_name, root, unfold
from verify.elaborate.probability.roles import ANY_VARIABLE, complement_of, roles, taken_as_constant
from verify.numeric.evaluation.points import Models, Operator, Point
from verify.numeric.evaluation.values import Structure, Unsupported, Value
from verify.numeric.models import operators as evaluation
from verify.numeric.probability.assumptions import observed_symbols, restored
from verify.numeric.probability.comparison import moments, parameters
from verify.numeric.probability.densities import density, size
from verify.numeric.probability.events import probability
from verify.numeric.probability.expectations import expectation
from verify.numeric.probability.facts import Facts, gather
from verify.numeric.probability.laws import law_of
from verify.numeric.probability.space import Space, Varying
from verify.numeric.probability.tables import describe
from verify.numeric.probability.totals import OVER_ALL_VALUES, over_values
from verify.numeric.probability.variables import Variables

_unfolded = lru_cache(maxsize=512)(unfold)


def models(claim: Claim) -> Models:
    stated = restored(claim)
    facts = gather(stated, roles(stated))

    def draw(point: Point) -> None:
        if facts.unmet:
            raise Unsupported(facts.unmet)
        point.models[Space] = Space(Variables(facts, point), point)
        for name in sorted(facts.roles.varying):
            point.values[name] = facts.roles.definitions.get(name) or Varying(name)

    return Models(
        claim,
        _OPERATORS,
        _undrawn(stated, facts),
        draw,
        _sizes(facts),
        lambda point: describe(point.models[Space]),
        conditions=taken_as_constant(stated),
    )


def _undrawn(claim: Claim, facts: Facts) -> frozenset[str]:
    """The symbols that need no value of their own: the p and c of p(A^c), and variables read off a table."""
    lawful = {root(law.subject).name for law in facts.laws}
    observed = {name for name in observed_symbols(claim.relation) if facts.variable(name) in lawful}
    parts = claim.parts
    operands = [part for prob in parts if prob.op == "prob" for part in walk(prob.args[1])]
    heads = Counter(root(part.args[0]).name for part in parts if part.op == "prob")
    heads.update(part.args[1].name for part in operands if part.op == "pow" and complement_of(part))
    symbols = Counter(part.name for part in parts if part.op == "sym")
    return facts.roles.varying - observed | {name for name in heads if heads[name] == symbols[name]}


def _sizes(facts: Facts) -> frozenset[str]:
    """The lengths of families and numbers of trials. They are drawn small, since outcomes multiply."""
    limits = [last for name, last in facts.lengths.items() if name in facts.roles.varying]
    for statement in facts.laws:
        if (law := law_of(statement.value)) is not None and law.finite and law.support[0] == ZERO:
            limits += items(law.support[1])
    return frozenset([limit.name for limit in limits if limit.op == "sym"])


def _in_space(function: Callable[[Term, Space], Value]) -> Operator:
    def operator(term: Term, point: Point) -> Value:
        if Space not in point.models:
            raise Unsupported("an equation about probabilities is not solved")
        return function(term, point.models[Space])

    return operator


def _by_definition(term: Term, space: Space) -> Value:
    spelt = space.facts.spelt
    example = spelt.get(measure_name(term.args[0])) or next(iter(spelt.values()), None)
    unfolded = _unfolded(term, example.args[1] if example else ANY_VARIABLE, space.facts.base)
    if unfolded == term:
        raise Unsupported(f"`{term.op}` has the wrong number of operands")
    return space.point.value(unfolded)


def _symbol(term: Term, point: Point) -> Value:
    value = evaluation.OPERATORS["sym"](term, point)
    return point.models[Space].read(value.name) if type(value) is Varying else value


def _index(term: Term, point: Point) -> Value:
    if type(point.values.get(term.args[0].name)) is not Varying:
        return evaluation.OPERATORS["index"](term, point)
    entries = point.value(term.args[0])
    if not isinstance(entries, Structure):
        raise Unsupported(f"`{term.args[0].name}` has no entries")
    return entries.entry([point.value(index) for index in term.args[1:]])


def _derivative(term: Term, point: Point) -> Value:
    """By a random symbol, it is taken at that symbol's present value."""
    variable = term.args[0]
    random = type(point.values.get(variable.name)) is Varying
    with point.bindings({variable.name: point.value(variable)} if random else {}):
        return evaluation.OPERATORS["derivative"](term, point)


_OPERATORS: dict[str, Operator] = {
    **dict.fromkeys(MOMENTS | INFORMATION, _in_space(_by_definition)),
    **dict.fromkeys(OVER_ALL_VALUES | {"integral"}, _in_space(over_values)),
    "expect": _in_space(expectation),
    "prob": _in_space(probability),
    "sym": _symbol,
    "index": _index,
    "derivative": _derivative,
    "law": moments,
    "distribution": parameters,
    "density": density,
    "size": size,
    "turned": lambda term, point: getattr(value := point.value(term.args[0]), "T", value),
}
