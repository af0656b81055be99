"""Typst: `markup` finds the formulas, `formulas` transcribes them as LaTeX, and `writing` spells repairs."""
