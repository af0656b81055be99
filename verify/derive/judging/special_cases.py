"""Special cases of a claim that sampling would not reach by itself.

A step that is only tested must survive them too. Sampled functions and entries are of moderate size, and
sampled sums are short, so `f(x) < 10³⁰` holds at every point tried. These cases look further:

- Each arbitrary function or family is made a constant. A sum of n constants is then a product with n.
- Each variable is put at and beside each number that the claim writes, and far beyond the extreme ones.
  Functions are scaled by those, and a square matrix is made such a number times the identity.
- A subscript that the claim and a hypothesis share is fixed, or sampling would take `aⱼ = 0` for all j.

Every case follows from the claim, so a counterexample to one is a counterexample to the claim.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from verify.core.claims import Claim, Settings
from verify.core.results import Judgement
from verify.core.terms import (
    ONE,
    RELATIONS,
    TWO,
    Term,
    add,
    free_in,
    has_probability,
    integer_value,
    mul,
    neg,
    node,
    rewrite,
    sub,
    substitute,
    sym,
    walk,
)
from verify.decide.verdict import on_claim, undecided
from verify.derive.conditions import has_arbitrary_terms, is_endless, is_general_term
from verify.elaborate.arrays.detection import has_arrays
from verify.engine.limits import attempt
from verify.latex.printer import to_latex
from verify.numeric.sampling import examine, satisfiable

MAX_CASES = 36  # six values for each of six pairs of a variable and a number
ORDINARY_DIGITS = 3  # a number with more digits than this is extreme


def failure_in_a_special_case(claim: Claim, settings: Settings) -> Judgement | None:
    """Refuted if a special case is false, undecided if a side has no value in one, and otherwise None."""
    if has_probability(claim.relation):
        return None
    if has_arrays(claim):
        families, points = [], list(islice(_scalar_matrices(claim), MAX_CASES))
    else:
        constant = _with_constants(claim)
        families = [*_at_fixed_subscripts(claim), *filter(None, [constant])]
        families += islice(_with_scaled_functions(claim), MAX_CASES)
        points = [
            case for each in (constant, claim) if each for case in islice(_at_its_numbers(each), MAX_CASES)
        ]
    for case in (*families, *points):
        evidence = attempt(settings.timeout, examine, case, settings.seed, case in families)
        if evidence is None:
            continue
        if evidence.holds is False and evidence.counterexample:
            return on_claim(None, evidence)
        is_undefined = evidence.vacuous and case in points and not has_arrays(claim)
        if is_undefined and attempt(settings.timeout, satisfiable, case.assumptions, settings.seed) is True:
            return undecided(f"a side has no value where ${to_latex(case.assumptions[-1])}$")
    return None


def _with_constants(claim: Claim) -> Claim | None:
    """The claim about constant functions and families, or None if it has none or cannot be about those."""
    uses = [part for part in claim.parts if part.op in ("call", "index")]
    if not uses or any(use.args[0].op != "sym" for use in uses):
        return None
    for part in claim.parts:
        is_in_an_entry = part.op == "derivative" and part.args[0].op != "sym"
        if is_in_an_entry or (is_endless(part) and has_arbitrary_terms(part)):
            return None
    ranges: list[Term] = []

    def flattened(part: Term) -> Term:
        if part.op in ("call", "index"):
            return sym(part.args[0].name + (r"(\cdot)" if part.op == "call" else r"_\bullet"))
        if part.op in ("sum", "prod") and not is_endless(part):
            variable, body, low, high = part.args
            if variable.name not in body.free and free_in((low, high)) <= claim.relation.free:
                ranges.append(node("ge", high, low))
                count = add(sub(high, low), ONE)
                return mul(count, body) if part.op == "sum" else node("pow", body, count)
        return part

    assumptions = []
    for assumption in claim.assumptions:
        inputs = free_in(x for part in walk(assumption) if part in uses for x in part.args[1:])
        assumptions.append(rewrite(assumption, flattened))
        if inputs & assumptions[-1].free:
            return None  # as f(x) = x² does, it says how a function varies
    relation = rewrite(claim.relation, flattened)
    return Claim(relation, (*assumptions, *ranges))


def _at_fixed_subscripts(claim: Claim) -> Iterator[Claim]:
    particular = [term for term in claim.assumptions if not is_general_term(term)]
    entries = [(term, part) for term in particular for part in walk(term) if part.op == "index"]
    names = {name for term, entry in entries for name in free_in(entry.args[1:]) & term.free}
    for name in sorted(names & claim.relation.free):
        for value in (ONE, TWO):
            relation, *assumptions = (
                substitute(t, {name: value}) for t in (claim.relation, *claim.assumptions)
            )
            yield Claim(relation, tuple(assumptions))


def _scalar_matrices(claim: Claim) -> Iterator[Claim]:
    # A matrix that a hypothesis ties down is left alone: the search for a point would be long, and in vain.
    tied = free_in(term for term in claim.assumptions if term.op in RELATIONS)
    shapes = [term.args for term in claim.assumptions if term.op == "in" and term.args[1].op == "space"]
    squares = [name for name, space in shapes if len(space.args) == 3 and space.args[1] == space.args[2]]
    for number in dict(_numbers(claim.relation)):
        for name in [name for name in squares if name.name not in tied]:
            for signed in (number, neg(number)):
                yield claim.assuming(node("eq", name, mul(signed, node("identity"))))


def _at_its_numbers(claim: Claim) -> Iterator[Claim]:
    heads = free_in(part.args[0] for part in claim.parts if part.op in ("call", "index"))
    for number, is_extreme in dict(_numbers(claim.relation)).items():
        beside = [add(number, node("div", ONE, TWO))]
        beyond = [node("pow", number, TWO), node("pow", number, neg(TWO))]
        for name in sorted(claim.relation.free - heads):
            for value in (number, *(beyond if is_extreme else beside)):
                yield from (claim.assuming(node("eq", sym(name), signed)) for signed in (value, neg(value)))


def _with_scaled_functions(claim: Claim) -> Iterator[Claim]:
    if not any(part.op == "call" for part in claim.parts):
        return
    for number in [number for number, is_extreme in dict(_numbers(claim.relation)).items() if is_extreme]:
        for scale in (node("pow", number, TWO), node("pow", number, neg(TWO))):
            relation, *assumptions = (_scaled(term, scale) for term in (claim.relation, *claim.assumptions))
            yield Claim(relation, tuple(assumptions))


def _scaled(term: Term, scale: Term) -> Term:
    return rewrite(term, lambda part: mul(scale, part) if part.op == "call" else part)


def _numbers(term: Term) -> Iterator[tuple[Term, bool]]:
    """The literals from 10 up, fractions of them and powers of literals, each with whether it is extreme."""
    if term.op == "num":
        if len(term.name) > 1:
            yield term, len(term.name) > ORDINARY_DIGITS
    elif term.op == "pow" and None not in (values := list(map(integer_value, term.args))):
        yield term, abs(values[1] or 0) >= ORDINARY_DIGITS
    elif term.op == "div" and not term.free and (found := dict(_numbers(mul(*term.args)))):
        yield term, any(found.values())
    else:
        for argument in term.args:
            yield from _numbers(argument)
