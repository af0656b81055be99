"""Habits that make a calculation with numbers alone look false: units, rounding, other arithmetic."""

from __future__ import annotations

import math
from itertools import pairwise

from verify.core.claims import Claim
from verify.core.terms import Term, integer_value, walk
from verify.documents import intent
from verify.documents.steps import Step
from verify.documents.trials import Attempt
from verify.functions import TRIGONOMETRIC
from verify.latex.printer import to_latex
from verify.numeric.probe import Probe

# What a change of unit multiplies by, besides powers of ten.
_SCALES = (1, 60, 3600, 1024, 1024**2, 1024**3, 180 / math.pi)
_ANGLES = frozenset({"asin", "acos", "atan"})
_PLAIN = frozenset({"num", "add", "neg", "mul", "div", "pow"})
ANOTHER_QUANTITY = 0.02  # relative error
ROUGH = 0.002  # relative error, as of 3.14 for π


def is_excused(attempt: Attempt, supported: bool, seed: int) -> bool:
    """Whether a failed claim about numbers may be right in terms that only the words around it give."""
    step, relation = attempt.step, attempt.claim.relation
    integers = not any(part.op == "num" and "." in part.name for part in walk(relation))
    if integers and intent.has_other_arithmetic(step, widely=True):
        return True
    if step.left == 0 and not attempt.places and intent.is_estimate(step):
        return True
    if any(
        part.op == "fn" and part.name in TRIGONOMETRIC and (integer_value(part.args[0]) or 0) > 9
        for part in walk(relation)
    ):
        return True  # degrees
    if not supported and any(isinstance(side, Term) and _has_telling_brackets(side) for side in step.syntax):
        return True
    if step.left == 0 and _gives_letter_a_value(attempt.claim, seed):
        return True
    if step.right < len(step.chain.links) or relation.args[1].op not in ("num", "neg"):
        return False
    exact, printed = (_value(attempt.claim, side, seed) for side in relation.args[:2])
    if not exact or not printed:
        return False
    whole = math.isclose(exact, round(exact))
    if abs(exact - printed) < max(1 if printed == round(printed) else 0, ROUGH * abs(exact)):
        return not whole  # rounded
    ratios = [exact / printed * factor for scale in _SCALES for factor in (scale, 1 / scale)]
    if any(ratio > 0 and abs(math.remainder(math.log10(ratio), 1)) < ROUGH / 2 for ratio in ratios):
        return True
    # An angle in degrees, or a level in decibels, rounded as it is printed.
    names = {part.name for part in walk(relation.args[0])}
    factors = [180 / math.pi] * bool(names & _ANGLES) + [1 / math.log(10)] * _has_baseless_logarithm(step)
    digits = len(to_latex(relation.args[1]).partition(".")[2])
    return any(round(exact * factor, digits) == printed for factor in factors)


def _gives_letter_a_value(claim: Claim, seed: int) -> bool:
    """Whether e or π stands for something else, such as an eccentricity, that is worked out by arithmetic."""
    letter, value = claim.relation.args[:2]
    if letter.op != "const" or not all(part.op in _PLAIN or part.name == "sqrt" for part in walk(value)):
        return False
    usual, given = (_value(claim, side, seed) or 0 for side in (letter, value))
    return not math.isclose(usual, given, rel_tol=ANOTHER_QUANTITY)


def _has_baseless_logarithm(step: Step) -> bool:
    tokens = step.chain.sides[step.left].tokens
    return any(one.text == r"\log" and other.text != "_" for one, other in pairwise(tokens))


def _has_telling_brackets(syntax: Term) -> bool:
    """Brackets that arithmetic does not need are notation: (a, b) for a gcd, (a/p) for a Legendre symbol."""
    factors = syntax.args if syntax.op == "sequence" else (syntax,)
    return all(part.op == "group" and part.name != "{}" for part in factors) or any(
        part.op == "group" and part.args[0].op == "list" for part in walk(syntax)
    )


def _value(claim: Claim, term: Term, seed: int) -> float | None:
    number = (Probe(claim, seed).number(term) or 0).real
    return number if 1e-100 < abs(number) < 1e100 else None
