"""Whether a failed attempt takes a step as its author is likely to have meant it. No other can accuse it."""

from __future__ import annotations

from verify.core.terms import Term, const, operators, walk
from verify.documents import intent, probability, views
from verify.documents.context import Context
from verify.documents.definitions import NAMED, is_name, key
from verify.documents.scopes import within
from verify.documents.steps import INEQUALITIES, Step
from verify.documents.trials import Attempt
from verify.elaborate.arrays.detection import has_arrays

MAX_IMBALANCE = 2


def is_asserted(step: Step) -> bool:
    """Whether the author vouches for the step."""
    alone = len(step.chain.links) == 1
    estimated = not step.block.display and intent.is_estimate(step)
    return (
        not estimated
        and not intent.is_doubted(step)
        and not intent.has_pseudo_inverse(step)
        and not (
            alone and (intent.is_exercise(step) or intent.is_restricted(step) or intent.is_laid_down(step))
        )
    )


def is_in_argument(step: Step) -> bool:
    """In a theorem and its proof, a name keeps one meaning throughout."""
    return within(step.block, "theorem") or within(step.block, "proof")


def is_fair(attempt: Attempt, context: Context) -> bool:
    step, definitions = attempt.step, attempt.expansion.definitions
    relation = attempt.claim.relation
    if attempt.imbalance > MAX_IMBALANCE or not probability.known(attempt.claim):
        return False
    if step.broken or step.link.op == "define" or intent.has_other_arithmetic(step):
        return False
    if sum(part.op in ("pm", "mp") for part in walk(relation)) > 2:
        return False  # the signs may not all go together
    if not all(context.is_current(step, definition) for definition in definitions):
        return False
    if attempt.premise:
        return _is_rearrangement(attempt)
    if all(side.op == "index" for side in attempt.expansion.relation.args[:2]):
        return False  # it ties two entries together, as a boundary condition does
    if relation.op in INEQUALITIES and relation.free and (definitions or len(step.chain.links) < 3):
        return False
    unknowns = attempt.imbalance or any(map(views.has_constant_of_integration, relation.args))
    if unknowns and not all(side.free for side in relation.args[:2]):
        return False  # it gives something a value, as `x^2 + y^2 = 1` does, or a number its unit
    opens_with_names = step.left == 0 and (definitions or any(side.op in NAMED for side in relation.args[:2]))
    # Var(X), f'(x) or the density of a named law is not the author's to define.
    standard = not definitions and (
        probability.imbalance(attempt.claim) is not None or _is_derivative_as_limit(attempt)
    )
    return not opens_with_names or standard or _is_consequence(attempt)


def _is_derivative_as_limit(attempt: Attempt) -> bool:
    left, right = attempt.expansion.relation.args[:2]
    return (
        left.op == "call" and left.args[0].op == "prime" and right.op == "limit" and key(left) in right.free
    )


def _is_consequence(attempt: Attempt) -> bool:
    """An opening equation may instead say something new about a name, which replaces what was said before."""
    step, chain = attempt.step, attempt.step.chain
    subject = chain.terms[0]
    named = subject is not None and is_name(subject)
    if intent.is_imposed(step) and not named:
        return False
    if (is_in_argument(step) and step.block.display) or is_differential_of_substitution(attempt):
        return True
    if any(definition.head == subject for definition in attempt.expansion.definitions):
        # The limit of a_n / b_n is another quantity once a_n is another sequence.
        named = named or (subject is not None and "index" in operators(subject))
        return not named or (len(chain.links) > 1 and intent.is_concluded(step))
    return (
        len(chain.links) > 1
        or intent.is_concluded(step)
        or any(step.block.start <= at < step.block.end for at in attempt.places)
    )


def is_differential_of_substitution(attempt: Attempt) -> bool:
    """`du = …` right after `u = …`, which leaves it no choice."""
    chain, definitions = attempt.step.chain, attempt.expansion.definitions
    subject, previous = chain.terms[0], chain.previous
    if not (subject and previous and subject.op == "differential" and len(definitions) == 1):
        return False
    follows = definitions[0].place == previous.links[-1].start and not attempt.imbalance
    # With vectors it is an element of volume, and with no differential on the right a derivative.
    scalar = not has_arrays(attempt.claim) and all(
        "differential" in operators(t) for t in chain.terms[:2] if t
    )
    return follows and scalar and subject.args == (definitions[0].head,)


def _is_rearrangement(attempt: Attempt) -> bool:
    chain, previous = attempt.step.chain, attempt.step.chain.previous
    if not (previous and attempt.premise and attempt.premise.place == previous.links[-1].start):
        return False
    # A constant of integration absorbs whatever is done to it.
    if attempt.premise.alone or any(map(views.has_constant_of_integration, walk(attempt.expansion.relation))):
        return False
    # Rows that each give one name a plain value list its cases or solutions.
    rows = (attempt.premise.proposition, attempt.expansion.relation.args[1])
    if rows[0].args[0] == rows[1].args[0] and all(_gives_plain_value(row) for row in rows):
        return False
    next_row = (
        previous.blocks[-1] is chain.blocks[0] and chain.statement.column == previous.statement.column == 0
    )
    return chain.statement.connective in ("implies", "iff") or (next_row and attempt.step.link.op == "eq")


def _gives_plain_value(equation: Term) -> bool:
    name, value = equation.args[:2]
    return name.op in NAMED and operators(value) <= NAMED | {"num", "neg", "tuple", "matrix"}


def is_plain_failure(attempt: Attempt) -> bool:
    """Whether an exact equation that the author vouches for fails with the same unknowns on both sides."""
    if attempt.imbalance or attempt.premise or attempt.step.link.op != "eq":
        return False
    return is_asserted(attempt.step) and "order" not in operators(attempt.claim.relation)


def is_calculation(attempt: Attempt) -> bool:
    """Whether it is a claim about numbers alone, with something to work out."""
    relation = attempt.claim.relation
    if relation.free or attempt.premise or relation.op != "eq" or intent.is_exercise(attempt.step):
        return False
    # A value of a function is as good as a number; one that a letter had somewhere before is not.
    if not all(definition.parameters for definition in attempt.expansion.definitions):
        return False
    # In `i = i + 1`, the letter is no number.
    return const("i") not in walk(relation) and not all(side.op in ("num", "neg") for side in relation.args)
