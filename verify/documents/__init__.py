"""Documents, read as they are."""
