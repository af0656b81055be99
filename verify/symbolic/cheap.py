"""The proofs that need no SymPy, and take about a millisecond."""

from __future__ import annotations

from verify.core.claims import Claim, Proof
from verify.core.terms import CHANCE, operators
from verify.numeric.linear.signs import is_linear
from verify.symbolic.rational import prove_rational


def prove_cheaply(claim: Claim) -> Proof | None:
    if proof := prove_rational(claim):
        return proof
    if is_linear(claim):
        from verify.symbolic.linear import prove_linear

        return prove_linear(claim)
    if not CHANCE.isdisjoint(operators(claim.relation)):
        from verify.symbolic.chance import prove_chance

        return prove_chance(claim)
    return None
