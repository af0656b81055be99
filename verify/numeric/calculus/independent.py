"""Integrals, series and limits by mpmath's algorithms: a second method that shares no code with ours.

mpmath's `quad`, `nsum` and `limit` return a number even where there is none (`nsum` makes -1 of Σ 2ⁿ), and
`quad` can step over a narrow peak. So these values never decide alone: they only back or contradict an
estimate that has found a claim false. Each is computed in two ways, whose distance is taken for its error.
Only the outermost operator is mpmath's; its body is evaluated as usual.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from flint import acb, arb
from mpmath import MPContext
from mpmath.libmp import NoConvergence

from verify.core.terms import Term
from verify.numeric.calculus.curves import curve, is_costly, number
from verify.numeric.calculus.zeros import landmarks
from verify.numeric.evaluation.points import Operator, Point
from verify.numeric.evaluation.values import Unsettled, Value, ball, blur, is_infinite, tidy

_BITS = 64  # enough to tell apart what an estimate can; the cost of mpmath's rules grows fast beyond it
_LARGEST_ERROR = 1e-10
_MAX_TERMS = 120

Function = Callable[[Any], Any]
# From the context, the body, the term, the values of its limits and the point: two estimates, or None.
Method = Callable[[Any, Function, Term, list[Any], Point], list[Any] | None]


def with_mpmath(operators: Mapping[str, Operator]) -> dict[str, Operator]:
    """The table of operators, with mpmath's for those that it has. They set `point.models["mpmath"]`."""
    methods: dict[str, Method] = {"integral": _integral, "sum": _series, "limit": _limit}
    return {**operators, **{op: _operator(method, operators[op]) for op, method in methods.items()}}


def _operator(method: Method, usual: Operator) -> Operator:
    def evaluate(term: Term, point: Point) -> Value:
        variable, body, *ends = term.args
        if point.bound or variable.op != "sym" or is_costly(body):
            return usual(term, point)
        mp, function = MPContext(), curve(body, variable.name, point)
        mp.prec = _BITS

        def height(x: Any) -> Any:
            point.spend(1)
            return _to_mpmath(mp, function(_to_ball(mp, x)))

        try:
            values = method(mp, height, term, [_to_mpmath(mp, number(point.value(e))) for e in ends], point)
        except (ArithmeticError, NoConvergence, ValueError) as error:
            raise Unsettled("mpmath gave no value") from error
        if values is None:
            return usual(term, point)
        first, second = (_to_ball(mp, value) for value in values)
        if not abs(first - second) < _LARGEST_ERROR * (abs(first) + _LARGEST_ERROR):
            raise Unsettled("mpmath's estimates do not agree")
        point.estimated = point.models["mpmath"] = True
        return tidy(blur(first, 4 * abs(first - second) + abs(first) * 2.0**-50 + 2.0**-_BITS))

    return evaluate


def _integral(mp: Any, function: Function, term: Term, ends: list[Any], point: Point) -> list[Any]:
    if any(end.imag for end in ends):
        raise Unsettled("mpmath is not asked about a path in the plane")
    low, high = sorted(ends)
    marks = [_to_mpmath(mp, x) for x in landmarks(term.args[1], term.args[0].name, point, cells=0)]
    cuts = [low, *[x for x in sorted(marks) if low < x < high], high]
    value, error = mp.quad(function, cuts if low == ends[0] else cuts[::-1], error=True, maxdegree=6)
    return [value, value + error]


def _series(mp: Any, function: Function, _term: Term, ends: list[Any], _point: Point) -> list[Any] | None:
    if not any(map(mp.isinf, ends)):
        return None
    # Extrapolations from different numbers of terms agree only if they have converged.
    return [
        mp.nsum(function, ends, steps=[step] * (_MAX_TERMS // step), maxterms=_MAX_TERMS) for step in (10, 14)
    ]


def _limit(mp: Any, function: Function, term: Term, ends: list[Any], _point: Point) -> list[Any]:
    (target,) = ends
    sides = (
        [mp.sign(target)] * 2 if mp.isinf(target) else {"+": [1, 1], "-": [-1, -1]}.get(term.name, [1, -1])
    )
    return [
        mp.limit(function, target, direction=side * stride, maxterms=_MAX_TERMS // 2)
        for side, stride in zip(sides, (1, 0.5), strict=True)
    ]


def _to_mpmath(mp: Any, value: Value) -> Any:
    if is_infinite(value):
        return mp.inf if value > 0 else -mp.inf
    value = ball(value)
    if not value.is_finite():
        raise Unsettled("a value could not be bounded")
    if type(value) is acb:
        return mp.mpc(_to_mpmath(mp, value.real), _to_mpmath(mp, value.imag))
    return mp.mpf(tuple(map(int, value.mid().man_exp())))


def _to_ball(mp: Any, value: Any) -> Value:
    if not mp.isfinite(value):
        raise Unsettled("mpmath gave no finite value")
    if value.imag:
        return acb(_to_ball(mp, value.real), _to_ball(mp, value.imag))
    sign, mantissa, exponent, _ = mp.mpf(value.real)._mpf_
    return arb(((-1) ** sign * int(mantissa), int(exponent)))
