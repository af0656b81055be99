"""The verdict on each step of a chain."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from verify.core.claims import Settings
from verify.core.results import CONFIRMED, Judgement, Verdict
from verify.engine.hypotheses import missing_hypothesis
from verify.engine.judge import judge
from verify.engine.limits import Abandoned, guarded
from verify.latex.printer import to_latex
from verify.latex.tokens import Unreadable
from verify.notes import intent
from verify.notes.context import Context
from verify.notes.definitions import is_name
from verify.notes.domains import domains, positive
from verify.notes.mistakes import Inquiry, Mistake
from verify.notes.outcomes import Outcome
from verify.notes.steps import INEQUALITIES, Chain, Step
from verify.notes.trials import Attempt, Trial, try_step


def settle(chain: Chain, context: Context, settings: Settings) -> Iterator[tuple[Step, Outcome]]:
    trials: dict[int, Trial] = {}
    outcomes: dict[int, Outcome] = {}
    for step in chain.steps:
        try:
            tried = guarded(settings.timeout, _try, step, context, settings)
        except Abandoned as abandoned:
            tried = _open(str(abandoned))
        if isinstance(tried, Trial):
            trials[step.left] = tried
        else:
            outcomes[step.left] = tried
    inquiry = Inquiry(chain, trials, context, settings)
    for step in chain.steps:
        if step.left not in outcomes:
            try:
                outcomes |= guarded(settings.timeout, _conclude, step, inquiry, settings)
            except Abandoned as abandoned:
                outcomes[step.left] = _open(str(abandoned))
        yield step, outcomes[step.left]


def _try(step: Step, context: Context, settings: Settings) -> Trial | Outcome:
    try:
        return try_step(step, context, settings.seed)
    except Unreadable as error:
        return Outcome(Judgement(Verdict.UNREAD, error.message), fault=(error.start, error.end))


def _open(reason: str) -> Outcome:
    return Outcome(Judgement(Verdict.UNDECIDED, reason))


def _given(reason: str, *places: int) -> Outcome:
    return Outcome(Judgement(Verdict.PREMISE, reason), places)


def _conclude(step: Step, inquiry: Inquiry, settings: Settings) -> dict[int, Outcome]:
    """The outcome of a step, and of the next if one wrong row breaks both."""
    at, trial = step.left, inquiry.trials[step.left]
    if trial.success:
        return {at: _confirmed(trial.success, inquiry.context, settings) or _unconfirmed(step, trial)}
    mistake = inquiry.mistake(at)
    if not (mistake and mistake.breaks_next) and (
        conditional := _conditional(inquiry.suspects(at), settings)
    ):
        return {at: conditional}
    if mistake and (finding := _finding(mistake, settings)):
        sequel = (
            {at + 1: _open("it starts from a side that is reported as wrong")} if mistake.breaks_next else {}
        )
        return {at: finding, **sequel}
    return {at: _unconfirmed(step, trial)}


def _confirmed(attempt: Attempt, context: Context, settings: Settings) -> Outcome | None:
    """The widest domain on which a step that holds somewhere holds throughout."""
    claim = attempt.claim
    for assumptions, places in domains(claim, context.conditions(attempt.step, claim.relation.free, 2)):
        judgement = judge(claim.assuming(*assumptions), settings)
        if judgement.verdict in CONFIRMED:
            unstated = () if places else tuple(map(to_latex, assumptions))
            judgement = replace(judgement, conditions=(*unstated, *judgement.conditions))
            return Outcome(judgement, (*attempt.places, *places), attempt.choices)
    return None


def _conditional(suspects: list[Attempt], settings: Settings) -> Outcome | None:
    for attempt in suspects[:2]:
        if attempt.is_formal or attempt.premise or attempt.claim.relation.op != "eq":
            continue
        if hypothesis := missing_hypothesis(attempt.claim, settings):
            needs = tuple(map(to_latex, hypothesis))
            refutation = judge(attempt.claim, settings).counterexample
            method = "it needs a hypothesis that the document does not state"
            judgement = Judgement(Verdict.CONDITIONAL, method, refutation, needs)
            return Outcome(judgement, tuple(attempt.places), attempt.choices)
    return None


def _finding(mistake: Mistake, settings: Settings) -> Outcome | None:
    attempt = mistake.attempt
    for claim in (attempt.claim.assuming(*positive(attempt.claim)), attempt.claim):
        judgement = judge(claim, settings)
        # An estimate that disagrees is believed once a repair matches it.
        if judgement.verdict is Verdict.REFUTED or (judgement.counterexample and mistake.repair):
            judgement = replace(judgement, verdict=Verdict.REFUTED)
            places = tuple(attempt.places)
            return Outcome(
                judgement, places, attempt.choices, claim, mistake.repair, mistake.certain, mistake.why
            )
    return None


def _unconfirmed(step: Step, trial: Trial) -> Outcome:
    """Why a step that is neither confirmed nor wrong is left as it is."""
    sides = trial.reading.term.args[:2]
    alone = len(step.chain.links) == 1
    if trial.repeats is not None:
        return _given("it repeats an earlier equation", trial.repeats)
    if intent.is_doubted(step):
        return _given("it is asked about, or shown as an error")
    if step.link.op in INEQUALITIES and (alone or any(map(is_name, sides))):
        return _given("a condition")
    if step.link.op == "define" or (step.left == 0 and is_name(sides[0])) or not trial.attempts:
        return _given("a definition")
    if trial.success:
        return _open("it holds for some values, but was not confirmed for all")
    if not trial.failures:
        return _open("its sides could not be evaluated")
    if alone or (step.left == 0 and intent.is_imposed(step)):
        return _given("an equation that is imposed, or cited")
    return _open("it does not follow from what was understood of the document, and no small edit mends it")
