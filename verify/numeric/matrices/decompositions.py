"""Pseudo-inverses, adjugates, and the factors of the eigenvalue and singular value decompositions."""

from __future__ import annotations

from collections.abc import Callable

from flint import arb, fmpq

from verify.numeric.evaluation.points import Point
from verify.numeric.evaluation.values import Undefined, Unsettled, Value
from verify.numeric.matrices.matrices import Matrix

_FLOAT_ERROR = 2.0**-44


def _pseudo_inverse(matrix: Matrix) -> Matrix:
    """From a factorisation into two matrices of full rank."""
    if matrix.is_diagonal:
        return matrix.T.map(lambda entry: entry if entry == 0 else 1 / entry)
    if not matrix.exact:
        tall = matrix.shape[0] >= matrix.shape[1]
        return (matrix.H * matrix).inverse() * matrix.H if tall else _pseudo_inverse(matrix.H).H
    reduced, rank = matrix.data.rref()
    rows = Matrix.tabulate(rank, matrix.shape[1], lambda i, j: reduced[i, j])
    columns = matrix * rows.T
    return rows.T * (columns.T * columns).inverse() * columns.T


def _adjugate(matrix: Matrix) -> Matrix:
    size = matrix.side

    def cofactor(column: int, row: int) -> Value:
        return Matrix.tabulate(
            size, size, lambda i, j: fmpq(int(j == column)) if i == row else matrix[i, j]
        ).det()

    return Matrix.tabulate(size, size, cofactor)


def _real_eigensystem(matrix: Matrix) -> tuple[Matrix, Matrix]:
    """Eigenvalues in ascending order on a diagonal, and their unit eigenvectors as columns."""
    values, vectors = matrix.eigensystem()
    if not all(value.imag.contains(0) for value in values):
        raise Undefined()
    size = matrix.side
    columns = []
    order = sorted(range(size), key=lambda k: float(values[k].real))
    for k in order:
        entries = [vectors[i, k] for i in range(size)]
        largest = max(entries, key=lambda entry: float(abs(entry)))
        entries = [arb((entry / largest).real) if not vectors.exact else arb(entry) for entry in entries]
        length = arb(sum(entry * entry for entry in entries)).sqrt()
        columns.append([entry / length for entry in entries])
    return Matrix.diagonal([values[k].real for k in order]), Matrix.tabulate(
        size, size, lambda i, j: columns[j][i]
    )


def singular_factor(name: str, matrix: Matrix, point: Point) -> Matrix:
    """U, Σ or V of the full decomposition. It is computed in floating point, so it is an estimate."""
    import numpy

    if point.second_opinion or not matrix.exact:
        raise Unsettled("singular values are only estimated")
    point.estimated = True
    left, values, right = numpy.linalg.svd([[float(entry) for entry in row] for row in matrix.data.tolist()])
    if name == "svdS":
        error = _FLOAT_ERROR * values[0]
        return Matrix.tabulate(*matrix.shape, lambda i, j: arb(values[i], error) if i == j else fmpq(0))
    factor = left if name == "svdU" else right.T
    return Matrix.tabulate(len(factor), len(factor), lambda i, j: arb(factor[i, j], _FLOAT_ERROR))


DECOMPOSITIONS: dict[str, Callable[[Matrix], Matrix]] = {
    "pinv": _pseudo_inverse,
    "adj": _adjugate,
    "eigval": lambda matrix: _real_eigensystem(matrix)[0],
    "eigvec": lambda matrix: _real_eigensystem(matrix)[1],
}
