"""Values of named densities, and integrals of them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from flint import fmpq

from verify.core.terms import Term, flattened, mul, node, rewrite, sym
from verify.numeric.evaluation.points import Point
from verify.numeric.evaluation.values import Unsupported, Value
from verify.numeric.matrices.matrices import Matrix
from verify.numeric.models import operators as evaluation
from verify.numeric.probability.laws import Law, law_of

VARIABLE = sym("#x")  # of the integrals that we set up ourselves


def density(term: Term, point: Point) -> Value:
    distribution, at = term.args
    law = law_of(distribution, isinstance(point.value(at), Matrix))
    if law is None:
        raise Unsupported("the distribution is not a known one")
    if not law.family.multivariate and not all(map(point.value, law.contains(at))):
        return fmpq(0)
    return point.value(law.density(at))


def size(term: Term, point: Point) -> Value:
    value = point.value(term.args[0])
    if not isinstance(value, Matrix):
        raise Unsupported("a distribution of vectors is applied to something else")
    return fmpq(
        max(value.shape)
        if 1 in value.shape and term.args[1].name == "1"
        else value.shape[int(term.args[1].name) - 1]
    )


def accumulate(
    law: Law, variable: Term, body: Term, point: Point, lows: Sequence[Term] = (), highs: Sequence[Term] = ()
) -> Value:
    """The sum or integral of `body` over the part of the support of `law` that lies within all the bounds."""

    def written_out(term: Term) -> Term:
        other = law_of(term.args[0]) if term.op == "density" and term.args[1] == variable else None
        return other.density(variable) if other and other.support == law.support else term

    def tightest(relation: str, bounds: Sequence[Term]) -> Term:
        return reduce(
            lambda one, other: one if point.value(node(relation, one, other)) else other,
            dict.fromkeys(bounds),
        )

    low, high = tightest("ge", [law.support[0], *lows]), tightest("le", [law.support[1], *highs])
    if point.value(node("gt", low, high)):
        return fmpq(0)
    op = "sum" if law.family.discrete else "integral"
    factors = flattened(rewrite(body, written_out), "mul")
    varying = [factor for factor in factors if variable.name in point.expand(factor).free]
    total = evaluation.OPERATORS[op](node(op, variable, mul(*varying), low, high), point)
    return point.value(mul(*[factor for factor in factors if factor not in varying])) * total
