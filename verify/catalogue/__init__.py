"""Standard formulas as data, and matching against them up to renaming, equivalence and one edit."""
