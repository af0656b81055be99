"""Decides when a step that fails is a mistake of the author's, and not a gap in our understanding.

Most steps that fail as identities are fine: they lean on something that was said in words, or known already.
What such a step hardly ever does is become true through one small edit. That, or neighbouring rows that agree
with each other and not with this one, is what it takes to make a finding.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from verify.core.claims import Claim, Settings
from verify.core.edits import Edit
from verify.core.terms import size
from verify.latex.tokens import Unreadable
from verify.notes.context import Context
from verify.notes.domains import positive
from verify.notes.evidence import SLIP_OF_THE_PEN, is_asserted, is_calculation, is_fair, is_telling
from verify.notes.steps import Chain, Parsed, Step, parsed
from verify.notes.trials import Attempt, Trial, try_step
from verify.repair.search import Repair, find_repairs

ATTEMPTS_REPAIRED = 2
SHORT_STEP = 30  # nodes


@dataclass(frozen=True, slots=True)
class Mistake:
    attempt: Attempt  # the way of taking the step that shows it
    repair: Repair | None
    why: str
    certain: bool = False
    breaks_next: bool = False  # the same row also breaks the step out of it


@dataclass(frozen=True, slots=True)
class Mend:
    attempt: Attempt
    repair: Repair
    side: int  # of the chain
    syntax: Parsed


class Inquiry:
    """The evidence in one chain. `trials` are keyed by their steps' left sides."""

    def __init__(
        self, chain: Chain, trials: Mapping[int, Trial], context: Context, settings: Settings
    ) -> None:
        self.chain, self.trials, self.context, self.seed = chain, trials, context, settings.seed
        self._suspects: dict[int, list[Attempt]] = {}
        self._mends: dict[int, list[Mend]] = {}

    def holds(self, at: int) -> bool:
        return at in self.trials and self.trials[at].success is not None

    def suspects(self, at: int) -> list[Attempt]:
        """The failed attempts at a step that come closest to what its author can have meant."""
        if at not in self._suspects:
            failures = self.trials[at].failures if at in self.trials else []
            if failures and not is_asserted(failures[0].step):
                failures = []
            fair = [each for each in failures if is_fair(each, self.context)]
            fair.sort(key=lambda each: (each.reading > 0, each.expansion.imbalance))
            self._suspects[at] = fair[:ATTEMPTS_REPAIRED]
        return self._suspects[at]

    def mends(self, at: int) -> list[Mend]:
        if at not in self._mends:
            found = (list(self._search(attempt)) for attempt in self.suspects(at))
            self._mends[at] = next(filter(None, found), [])
        return self._mends[at]

    def _search(self, attempt: Attempt) -> Iterator[Mend]:
        step, chain = attempt.step, self.chain

        @cache
        def edited(edits: tuple[Edit, ...]) -> tuple[int, Parsed] | None:
            for side in (step.left, step.right):
                span = chain.sides[side]
                if span.start <= edits[0].start and edits[-1].end <= span.end:
                    tokens = chain.blocks[side].reread(span, edits)
                    return (side, parsed(tokens)) if tokens else None
            return None

        def reread(edits: tuple[Edit, ...]) -> Claim | None:
            change = edited(edits)
            try:
                claim = change and attempt.again(_with(step, *change))
            except Unreadable:
                return None
            return claim and _narrowed(claim)

        text = step.block.source.text
        # Two edits can do too much to a step that is long, or that leans on anything.
        edits = 1 if attempt.places or attempt.expansion.imbalance or size(attempt.claim.relation) > SHORT_STEP else 2
        for repair in find_repairs(_narrowed(attempt.claim), text, reread, self.seed, most_edits=edits):
            if change := edited(repair.edits):
                yield Mend(attempt, repair, *change)

    def _holds_with(self, at: int, mend: Mend) -> bool:
        step = Step(self.chain, at, at + 1)
        try:
            return (
                try_step(step, self.context, self.seed, _with(step, mend.side, mend.syntax)).success
                is not None
            )
        except Unreadable:
            return False

    def mistake(self, at: int) -> Mistake | None:
        """The mistake, if any, that breaks the step from side `at` to the next."""
        if not self.suspects(at):
            return None
        return self._wrong_row(at) or self._mended_step(at) or self._wrong_number(at)

    def _wrong_row(self, at: int) -> Mistake | None:
        """A side that agrees with neither neighbour."""
        if not self.suspects(at + 1):
            return None
        own = [(mend, at + 1) for mend in self.mends(at)] + [(mend, at) for mend in self.mends(at + 1)]
        for mend, other in own:
            if mend.side == at + 1 and self._holds_with(other, mend):
                attempt = mend.attempt if other > at else self.suspects(at)[0]
                return Mistake(attempt, mend.repair, "with this change both steps around it hold", True, True)
        around = [self.suspects(each)[0] for each in (at, at + 1)]
        if all(
            each.expansion.imbalance == 0 and not each.premise and self._is_false(each) for each in around
        ):
            bridge = try_step(Step(self.chain, at, at + 2), self.context, self.seed).success
            if bridge and all(link.op == "eq" for link in self.chain.links[at : at + 2]):
                why = "the sides before and after it are equal, and it differs from both"
                return Mistake(around[0], None, why, breaks_next=True)
        return None

    def _is_false(self, attempt: Attempt) -> bool:
        """Whether the step fails with everything in it evaluated."""
        return any(
            not other.is_formal and other.expansion is attempt.expansion
            for other in self.trials[attempt.step.left].failures
        )

    def _mended_step(self, at: int) -> Mistake | None:
        supported = self.holds(at - 1) or self.holds(at + 1)
        mends = [
            mend
            for mend in self.mends(at)
            if is_telling(mend.attempt, mend.repair, supported, self._is_false(mend.attempt))
        ]
        if not mends:
            return None
        # A side that the step before it vouches for is not the one to change.
        blamed = at if at and not self.holds(at - 1) and self.holds(at + 1) else at + 1
        best = min(mends, key=lambda mend: mend.repair.cost + (mend.side != blamed))
        if best.side == at and self.holds(at - 1):
            why = "it would follow from a slightly different row before it"
            return Mistake(best.attempt, None, why) if best.repair.cost <= SLIP_OF_THE_PEN else None
        rivals = [mend for mend in mends if mend is not best and (mend.side > at or not self.holds(at - 1))]
        certain = not rivals and not self.holds(best.side if best.side > at else -1)
        return Mistake(best.attempt, best.repair, "with this change the step holds", certain)

    def _wrong_number(self, at: int) -> Mistake | None:
        attempt = self.suspects(at)[0]
        if not (is_calculation(attempt) and self._is_false(attempt)):
            return None
        repairs = [mend.repair for mend in self.mends(at) if mend.side > at or not self.holds(at - 1)]
        return Mistake(attempt, next(iter(repairs), None), "nothing in it is unknown, and the two sides differ")


def _with(step: Step, side: int, syntax: Parsed) -> tuple[Parsed, Parsed]:
    left, right = step.syntax
    return (syntax, right) if side == step.left else (left, syntax)


def _narrowed(claim: Claim) -> Claim:
    """A repair need only hold where authors take roots and logarithms to be safe."""
    return claim.assuming(*positive(claim)) if claim.relation.op == "eq" else claim
