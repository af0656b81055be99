"""Prepares the assumptions of a claim about probability, before its arrays get their shapes."""

from __future__ import annotations

from collections.abc import Iterator

from verify.core.claims import Claim
from verify.core.terms import ZERO, Term, conjuncts, node, rewrite, sym, walk
from verify.elaborate.arrays.detection import has_arrays
from verify.elaborate.arrays.shapes import Shapes
from verify.elaborate.defaults import symbolic_factors
from verify.elaborate.probability.definitions import MOMENTS, root, split
from verify.elaborate.probability.roles import Roles, roles, stated_moment
from verify.numeric.evaluation.points import Models
from verify.numeric.probability.facts import is_met
from verify.numeric.probability.laws import law_of

_TRUE = node("true")


def models(claim: Claim) -> Models:
    """Adds what named distributions imply, and sets aside what the second pass meets by construction.

    That stays in the claim as "true or …", so that its symbols get values and shapes but nobody solves it.
    """
    found = roles(claim)
    kept = [node("or", _TRUE, fact) if is_met(fact, found) else fact for fact in claim.assumptions]
    implied = [condition for condition in _implied(claim, found) if condition.free]
    marginalised = found.varying | {
        part.args[1].name for part in walk(claim.relation) if part.op == "density"
    }

    def definite(term: Term) -> Term:
        """An integral with no limits in a random variable, as one over all its values."""
        over_all = term.op == "antiderivative" and root(term.args[0]).name in marginalised
        return Term("integral_over", term.args, "", term.start, term.end) if over_all else term

    prepared = Claim(rewrite(claim.relation, definite), tuple(dict.fromkeys(kept + implied)))
    return Models(prepared, {}, frozenset(), lambda _: None)


def restored(claim: Claim) -> Claim:
    """The claim with what was set aside as assumptions again."""
    facts = [
        fact.args[1] if fact.op == "or" and fact.args[0] == _TRUE else fact for fact in claim.assumptions
    ]
    return Claim(claim.relation, tuple(facts))


def _implied(claim: Claim, found: Roles) -> Iterator[Term]:
    """Parameters are in range, and the points at which densities are taken lie in their supports."""
    parts = claim.parts
    uses = [part.args for part in parts if part.op == "density"]
    uses += [(part.args[1], split(part.args[0])[0]) for part in parts if part.op == "sim"]
    uses += [(law, sym(name)) for law, at in uses for name, of in found.values_of.items() if of == at.name]
    uses += [(part, ZERO) for part in parts if part.op == "distribution" and all(part != u for u, _ in uses)]
    moments = filter(None, map(stated_moment, claim.assumptions))
    spreads = [value for moment, value in moments if moment.op != "expect"]
    observed = observed_symbols(claim.relation)
    for distribution, at in uses:
        if (law := law_of(distribution)) is None:
            continue
        spreads += law.spreads(at)
        if at != ZERO or not law.family.multivariate:
            yield from law.domain(at)
        if root(at).op == "sym" and root(at).name in observed:
            yield from law.contains(at, ends=False)
    shapes = (
        Shapes([claim.relation, *conjuncts(claim.assumptions)]) if spreads and has_arrays(claim) else None
    )
    for factor in (factor for spread in spreads for factor in symbolic_factors(spread)):
        is_array = shapes is not None and shapes.spell(factor).shape is not None
        yield Term("property", (factor,), "positive_definite") if is_array else node("gt", factor, ZERO)


def observed_symbols(term: Term) -> frozenset[str]:
    """The symbols whose own values matter, as those within a plain expectation do not."""
    if (term.op in MOMENTS or term.op == "law") and not any(
        part.op in ("given", "prob") for part in walk(term)
    ):
        return frozenset()
    return (
        term.free.intersection(frozenset().union(*map(observed_symbols, term.args)))
        if term.args
        else term.free
    )
