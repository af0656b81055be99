"""Derivatives, integrals, sums and limits, with bounds or estimates of their errors."""
