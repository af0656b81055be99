"""Properties of matrices: exact random matrices that have them, and exact tests for them."""

from __future__ import annotations

from collections.abc import Callable, Set
from random import Random

from flint import acb, fmpq

from verify.numeric.evaluation.points import Point
from verify.numeric.evaluation.values import Value
from verify.numeric.matrices.matrices import Matrix

# By the number of the point, round and round: generic arrays first, then each way of being degenerate.
_ODDITIES = ("",) * 8 + tuple(
    oddity
    for third in ("", "identity", "", "")
    for oddity in ("sparse", "rank one", third, "zero", "single entry", "flat", "equal", "opposite")
)
_SELF_ADJOINT = frozenset({"symmetric", "hermitian", "positive_definite", "positive_semidefinite"})
_NO_STRUCTURE = frozenset({"matrix", "square"})
_SPECTRA = {"idempotent": (1, 0), "involution": (1, -1)}
_ZERO_WHERE: dict[str, Callable[[int, int], bool]] = {
    "diagonal": lambda i, j: i != j,
    "hollow": lambda i, j: i == j,
    "upper_triangular": lambda i, j: i > j,
    "lower_triangular": lambda i, j: i < j,
}


def oddity_of(point: Point) -> str:
    return _ODDITIES[point.number % len(_ODDITIES)]


def random_array(name: str, shape: tuple[int, int], properties: Set[str], point: Point) -> Matrix:
    """Built to have the properties where they are usual together; `has` tells whether it does."""
    oddity = oddity_of(point)
    random = point.random("" if oddity in ("equal", "opposite") else name)
    rows, columns = shape

    def entry(i: int, j: int) -> Value:
        if any(zero(i, j) for key, zero in _ZERO_WHERE.items() if key in properties):
            return fmpq(0)
        value = fmpq(random.randint(-3, 3)) if "integer" in properties else point.draw(random)
        if oddity in ("sparse", "flat"):
            value = fmpq(int(oddity == "flat" or random.random() < 0.4))
        elif oddity == "identity":
            value = fmpq(int(i == j))
        if "complex" in properties:
            return acb(value, point.draw(random))
        if "positive" in properties:
            return abs(value) or fmpq(1)
        return abs(value) if "nonnegative" in properties else value

    if oddity == "single entry" and properties <= _NO_STRUCTURE:
        return Matrix.unit(rows, columns, (random.randrange(rows), random.randrange(columns)))
    if oddity in ("rank one", "zero") and properties <= _NO_STRUCTURE and random.random() < 0.75:
        outer = Matrix.tabulate(rows, 1, entry) * Matrix.tabulate(1, columns, entry)
        return outer * fmpq(int(oddity == "rank one"))
    if oddity == "opposite" and properties <= _NO_STRUCTURE:
        signs = point.models.setdefault("signs", {})
        return Matrix.tabulate(rows, columns, entry) * fmpq(signs.setdefault(name, (-1) ** len(signs)))
    if "orthonormal_rows" in properties:
        return random_array(name, (columns, rows), {"orthonormal_columns"}, point).T
    if "unit" in properties:
        direction = _rotation(rows * columns, random, False)
        return Matrix.tabulate(rows, columns, lambda i, j: direction[i * columns + j, 0])
    self_adjoint = not properties.isdisjoint(_SELF_ADJOINT)
    orthogonal = "orthogonal" in properties or "orthonormal_columns" in properties
    if not orthogonal and not properties & _SPECTRA.keys():
        array = Matrix.tabulate(rows, columns, entry)
        if "positive_definite" in properties:
            return array * array.H + Matrix.identity(rows) * fmpq(1, 1 if point.simple else 4)
        if "positive_semidefinite" in properties:
            kept = Matrix.diagonal([fmpq(int(k > 0 or point.number % 3 != 2)) for k in range(rows)])
            return array * kept * array.H
        if "skew_symmetric" in properties:
            return array - array.T
        return array + (array.H if "hermitian" in properties else array.T) if self_adjoint else array
    if orthogonal and not self_adjoint and "diagonal" not in properties:
        return _rotation(rows, random, point.simple) * Matrix.tabulate(
            rows, columns, lambda i, j: fmpq(int(i == j))
        )
    eigenvalues = _SPECTRA["idempotent" if "idempotent" in properties else "involution"]
    count = random.randint(0, rows) if oddity else random.randint(1, max(1, rows - 1))
    count = rows if oddity == "flat" else count
    spectrum = Matrix.diagonal([fmpq(eigenvalues[k >= count]) for k in range(rows)])
    if "diagonal" in properties or count == rows:
        return spectrum
    basis = _rotation(rows, random, False) if self_adjoint else Matrix.tabulate(rows, rows, entry)
    return basis * spectrum * basis.inverse()


def _rotation(size: int, random: Random, simple: bool) -> Matrix:
    """A product of reflections: orthogonal, rational, and of either determinant."""
    rotation = Matrix.identity(size)
    for _ in range(size + random.randrange(2)):
        normal = Matrix.tabulate(
            size, 1, lambda i, _j: fmpq(random.choice((1, -1)) if simple else random.randint(-3, 3) or i + 1)
        )
        rotation -= rotation * normal * normal.T * (2 / (normal.T * normal).trace())
    return rotation


def vanishes(array: Matrix) -> bool:
    """Exactly so, or as nearly as its balls can tell."""
    return not any(abs(entry) > 0 for entry in array.entries)


def _is_definite(array: Matrix, strictly: bool) -> bool:
    # The eigenvalues of a self-adjoint matrix are real, so the signs of these coefficients are theirs.
    coefficients = [acb(value).real for value in (-array).data.charpoly().coeffs()]
    return vanishes(array - array.H) and all(c > 0 if strictly else c >= 0 for c in coefficients)


def _is_isometry(array: Matrix) -> bool:
    return vanishes(array.H * array - Matrix.identity(array.shape[1]))


_TESTS: dict[str, Callable[[Matrix], bool]] = {
    "symmetric": lambda a: vanishes(a - a.T),
    "hermitian": lambda a: vanishes(a - a.H),
    "skew_symmetric": lambda a: vanishes(a + a.T),
    "idempotent": lambda a: vanishes(a * a - a),
    "involution": lambda a: vanishes(a * a - Matrix.identity(a.side)),
    "invertible": lambda a: abs(a.det()) > 0,
    "positive_definite": lambda a: _is_definite(a, strictly=True),
    "positive_semidefinite": lambda a: _is_definite(a, strictly=False),
    **dict.fromkeys(("orthogonal", "orthonormal_columns"), _is_isometry),
    "orthonormal_rows": lambda a: _is_isometry(a.H),
    "unit": lambda a: not abs((a.H * a).trace() - 1) > 0,
    "positive": lambda a: all(entry > 0 for entry in a.entries),
    "nonnegative": lambda a: all(entry >= 0 for entry in a.entries),
    "integer": lambda a: a.exact and all(entry.q == 1 for entry in a.entries),
}


def has(array: Matrix, properties: Set[str]) -> bool:
    places = [(i, j) for i in range(array.shape[0]) for j in range(array.shape[1])]
    return all(_TESTS[name](array) for name in sorted(properties & _TESTS.keys())) and not any(
        zero(*place) and abs(array[place]) > 0
        for name, zero in _ZERO_WHERE.items()
        if name in properties
        for place in places
    )


def linear_conditions(array: Matrix, properties: Set[str]) -> list[Value]:
    """Numbers that are linear in the entries, and zero for a matrix that has the properties."""
    rows, columns = array.shape
    zeros = [zero for name, zero in _ZERO_WHERE.items() if name in properties]
    conditions = [
        array[i, j] for i in range(rows) for j in range(columns) if any(zero(i, j) for zero in zeros)
    ]
    if not properties.isdisjoint(_SELF_ADJOINT):
        conditions += (array - array.T).entries
    return conditions + ((array + array.T).entries if "skew_symmetric" in properties else [])
