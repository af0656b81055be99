"""Refuting or testing a claim at points that are chosen on purpose."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from flint import acb, arb, ctx

from verify.core.claims import Claim
from verify.core.terms import ONE, Term, node, sym
from verify.latex.printer import to_latex
from verify.numeric import search
from verify.numeric.comparison import EXACT, agreement
from verify.numeric.counterexamples import describe, difference, shrink
from verify.numeric.depth import look_deeper
from verify.numeric.evidence import Evidence
from verify.numeric.gaps import Descent, gap
from verify.numeric.integers import arithmetic_plans, escapes_sampling, rounds_without_end
from verify.numeric.points import DEEP_BITS, PRECISION, STEP_BUDGET
from verify.numeric.ranges import Style
from verify.numeric.space import Space
from verify.numeric.trials import RUNGS, Examiner, Trial
from verify.numeric.values import Divergent, NoValue, Rejected, Undefined, Unsettled, Unsupported, Value
from verify.numeric.variables import ORDERINGS

_ENOUGH = 3
_PARTICULAR = (Style.WHOLE, Style.LOWEST, Style.HIGHEST, Style.ANY, Style.SIMPLE)
_MOST_BRANCHES = 4
# All the points of one claim may together spend this many steps.
_TOTAL_STEPS = 3 * STEP_BUDGET
_FALLBACK = (
    Style.HIGH,
    Style.LOW,
    Style.WHOLE,
    Style.TINY,
    Style.FAR_HIGH,
    Style.FAR_LOW,
    *[Style.ANY, Style.MIXED, Style.UNIT, Style.WHOLE] * 6,
)


@contextmanager
def working_precision() -> Iterator[None]:
    outer, ctx.prec = ctx.prec, PRECISION
    try:
        yield
    finally:
        ctx.prec = outer


class _Inquiry:
    """The trials of one claim, and what they add up to."""

    def __init__(self, space: Space, thorough: bool) -> None:
        self.space, self.thorough = space, thorough
        self.costly = not space.survey.features.isdisjoint(search.COSTLY)
        self.examiner = Examiner(space, 100 if space.closed and not space.survey.nested_integrals else 64)
        self.held: list[Trial] = []
        self.silent: list[Trial] = []
        self.doubt = ""  # why the points that held are not enough
        self.refutation: Trial | None = None
        self.suspect: Trial | None = None
        self.tie: Trial | None = None
        self.generic = 0  # how many of the points that held have nothing special about them
        self.steps = _TOTAL_STEPS
        self.over = False

    def run(self, plans: Iterable[search.Plan], steps: int = STEP_BUDGET) -> None:
        for style, fixed in () if self.over else plans:
            self.record(trial := self.examiner.trial(style, fixed, None, steps), steps)
            self.generic += (
                bool(trial.holds) and not fixed and (style not in _PARTICULAR or self._is_discrete())
            )
            if self.over:
                return

    def _is_discrete(self) -> bool:
        """Whether the claim has values only at special points, so that these are as generic as any."""
        return all(type(trial.failure) in (Undefined, Rejected) for trial in self.silent)

    def record(self, trial: Trial, steps: int = 0) -> None:
        if trial.point is not None and steps:
            self.steps -= steps - max(0, trial.point.steps)
        if trial.holds is False and trial.point.estimated:
            second = self._second_opinion(trial)
            if second.holds:
                trial = second
            elif not _concur(trial, second):
                self.over = self.suspect is not None
                self.suspect = self.suspect or trial
                return
        if trial.holds:
            self.held.append(trial)
        elif trial.holds is None:
            self.silent.append(trial)
            # A strict relation between sides that no precision separates is most likely an equality.
            if trial.tied and not trial.point.estimated and look_deeper(self.examiner, trial, RUNGS[-1]).tied:
                self.tie = self.tie or trial
        else:
            self.refutation = trial
        self.over |= self.steps < 0 or self.refutation is not None or isinstance(trial.failure, Unsupported)

    def _second_opinion(self, trial: Trial) -> Trial:
        point = trial.point
        point.second_opinion = True
        second = self.examiner.judge(
            self.space.relation, point, trial.style, (trial.precision, 4 * trial.precision)
        )
        point.second_opinion, point.estimated = False, True
        return second

    def explore(self) -> None:
        space = self.space
        if self.examiner.closed:
            self.run([(Style.UNIT, {})])
            if self.silent and self.silent[0].tied:
                self._sum_deeply(self.silent[0])
        else:
            self.run((style, {}) for style in search.styles(space, self.thorough))
            needed = _ENOUGH if self.thorough else 1
            for style in _FALLBACK[: 12 if self.costly else None]:
                if self.generic < needed:
                    self.run([(style, {})])
        if self.held and self.held[0].note == "rounding" and not self.examiner.closed:
            self.run((style, {}) for style in (*search.WIDE, Style.FAR_HIGH, Style.FAR_LOW, Style.TINY))
        if self.thorough and self.held and not self.over:
            self._look_deeper()
            if not self.examiner.closed and space.relation.op != "propto":
                self._on_purpose()

    def _look_deeper(self) -> None:
        trial, closed = self.held[0], self.examiner.closed
        if trial.bits == EXACT or trial.note:
            return
        if trial.point.estimated:
            if closed:
                self._sum_deeply(trial)
            if trial.tied or self.space.relation.op == "eq":
                self.doubt = rounds_without_end(self.space)
            return
        if self.costly or not (closed or self.space.survey.longest_number > 1):
            return
        deeper = look_deeper(self.examiner, trial, 1024 if closed else PRECISION)
        if deeper.holds is None:
            self.doubt = str(deeper.failure)
        elif closed or not deeper.holds:
            self.held.pop(0)
            self.record(deeper)

    def _sum_deeply(self, trial: Trial) -> None:
        """Hundreds of digits of a quickly converging series cost little, and expose near misses."""
        if trial.point.estimated and STEP_BUDGET - trial.point.steps < 2000:
            trial.point.bits = DEEP_BITS
            deeper = self.examiner.judge(
                self.space.relation, trial.point, trial.style, (DEEP_BITS + 100,), 3000
            )
            trial.point.estimated = True
            if deeper.holds is not None:
                self.held, self.generic = [], 1
                self.record(deeper)

    def _on_purpose(self) -> None:
        space, point = self.space, self.held[0].point
        features, rough = space.survey.features, search.is_rough(space)
        kinked = not features.isdisjoint(search.KINKS)
        steps = STEP_BUDGET // (1 if self.costly else 10)
        self.run(search.small_integers(space, point, 4 if self.costly or space.models else 9), steps)
        if space.relation.op in ORDERINGS and not self.costly and not space.models:
            self.run(search.small_integers(space, point, 4, (Style.NEGATIVE, *search.WIDE)), steps)
            self.run(search.vast_values(space), steps // 4)
        self.run(arithmetic_plans(space, point), steps)
        if rough:
            self.run(search.special_values(space, point), steps)
        if (kinked or not self.costly) and not space.models and (rough or "div" in features):
            starts = [trial for trial in self.held if trial.style in (Style.TINY, Style.FAR_HIGH)]
            many = len(space.free) > 1 and (kinked or space.relation.op != "eq")
            for start in [point, *[trial.point for trial in starts[: 2 * many]]]:
                self.run(search.across_landmarks(space, start, kinked and start is point), steps)
        if space.relation.op in ORDERINGS and not self.over:
            self._close_the_gap()
        self.doubt = self.doubt or escapes_sampling(space, point)

    def _close_the_gap(self) -> None:
        op = self.space.relation.op
        gaps = [
            (room, trial)
            for trial in self.held
            if (room := gap(trial, op)) is not None and room > 0 and not trial.tied
        ]
        gaps.sort(key=lambda pair: pair[0])
        moderate = [trial for _, trial in gaps if trial.style in (*search.GENERIC, Style.HIGH, Style.LOW)]
        starts = dict.fromkeys([*moderate[:1], *[trial for _, trial in gaps[:1]]])
        for start in starts:
            descent = Descent(self.examiner, start, 12 if self.costly else 110)
            for trial in descent.run():
                self.record(trial)
                if self.over:
                    return
            if descent.touched and op in ("lt", "gt"):
                self.doubt = "the two sides seem to meet at a point that could not be pinned down"

    def _diverges_everywhere(self) -> Trial | None:
        """A trial where one side has no finite value, if the same is true at every point and for the same reason."""
        evaluated = [t for t in self.silent if t.point is not None and type(t.failure) is not Undefined]
        if self.held or not evaluated or self.space.relation.op not in ("eq", "approx"):
            return None
        if not all(
            isinstance(t.failure, Divergent) and (t.left is None) + (t.right is None) < 2 for t in evaluated
        ):
            return None
        rates = {trial.point.models.get("divergence") for trial in evaluated}
        if not self.examiner.closed and (
            len(rates) > 1 or len(evaluated) < 8 or self.space.survey.functions or self.space.families
        ):
            return None
        return evaluated[0] if _concur(evaluated[0], self._second_opinion(evaluated[0])) else None

    def _conditions(self) -> tuple[str, ...]:
        space = self.space
        texts = [
            to_latex(node("in", sym(name), Term("set", (), "N")))
            for name in space.inferred
            if name in space.relevant
        ]
        texts += [to_latex(condition) for models in space.models for condition in models.conditions]
        for trial in self.silent:
            if isinstance(trial.failure, Divergent):
                texts.append("both sides converge")
            elif isinstance(trial.failure, Undefined) and (condition := trial.failure.condition):
                if condition.free and condition.free <= space.relation.free:
                    texts.append(to_latex(condition))
        return tuple(dict.fromkeys(texts))

    def _refuted(self, trial: Trial) -> Evidence:
        certified = not trial.point.estimated
        if not self.examiner.closed:
            simple = shrink(self.examiner, trial, 6 if self.costly else 60)
            if simple is trial or not simple.point.estimated or _concur(simple, self._second_opinion(simple)):
                trial, certified = simple, not simple.point.estimated
        summary = _REFUTATIONS.get("order" if "excess" in self.space.survey.features else trial.note) or (
            "two independent estimates"
            if not certified
            else "exact arithmetic"
            if _is_exact(trial)
            else "ball arithmetic"
        )
        return Evidence(
            False,
            summary,
            describe(self.examiner, trial, certified),
            conclusive=certified and self.examiner.closed,
        )

    def evidence(self) -> Evidence:
        if self.refutation:
            return self._refuted(self.refutation)
        if self.suspect:
            summary = "an estimate disagrees, but no second method confirms it"
            return Evidence(None, summary, describe(self.examiner, self.suspect, False), suspect=True)
        if self.tie:
            equality = node("eq", *map(self.tie.point.close, self.space.relation.args))
            summary = (
                "the two sides agree to over a thousand digits at one point, where the relation is strict"
            )
            return Evidence(
                None,
                summary,
                describe(self.examiner, self.tie, False),
                suspect=True,
                equality=Claim(equality),
            )
        if divergent := self._diverges_everywhere():
            return Evidence(False, "one side does not converge", describe(self.examiner, divergent, False))
        unsupported = [t.failure for t in self.silent if isinstance(t.failure, Unsupported)]
        needed = _ENOUGH if self.thorough and not self.examiner.closed else 1
        if self.doubt or unsupported or len(self.held) < needed or not self.generic:
            return self._unsettled(unsupported)
        bits = (
            min(trial.bits for trial in self.held if not trial.tied or self.examiner.closed)
            if not all(t.tied for t in self.held)
            else min(t.bits for t in self.held)
        )
        first = self.held[0]
        accuracy = (
            f" to {bits * 3 // 10} digits"
            if bits < EXACT
            else " exactly"
            if self.space.relation.op == "eq"
            else ""
        )
        if not self.examiner.closed:
            accuracy = f", {_CONFIRMATIONS[first.note]}" if first.note in _CONFIRMATIONS else accuracy
            return Evidence(True, f"held at {len(self.held)} points{accuracy}", None, self._conditions())
        conclusive = bits == EXACT and not first.point.estimated and first.note in ("", "rounding")
        method = "exact arithmetic" if _is_exact(first) else "ball arithmetic"
        summary = _CONFIRMATIONS.get(first.note) or (
            method if conclusive else f"held{accuracy or ' by a numerical estimate'}"
        )
        return Evidence(True, summary, None, self._conditions(), conclusive)

    def _unsettled(self, unsupported: list[NoValue]) -> Evidence:
        reasons = unsupported or [t.failure for t in self.silent if isinstance(t.failure, Unsettled)]
        if self.doubt or reasons:
            return Evidence(None, self.doubt or str(reasons[0]), None, self._conditions())
        if self.held:
            return Evidence(None, "too few points were found where both sides are defined")
        if all(isinstance(trial.failure, Rejected) for trial in self.silent):
            return Evidence(None, "no point was found that meets the assumptions", vacuous=True)
        return Evidence(None, "no point was found where both sides are defined", vacuous=True)


_REFUTATIONS = {
    "same": "the two sides become the same expression",
    "rounding": "the value neither rounds nor truncates to the printed digits",
    "order": "the remainder is not of the stated order: the left value is what its ratio to that order tends to",
    "ratio": "the ratio of the sides differs between two points",
}
_CONFIRMATIONS = {
    "rounding": "right to the printed digits",
    "roughly": "held to within 1%",
    "rounded": "held within the rounding of its decimals",
}


def _concur(first: Trial, second: Trial) -> bool:
    """Whether independent methods gave the same values, and so the same outcome."""
    if second.holds is not first.holds or type(second.failure) is not type(first.failure):
        return False
    pairs = ((first.left, second.left), (first.right, second.right))
    gap = None if first.left is None or first.right is None else difference(first)[1]

    def alike(a: Value, b: Value) -> bool:
        if a is None or b is None or agreement(a, b) is not None:
            return (a is None) == (b is None)
        return gap is not None and type(a) in (arb, acb) and bool(abs(a - b) * 1e6 < abs(gap))

    return all(alike(a, b) for a, b in pairs)


def _is_exact(trial: Trial) -> bool:
    return agreement(trial.left, trial.left) == agreement(trial.right, trial.right) == EXACT


def examine(claim: Claim, seed: int, thorough: bool = True) -> Evidence:
    """What sampling says of the claim. Less than `thorough` is the quick veto of something already proved."""
    with working_precision():
        turn, branches = 0, 1
        while True:
            try:
                space = Space(claim, seed, turn)
            except Unsupported as reason:
                return Evidence(None, str(reason))
            inquiry = _Inquiry(space, thorough)
            inquiry.explore()
            evidence = inquiry.evidence()
            if turn == 0:
                first, branches = evidence, min(space.solutions.branches, _MOST_BRANCHES)
            elif evidence.holds is False or first.vacuous:
                first = evidence
            turn += 1
            if turn == branches or first.holds is False:
                return first


def glance(claim: Claim, seed: int) -> bool | None:
    """True if the claim holds at some generic point, False if it fails at all tried. Estimates count."""
    with working_precision():
        try:
            space = Space(claim, seed)
        except Unsupported:
            return None
        examiner, verdict = Examiner(space, 52), None
        rough = space.relation.op not in ("eq", "approx") or search.has_regions(space)
        for style in (
            search.GENERIC[:1]
            if examiner.closed
            else (Style.UNIT, Style.POSITIVE, Style.NEGATIVE, Style.HIGH, Style.WHOLE)
        ):
            if verdict is False and (not rough or style is Style.HIGH):
                break
            trial = examiner.trial(style)
            if trial.holds:
                return True
            if trial.holds is False:
                verdict = False
            elif isinstance(trial.failure, Unsupported) or (
                trial.point and trial.point.steps < STEP_BUDGET // 2
            ):
                break
        return verdict


def satisfiable(assumptions: Iterable[Term], seed: int) -> bool | None:
    """True if a point meets the assumptions, False if a wide search finds none, None if they cannot be sampled."""
    assumptions = tuple(assumptions)
    with working_precision():
        try:
            space = Space(Claim(node("eq", ONE, ONE), assumptions), seed)
        except Unsupported:
            return None
        for number, style in enumerate((*search.GENERIC, Style.LOWEST, Style.HIGHEST, *_FALLBACK)):
            try:
                space.point(style, number)
            except Unsupported:
                return None
            except NoValue:
                continue
            return True
        return False
