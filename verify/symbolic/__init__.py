"""Exact proofs of claims.

`cheap.prove_cheaply` needs no SymPy, and is all that `check` and `audit` use by default. It tries
`algebra` (rational functions), `matrices` and `probability`.

`ladder.prove` and `ladder.prove_by` go on to the prover for numbers, whose layers are, from the bottom:
`expressions` (its data), `context` (what is known at one place), `normal_forms` and `tactics`.

Every prover is sound but incomplete: a failure to prove says nothing about the claim.
"""
