"""Guesses at a proof. SymPy's `integrate` and Gosper's algorithm propose, and the rules check."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import sympy
from sympy.concrete.gosper import gosper_term
from sympy.integrals.manualintegrate import manualintegrate

from verify.core.claims import Proof
from verify.symbolic.algebra.field import OutOfReach
from verify.symbolic.context.scope import Knowledge, Lemma, Scope
from verify.symbolic.expressions.lift import Unliftable, lift
from verify.symbolic.expressions.lower import lower, native
from verify.symbolic.expressions.nodes import (
    Binder,
    Expr,
    Integrated,
    Multiplied,
    Summed,
    free,
    parts_of,
    proposition,
    put,
    size_of,
    unbound,
)
from verify.symbolic.expressions.polynomials import atoms_of, in_order
from verify.symbolic.justifications import Misapplied
from verify.symbolic.tactics import evaluations, reductions
from verify.symbolic.tactics.goals import Goal, scope_of
from verify.symbolic.tactics.relations import holds
from verify.symbolic.tactics.theorems import cited_for, growth

LARGEST_BODY = 40  # nodes; SymPy's searches are exponential in this
LOWEST_STARTS = (3, 2, 1, 0, -1)


def by_closed_forms(goal: Goal, knowledge: Knowledge) -> Proof | None:
    """Put in the values of the integrals and sums, from cited facts or from checked guesses."""
    scope = scope_of(goal, Knowledge.IDENTITIES)
    pieces = [atom for atom in atoms_of(scope.gap(goal.relation)) if isinstance(atom, Integrated | Summed)]
    facts: list[Lemma] = []
    for piece in dict.fromkeys(pieces):
        with suppress(OutOfReach):
            facts += cited_for(piece, scope) if len(piece.limits) == 2 else ()
    scope = scope_of(replace(goal, lemmas=(*goal.lemmas, *facts)), knowledge)
    values: dict[Expr, str] = {}
    if not (facts and holds(goal.relation, scope)):
        for binder in (*goal.stated(Integrated), *goal.stated(Summed)):
            with suppress(Misapplied, OutOfReach, Unliftable):
                values.update(_evaluated(binder, scope_of(goal, knowledge)))
        scope = scope.assuming(lemmas=[Lemma(name, value) for value, name in values.items()])
        if not (values and holds(goal.relation, scope)):
            return None
    cited = tuple(dict.fromkeys(fact.name for fact in facts if fact.name in scope.attempt.applied))
    return Proof(
        "by " + (", ".join(dict.fromkeys([*cited, *values.values()])) or "standard identities"), cited
    )


def _evaluated(binder: Binder, scope: Scope) -> Iterator[tuple[Expr, str]]:
    alone, x = Goal(proposition("eq", binder, 0)), unbound(binder.variable)
    if len(binder.limits) != 2 or size_of(binder.body) > LARGEST_BODY:
        return
    if isinstance(binder, Summed) and not binder.is_bounded:
        variable, ratio = growth(binder, scope)
        if variable not in free(ratio):
            yield evaluations.series_by_recurrence(alone, scope, x, 0, ratio), "a constant ratio"
            return
    # SymPy sees only plain letters and its own functions, so whatever it returns can be lifted again.
    letters = {s: sympy.Symbol(f"{{{n}}}") for n, s in enumerate(sorted(free(binder.body), key=in_order))}
    body, letter = native(put(binder.body, letters)), letters.get(binder.variable)
    if letter is None or body.has(sympy.core.function.AppliedUndef):
        return
    guess = _primitive(body, letter, isinstance(binder, Integrated))
    if guess is not None:
        names = {new: x if old == binder.variable else old for old, new in letters.items()}
        rule = evaluations.antiderivative if isinstance(binder, Integrated) else evaluations.telescoping
        yield rule(alone, scope, put(lower(lift(guess)), names)), rule.__name__.replace("anti", "an anti")


@lru_cache(16)
def _primitive(body: Expr, x: Expr, continuous: bool) -> Expr | None:
    _, bottom = body.as_numer_denom()
    if (
        continuous
        and body.has(sympy.exp, sympy.sin, sympy.cos)
        and any(factor.has(x) and factor.is_polynomial(x) for factor in sympy.Mul.make_args(bottom))
    ):
        return None  # hardly ever elementary, and SymPy takes seconds to give up
    try:
        if continuous:
            guess = (
                sympy.integrate(body, x, conds="none")
                if body.is_rational_function(x)
                else manualintegrate(body, x)
            )
        else:
            factor = gosper_term(body, x)
            guess = None if factor is None else sympy.gammasimp(sympy.cancel(factor) * body)
    except (NotImplementedError, sympy.polys.polyerrors.BasePolynomialError):
        return None
    # Of a result by cases, the first is the generic one; its check will tell whether that is enough.
    return None if guess is None else guess.replace(lambda e: e.is_Piecewise, lambda e: e.args[0].expr)


def by_induction(goal: Goal, knowledge: Knowledge) -> Proof | None:
    """A proof by induction on an integer that is a limit of a sum or product, or None."""
    scope = scope_of(goal, Knowledge.ROUTINE)
    ends = [
        end
        for part in parts_of(goal.relation)
        if isinstance(part, Summed | Multiplied)
        for end in part.limits
    ]
    for n in sorted(frozenset().union(*map(free, ends)) & free(goal.relation), key=in_order):
        start = next((k for k in LOWEST_STARTS if scope.decide(proposition("ge", n, k))), None)
        with suppress(Misapplied):
            cases = [] if start is None else reductions.induction(goal, n, sympy.Integer(start))
            scopes = ((case, scope_of(case, knowledge)) for _, case in cases)
            if cases and all(inner.is_absurd() or holds(case.relation, inner) for case, inner in scopes):
                return Proof(f"by induction on {n.name}")
    return None
