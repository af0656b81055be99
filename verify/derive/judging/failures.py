"""Explains why a step fails: it has no value somewhere, or it is false and a small repair holds."""

from __future__ import annotations

from dataclasses import replace

from verify.core.claims import Claim, Settings
from verify.core.results import CONFIRMED, Judgement, Result, Verdict
from verify.derive.plans import Statement
from verify.elaborate.arrays.misfits import certain_misfit
from verify.elaborate.formulas import read_formula
from verify.engine.judge import judge
from verify.engine.limits import attempt
from verify.engine.steps import Question, check_steps
from verify.latex.printer import to_latex
from verify.numeric.sampling import examine, satisfiable


def sampled(claim: Claim, settings: Settings) -> Judgement:
    """The judgement of a claim by sampling alone, with no proof."""
    return judge(claim, settings, lambda _claim: None)


def why_undefined(bare: Claim, mended: Claim, judgement: Judgement, settings: Settings) -> str | None:
    """Why `bare`, a claim without its hypothesis, has no value where `mended` has one; None if it has."""
    if misfit := certain_misfit(bare, by_name=True):
        return misfit.message
    if judgement.verdict in CONFIRMED:
        # The brief veto of a proof may miss a region, so both are sampled in full.
        without, within = (sampled(claim, settings) for claim in (bare, mended))
        is_shown = within.verdict == Verdict.TESTED and set(within.conditions) < set(without.conditions)
    else:
        is_open = judgement.verdict == Verdict.UNDECIDED
        is_shown = is_open and bool(attempt(settings.timeout, _fails_to_exist, bare, mended, settings.seed))
    return "as stated, its sides are not defined everywhere" if is_shown else None


def _fails_to_exist(bare: Claim, mended: Claim, seed: int) -> bool:
    """Whether `bare` is about an example where a side has no value, and which the hypothesis rules out."""
    return (
        examine(bare, seed).vacuous
        and satisfiable(bare.assumptions, seed) is True
        and satisfiable(dict.fromkeys(bare.assumptions + mended.assumptions), seed) is False
    )


def explained(result: Result, statement: Statement, settings: Settings) -> Result:
    """A refuted step, with a repair if a small one holds."""
    sentences = ["The step is false."]
    sentences += [
        f"`{name}` is not a parameter, so nothing is assumed of it." for name in statement.undeclared
    ]
    correction = None if statement.undeclared else _repair(statement, settings)
    return replace(result, correction=correction, why=" ".join([*sentences, result.why or ""]).strip())


def _repair(statement: Statement, settings: Settings) -> str | None:
    claim = statement.claim
    if statement.shown != claim.relation:
        return None  # a repair would lie inside a notation
    assume = tuple(map(to_latex, claim.assumptions))
    found, *_ = check_steps(Question(to_latex(claim.relation), assume, replace(settings, prove=False)))
    if not found.correction:
        return None
    # The search read the step back from LaTeX, so its answer is judged under the step's own assumptions.
    repaired = Claim(read_formula(found.correction, assume).steps[0].relation, claim.assumptions)
    return found.correction if sampled(repaired, settings).verdict in CONFIRMED else None
