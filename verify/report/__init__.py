"""Views of results.

`events` is what every view is given, and `wording`, `excerpts` and `outline` are what they share. `formats/`
has one module for each output format. `typesetting/` turns LaTeX into MathML, and `web/` holds the parts of
the HTML report and of Jupyter's display.
"""
