"""The verdict on one step of a derivation, from its reasons, its side conditions and sampling."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from verify.core.claims import Claim, Proof, Settings
from verify.core.results import CONFIRMED, Judgement, Verdict
from verify.core.terms import Term, has_probability, walk
from verify.decide.verdict import on_chain, short_of, taken_as_given, undecided
from verify.derive.conditions import has_arbitrary_terms, is_endless
from verify.derive.judging.failures import sampled
from verify.derive.judging.obligations import Obligations
from verify.derive.judging.special_cases import failure_in_a_special_case
from verify.derive.plans import Key, LemmaStatus, Statement, Step
from verify.elaborate.arrays.detection import has_arrays
from verify.engine.judge import judge
from verify.numeric.conventions import TOPICS
from verify.symbolic.justifications import Misapplied

# What the sampler says of a subscript beyond a matrix's size, or of eigenvalues that are not real.
WHERE_DEFINED = "both sides are defined"
UNTESTED = "a definition that could not be tested"
# Where books differ, as on arccot, a derivation follows the commonest convention, which is SymPy's too.
_USUAL_CONVENTIONS = frozenset(next(iter(topic.choices.values())) for topic in TOPICS)
_PREMISES = {"definition": "a definition", "fact": "a cited fact"}


@dataclass(frozen=True, slots=True)
class Assessment:
    """A step is as declared if it is confirmed, or a premise, and there are no complaints."""

    judgement: Judgement
    complaints: tuple[str, ...] = ()
    remark: str | None = None  # why it is only tested

    @property
    def stands(self) -> bool:
        return self.judgement.verdict in CONFIRMED | {Verdict.PREMISE} and not self.complaints


@dataclass(frozen=True, slots=True)
class Assessor:
    settings: Settings
    obligations: Obligations
    weak: Mapping[Key, LemmaStatus]  # what the derivation leans on that is short of proved

    def premise(self, step: Step, kind: str) -> Assessment:
        """Assess a fact, which must pass its test, or a definition, which must only not fail it."""
        statement = step.statement.assuming(self.obligations.assumed)
        found = self._with_conditions(Assessment(sampled(statement.claim, self.settings)), step, statement)
        judgement = found.judgement
        if judgement.verdict == Verdict.TESTED:
            if failure := failure_in_a_special_case(statement.claim, self.settings):
                return Assessment(failure)
            method = f"{_PREMISES[kind]}, which {judgement.method}"
        elif kind == "definition" and judgement.verdict == Verdict.UNDECIDED and not judgement.counterexample:
            method = UNTESTED
        else:
            return found
        return replace(found, judgement=taken_as_given(judgement, method), remark=None)

    def step(self, step: Step) -> Assessment:
        from verify.symbolic.ladder import prove, prove_by

        statement = step.statement.assuming(self.obligations.assumed)
        weak = [self.weak[key] for key in step.uses if key in self.weak]
        unproved = [each for each in step.conditions if each in self.obligations.unproved]
        proofs: list[Proof | None] = []
        complaints: list[str] = []

        def prover(_claim: Claim) -> Proof | None:
            try:
                proofs.append(
                    prove_by(statement.goal, step.reasons) if step.reasons else prove(statement.goal)
                )
            except Misapplied as error:
                complaints.append(f"The reasons given do not justify this step: {error}.")
            # Without a proof the sampler looks harder.
            return None if weak or unproved or complaints else proofs[0]

        # The engine's own provers include exact evaluation, which settles a statement about constants.
        is_constant = not (statement.goal.relation.free or step.reasons or unproved)
        judgement = judge(statement.claim, self.settings, None if is_constant else prover)
        if judgement.verdict == Verdict.TESTED and not (any(proofs) or complaints):
            if step.reasons:
                complaints.append("The check of its reasons was given up.")
            elif doubt := self._beyond_sampling(statement):
                judgement = undecided(doubt)
        if judgement.verdict == Verdict.TESTED and not complaints:
            # A proof speaks for the unknown functions; without one, the step must hold of any.
            claim = statement.claim if any(proofs) else statement.general
            judgement = failure_in_a_special_case(claim, self.settings) or judgement
        failed = [lemma for lemma in weak if lemma.verdict != Verdict.TESTED]
        complaints += [f"It leans on {lemma.title}, which is not confirmed." for lemma in failed]
        remarks = [f"It leans on {lemma.title}, which is only tested." for lemma in weak]
        remarks += [f"That ${condition}$ is only tested." for condition in unproved if any(proofs)]
        remark = remarks[0] if remarks and judgement.verdict == Verdict.TESTED else None
        return self._with_conditions(Assessment(judgement, tuple(complaints), remark), step, statement)

    def conclusion(self, step: Step, so_far: Verdict, is_narrowed: bool) -> Assessment:
        """The chain's statement. `is_narrowed` if sampling has found a step undefined somewhere."""
        statement = step.statement.assuming(self.obligations.assumed)
        proof = Proof("by the steps above") if so_far == Verdict.PROVED else None
        judgement = judge(statement.claim, self.settings, lambda _claim: None if is_narrowed else proof)
        if judgement.verdict not in CONFIRMED:
            return Assessment(judgement)
        if so_far not in CONFIRMED:
            return Assessment(undecided("it rests on a step that is not confirmed"))
        conditions = (WHERE_DEFINED,) if is_narrowed else ()
        judgement = on_chain(so_far, proof.method if proof else f"by the steps above; it {judgement.method}")
        return Assessment(replace(judgement, conditions=conditions))

    def _beyond_sampling(self, statement: Statement) -> str:
        """Why sampling is not enough for this step, or "" if it is."""
        goal = statement.goal
        if any(is_endless(part) and has_arbitrary_terms(part) for part in walk(goal.relation)):
            return "only terms that fall off quickly were tried, so it needs a proof or a `@fact`"
        if any(map(_is_iterated_limit, walk(goal.relation))):
            return "sampling cannot keep two limits apart, so it needs a proof or a `@fact`"
        if statement.has_unknowns:
            general = sampled(statement.general, self.settings)
            # The sampler would take a hypothesis about u(x) to hold for every x.
            is_constrained = statement.claim.assumptions != statement.general.assumptions
            if general.verdict != Verdict.TESTED or general.conditions or is_constrained:
                return (
                    "it holds of the example, but not of every function; cite the definitions that it needs"
                )
        return ""

    def _with_conditions(self, found: Assessment, step: Step, statement: Statement) -> Assessment:
        """A step that holds only on a narrower domain than it declares is conditional, and fails."""
        judgement = found.judgement
        if judgement.verdict == Verdict.REFUTED:
            return found
        verdicts = {str(each): self.obligations.unproved.get(each) for each in step.conditions}
        unmet = [text for text, verdict in verdicts.items() if verdict not in (None, Verdict.TESTED)]
        carried, narrower = _sampled_conditions(judgement, statement)
        unmet = unmet or narrower
        if not unmet:
            return replace(found, judgement=replace(judgement, conditions=carried))
        complaint = (
            "Its domains and hypotheses were not shown to imply what it needs: add that with `.given`."
        )
        judgement = short_of(judgement, (*unmet, *carried))
        return Assessment(judgement, (*found.complaints, complaint))


def _is_iterated_limit(term: Term) -> bool:
    if term.op != "limit":
        return False
    variable, body, _ = term.args
    return any(part.op == "limit" and variable.name in part.free for part in walk(body))


def _sampled_conditions(judgement: Judgement, statement: Statement) -> tuple[tuple[str, ...], list[str]]:
    """What the sampler found that the step needs: that which its notation presupposes, and the rest."""
    goal = statement.goal
    if goal.relation.op == "approx":
        return (), []  # that its decimals are rounded is what it states
    has_models = has_arrays(goal) or has_probability(goal.relation)
    granted = _USUAL_CONVENTIONS | {WHERE_DEFINED} if has_models else _USUAL_CONVENTIONS
    carried = tuple(text for text in judgement.conditions if text in granted)
    # The sampler knows nothing of a hypothesis of convergence, and sees an unknown's example only.
    is_misinformed = statement.has_unknowns or statement.general.assumptions != goal.assumptions
    if is_misinformed and not has_models and judgement.verdict == Verdict.PROVED:
        return carried, []
    return carried, [text for text in judgement.conditions if text not in granted]
