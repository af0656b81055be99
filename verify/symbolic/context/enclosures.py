"""Rational bounds on a constant, from Arb's balls."""

from __future__ import annotations

from functools import lru_cache, reduce
from operator import add, mul
from typing import Any

import sympy
from flint import arb, fmpq

from verify.functions import FUNCTIONS
from verify.symbolic.expressions.lower import ELEMENTARY
from verify.symbolic.expressions.nodes import EULER, Expr, Power, free, label_of, role_of

_SCALE = 10**10
_CONSTANTS = {sympy.pi: arb.pi, EULER: arb.const_e, sympy.EulerGamma: arb.const_euler}


@lru_cache(1 << 10)
def enclosure(expr: Expr) -> tuple[Expr, Expr] | None:
    """Numbers strictly below and above a real constant of moderate size."""
    ball = arb.nan() if free(expr) else _ball(expr) * _SCALE
    if not (ball.rad() < 1 and abs(ball) < _SCALE**2):
        return None
    middle = int(ball.mid().floor().unique_fmpz())
    return sympy.Rational(middle - 1, _SCALE), sympy.Rational(middle + 2, _SCALE)


def _ball(expr: Expr) -> Any:
    if expr.is_Rational:
        return arb(fmpq(expr.p, expr.q))
    if expr in _CONSTANTS:
        return _CONSTANTS[expr]()
    if expr.is_Add or expr.is_Mul:
        return reduce(add if expr.is_Add else mul, map(_ball, expr.args))
    if expr.is_Pow or expr.func == Power:
        return _ball(expr.args[0]) ** _ball(expr.args[1])
    name = label_of(expr) if role_of(expr) == "known" and not expr.func.orders else type(expr).__name__
    if name in ELEMENTARY or name in ("gamma", "digamma", "erf", "zeta"):
        return FUNCTIONS[name].ball(*map(_ball, expr.args))  # type: ignore[misc]
    return arb.nan()
