"""The rules that give a syntax tree its meaning. `reading` gathers them in one table."""
