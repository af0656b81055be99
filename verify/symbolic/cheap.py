"""The proofs that need no SymPy, and take about a millisecond."""

from __future__ import annotations

from verify.core.claims import Claim, Proof
from verify.core.memo import remembered
from verify.core.notations import subject_of
from verify.core.terms import has_probability
from verify.elaborate.arrays.detection import has_arrays
from verify.symbolic.algebra.rational import prove_rational


@remembered
def prove_cheaply(claim: Claim) -> Proof | None:
    """A proof by rational normal forms, matrix algebra or the rules of probability, or None."""
    if subject_of(claim):
        return None
    if proof := prove_rational(claim):
        return proof
    if has_arrays(claim):
        from verify.symbolic.matrices import prove_matrix_claim

        return prove_matrix_claim(claim)
    if has_probability(claim.relation):
        from verify.symbolic.probability import prove_probability_claim

        return prove_probability_claim(claim)
    return None
