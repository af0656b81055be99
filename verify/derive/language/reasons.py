"""What may follow `by=`. These record a rule's arguments; `verify.symbolic.tactics.rules` checks its use."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from verify.symbolic.justifications import HYPOTHESIS, IDENTITIES


@dataclass(frozen=True, slots=True)
class Reason:
    name: str
    arguments: tuple[Any, ...] = ()


def parts(*, u: Any, v: Any) -> Reason:
    """∫ u dv = [u v] − ∫ v du."""
    return Reason("parts", (u, v))


def substitution(variable: Any, value: Any) -> Reason:
    """Put `value` for the variable of an integral or sum. The other side shows the new limits."""
    return Reason("substitution", (variable, value))


def antiderivative(primitive: Any) -> Reason:
    """∫ F′ = [F], for F = `primitive`."""
    return Reason("antiderivative", (primitive,))


def telescoping(primitive: Any) -> Reason:
    """Σ (G(k + 1) − G(k)) collapses to its ends, for G(k) = `primitive`."""
    return Reason("telescoping", (primitive,))


def induction(variable: Any, *, start: Any = 0) -> Reason:
    """The step holds at `start`, and at n + 1 if it holds at n."""
    return Reason("induction", (variable, start))


def recurrence(variable: Any, coefficients: Sequence[Any], *, start: Any = 0) -> Reason:
    """a(n) = c₁ a(n − 1) + c₂ a(n − 2) + …, with the initial terms, settles a sequence or its series."""
    return Reason("recurrence", (variable, start, *coefficients))


def polynomial_identity(variable: Any, low: Any, high: Any) -> Reason:
    """Polynomials that agree between `low` and `high` agree everywhere."""
    return Reason("polynomial identity", (variable, low, high))


def hypothesis(relation: Any) -> Reason:
    """Use a relation that follows from the chain's hypotheses."""
    return Reason(HYPOTHESIS, (relation,))


identities = Reason(IDENTITIES)
