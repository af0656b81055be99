"""Derivations written in Python."""
