"""Vectors and matrices of a fixed small size, written out as `array` terms of scalar terms.

With `a` and `b` as arrays of two symbols, `a · b` becomes `a₁b₁ + a₂b₂`, which the sampler can evaluate and
differentiate like any other term. A matrix is an array of rows. The number 0 fits any shape.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import reduce

from verify.core.terms import (
    ONE,
    RELATIONS,
    TWO,
    ZERO,
    Term,
    add,
    const,
    fn,
    mul,
    neg,
    node,
    num,
    substitute,
    walk,
)
from verify.latex.printer import to_latex
from verify.numeric.evaluation.values import Unsupported

ROW = "row"  # the name of a vector that has been transposed
_MAX_DEPTH = 40  # of meanings within meanings


def array(entries: Iterable[Term], name: str = "") -> Term:
    return Term("array", tuple(entries), name)


def rank(term: Term) -> int:
    return 1 + max(map(rank, term.args)) if term.op == "array" else 0


def leaves(term: Term) -> list[Term]:
    return [leaf for entry in term.args for leaf in leaves(entry)] if term.op == "array" else [term]


def entrywise(function: Callable[..., Term], *terms: Term) -> Term:
    """The function of corresponding entries. Raises `Unsupported` unless the terms have one shape."""
    shaped = [term for term in terms if term.op == "array"]
    if not shaped:
        return function(*terms)
    length = len(shaped[0].args)
    if any(term != ZERO and (term.op != "array" or len(term.args) != length) for term in terms):
        raise Unsupported("a vector is added to, or compared with, something of another shape")
    columns = [term.args or (ZERO,) * length for term in terms]
    return array([entrywise(function, *entries) for entries in zip(*columns, strict=True)], shaped[0].name)


def plus(*terms: Term) -> Term:
    return entrywise(lambda *parts: add(*[part for part in parts if part != ZERO]), *terms)


def minus(term: Term) -> Term:
    return entrywise(lambda part: part if part == ZERO else neg(part), term)


def scaled(left: Term, right: Term) -> Term:
    """The product with a number, or the outer product of two arrays."""
    if left.op == "array":
        return array([scaled(entry, right) for entry in left.args], "" if right.op == "array" else left.name)
    if right.op == "array":
        return array([scaled(left, entry) for entry in right.args], right.name)
    return (
        ZERO
        if ZERO in (left, right)
        else right
        if left == ONE
        else left
        if right == ONE
        else mul(left, right)
    )


def dot(left: Term, right: Term) -> Term:
    """Contracts the last index of one with the first of the other."""
    if left.op != "array" or right.op != "array":
        return scaled(left, right)
    if rank(left) > 1:
        return array([dot(row, right) for row in left.args])
    if len(left.args) != len(right.args):
        raise Unsupported("vectors of different lengths are multiplied")
    total = plus(*map(scaled, left.args, right.args))
    return array(total.args, left.name) if total.op == "array" else total


def cross(left: Term, right: Term) -> Term:
    if left.op != "array" or right.op != "array":
        return scaled(left, right)
    if not (rank(left) == rank(right) == 1 and len(left.args) == len(right.args) == 3):
        raise Unsupported("a cross product needs two vectors of space")
    a, b = left.args, right.args
    return array(plus(scaled(a[j], b[k]), minus(scaled(a[k], b[j]))) for j, k in ((1, 2), (2, 0), (0, 1)))


def transposed(term: Term) -> Term:
    if rank(term) == 2:
        return array(map(array, zip(*[row.args for row in term.args], strict=True)))
    return array(term.args, "" if term.name else ROW) if term.op == "array" else term


def no_value(term: Term) -> Unsupported:
    return Unsupported(f"`{to_latex(term)[:60]}` cannot be evaluated")


class Components:
    """Lowers what all subjects share. A subclass adds its own notation in `special`."""

    is_real = True  # its symbols stand for real numbers

    def __init__(self, facts: Sequence[Term]) -> None:
        self.meanings = {fact.args[0]: fact.args[1] for fact in facts if fact.op == "meaning"}
        self._depth = 0

    def special(self, term: Term) -> Term | None:
        """The lowered term, if it is of the subject's own notation."""
        raise NotImplementedError

    def beside(self, left: Term, right: Term) -> Term:
        """The product of two factors with no sign between them."""
        is_contracted = left.name == ROW or (rank(left) == 2 and rank(right) > 0)
        return dot(left, right) if is_contracted and right.name != ROW else scaled(left, right)

    def lower(self, term: Term) -> Term:
        """Raises `Unsupported`."""
        if term in self.meanings:
            if self._depth > _MAX_DEPTH:
                raise Unsupported(f"`{to_latex(term)}` is defined by itself")
            self._depth += 1
            try:
                return self.lower(self.meanings[term])
            finally:
                self._depth -= 1
        found = self.special(term)
        return self._common(term) if found is None else found

    def scalar(self, term: Term) -> Term:
        if (value := self.lower(term)).op == "array":
            raise Unsupported(f"`{to_latex(term)[:60]}` is a vector where a number is needed")
        return value

    def product(self, factors: Sequence[Term], sign: str) -> Term:
        return reduce({"cdot": dot, "times": cross}.get(sign, self.beside), map(self.lower, factors))

    def relations(self, fact: Term) -> list[Term]:
        """An assumed relation between arrays, as one for each entry."""
        if fact.op not in RELATIONS or fact.op == "ne":
            return [self.lower(fact)]
        return leaves(entrywise(lambda *sides: fact.with_args(sides), *map(self.lower, fact.args)))

    def _common(self, term: Term) -> Term:
        args = term.args
        match term.op:
            case "array" | "sym" | "num" | "const" | "set":
                return term
            case "zeros":
                return ZERO
            case "formal" if term.name == "#1":
                return self.lower(args[0])
            case "add":
                return plus(*map(self.lower, args))
            case "neg":
                return minus(self.lower(args[0]))
            case "mul":
                return self.product(args, term.name)
            case "div":
                divisor = self.scalar(args[1])
                return entrywise(lambda top: node("div", top, divisor), self.lower(args[0]))
            case "inner" | "cross":
                return self.product(args, "cdot" if term.op == "inner" else "times")
            case "transpose":
                return transposed(self.lower(args[0]))
            case "trace" if rank(matrix := self.lower(args[0])) == 2:
                return plus(*[row.args[place] for place, row in enumerate(matrix.args)])
            case "pow" if args[1] == TWO and _is_length(args[0]):
                return self._square(args[0].args[0])
            case "pow" if args[1] == TWO and rank(base := self.lower(args[0])) > 0:
                return dot(base, base)
            case "norm" | "fn" if _is_length(term):
                value = self.lower(args[0])
                is_single = len(leaves(value)) == 1
                return fn("abs", *leaves(value)) if is_single else fn("sqrt", self._square(args[0]))
            case "sum" | "sum_over":
                ends = tuple(map(self.scalar, args[2:]))
                return entrywise(lambda body: term.with_args((args[0], body, *ends)), self.lower(args[1]))
            case "formal" | "norm" | "unmodelled" | "gradient" | "hessian" | "matrix" | "identity":
                raise no_value(term)
            case op if op in RELATIONS and len(args) == 2:
                sides = list(map(self.lower, args))
                shape = entrywise(lambda *_: ZERO, *sides)
                return term.with_args(tuple([shape if side == ZERO else side for side in sides]))
        return term.with_args(tuple(map(self.scalar, args)))

    def _square(self, vector: Term) -> Term:
        value = self.lower(vector)
        if rank(value) > 1:
            raise Unsupported("the norm of a matrix is not modelled beside fields and functions")
        sizes = [x if self.is_real and const("i") not in walk(x) else fn("abs", x) for x in leaves(value)]
        return plus(*[node("pow", size, TWO) for size in sizes if size != ZERO])


def _is_length(term: Term) -> bool:
    is_euclidean = term.op == "norm" and not term.name and term.args[1:] in ((), (num(2),))
    return is_euclidean or (term.op == "fn" and term.name == "abs")


def at(body: Term, variables: Sequence[Term], values: Sequence[Term]) -> Term:
    return substitute(body, {variable.name: value for variable, value in zip(variables, values, strict=True)})
