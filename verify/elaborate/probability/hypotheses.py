"""What authors often leave unsaid about random variables."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, repeat

from verify.core.claims import Claim
from verify.core.terms import PROBABILITY_OPERATORS, ZERO, Term, integer_value, node, walk
from verify.elaborate.probability.definitions import MOMENTS, given, items, root, split
from verify.elaborate.probability.roles import events, roles

MAX_VARIABLES = 4


def usual_hypotheses(claim: Claim) -> Iterator[tuple[Term, ...]]:
    """Hypotheses such as independence that might make a claim true, the weakest first."""
    random, parts = roles(claim).random, walk(claim.relation)
    joint = any(part.op == "prob" and len(list(events(split(part.args[1])[0]))) > 1 for part in parts)
    if not (
        joint
        or is_about_dependence(claim.relation)
        or any(part.op in PROBABILITY_OPERATORS - {"prob"} for part in parts)
    ):
        return  # under independence every slip in the conditions of Bayes' rule would pass
    entries = {part.args[0] for part in parts if part.op == "index"}
    variables = [part for part in parts if root(part).name in random and part not in entries]
    variables = list(dict.fromkeys(variables))[:MAX_VARIABLES]
    families = [(v,) for v in variables if any(integer_value(index) is None for index in v.args[1:])]
    groups = [*families[:1], *combinations(variables, 2), *([tuple(variables)] if variables[2:] else [])]
    # Who writes a covariance or an intersection does not take it to vanish.
    overlaps = any(part.op in ("intersection", "and") for part in parts)
    groups *= not any(part.op in ("cov", "corr") and part.args[1:] for part in parts)
    for part in dict.fromkeys(part for part in parts if part.op == "prob"):
        before, conditions = split(part.args[1])
        conditions = tuple(map(_variable_of, conditions))
        for condition in (c for c in conditions if c.op == "sym" and c.name in random):
            others = [
                e
                for e in (*map(_variable_of, events(before)), *conditions)
                if e != condition and e in variables
            ]
            if len(others) > 1:
                yield (Term("property", (*others[:-1], given(others[-1], (condition,))), "independent"),)
        if before.op in ("union", "or") and not overlaps and all(event in variables for event in before.args):
            yield (Term("property", items(Term("tuple", before.args)), "disjoint"),)
    for group in groups:
        yield (Term("property", group, "independent"),)
    for family in families[:1]:
        yield (Term("property", family, "iid"),)
    means = [node("expect", variable) for variable in variables]
    if any(part.op in MOMENTS for part in parts) and not any(mean in parts for mean in means):
        yield tuple([node("eq", mean, ZERO) for mean in means])


def _variable_of(event: Term) -> Term:
    return event.args[0] if event.op == "eq" else event


def is_about_dependence(relation: Term) -> bool:
    """Whether it factorises a probability, or only splits its probabilities or drops their conditions."""
    if any(without_log(side).op == "prob" for side in relation.args) and _is_factorisation(relation):
        return True
    left, right = ([p.args[1] for p in walk(side) if p.op == "prob"] for side in relation.args[:2])
    variables = [
        Counter(item for operand in side for item in items(split(operand)[0])) for side in (left, right)
    ]
    return Counter(left) != Counter(right) and variables[0] == variables[1]


def without_log(term: Term) -> Term:
    return without_log(term.args[0]) if term.op == "neg" or term.name == "log" else term


def _is_factorisation(relation: Term) -> bool:
    """Whether a relation between probabilities would hold if all its variables were independent."""
    balance: Counter[Term] = Counter()

    def count(term: Term, sign: int) -> bool:
        if term.op == "prob":
            for item in events(split(term.args[1])[0]):
                balance[root(item)] += sign
            return True
        if term.op in ("prod", "sum", "prod_over", "sum_over"):
            return count(term.args[1], sign)
        signs = (sign, -sign) if term.op == "div" else repeat(-sign if term.op == "neg" else sign)
        product = term.op in ("mul", "div", "add", "neg", "dots") or term.name == "log"
        return product and all(map(count, term.args, signs))

    families = {root(part) for part in walk(relation) if part.op == "index"}
    plain = count(relation.args[0], 1) and count(relation.args[1], -1)
    return plain and not any(number for item, number in balance.items() if item not in families)
