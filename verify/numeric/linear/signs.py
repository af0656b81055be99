"""The signs that a formula is about matrices or vectors. Cheap, so that scalar formulas pay nothing more."""

from __future__ import annotations

from collections.abc import Iterable

from verify.core.claims import Claim
from verify.core.terms import Term

SQUARE_PROPERTIES = frozenset(
    {"square", "symmetric", "skew_symmetric", "hermitian", "orthogonal", "unitary", "idempotent"}
    | {"invertible", "positive_definite", "positive_semidefinite"}
)
MATRIX_PROPERTIES = SQUARE_PROPERTIES | {
    "matrix",
    "diagonal",
    "upper_triangular",
    "lower_triangular",
    "orthonormal_columns",
}
MATRIX_FUNCTIONS = frozenset({"pinv", "adj", "eigvec", "eigval", "svdU", "svdS", "svdV"})
MATRIX_OPERATORS = MATRIX_FUNCTIONS | frozenset(
    {"matrix", "identity", "zeros", "ones", "transpose", "adjoint", "trace", "det", "rank", "vec", "diag"}
    | {"norm", "inner", "cross", "kron", "hadamard", "khatri", "space", "gradient", "hessian"}
)
_ARITHMETIC = frozenset({"add", "neg", "mul", "div", "eq", "ne", "approx"})
_ARRAY_FONTS = (r"\mathbf", r"\boldsymbol", r"\bm", r"\pmb", r"\vec", r"\overrightarrow")


def has_array_font(name: str) -> bool:
    return len(name) > 4 and any(font + "{" in name.partition("_")[0] for font in _ARRAY_FONTS)


def shows_arrays(terms: Iterable[Term]) -> bool:
    pending = list(terms)
    while pending:
        term = pending.pop()
        op = term.op
        if op == "sym":
            if has_array_font(term.name):
                return True
        elif op in MATRIX_OPERATORS:
            return True
        elif op == "property" and (term.name in MATRIX_PROPERTIES or term.name == "vector"):
            return True
        elif op in _ARITHMETIC or op == "fn":
            for arg in term.args:
                if arg.op == "tuple":
                    return True
        pending += term.args
    return False


def is_linear(claim: Claim) -> bool:
    """Whether some of its factors may not commute."""
    return shows_arrays((claim.relation, *claim.assumptions))
