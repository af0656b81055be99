"""Which symbols are random, and what the operators of probability stand for."""
