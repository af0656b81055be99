"""The typed claims that a step may stand for, given what the page says of its symbols."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from verify.core.claims import Claim
from verify.documents.probability import modelled
from verify.documents.shapes import shaped
from verify.elaborate.declarations import declared, in_force
from verify.elaborate.surroundings import Surroundings


def models(claim: Claim, surroundings: Surroundings) -> Iterator[Claim]:
    """The claim with its symbols as they are declared, used nearby or usually meant, likeliest first."""
    around = in_force(surroundings)
    claim = claim.assuming(
        *[fact for fact in around.assumed if not fact.free.isdisjoint(claim.relation.free)]
    )
    claim = declared(claim, around.stated, around.terms)
    for meant in modelled(claim, around):
        for each in shaped(meant, around):
            yield replace(each, opaque=claim.opaque) if claim.opaque else each
