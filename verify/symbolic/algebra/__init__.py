"""Proofs by the normal form of rational functions, on FLINT. Nothing here imports SymPy."""
