"""Limits, evaluation bars and orders of growth: from values that lie extremely close to the point.

The body is evaluated in ball arithmetic at rows of ever smaller distances, such as 2^-100 and 2^-200, with as
much precision as the cancellation takes. Values that agree are the limit, and values that keep growing give
an infinity. A body too costly for that is extrapolated from modest distances. The result is an estimate,
never a proof.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from flint import acb, arb, ctx, fmpq

from verify.core.terms import ZERO, Term, add, node, size, walk
from verify.elaborate.defaults import is_counter
from verify.numeric.calculus.acceleration import error_of, levin
from verify.numeric.calculus.curves import is_costly, number
from verify.numeric.evaluation.comparison import agreement, order
from verify.numeric.evaluation.points import DEEP_BITS, Operator, Point
from verify.numeric.evaluation.values import (
    INFINITY,
    Divergent,
    Imprecise,
    NoValue,
    Structure,
    Undefined,
    Unsettled,
    Unsupported,
    Value,
    blur,
    is_infinite,
)

_ELEMENTARY = frozenset(
    {"", "exp", "log", "sqrt", "root", "abs", "sin", "cos", "tan", "atan", "tanh", "sinh", "cosh"}
)
_REMOTE = 1 << 120


class _Approach:
    """The values of a body as its variable nears a target from one side."""

    def __init__(self, name: str, body: Term, target: Term, side: int, point: Point) -> None:
        self.name, self.body, self.target, self.side, self.point = name, body, target, side, point
        self.endless = is_infinite(point.value(target))
        self.weight = 4 + size(body) // 3
        self.stretch = 5 if point.second_opinion else 4

    def at(self, closeness: Value, precision: int, bits: int = 0) -> Value:
        """The value at distance 1 / closeness, with the precision that it takes to get so many bits."""
        point, value = self.point, arb.nan()
        point.spend(self.weight * (1 + precision // 1000))
        for attempt in range(3 if type(closeness) is fmpq else 1):
            with point.sharpened(precision * 3**attempt):
                x = (
                    self.side * closeness
                    if self.endless
                    else point.value(self.target) + self.side / closeness
                )
                with point.binding(self.name, x), suppress(Imprecise):
                    value = number(point.value(self.body))
            if is_infinite(value) or _is_narrow(value, bits or point.bits * 3 // 4):
                return value
        if _is_narrow(value, point.bits // 2):
            return value
        raise Imprecise("a value near a limit could not be computed")

    def row(self, scale: int, count: int = 2) -> list[Value]:
        """Values at distances of about 2^-scale, closer and closer."""
        point = self.point
        if scale >= _REMOTE:
            return [self.at(arb(2) ** (scale * self.stretch) * (3 + k), 512) for k in range(count)]
        scale = scale * self.stretch // 4
        whole = self.endless and point.models.get("whole", {}).get(self.name, is_counter(self.name))
        # No period should see the same phase twice.
        places = [((137 + 53 * k) << scale) // 107 + k + scale // 40 for k in range(count)]
        places = [place - place % 6 + (k + scale // 20) % 6 for k, place in enumerate(places)]
        shift = fmpq(0) if whole else fmpq(381966, 1000003)
        return [
            self.at(place + shift * (k + 1), max(ctx.prec, 3 * scale + 2 * point.bits))
            for k, place in enumerate(places)
        ]

    def _settled(self, values: Sequence[Value]) -> Value | None:
        if all(map(is_infinite, values)):
            return values[-1]
        if any(map(is_infinite, values)):
            raise Unsettled("a limit could not be estimated")
        early, late = (max(abs(v - values[-1]).upper() for v in part) for part in (values[:2], values[2:]))
        noise = 4 * max(value.rad() for value in values)
        goal = arb(2) ** (-self.point.bits * 3 // 4) * (1 + abs(values[-1]))
        fading = abs(values[-1] - values[3]) <= abs(values[1] - values[3]) + noise
        return blur(values[-1], 4 * late) if late < goal + noise and fading and early.is_finite() else None

    def _remote(self) -> list[Value] | None:
        """Values at distances like 2^-(2^120), where even logarithms have settled."""
        if not (self.endless or self.point.value(self.target) == 0):
            return None
        if any(
            part.op == "call" or (part.op == "fn" and part.name not in _ELEMENTARY)
            for part in walk(self.body)
        ):
            return None
        try:
            return [value for scale in (1, 4, 16) for value in self.row(_REMOTE * scale)]
        except NoValue:
            return None

    def _closer(self) -> list[Value]:
        """One more value, far closer, if the body is cheap and has a floor or a long number; else none."""
        survey = self.point.unknowns and self.point.unknowns.solutions.survey
        if survey and (survey.numbers or "floor" in survey.features) and not is_costly(self.body):
            with suppress(NoValue):
                return self.row(1000, 1)
        return []

    def closely(self) -> Value:
        remote = self._remote()
        for scales in ((40, 80, 120), (250, 500, 750)):
            rows = [self.row(scale) for scale in scales]
            value = self._settled([v for row in rows for v in row])
            if value is not None and all(
                agreement(value, v) is not None for v in (remote or self._closer())[-1:]
            ):
                return value
        first, last = self.row(40, 9), self.row(750, 9)
        values = [v for row in rows for v in row]
        if not (_is_monotone(first) and _is_monotone(last)):
            if (infinity := _runs_off([first, last], 1000)) is not None:
                return infinity
            if _spread(last) > 0.6 * _spread(first):
                raise Divergent()
            raise Unsettled("a limit is approached too slowly")
        if remote is not None and (value := self._settled(remote)) is not None:
            return value
        values = remote or values
        if _is_monotone(values):
            a, b, c = (abs(value) for value in values[1::2])
            steady = (
                c - b > (b - a) / 2 > 0 if remote else c - b > (b - a) * 0.99 > 0 and _keeps_growing(a, b, c)
            )
            if steady and (infinity := _runs_off([values[:2], values[4:]], 1)) is not None:
                return infinity
        elif remote and _spread(remote) > _spread(values) * 0.3:
            raise Divergent()
        raise Unsettled("a limit is approached too slowly")

    def by_extrapolation(self) -> Value:
        """From modest distances, for bodies whose cost grows as the limit nears."""
        point, step = self.point, 2 * self.stretch - 5
        bits = 0 if any(part.op == "integral" for part in walk(self.body)) else 3 * point.bits
        count = 8 + point.bits // 3
        values = [self.at(fmpq(step * n), max(ctx.prec, 5 * point.bits), bits) for n in range(3, count + 4)]
        with point.sharpened(5 * point.bits):
            value = self._settled(values[-11::2]) if self._settled(values[-6:]) is not None else None
            value = levin(values, 4) if value is None else value
        if value is None or not error_of(value) < 1e-10:
            raise Unsettled("a limit could not be extrapolated")
        return value

    def limit(self) -> Value:
        self.point.estimated = True
        try:
            return self.closely()
        except Unsettled as failure:
            if isinstance(failure, Unsupported):
                raise
        return self.by_extrapolation()


def _is_narrow(value: Value, bits: int) -> bool:
    return bool(value.is_finite() and value.rad() <= arb(2) ** -bits * (1 + abs(value.mid())))


def _is_monotone(values: Sequence[Value]) -> bool:
    steps = [(b - a).real for a, b in pairwise(values)]
    return not any(step > 0 for step in steps) or not any(step < 0 for step in steps)


def _keeps_growing(a: arb, b: arb, c: arb) -> bool:
    """Whether sizes at distances d, d² and d³ grow at least like a power of a logarithm."""
    return bool((c / b).log() >= (b / a).log() * math.log(1.5, 2) - 0.1)


def _spread(values: Sequence[Value]) -> arb:
    return max(abs(a - b).mid() for a in values for b in values)


def _runs_off(rows: Sequence[Sequence[Value]], factor: int) -> arb | None:
    """The infinity that the values head for, if the later row is that much larger throughout."""
    early, late = rows
    if not min(abs(v).mid() for v in late) > factor * max(abs(v).mid() for v in early):
        return None
    if acb not in map(type, late):
        for side in (1, -1):
            if all(side * value > 0 for value in late):
                return side * INFINITY
    raise Divergent()


def _as_improper(name: str, body: Term, target: Term) -> Term | None:
    """The body at the target, if the variable is only an end of a multiple of a sum or integral."""
    moving = [place for place, arg in enumerate(body.args) if name in arg.free]
    if len(moving) != 1:
        return None
    (place,) = moving
    if body.op in ("sum", "prod", "integral"):
        new = target if place > 1 and body.args[place].op == "sym" else None
    else:
        new = _as_improper(name, body.args[place], target) if body.op in ("mul", "neg") else None
    return new and body.with_args((*body.args[:place], new, *body.args[place + 1 :]))


def _runs_through_unknowns(term: Term, moving: frozenset[str]) -> bool:
    if term.op == "index" and any(moving & subscript.free for subscript in term.args[1:]):
        return True
    if term.op in ("sum", "prod") and any(moving & end.free for end in term.args[2:]):
        moving |= term.args[0].free
    return any(_runs_through_unknowns(arg, moving) for arg in term.args if moving & arg.free)


def limit(name: str, body: Term, target: Term, sides: Sequence[int], point: Point) -> Value:
    if point.bits >= DEEP_BITS:
        raise Unsettled("a limit is not computed to so many digits")
    target = point.close(target) if name in target.free else target
    place = point.value(target)
    if isinstance(place, Structure):
        raise Unsupported("a limit is taken at something that is not a number")
    with point.binding(name, fmpq(0)):
        body = point.expand(body)
    if _runs_through_unknowns(body, frozenset({name})):
        raise Unsupported("a limit over the entries of an unknown sequence cannot be sampled")
    if is_infinite(place):
        sides = (1 if place > 0 else -1,)
    if len(sides) == 1 and (improper := _as_improper(name, body, target)):
        return point.value(improper)
    if len(sides) == 1 and body.op == "add":
        for k, part in enumerate(body.args):
            with suppress(NoValue):
                if (improper := _as_improper(name, part, target)) and not is_infinite(
                    value := point.value(improper)
                ):
                    return value + limit(name, add(*body.args[:k], *body.args[k + 1 :]), target, sides, point)
    values, undefined = [], Undefined()
    for side in sides:
        try:
            values.append(_Approach(name, body, target, side, point).limit())
        except Divergent:
            raise
        except Undefined as failure:
            undefined = failure  # at an end of its domain a function has one side only
    if not values:
        raise undefined
    if agreement(values[0], values[-1]) is None:
        raise Divergent()
    return values[0] if is_infinite(values[0]) else blur(values[0], values[0].mid() - values[-1].mid())


def _limit(term: Term, point: Point) -> Value:
    variable, body, target = term.args
    if variable.op != "sym":
        raise Unsupported("a limit in several variables is not evaluated")
    return limit(variable.name, body, target, {"+": (1,), "-": (-1,)}.get(term.name, (1, -1)), point)


def _at(term: Term, point: Point) -> Value:
    variable, body, place = term.args
    with point.binding(point.key(variable), point.value(place)):
        return point.value(body)


def _at_or_near(term: Term, point: Point) -> Value:
    """The value of an `at` term. A derivative at a removable singularity takes its limit there."""
    try:
        return _at(term, point)
    except Undefined as failure:
        variable, body, place = term.args
        if body.op != "derivative" or variable.op != "sym":
            raise
        try:
            value = limit(variable.name, body, place, (1, -1), point)
        except Undefined:
            raise failure from None
        if is_infinite(value):
            raise
        return value


def _between(term: Term, point: Point) -> Value:
    variable, body, *ends = term.args
    values = []
    for end, other in (ends, ends[::-1]):
        try:
            value = None if is_infinite(point.value(end)) else _at(node("at", variable, body, end), point)
        except (Undefined, Imprecise):
            value = None
        if value is None or (type(value) in (arb, acb) and not value.is_finite()):
            inward = order(point.value(other), point.value(end)) if not point.complex else 1
            value = limit(variable.name, body, end, (inward,), point)
        values.append(value)
    return values[1] + -values[0]


def _excess(term: Term, point: Point) -> Value:
    """0 if a remainder is of the stated order, and else how large its ratio to that order becomes."""
    variable, ratio, share, *targets = term.args
    point.estimated = True

    waves = any(
        part.name in ("sin", "cos", "tan", "floor") or part.op == "cases" for part in walk(ratio)
    ) or is_counter(variable.name)

    def trend(body: Term, target: Term) -> tuple[arb, arb]:
        approach = _Approach(variable.name, body, target, 1, point)
        early, late = (
            max(abs(value).upper() for value in approach.row(scale, 4 if waves else 1))
            for scale in ((6, 24) if is_costly(body) else (30, 100))
        )
        return early, late

    def is_smallest(target: Term) -> bool:
        try:
            early, late = trend(share, target)
        except NoValue:
            return False
        return bool(late < early / 2)

    # An expansion is about the place where its error term is the smallest of its terms.
    if len(targets) > 1 and share != ZERO:
        targets = list(filter(is_smallest, targets)) or targets
    worst = []
    for target in targets:
        early, late = trend(ratio, target)
        if late < 1e-15 or late <= early * (2 if term.name == "O" else 0.4):
            return fmpq(0)
        worst.append(INFINITY if late > early * 2 else blur(late, late / 1000))
    return worst[0]


OPERATORS: dict[str, Operator] = {"limit": _limit, "at": _at_or_near, "between": _between, "excess": _excess}
