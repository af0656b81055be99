r"""Which letters a conjugate, a dagger, Re or Im makes complex, where no assumption says what they are.

Of real letters `z \bar z = z^2` would hold. A letter is complex if it is the whole operand, or is z, w, ζ
or ψ within one. The a and b of `\overline{a + bi}` stay real, and so does the t of `\operatorname{Re}(t z)`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify import letters
from verify.core.claims import Claim
from verify.core.properties import property_of
from verify.core.terms import ORDERINGS, Term, const, free_in, node, operators, walk
from verify.letters import name_of

_OF_COMPLEX_NUMBERS = frozenset({"conjugate", "re", "im"})
_USUALLY_COMPLEX = letters.COMPLEX | {"w"}
_COMPLEX = Term("set", (), "C")


def over_complex(claim: Claim, facts: Sequence[Term] = ()) -> Claim:
    """The claim with those letters assumed complex, but for any that one of the further `facts` bounds."""
    parts = [
        part for part in walk(claim.relation) if part.op == "adjoint" or part.name in _OF_COMPLEX_NUMBERS
    ]
    if not parts:
        return claim
    stated = free_in(fact for fact in claim.assumptions if fact.op != "property" or fact.name != "scalar")
    stated |= {side.name for fact in facts if fact.op in ORDERINGS for side in fact.args if side.op == "sym"}
    atoms = [atom for part in parts for atom in walk(part) if atom.op in ("sym", "index")]
    whole = {part.args[0] for part in parts}
    found = [atom for atom in dict.fromkeys(atoms) if _head(atom) in claim.relation.free - stated]
    if "adjoint" in operators(claim.relation):
        return claim.assuming(property_of("complex_entries", *found)) if found else claim
    usual = _USUALLY_COMPLEX - free_in(_phases(claim.relation))
    found = [atom for atom in found if atom in whole or name_of(_head(atom)).letter in usual]
    heads = {part.args[0] for part in walk(claim.relation) if part.op in ("call", "index")}
    return claim.assuming(*[node("in", atom, _COMPLEX) for atom in found if atom not in heads])


def _phases(relation: Term) -> Iterator[Term]:
    """The exponents of waves such as `e^{i(kz - wt)}`, in which z is a place and w a frequency."""
    for part in walk(relation):
        is_exponential = part.name == "exp" or (part.op == "pow" and part.args[0] == const("e"))
        if is_exponential and len(part.free) > 1 and const("i") in walk(part.args[-1]):
            yield part.args[-1]


def _head(atom: Term) -> str:
    return (atom.args[0] if atom.op == "index" else atom).name
