"""Matrices and vectors: their shapes, values and random models."""
