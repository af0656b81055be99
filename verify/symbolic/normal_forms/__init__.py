"""Normal forms of powers, functions, sums, integrals, derivatives and limits."""
