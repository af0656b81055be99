"""Rules that replace a step by simpler goals, each with words for what it says."""

from __future__ import annotations

from dataclasses import replace

import sympy

from verify.symbolic.context.scope import Lemma
from verify.symbolic.expressions.domain import all_of, is_polynomial, regular
from verify.symbolic.expressions.nodes import Expr, free, label_of, proposition, put
from verify.symbolic.tactics.evaluations import require
from verify.symbolic.tactics.goals import Goal

Goals = list[tuple[str, Goal]]


def _showing(goal: Goal, claim: Expr) -> Goal:
    return replace(goal, relation=claim)


def _first_cases(goal: Goal, n: Expr, start: Expr, count: int) -> Goals:
    require(n in free(goal.relation) and n not in free(start), "the step depends on that variable")
    require(not any(n in free(claim) for _, claim in goal.universals), "the families do not depend on it")
    counts = all_of(proposition("Z", n), proposition("Z", start), proposition("ge", n, start))
    goals = [("the variable is an integer from `start` on", _showing(goal, counts))]
    for offset in range(count):
        lemmas = tuple(lemma.at({n: start + offset}) for lemma in goal.lemmas)
        case = replace(goal.at(n, start + offset), lemmas=goal.lemmas + lemmas)
        goals.append(("the first case holds" if count == 1 else "the initial terms agree", case))
    return goals


def induction(goal: Goal, n: Expr, start: Expr) -> Goals:
    require(label_of(goal.relation) != "propto", "the step is an equation or inequality")
    conditions = (*goal.hypotheses, *map(regular, goal.relation.args))
    fixed = [free(claim) for _, claim in goal.universals]
    known = Lemma("the case before", goal.relation, conditions, frozenset({n}).union(free(start), *fixed))
    following = goal.at(n, n + 1).assuming(proposition("Z", n), proposition("ge", n, start))
    step = replace(following, lemmas=(*goal.lemmas, known))
    return [*_first_cases(goal, n, start, 1), ("each case follows from the one before", step)]


def sequence_by_recurrence(goal: Goal, n: Expr, start: Expr, *weights: Expr) -> Goals:
    require(label_of(goal.relation) == "eq" and weights, "the step is an equation, and there is a recurrence")
    goals = _first_cases(goal, n, start, len(weights))
    following = goal.at(n, n + 1).assuming(
        proposition("Z", n), proposition("ge", n, start + len(weights) - 1)
    )
    earlier = [goal.at(n, n - back) for back in range(len(weights))]
    needed = [claim for case in earlier for claim in (*case.hypotheses, *map(regular, case.relation.args))]
    goals.append(
        ("the earlier terms are defined", _showing(following, all_of(*needed, *map(regular, weights))))
    )
    for name, side in zip(("left", "right"), goal.relation.args, strict=True):
        combination = sympy.Add(*[weight * put(side, {n: n - back}) for back, weight in enumerate(weights)])
        obeys = proposition("eq", put(side, {n: n + 1}), combination)
        goals.append((f"the {name} side obeys the recurrence", _showing(following, obeys)))
    return goals


def polynomial_identity(goal: Goal, x: Expr, low: Expr, high: Expr) -> Goals:
    require(
        label_of(goal.relation) == "eq" and x in free(goal.relation),
        "the step is an equation in that variable",
    )
    require(
        not any(x in free(part) for part in (low, high, *[c for _, c in goal.universals])),
        "the interval is fixed",
    )
    anywhere = replace(goal, hypotheses=tuple(claim for claim in goal.hypotheses if x not in free(claim)))
    polynomials = all_of(*[is_polynomial(side, x) for side in goal.relation.args])
    return [
        ("both sides are polynomials", _showing(anywhere, polynomials)),
        ("the interval is not empty", _showing(anywhere, proposition("lt", low, high))),
        (
            "the sides agree on the interval",
            anywhere.assuming(proposition("lt", low, x), proposition("lt", x, high)),
        ),
    ]
