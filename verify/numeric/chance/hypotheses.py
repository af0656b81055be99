"""What authors often leave unsaid about random variables."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from verify.core.claims import Claim
from verify.core.terms import ZERO, Term, integer_value, node, walk
from verify.numeric.chance.definitions import MOMENTS, given, items, root, split
from verify.numeric.chance.roles import events, roles

MOST_VARIABLES = 4


def usual_hypotheses(claim: Claim) -> Iterator[tuple[Term, ...]]:
    """The weakest first."""
    random, parts = roles(claim).random, list(walk(claim.relation))
    entries = {part.args[0] for part in parts if part.op == "index"}
    variables = [part for part in parts if root(part).name in random and part not in entries]
    variables = list(dict.fromkeys(variables))[:MOST_VARIABLES]
    families = [(v,) for v in variables if any(integer_value(index) is None for index in v.args[1:])]
    groups = [*families[:1], *combinations(variables, 2), *([tuple(variables)] if variables[2:] else [])]
    for part in dict.fromkeys(part for part in parts if part.op == "prob"):
        before, conditions = split(part.args[1])
        for condition in (c for c in conditions if c.op == "sym" and c.name in random):
            others = [e for e in (*events(before), *conditions) if e != condition and e in variables]
            if len(others) > 1:
                yield (Term("property", (*others[:-1], given(others[-1], (condition,))), "independent"),)
        if before.op in ("union", "or") and all(event in variables for event in before.args):
            yield (Term("property", items(Term("tuple", before.args)), "disjoint"),)
    for group in groups:
        yield (Term("property", group, "independent"),)
    for family in families[:1]:
        yield (Term("property", family, "iid"),)
    if any(part.op in MOMENTS for part in parts):
        yield tuple([node("eq", node("expect", variable), ZERO) for variable in variables])
