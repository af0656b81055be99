"""Proofs about single entries: products become sums over indices, and sums are written in one way.

(AB)ᵢⱼ becomes Σₖ AᵢₖBₖⱼ. Kronecker deltas are summed away, and the indices are renamed in the order that
sorts first, so equal sums get equal terms. Inverses beyond 3 × 3 and determinants beyond 4 × 4 stay opaque.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import count, permutations
from typing import NamedTuple

from verify.core.terms import (
    ONE,
    TWO,
    ZERO,
    Term,
    add,
    fn,
    integer_value,
    mul,
    neg,
    node,
    num,
    sub,
    substitute,
    sym,
    walk,
)
from verify.elaborate.arrays.givens import Givens
from verify.elaborate.arrays.result_shapes import is_euclidean
from verify.symbolic.algebra.field import OutOfReach
from verify.symbolic.matrices.words import SYMMETRIC

MAX_MONOMIALS = 600
MAX_INDICES = 5
LONGEST_WRITTEN_OUT = 6

_SCALAR_FUNCTIONS = frozenset({"fn", "pow", "call", "index"})


class Monomial(NamedTuple):
    """A product of factors, summed over each index from 1 to its size."""

    factors: tuple[Term, ...]
    indices: tuple[tuple[str, Term], ...] = ()


Polynomial = list[Monomial]


class Entries:
    def __init__(self, givens: Givens) -> None:
        self.givens, self.shape = givens, givens.shape
        self._counter = count()
        self._distinct = {frozenset(term.args) for term in givens.rest if term.op in ("ne", "lt", "gt")}

    def normal(self, term: Term) -> Term:
        """A scalar term as a sum of products of entries, and of sums of such products."""
        products = [
            self._written(reduced)
            for monomial in self._expanded(term)
            if (reduced := self._contracted(monomial))
        ]
        return add(*sorted(products, key=repr))

    def _index(self) -> Term:
        return sym(f"#k{next(self._counter)}")

    def _summed(self, size: Term, body: Term, index: Term) -> Polynomial:
        last = integer_value(size)
        if last is not None and 0 <= last <= LONGEST_WRITTEN_OUT:
            return self._expanded(add(*[substitute(body, {index.name: num(k + 1)}) for k in range(last)]))
        own = self._index()
        return [
            Monomial(m.factors, ((own.name, size), *m.indices))
            for m in self._expanded(substitute(body, {index.name: own}))
        ]

    def _expanded(self, term: Term) -> Polynomial:
        op, args = term.op, term.args
        if term == ZERO:
            return []
        if op == "add":
            return [monomial for arg in args for monomial in self._expanded(arg)]
        if op == "neg":
            return _times([Monomial((num(-1),))], self._expanded(args[0]))
        if op == "mul":
            return reduce(_times, map(self._expanded, args))
        if op == "div":
            return _times(self._expanded(args[0]), [Monomial((node("div", ONE, self.normal(args[1])),))])
        if op == "pow" and args[1] == TWO and args[0].op == "norm" and is_euclidean(args[0]):
            return self._expanded(node("inner", args[0].args[0], args[0].args[0]))
        if op == "inner":
            return self._expanded(node("trace", node("product", node("transpose", args[0]), args[1])))
        if op == "pow" and 1 < (times := integer_value(args[1]) or 0) <= 4 and args[0].op != "fn":
            return self._expanded(mul(*[args[0]] * times))
        if op == "sum" and args[2] == ONE:
            return self._summed(args[3], args[1], args[0])
        if op == "entry":
            rows, _ = self._shaped(args[0])
            i, j = args[1:] if len(args) == 3 else (ONE, args[1]) if rows == ONE else (args[1], ONE)
            return self._entry(args[0], i, j)
        if op == "trace":
            k = self._index()
            return self._summed(self._shaped(args[0])[0], node("entry", args[0], k, k), k)
        if op == "det" and 0 < (size := integer_value(self._shaped(args[0])[0]) or 0) <= 4:
            return self._expanded(_determinant(args[0], range(size), range(size)))
        if op in _SCALAR_FUNCTIONS and not any(map(self.shape, args)):
            term = term.with_args(
                tuple([arg if op in ("call", "index") else self.normal(arg) for arg in args])
            )
        return [Monomial((term,))]

    def _shaped(self, array: Term) -> tuple[Term, Term]:
        return self.shape(array) or (ONE, ONE)

    def _entry(self, array: Term, i: Term, j: Term) -> Polynomial:
        op, args = array.op, array.args
        rows, columns = self._shaped(array)
        i, j = ONE if rows == ONE else i, ONE if columns == ONE else j

        def at(part: Term, row: Term = i, column: Term = j) -> Term:
            return node("entry", part, row, column)

        if op == "sym" and array.name in self.givens.definitions:
            return self._entry(self.givens.definitions[array.name], i, j)
        if op == "gradient" and not self.shape(args[1]) and args[0].name not in self.givens.definitions:
            return [slope for m in self._expanded(args[1]) for slope in self._slopes(m, args[0], i, j)]
        if op == "product":
            k = self._index()
            rest = args[1] if len(args) == 2 else Term("product", args[1:])
            return self._summed(self._shaped(args[0])[1], mul(at(args[0], i, k), at(rest, k, j)), k)
        place = integer_value(i), integer_value(j)
        match op:
            case "add" | "neg":
                value = array.with_args(tuple(map(at, args)))
            case "mul":
                value = mul(*args[:-1], at(args[-1]))
            case "div":
                value = node("div", at(args[0]), args[1])
            case "sum" if args[0].name not in i.free | j.free:
                value = array.with_args((args[0], at(args[1]), *args[2:]))
            case "transpose":
                value = at(args[0], j, i)
            case "zeros" | "ones":
                value = ZERO if op == "zeros" else ONE
            case "identity":
                value = _delta(i, j, rows)
            case "unit":
                value = mul(_delta(i, args[0], rows), _delta(j, args[1], columns))
            case "diag":
                value = mul(_delta(i, j, rows), node("entry", args[0], i))
            case "diagonal_of":
                value = at(args[0], i, i)
            case "hadamard":
                value = node("div" if array.name == "divide" else "mul", *map(at, args))
            case "matrix" if (
                place[0] and place[1] and not any(self.shape(e) for row in args for e in row.args)
            ):
                if not (0 < place[0] <= len(args) and 0 < place[1] <= len(args[0].args)):
                    raise OutOfReach
                value = args[place[0] - 1].args[place[1] - 1]
            case "cross" if place[0]:
                second, third = num(place[0] % 3 + 1), num((place[0] + 1) % 3 + 1)
                value = sub(
                    mul(at(args[0], second), at(args[1], third)), mul(at(args[0], third), at(args[1], second))
                )
            case "khatri" if split := self._split(i, self._shaped(args[1])[0]):
                value = mul(at(args[0], split[0]), at(args[1], split[1]))
            case "power" if self._is_diagonal(args[0]):
                value = mul(_delta(i, j, rows), _raised(at(args[0], i, i), args[1]))
            case "power" if (
                integer_value(args[1]) == -1
                and place[0]
                and place[1]
                and 0 < (n := integer_value(rows) or 0) <= 3
            ):
                minor = _determinant(
                    args[0],
                    [k for k in range(n) if k != place[1] - 1],
                    [k for k in range(n) if k != place[0] - 1],
                )
                value = node("div", neg(minor) if (place[0] + place[1]) % 2 else minor, node("det", args[0]))
            case _:
                cell = node("cell", array, i, i if self.has(array, "diagonal") else j)
                # Past its shorter side a diagonal matrix counts as zero, so either size will do.
                return [
                    Monomial((_delta(i, j, rows, columns), cell) if self.has(array, "diagonal") else (cell,))
                ]
        return self._expanded(value)

    def has(self, array: Term, *properties: str) -> bool:
        return array.op == "sym" and not self.givens.properties.get(array.name, set()).isdisjoint(properties)

    def _is_diagonal(self, array: Term) -> bool:
        if array.op == "sym" and array.name in self.givens.definitions:
            return self._is_diagonal(self.givens.definitions[array.name])
        return (
            array.op == "diag"
            or self.has(array, "diagonal")
            or (array.op == "power" and self._is_diagonal(array.args[0]))
        )

    def _split(self, row: Term, height: Term) -> tuple[Term, Term] | None:
        """The block and the row within it, for a row written as j + (k - 1) J where j counts up to J."""
        match row:
            case Term("add", (Term("sym") as inner, Term("mul", (Term("add", (block, step)), size)))):
                counted = self.givens.shapes.positions.get(inner.name)
                if (
                    integer_value(step) == -1
                    and size == height
                    and counted
                    and self.givens.shapes.sizes.same(counted, height)
                ):
                    return block, inner
        return None

    def _slopes(self, monomial: Monomial, variable: Term, i: Term, j: Term) -> Iterator[Monomial]:
        """The terms of the monomial's derivative in entry (i, j) of `variable`, by the product rule."""
        rows, columns = self._shaped(variable)
        if self.has(variable, "diagonal", "hollow", *SYMMETRIC):
            raise OutOfReach  # its entries cannot vary one at a time
        for place, factor in enumerate(monomial.factors):
            if variable.name in self.givens.needs(factor):
                if factor.op != "cell" or factor.args[0] != variable:
                    raise OutOfReach
                deltas = _delta(factor.args[1], i, rows), _delta(factor.args[2], j, columns)
                yield Monomial(
                    (*monomial.factors[:place], *deltas, *monomial.factors[place + 1 :]), monomial.indices
                )

    def _contracted(self, monomial: Monomial) -> Monomial | None:
        """The monomial without the Kronecker deltas that can be summed or decided; None if it is zero."""
        factors, indices = monomial
        for place, factor in enumerate(factors):
            others = factors[:place] + factors[place + 1 :]
            if (
                factor.op == "cell"
                and factor.args[1] == factor.args[2]
                and self.has(factor.args[0], "hollow")
            ):
                return None
            if factor.op != "delta":
                continue
            a, b, *sizes = factor.args
            if a == b:
                return self._contracted(Monomial(others, indices))
            if frozenset((a, b)) in self._distinct or (integer_value(a) and integer_value(b)):
                return None
            for index, other in ((a, b), (b, a)):
                left = tuple(
                    [
                        pair
                        for pair in indices
                        if not (index.op == "sym" and pair[0] == index.name and pair[1] in sizes)
                    ]
                )
                if left != indices and index.name not in other.free:
                    return self._contracted(
                        Monomial(tuple([substitute(f, {index.name: other}) for f in others]), left)
                    )
        return monomial

    def _written(self, monomial: Monomial) -> Term:
        """Factors that share an index go under one sum, its indices named in the way that sorts first."""
        sizes = dict(monomial.indices)
        if any(not size.free.isdisjoint(sizes) for size in sizes.values()):
            raise OutOfReach
        groups: list[tuple[frozenset[str], list[Term]]] = [(frozenset((name,)), []) for name in sizes]
        for factor in monomial.factors:
            joined = [group for group in groups if not group[0].isdisjoint(factor.free)]
            groups = [group for group in groups if group not in joined]
            groups.append(
                (
                    frozenset().union(*[names for names, _ in joined]),
                    [factor, *[f for _, fs in joined for f in fs]],
                )
            )
        return mul(*sorted([self._sum(sorted(names), sizes, factors) for names, factors in groups], key=repr))

    def _sum(self, names: Sequence[str], sizes: dict[str, Term], factors: Sequence[Term]) -> Term:
        if len(names) > MAX_INDICES:
            raise OutOfReach
        depth = sum(part.op == "sum" for factor in factors for part in walk(factor))
        spellings = []
        for order in permutations(names):
            renamed = {name: sym(f"#i{depth + place}") for place, name in enumerate(order)}
            total = mul(*sorted([self._ordered(substitute(factor, renamed)) for factor in factors], key=repr))
            for name in order:
                total = node("sum", renamed[name], total, ONE, sizes[name])
            spellings.append(total)
        return min(spellings, key=repr)

    def _ordered(self, factor: Term) -> Term:
        if factor.op == "delta":
            return node("delta", *sorted(factor.args[:2], key=repr))
        if factor.op == "cell" and self.has(factor.args[0], *SYMMETRIC):
            return node("cell", factor.args[0], *sorted(factor.args[1:], key=repr))
        return factor


def _delta(i: Term, j: Term, *sizes: Term) -> Term:
    return node("delta", i, j, *sizes)


def _raised(base: Term, exponent: Term) -> Term:
    if integer_value(exponent) == -1:
        return node("div", ONE, base)
    return fn("sqrt", base) if exponent == node("div", ONE, num(2)) else node("pow", base, exponent)


def _determinant(array: Term, rows: Sequence[int], columns: Sequence[int]) -> Term:
    if not rows:
        return ONE
    terms = [
        mul(
            node("entry", array, num(rows[0] + 1), num(column + 1)),
            _determinant(array, rows[1:], [c for c in columns if c != column]),
        )
        for column in columns
    ]
    return add(*[neg(term) if place % 2 else term for place, term in enumerate(terms)])


def _times(left: Polynomial, right: Polynomial) -> Polynomial:
    if len(left) * len(right) > MAX_MONOMIALS:
        raise OutOfReach
    return [Monomial(a.factors + b.factors, a.indices + b.indices) for a in left for b in right]
