"""The signs that a formula is about matrices or vectors. Cheap, so that scalar formulas pay nothing more."""

from __future__ import annotations

from collections.abc import Iterable

from verify.core.claims import Claim
from verify.core.terms import Term

SQUARE_PROPERTIES = frozenset(
    {"square", "symmetric", "skew_symmetric", "hermitian", "orthogonal", "idempotent"}
    | {"invertible", "positive_definite", "positive_semidefinite"}
)
MATRIX_PROPERTIES = SQUARE_PROPERTIES | {
    "matrix",
    "diagonal",
    "upper_triangular",
    "lower_triangular",
    "orthonormal_columns",
}
ARRAY_PROPERTIES = MATRIX_PROPERTIES | {"unit"}
MATRIX_FUNCTIONS = frozenset({"pinv", "adj", "eigvec", "eigval", "svdU", "svdS", "svdV"})
MATRIX_OPERATORS = MATRIX_FUNCTIONS | frozenset(
    {"matrix", "identity", "zeros", "ones", "transpose", "adjoint", "trace", "det", "rank", "vec", "diag"}
    | {"norm", "inner", "cross", "kron", "hadamard", "khatri", "space", "gradient", "hessian"}
)
VECTOR_LAWS = frozenset(
    {"dirichlet", "categorical", "multinomial"}
)  # the last parameter is like the variable
MATRIX_LAWS = frozenset({"matrix_normal", "wishart"})
# Assumed where shapes are known well enough that a side which does not fit them is false, not just unclear.
SHAPES_ARE_KNOWN = Term("property", (), "shapes_are_known")
_ARITHMETIC = frozenset({"add", "neg", "mul", "div", "eq", "ne", "approx", "fn"})
ARROWS = (r"\vec", r"\overrightarrow")
_ARRAY_FONTS = (r"\mathbf", r"\boldsymbol", r"\bm", r"\pmb", *ARROWS)


def has_array_font(name: str) -> bool:
    return len(name) > 4 and any(font + "{" in name.partition("_")[0] for font in _ARRAY_FONTS)


def subscripted_size(atom: Term) -> tuple[Term, ...]:
    """The rows and columns in `V_{n \\times m}`."""
    match atom:
        case Term("index", (_, Term("mul", (_, _) as sizes, "times"))):
            return sizes
    return ()


def shows_arrays(terms: Iterable[Term]) -> bool:
    pending = list(terms)
    while pending:
        term = pending.pop()
        op = term.op
        if op == "sym":
            found = has_array_font(term.name)
        elif op in _ARITHMETIC:
            found = "tuple" in [arg.op for arg in term.args]
        elif op == "distribution":
            found = term.name in VECTOR_LAWS or term.name in MATRIX_LAWS
        elif op == "property":
            found = term.name in ARRAY_PROPERTIES or term.name == "vector"
        else:
            found = op in MATRIX_OPERATORS or (op == "index" and bool(subscripted_size(term)))
        if found:
            return True
        pending += term.args
    return False


def is_linear(claim: Claim) -> bool:
    """Whether some of its factors may not commute."""
    return shows_arrays((claim.relation, *claim.assumptions))
