"""Accuracy on labelled documents, by author, and quick enough to run after each change."""
