"""Doubts an equation that does not follow from the earlier ones that it should follow from."""
