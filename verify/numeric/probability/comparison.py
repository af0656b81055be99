"""Distributions as values, compared by their parameters or their first moments."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from verify.core.terms import Term, node, num
from verify.numeric.evaluation.points import Point
from verify.numeric.evaluation.values import Undefined, Unsettled, Unsupported, Value, show, sign
from verify.numeric.matrices.matrices import Matrix
from verify.numeric.probability.laws import law_of
from verify.numeric.probability.marginals import NotANumber

_NAMES = ("mean", "variance", "third moment")
_THIRD = num(3)


@dataclass(frozen=True)
class Summary(NotANumber):
    """Numbers that describe a distribution."""

    names: Sequence[str]
    values: Sequence[Value]

    def pairs(self, other: Value) -> Sequence[tuple[Value, Value]] | None:
        if not isinstance(other, Summary) or other.names != self.names:
            raise Unsupported("a distribution is compared with something else")
        return list(zip(self.values, other.values, strict=False))

    def show(self, digits: int) -> str:
        return ", ".join(
            f"{name} {show(value, digits)}" for name, value in zip(self.names, self.values, strict=False)
        )


def as_equation(sim: Term) -> Term:
    """`X ~ D` as an equation. Each side keeps the whole statement, from which shapes are inferred."""
    return Term(
        "eq",
        (Term("law", (node("sim", *sim.args),), "actual"), Term("law", (node("sim", *sim.args),), "stated")),
        "",
        sim.start,
        sim.end,
    )


def parameters(term: Term, point: Point) -> Value:
    law = law_of(term)
    if law is None:
        raise Unsupported("the distribution is not a known one")
    names = [f"{law.family.words.split()[0]} parameter {k + 1}:" for k in range(len(law.arguments))]
    return Summary(names, list(map(point.value, law.arguments)))


def moments(term: Term, point: Point) -> Value:
    if term.args[0].op != "sim":
        raise Unsupported("this is not a statement of a distribution")
    subject, distribution = term.args[0].args
    mean = point.value(node("expect", subject))
    law = law_of(distribution, isinstance(mean, Matrix))
    if law is None or not law.family.variance:
        raise Unsupported("the moments of this distribution are not in the table")
    family = law.family
    if sign(point.value(law.formula(family.moments_below)) - 2) <= 0:
        raise Undefined()
    if term.name == "stated":
        terms = [law.formula(family.mean, subject), law.formula(family.variance, subject)]
    else:
        terms = [
            node("expect", subject),
            node("var", node("vec", subject) if isinstance(mean, Matrix) else subject),
        ]
    values = list(map(point.value, terms))
    if isinstance(mean, Matrix) and not isinstance(values[1], Matrix):
        values[1] *= Matrix.identity(len(mean.entries))
    if family.moment and family.moments_below == r"\infty":
        third = (
            law.formula(family.moment, m=_THIRD)
            if term.name == "stated"
            else node("expect", node("pow", subject, _THIRD))
        )
        with suppress(Unsettled):
            values.append(point.value(third))
    return Summary(_NAMES, values)
