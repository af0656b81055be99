"""The usual hypotheses that authors leave unsaid."""

from __future__ import annotations

from collections.abc import Iterator

from verify.core.claims import Claim, Settings
from verify.core.notations import subject_of
from verify.core.terms import ONE, PROBABILITY_OPERATORS, ZERO, Term, free_in, node, sym, walk
from verify.elaborate.arrays.detection import has_arrays
from verify.engine.limits import attempt
from verify.numeric.sampling import examine, quick_check

Hypothesis = tuple[Term, ...]

MAX_VARIABLES = 8


def missing_hypothesis(claim: Claim, settings: Settings) -> Hypothesis | None:
    """What would make a refuted claim hold, with nothing in it that is not needed."""
    return None if subject_of(claim) else attempt(settings.timeout, _search, claim, settings.seed)


def _search(claim: Claim, seed: int) -> Hypothesis | None:
    def suffices(hypothesis: Hypothesis) -> bool:
        narrowed = claim.assuming(*hypothesis)
        return bool(quick_check(narrowed, seed) and examine(narrowed, seed).holds)

    for hypothesis in _candidates(claim):
        if hypothesis and suffices(hypothesis):
            for part in hypothesis:
                rest = tuple(other for other in hypothesis if other is not part)
                if rest and suffices(rest):
                    hypothesis = rest
            return hypothesis
    return None


def _candidates(claim: Claim) -> Iterator[Hypothesis]:
    terms = walk(claim.relation)
    by_chance, linear = any(term.op in PROBABILITY_OPERATORS for term in terms), has_arrays(claim)
    if by_chance:
        from verify.elaborate.probability import hypotheses as of_chance

        yield from of_chance.usual_hypotheses(claim)
    if linear:
        from verify.elaborate.arrays import hypotheses as of_matrices

        yield from of_matrices.usual_hypotheses(claim)
    if not by_chance and not linear:
        yield from _of_numbers(claim, terms)


def _of_numbers(claim: Claim, terms: list[Term]) -> Iterator[Hypothesis]:
    for total in terms:
        if total.op in ("sum", "sum_over"):
            index, body, *extent = total.args
            entries = [term for term in walk(body) if term.op == "index" and term.args[1:] == (index,)]
            for entry in dict.fromkeys(entries):
                yield (node("eq", node(total.op, index, entry, *extent), ONE),)
    if not any(term.op in ("fn", "pow") for term in terms) and claim.relation.op == "eq":
        return
    families = {term.args[0]: term for term in terms if term.op in ("index", "call", "prime")}
    variables = [families.get(sym(name), sym(name)) for name in sorted(claim.relation.free)]
    variables = [variable for variable in variables if variable.op in ("sym", "index")][:MAX_VARIABLES]
    yield tuple(node("gt", variable, ZERO) for variable in variables)
    yield tuple(node("in", variable, Term("interval", (ZERO, ONE), "()")) for variable in variables)
    # A bounded variable may have only one whole value, and that would be no hypothesis.
    bounded = free_in(fact for fact in claim.assumptions if fact.op != "in")
    yield tuple(node("in", v, Term("set", (), "Z")) for v in variables if v.free.isdisjoint(bounded))
