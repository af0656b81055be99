"""Proofs about real matrices and vectors of any size: by words first, then entry by entry."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from verify.core.claims import Claim, Proof
from verify.core.terms import (
    ONE,
    RELATIONS,
    ZERO,
    Term,
    const,
    free_in,
    integer_value,
    node,
    num,
    sub,
    substitute,
    sym,
)
from verify.elaborate.arrays.givens import Givens
from verify.elaborate.arrays.sizes import Shape
from verify.elaborate.arrays.typed_claim import typed_claim
from verify.numeric.evaluation.values import Unsupported
from verify.symbolic.algebra.abstraction import follows_by_algebra
from verify.symbolic.algebra.field import OutOfReach
from verify.symbolic.algebra.rational import NOT_ONE_VALUE
from verify.symbolic.matrices.entries import LONGEST_WRITTEN_OUT, Entries
from verify.symbolic.matrices.words import INVERTIBLE_KINDS, Words

_NOT_REAL_ARRAYS = (const("i"), Term("set", (), "C"), const("inf"))
_NOT_ONE_ARRAY = NOT_ONE_VALUE | {"antiderivative"}


def prove_matrix_claim(claim: Claim) -> Proof | None:
    """A proof of an equation or a weak inequality about real matrices, or None."""
    parts = claim.parts
    if claim.relation.op not in RELATIONS or any(
        part in _NOT_REAL_ARRAYS or part.op in _NOT_ONE_ARRAY or part.name == "hermitian" for part in parts
    ):
        return None
    try:
        typed = typed_claim(claim)
        if not (typed.shapes.sizes.forced or typed.malformed):
            relation = typed.shapes.frozen().spell(typed.claim.relation).term
            method = _MatrixProver(typed.givens, relation).method()
            return Proof(method) if method else None
    except (Unsupported, OutOfReach):
        return None
    # The claim has a meaning only where two sizes are equal, and sampling reports that as its condition.
    terms = [typed.claim.relation, *typed.claim.assumptions]
    for first, second in typed.shapes.sizes.forced[:1]:
        if second.op == "sym" and second.name in free_in(terms) - first.free:
            relation, *assumptions = [substitute(term, {second.name: first}) for term in terms]
            return prove_matrix_claim(Claim(relation, tuple(assumptions)))
    return None


def is_invertible(matrix: Term, assumptions: Sequence[Term]) -> bool:
    """True if the assumed properties and equations show directly that `matrix` has an inverse."""
    if matrix.op == "identity" or any(t.name in INVERTIBLE_KINDS and matrix in t.args for t in assumptions):
        return True
    for equation in assumptions:
        if equation.op == "eq" and matrix in equation.args:
            others = [term for term in assumptions if term != equation]
            if any(is_invertible(side, others) for side in equation.args if side != matrix):
                return True
    if matrix.op in ("svdU", "svdV"):
        return True
    if matrix.op == "eigvec":
        return Term("property", matrix.args, "symmetric") in assumptions
    if matrix.op in ("transpose", "neg", "pow"):
        return is_invertible(matrix.args[0], assumptions)
    return matrix.op == "mul" and all(is_invertible(factor, assumptions) for factor in matrix.args)


class _MatrixProver:
    def __init__(self, givens: Givens, relation: Term) -> None:
        self.givens, self.relation = givens, relation
        self.shape = givens.shape
        self.known: list[Term] = []  # equations between numbers
        self.words = Words(givens, self.is_zero, relation)
        self.entries = Entries(givens)

    def method(self) -> str | None:
        op, (left, right) = self.relation.op, self.relation.args[:2]
        if op in ("eq", "approx", "le", "ge") and (method := self._equal(left, right)):
            return method
        if op in ("le", "ge") and not self.shape(left):
            larger, smaller = (left, right) if op == "ge" else (right, left)
            rest = [
                term for term in self.givens.rest if term.op in ("le", "ge") and not self.shape(term.args[0])
            ]
            gaps = [sub(*term.args) if term.op == "ge" else sub(*reversed(term.args)) for term in rest]
            if any(self._equal(sub(larger, smaller), gap) for gap in gaps):
                return "it is one of the assumptions"
            for part in larger.args if larger.op == "add" else (larger,):
                if self._is_nonnegative(part) and self._equal(sub(larger, part), smaller):
                    return "the sides differ by a term that is never negative"
        return None

    def _equal(self, left: Term, right: Term) -> str | None:
        stated = [term for term in (*self.givens.equations, *self.givens.rest) if term.op == "eq"]
        stated = [term for term in stated if not self.shape(term.args[0]) and term.args[0].op != "call"]
        self.known = [term.with_args(tuple(map(self.words.number, term.args))) for term in stated]
        shape = self.shape(left)
        gap = (
            self.words.term(self.words.form(sub(left, right)), shape)
            if shape
            else self.words.number(sub(left, right))
        )
        if gap.op == "zeros" or (not shape and self.is_zero(gap)):
            return "both sides have the same normal form as matrices"
        self.known = [term.with_args(tuple(map(self.entries.normal, term.args))) for term in self.known]
        gaps = [node("entry", gap, *place) for place in _places(shape)] if shape else [gap]
        return (
            "both sides agree entry by entry"
            if all(self.is_zero(self.entries.normal(gap)) for gap in gaps)
            else None
        )

    def is_zero(self, number: Term) -> bool:
        if (value := integer_value(number)) is not None:
            return value == 0
        return follows_by_algebra(node("eq", number, ZERO), self.known)

    def _is_nonnegative(self, term: Term) -> bool:
        op, args = term.op, term.args
        if op in ("add", "mul", "div"):
            return all(map(self._is_nonnegative, args))
        if op == "sum":
            return (
                args[2] == ONE
                and args[3] in map(self.givens.shapes.sizes.resolve, self._sizes())
                and self._is_nonnegative(args[1])
            )
        if op == "pow":
            return (integer_value(args[1]) or 1) % 2 == 0
        if op == "entry":
            return self.entries.has(args[0], "positive", "nonnegative")
        if (
            op == "trace"
            and args[0].op == "product"
            and args[0].args[0] == node("transpose", args[0].args[-1])
        ):
            middle = args[0].args[1:-1]
            return not middle or (
                len(middle) == 1 and self.entries.has(middle[0], "positive_definite", "positive_semidefinite")
            )
        return op in ("num", "norm") or (op == "inner" and args[0] == args[1])

    def _sizes(self) -> list[Term]:
        return [size for shape in self.givens.shapes.atoms.values() for size in shape]


def _places(shape: Shape) -> Iterator[tuple[Term, ...]]:
    """Every entry of a small array, and the general entry of any other."""
    counts = [integer_value(size) or LONGEST_WRITTEN_OUT + 1 for size in shape]
    return product(
        *[
            [num(k + 1) for k in range(n)] if n <= LONGEST_WRITTEN_OUT else [index]
            for n, index in zip(counts, (sym("#r"), sym("#c")), strict=True)
        ]
    )
