"""The Frobenius norm."""

from verify.derive import Calc, Matrix, calc, definition, derivation

from .notes import math_knowledge


@definition(math_knowledge.at(98, r"\Vert X \Vert_F \overset{def}{=}\sqrt{\sum_{ij}X_{ij}^2}"))
def frobenius_norm(X: Matrix("m", "n")) -> Calc:
    """The root of the sum of the squared entries."""
    return calc(r"\|X\|_F").eq(r"\sqrt{\sum_{i=1}^m \sum_{j=1}^n X_{ij}^2}")


@derivation(math_knowledge.at(47, r"\Vert V-V^\prime \Vert^2=\sum_{ij}(V_{ij}-V_{ij}^\prime)^2"))
def squared_distance(V: Matrix("n", "m"), W: Matrix("n", "k"), H: Matrix("k", "m")) -> Calc:
    """What non-negative matrix factorisation minimises, with V′ = WH."""
    return calc(r"\|V - W H\|_F^2").eq(r"\sum_{i=1}^n \sum_{j=1}^m (V_{ij} - (W H)_{ij})^2")
