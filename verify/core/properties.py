"""The names of the `property` terms that are said of arrays."""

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


def property_of(name: str, *subjects: Term) -> Term:
    return Term("property", subjects, name)
