"""The proof ladder: ever stronger ways to prove a claim, the cheapest first.

After the cheap provers, the gap between the sides is put in normal form with more and more identities. A
claim with a sum or integral then goes to induction and to closed forms. Σ k = n (n + 1) / 2 falls to
induction. There is no search for a proof: what no rung settles is left to sampling.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import sympy

from verify.core.claims import Claim, Proof
from verify.core.properties import property_of
from verify.core.terms import ORDERINGS, Term, has_probability, node, walk
from verify.elaborate.arrays.detection import has_arrays
from verify.latex.printer import to_latex
from verify.symbolic.algebra.field import OutOfReach
from verify.symbolic.cheap import prove_cheaply
from verify.symbolic.context.scope import Knowledge, Lemma
from verify.symbolic.expressions.nodes import (
    Binder,
    Expr,
    is_known,
    label_of,
    parts_of,
    proposition,
    put,
    role_of,
    unbound,
)
from verify.symbolic.justifications import IDENTITIES, INVERTIBLE, Instance, Misapplied, Rule
from verify.symbolic.matrices import is_invertible
from verify.symbolic.tactics.goals import Goal, goal_of, scope_of
from verify.symbolic.tactics.relations import holds
from verify.symbolic.tactics.rules import by_names, justify

_METHODS = {
    Knowledge.ROUTINE: "by routine algebra",
    Knowledge.IDENTITIES: "by standard identities",
    Knowledge.EXPONENTIALS: "by rewriting to exponentials",
}


def prove(claim: Claim) -> Proof | None:
    """A proof by any means, or None."""
    return prove_cheaply(claim) or (None if has_arrays(claim) else _prove_for_numbers(claim))


def _prove_for_numbers(claim: Claim) -> Proof | None:
    try:
        goal = _in_real_parts(goal_of(claim))
    except OutOfReach:
        return None
    goal = replace(goal, lemmas=tuple(_tangents(goal.relation)))
    parts = list(parts_of(goal.relation))
    has_waves = any(part.func in (sympy.sin, sympy.cos) or role_of(part) == "known" for part in parts)
    top = Knowledge.EXPONENTIALS if has_waves else Knowledge.IDENTITIES
    rungs = [(_by_normal_forms, knowledge) for knowledge in Knowledge if knowledge <= top]
    if any(isinstance(part, Binder) for part in parts):
        from verify.symbolic.tactics.conjectures import by_closed_forms, by_induction

        rungs += [(by_induction, top), (by_closed_forms, Knowledge.IDENTITIES)]
        if has_waves:
            rungs.append((by_closed_forms, top))
    if _is_absurd(goal):
        return None
    for rung, knowledge in rungs:
        with suppress(OutOfReach):
            if proof := rung(goal, knowledge):
                return proof
    return None


def _by_normal_forms(goal: Goal, knowledge: Knowledge) -> Proof | None:
    return Proof(_METHODS[knowledge]) if holds(goal.relation, scope_of(goal, knowledge)) else None


def _is_absurd(goal: Goal) -> bool:
    return scope_of(replace(goal, lemmas=()), Knowledge.ROUTINE).is_absurd()


def _in_real_parts(goal: Goal) -> Goal:
    """The goal with x + iy for each complex variable, if it has Re, Im, a modulus or a conjugate."""
    parts = (part for claim in (goal.relation, *goal.hypotheses) for part in parts_of(claim))
    if any(is_known(part, "re", "im", "abs", "conjugate") for part in parts):
        for claim in goal.hypotheses:
            if label_of(claim) == "C" and (z := claim.args[0]).is_Symbol:
                goal = replace(goal, hypotheses=tuple(other for other in goal.hypotheses if other != claim))
                goal = goal.at(z, sympy.Symbol(f"Re {z}") + sympy.I * sympy.Symbol(f"Im {z}"))
    return goal


def _tangents(relation: Expr) -> Iterator[Lemma]:
    """log u ≤ u − 1 for each logarithm in an inequality, before the normal form takes u apart."""
    parts = list(parts_of(relation)) if label_of(relation) in ORDERINGS else []
    names = {part.variable: unbound(part.variable) for part in parts if isinstance(part, Binder)}
    for logarithm in dict.fromkeys(put(part, names) for part in parts if part.func == sympy.log):
        (u,) = logarithm.args
        yield Lemma("tangent", proposition("le", logarithm, u - 1), (proposition("gt", u, 0),))


def prove_by(claim: Claim, reasons: Sequence[Rule | Instance]) -> Proof:
    """A proof from these reasons and routine algebra alone. Raises Misapplied."""
    instances = [reason for reason in reasons if isinstance(reason, Instance)]
    failure = Misapplied("rules apply to steps about numbers only")
    if not any(map(has_arrays, [claim, *[instance.claim for instance in instances]])):
        try:
            return justify(claim, reasons)
        except OutOfReach:
            pass
        except Misapplied as error:
            if not has_probability(claim.relation):
                raise
            failure = error
    if any(isinstance(reason, Rule) and reason.name != IDENTITIES for reason in reasons):
        raise failure
    _assume_instances(claim, instances)
    return by_names(reasons)


def _assume_instances(claim: Claim, instances: Sequence[Instance]) -> None:
    """Prove a claim about matrices or probability with the lemmas as assumptions. Raises Misapplied."""
    inverted = [t.args[0] for t in walk(claim.relation) if t.op == "pow" and t.args[1].op == "neg"]
    known = (*claim.assumptions, *[property_of(INVERTIBLE, base) for base in inverted])
    for instance in instances:
        for needed in instance.claim.assumptions:
            is_plain = needed in known or (needed.name == INVERTIBLE and is_invertible(needed.args[0], known))
            if not is_plain and not prove(Claim(needed, claim.assumptions)):
                raise Misapplied(f"{instance.name}: it could not be shown that `{to_latex(needed)}`")
    relations = [instance.claim.relation for instance in instances]
    if not prove(claim.assuming(*relations)):
        raise Misapplied("it could not be shown that the rest is routine algebra")
    stated = set(walk(claim.relation))
    for instance, relation in zip(instances, relations, strict=True):
        others = [other for other in relations if other != relation]
        is_foreign = stated.isdisjoint(relation.args) and relation not in claim.assumptions
        if is_foreign and prove(claim.assuming(*others)):
            raise Misapplied(f"{instance.name} plays no part")


def contradict(assumptions: Sequence[Term]) -> bool:
    """True if the prover finds that the assumptions cannot all hold."""
    with suppress(OutOfReach):
        return _is_absurd(goal_of(Claim(node("true"), tuple(assumptions))))
    return False
