"""Matrix values: exact where every entry is, and balls otherwise. A vector is a matrix with one column."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from flint import acb, acb_mat, arb, arb_mat, fmpq, fmpq_mat

from verify.numeric.evaluation.values import (
    Imprecise,
    Structure,
    Undefined,
    Unsettled,
    Unsupported,
    Value,
    real,
    show,
    tidy,
    whole,
)

MAX_SIZE = 40
MAX_LENGTH = 401  # of a vector whose size is free
TOO_LARGE = f"matrices of more than {MAX_SIZE} rows or columns are not evaluated"
_MAX_POWER_TIMES_SIZE = 400
_CONTAINERS = {fmpq: fmpq_mat, arb: arb_mat, acb: acb_mat}
_WIDTH = {fmpq_mat: 0, arb_mat: 1, acb_mat: 2}


class Matrix(Structure):
    __slots__ = ("data",)

    def __init__(self, data: Any) -> None:
        self.data = data

    @staticmethod
    def tabulate(rows: int, columns: int, entry: Callable[[int, int], Value]) -> Matrix:
        if max(rows, columns) > (MAX_SIZE if min(rows, columns) > 1 else MAX_LENGTH):
            raise Unsettled(TOO_LARGE)
        if min(rows, columns) < 1:
            raise Undefined()
        entries = [entry(i, j) for i in range(rows) for j in range(columns)]
        kinds = set(map(type, entries))
        if not kinds <= _CONTAINERS.keys():
            raise Unsupported("an entry of a matrix is not a number")
        container = acb_mat if acb in kinds else arb_mat if arb in kinds else fmpq_mat
        return Matrix(container(rows, columns, entries))

    @staticmethod
    def identity(size: int) -> Matrix:
        return Matrix.tabulate(size, size, lambda i, j: fmpq(int(i == j)))

    @staticmethod
    def unit(rows: int, columns: int, place: tuple[int, int]) -> Matrix:
        """Zero, but for a 1 in one place."""
        return Matrix.tabulate(rows, columns, lambda i, j: fmpq(int((i, j) == place)))

    @staticmethod
    def diagonal(entries: Sequence[Value]) -> Matrix:
        return Matrix.tabulate(len(entries), len(entries), lambda i, j: entries[i] if i == j else fmpq(0))

    @property
    def shape(self) -> tuple[int, int]:
        return self.data.nrows(), self.data.ncols()

    @property
    def entries(self) -> list[Value]:
        """Row by row."""
        return self.data.entries()

    @property
    def exact(self) -> bool:
        return type(self.data) is fmpq_mat

    @property
    def T(self) -> Matrix:
        return Matrix(self.data.transpose())

    @property
    def H(self) -> Matrix:
        return Matrix(self.data.transpose().conjugate()) if type(self.data) is acb_mat else self.T

    @property
    def side(self) -> int:
        """The size of a matrix that has to be square."""
        return self._square().nrows()

    @property
    def is_diagonal(self) -> bool:
        rows, columns = self.shape
        return all(self.data[i, j] == 0 for i in range(rows) for j in range(columns) if i != j)

    def __getitem__(self, place: tuple[int, int]) -> Value:
        return self.data[place]

    def map(self, function: Callable[[Value], Value]) -> Matrix:
        return Matrix.tabulate(*self.shape, lambda i, j: function(self.data[i, j]))

    def __add__(self, other: Value) -> Matrix:
        if not isinstance(other, Matrix):
            if type(other) is fmpq and other == 0:  # how sums start
                return self
            raise Unsupported("a number is added to a matrix")
        if self.shape != other.shape:
            raise Undefined()
        left, right = _widened(self.data, other.data)
        return Matrix(left + right)

    __radd__ = __add__

    def __neg__(self) -> Matrix:
        return Matrix(-self.data)

    def __sub__(self, other: Value) -> Matrix:
        return self + -other

    def __rsub__(self, other: Value) -> Matrix:
        return -self + other

    def __mul__(self, other: Value) -> Matrix:
        if not isinstance(other, Matrix):
            return self.__rmul__(other)
        if self.shape[1] != other.shape[0]:
            raise Undefined()
        left, right = _widened(self.data, other.data)
        return Matrix(left * right)

    def __rmul__(self, number: Value) -> Matrix:
        if type(number) is fmpq and self.exact:
            return Matrix(self.data * number)
        return self.map(lambda entry: entry * number)

    def __truediv__(self, number: Value) -> Matrix:
        return self * (1 / number)

    def __rtruediv__(self, _number: Value) -> Matrix:
        raise Unsupported("a matrix is in the place of a number")

    __rpow__ = __rtruediv__

    def __pow__(self, exponent: Value) -> Matrix:
        exponent, size = tidy(real(exponent)), self.side
        if type(exponent) is not fmpq or exponent.q != 1:
            return self.spectral(
                lambda value: value if value == 0 and exponent > 0 else value ** arb(exponent)
            )
        base, times = self.inverse() if exponent < 0 else self, abs(int(exponent.p))
        if times * size > _MAX_POWER_TIMES_SIZE:
            raise Unsettled("the power of a matrix is too high")
        return base if times == 1 else Matrix(base.data**times) if times else Matrix.identity(size)

    def _square(self) -> Any:
        if self.data.nrows() != self.data.ncols():
            raise Undefined()
        return self.data

    def det(self) -> Value:
        return self._square().det()

    def trace(self) -> Value:
        return sum((self.data[k, k] for k in range(self.side)), fmpq(0))

    def rank(self) -> int:
        if self.exact:
            return self.data.rank()
        gram = self.H * self if self.shape[0] >= self.shape[1] else self * self.H
        if gram.det().contains(0):
            raise Unsettled("a rank is known only for exact entries")
        return gram.side

    def inverse(self) -> Matrix:
        try:
            return Matrix(self._square().inv())
        except ZeroDivisionError:
            raise Undefined() if self.exact else Imprecise("a matrix may be singular") from None

    def eigensystem(self) -> tuple[list[acb], Matrix]:
        """Eigenvalues, and eigenvectors as columns."""
        size = self.side
        if self.is_diagonal:
            return [acb(self.data[k, k]) for k in range(size)], Matrix.identity(size)
        try:
            values, vectors = acb_mat(self.data).eig(right=True)
        except ValueError:
            raise Unsettled("eigenvalues could not be told apart") from None
        return values, Matrix(vectors)

    def spectral(self, function: Callable[[Value], Value]) -> Matrix:
        """A function such as the square root, of a matrix with no negative or complex eigenvalue."""
        values, vectors = self.eigensystem()
        if not all(value.imag.contains(0) and value.real >= 0 for value in values):
            raise Undefined()
        result = vectors * Matrix.diagonal([function(value.real) for value in values]) * vectors.inverse()
        return result if type(self.data) is acb_mat else result.map(lambda entry: entry.real)

    def exp(self) -> Matrix:
        return Matrix((arb_mat(self.data) if self.exact else self.data).exp())

    def entry(self, indices: Sequence[Value]) -> Value:
        rows, columns = self.shape
        place = [whole(index) - 1 for index in indices]
        i, j = place if len(place) == 2 else (0, *place) if rows == 1 else (*place, 0)
        if not (0 <= i < rows and 0 <= j < columns):
            raise Undefined()
        return self.data[i, j]

    def apply(self, name: str, arguments: Sequence[Value], scalar: Callable[..., Value]) -> Value:
        return self.map(scalar)

    def pairs(self, other: Value) -> Sequence[tuple[Value, Value]] | None:
        if not isinstance(other, Matrix):
            return None if isinstance(other, Structure) else [(entry, other) for entry in self.entries]
        return list(zip(self.entries, other.entries, strict=True)) if self.shape == other.shape else None

    def show(self, digits: int) -> str:
        rows = [", ".join(show(entry, digits) for entry in row) for row in self.data.tolist()]
        if self.shape[1] == 1 and len(rows) > 1:
            return f"({', '.join(rows)})"
        return f"[[{'], ['.join(rows)}]]"


def _widened(left: Any, right: Any) -> tuple[Any, Any]:
    if type(left) is type(right):
        return left, right
    container = max(type(left), type(right), key=_WIDTH.__getitem__)
    return container(left), container(right)
