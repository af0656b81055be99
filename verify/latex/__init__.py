"""Reading and printing LaTeX."""
