"""How much a failure, and an edit that mends it, say against a step."""

from __future__ import annotations

from verify.core.terms import const, size, walk
from verify.notes import chance, intent, views
from verify.notes.context import Context
from verify.notes.definitions import NAMED, is_name, quantities
from verify.notes.mends import Mend
from verify.notes.scopes import within
from verify.notes.steps import INEQUALITIES, Step, likeliest
from verify.notes.trials import Attempt
from verify.repair.search import Repair

MOST_IMBALANCE = 2
LONG_SIDE = 12  # nodes
# Costs of repairs.
SLIP_OF_THE_PEN = 1.5  # a sign, a square, a digit
ONE_TOKEN = 2.0  # also a symbol, a factor, a function, any number
ANY_EDIT = 3.2


def is_asserted(step: Step) -> bool:
    """Whether the author vouches for the step."""
    return not intent.is_doubted(step) and not (intent.is_exercise(step) and len(step.chain.links) == 1)


def is_fair(attempt: Attempt, context: Context) -> bool:
    """Whether a failed attempt takes the step as its author is likely to have meant it."""
    step, claim, definitions = attempt.step, attempt.claim, attempt.expansion.definitions
    chain = step.chain
    if attempt.expansion.imbalance > MOST_IMBALANCE or not chance.known(claim):
        return False
    if step.broken or step.link.op == "define" or intent.has_other_arithmetic(step):
        return False
    if not all(context.is_current(step, definition) for definition in definitions):
        return False
    if attempt.premise:
        return _is_rearrangement(attempt)
    sides = claim.relation.args[:2]
    if step.link.op in INEQUALITIES and claim.relation.free and (definitions or len(chain.links) < 3):
        return False
    if attempt.expansion.imbalance and not all(side.free for side in sides):
        return False  # it gives something a value, as `x^2 + y^2 = 1` does, or a number its unit
    if step.left == 0 and (definitions or any(side.op in NAMED for side in sides)):
        # An opening equation may say something new about a name, which then replaces what was said before.
        restated = any(each.head == chain.terms[0] and not is_name(each.head) for each in definitions)
        beside = restated or any(step.block.start <= place < step.block.end for place in attempt.places)
        meant = intent.is_concluded(step) or len(chain.links) > 1 or beside or is_proved_here(step)
        return meant and not (intent.is_imposed(step) and not (chain.terms[0] and is_name(chain.terms[0])))
    return True


def _is_rearrangement(attempt: Attempt) -> bool:
    chain, previous = attempt.step.chain, attempt.step.chain.previous
    if not (previous and attempt.premise and attempt.premise.place == previous.links[-1].start):
        return False
    # A constant of integration absorbs whatever is done to it.
    if attempt.premise.alone or any(map(views.has_constant_of_integration, walk(attempt.expansion.relation))):
        return False
    next_row = (
        previous.blocks[-1] is chain.blocks[0] and chain.statement.column == previous.statement.column == 0
    )
    return chain.statement.connective in ("implies", "iff") or (next_row and attempt.step.link.op == "eq")


def is_proved_here(step: Step) -> bool:
    return within(step.block, "theorem") or within(step.block, "proof")


def is_plain_failure(attempt: Attempt) -> bool:
    """Whether an equation that the author vouches for fails with the same unknowns on both sides."""
    plain = attempt.expansion.imbalance == 0 and not attempt.premise and attempt.step.link.op == "eq"
    return plain and is_asserted(attempt.step)


def is_calculation(attempt: Attempt) -> bool:
    """Whether it is a claim about numbers alone, with something to work out."""
    relation = attempt.claim.relation
    # A value of a function is as good as a number; one that a letter had somewhere before is not.
    if not all(definition.parameters for definition in attempt.expansion.definitions):
        return False
    if relation.free or attempt.premise or relation.op != "eq" or const("i") in walk(relation):
        return False
    return not all(side.op in ("num", "neg") for side in relation.args) and not intent.is_exercise(
        attempt.step
    )


def dearest_edit(attempt: Attempt, supported: bool) -> float:
    """The cost up to which an edit that mends this step alone is evidence against it.

    `supported`: a step beside it holds, so that it stands in a calculation.
    """
    step = attempt.step
    if attempt.expansion.imbalance or attempt.premise or "order" in views.operators(attempt.claim.relation):
        return SLIP_OF_THE_PEN
    if step.left > 0 or (supported and not attempt.places):
        return ANY_EDIT
    return SLIP_OF_THE_PEN if attempt.places or intent.is_imposed(step) else ONE_TOKEN


def is_idle(attempt: Attempt, repair: Repair) -> bool:
    """Whether the edit only makes the step say again what has been said, or takes away what is in it."""
    printed, mended = attempt.claim.relation, repair.claim.relation
    if mended.args[0] == mended.args[1] and not (attempt.places and is_proved_here(attempt.step)):
        return True
    if any(set(mended.args) == set(given.args) for given in repair.claim.assumptions):
        return True
    if mended.op in INEQUALITIES:
        return repair.kind != "relation"
    if mended.op == "approx":
        return repair.kind not in ("sign", "exponent")
    zero = any(edit.text.strip("{} ") == "0" for edit in repair.edits)
    return repair.kind != "symbol" and (zero or quantities(mended) < quantities(printed))


def is_corroborated(mend: Mend, context: Context) -> bool:
    """Whether the edit gives a long side that the document prints elsewhere, and takes away one that it does not."""
    step = mend.attempt.step
    old, new = step.chain.terms[mend.side], likeliest(mend.syntax, step.chain.notation)
    if old is None or new is None or size(new) < LONG_SIDE or context.printed_elsewhere(step, old):
        return False
    used = set(mend.attempt.places)
    witnesses = [
        c for c in context.printed_elsewhere(step, new) if used.isdisjoint(link.start for link in c.links)
    ]
    return bool(witnesses) and not is_idle(mend.attempt, mend.repair)


def is_telling(mend: Mend, supported: bool, evaluated: bool) -> bool:
    """Whether it is past chance that so small an edit makes so large a step true.

    `evaluated`: the step fails with nothing in it left opaque.
    """
    attempt, repair = mend.attempt, mend.repair
    step, mended = attempt.step, repair.claim.relation
    if is_idle(attempt, repair) or not (evaluated or step.left or supported):
        return False
    # The equation that it cites may be all that it needs.
    if step.link.references and not attempt.places and repair.cost > SLIP_OF_THE_PEN:
        return False
    # Some number can be fitted to any claim that has no unknown.
    if not mended.free and repair.cost > SLIP_OF_THE_PEN:
        return False
    dearest = dearest_edit(attempt, supported)
    misplaced_bracket = repair.kind.startswith("bracket") and dearest == ONE_TOKEN
    if repair.cost > dearest and not (
        misplaced_bracket or repair.kind == "relation" or _drops_stray(attempt, repair)
    ):
        return False
    opens = step.left == 0
    doubt = (
        3
        + 3 * (opens and not supported)
        + 6 * (opens and not attempt.premise and intent.is_imposed(step))
        + 2 * attempt.expansion.imbalance
        + 3 * (not evaluated)
    )
    return size(mended.args[0]) + size(mended.args[1]) >= doubt + 2 * repair.cost


def _drops_stray(attempt: Attempt, repair: Repair) -> bool:
    """Whether it replaces a letter that nothing near the step has. Any other might have been said to be equal."""
    gone = attempt.claim.relation.free - repair.claim.relation.free
    if repair.kind not in ("symbol", "index") or len(gone) != 1 or attempt.premise:
        return False
    wrong = [term for term in attempt.step.chain.terms if term and gone <= term.free]
    others = [
        part for term in attempt.surroundings.terms for part in term.args or (term,) if part not in wrong
    ]
    return len(wrong) == 1 and len(others) > 4 and not any(gone <= part.free for part in others)
