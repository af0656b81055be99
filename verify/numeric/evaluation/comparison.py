"""Comparing two values. A ball that is not finite, or too wide, is never evidence."""

from __future__ import annotations

from collections.abc import Iterator

from flint import ctx, fmpq

from verify.numeric.evaluation.values import (
    NOT_A_VALUE,
    STATEMENTS,
    Imprecise,
    Structure,
    Unsupported,
    Value,
    ball,
    is_infinite,
    magnitude,
    real,
    sign,
)

EXACT = 1 << 30  # the agreement, in bits, of values that are exactly equal
SIGNS = {"eq": (0,), "ne": (-1, 1), "lt": (-1,), "le": (-1, 0), "gt": (1,), "ge": (0, 1)}


def parts(left: Value, right: Value) -> Iterator[tuple[Value, Value] | None]:
    """The pairs of numbers that a relation is about; None where the two differ in shape."""
    if isinstance(left, Structure):
        pairs = left.pairs(right)
    elif isinstance(right, Structure):
        pairs = (swapped := right.pairs(left)) and [(b, a) for a, b in swapped]
    else:
        yield left, right
        return
    if pairs is None:
        yield None
    for pair in pairs or ():
        yield from parts(*pair)


def _agreement(left: Value, right: Value) -> int | None:
    if type(left) is fmpq and type(right) is fmpq:
        return EXACT if left == right else None
    if type(left) in STATEMENTS or type(right) in STATEMENTS:
        raise Unsupported(NOT_A_VALUE)
    left, right = ball(left), ball(right)
    if not (left.is_finite() and right.is_finite()):
        if not all(side.is_finite() or is_infinite(side) for side in (left, right)):
            raise Imprecise("a value could not be bounded")
        return EXACT if left == right else None
    gap = left - right
    if not gap.contains(0):
        return None
    if gap.is_exact():
        return EXACT
    if not (left.contains(0) or right.contains(0)):
        return magnitude(left) - magnitude(gap)
    return min(-magnitude(gap), ctx.prec)


def agreement(left: Value, right: Value) -> int | None:
    """To how many bits the values agree (absolutely, near zero); None if they certainly differ."""
    if not (isinstance(left, Structure) or isinstance(right, Structure)):
        return _agreement(left, right)
    least = EXACT
    for pair in parts(left, right):
        if pair is None or (bits := _agreement(*pair)) is None:
            return None
        least = min(least, bits)
    return least


def order(left: Value, right: Value) -> int:
    """The sign of left - right, for real numbers."""
    left, right = real(left), real(right)
    if is_infinite(left) and left == right:
        return 0
    return sign(left + -right)


def compare(relation: str, left: Value, right: Value) -> bool:
    """Whether the relation certainly holds or certainly fails; raises `Imprecise` otherwise."""
    if relation in ("eq", "ne"):
        bits = agreement(left, right)
        if bits is not None and bits < EXACT:
            raise Imprecise("two values could not be told apart")
        return (bits is None) == (relation == "ne")
    if type(left) is fmpq and type(right) is fmpq:
        return (0 if left == right else 1 if left > right else -1) in SIGNS[relation]
    return all(pair is not None and order(*pair) in SIGNS[relation] for pair in parts(left, right))
