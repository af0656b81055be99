"""How much it means when a modelled claim fails."""

from __future__ import annotations

from verify.core.claims import Claim
from verify.core.terms import CHANCE, RELATIONS, walk
from verify.notes.chance.stated import RELATING, is_law, subject
from verify.numeric.chance.definitions import root, split
from verify.numeric.chance.hypotheses import is_about_dependence, without_log
from verify.numeric.chance.roles import roles, stated_moment


def known(claim: Claim) -> bool:
    """Whether its failure is evidence, and not a sign that the page knows more than we do.

    E[X] = a/b tells what X is like, and p(x, y) = p(x) p(y) what it depends on.
    """
    by_chance = [any(part.op in CHANCE for part in walk(side)) for side in (claim.left, claim.right)]
    if not any(by_chance) or imbalance(claim) is not None:
        return True
    left, right = without_log(claim.left), without_log(claim.right)
    if left.op in CHANCE and right.op in CHANCE:
        # One operator on either side is a calculation only where it rearranges what stands under it.
        rearranged = left.op == "expect" or (left.op == "prob" and split(left.args[1])[0].op in RELATIONS)
        conditions = {split(side.args[side.op == "prob"])[1] for side in (left, right)}
        return rearranged and left.op == right.op and left.free == right.free and len(conditions) == 1
    return all(by_chance) and not is_about_dependence(claim.relation)


def imbalance(claim: Claim) -> int | None:
    """How many symbols stand on one side only and belong to no stated law or moment.

    None unless each random variable has a law, or a mean and a variance.
    """
    parts = list(walk(claim.relation))
    if not any(part.op in CHANCE or part.op == "law" for part in parts):
        return None
    found, laws = roles(claim), list(filter(is_law, claim.assumptions))
    moments = list(filter(None, map(stated_moment, claim.assumptions)))
    means = {root(moment.args[0]).name for moment, _ in moments if moment.op == "expect"}
    variances = {root(moment.args[0]).name for moment, _ in moments if moment.op != "expect"}
    if not found.random <= {subject(law).name for law in laws} | (means & variances):
        return None
    explaining = [*laws, *found.definitions.values(), *[value for _, value in moments]]
    explaining += [part.args[3] for part in parts if part.op in ("sum", "prod")]
    explaining += [part.args[0] for part in parts if part.op == "prob"]
    return len((claim.left.free ^ claim.right.free).difference(found.varying, *[t.free for t in explaining]))


def is_informed(claim: Claim) -> bool:
    """Whether it uses what the page says about how its variables are distributed."""
    return any(fact.op == "sim" or fact.name in RELATING or stated_moment(fact) for fact in claim.assumptions)
