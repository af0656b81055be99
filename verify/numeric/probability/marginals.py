"""Finite distributions for single variables, and how they come to depend on one another.

Every variable leans on a hidden coin c of mean 0: P(x | c) = P(x) (1 + c tilt(x)), where the tilt has mean 0.
So marginals stay as they are, a tilt of 0 gives independence, and one orthogonal to x gives zero covariance.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from random import Random

from flint import arb, fmpq, fmpq_poly

from verify.numeric.evaluation.values import (
    Structure,
    Undefined,
    Unsettled,
    Unsupported,
    Value,
    is_infinite,
    sign,
)
from verify.numeric.matrices.matrices import Matrix

COIN = ((fmpq(1), fmpq(1, 3)), (fmpq(-1, 2), fmpq(2, 3)))  # value, probability


@dataclass(frozen=True, slots=True)
class Marginal:
    values: Sequence[Value]
    weights: Sequence[Value]
    tilts: Sequence[
        Sequence[Value]
    ] = ()  # for each of some equally likely layers, the tilt of each value, if any
    coin: Hashable = None
    is_rule: bool = False  # it has only the first few moments of the law that it stands for


class NotANumber(Structure):
    """A variable, a whole family or a distribution, which a formula may still try to calculate with."""

    def _refuse(self, *_: Value) -> Value:
        raise Unsupported("a distribution stands where a number is needed")

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __neg__ = _refuse
    __truediv__ = __rtruediv__ = __pow__ = __rpow__ = _refuse


def total(values: Sequence[Value]) -> Value:
    return sum(values[1:], values[0])


def ratio(part: Value, chance: Value) -> Value:
    """A conditional probability or mean. Raises `Undefined` if the condition has probability 0."""
    if chance == 0:
        raise Undefined()
    return part / chance


def average(values: Sequence[Value], weights: Sequence[Value]) -> Value:
    return total([weight * value for value, weight in zip(values, weights, strict=True)])


def tilt(marginal: Marginal, random: Random, uncorrelated: bool, strength: fmpq) -> list[Value]:
    """`strength`, below 1, says how close to 0 a conditional probability may come."""
    values, weights = marginal.values, marginal.weights
    if marginal.is_rule and len(values) == 1:  # one value of many, which is conditioned on
        return [fmpq(random.randint(1, 99), 100)]

    def centred(numbers: Sequence[Value]) -> list[Value]:
        mean = average(numbers, weights)
        return [number - mean for number in numbers]

    lean = centred([fmpq(number) for number in random.sample(range(2 * len(values)), len(values))])
    if len(values) == 2 and lean[0] * (weights[0] - weights[1]) > 0:
        lean = [-t for t in lean]  # the rarer value goes with the rarer side of the coin
    if uncorrelated:
        if isinstance(values[0], Matrix) or len(values) < 3:
            return []
        spread = centred(values)
        along = [average([a * b for a, b in zip(v, spread, strict=True)], weights) for v in (lean, spread)]
        lean = [t - along[0] / along[1] * s for t, s in zip(lean, spread, strict=True)]
    reach = max(max(lean) / 2, -min(lean))
    return [t * strength / reach for t in lean] if reach > 0 else []


def with_moments(mean: Value, covariance: Value, random: Random) -> Marginal:
    """A lopsided distribution with this mean and covariance, which is None where it does not matter."""
    rows, columns = mean.shape if isinstance(mean, Matrix) else (1, 1)
    size = rows * columns
    if covariance is None:
        covariance = Matrix.diagonal([fmpq(random.randint(1, 9), 4) for _ in range(size)])
    elif not isinstance(covariance, Matrix):
        covariance = covariance * Matrix.identity(size)
    if covariance.shape != (size, size) or any(abs(e) > 0 for e in (covariance - covariance.T).entries):
        raise Unsettled("a covariance matrix does not fit its vector")
    values, weights = [mean], []
    for j in range(size):
        # One step of the LDLᵀ decomposition, which needs no square root.
        variance = covariance[j, j]
        if sign(variance) < 0:
            raise Unsettled("a variance is negative")
        if variance == 0:
            continue
        column = [covariance[i, j] / variance for i in range(size)]
        line = Matrix.tabulate(size, 1, lambda i, _, c=column: c[i])  # type: ignore[misc]
        covariance -= variance * line * line.T
        step = Matrix.tabulate(rows, columns, lambda i, k, c=column: c[k * rows + i])  # type: ignore[misc]
        up = fmpq(random.randint(1, 4))
        down = arb(variance * size / up).mid().floor().unique_fmpz() + random.randint(1, 3)
        values += [mean + length * (step if isinstance(mean, Matrix) else 1) for length in (up, fmpq(-down))]
        weights += [variance / (up * (up + down)), variance / (down * (up + down))]
    return Marginal(values, [1 - sum(weights, fmpq(0)), *weights])


def rule(moments: Sequence[Value], low: Value, high: Value, random: Random) -> Marginal:
    """Points between low and high, with signed weights that give the raw moments of order 0, 1, 2…"""
    steps = [fmpq(step, 64) for step in random.sample(range(1, 64), len(moments))]
    width = 4 if is_infinite(low) or is_infinite(high) else high - low
    start = fmpq(-2) if is_infinite(low) else low
    # Interpolate in the rational coordinate t = (x - start) / width.
    shifted = [
        average(moments[: m + 1], [c * (-start) ** (m - k) for k, c in enumerate(_binomials(m))]) / width**m
        for m in range(len(moments))
    ]
    weights = []
    for step in steps:
        basis = fmpq_poly([1])
        for other in steps:
            if other != step:
                basis *= fmpq_poly([-other, 1]) / (step - other)
        weights.append(average(shifted, basis.coeffs()))
    return Marginal([start + width * step for step in steps], weights, is_rule=True)


def _binomials(order: int) -> list[fmpq]:
    return (fmpq_poly([1, 1]) ** order).coeffs()
