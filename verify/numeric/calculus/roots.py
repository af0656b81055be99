"""The solutions of an equation that is not linear in its unknown."""

from __future__ import annotations

from flint import arb, ctx

from verify.core.terms import Term
from verify.numeric.calculus.curves import Curve, curve, written_out
from verify.numeric.calculus.zeros import zeros
from verify.numeric.evaluation.logic import FiniteSet
from verify.numeric.evaluation.points import Operator, Point
from verify.numeric.evaluation.polynomials import fraction
from verify.numeric.evaluation.values import Undefined, Unsupported, Value, ball, tidy, whole


def _enclosed(function: Curve, root: Value) -> Value | None:
    """A ball around an approximate root, in which the function changes sign."""
    middle = ball(root).mid()
    if function(middle) == 0:
        return tidy(middle)
    radius = (1 + abs(middle)) * arb(2) ** (40 - ctx.prec)
    if (function((middle - radius).mid()) * function((middle + radius).mid())).real < 0:
        return middle + arb(0, 2) * radius
    return None


def _solutions(term: Term, point: Point) -> list[Value]:
    unknown, gap, _ = term.args[0].args
    gap = written_out(gap, unknown.name, point)
    rounded: list[Term] = []
    if term.name == "C":
        parts = fraction(gap, unknown.name, point, rounded)
        if not parts or rounded:
            raise Unsupported("the complex solutions of an equation are not known")
        return [tidy(root) for root, _ in parts[0].complex_roots()]
    found = zeros(gap, unknown.name, point, most=6, farthest=True)
    if fraction(gap, unknown.name, point, rounded) and not rounded:
        return found
    function = curve(gap, unknown.name, point)
    return [root for near in found if (root := _enclosed(function, near)) is not None]


def _one_of(term: Term, point: Point) -> Value:
    roots, choice = map(point.value, term.args)
    if not roots:
        raise (
            Unsupported("complex solutions of an equation are not sampled") if point.complex else Undefined()
        )
    if term.name == "only" and len(roots) > 1:
        raise Unsupported("a function that takes a value twice has no inverse")
    return roots[whole(choice) % len(roots)]


OPERATORS: dict[str, Operator] = {
    "solutions": _solutions,
    "one_of": _one_of,
    "zeros_of": lambda term, point: FiniteSet(point.value(term.args[0])),
}
