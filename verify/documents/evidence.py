"""How much an edit that mends a step says against the step as printed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable

from verify.core.terms import Term, operators, size, walk
from verify.documents import intent, probability
from verify.documents.context import Context
from verify.documents.definitions import quantities
from verify.documents.fairness import is_differential_of_substitution, is_in_argument
from verify.documents.mends import Mend
from verify.documents.steps import INEQUALITIES, likeliest
from verify.documents.trials import Attempt

# Costs of repairs.
SIGN = 1.25
SLIP_OF_THE_PEN = 1.5  # also a square, a digit, a transpose
ONE_TOKEN = 2.0  # also a symbol, a factor, a function, any number
SMALL_EDIT = 2.5  # also a factor of a few symbols, a term
ANY_EDIT = 3.2

LONG_SIDE = 12  # nodes
FEW_DEFINITIONS = 2


def dearest_edit(attempt: Attempt, supported: bool) -> float:
    """The cost up to which an edit that mends this step alone is evidence against it.

    The more of the step may rest on what we cannot see, the plainer the edit has to be. `supported`: a step
    beside it holds, so that it stands in a calculation.
    """
    step = attempt.step
    if len(attempt.places) > FEW_DEFINITIONS or (step.link.references and not attempt.places):
        return SIGN
    if _is_being_solved(attempt) or is_differential_of_substitution(attempt) or _is_worked_out(attempt):
        return ONE_TOKEN
    if not attempt.places and probability.imbalance(attempt.claim) == 0:
        return SMALL_EDIT  # every part of it has a standard meaning
    if attempt.imbalance or attempt.premise or "call" in operators(attempt.expansion.relation):
        return SLIP_OF_THE_PEN
    if not attempt.claim.relation.free:  # some number can be fitted to any claim that has no unknown
        return SIGN if attempt.places else SLIP_OF_THE_PEN
    if step.left > 0 or (supported and not attempt.places):
        return SMALL_EDIT
    return SLIP_OF_THE_PEN if attempt.places or intent.is_imposed(step) else ONE_TOKEN


def _is_being_solved(attempt: Attempt) -> bool:
    """An equation in one unknown leaves no room for a second, so the row after it has to follow from it."""
    return attempt.premise is not None and len(attempt.premise.proposition.free) == 1


def _is_worked_out(attempt: Attempt) -> bool:
    """The derivative of a function that the page defines leaves nothing to be said in words."""
    subject = attempt.step.chain.terms[attempt.step.left]
    is_derivative = subject is not None and subject.op in ("derivative", "gradient", "hessian")
    unknown = attempt.imbalance or attempt.premise or "call" in operators(attempt.expansion.relation)
    return is_derivative and len(attempt.places) == 1 and not unknown


def _rescales(mend: Mend) -> bool:
    """Whether it multiplies a whole side, as one may a gradient that is set to zero or scaled by a rate."""
    pairs = zip(mend.attempt.claim.relation.args, mend.repair.claim.relation.args, strict=True)
    return any(old != new and not old.op == new.op == "add" for old, new in pairs)


def is_evasive(mend: Mend) -> bool:
    """Whether the edit does what something said in words might have done, and so shows no typo."""
    attempt, repair = mend.attempt, mend.repair
    printed, mended, edit = attempt.claim.relation, repair.claim.relation, repair.edits[0]
    parts = walk(attempt.expansion.relation)
    if mended.op in INEQUALITIES:
        return mended.op[0] == printed.op[0]  # it weakens the sign instead of turning it round
    if any(
        part.op in ("dots", "order") and part.start - 2 <= edit.end and edit.start < part.end
        for part in parts
    ):
        return True
    if is_announced(mend):
        return True
    if repair.kind in ("sign", "exponent"):
        return False
    if repair.cost > SLIP_OF_THE_PEN and _is_worked_out(attempt) and _rescales(mend):
        return True
    if mended.op == "approx" or (attempt.is_formal and any(part.op == "dots" for part in parts)):
        return True
    if probability.may_be_assumed(attempt.claim, edit.start):
        return True
    if repair.kind == "number" and len(edit.text) > edit.end - edit.start + 2:
        return True  # no slip of the pen loses that many digits
    # To drop a letter, or to trade one for a number, is what putting in a value looks like.
    old = attempt.step.block.source.text[edit.start : edit.end]
    zero = "0" in (edit.text.strip("{} "), old.strip("{} ")) and bool(printed.free)
    return zero or _drops_a_name(mend) or _renames(mend)


def is_announced(mend: Mend) -> bool:
    """Whether the words around the step say that it drops a factor, say, or uses a symmetry."""
    unknowns = not operators(mend.attempt.expansion.relation).isdisjoint({"call", "index", "prob"})
    return mend.repair.kind in intent.announced_changes(mend.attempt.step, unknowns)


def _drops_a_name(mend: Mend) -> bool:
    attempt, chain = mend.attempt, mend.attempt.step.chain
    versions: list[tuple[object, object, str]] = [
        (chain.syntax[mend.side], mend.syntax, "sym"),
        (chain.terms[mend.side], likeliest(mend.syntax, chain.notation), "call"),
    ]
    if not attempt.places:
        versions.append((attempt.claim.relation, mend.repair.claim.relation, "sym"))
    return any(_count(new, op) < _count(old, op) for old, new, op in versions)


def _count(term: object, op: str) -> int:
    return sum(part.op == op for part in walk(term)) if isinstance(term, Term) else 0


def _renames(mend: Mend) -> bool:
    """Whether it replaces a name that may have been given that very value."""
    attempt, chain = mend.attempt, mend.attempt.step.chain
    gone = attempt.claim.relation.free - mend.repair.claim.relation.free
    same = [t for t in attempt.surroundings.terms if t.op == "eq" and all(s.op == "sym" for s in t.args)]
    if any(f"{{{side.name}}}" in f"{{{name}}}" for term in same for side in term.args for name in gone):
        return True
    # A name that the page uses, and that the chain has on this side alone, is there to be put in.
    old, new = chain.terms[mend.side], likeliest(mend.syntax, chain.notation)
    if mend.repair.kind != "symbol" or old is None or new is None:
        return False
    own = set().union(*[quantities(term) for term in chain.terms if term and term is not old])
    dropped = quantities(old) - quantities(new) - own
    nearby = [part for term in attempt.surroundings.terms for part in term.args if part != old]
    return sum(not dropped.isdisjoint(quantities(part)) for part in nearby) > FEW_DEFINITIONS


def is_idle(mend: Mend) -> bool:
    """Whether the edit only makes the step say again what has been said, or empties it."""
    attempt, repair = mend.attempt, mend.repair
    printed, mended = attempt.claim.relation, repair.claim.relation
    step = attempt.step
    restates = attempt.places and step.left == 0 and not is_in_argument(step)
    # A name can be spelt in several ways, so it is the readings that show whether the sides became one.
    renamed = repair.kind in ("symbol", "index") and not attempt.places
    if len(set(mended.args[:2] if restates or renamed else mend.sides(step))) == 1:
        return True
    # Nobody prints a mere reordering as an identity. Printed otherwise, it says how symbols commute.
    if len(step.chain.links) == 1 and not attempt.places and len(set(map(_unordered, mended.args[:2]))) == 1:
        return True
    if any(set(mended.args) == set(given.args) for given in repair.claim.assumptions):
        return True
    return repair.kind != "symbol" and quantities(mended) < quantities(printed)


def _unordered(term: Term) -> Hashable:
    """A product without its order, its brackets, the place of its sign and any conjugation."""
    factors: Counter[Term] = Counter()
    pending, negative = [term], False
    while pending:
        part = pending.pop()
        negative ^= part.op == "neg"
        if part.op in ("mul", "neg") or part.name == "conjugate":
            pending += part.args
        else:
            factors[part] += 1
    return negative, frozenset(factors.items())


def copies_neighbour(mend: Mend) -> bool:
    chain = mend.attempt.step.chain
    return likeliest(mend.syntax, chain.notation) in (chain.terms[mend.side - 1], chain.terms[mend.side + 1])


def is_corroborated(mend: Mend, context: Context) -> bool:
    """Whether the edit gives a long side that is printed elsewhere, in place of one that is not."""
    step = mend.attempt.step
    old, new = step.chain.terms[mend.side], likeliest(mend.syntax, step.chain.notation)
    if old is None or new is None or size(new) < LONG_SIDE or context.printed_elsewhere(step, old):
        return False
    used = set(mend.attempt.places)
    chains = context.printed_elsewhere(step, new)
    return any(used.isdisjoint(link.start for link in each.links) for each in chains) and not is_idle(mend)


def is_telling(mend: Mend, supported: bool, evaluated: bool) -> bool:
    """Whether it is past chance that so small an edit makes so large a step true.

    `evaluated`: the step fails with nothing in it left opaque.
    """
    attempt, repair = mend.attempt, mend.repair
    step, mended = attempt.step, repair.claim.relation
    opens = step.left == 0
    supported = supported or _is_being_solved(attempt)
    if is_idle(mend) or (opens and not supported and not evaluated):
        return False
    max_cost = min(dearest_edit(attempt, supported), ANY_EDIT if evaluated else SLIP_OF_THE_PEN)
    misplaced_bracket = (
        repair.kind.startswith("bracket") and max_cost >= ONE_TOKEN and evaluated and not attempt.places
    )
    if repair.cost > max_cost and not (
        misplaced_bracket or repair.kind == "relation" or _drops_stray(mend) or _completes_argument(mend)
    ):
        return False
    doubt = (
        3
        + 3 * (opens and not supported)
        + 6 * (opens and not attempt.premise and intent.is_imposed(step))
        + 2 * attempt.imbalance
        + 3 * (not evaluated)
    )
    said = (*mended.args[:2], *(attempt.premise.proposition.args if attempt.premise else ()))
    return sum(map(size, said)) >= doubt + 2 * repair.cost


def _completes_argument(mend: Mend) -> bool:
    """Whether it gives the argument of a function a letter that the later side has throughout.

    Putting in a value takes a letter out of a calculation, and never brings one in.
    """
    attempt = mend.attempt
    left, right = attempt.claim.relation.args[:2]
    mended = mend.repair.claim.relation.args[0]
    if (
        mend.repair.kind != "factor"
        or mend.repair.cost > ONE_TOKEN
        or attempt.places
        or mended.free != right.free
    ):
        return False
    uses = sum(part.op == "sym" and part.name in right.free - left.free for part in walk(right))
    return left.op == mended.op and left.op in ("fn", "pow") and uses > 1


def _drops_stray(mend: Mend) -> bool:
    """Whether it replaces a letter found nowhere near the step. Any other may have been given a meaning."""
    attempt = mend.attempt
    gone = attempt.claim.relation.free - mend.repair.claim.relation.free
    if mend.repair.kind not in ("symbol", "index") or len(gone) != 1 or attempt.premise:
        return False
    wrong = [term for term in attempt.step.chain.terms if term and gone <= term.free]
    nearby = [part for term in attempt.surroundings.terms for part in term.args or (term,)]
    others = [part for part in nearby if part not in wrong]
    return len(wrong) == 1 and len(others) > 4 and not any(gone <= part.free for part in others)
