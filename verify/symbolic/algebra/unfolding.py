"""Expands derivatives, short sums and evaluation bars, so that a rational normal form can do the rest."""

from __future__ import annotations

from verify.core.claims import Claim
from verify.core.terms import Term, add, integer_value, mul, num, rewrite, sub, substitute, walk
from verify.numeric.calculus.derivatives import differentiate

UNFOLDED = frozenset({"derivative", "antiderivative", "between", "at", "sum", "prod"})
MAX_TERMS = 12
HIGHEST_ORDER = 4

_ARITHMETIC = frozenset({"num", "sym", "const", "add", "neg", "mul", "div", "pow"})
# Continuous wherever the normal form finds them defined, so a value there is also the limit.
_CONTINUOUS = frozenset({"sin", "cos", "tan", "sinh", "cosh", "exp", "log", "sqrt", "abs", "atan", "asin"})


def unfold(claim: Claim) -> Term:
    """A relation that implies the claim's."""
    if any(assumption.op == "eq" for assumption in claim.assumptions):
        return claim.relation  # its symbols may depend on one another
    relation = rewrite(claim.relation, _unfolded)
    integrals = [term for term in walk(relation) if term.op == "antiderivative"]
    if relation.op != "eq" or len({integral.args[0] for integral in integrals}) != 1:
        return relation
    if len(integrals) != sum(map(_outer_integrals, relation.args)):
        return relation
    # An indefinite integral absorbs any constant, so it is enough that the derivatives agree.
    return relation.with_args(tuple(differentiate(side, integrals[0].args[0], 1) for side in relation.args))


def _outer_integrals(term: Term) -> int:
    if term.op in ("add", "neg", "mul"):
        return sum(map(_outer_integrals, term.args))
    return term.op == "antiderivative"


def _unfolded(term: Term) -> Term:
    if term.op not in UNFOLDED or term.args[0].op != "sym":
        return term
    variable, body, *rest = term.args
    numbers = [integer_value(arg) for arg in rest]
    match term.op, numbers:
        case "derivative", [int(order)] if 0 <= order <= HIGHEST_ORDER and _is_elementary(body):
            return differentiate(body, variable, order) if variable.name in body.free else term
        case "sum" | "prod", [int(low), int(high)] if 0 <= high - low < MAX_TERMS and _is_elementary(body):
            terms = [substitute(body, {variable.name: num(k)}) for k in range(low, high + 1)]
            return add(*terms) if term.op == "sum" else mul(*terms)
        case "between" | "at", _ if _is_elementary(body):
            values = [substitute(body, {variable.name: point}) for point in rest]
            return values[0] if term.op == "at" else sub(values[1], values[0])
    return term


def _is_elementary(term: Term) -> bool:
    parts = walk(term)
    return len(parts) < 300 and all(
        t.op in _ARITHMETIC or (t.op == "fn" and t.name in _CONTINUOUS) for t in parts
    )
