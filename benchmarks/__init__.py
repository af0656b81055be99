"""Times verify beside its peers. Run `python -m benchmarks --help`; docs/speed.md has the method."""
