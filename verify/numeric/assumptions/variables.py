"""What the assumptions say about one variable, and drawing a value that meets it."""

from __future__ import annotations

import math
from random import Random
from typing import NamedTuple

from flint import acb, fmpq

from verify.core.terms import ONE, ORDERINGS, ZERO, Term, add, const, fn, mul, neg, node, sub
from verify.numeric.assumptions.equations import split_linear
from verify.numeric.assumptions.ranges import BLEND, ENDS, End, Style, pick_integer, pick_real, whole_ends
from verify.numeric.evaluation.points import Point
from verify.numeric.evaluation.values import Rejected, Value, as_term, is_infinite, rational, real, sign, tidy

PARTS = ("re", "im", "abs")
_EXACT_STYLES = frozenset({*ENDS, Style.SPECIAL, Style.SIMPLE, Style.WHOLE})
_MARGIN = fmpq(1, 1 << 30)


class Bound(NamedTuple):
    """slope * (x - edge) < 0, where x is the variable or, for a complex one, the named part of it."""

    edge: Term
    slope: Term | int
    closed: bool
    part: str = ""
    subscripts: tuple[Term, ...] = ()  # of a family's entry, as the assumption writes them


def _bound(relation: Term, target: Term) -> Bound | None:
    small, large = relation.args if relation.op in ("lt", "le") else relation.args[::-1]
    closed = relation.op in ("le", "ge")
    for side, other, slope in ((small, large, 1), (large, small, -1)):
        if side == target and target.free - other.free:
            return Bound(other, slope, closed)
    line = split_linear(sub(small, large), target) if target.op != "fn" else None
    return (
        None
        if line is None or line[0] == ZERO
        else Bound(node("div", neg(line[1]), line[0]), line[0], closed)
    )


class Variable:
    """A scalar, or the entries of a family."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.kind = ""  # "Z", "R" or "C"
        self.least: int | None = None  # applies where no lower bound is stated
        self.is_natural = False  # and so perhaps meant to include 0
        self.is_count = False
        self.headroom = 140  # the most by which a count is made to exceed its least value
        self.is_size = False
        self.choices: Term | None = None
        self.bounds: list[Bound] = []
        self.bounding: list[Term] = []  # the assumptions that the bounds stand for
        self.checks: list[Term] = []  # the others that can be judged once it has its value
        self._ends: dict[str, tuple[End | None, End | None]] = {}  # where they are the same at every point

    def restrict(self, assumption: Term, target: Term) -> bool:
        """Takes in an assumption about `target`; returns whether every value drawn will now meet it."""
        if assumption.op == "in" and assumption.args[0] == target and assumption.args[1].op == "finite_set":
            self.choices = assumption.args[1]
        if assumption.op not in ORDERINGS:
            return False
        subscripts = target.args[1:]
        if self.kind == "C":
            found = [(part, _bound(assumption, fn(part, target))) for part in PARTS]
            self.bounds += [
                bound._replace(part=part, subscripts=subscripts) for part, bound in found if bound
            ]
            return False
        small, large = assumption.args if assumption.op in ("lt", "le") else assumption.args[::-1]
        sides = [small]
        if small.op == "fn" and small.name == "abs" and self.name in small.free:
            sides = [small.args[0], neg(small.args[0])]
        bounds = [_bound(node("le" if assumption.op[1] == "e" else "lt", s, large), target) for s in sides]
        if not all(bounds):
            return False
        self.bounds += [bound._replace(subscripts=subscripts) for bound in bounds if bound]
        return True

    def ends(
        self, point: Point, part: str = "", indices: tuple[Value, ...] = ()
    ) -> tuple[End | None, End | None]:
        if part in self._ends:
            return self._ends[part]
        low = high = None
        for bound in (bounds := [bound for bound in self.bounds if bound.part == part]):
            upper, end = _end(bound, point) if not bound.subscripts else _entry_end(bound, point, indices)
            if end is None:
                continue
            if upper and (high is None or (end.inner, end.closed) < (high.inner, high.closed)):
                high = end
            elif not upper and (low is None or (end.inner, not end.closed) > (low.inner, not low.closed)):
                low = end
        if not any(bound.edge.free or bound.subscripts or isinstance(bound.slope, Term) for bound in bounds):
            self._ends[part] = low, high
        return low, high

    def whole_ends(self, point: Point, indices: tuple[Value, ...] = ()) -> tuple[int | None, int | None]:
        low, high = whole_ends(*self.ends(point, "", indices))
        if self.least is not None and (low is None or (self.is_size and low < self.least)):
            low = self.least if high is None else min(self.least, max(high, 0))
        if self.least is not None and low is not None:
            low = max(low, 0)
        return low, high

    def draw(self, style: Style, random: Random, point: Point, indices: tuple[Value, ...] = ()) -> Value:
        if style is Style.ANY:
            style = random.choice(BLEND)
        if self.choices:
            return point.close(random.choice(self.choices.args))
        if self.kind == "Z":
            return fmpq(self._integer(style, random, *self.whole_ends(point, indices)))
        if self.kind == "C":
            return self._complex(style, random, point, indices)
        return pick_real(style, random, *self.ends(point, "", indices))

    def _integer(self, style: Style, random: Random, low: int | None, high: int | None) -> int:
        if self.is_size:
            spans = {Style.SIMPLE: (1, 3), Style.LOWEST: (1, 1), Style.UNIT: (2, 4)}
            first, last = spans.get(style, (2, 5))
            shift = max(0, (low or 0) - first)
            return min(random.randint(first + shift, max(first + shift, last)), high or 1 << 30)
        value = pick_integer(style, random, low, high)
        least = max(low or 0, 1)
        if self.is_count and value > least + self.headroom:
            return least + self.headroom - value % (1 + self.headroom // 2)
        return value

    def _complex(self, style: Style, random: Random, point: Point, indices: tuple[Value, ...]) -> Value:
        inner, outer = self.ends(point, "abs", indices)
        exact = style in _EXACT_STYLES
        if outer:
            radius = pick_real(style, random, inner or End(fmpq(0), True), outer)
            if exact or isinstance(radius, Term) or radius == outer.inner:
                return mul(as_term(radius), random.choice(AXES) if exact else _rational_direction(random))
            angle = random.uniform(-math.pi, math.pi)
            return acb(float(radius) * math.cos(angle), float(radius) * math.sin(angle))
        x = pick_real(style, random, *self.ends(point, "re", indices))
        y = pick_real(
            style if exact else random.choice((style, Style.MIXED)), random, *self.ends(point, "im", indices)
        )
        if not (isinstance(x, Term) or isinstance(y, Term)):
            value = acb(x, y if exact or random.random() < 0.5 or self.bounds else -y)
            if value.is_exact():
                return x if y == 0 else value
        return add(as_term(x), mul(as_term(y), const("i")))


_I = const("i")
AXES = (ONE, neg(ONE), _I, neg(_I))


def _rational_direction(random: Random) -> Term:
    t = fmpq(random.randrange(-99, 99), 37)
    return add(as_term((1 - t * t) / (1 + t * t)), mul(as_term(2 * t / (1 + t * t)), _I))


def _end(bound: Bound, point: Point) -> tuple[bool, End | None]:
    slope = bound.slope if isinstance(bound.slope, int) else sign(point.value(bound.slope))
    edge = tidy(real(point.value(bound.edge)))
    if type(edge) is fmpq:
        return slope > 0, End(edge, bound.closed)
    if is_infinite(edge):
        if (edge > 0) != (slope > 0):
            raise Rejected()
        return slope > 0, None
    near = rational(edge)
    step = _MARGIN if abs(near) > 1000 * _MARGIN else abs(near) * _MARGIN or _MARGIN
    inner = step * ((near / step).floor() - 1 if slope > 0 else (near / step).ceil() + 1)
    return slope > 0, End(inner, bound.closed, point.close(bound.edge) if bound.closed else None)


def _entry_end(bound: Bound, point: Point, indices: tuple[Value, ...]) -> tuple[bool, End | None]:
    if len(indices) != len(bound.subscripts):
        return False, None
    with point.bindings({each.name: at for each, at in zip(bound.subscripts, indices, strict=True)}):
        return _end(bound, point)
