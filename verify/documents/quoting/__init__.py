"""Compares the formulas of a page with the catalogue of standard ones."""
