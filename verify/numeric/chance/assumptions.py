"""The first of two passes over a claim. Between them, its arrays get their shapes."""

from __future__ import annotations

from collections.abc import Iterator

from verify.core.claims import Claim
from verify.core.terms import TWO, ZERO, Term, node, rewrite, sym, walk
from verify.numeric.chance.definitions import root, split
from verify.numeric.chance.facts import is_met
from verify.numeric.chance.laws import law_of
from verify.numeric.chance.roles import Roles, roles
from verify.numeric.points import Models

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
        """Here ∫ p(x) dx is over all values."""
        over_all = term.op == "antiderivative" and term.args[0].name in marginalised
        return Term("integral_over", term.args, "", term.start, term.end) if over_all else term

    prepared = Claim(rewrite(claim.relation, definite), tuple(dict.fromkeys(kept + implied)))
    return Models(prepared, {}, frozenset(), lambda _: None)


def set_aside(claim: Claim) -> tuple[Term, ...]:
    return tuple([fact.args[1] for fact in claim.assumptions if fact.op == "or" and fact.args[0] == _TRUE])


def _implied(claim: Claim, found: Roles) -> Iterator[Term]:
    """Parameters are in range, and the points at which densities are taken lie in their supports."""
    parts = [part for term in (claim.relation, *claim.assumptions) for part in walk(term)]
    uses = [part.args for part in parts if part.op == "density"]
    uses += [(part.args[1], split(part.args[0])[0]) for part in parts if part.op == "sim"]
    uses += [(law, sym(name)) for law, at in uses for name, of in found.values_of.items() if of == at.name]
    uses += [(part, ZERO) for part in parts if part.op == "distribution" and all(part != u for u, _ in uses)]
    for distribution, at in uses:
        if (law := law_of(distribution)) is None:
            continue
        if law.family.joint:
            # Whether this is a variance or a matrix is not known yet; σ in σ² is a standard deviation.
            spread = law.arguments[1]
            if spread.op == "pow" and spread.args[1] == TWO and root(spread.args[0]).op == "sym":
                yield node("gt", spread.args[0], ZERO)
            yield from law.domain(at)[1:]
        else:
            yield from law.domain(at)
        if root(at).op == "sym" and root(at).name in claim.relation.free:
            yield from law.contains(at)
