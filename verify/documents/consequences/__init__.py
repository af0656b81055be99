"""Checks an equation against the earlier ones that it should follow from.

Each module here finds, from the shapes of the equations alone, a way in which a step may have been derived:

- `elimination`: by rearranging, substituting or eliminating among a few earlier relations;
- `solutions`: as a root, a stationary point, an eigenpair, or the solution of a differential equation or a
  recurrence.

`trials` tests each such `Derivation` like any other way of taking the step, so one that holds confirms it.
`refuting.consequences` turns those that fail into evidence.
"""

from __future__ import annotations

from collections.abc import Iterator

from verify.core.terms import ORDERINGS, Term
from verify.documents.consequences.derivation import Derivation
from verify.documents.consequences.elimination import eliminations
from verify.documents.consequences.solutions import solutions
from verify.documents.discourse import intent
from verify.documents.discourse.context import Context
from verify.documents.discourse.standing import is_a_condition, is_denied, is_supposed
from verify.documents.discourse.steps import Step


def derivations(step: Step, relation: Term, context: Context) -> Iterator[Derivation]:
    """The ways in which a step, read as this relation, may follow from what precedes it; likeliest first."""
    if not relation.free or step.link.op == "define" or relation.op not in ("eq", *ORDERINGS):
        return
    chain, opens = step.chain, step.left == 0
    if opens and is_supposed(chain) and not (is_a_condition(chain) or intent.is_concluded(step)):
        return
    if is_denied(chain):
        return
    earlier = context.earlier(step)
    if relation.op == "eq":
        yield from solutions(step, relation, earlier, context)
    yield from eliminations(relation, earlier, opens)
