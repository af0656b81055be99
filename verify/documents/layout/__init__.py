"""From the tokens of a formula to its statements: pieces, then phrases, then chains."""
