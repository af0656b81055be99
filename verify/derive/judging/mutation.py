"""Perturbs a confirmed step, to find steps that would pass whatever they said."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, zip_longest

from verify.core.claims import Claim, Settings
from verify.core.results import Result, Verdict
from verify.core.terms import BINDERS, ONE, Term, add, integer_value, mul, neg, walk
from verify.derive.judging.failures import sampled
from verify.derive.plans import Statement
from verify.symbolic.algebra.abstraction import ARITHMETIC

USUAL_PERTURBATIONS = 4
MAX_PERTURBATIONS = 24  # while none has been refuted

_OPPOSITES = {"ne": "eq", "lt": "gt", "le": "gt", "gt": "lt", "ge": "lt"}


def mutated(result: Result, statement: Statement, settings: Settings) -> Result:
    """The result with its perturbations. It stays as declared only if one of them is refuted."""
    if statement.shown.args[0] == statement.shown.args[1]:
        why = "Its sides are identical: SymPy may have evaluated one, which `inert` or LaTeX prevents."
        return replace(result, as_declared=False, why=why)
    refuted: list[bool] = []
    for relation in islice(_perturbations(statement.claim.relation), MAX_PERTURBATIONS):
        judgement = sampled(Claim(relation, statement.claim.assumptions), settings)
        refuted.append(judgement.verdict == Verdict.REFUTED)
        if len(refuted) >= USUAL_PERTURBATIONS and any(refuted):
            break
    result = replace(result, perturbations=tuple(refuted))
    return (
        result if any(refuted) else replace(result, as_declared=False, why="It survives every perturbation.")
    )


def _perturbations(relation: Term) -> Iterator[Term]:
    """Changes to the two sides by turns. A side that is a mere integer is left alone: it is not at issue."""
    sides = [side for side in (1, 0) if integer_value(relation.args[side]) is None] or [1]
    opposite = [Term(_OPPOSITES[relation.op], relation.args)] if relation.op in _OPPOSITES else []
    return filter(None, chain(opposite, *zip_longest(*[_within(relation, side) for side in sides])))


def _changes(term: Term) -> Iterator[Term]:
    """The term negated, with a change in each of its parts by turns, or without one of its factors.

    Only what has no parts is moved by 1: adding 1 to a whole side spoils any equation, however empty.
    """
    if term.op in BINDERS:
        # Changed from within, a sum or integral over nothing stays the same.
        variable, body, *limits = term.args
        changes = dict.fromkeys([add(body, ONE), *islice(_changes(body), MAX_PERTURBATIONS)])
        yield from (term.with_args((variable, changed, *limits)) for changed in changes)
        return
    positions = range(len(term.args)) if term.op in ARITHMETIC else ()
    yield (term.args[0] if term.op == "neg" else neg(term)) if positions else add(term, ONE)
    yield from filter(None, chain(*zip_longest(*[_within(term, position) for position in positions])))
    if not positions and integer_value(term) != 0:
        yield neg(term)
    if term.op != "mul":
        return
    for position, factor in enumerate(term.args):
        if not any(part.op in BINDERS for part in walk(factor)):
            yield mul(*term.args[:position], *term.args[position + 1 :])


def _within(term: Term, position: int) -> Iterator[Term]:
    before, after = term.args[:position], term.args[position + 1 :]
    return (term.with_args((*before, changed, *after)) for changed in _changes(term.args[position]))
