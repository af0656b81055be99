"""Proving claims."""
