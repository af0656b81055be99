"""Gathers the evidence against a step that holds under no reading, and chooses its repair."""
