"""Finite stand-ins for named distributions: the law itself, or a rule with its first moments."""

from __future__ import annotations

from dataclasses import replace

from flint import fmpq

from verify.core.terms import ZERO, node, num, sym
from verify.numeric.evaluation.values import Unsettled, sign, whole
from verify.numeric.probability import marginals
from verify.numeric.probability.facts import Statement
from verify.numeric.probability.marginals import Marginal
from verify.numeric.probability.variables import (
    LARGEST_SUPPORT,
    Atom,
    Measure,
    Variables,
    alike,
    shaped_like,
)

STEPS_PER_RULE = 60


def of_law(variables: Variables, atom: Atom, statement: Statement, measure: Measure) -> Marginal:
    law, value = variables.law(statement.value, atom), variables.point.value
    family, (degree, _) = law.family, measure.rule
    random = variables.point.random(f"{atom} {measure.rule}")
    variables.point.spend(STEPS_PER_RULE)
    for known, held in measure.known:
        if known == atom:
            return Marginal([held], [fmpq(1)], is_rule=True)
    with variables.indices(statement.subject, atom), variables.point.binding("#", variables.shape(atom)):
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
                marginals.with_moments(shaped_like(mean, variables.shape(atom)), variance, random),
                is_rule=True,
            )
        return marginals.rule([fmpq(1), mean, variance + mean**2], low, high, random)


def check_stated(
    variables: Variables, atom: Atom, law: Statement, mean: Statement | None, variance: Statement | None
) -> None:
    named = variables.law(law.value, atom)
    for stated, text in ((mean, named.family.mean), (variance, named.family.variance)):
        if stated:
            with variables.indices(law.subject, atom), variables.indices(stated.subject, atom):
                if not text or not alike(
                    variables.point.value(named.formula(text)), variables.point.value(stated.value)
                ):
                    raise Unsettled("a stated moment is not that of the stated distribution")
