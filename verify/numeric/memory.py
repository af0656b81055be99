"""Remembering costly values. Neighbouring steps of a chain, and variants of a step, share most of theirs."""

from __future__ import annotations

from typing import Any

from flint import ctx, fmpq

from verify.core.terms import Term
from verify.numeric.points import Operator, Point
from verify.numeric.values import NoValue, Value

_CAPACITY = 512
_known: dict[object, tuple[Any, ...]] = {}


def remembered(operator: Operator) -> Operator:
    """The same operator, but quick the second time. Its result and the steps charged do not change."""

    def recall(term: Term, point: Point) -> Value:
        values = [point.values.get(name) for name in sorted(term.free)]
        if (
            point.bound
            or "extended" in point.models
            or "pm" in point.models
            or any(type(v) is not fmpq for v in values)
        ):
            return operator(term, point)
        survey = point.unknowns and point.unknowns.solutions.survey
        if survey and not (term.free.isdisjoint(survey.families) and term.free.isdisjoint(survey.functions)):
            return operator(term, point)
        whole = term.op == "limit" and term.args[0].name in point.models.get("whole", ())
        key = (term, *values, ctx.prec, point.bits, point.second_opinion, point.complex, whole)
        entry = _known.get(key)
        if entry is None or entry[1] > point.steps:
            before = point.steps, point.estimated, point.faint, point.divergence
            point.estimated, point.faint, point.divergence = False, 0, None
            try:
                outcome = operator(term, point)
            except NoValue as failure:
                outcome = failure.with_traceback(None)
            entry = (outcome, before[0] - point.steps, point.estimated, point.faint, point.divergence)
            if point.steps >= 0:
                if len(_known) >= _CAPACITY:
                    _known.clear()
                _known[key] = entry
            point.steps, point.estimated, point.faint, point.divergence = before
        outcome, cost, estimated, faint, divergence = entry
        point.steps -= cost
        point.estimated |= estimated
        point.faint = max(point.faint, faint)
        point.divergence = point.divergence if divergence is None else divergence
        if isinstance(outcome, NoValue):
            raise outcome.with_traceback(None)
        return outcome

    return recall
