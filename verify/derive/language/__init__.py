"""What the author of a derivation writes with. It only records, and checks nothing."""
