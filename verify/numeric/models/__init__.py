"""The space of points and unknown functions that meet the assumptions of a claim."""
