"""Where to look for a counterexample. The points depend on what the claim is made of."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from flint import acb, fmpq

from verify.core.terms import TWO, ZERO, Term, const, mul, neg, node, num, sub, sym
from verify.functions import FUNCTIONS, TRIGONOMETRIC
from verify.numeric.assumptions.equations import ROOT_CHOICE, split_linear, zero_of
from verify.numeric.assumptions.ranges import ENDS, Style
from verify.numeric.assumptions.variables import AXES, Variable
from verify.numeric.calculus.zeros import around, closed_form, landmarks, switches
from verify.numeric.evaluation.comparison import SIGNS
from verify.numeric.evaluation.points import Point
from verify.numeric.evaluation.values import NoValue, Value, as_term
from verify.numeric.models.functions import is_shaped
from verify.numeric.models.space import Space

Plan = tuple[Style, dict[str, Value]]

COSTLY = frozenset({"integral", "integral_over", "limit", "inf", "excess", "distribution", "roots"})
_ROUGH_ROWS = {row.name for row in FUNCTIONS.values() if not row.smooth} - {"re", "im", "conjugate"}
KINKS = frozenset(_ROUGH_ROWS | {"cases", "indicator"})
_CUTS = {row.name for row in FUNCTIONS.values() if row.cut} | {"fractional power"}
_REGIONAL = (KINKS | _CUTS | {"max_over", "min_over", "argmax", "argmin"}) - {"log"}
# Whatever can make an identity hold in one region and fail in another.
_BRANCHING = _REGIONAL | {"log", "limit", "integral", "inf", "finite_set", "alternatives"}

GENERIC = (Style.UNIT, Style.MIXED, Style.POSITIVE, Style.NEGATIVE)
WIDE = (Style.HIGH, Style.LOW)
EXTREME = (Style.FAR_HIGH, Style.FAR_LOW, Style.TINY)
FALLBACK = (*WIDE, Style.WHOLE, *EXTREME, *[Style.ANY, Style.MIXED, Style.UNIT, Style.WHOLE] * 6)
_PI = const("pi")
_SPECIAL_REALS = tuple(map(fmpq, (0, 1, -1)))
_SPECIAL_ANGLES = (node("div", _PI, num(2)), _PI, neg(_PI), neg(node("div", _PI, num(2))))
_SPECIAL_COMPLEX = (
    fmpq(-2),
    fmpq(-1, 2),
    fmpq(2),
    acb(0, 2),
    acb(0, -2),
    acb(0, 0.5),
    acb(0, 1),
    acb(0, -1),
    acb(-3, -9),
    acb(9, 3),
    mul(_PI, const("i")),
)
_JUMPS = frozenset({"sign", "heaviside", "cases", "indicator"})


def is_rough(space: Space) -> bool:
    """Whether holding at a few generic points says too little about the others."""
    return (
        any(models.rough for models in space.models)
        or space.relation.op not in ("eq", "approx", "propto")
        or not space.survey.features.isdisjoint(_BRANCHING)
    )


def has_extreme_models(space: Space) -> bool:
    """Whether it has a function that is convex, smooth, monotone or the like."""
    return any(is_shaped(space.traits[name]) for name in space.relevant & space.traits.keys())


def styles(space: Space, thorough: bool) -> list[Style]:
    features, free = space.survey.features, space.free
    whole = any(variable.kind == "Z" for variable in free)
    bounded = any(v.bounds for v in (*free, *space.families.values()))
    costly = not features.isdisjoint(COSTLY)
    if space.relation.op == "propto":
        return list(GENERIC)
    if has_extreme_models(space) and not costly:
        rounds = [Style.MIXED, Style.SIMPLE, Style.ANY, Style.MIXED, Style.HIGHEST] * (8 if thorough else 2)
        return [*GENERIC, *WIDE, *ENDS, *rounds]
    if not thorough:
        return [*GENERIC[: 1 if costly else 2], *ENDS[: whole + 2 * bounded]]
    if space.survey.nested_integrals:
        return [*GENERIC[:1], *GENERIC[2:]]
    if space.models:
        some = [*GENERIC, Style.LOWEST, Style.HIGH]
        return (
            some
            if costly or not is_rough(space)
            else [*some, *GENERIC, *[Style.SIMPLE] * 8, *[Style.ANY] * 8]
        )
    if costly:
        return [*GENERIC, *ENDS[: 2 * (whole or bounded)], *WIDE]
    if not is_rough(space):
        closed = any(bound.closed for v in free if v.kind != "Z" for bound in v.bounds)
        if whole:
            return [*GENERIC[1:], *ENDS[not closed :], *WIDE]
        return [*GENERIC[:3], *ENDS[: 2 * closed]]
    size = len(free) + 3 * len(space.families) + 2 * len(space.survey.functions)
    more = [Style.EQUAL, *[Style.MIXED, Style.ANY, Style.ANY] * min(3 * size - 3, 10)] if size > 1 else []
    if space.relation.op == "eq" and features.isdisjoint(KINKS):
        more = more[: 3 * size]
    return [*GENERIC, *WIDE, *EXTREME, *ENDS[: 2 * (whole or bounded)], *more]


def whole_range(variable: Variable, point: Point, most: int) -> tuple[list[int], bool]:
    """The smallest values of an integer, and whether they are all that it has."""
    low, high = variable.whole_ends(point)
    if low is not None and high is not None and high - low < most:
        return list(range(low, high + 1)), True
    if low is not None and low > -most // 3:
        return list(range(low, low + most)), False
    if high is not None and high < most // 3:
        return list(range(high, high - most, -1)), False
    return sorted(range(-(most // 2), most - most // 2), key=abs), False


def _combinations(
    fixed: dict[str, Value], rest: list[Variable], point: Point, each: int
) -> Iterator[dict[str, Value]]:
    """The range of one integer may depend on those before it."""
    if not rest:
        yield fixed
        return
    point.values.update(fixed)
    try:
        values, _ = whole_range(rest[0], point, each)
    except NoValue:
        return
    for value in values:
        yield from _combinations({**fixed, rest[0].name: fmpq(value)}, rest[1:], point, each)


def small_integers(space: Space, point: Point, most: int, styles: tuple[Style, ...] = ()) -> Iterator[Plan]:
    whole = [v for v in space.free if v.kind == "Z" and not v.choices]
    if not whole:
        return
    each = max(2, round(most ** (1 / len(whole))))
    saved = dict(point.values)
    found = list(islice(_combinations({}, whole, point, each), 2 * most))
    point.values.update(saved)
    yield from ((style, fixed) for k, fixed in enumerate(found) for style in styles or (GENERIC[k % 4],))


def _closed_ends(variable: Variable, point: Point) -> list[Value]:
    """Where all variables are at their ends together, a zero among them may hide what another does."""
    return [end.exact or end.inner for end in variable.ends(point) if end and end.closed]


def special_values(space: Space, point: Point) -> Iterator[Plan]:
    """Zero, ±1, right angles and points on branch cuts: for each variable alone, and for all together."""
    features = space.survey.features
    costly = not features.isdisjoint(COSTLY)
    reals = () if space.survey.nested_integrals else _SPECIAL_REALS
    if not costly and (not features.isdisjoint(TRIGONOMETRIC) or space.complex):
        reals += _SPECIAL_ANGLES[: 4 if space.relation.op != "eq" or not features.isdisjoint(KINKS) else 0]
    lists = {
        v.name: reals + (_SPECIAL_COMPLEX if v.kind == "C" and not costly else ())
        for v in space.free
        if v.kind != "Z" and not v.choices
    }
    lists |= {v.name: tuple(map(point.close, v.choices.args[:20])) for v in space.free if v.choices}
    for name, values in list(lists.items())[:5]:
        yield from ((Style.MIXED, {name: value}) for value in values)
    if len(lists) > 1 and not costly:
        for variable in [v for v in space.free if v.kind == "R" and v.bounds][:5]:
            yield from ((Style.MIXED, {variable.name: end}) for end in _closed_ends(variable, point))
        yield from ((Style.MIXED, dict.fromkeys(lists, value)) for value in reals[:3])
        for _ in range(12 if space.complex and not features.isdisjoint(_CUTS) else 3):
            yield Style.ANY, {name: space.random.choice(values) for name, values in lists.items()}
    if space.complex and not costly:
        yield from ((style, {}) for style in (*ENDS, *ENDS) if any(v.bounds for v in space.free))
        for variable in [v for v in space.free if v.kind == "C"][:5]:
            if (rim := variable.ends(point, "abs")[1]) and rim.closed:
                radius = rim.exact or as_term(rim.inner)
                yield from ((Style.MIXED, {variable.name: mul(radius, axis)}) for axis in AXES)


def _subject(space: Space, variable: Variable) -> Term:
    """All that has landmarks: the sides, the assumptions, and any relation but an equality."""
    relation = space.relation
    return node(
        "and",
        *((relation,) if relation.op in SIGNS and relation.op != "eq" else relation.args[:2]),
        *variable.checks,
    )


def across_landmarks(space: Space, point: Point, cells: int) -> Iterator[Plan]:
    """On every kink, pole and boundary along each variable, and between them. `cells` is for scanning."""
    drawn = point.unknowns.drawn
    jumps = space.relation.op in ("ne", "lt", "gt") or not space.survey.features.isdisjoint(_JUMPS)
    for variable in [v for v in space.free if v.name != ROOT_CHOICE][:4]:
        name, subject = variable.name, _subject(space, variable)
        earlier = dict(islice(drawn.items(), list(drawn).index(name) + 1))
        kept = {**earlier, **{n: v for n, v in drawn.items() if not _is_bounded_by(space, n, name)}}
        low, high = (end and end.inner for end in variable.ends(point))
        marks = landmarks(subject, name, point, low, high, cells, most=4)
        marks = sorted(
            sorted([m for m in marks if (low is None or m >= low) and (high is None or m <= high)], key=abs)[
                :10
            ]
        )
        if variable.kind == "Z":
            values = [fmpq(n) for mark in marks for n in (mark.ceil() - 1, mark.ceil(), mark.floor() + 1)]
        else:
            values = [mark if mark.height_bits() < 100 else closed_form(mark) for mark in marks]
            # The stretch between a mark and an end of the range may be very short.
            ends = [end for end in (low, high) if marks and end is not None]
            values += around(marks + ends, space.random)
            if jumps and not space.complex and any(type(value) is not fmpq for value in values):
                sharp = [
                    s for s, is_sharp in switches(subject, name).items() if is_sharp and s.free <= kept.keys()
                ]
                values += [zero_of(switch, sym(name), num(k)) for switch in sharp[:3] for k in range(3)]
        if variable.kind == "C":
            values += _on_the_cuts(subject, name, point)
        yield from ((Style.MIXED, {**kept, name: value}) for value in values if value is not None)


def on_all_landmarks(space: Space, point: Point) -> Iterator[Plan]:
    """Each variable in turn moved to a landmark, which leads to the bottom of a well."""
    reals = [variable for variable in space.free if variable.kind == "R"]
    for half in (0, 1):
        saved, fixed = dict(point.values), {}
        for variable in reals:
            if marks := landmarks(_subject(space, variable), variable.name, point, cells=0):
                fixed[variable.name] = point.values[variable.name] = marks[half * len(marks) // 2]
        point.values.update(saved)
        yield Style.MIXED, fixed


def thresholds(space: Space) -> Iterator[Plan]:
    """Integers just beyond the numbers that the claim mentions, and beyond their squares."""
    sizes = sorted(int(text) for text in space.survey.numbers if text.isdigit() and len(text) < 20)[-3:]
    for variable in [v for v in space.free if v.kind == "Z" and not v.is_size][:3]:
        for size in sizes:
            yield from ((Style.MIXED, {variable.name: fmpq(size + step)}) for step in (0, 1, size + 1))
            if space.families and space.relation.op != "eq":
                yield from ((Style.EQUAL, {variable.name: fmpq(n + 1)}) for n in (size, size * size))


def _on_the_cuts(term: Term, name: str, point: Point) -> Iterator[Term]:
    """Values of a complex variable that put each linear argument on the real or the imaginary axis."""
    for switch, sharp in switches(term, name).items():
        line = split_linear(switch, sym(name)) if sharp and switch.op != "sym" else None
        if line and line[0] != ZERO:
            for place in (num(-2), mul(TWO, const("i"))):
                yield point.close(node("div", sub(place, line[1]), line[0]))


def vast_values(space: Space) -> Iterator[Plan]:
    """Where a slowly growing side overtakes the other at last."""
    for variable in space.free[:4]:
        if variable.choices or variable.is_size or variable.name == ROOT_CHOICE:
            continue
        for digits in (6, 40) if variable.is_count else (9, 18, 40, 600):
            size = fmpq(10) ** (digits - 2) * space.random.randrange(100, 1000)
            for value in (size, -size - 1) if variable.kind == "Z" else (size, -size, 1 / size):
                yield Style.VAST, {variable.name: value}


def _is_bounded_by(space: Space, name: str, other: str) -> bool:
    variable = space.variables.get(name)
    return variable is not None and any(
        other in assumption.free for assumption in variable.bounding + variable.checks
    )


def has_regions(space: Space) -> bool:
    """Whether the claim may hold for some signs and sizes of its variables and fail for others."""
    return space.relation.op not in ("eq", "approx") or not space.survey.features.isdisjoint(_REGIONAL)
