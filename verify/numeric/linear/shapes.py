"""Shape inference by unification. It also spells out what the notation of matrices leaves to the reader.

In a spelled-out term the arrays of a product are joined by `product` and raised by `power`, `mul` only scales,
a product that is 1 × 1 is wrapped in `trace`, and every `identity`, `zeros` and `ones` has its sizes.
"""

from __future__ import annotations

from collections.abc import Sequence

from verify.core.claims import Claim
from verify.core.terms import Term
from verify.numeric.linear import spell_analysis, spell_arrays, spell_products
from verify.numeric.linear.givens import conjuncts
from verify.numeric.linear.inference import Inference

_RULES = spell_products.RULES | spell_arrays.RULES | spell_analysis.RULES


class Shapes(Inference):
    """The shapes of the symbols of some terms. A term that does not fit the earlier ones adds nothing more."""

    def __init__(self, terms: Sequence[Term], numerator_layout: bool = False) -> None:
        super().__init__(_RULES, terms, numerator_layout)


def layouts(claim: Claim) -> tuple[Shapes, ...]:
    """The claim's shapes, once for each layout of derivatives in which it fits."""
    terms = [claim.relation, *conjuncts(claim.assumptions)]
    shapes = Shapes(terms)
    if not shapes.differentiates:
        return (shapes,)
    if not shapes.fits(claim.relation):
        other = Shapes(terms, numerator_layout=True)
        return (other if other.fits(claim.relation) else shapes,)
    other = shapes.frozen()
    other.numerator_layout = True
    return (shapes, other) if other.fits(claim.relation) else (shapes,)
