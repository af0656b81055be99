"""The prover's expressions: SymPy nodes that never evaluate, and conversions from and to terms."""
