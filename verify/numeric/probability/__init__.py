"""Random variables, probabilities and named distributions, as models for the evaluator."""
