"""The proofs that need no SymPy, and take about a millisecond."""

from __future__ import annotations

from verify.core.claims import Claim, Proof
from verify.core.memo import remembered
from verify.core.notations import subject_of
from verify.core.terms import PROBABILITY_OPERATORS, operators
from verify.elaborate.arrays.detection import has_arrays
from verify.symbolic.algebra.rational import prove_rational


@remembered
def prove_cheaply(claim: Claim) -> Proof | None:
    if subject_of(claim):
        return None
    if proof := prove_rational(claim):
        return proof
    if has_arrays(claim):
        from verify.symbolic.matrices import prove_linear

        return prove_linear(claim)
    if not PROBABILITY_OPERATORS.isdisjoint(operators(claim.relation)):
        from verify.symbolic.probability import prove_chance

        return prove_chance(claim)
    return None
