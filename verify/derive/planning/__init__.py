"""From a Python file to plans: imports it, runs each declaration, and turns SymPy and LaTeX into terms."""
