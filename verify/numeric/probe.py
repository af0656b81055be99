"""Screening many variants of a refuted claim at points where the claim fails."""

from __future__ import annotations

from flint import ctx

from verify.core.claims import Claim
from verify.core.terms import Term
from verify.numeric.assumptions.ranges import Style
from verify.numeric.calculus.restating import restate
from verify.numeric.conventions import under_each_convention
from verify.numeric.evaluation.points import PRECISION, STEP_BUDGET, Effort, Point, working_precision
from verify.numeric.evaluation.values import (
    Divergent,
    NoValue,
    Structure,
    Unsettled,
    Unsupported,
    Value,
    ball,
)
from verify.numeric.models.space import Space
from verify.numeric.search.trials import Examiner, Trial

_STYLES = (
    Style.POSITIVE,
    Style.MIXED,
    Style.UNIT,
    Style.NEGATIVE,
    Style.HIGH,
    Style.LOW,
    Style.WHOLE,
    Style.LOWEST,
    Style.HIGHEST,
    *[Style.ANY] * 20,
)
_STEPS = 4000  # for one variant
_TRANSLATION_STEPS = 12  # what inferring the shapes of a variant is charged
_EFFORT = 100_000  # for all together


class _Remembering(Point):
    """Keeps the values of terms outside every binder; variants share most of theirs."""

    __slots__ = ("known", "origin")

    def __init__(self, point: Point) -> None:
        for name in Point.__slots__:
            setattr(self, name, getattr(point, name))
        self.origin = point  # models hold on to it, and spend its steps
        self.known: dict[Term, tuple[Value, bool]] = {}

    def value(self, term: Term) -> Value:
        if (
            self.bound
            or not term.args
            or "pm" in self.models
            or (ctx.prec > PRECISION and not self.estimated)
        ):
            return Point.value(self, term)
        found = self.known.get(term)
        if found is None:
            before, self.estimated = self.estimated, False
            try:
                found = self.known[term] = Point.value(self, term), self.estimated
            finally:
                self.estimated |= before
        self.estimated |= found[1]
        return found[0]


class Probe:
    def __init__(self, claim: Claim, seed: int, effort: Effort | None = None) -> None:
        self.trials: list[Trial] = []
        self._translations: dict[Term, Term] = {}
        self.effort = effort or Effort(_EFFORT)
        with working_precision():
            try:
                self.space = Space(under_each_convention(claim)[0], seed)
            except Unsupported:
                return
            self.examiner = Examiner(self.space, 52)
            spare: list[Trial] = []
            # The first point screens nearly every variant, so its sums should be short.
            styles = (Style.UNIT, *_STYLES) if self.space.survey.counts or self.space.models else _STYLES
            for number, style in enumerate(styles[: 1 if self.examiner.closed else None]):
                trial = self.examiner.trial(style)
                if trial.holds is not None or isinstance(trial.failure, Divergent):
                    (spare if trial.holds is not False else self.trials).append(trial)
                if (
                    len(self.trials) == 2
                    or (self.trials and number > 3)
                    or (trial.point and trial.point.steps < STEP_BUDGET // 2)
                ):
                    break
            self.trials = self.trials or spare[:2]
        self._allowance = _STEPS + 3 * max((STEP_BUDGET - t.point.steps for t in self.trials), default=0)
        for trial in self.trials:
            trial.point = _Remembering(trial.point)

    def close(self) -> None:
        """Free its points, after which it has no values."""
        if self.trials:
            self.trials = []
            self.space.close()

    def translated(self, term: Term) -> Term:
        if self.space.models and (known := self._translations.get(term)) is not None:
            return known
        written = term
        self.effort.steps -= _TRANSLATION_STEPS * any(models.translate for models in self.space.models)
        if self.space.lowered:
            term = self.space.lowered.translate(term)
        for models in self.space.models:
            term = models.translate(term) if models.translate else term
        if self.space.models:
            self._translations[written] = term
        return term

    def holds(self, relation: Term) -> bool | None:
        """Whether a variant holds at the remembered points; None without a value, or effort to spare."""
        if not self.trials or self.effort.steps <= 0:
            return None
        outer = ctx.prec
        self.effort.steps -= self.space.survey.size // 8
        try:
            relation = self.translated(restate(relation) if self.space.restated else relation)
            for trial in self.trials:
                trial.point.origin.steps = self._allowance
                verdict = self.examiner.judge(
                    relation, trial.point, trial.style, (PRECISION, 4 * PRECISION), self._allowance
                ).holds
                self._charge(trial.point)
                if verdict is False or (verdict is None and trial is self.trials[0]):
                    return verdict
        except NoValue:
            return None
        finally:
            ctx.prec = outer
        return True

    def value(self, term: Term) -> Value:
        """The term's value at the first point. Raises `NoValue` if it has none."""
        if not self.trials or self.effort.steps <= 0:
            raise Unsettled("no point was found, or the effort is spent")
        point = self.trials[0].point
        point.steps = point.origin.steps = self._allowance
        with working_precision():
            try:
                return point.value(self.translated(term))
            finally:
                self._charge(point)

    def number(self, term: Term) -> complex | None:
        """The term's value at the first point, roughly; None if that is no number."""
        try:
            value = self.value(term)
        except NoValue:
            return None
        return None if value is None or isinstance(value, Structure | bool) else complex(ball(value))

    def _charge(self, point: _Remembering) -> None:
        self.effort.steps -= 2 * self._allowance - point.steps - point.origin.steps
