"""The parts of the HTML report, and the display in Jupyter, which shares its templates."""
