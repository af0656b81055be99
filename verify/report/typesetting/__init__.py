"""LaTeX as MathML: whole formulas, their rows, and where a long one may break."""
