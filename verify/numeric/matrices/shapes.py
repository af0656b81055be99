"""Shape inference by unification. It also spells out what the notation of matrices leaves to the reader.

In a spelled-out term, arrays are joined by `product` and raised by `power`, and `mul` only scales. A 1 × 1
product is wrapped in `trace`, and every `identity`, `zeros` and `ones` has its sizes.
"""

from __future__ import annotations

from collections.abc import Sequence

from verify.core.terms import Term
from verify.numeric.matrices import spell_analysis, spell_arrays, spell_products
from verify.numeric.matrices.inference import Inference

_RULES = spell_products.RULES | spell_arrays.RULES | spell_analysis.RULES


class Shapes(Inference):
    """The shapes of the symbols of a relation, which comes first, and of its assumptions."""

    def __init__(self, terms: Sequence[Term], numerator_layout: bool = False) -> None:
        super().__init__(_RULES, terms, numerator_layout)
