"""Claim in, verdict out."""
