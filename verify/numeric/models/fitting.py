"""Making unknown functions meet conditions at single points, such as `f(0) = 0` and `f'(a) = g'(a)`.

The function becomes a random model plus a few directions, each times an amount. The conditions are taken to
be linear in the amounts and are solved at each point; then they are checked, so one that is not linear costs
the point and nothing worse. The directions keep the function's traits: a convex one only gains a line.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from flint import fmpq

from verify.core.notations import CURVATURES, SLOPES
from verify.core.terms import ONE, Term, add, mul, node, sub, sym
from verify.numeric.assumptions.equations import HIDDEN, Rule, parameters
from verify.numeric.evaluation.points import Point
from verify.numeric.evaluation.values import Rejected, Value, ball, real
from verify.numeric.models.functions import Traits, is_shaped

_SIZED = frozenset({"lipschitz", "lipschitz_gradient", "strongly_convex", "limit"})  # scaling breaks these


@dataclass(frozen=True, slots=True)
class Fit:
    gaps: tuple[Term, ...]  # what has to vanish
    amounts: Mapping[str, int | None]  # each with the number that it must exceed, if any

    def solve(self, point: Point) -> None:
        """Gives the amounts their values. Raises `Rejected` if one comes out of bounds."""
        point.values.update(dict.fromkeys(self.amounts, fmpq(0)))
        start = [point.value(gap) for gap in self.gaps]
        columns = []
        for name in self.amounts:
            with point.binding(name, fmpq(1)):
                columns.append(
                    [point.value(gap) - before for gap, before in zip(self.gaps, start, strict=True)]
                )
        rows = [list(row) for row in zip(*columns, [-value for value in start], strict=True)]
        for (name, least), amount in zip(self.amounts.items(), _solution(rows), strict=True):
            if least is not None and not (amount == 0 or real(amount) > least):
                raise Rejected()
            point.values[name] = amount


def _solution(rows: list[list[Value]]) -> list[Value]:
    """Gauss-Jordan elimination of an augmented matrix. An unknown that is not needed is 0."""
    pivots: dict[int, list[Value]] = {}
    count = len(rows[0]) - 1
    for column in range(count):
        place = next((at for at, row in enumerate(rows) if abs(ball(row[column])) > 0), None)
        if place is None:
            continue
        chosen = rows.pop(place)
        chosen = [entry / chosen[column] for entry in chosen]
        for row in (*rows, *pivots.values()):
            factor = row[column]
            row[:] = [entry - factor * other for entry, other in zip(row, chosen, strict=True)]
        pivots[column] = chosen
    return [pivots[column][-1] if column in pivots else fmpq(0) for column in range(count)]


def fitted(
    conditions: Sequence[Term], arities: Mapping[str, int], traits: Mapping[str, Traits]
) -> tuple[dict[str, Rule], Fit]:
    """A rule for each of the functions in `arities`, and how to find the amounts in those rules."""
    rules: dict[str, Rule] = {}
    amounts: dict[str, int | None] = {}
    for name, arity in arities.items():
        variables = [sym(each) for each in parameters(arity)]
        # Every further mark gives another model with the same traits.
        base, *others = [
            node("call", sym(HIDDEN * (1 + k) + name), *variables) for k in range(len(conditions) + 1)
        ]
        terms = [base]
        for direction, least in _directions(base, others, traits.get(name, {})):
            amount = f"{HIDDEN}amount {len(amounts)}"
            amounts[amount] = least
            terms.append(mul(sym(amount), direction))
        rules[name] = Rule(parameters(arity), add(*terms))
    return rules, Fit(tuple([sub(*condition.args) for condition in conditions]), amounts)


def _directions(base: Term, others: Sequence[Term], traits: Traits) -> list[tuple[Term, int | None]]:
    """What may be added to a function without costing it a trait, each with the bound on its amount."""
    scaling: list[tuple[Term, int | None]] = [(base, -1)] if _SIZED.isdisjoint(traits) else []
    if "positive" in traits:
        return scaling + [(other, 0) for other in others if scaling]
    if is_shaped(traits) or "minimised_at" in traits:
        tilts = not CURVATURES.isdisjoint(traits) and (SLOPES | {"minimised_at", "even"}).isdisjoint(traits)
        lines = [(direction, None) for direction in (ONE, *base.args[1:]) if direction is ONE or tilts]
        return [*lines, *scaling, *[(other, 0) for other in others if scaling]]
    return [(other if "limit" not in traits else sub(other, base), None) for other in others]
