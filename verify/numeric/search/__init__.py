"""The search for a counterexample, and what its trials add up to."""
