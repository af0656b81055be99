"""Terms as polynomials, or quotients of polynomials, in one variable; the other symbols have values."""

from __future__ import annotations

from collections.abc import Sequence

from flint import acb, arb, fmpq, fmpq_poly

from verify.core.terms import ZERO, Term, add, mul, neg
from verify.numeric.evaluation.points import Point
from verify.numeric.evaluation.values import Value, rational, tidy

_HIGHEST_DEGREE = 32
_ONE, _X = fmpq_poly([1]), fmpq_poly([0, 1])


def fraction(term: Term, name: str, point: Point, rounded: list[Term]) -> tuple[fmpq_poly, fmpq_poly] | None:
    """Numerator and denominator. Irrational coefficients are rounded, and listed in `rounded`."""
    if name not in term.free:
        value = tidy(point.value(term))
        if type(value) is arb and value.is_finite():
            rounded.append(term)
        elif type(value) is not fmpq:
            return None
        return fmpq_poly([rational(value)]), _ONE
    if term.op == "sym":
        return _X, _ONE
    if term.op not in ("add", "neg", "mul", "div", "pow"):
        return None
    parts = []
    for arg in term.args:
        if (part := fraction(arg, name, point, rounded)) is None:
            return None
        parts.append(part)
    top, bottom = parts[0]
    if term.op == "pow":
        power = parts[1][0][0] / parts[1][1][0] if name not in term.args[1].free else fmpq(1, 2)
        if power.q != 1 or abs(power) * max(1, top.degree(), bottom.degree()) > _HIGHEST_DEGREE:
            return None
        top, bottom = (part ** abs(int(power)) for part in ((top, bottom) if power >= 0 else (bottom, top)))
    for p, q in parts[1:] if term.op != "pow" else ():
        if term.op == "add":
            top, bottom = (top + p, bottom) if q == bottom else (top * q + p * bottom, bottom * q)
        else:
            top, bottom = (top * p, bottom * q) if term.op == "mul" else (top * q, bottom * p)
    if bottom == 0 or max(top.degree(), bottom.degree()) > _HIGHEST_DEGREE:
        return None
    return -top if term.op == "neg" else top, bottom


def polynomial(term: Term, name: str, point: Point, rounded: list[Term]) -> fmpq_poly | None:
    parts = fraction(term, name, point, rounded)
    return parts[0] / parts[1][0] if parts and parts[1].degree() == 0 else None


def real_roots(poly: fmpq_poly, near_misses: bool = False) -> list[Value]:
    """Exact where they are rational. `near_misses` adds the real parts of roots that are nearly real."""
    if poly.degree() < 2:
        return [-poly[0] / poly[1]] if poly.degree() == 1 else []
    if poly.degree() == 2:
        middle = -poly[1] / poly[2] / 2
        square = middle * middle - poly[0] / poly[2]
        if square <= 0:
            return [middle] if near_misses or square == 0 else []
        offset = square.sqrt() if square.p.is_square() and square.q.is_square() else arb(square).sqrt()
        return [middle - offset, middle + offset]
    exact = [root for root, _ in poly.roots()]
    return exact + [
        root.real
        for root, _ in poly.complex_roots()
        if (root.imag.is_zero() or (near_misses and 0 < root.imag < abs(root.real) / 4))
        and not any(root.contains(known) for known in map(acb, exact))
    ]


def determinant(rows: Sequence[Sequence[Term]]) -> Term:
    """Of a small matrix of terms, by its first row."""
    terms = []
    for place, entry in enumerate(rows[0]):
        if entry != ZERO:
            minor = [[*row[:place], *row[place + 1 :]] for row in rows[1:]]
            term = mul(entry, determinant(minor)) if minor else entry
            terms.append(neg(term) if place % 2 else term)
    return add(*terms)
