"""The packages that add kinds of value. Each is loaded only for claims that use one of its operators."""

from __future__ import annotations

from collections.abc import Set
from importlib import import_module

from verify.core.claims import Claim
from verify.numeric.points import Models

_CHANCE = frozenset(
    {"expect", "var", "cov", "corr", "prob", "entropy", "kl", "mutual_information", "density", "sim"}
)
_EXTENSIONS = {
    "verify.numeric.chance.assumptions": _CHANCE,
    "verify.numeric.linear.models": frozenset(
        {"matrix", "identity", "zeros", "ones", "transpose", "adjoint", "trace", "det", "rank", "vec", "diag"}
        | {"norm", "inner", "cross", "kron", "hadamard", "space", "gradient", "hessian"}
        | {"symmetric", "orthogonal", "idempotent", "diagonal", "invertible"}
        | {"positive_definite", "positive_semidefinite"}
    ),
    "verify.numeric.chance.models": _CHANCE,
}


def extend(claim: Claim, features: Set[str]) -> tuple[Claim, list[Models]]:
    """The claim as the extensions leave it, and their models. `features` are its operators and properties."""
    found = []
    for module, triggers in _EXTENSIONS.items():
        if not triggers.isdisjoint(features) and (models := import_module(module).models(claim)):
            claim = models.claim
            found.append(models)
    return claim, found
