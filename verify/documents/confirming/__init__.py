"""Looks for a reading of a step, in the context of its page, under which it holds."""
