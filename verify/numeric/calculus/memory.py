"""Remembering costly values: inner sums that an outer one repeats, and the sides that steps share."""

from __future__ import annotations

from copy import copy
from typing import NamedTuple

from flint import ctx, fmpq

from verify.core.terms import Term
from verify.numeric.calculus.sums import UNSAID
from verify.numeric.evaluation.points import Operator, Point
from verify.numeric.evaluation.values import NoValue, Value, exact_key

_CAPACITY = 512
_KEYABLE = frozenset({fmpq, Term, type(None)})


class _Memory(NamedTuple):
    outcome: Value  # or the exception
    cost: int
    estimated: bool
    faint: int
    divergence: float | None


# For terms without unknown families or functions, whose value is the same in every claim.
_shared: dict[object, _Memory] = {}


def _record(operator: Operator, term: Term, point: Point) -> _Memory:
    before = point.steps, point.estimated, point.faint, point.divergence
    point.estimated, point.faint, point.divergence = False, 0, None
    try:
        outcome = operator(term, point)
    except NoValue as failure:
        outcome = failure.kept()
    memory = _Memory(outcome, before[0] - point.steps, point.estimated, point.faint, point.divergence)
    point.steps, point.estimated, point.faint, point.divergence = before
    return memory


def _replay(memory: _Memory, point: Point) -> Value:
    point.estimated |= memory.estimated
    point.faint = max(point.faint, memory.faint)
    point.divergence = point.divergence if memory.divergence is None else memory.divergence
    if isinstance(memory.outcome, NoValue):
        raise copy(memory.outcome)
    return memory.outcome


def remembered(operator: Operator) -> Operator:
    """The same operator, but quick the second time."""

    def recall(term: Term, point: Point) -> Value:
        if not point.unknowns or "extended" in point.models or "pm" in point.models:
            return operator(term, point)
        sources, plain = point.unknowns.solutions.sources(term)
        entries = [name for name in point.bound if "_{" in name]
        entries += [UNSAID] * (UNSAID in point.values)  # the length of sums without bounds
        values = [point.values.get(name) for name in (*sources, *entries)]
        kinds = set(map(type, values))
        if not kinds <= _KEYABLE:
            return operator(term, point)
        whole = term.op == "limit" and point.models["whole"].get(term.args[0].name)
        key = (
            term,
            *[exact_key(value) if type(value) is fmpq else value for value in values],
            *entries,
            not point.bound,
            ctx.prec,
            point.bits,
            point.second_opinion,
            point.careful,
            point.complex,
            whole,
        )
        shared = plain and not point.bound and kinds <= {fmpq}
        store = _shared if shared else point.models
        memory = store.get(key)
        # A shared value costs its steps every time, so that no verdict depends on what came before.
        if memory is None or (shared and memory.cost > point.steps):
            memory = _record(operator, term, point)
            if memory.cost <= point.steps:
                if len(_shared) >= _CAPACITY:
                    _shared.clear()
                store[key] = memory
            point.steps -= memory.cost
        else:
            point.steps -= memory.cost if shared else 1
        return _replay(memory, point)

    return recall
