"""Values of the SymPy functions that have no row in the table, such as `hyper` or `lerchphi`.

SymPy hands the call to mpmath, so its own conventions hold. mpmath gives no error bound: the value is
computed twice, at two precisions and at two points of the arguments' balls, and the distance between the
two is taken for the error. Only derivations contain such functions, so nothing else imports this module.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import sympy
from flint import acb, arb, fmpq
from mpmath.libmp import NoConvergence

_GUARD_DIGITS = 10  # by which the second evaluation is more precise than the first
# mpmath has these only under the other name.
_THROUGH = {"erf2": sympy.erf, "erfcinv": sympy.erfinv, "riemann_xi": sympy.zeta, "marcumq": sympy.Integral}


class NoEstimate(Exception):
    """mpmath gave no number, although the function may have a value."""


def estimate(name: str, arguments: Sequence[Any], bits: int) -> Any:
    """`sympy.<name>` at rationals, balls and lists of them: exact, a ball, or None at a pole."""
    digits = bits * 3 // 10 + 5
    first = _evaluated(name, arguments, digits, 0)
    if first is None or type(first) is fmpq:
        return first
    second = _evaluated(name, arguments, digits + _GUARD_DIGITS, 1)
    if second is None:
        raise NoEstimate
    error = arb(0, 1) * (4 * abs(first - second) + abs(second) * arb(10) ** -digits)
    return second + (acb(error, error) if type(second) is acb else error)


def _evaluated(name: str, arguments: Sequence[Any], digits: int, edge: int) -> Any:
    function = getattr(sympy, name)
    try:
        value = function(*[_sympy(a, digits, edge) for a in arguments]) if arguments else function
        if value.is_Rational:
            return fmpq(value.p, value.q)
        if name in _THROUGH:
            value = value.rewrite(_THROUGH[name])
        value = value.evalf(digits)
    except ZeroDivisionError:
        return None
    except (ArithmeticError, NoConvergence, NotImplementedError, TypeError, ValueError) as error:
        raise NoEstimate from error
    if value.has(sympy.nan, sympy.zoo, sympy.oo, -sympy.oo):
        return None
    parts = sympy.core.evalf.pure_complex(value, or_real=True)
    if parts is None:
        raise NoEstimate
    real, imaginary = (arb(str(part)).mid() for part in parts)
    return real if imaginary == 0 else acb(real, imaginary)


def _sympy(value: Any, digits: int, edge: int) -> Any:
    """A ball is taken at its centre, or at its upper end if `edge` is 1."""
    if isinstance(value, list):
        return [_sympy(member, digits, edge) for member in value]
    if type(value) is acb:
        return _sympy(value.real, digits, edge) + sympy.I * _sympy(value.imag, digits, edge)
    if type(value) is fmpq:
        return sympy.Rational(int(value.p), int(value.q))
    if not value.is_finite():
        raise NoEstimate
    mantissa, exponent = (value.upper() if edge else value.mid()).man_exp()
    # Some functions are singular at the ends of an integral, which is approached very closely.
    return sympy.Float(int(mantissa), max(digits, mantissa.bit_length() // 3)) * sympy.Float(
        2, digits
    ) ** int(exponent)
