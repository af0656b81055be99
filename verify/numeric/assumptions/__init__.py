"""What the assumptions of a claim say about each of its variables."""
