"""How much a failure, and an edit that mends it, say against a step."""

from __future__ import annotations

from verify.core.terms import Term, const, size, walk
from verify.notes import chance, intent, views
from verify.notes.context import Context
from verify.notes.definitions import is_name, quantities
from verify.notes.scopes import within
from verify.notes.steps import INEQUALITIES, Step
from verify.notes.trials import Attempt
from verify.repair.search import Repair

MOST_IMBALANCE = 2


def is_asserted(step: Step) -> bool:
    """Whether the author vouches for the step, in ordinary arithmetic."""
    if step.broken or step.link.op == "define" or intent.is_doubted(step) or intent.has_other_arithmetic(step):
        return False
    return not (intent.is_exercise(step) and len(step.chain.links) == 1)


def is_fair(attempt: Attempt, context: Context) -> bool:
    """Whether a failed attempt takes the step as its author is likely to have meant it."""
    step, claim, definitions = attempt.step, attempt.claim, attempt.expansion.definitions
    chain = step.chain
    if attempt.expansion.imbalance > MOST_IMBALANCE or not chance.known(claim):
        return False
    if not all(context.is_current(step, definition) for definition in definitions):
        return False
    if attempt.premise:
        return _is_rearrangement(attempt)
    if step.link.op in INEQUALITIES and claim.relation.free and (definitions or len(chain.links) < 3):
        return False
    if step.left == 0 and (definitions or any(map(is_name, claim.relation.args[:2]))):
        # An opening equation may say something new about a name, which then replaces what was said before.
        return intent.is_concluded(step) or len(chain.links) > 1 or _is_proved_here(step)
    return True


def _is_rearrangement(attempt: Attempt) -> bool:
    chain, previous = attempt.step.chain, attempt.step.chain.previous
    if not (previous and attempt.premise and attempt.premise.place == previous.links[-1].start):
        return False
    # A constant of integration absorbs whatever is done to it.
    if attempt.premise.alone or any(map(views.has_constant_of_integration, walk(attempt.expansion.relation))):
        return False
    next_row = previous.blocks[-1] is chain.blocks[0] and chain.statement.column == previous.statement.column == 0
    return chain.statement.connective in ("implies", "iff") or (next_row and attempt.step.link.op == "eq")


def _is_proved_here(step: Step) -> bool:
    return within(step.block, "theorem") or within(step.block, "proof")


def is_calculation(attempt: Attempt) -> bool:
    """Whether it is a claim about numbers alone, with something to work out."""
    relation = attempt.claim.relation
    if relation.free or attempt.places or relation.op != "eq" or const("i") in walk(relation):
        return False
    return not all(side.op in ("num", "neg") for side in relation.args) and not intent.is_exercise(attempt.step)


def is_telling(
    attempt: Attempt, repair: Repair, twice: bool, supported: bool = True, evaluated: bool = True
) -> bool:
    """Whether it is past chance that so small an edit makes so large a step true.

    `twice`: it mends the next step too. `supported`: a step beside it holds. `evaluated`: no part was left opaque.
    """
    step, mended = attempt.step, repair.claim.relation
    left, right = mended.args[:2]
    if left == right and not (attempt.places and _is_proved_here(step)) and not twice:
        return False
    if any(set(mended.args) == set(given.args) for given in repair.claim.assumptions):
        return False
    if twice:
        return True
    if _destroys(attempt.claim.relation, mended, repair):
        return False
    if mended.op in INEQUALITIES and repair.kind != "relation":
        return False
    opens = step.left == 0
    doubt = (
        3
        + 2 * (opens and not supported)
        + 4 * (opens and not attempt.premise and intent.is_imposed(step))
        + 2 * attempt.expansion.imbalance
        + 3 * (not evaluated)
    )
    # A number can always be fitted to a claim that has no unknown, and often to one that leans on a definition.
    if _is_fitted(repair) and (not mended.free or (opens and attempt.places and not attempt.premise)):
        return False
    return size(left) + size(right) >= doubt + 2 * repair.cost


def _is_fitted(repair: Repair) -> bool:
    return any(kind in ("number", "factor", "term") for kind in repair.kind.split("+"))


def _destroys(printed: Term, mended: Term, repair: Repair) -> bool:
    """Any step can be made true by taking away what is in it."""
    if repair.kind == "symbol":
        return False
    return any(edit.text.strip("{} ") == "0" for edit in repair.edits) or quantities(mended) < quantities(printed)
