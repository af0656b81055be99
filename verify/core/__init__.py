"""Terms, claims and results: the data that every other layer shares."""
