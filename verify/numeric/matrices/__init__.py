"""Matrices and vectors: their values and random models."""
