"""Weighs the evidence against a step, and makes every verdict."""
