"""The evidence against a step that does not follow from the equations before it.

Two equations in the same unknowns may just be two equations. What tells a wrong consequence from a new
statement is that the text presents it as a consequence, and that one small edit makes it follow.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import replace

from verify.core.claims import Claim, Settings
from verify.core.edits import Edit
from verify.core.results import Counterexample, Verdict
from verify.core.terms import Term, size, walk
from verify.decide.evidence import Evidence, Feature, Mechanism
from verify.decide.model import headroom, log_odds
from verify.decide.verdict import on_doubt
from verify.documents import intent
from verify.documents.consequences.derivation import Derivation, Kind
from verify.documents.consequences.unknowns import algebra_of, as_algebra, is_identity, solved_for
from verify.documents.context import Earlier
from verify.documents.definitions import NAMED, key
from verify.documents.domains import positive
from verify.documents.mends import change_by, find_mends, holding
from verify.documents.outcomes import Outcome
from verify.documents.standing import is_supposed
from verify.documents.steps import Step, likeliest
from verify.documents.trials import Attempt, Trial
from verify.engine.judge import judge
from verify.latex.printer import to_latex
from verify.repair.search import Repair
from verify.repair.sites import overwrite

CONSEQUENCE = Mechanism(
    "consequence",
    prior=-3.0,
    features={
        "arrow": Feature(+2.0, "an arrow of implication leads to it"),
        "concluded": Feature(+1.2, "words such as `so` or `we get` lead to it"),
        "manipulated": Feature(+1.0, "the words before it name an operation on an equation"),
        "cited": Feature(+1.0, "it cites an equation that it should follow from"),
        "adjacent": Feature(+1.0, "what it should follow from is the relation just before it"),
        "next_row": Feature(+0.5, "it is the next row of the same display"),
        "announced": Feature(+2.2, "the text calls it a solution, a root, an optimum or an eigenvalue"),
        "isolates": Feature(+0.8, "it is solved for an unknown that the earlier equations only tie"),
        "one_unknown": Feature(+1.0, "it and the one equation before it have a single unknown"),
        "mended": Feature(+2.2, "one edit makes it follow, times the log of its size over 3"),
        "edit_cost": Feature(-1.0, "what that edit costs beyond a sign"),
        "distance": Feature(-0.6, "log of the number of relations back to its farthest source"),
        "loose": Feature(-1.0, "an unknown would have to cancel, or be an arbitrary constant"),
        "stray": Feature(-1.5, "it has a name that its source lacks"),
        "renamed": Feature(-0.7, "its name is taken for the unknown of another equation"),
        "listed": Feature(-3.0, "it stands in a system or a list with its source"),
        "supposed": Feature(-2.0, "it is brought in as a supposition or a condition"),
        "rough": Feature(-2.0, "the text speaks of approximating, or of a special case"),
        "bare_value": Feature(-0.8, "it only gives a name a whole number, as one that is tried may be"),
        "inequality": Feature(-1.0, "it is an inequality"),
    },
)

MAX_EDIT_COST = 2.5
LONGEST_QUOTE = 60  # characters of an equation that a message shows
MAX_RENAMINGS = 6

_MANIPULATES = re.compile(
    r"\b(?:substitut|plug|insert|rearrang|rewrit|simplif|solv|divid|multipl[yi]|subtract|add(?:ing)?\b|expand"
    r"|factor|squar(?:ing|e both)|combin|collect|isolat|eliminat|cancel|both sides|mov(?:e|ing)\b"
    r"|differentiat)|代入|整理|化简|移项|解得|两边|消去|変形|両辺|微分",
    re.IGNORECASE,
)
_ROUGH = re.compile(
    r"\b(?:approximat|neglect|ignor|negligibl|lineari[sz]|limit\b|special case|in particular|similarly"
    r"|likewise|analogous|instead|another|round|integer|nearest|modulo)|近似|忽略|同理|类似|同様",
    re.IGNORECASE,
)


def wrong_consequence(trial: Trial, settings: Settings) -> Outcome | None:
    """The doubt about a step that opens a chain, if each way to derive it has failed."""
    failures = [each for each in trial.lapses if each.holds is False and each.step.left == 0]
    if not failures or trial.confirmation or trial.holds_somewhere or failures[0].step.broken:
        return None
    first_attempts = {each.premise: each for each in reversed(failures) if each.premise}
    weighed = [
        (attempt, derivation, _features(attempt.step, trial.reading.term, derivation))
        for derivation, attempt in reversed(first_attempts.items())
    ]
    attempt, derivation, features = max(weighed, key=lambda each: log_odds(Evidence(CONSEQUENCE, each[2])))
    step = attempt.step
    stance = intent.stance(step.block, step.link.remark)
    mended = {"mended": _specificity(trial.reading.term, derivation)}
    if headroom(Evidence(CONSEQUENCE, features | mended, context=stance)) < 0:
        return None  # no repair could make it worth a look
    repair = next(_repairs(attempt, derivation, trial.reading.term, settings.seed), None)
    if repair and not (repair.kind == "number" and len(as_algebra(trial.reading.term).free) == 1):
        features |= mended | {"edit_cost": max(0.0, repair.cost - 1)}
    elif derivation.stray:
        return None
    evidence = Evidence(CONSEQUENCE, features, context=stance)
    if headroom(evidence) < 0 or not (example := _counterexample(attempt.claim, settings)):
        return None
    evidence = replace(evidence, counterexample=example)
    judgement = on_doubt(evidence, derivation.kind.value.format(_quoted(derivation.sources)))
    why = "with this change it follows" if repair else None
    return Outcome(judgement, tuple(derivation.places), repair=repair, why=why, evidence=evidence)


def _quoted(sources: tuple[Earlier, ...]) -> str:
    texts = [f"`{to_latex(each.proposition)}`" for each in sorted(sources, key=lambda each: each.place)]
    if texts and sum(map(len, texts)) <= LONGEST_QUOTE * 2:
        return " and ".join(texts)
    return "the equations before it" if len(texts) > 1 else "the equation before it"


def _features(step: Step, relation: Term, derivation: Derivation) -> dict[str, float]:
    chain, sources, goal = step.chain, derivation.sources, as_algebra(relation)
    statement, block = chain.statement, chain.blocks[0]
    nearest = min(sources, key=lambda each: each.distance, default=None)
    since = max(chain.start - 300, chain.previous.sides[-1].end if chain.previous else 0)
    words = block.source.text[since : chain.start]
    given = [algebra_of(each.proposition)[0] for each in sources]
    arrow = statement.connective in ("implies", "iff")
    adjacent = nearest is not None and nearest.distance == 0
    together = nearest is not None and nearest.chain.blocks[-1] is block
    next_row = together and adjacent and statement.column == 0 and not statement.connective
    in_a_list = statement.braced or statement.connective == "and" or (together and statement.column > 0)
    name, concluded = solved_for(goal), intent.is_concluded(step)
    return {
        "arrow": arrow,
        "concluded": concluded and not arrow,
        "manipulated": bool(_MANIPULATES.search(words)),
        "cited": any(each.cited for each in sources),
        "adjacent": adjacent,
        "next_row": next_row,
        "announced": derivation.announced,
        "isolates": name is not None
        and any(name in each.free and solved_for(each) != name for each in given),
        "one_unknown": len(given) == 1 and len(given[0].free | goal.free) == 1,
        "distance": math.log1p(max((each.distance for each in sources), default=0)),
        "loose": derivation.loose,
        "stray": derivation.stray is not None,
        "renamed": derivation.renamed,
        "listed": together and in_a_list and not arrow and derivation.kind in (Kind.ELIMINATION, Kind.ROOT),
        "supposed": is_supposed(chain) and not concluded,
        "rough": bool(_ROUGH.search(f"{words} {block.after[:60]}")),
        "bare_value": name is not None and goal.args[1].op == "num" and len(chain.links) == 1,
        "inequality": relation.op != "eq",
    }


def _specificity(relation: Term, derivation: Derivation) -> float:
    """How unlikely it is that an edit makes an unrelated equation follow: from 0 to 1.5, with its size."""
    nodes = size(relation) + sum(size(each.proposition) for each in derivation.sources) / 2
    return min(1.5, math.log(max(nodes, 3) / 3) / 1.5)


def _repairs(attempt: Attempt, derivation: Derivation, relation: Term, seed: int) -> Iterator[Repair]:
    """The edits with which the step follows and still says something new, smallest first."""
    if derivation.stray:
        yield from _renamings(attempt, derivation, derivation.stray, relation, seed)
        return
    step = attempt.step
    printed = {frozenset(each.proposition.args) for each in derivation.sources}
    for mend in find_mends(attempt, MAX_EDIT_COST, True, seed):
        left, right = (likeliest(side, step.chain.notation) for side in mend.sides(step))
        if left is None or right is None or "+" in mend.repair.kind:
            continue
        edited = as_algebra(relation.with_args((left, right)))
        is_a_copy = frozenset((left, right)) in printed
        if not is_a_copy and not is_identity(edited) and len(edited.free) >= len(as_algebra(relation).free):
            yield mend.repair


def _renamings(
    attempt: Attempt, derivation: Derivation, stray: Term, relation: Term, seed: int
) -> Iterator[Repair]:
    """Each unknown of the source in place of the stray name; those of its own family first."""
    step, source = attempt.step, derivation.sources[0].proposition
    unknowns = algebra_of(source)[0].free
    names = [part for part in walk(source) if part.op in NAMED and as_algebra(part).name in unknowns]
    for name in sorted(dict.fromkeys(names), key=lambda each: key(each) != key(stray))[:MAX_RENAMINGS]:
        edits: tuple[Edit, ...] = overwrite(stray, step.block.source.text, to_latex(name))
        change = change_by(step, edits)
        sides = change.sides(step) if change else ()
        is_new = sides and {likeliest(side, step.chain.notation) for side in sides} != set(source.args)
        if is_new and (claim := holding(attempt, sides, seed)):
            yield Repair(edits, claim, 1.6, f"did you mean `{to_latex(name)}`?", "symbol")


def _counterexample(claim: Claim, settings: Settings) -> Counterexample | None:
    """At positive values if there is one, since a step may be meant for those alone."""
    for each in (claim.assuming(*positive(claim)), claim):
        judgement = judge(each, settings)
        if judgement.verdict is Verdict.REFUTED:
            return judgement.counterexample
    return None
