"""One scanner for each format, and one for the arithmetic in the prose of all of them."""
