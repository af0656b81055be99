"""Fits the weights of the score to labelled pages."""
