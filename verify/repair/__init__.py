"""The smallest edits that make a false step true."""
