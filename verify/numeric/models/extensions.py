"""The packages that add kinds of value. Each is loaded only for claims that use one of its operators."""

from __future__ import annotations

from collections.abc import Set
from importlib import import_module

from verify.core.claims import Claim
from verify.core.terms import PROBABILITY_OPERATORS
from verify.elaborate.arrays.detection import has_arrays
from verify.numeric.evaluation.points import Models

_CHANCE = PROBABILITY_OPERATORS | {"density", "distribution", "sim"}


def extend(claim: Claim, features: Set[str]) -> tuple[Claim, list[Models]]:
    """The claim as the extensions leave it, and their models. `features` are its operators and properties."""
    if "prob" in features and claim.assumptions:
        from verify.numeric.probability import venn

        if events := venn.models(claim):
            return events.claim, [events]
    found = []
    chance = not _CHANCE.isdisjoint(features)
    extensions = {
        "probability.assumptions": chance,
        "matrices.models": has_arrays(claim),
        "probability.models": chance,
    }
    for module, needed in extensions.items():
        if needed and (models := import_module(f"verify.numeric.{module}").models(claim)):
            claim = models.claim
            found.append(models)
    return claim, found
