"""Decides when a step that fails is a mistake of the author's, and not a gap in our understanding.

Most steps that fail as identities are fine: they lean on something that was said in words, or known already.
What such a step hardly ever does is become true through one small edit. That, or neighbouring rows that agree
with each other and not with this one, is what it takes to make a finding.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice

from verify.core.claims import Claim, Settings
from verify.core.terms import PROBABILITY_OPERATORS, operators
from verify.documents.borrowing import borrowed_mends, renamings, repair_by
from verify.documents.context import Context
from verify.documents.definitions import ARITHMETIC
from verify.documents.domains import domains
from verify.documents.evidence import (
    ANY_EDIT,
    FEW_DEFINITIONS,
    ONE_TOKEN,
    SIGN,
    SLIP_OF_THE_PEN,
    copies_neighbour,
    dearest_edit,
    is_announced,
    is_corroborated,
    is_evasive,
    is_idle,
    is_telling,
)
from verify.documents.excuses import is_excused
from verify.documents.expansions import Expansion
from verify.documents.fairness import is_asserted, is_calculation, is_fair, is_in_argument, is_plain_failure
from verify.documents.joints import lost_sign, regular_signs, sign_for_equals
from verify.documents.mends import Change, Mend, change_by, find_mends
from verify.documents.probability import is_informed
from verify.documents.steps import Chain, Step
from verify.documents.trials import Attempt, Trial, try_step
from verify.latex.tokens import Unreadable
from verify.numeric.sampling import quick_check
from verify.repair.search import Repair

ATTEMPTS_REPAIRED = 2
RIVALRY = 0.35

_MENDS_BOTH = "and so is the step beside it"


@dataclass(frozen=True, slots=True)
class Mistake:
    attempt: Attempt  # the way of taking a step that shows it
    repair: Repair | None = None
    why: str = ""  # besides what the repair says
    certain: bool = False
    also_breaks: int | None = None  # the other step that the same side stands in


class Inquiry:
    """The evidence in one chain. Steps go by the position of their left side."""

    def __init__(
        self, chain: Chain, trials: Mapping[int, Trial], context: Context, settings: Settings
    ) -> None:
        self.chain, self.trials, self.context, self.settings = chain, trials, context, settings
        self._suspects: dict[int, list[Attempt]] = {}
        self._mends: dict[int, list[Mend]] = {}

    def holds(self, at: int) -> bool:
        return at in self.trials and self.trials[at].confirmation is not None

    def fails(self, at: int) -> bool:
        return at in self.trials and bool(self.trials[at].failures)

    def is_supported(self, at: int) -> bool:
        return self.holds(at - 1) or self.holds(at + 1)

    def is_open_to_doubt(self, mend: Mend) -> bool:
        """A side that the step before it vouches for, and does not just quote, is not the one to change."""
        at = mend.attempt.step.left
        if mend.side > at or not self.holds(at - 1):
            return True
        used = self.trials[at - 1].attempts[-1].expansion.definitions
        return any((each.head, each.value) == tuple(self.chain.terms[at - 1 : at + 1]) for each in used)

    def suspects(self, at: int) -> list[Attempt]:
        """The failed attempts at a step that come closest to what its author can have meant."""
        if at not in self._suspects:
            failures = _unexcused(self.trials[at]) if self.fails(at) else []
            fair = sorted((each for each in failures if is_fair(each, self.context)), key=_remoteness)
            chosen = fair[: ATTEMPTS_REPAIRED + any(each.is_formal for each in fair[:1])]
            if all(each.expansion is chosen[0].expansion for each in chosen):
                chosen += [each for each in fair if each.expansion is not chosen[0].expansion][:1]
            self._suspects[at] = [] if any(map(self._holds_as_meant, chosen)) else chosen
        return self._suspects[at]

    def _holds_as_meant(self, attempt: Attempt) -> bool:
        """Whether it holds after all within the bounds that the document states, or for positive values."""
        claim = attempt.claim
        if attempt.is_formal or claim.relation.op != "eq" or self.trials[attempt.step.left].holds_somewhere:
            return False
        stated = self.context.conditions(attempt.step, claim.relation.free, 1)
        narrower = [assumptions for assumptions, _ in domains(claim, stated) if assumptions][:2]
        return any(quick_check(claim.assuming(*each), self.settings.seed) for each in narrower)

    def mends(self, at: int) -> list[Mend]:
        if at not in self._mends:
            found = (self._search(attempt) for attempt in self.suspects(at))
            self._mends[at] = next(filter(None, found), [])
        return self._mends[at]

    def _search(self, attempt: Attempt) -> list[Mend]:
        at = attempt.step.left
        max_cost = dearest_edit(attempt, self.is_supported(at))
        # A dearer edit counts where something else can vouch for it.
        if len(attempt.places) <= FEW_DEFINITIONS:
            if (
                self.suspects(at - 1)
                or self.suspects(at + 1)
                or (attempt.places and is_in_argument(attempt.step))
            ):
                max_cost = ANY_EDIT
            elif attempt.imbalance or is_calculation(attempt):
                max_cost = max(max_cost, ONE_TOKEN)
        # A step that holds for some values may be meant for just those, so its repair has to hold for all.
        mends = find_mends(attempt, max_cost, not self.trials[at].holds_somewhere, self.settings.seed)
        return [mend for mend in mends if not is_evasive(mend)]

    def _confirmed_with(self, at: int, change: Change) -> Claim | None:
        step = Step(self.chain, at, at + 1)
        try:
            trial = try_step(step, self.context, self.settings, change.sides(step))
        except Unreadable:
            return None
        return trial.attempts[-1].claim if trial.confirmation else None

    def _refutation(self, attempt: Attempt) -> Attempt | None:
        """The same attempt with everything in it evaluated, if that fails too."""
        failures = self.trials[attempt.step.left].failures
        return next(
            (a for a in (attempt, *failures) if not a.is_formal and a.expansion is attempt.expansion), None
        )

    def wrong_row(self, at: int) -> Mistake | None:
        """The side after step `at`, if it agrees with neither of its neighbours."""
        if not (self.fails(at) and self.fails(at + 1)):
            return None
        for own, other in ((at, at + 1), (at + 1, at)):
            twice = [
                mend for mend in self.mends(own) if mend.side == at + 1 and self._confirmed_with(other, mend)
            ]
            # A side that is its neighbour and a little more may owe that little to something said in words.
            if any(map(copies_neighbour, twice)):
                return None
            if twice:
                best = twice[0]
                shown = self._refutation(best.attempt) or best.attempt
                return Mistake(shown, best.repair, _MENDS_BOTH, _is_certain(best, twice), other)
        return self._odd_row(at)

    def _odd_row(self, at: int) -> Mistake | None:
        """The side after step `at`, if its neighbours agree with each other."""
        if any(self.trials[own].holds_somewhere for own in (at, at + 1)):
            return None
        before, after = (
            [self._plain_refutation(each) for each in self.suspects(own)] for own in (at, at + 1)
        )
        shown = next(filter(None, before), None)
        if not (shown and any(after)):
            return None
        if not try_step(Step(self.chain, at, at + 2), self.context, self.settings).confirmation:
            return None
        if repair := self._renaming(shown):
            return Mistake(shown, repair, _MENDS_BOTH, also_breaks=at + 1)
        why = "the sides before and after it are equal, and it differs from both"
        return Mistake(shown, None, why, also_breaks=at + 1) if before[0] and after[0] else None

    def _plain_refutation(self, attempt: Attempt) -> Attempt | None:
        shown = self._refutation(attempt)
        return shown if shown and is_plain_failure(shown) and _is_plainly_read(shown) else None

    def _renaming(self, attempt: Attempt) -> Repair | None:
        """Another of the page's names, with which a wrong right side agrees with both of its neighbours."""
        step, at = attempt.step, attempt.step.left
        for mutation in renamings(step, self.trials[at].reading.term, self.context):
            for edits in mutation.spell()[:1]:
                change = change_by(step, edits)
                mended = change and self._confirmed_with(at, change)
                if change and mended and self._confirmed_with(at + 1, change):
                    return repair_by(step, mutation, edits, mended)
        return None

    def wrong_step(self, at: int) -> Mistake | None:
        suspects = self.suspects(at)
        if not suspects or not is_asserted(suspects[0].step):
            return None
        mistake = self._mended_step(at) or self._wrong_name(at) or self._wrong_number(at)
        numbers = mistake and not mistake.attempt.claim.relation.free
        return (
            None
            if mistake and numbers and is_excused(mistake.attempt, self.is_supported(at), self.settings.seed)
            else mistake
        )

    def _mended_step(self, at: int) -> Mistake | None:
        mends = [
            mend
            for mend in self.mends(at)
            if is_corroborated(mend, self.context)
            or is_telling(mend, self.is_supported(at), self._refutation(mend.attempt) is not None)
        ]
        fitting = list(filter(self.is_open_to_doubt, mends))
        if not fitting:
            return self._miscopied(mends[0]) if mends else None
        blamed = at if at and not self.holds(at - 1) and self.holds(at + 1) else at + 1
        best = min(fitting, key=lambda mend: mend.repair.cost + (mend.side != blamed))
        if best.side != blamed and (renamed := self._wrong_name(at)):
            return renamed
        # Anywhere but in a last row, the other side may be at fault, or the author carried the mistake on.
        last = best.side > at and self.holds(at - 1) and at + 1 not in self.trials
        certain = last and best.repair.cost <= SLIP_OF_THE_PEN and _is_certain(best, fitting)
        return Mistake(self._refutation(best.attempt) or best.attempt, best.repair, certain=certain)

    def _miscopied(self, mend: Mend) -> Mistake | None:
        """The right side follows from a left side that is slightly different from the printed one."""
        shown = self._plain_refutation(mend.attempt)
        if shown is None or shown.places or self.trials[shown.step.left].holds_somewhere:
            return None
        return Mistake(shown, None, "it is what the side before it would give after one small change")

    def _wrong_name(self, at: int) -> Mistake | None:
        trial = self.trials[at]
        for attempt in self.suspects(at) if not trial.holds_somewhere else ():
            shown = self._refutation(attempt)
            if shown and not attempt.reading and not attempt.premise and attempt.step.link.op == "eq":
                for mend in borrowed_mends(attempt, trial.reading.term, self.context, self.settings.seed):
                    if not (is_idle(mend) or is_announced(mend)) and self.is_open_to_doubt(mend):
                        return Mistake(shown, mend.repair)
        return None

    def wrong_joint(self, at: int) -> tuple[Repair, int] | None:
        """A sign that is lost between two rows, out of pattern, or mistyped as `=`; and its step."""
        if not self.fails(at) or not is_asserted(step := Step(self.chain, at, at + 1)):
            return None
        seed = self.settings.seed
        for attempt in self.trials[at].failures[:ATTEMPTS_REPAIRED] if step.broken else ():
            if repair := lost_sign(attempt, seed):
                return repair, at
        for edit, change in islice(regular_signs(step), ATTEMPTS_REPAIRED) if self.suspects(at) else ():
            if (change.side > at or not self.holds(at - 1)) and (claim := self._confirmed_with(at, change)):
                return Repair((edit,), claim, SIGN, f"did you mean `{edit.text}`?", "pattern"), at
        for own, other in ((at + 1, at), (at, at + 1), (at, at - 1)):
            if self.fails(own) and (self.holds(other) or (self.fails(other) and other >= at)):
                beside = self.trials[other].attempts[-1 if self.holds(other) else 0]
                if repair := sign_for_equals(Step(self.chain, own, own + 1), beside, seed):
                    return repair, own
        return None

    def _wrong_number(self, at: int) -> Mistake | None:
        attempt = self._refutation(self.suspects(at)[0])
        if attempt is None or not is_calculation(attempt) or self.trials[at].holds_somewhere:
            return None
        left, right = (side.args[0] if side.op == "neg" else side for side in attempt.claim.relation.args)
        if left == right:
            return None  # the same number on both sides but for a sign, which words have dropped
        repairs = [mend.repair for mend in self.mends(at) if self.is_open_to_doubt(mend)]
        if repairs and repairs[0].cost <= ONE_TOKEN:
            return Mistake(attempt, repairs[0])
        # With no edit to show that it was read aright, it has to stand in a calculation that was.
        why = "nothing in it is unknown, and the two sides differ"
        arithmetic = operators(attempt.claim.relation) <= ARITHMETIC | {"eq"}
        return Mistake(attempt, None, why) if self.is_supported(at) and arithmetic else None


def _is_plainly_read(attempt: Attempt) -> bool:
    """With no edit to vouch for a reading, there must be no doubt about what an operator ranges over."""
    return operators(attempt.claim.relation).isdisjoint(PROBABILITY_OPERATORS | {"sum_over", "prod_over"})


def _unexcused(trial: Trial) -> list[Attempt]:
    """Its failures, but for those that only give a less likely meaning to what held somewhere."""
    held: list[Expansion] = []
    failures = []
    for attempt in trial.attempts:
        if attempt.holds:
            held.append(attempt.expansion)
        elif attempt.holds is False and not any(attempt.expansion is each for each in held):
            failures.append(attempt)
    return failures


def _remoteness(attempt: Attempt) -> tuple[bool, float]:
    distance = attempt.imbalance + 1.1 * len(attempt.expansion.definitions)
    return attempt.reading > 0, distance - 0.2 * attempt.is_formal - 0.1 * is_informed(attempt.claim)


def _is_certain(best: Mend, mends: list[Mend]) -> bool:
    """Whether no other repair is about as small. With numbers alone, many that were not tried would do."""
    if not best.repair.claim.relation.free and best.repair.cost > SIGN:
        return False
    return all(mend is best or mend.repair.cost > best.repair.cost + RIVALRY for mend in mends)
