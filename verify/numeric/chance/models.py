"""The entry point: probability as an extension of the evaluator."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache

from verify.core.claims import Claim
from verify.core.terms import TWO, ZERO, Term, node, rewrite, sym, walk
from verify.numeric.chance.definitions import INFORMATION, MOMENTS, items, root, split, unfold
from verify.numeric.chance.densities import density, size
from verify.numeric.chance.events import probability
from verify.numeric.chance.expectations import expectation
from verify.numeric.chance.facts import Facts, gather, is_met
from verify.numeric.chance.laws import law_of
from verify.numeric.chance.roles import roles
from verify.numeric.chance.space import Space, varying
from verify.numeric.chance.tables import describe
from verify.numeric.chance.totals import OVER_ALL_VALUES, over_values
from verify.numeric.chance.variables import Variables
from verify.numeric.points import Models, Operator, Point
from verify.numeric.values import Unsupported, Value

_unfolded = lru_cache(maxsize=512)(unfold)


def models(claim: Claim) -> Models:
    facts = gather(claim, roles(claim))
    # What holds by construction stays in the claim, inert, so that its symbols get values and shapes.
    kept = [node("or", node("true"), a) if is_met(a, facts.roles) else a for a in claim.assumptions]
    implied = [condition for condition in _implied(claim, facts) if condition.free]

    def draw(point: Point) -> None:
        if facts.unmet:
            raise Unsupported(facts.unmet)
        point.models[Space] = Space(Variables(facts, point), point)
        for name in sorted(facts.roles.varying):
            point.values[name] = facts.roles.definitions.get(name) or varying(name)

    def definite(term: Term) -> Term:
        """Here ∫ p(x) dx is over all values."""
        marginalises = term.op == "antiderivative" and term.args[0].name in {
            *facts.roles.varying,
            *facts.supports,
        }
        return Term("integral_over", term.args, "", term.start, term.end) if marginalises else term

    return Models(
        Claim(rewrite(claim.relation, definite), tuple(dict.fromkeys(kept + implied))),
        _OPERATORS,
        frozenset(),
        draw,
        _sizes(claim, facts),
        lambda point: describe(point.models[Space]),
    )


def _implied(claim: Claim, facts: Facts) -> Iterator[Term]:
    """Parameters are in range, and the points at which densities are taken lie in their supports."""
    parts = [part for term in (claim.relation, *claim.assumptions) for part in walk(term)]
    uses = [part.args for part in parts if part.op == "density"]
    uses += [(part.args[1], split(part.args[0])[0]) for part in parts if part.op == "sim"]
    uses += [
        (law, sym(name)) for law, at in uses for name, of in facts.roles.values_of.items() if of == at.name
    ]
    uses += [(part, ZERO) for part in parts if part.op == "distribution" and all(part != u for u, _ in uses)]
    for distribution, at in uses:
        if (law := law_of(distribution)) is None:
            continue
        if law.family.joint:
            # Whether this is a variance or a matrix is not known yet; σ in σ² is a standard deviation.
            spread = law.arguments[1]
            if spread.op == "pow" and spread.args[1] == TWO and root(spread.args[0]).op == "sym":
                yield node("gt", spread.args[0], ZERO)
            yield from law.domain(at)[1:]
        else:
            yield from law.domain(at)
        if root(at).op == "sym" and root(at).name in claim.relation.free:
            yield from law.contains(at)


def _sizes(claim: Claim, facts: Facts) -> frozenset[str]:
    """Outcomes multiply with the length of a family and the number of trials, so these stay small."""
    limits = [last for name, last in facts.lengths.items() if name in facts.roles.varying]
    for statement in facts.laws:
        if (law := law_of(statement.value)) is not None and law.finite and law.support[0] == ZERO:
            limits += items(law.support[1])
    return frozenset([limit.name for limit in limits if limit.op == "sym"])


def _in_space(function: Callable[[Term, Space], Value]) -> Operator:
    return lambda term, point: function(term, point.models[Space])


def _by_definition(term: Term, space: Space) -> Value:
    unfolded = _unfolded(term, space.facts.argument, space.facts.base)
    if unfolded == term:
        raise Unsupported(f"`{term.op}` has the wrong number of operands")
    return space.point.value(unfolded)


_OPERATORS: dict[str, Operator] = {
    **dict.fromkeys(MOMENTS | INFORMATION, _in_space(_by_definition)),
    **dict.fromkeys(OVER_ALL_VALUES | {"integral"}, _in_space(over_values)),
    "expect": _in_space(expectation),
    "prob": _in_space(probability),
    "outcome": _in_space(lambda term, space: space.read(term.name)),
    "density": density,
    "size": size,
    "transpose": lambda term, point: getattr(value := point.value(term.args[0]), "T", value),
}
