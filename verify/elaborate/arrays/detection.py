"""The signs that a formula is about matrices or vectors. Cheap, so that scalar formulas pay nothing more."""

from __future__ import annotations

from collections.abc import Iterable

from verify.core.claims import Claim
from verify.core.notations import subject_of
from verify.core.properties import ARRAY_PROPERTIES
from verify.core.terms import Term, walk
from verify.letters import name_of

MATRIX_FUNCTIONS = frozenset({"pinv", "adj", "eigvec", "eigval", "svdU", "svdS", "svdV"})
MATRIX_OPERATORS = MATRIX_FUNCTIONS | frozenset(
    {"matrix", "identity", "zeros", "ones", "transpose", "adjoint", "trace", "det", "rank", "vec", "diag"}
    | {"norm", "inner", "cross", "kron", "hadamard", "khatri", "space", "gradient", "hessian", "softmax"}
)
VECTOR_LAWS = frozenset(
    {"dirichlet", "categorical", "multinomial"}
)  # the last parameter is like the variable
MATRIX_LAWS = frozenset({"matrix_normal", "wishart"})
# Assumed where shapes are known well enough that a side which does not fit them is false, not just unclear.
SHAPES_ARE_KNOWN = Term("property", (), "shapes_are_known")
_ARITHMETIC = frozenset({"add", "neg", "mul", "div", "eq", "ne", "approx", "fn"})
_MAY_SHOW_ARRAYS = MATRIX_OPERATORS | {"distribution", "property", "index"}


def has_array_font(name: str) -> bool:
    return len(name) > 4 and name_of(name).looks_like_array


def has_arrow(name: str) -> bool:
    return "vec" in name_of(name).accents


def subscripted_size(atom: Term) -> tuple[Term, ...]:
    """The rows and columns in `V_{n \\times m}`."""
    below = atom.args[-1] if atom.op == "index" and len(atom.args) == 2 else atom
    is_size = below is not atom and below.op == "mul" and below.name == "times" and len(below.args) == 2
    return below.args if is_size else ()


def shows_arrays(terms: Iterable[Term]) -> bool:
    for whole in terms:
        parts, has_lists = walk(whole), False
        for term in parts:
            op = term.op
            if op == "sym":
                if len(term.name) > 4 and has_array_font(term.name):
                    return True
            elif op in _MAY_SHOW_ARRAYS and _shows_an_array(term):
                return True
            elif op == "tuple":
                has_lists = True
        if has_lists and any(a.op == "tuple" for part in parts if part.op in _ARITHMETIC for a in part.args):
            return True
    return False


def _shows_an_array(term: Term) -> bool:
    if term.op == "distribution":
        return term.name in VECTOR_LAWS or term.name in MATRIX_LAWS
    if term.op == "property":
        return term.name in ARRAY_PROPERTIES or term.name == "vector"
    if term.op == "index" and term.args[0].op == "mul":
        return any(map(str.isupper, term.args[0].free))  # (AB)_{ij}
    return term.op != "index" or bool(subscripted_size(term))


def has_arrays(claim: Claim) -> bool:
    """Whether some of its factors may not commute."""
    return shows_arrays((claim.relation, *claim.assumptions)) and not subject_of(claim)
