"""Claims about divisibility and rounding over all integers, which a sample alone cannot settle."""

from __future__ import annotations

import math
from collections.abc import Iterator

from flint import arb, fmpq, fmpq_poly, fmpz_mod_poly_ctx

from verify.core.terms import BINDERS, INFINITY, Term, const, flattened, walk
from verify.numeric.assumptions.ranges import Style
from verify.numeric.calculus.zeros import convergents
from verify.numeric.evaluation.exact_angles import PERIODIC
from verify.numeric.evaluation.points import Point
from verify.numeric.evaluation.polynomials import polynomial
from verify.numeric.evaluation.values import NoValue, rational
from verify.numeric.models.space import Space
from verify.numeric.search.candidates import Plan, small_integers, whole_range

_IRREGULAR = frozenset({"gcd", "lcm", "mod", "floor", "ceiling", "totient", "mobius", "congruent", "prime"})
_DENSE = 400


def _irregular_parts(term: Term, names: frozenset[str]) -> Iterator[Term]:
    """Not those in the ends of a range, where rounding is mere counting."""
    if (
        (term.name in _IRREGULAR or term.op in _IRREGULAR)
        and term.op != "sym"
        and not names.isdisjoint(term.free)
    ):
        yield term
    if term.op in BINDERS:
        moving = any(not names.isdisjoint(end.free) for end in term.args[2:])
        yield from _irregular_parts(term.args[1], names | term.args[0].free if moving else names)
    else:
        for arg in term.args:
            yield from _irregular_parts(arg, names)


def _whole(space: Space) -> frozenset[str]:
    return frozenset(
        variable.name for variable in space.free if variable.kind == "Z" and not variable.choices
    )


def _polynomials(part: Term, name: str, point: Point) -> list[fmpq_poly] | None:
    rounded: list[Term] = []
    try:
        found = [polynomial(arg, name, point, rounded) for arg in part.args]
    except NoValue:
        return None
    return None if rounded or any(poly is None for poly in found) else found


def _period(part: Term, names: frozenset[str], point: Point) -> int | None:
    """A number of steps in any variable after which the part repeats itself, up to a polynomial."""
    period = 1
    for name in sorted(names & part.free):
        polys = _polynomials(part, name, point) if part.free <= point.values.keys() else None
        if polys is None:
            return None
        period = math.lcm(period, *[int(poly.denom()) for poly in polys])
        if part.name == "gcd" and len(polys) == 2 and len(part.free) == 1 and period == 1:
            period = abs(int(polys[0].numer().resultant(polys[1].numer())))
        elif (
            (part.name == "mod" or part.op == "congruent") and not part.args[-1].free and polys[-1][0].q == 1
        ):
            period *= abs(int(polys[-1][0]))
        elif part.name not in ("floor", "ceiling"):
            return None
    return period or None


def _common_roots(part: Term, name: str, point: Point) -> Iterator[tuple[int, int]]:
    """(r, p) such that the prime p divides both arguments of a gcd at r: it then divides their resultant."""
    polys = _polynomials(part, name, point)
    if polys is None or len(polys) != 2:
        return
    first, second = (poly.numer() for poly in polys)
    resultant = abs(first.resultant(second))
    factors = (
        resultant.factor() if 1 < resultant < 1 << 128 else resultant.factor_smooth(20) if resultant else ()
    )
    for prime in [factor for factor, _ in factors if factor.is_probable_prime()]:
        ring = fmpz_mod_poly_ctx(prime)
        common = ring(first).gcd(ring(second))
        yield from ((int(root), int(prime)) for root, _ in (common.roots() if common.degree() > 0 else ()))


def _near_misses(term: Term, name: str, point: Point) -> Iterator[fmpq]:
    """Each n whose irrational multiple comes unusually close to a whole number or a right angle."""
    for part in walk(term):
        if (
            part.op != "fn"
            or part.name not in ("floor", "ceiling", "sin", "cos", "tan")
            or part.free != {name}
        ):
            continue
        rounded: list[Term] = []
        poly = polynomial(part.args[0], name, point, rounded)
        if poly is None or poly.degree() != 1 or bool(rounded) != (part.name in _IRREGULAR):
            continue
        for _, bottom in convergents(poly[1] if rounded else rational(2 * poly[1] / arb.pi())):
            if bottom.bit_length() > 64:
                break
            yield fmpq(bottom)


def arithmetic_plans(space: Space, point: Point) -> Iterator[Plan]:
    names = _whole(space)
    if names and (space.relation.op != "eq" or not space.survey.features.isdisjoint(_IRREGULAR)):
        for name in sorted(names - space.survey.counts):
            yield from ((Style.MIXED, {name: n}) for n in _near_misses(space.relation, name, point))
    if space.survey.features.isdisjoint(_IRREGULAR):
        return
    parts = list(_irregular_parts(point.expand(space.relation), names))
    for part in parts:
        if part.name == "gcd" and len(part.free) == 1:
            (name,) = part.free
            start = min(whole_range(space.variables[name], point, 1)[0], default=0) if name in names else 0
            for root, prime in _common_roots(part, name, point):
                yield Style.MIXED, {name: fmpq(start + (root - start) % prime)}
    if parts or "prime" in space.survey.features:
        yield from small_integers(space, point, _DENSE // (4 if space.survey.ranges else 1))


def escapes_sampling(space: Space, point: Point) -> str:
    """Why holding at the sampled integers is too little, if it is."""
    if space.survey.features.isdisjoint(_IRREGULAR):
        return ""
    names = _whole(space)
    each = round(_DENSE ** (1 / max(1, len(names))))
    if all(
        whole_range(space.variables[name], point, each)[1] and not space.variables[name].bounds[2:]
        for name in names
    ):
        return ""
    periods = [_period(part, names, point) for part in _irregular_parts(point.expand(space.relation), names)]
    if None not in periods and 2 * math.lcm(*[period or 1 for period in periods]) <= each:
        return ""
    return "sampling cannot settle a claim about divisibility or rounding for all integers"


def rounds_without_end(space: Space) -> str:
    """Why agreement to many digits is too little for a series or a limit, if it is."""
    for series in space.survey.ranges:
        if INFINITY in series.args[2:]:
            for part in _irregular_parts(series.args[1], series.args[0].free):
                if part.name in ("floor", "ceiling") and any(
                    t.op in ("fn", "const") for t in walk(part.args[0])
                ):
                    return "a series that rounds irrational numbers may go astray too far out to see"
    for part in walk(space.relation):
        is_endless = part.op in ("limit", "sum", "prod") and INFINITY in part.args[2:]
        if is_endless and any(_clears_denominators(t, part.args[0].name, space) for t in walk(part.args[1])):
            return "it may hold at rational points alone, which are the only ones tried"
    return ""


def _clears_denominators(term: Term, counter: str, space: Space) -> bool:
    """Whether it is like sin(n! π x), which settles down for every rational x and for few others."""
    if term.op != "fn" or term.name not in (*PERIODIC - {"exp"}, "floor", "ceiling", "mod"):
        return False
    factors = flattened(term.args[0], "mul")
    grows = any(counter in f.args[-1].free for f in factors if f.op == "pow" or f.name == "factorial")
    is_turn = term.name not in PERIODIC or const("pi") in factors
    return grows and is_turn and any(v.kind != "Z" and v.name in term.free for v in space.free)
