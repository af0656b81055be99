"""The verdict on each step of a chain."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from verify.core.claims import Claim, Settings
from verify.core.results import CONFIRMED, Judgement, Verdict
from verify.core.terms import ZERO, size
from verify.documents import intent
from verify.documents.context import Context
from verify.documents.definitions import NAMED, is_name
from verify.documents.domains import domains, positive
from verify.documents.fairness import is_plain_failure
from verify.documents.mistakes import Inquiry, Mistake
from verify.documents.outcomes import Outcome
from verify.documents.shapes import misfit
from verify.documents.steps import INEQUALITIES, Chain, Step
from verify.documents.trials import Trial, try_step
from verify.engine.hypotheses import missing_hypothesis
from verify.engine.judge import judge, verdict_of_repair
from verify.engine.limits import Abandoned, guarded
from verify.latex.printer import to_latex
from verify.latex.tokens import Unreadable
from verify.repair.search import Repair

SHORTEST_CONDITIONAL = 7  # nodes

_JOINTS = {
    "sign": "a plus or minus sign belongs here",
    "pattern": "this sign breaks the pattern of the terms around it",
}
_FOLLOWS_A_FINDING = Outcome(
    Judgement(Verdict.UNDECIDED, "one of its sides stands in a step that is reported")
)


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
        return try_step(step, context, settings)
    except Unreadable as error:
        return Outcome(Judgement(Verdict.UNREAD, error.message), fault=(error.start, error.end))


def _open(reason: str) -> Outcome:
    return Outcome(Judgement(Verdict.UNDECIDED, reason))


def _given(reason: str, *places: int) -> Outcome:
    return Outcome(Judgement(Verdict.PREMISE, reason), places)


def _conclude(step: Step, inquiry: Inquiry, settings: Settings) -> dict[int, Outcome]:
    """The outcome of a step, and of the next if one wrong row breaks both."""
    at, trial = step.left, inquiry.trials[step.left]
    if trial.confirmation:
        return {at: trial.confirmation}
    if joint := inquiry.wrong_joint(at):
        repair, own = joint
        why = _effect(repair, settings)
        slip = Outcome(Judgement(Verdict.SLIP, _JOINTS[repair.kind]), repair=repair, why=why)
        return {each: _FOLLOWS_A_FINDING for each in (at, at + 1) if inquiry.fails(each)} | {own: slip}
    row = inquiry.wrong_row(at)
    if row and row.also_breaks is not None and (finding := _finding(row, inquiry.context, settings)):
        return {
            row.attempt.step.left: finding,
            row.also_breaks: _FOLLOWS_A_FINDING,
        }
    mistake = inquiry.wrong_step(at)
    # A wrong sign or square is likelier than a hypothesis that nobody mentions.
    plain = mistake and mistake.repair and mistake.repair.kind in ("sign", "exponent")
    if not plain and (conditional := _conditional(trial, settings)):
        return {at: conditional}
    if mistake and (finding := _finding(mistake, inquiry.context, settings)):
        return {at: finding, **({at + 1: _FOLLOWS_A_FINDING} if inquiry.fails(at + 1) else {})}
    return {at: _misfit(step, trial, inquiry.context) or _unconfirmed(step, trial)}


def _effect(repair: Repair, settings: Settings) -> str:
    return f"with this change the step is {verdict_of_repair(repair.claim, settings)}"


def _misfit(step: Step, trial: Trial, context: Context) -> Outcome | None:
    relation = trial.reading.term
    if intent.is_doubted(step) or not (
        found := misfit(Claim(relation), context.surroundings(step, relation.free))
    ):
        return None
    return Outcome(Judgement(Verdict.SLIP, found.message), fault=(found.term.start, found.term.end))


def _conditional(trial: Trial, settings: Settings) -> Outcome | None:
    plain = [
        each for each in trial.failures if not each.is_formal and not each.reading and is_plain_failure(each)
    ]
    # A short equation such as `A = A^T` may be the very hypothesis, and one for a name its definition.
    if trial.reading.term.args[0].op in NAMED:
        return None
    for attempt in plain[:1] if plain and size(plain[0].claim.relation) > SHORTEST_CONDITIONAL else ():
        if hypothesis := missing_hypothesis(attempt.claim, settings):
            needs = tuple(map(to_latex, hypothesis))
            if all(
                each.op == "gt" or (each.op == "in" and each.args[1].op != "space") for each in hypothesis
            ):
                # A narrow domain goes without saying.
                narrowed = judge(attempt.claim.assuming(*hypothesis), settings)
                narrowed = replace(narrowed, conditions=(*needs, *narrowed.conditions))
                return (
                    Outcome(narrowed, tuple(attempt.places), attempt.choices)
                    if narrowed.verdict in CONFIRMED
                    else None
                )
            if all(intent.may_state(attempt.step, each) for each in hypothesis):
                return _open(f"it needs {' and '.join(needs)}, which the words around it may say")
            refutation = judge(attempt.claim, settings).counterexample
            method = "it needs a hypothesis that the document does not state"
            judgement = Judgement(Verdict.CONDITIONAL, method, refutation, needs)
            return Outcome(judgement, tuple(attempt.places), attempt.choices)
    return None


def _finding(mistake: Mistake, context: Context, settings: Settings) -> Outcome | None:
    attempt, repair, why = mistake.attempt, mistake.repair, mistake.why
    if repair:
        why = _effect(repair, settings) + (why and f", {why}")
    # A counterexample is most convincing within the bounds that the document states.
    stated = context.conditions(attempt.step, attempt.claim.relation.free, 2)
    bounded = [attempt.claim.assuming(*bounds) for bounds, places in domains(attempt.claim, stated) if places]
    inside = [claim.assuming(*positive(claim)) for claim in (*bounded[-1:], attempt.claim)]
    for claim in (*inside, attempt.claim):
        judgement = judge(claim, settings)
        example = judgement.counterexample
        # An estimate that disagrees is believed once a repair matches it.
        if example is None or not (judgement.verdict is Verdict.REFUTED or repair):
            continue
        judgement = replace(judgement, verdict=Verdict.REFUTED)
        if attempt.is_formal:
            method = "the sides differ in what stands inside their integrals, limits or expectations"
            judgement = Judgement(Verdict.REFUTED, method, replace(example, certified=False))
        plotted = None if attempt.is_formal else claim
        return Outcome(
            judgement, tuple(attempt.places), attempt.choices, plotted, repair, mistake.certain, why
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
    if trial.holds_somewhere:
        return _open("it holds for some values, but was not confirmed for all")
    if not trial.failures:
        return _open("its sides could not be evaluated")
    opening = step.chain.terms[0]
    is_set_to_zero = sides[1] == ZERO and opening and opening.op in ("derivative", "gradient")
    if alone or (step.left == 0 and intent.is_imposed(step)) or (is_set_to_zero and step.left > 0):
        return _given("an equation that is imposed, or cited")
    return _open("it does not follow from what was understood of the document, and no small edit mends it")
