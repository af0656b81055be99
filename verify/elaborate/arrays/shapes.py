"""Shape inference by unification. It also spells out what the notation of matrices leaves to the reader.

In a spelled-out term, arrays are joined by `product` and raised by `power`, and `mul` only scales. A 1 × 1
product is wrapped in `trace`, and every `identity`, `zeros` and `ones` has its sizes.
"""

from __future__ import annotations

from collections.abc import Sequence

from verify.core.terms import Term
from verify.elaborate.arrays import analysis_rules, array_rules, product_rules
from verify.elaborate.arrays.inference import Inference

_RULES = product_rules.RULES | array_rules.RULES | analysis_rules.RULES


class Shapes(Inference):
    """The shapes of the symbols of a relation, which comes first, and of its assumptions."""

    def __init__(self, terms: Sequence[Term], numerator_layout: bool = False) -> None:
        super().__init__(_RULES, terms, numerator_layout)
