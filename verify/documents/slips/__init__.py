"""Faults of notation, which need no counterexample. Each module finds one kind."""

from __future__ import annotations

from collections.abc import Sequence

from verify.documents.readers.blocks import Document, Math, Slip
from verify.documents.slips.arguments import (
    formulas_in_another_letter,
    logarithms_of_zero,
    missing_arguments,
    surplus_parameters,
)
from verify.documents.slips.bound_variables import unused_variables
from verify.documents.slips.brackets import unbalanced_braces, unbalanced_brackets
from verify.documents.slips.cases import mismatched_cases
from verify.documents.slips.dots import equal_ends, misfit_general_terms
from verify.documents.slips.look_alikes import look_alikes, lost_subscripts
from verify.documents.slips.names import misspelt_names
from verify.documents.slips.nearby import Nearby
from verify.documents.slips.operands import dangling_signs
from verify.documents.slips.orders import unequal_orders
from verify.documents.slips.subscripts import misfit_subscripts

_FINDERS = (
    unbalanced_brackets,
    unbalanced_braces,
    unused_variables,
    misspelt_names,
    look_alikes,
    lost_subscripts,
    misfit_subscripts,
    formulas_in_another_letter,
    surplus_parameters,
    logarithms_of_zero,
    missing_arguments,
    equal_ends,
    misfit_general_terms,
    dangling_signs,
    unequal_orders,
    mismatched_cases,
)


def find_slips(document: Document, blocks: Sequence[Math] | None = None) -> list[Slip]:
    """The slips in a document's formulas, or in some of them, in order."""
    formulas = document.formulas
    wanted = set(formulas if blocks is None else blocks)
    slips = []
    for index, block in enumerate(formulas):
        if block in wanted and len(block.tokens) > 1:
            nearby = Nearby(document.text, formulas, index)
            slips += [slip for finder in _FINDERS for slip in finder(block, nearby)]
    return sorted(slips, key=lambda slip: slip.start)
