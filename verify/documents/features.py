"""The evidence for and against a step that fails: the features of the `step` mechanism.

A step that fails has one of three explanations: it has a typo; it is true under another reading; or it rests
on something that we cannot see, or is not asserted at all. What the last two hardly ever do is become true
through one small edit. So `of_attempt` measures how much may be unseen, before any search, and `of_mend` how
telling the edit is that a search has found. Nothing here decides: the weights do.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Hashable

from verify.core.terms import ZERO, Term, const, operators, size, walk
from verify.decide.evidence import Feature, Mechanism
from verify.documents import intent, probability, views
from verify.documents.context import Context
from verify.documents.definitions import ARITHMETIC, NAMED, is_name, key, quantities
from verify.documents.mends import Mend
from verify.documents.scopes import within
from verify.documents.steps import INEQUALITIES, Step, likeliest
from verify.documents.trials import Attempt

STEP = Mechanism(
    "step",
    prior=-2.5,
    features={
        # Where it stands.
        "opening": Feature(-0.4, "it is the first step of its chain"),
        "alone": Feature(-0.2, "it is the only step of its chain, and has unknowns"),
        "supported": Feature(+0.8, "a step beside it is confirmed"),
        "bridged": Feature(+4.0, "the sides before and after one of its sides are equal"),
        "twin": Feature(-2.5, "a formula close by opens in the same way, and differs"),
        # What it is.
        "arithmetic": Feature(+4.0, "it works something out from numbers alone"),
        "elementary": Feature(
            +0.7, "both sides are built of the same letters by arithmetic and known functions"
        ),
        "definition": Feature(-6.0, "it opens with a name, which it may be defining"),
        "restated": Feature(-0.8, "it opens with a name, but is brought in as a consequence"),
        "equation": Feature(-4.0, "it gives a value to something unknown, or ties two entries together"),
        "inequality": Feature(-3.0, "it is an inequality in unknowns, which may be bounded in words"),
        "imposed": Feature(-1.8, "words bring it in as a condition, an exercise or a special case"),
        # How well it was understood.
        "one_sided": Feature(-1.2, "how many unknowns stand on one side only, up to 4"),
        "definitions": Feature(-0.5, "how many of the page's equations it takes, up to 4"),
        "stale": Feature(-4.0, "one of those may have been replaced, or hold elsewhere only"),
        "incomplete": Feature(-5.0, "a side is cut off, or a symbol is of a kind that was not understood"),
        "unmodelled": Feature(-3.5, "it is about a distribution that the page knows more of than we do"),
        "exotic": Feature(
            -0.5, "it has unknown functions, tuples, orders, dots or ranges that are left unsaid"
        ),
        "ambiguous": Feature(-0.7, "its notation has another reading, or a macro was guessed"),
        "words": Feature(-2.0, "both sides are bare products of letters, as in a group"),
        "constrained": Feature(
            -0.6, "the page says something of its letters, or it cites a line, that is not used"
        ),
        "unevaluated": Feature(
            -1.0, "it fails only with its integrals, limits or expectations left unevaluated"
        ),
        "holds_somewhere": Feature(-1.8, "it holds for some values, or within the stated bounds"),
        "hypothesis": Feature(-4.0, "a usual hypothesis makes it true, and no sign or square does"),
        "arithmetic_named": Feature(-6.0, "it is true in another arithmetic, to which the text points"),
        "arithmetic_possible": Feature(-1.5, "it is true in another arithmetic, to which nothing points"),
        "other_algebra": Feature(-2.5, "the text is about things that need not behave as numbers do"),
        "approximate": Feature(-1.5, "it is announced as an approximation"),
        # The edit that mends it.
        "mended": Feature(+4.8, "a small edit makes a step with unknowns true"),
        "number_mended": Feature(+1.5, "a small edit makes a step without unknowns true"),
        "cost": Feature(-1.2, "how much more than a sign the edit costs"),
        "length": Feature(+0.8, "log2 of the mended step's size over 12 nodes, from -2 to 2"),
        "mends_both": Feature(+3.0, "the edit also mends the step on the other side of its row"),
        "printed": Feature(+1.5, "the edit gives a long side that is printed elsewhere"),
        "stray": Feature(+3.2, "the edit removes a letter that has no meaning there"),
        "idle": Feature(-3.5, "after the edit the step does nothing, or says again what was said"),
        "substitution": Feature(-3.0, "the edit does what putting in a value or a name would do"),
        "rescaling": Feature(-2.0, "the edit scales a whole side of a gradient, or of something set to 0"),
        "announced": Feature(-4.0, "the sentence announces such a change, or the edit touches an ellipsis"),
    },
)

Features = dict[str, float]

USUAL_SIZE = 12  # nodes
LONG_SIDE = 12  # nodes
TWIN_REACH = 250  # characters

_ELEMENTARY = ARITHMETIC | {"sym", "index", "eq", "derivative", "antiderivative", "integral", "limit", "sum"}
_EXOTIC = frozenset(
    {"call", "tuple", "order", "dots", "sum_over", "prod_over", "argmin", "argmax", "differential", "kron"}
)
_WORD = frozenset({"eq", "mul", "pow", "neg", "num", "const", "sym", "index", "transpose", "adjoint"})
_CUT_NUMBER = re.compile(r"\d,\d")


def of_attempt(attempt: Attempt, context: Context) -> Features:
    """What can be said of a failed attempt without evaluating anything."""
    step, relation = attempt.step, attempt.claim.relation
    definitions, imbalance = attempt.expansion.definitions, attempt.imbalance
    printed = attempt.expansion.relation
    found = {part.op for part in walk(printed) if part.op != "tuple" or "matrix" not in operators(printed)}
    alone, opens, is_arithmetic = len(step.chain.links) == 1, step.left == 0, _is_arithmetic(attempt)
    naming = _opens_with_a_name(attempt)
    restated = naming and _is_consequence(attempt)
    is_imposed = (opens and intent.is_imposed(step)) or (
        alone and (intent.is_exercise(step) or intent.is_restricted(step))
    )
    return {
        "opening": opens,
        "alone": alone and not is_arithmetic,
        "arithmetic": is_arithmetic,
        "elementary": bool(relation.free) and not imbalance and found <= _ELEMENTARY,
        "definition": step.link.op == "define" or (naming and not restated),
        "restated": restated,
        "equation": _is_equation(attempt),
        "inequality": relation.op in INEQUALITIES and bool(relation.free),
        "imposed": is_imposed and not is_arithmetic,
        "one_sided": min(imbalance, 4),
        "definitions": min(len(attempt.places), 4),
        "stale": not all(context.is_current(step, definition) for definition in definitions),
        "incomplete": _is_incomplete(attempt),
        "unmodelled": not probability.known(attempt.claim),
        "exotic": not found.isdisjoint(_EXOTIC),
        "ambiguous": (attempt.reading > 0) + bool(attempt.choices or step.block.guesses),
        "words": bool(relation.free) and found <= _WORD and not attempt.places,
        "constrained": _is_constrained(attempt),
    }


def of_step(step: Step, context: Context) -> Features:
    """What the text around a step says, however the step is taken."""
    return {
        "twin": _has_twin(step, context),
        "other_algebra": intent.has_other_algebra(step),
        "approximate": intent.is_approximate(step),
    }


def at_best(attempt: Attempt, cost: float) -> Features:
    """The features of an edit of this cost, if nothing else speaks for or against it."""
    relation = attempt.claim.relation
    return {
        "mended" if relation.free or attempt.places else "number_mended": 1,
        "cost": round(cost - 1, 2),
        "length": round(max(-2, min(2, math.log2(size(relation) / USUAL_SIZE))), 2),
    }


def of_mend(mend: Mend, context: Context) -> Features:
    attempt, repair = mend.attempt, mend.repair
    found = at_best(attempt, min(repair.cost, 4))
    stray = _drops_a_stray(mend)
    if repair.kind in ("sign", "relation"):
        found["approximate"] = 0  # no approximation turns a sign round
    if repair.kind in ("sign", "exponent"):
        found["hypothesis"] = 0  # a wrong sign or square is likelier than a hypothesis that nobody mentions
    return found | {
        "printed": is_printed_elsewhere(mend, context),
        "stray": stray,
        "idle": is_idle(mend),
        "substitution": not stray and _substitutes(mend),
        "rescaling": _rescales(mend),
        "announced": _is_announced(mend),
    }


def _is_arithmetic(attempt: Attempt) -> bool:
    relation = attempt.claim.relation
    if relation.free or relation.op not in ("eq", *INEQUALITIES):
        return False
    # A value of a function is as good as a number; one that a letter had somewhere before is not.
    if not all(definition.parameters for definition in attempt.expansion.definitions):
        return False
    # In `i = i + 1` and `e = 0.3` the letter is no number, and `3 = -3` works nothing out.
    bare = [side.args[0] if side.op == "neg" else side for side in relation.args[:2]]
    is_worked = any(side.args for side in bare) and all(side.op != "const" for side in bare[:1])
    return is_worked and const("i") not in bare and operators(relation).isdisjoint({"dots", "order"})


def _opens_with_a_name(attempt: Attempt) -> bool:
    """Var(X) and the density of a named law are not the author's to define."""
    relation = attempt.claim.relation
    if attempt.step.left > 0:
        return False
    if attempt.expansion.definitions:
        return True
    if relation.args[0].op == "const" or relation.args[1] == const("i"):
        return True
    return (
        any(side.op in NAMED for side in relation.args[:2]) and probability.imbalance(attempt.claim) is None
    )


def _is_consequence(attempt: Attempt) -> bool:
    """An opening equation may instead say something new about a name, which replaces what was said before."""
    step, chain = attempt.step, attempt.step.chain
    subject, definitions = chain.terms[0], attempt.expansion.definitions
    if subject is None or not definitions:
        return subject is not None and subject.op == "call" and key(subject) in attempt.claim.right.free
    if is_in_argument(step) and step.block.display:
        return True
    if any(definition.head == subject for definition in definitions):
        return len(chain.links) > 1 and intent.is_concluded(step)
    is_close = any(chain.previous and at == chain.previous.links[-1].start for at in attempt.places)
    is_derivative = subject.op in ("derivative", "gradient", "differential")
    return len(chain.links) > 1 or intent.is_concluded(step) or (is_close and is_derivative)


def is_in_argument(step: Step) -> bool:
    """In a theorem and its proof, a name keeps one meaning throughout."""
    return within(step.block, "theorem") or within(step.block, "proof")


def _is_equation(attempt: Attempt) -> bool:
    """As `x^2 + y^2 = 1` is, and `w_{0,j} = w_{n,j}`."""
    relation = attempt.claim.relation
    if all(side.op == "index" for side in attempt.expansion.relation.args[:2]):
        return True
    unknowns = attempt.imbalance or any(map(views.has_constant_of_integration, relation.args))
    return bool(unknowns) and not all(side.free for side in relation.args[:2])


def _is_incomplete(attempt: Attempt) -> bool:
    step = attempt.step
    text, first, last = step.block.source.text, step.chain.sides[step.left], step.chain.sides[step.right]
    # A decimal comma has cut a number in two.
    edges = (text[max(0, first.start - 2) : first.start + 1], text[last.end - 1 : last.end + 2])
    signs = sum(part.op in ("pm", "mp") for part in walk(attempt.claim.relation))
    return step.broken or signs > 2 or any(_CUT_NUMBER.fullmatch(edge) for edge in edges)


def _is_constrained(attempt: Attempt) -> bool:
    if attempt.step.link.references and not attempt.places:
        return True
    free, own = attempt.claim.relation.free, set(attempt.step.chain.terms)
    return any(
        fact.op in ("eq", "property", "sim") and fact.free and fact.free <= free and own.isdisjoint(fact.args)
        for fact in attempt.surroundings.stated
        if fact not in attempt.claim.assumptions
    )


def _has_twin(step: Step, context: Context) -> bool:
    """A wrong line that is shown on purpose has the right one beside it."""
    chain, subject = step.chain, step.chain.terms[0]
    if subject is None or subject.op in NAMED or is_in_argument(step):
        return False
    return any(
        other.terms[0] == subject
        and other.links
        and other.blocks[0] is not chain.blocks[0]
        and len(other.links) <= len(chain.links) + 1
        and -TWIN_REACH < other.start - chain.start < chain.sides[-1].end - chain.start + TWIN_REACH
        for other in context.printed_elsewhere(step, subject)
    )


def is_printed_elsewhere(mend: Mend, context: Context) -> bool:
    """Whether the edit gives a long side that is printed elsewhere, in place of one that is not."""
    step = mend.attempt.step
    old, new = step.chain.terms[mend.side], likeliest(mend.syntax, step.chain.notation)
    if old is None or new is None or size(new) < LONG_SIDE or context.printed_elsewhere(step, old):
        return False
    used = set(mend.attempt.places)
    chains = context.printed_elsewhere(step, new)
    return any(used.isdisjoint(link.start for link in each.links) for each in chains) and not is_idle(mend)


def is_idle(mend: Mend) -> bool:
    """Whether the edit only makes the step say again what has been said, or empties it."""
    attempt, repair = mend.attempt, mend.repair
    printed, mended, step = attempt.claim.relation, repair.claim.relation, attempt.step
    if not attempt.places or (step.left == 0 and not is_in_argument(step)):
        sides = mended.args[:2]
    else:
        sides = tuple(likeliest(side, step.chain.notation) or ZERO for side in mend.sides(step))
    if printed.free and _unordered(sides[0]) == _unordered(sides[1]):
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
        elif part.op == "pow" and part.args[1].name == "2":
            pending += [part.args[0]] * 2
        else:
            factors[part] += 1
    return negative, frozenset(factors.items())


def _substitutes(mend: Mend) -> bool:
    """Whether the edit drops a letter, or trades it for a number or for a name that the page uses."""
    attempt, repair, chain = mend.attempt, mend.repair, mend.attempt.step.chain
    if repair.kind in ("sign", "exponent"):
        return False
    edit = repair.edits[0]
    replaced = attempt.step.block.source.text[edit.start : edit.end]
    if attempt.claim.relation.free and "0" in (edit.text.strip("{} "), replaced.strip("{} ")):
        return True
    if probability.may_be_assumed(attempt.claim, edit.start):
        return True
    old, new = chain.terms[mend.side], likeliest(mend.syntax, chain.notation)
    if old is None or new is None:
        return False
    if any(_count(new, op) < _count(old, op) for op in ("sym", "call")):
        return True
    own = set().union(*[quantities(term) for term in chain.terms if term and term is not old])
    dropped = quantities(old) - quantities(new) - own
    nearby = [part for term in attempt.surroundings.terms for part in term.args if part != old]
    return repair.kind == "symbol" and sum(not dropped.isdisjoint(quantities(part)) for part in nearby) > 2


def _count(term: Term, op: str) -> int:
    return sum(part.op == op for part in walk(term))


def _rescales(mend: Mend) -> bool:
    terms = list(filter(None, mend.attempt.step.chain.terms))
    if mend.repair.kind not in ("factor", "number") or not (
        ZERO in terms
        or (mend.attempt.places and terms[0].op in ("derivative", "gradient") and is_name(terms[0]))
    ):
        return False
    pairs = zip(mend.attempt.claim.relation.args, mend.repair.claim.relation.args, strict=False)
    return any(old != new and not old.op == new.op == "add" for old, new in pairs)


def _is_announced(mend: Mend) -> bool:
    attempt, edit = mend.attempt, mend.repair.edits[0]
    printed, mended = attempt.claim.relation, mend.repair.claim.relation
    if mended.op in INEQUALITIES and mended.op[0] == printed.op[0]:
        return True  # it weakens the sign, or moves a bound, instead of turning the sign round
    parts = walk(attempt.expansion.relation)
    if any(p.op in ("dots", "order") and p.start - 2 <= edit.end and edit.start < p.end for p in parts):
        return True
    has_unknowns = any(part.op in ("call", "index", "prob") for part in parts)
    return intent.announces(attempt.step, mend.repair.kind, has_unknowns)


def _drops_a_stray(mend: Mend) -> bool:
    """Whether it replaces a letter found nowhere near the step. Any other may have been given a meaning."""
    attempt = mend.attempt
    if mend.borrowed:
        return True
    gone = attempt.claim.relation.free - mend.repair.claim.relation.free
    if mend.repair.kind not in ("symbol", "index") or len(gone) != 1:
        return False
    wrong = [term for term in attempt.step.chain.terms if term and gone <= term.free]
    nearby = [part for term in attempt.surroundings.terms for part in term.args or (term,)]
    others = [part for part in nearby if part not in wrong]
    return len(wrong) == 1 and len(others) > 4 and not any(gone <= part.free for part in others)
