"""Operators, kets and bras as complex matrices. A number beside an operator is a multiple of the identity.

The ladder operators act on infinitely many levels, of which a matrix holds the first few. A product of d of
them is still exact on all but the last d levels, so each value counts how many it has spoilt, and only the
others are compared. An exponential or an inverse spoils them all.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from flint import acb, acb_mat, fmpq

from verify.numeric.evaluation.values import (
    Structure,
    Undefined,
    Unsettled,
    Unsupported,
    Value,
    show,
    tidy,
    whole,
)

_LEVELS_COMPARED = 3  # at the least
_HIGHEST_POWER = 24


class Linear(Structure):
    def __init__(self, data: acb_mat, spoilt: int = 0) -> None:
        self.data, self.spoilt = data, spoilt
        self.shape = data.nrows(), data.ncols()
        if spoilt and spoilt > max(self.shape) - _LEVELS_COMPARED:
            raise Unsettled("a product of ladder operators reaches beyond the levels that are modelled")

    @staticmethod
    def tabulate(rows: int, columns: int, entry: Callable[[int, int], Value], spoilt: int = 0) -> Linear:
        return Linear(acb_mat([[entry(i, j) for j in range(columns)] for i in range(rows)]), spoilt)

    @property
    def adjoint(self) -> Linear:
        return Linear(self.data.conjugate().transpose(), self.spoilt)

    def _like(self, other: Value) -> Linear:
        """The other value with this one's shape."""
        if not isinstance(other, Linear) and (self.shape[0] == self.shape[1] or other == 0):
            return Linear.tabulate(*self.shape, lambda i, j: other if i == j else 0)
        if not isinstance(other, Linear) or other.shape != self.shape:
            raise Unsupported("operators, states and numbers are added to, or compared with, one another")
        return other

    def __add__(self, other: Value) -> Linear:
        other = self._like(other)
        return Linear(self.data + other.data, max(self.spoilt, other.spoilt))

    __radd__ = __add__

    def __neg__(self) -> Linear:
        return Linear(-self.data, self.spoilt)

    def __mul__(self, other: Value) -> Value:
        if not isinstance(other, Linear):
            return Linear(self.data * acb(other), self.spoilt)
        if self.shape[1] == other.shape[1] == 1 or self.shape[0] == other.shape[0] == 1:
            return self.tensor(other)  # |a⟩|b⟩ is a state of two systems
        if self.shape[1] != other.shape[0]:
            raise Unsupported("an operator acts on a state of another system")
        product = self.data * other.data
        if product.nrows() == product.ncols() == 1:
            Linear(other.data, self.spoilt + other.spoilt)  # raises if the number is spoilt
            return tidy(product[0, 0])
        return Linear(product, self.spoilt + other.spoilt)

    def __rmul__(self, other: Value) -> Value:
        return self * other

    def __truediv__(self, other: Value) -> Value:
        if isinstance(other, Linear):
            raise Unsupported("it is not clear on which side an operator divides")
        return self * (1 / other)

    def __rtruediv__(self, other: Value) -> Value:
        return self ** fmpq(-1) * other

    def __pow__(self, exponent: Value) -> Value:
        if isinstance(exponent, Linear) or self.shape[0] != self.shape[1]:
            raise Unsupported("only whole powers of operators are modelled")
        times = whole(exponent)
        if abs(times) > _HIGHEST_POWER:
            raise Unsettled("a power of an operator is too high")
        try:
            base = self._whole().inv() if times < 0 else self.data
        except ZeroDivisionError:
            raise Undefined() from None
        return Linear(base ** abs(times), self.spoilt * times)

    def __rpow__(self, _base: Value) -> Value:
        raise Unsupported("only whole powers of operators are modelled")

    def _whole(self) -> acb_mat:
        if self.spoilt or self.shape[0] != self.shape[1]:
            raise Unsupported("only polynomials in ladder operators, position and momentum are modelled")
        return self.data

    def tensor(self, other: Linear) -> Linear:
        if self.spoilt or other.spoilt:
            raise Unsupported("two systems of infinitely many levels are not modelled")
        (rows, columns), a, b = other.shape, self.data, other.data
        return Linear.tabulate(
            self.shape[0] * rows,
            self.shape[1] * columns,
            lambda i, j: a[i // rows, j // columns] * b[i % rows, j % columns],
        )

    def trace(self) -> Value:
        return tidy(self._whole().trace())

    def apply(self, name: str, arguments: Sequence[Value], scalar: Callable[..., Value]) -> Value:
        if name != "exp":
            raise Unsupported(f"{name} of an operator is not modelled")
        return Linear(self._whole().exp())

    def pairs(self, other: Value) -> Sequence[tuple[Value, Value]]:
        other = self._like(other)
        exact = max(self.shape) - max(self.spoilt, other.spoilt)
        places = [(i, j) for i in range(min(exact, self.shape[0])) for j in range(min(exact, self.shape[1]))]
        return [(self.data[place], other.data[place]) for place in places]

    def show(self, digits: int) -> str:
        rows, columns = [min(size, 4) if self.spoilt else size for size in self.shape]
        more = ", …" if self.spoilt else ""
        lines = [", ".join([show(self.data[i, j], digits) for j in range(columns)]) for i in range(rows)]
        return "[" + ", ".join([f"[{line}]" for line in lines]) + more + "]"
