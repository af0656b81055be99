"""The degree of a spelled-out term as a polynomial in the entries of one array."""

from __future__ import annotations

from math import inf

from verify.core.terms import TWO, Term, integer_value
from verify.elaborate.arrays.givens import Givens
from verify.elaborate.arrays.result_shapes import is_euclidean

_PRODUCTS = frozenset({"mul", "product", "inner", "cross", "kron", "hadamard"})
_LINEAR = frozenset(
    {"eq", "add", "neg", "transpose", "trace", "matrix", "tuple", "entry", "sum", "vec", "diag", "gradient"}
)


def degree(term: Term, name: str, givens: Givens, inverted: bool = False) -> float:
    """An upper bound, infinite for what is no polynomial. With `inverted`, in the entries of the inverse."""
    op, args = term.op, term.args
    if name not in givens.needs(term):
        return 0
    if op == "sym" and term.name != name:
        definition = givens.definitions.get(term.name)
        return degree(definition, name, givens, inverted) if definition else inf
    if op == "sym" or (op == "power" and args[0].name == name and integer_value(args[1]) == -1):
        return 1 if inverted == (op == "power") else inf
    if op == "pow" and args[1] == TWO and args[0].op == "norm" and is_euclidean(args[0]):
        return 2 * degree(args[0].args[0], name, givens, inverted)
    degrees = [degree(arg, name, givens, inverted) for arg in args]
    if op in ("pow", "power") and (times := integer_value(args[1]) or 0) > 0:
        return times * degrees[0]
    if op == "div" or term.name == "divide":
        return inf if degrees[1] else degrees[0]
    return sum(degrees) if op in _PRODUCTS else max(degrees) if op in _LINEAR else inf
