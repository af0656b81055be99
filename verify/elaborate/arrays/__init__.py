"""Which symbols are vectors or matrices, their shapes, and claims with every product made explicit."""
