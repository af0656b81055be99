"""Refuting and testing claims at sample points."""
