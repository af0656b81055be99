"""Relations about antiderivatives and orders of growth, restated as relations between values."""

from __future__ import annotations

from collections.abc import Iterator

from verify.core.terms import (
    INFINITY,
    ONE,
    ZERO,
    Term,
    add,
    fn,
    mul,
    node,
    num,
    rewrite,
    sub,
    substitute,
    sym,
    walk,
)
from verify.elaborate.defaults import is_counter, is_small
from verify.numeric.evaluation.values import Unsupported

RESTATED = {"order": "order", "antiderivative": "derivative"}
_SCALE = sym("#t")


def _differentiated(relation: Term) -> Term:
    """Two antiderivatives are the same if their derivatives are."""
    variables = {part.args[0] for part in walk(relation) if part.op == "antiderivative"}
    if len(variables) > 1 or relation.op != "eq":
        raise Unsupported("these indefinite integrals cannot be compared through derivatives")
    (variable,) = variables
    sides = relation.args
    for _ in range(max(map(_undone_depth, sides))):
        sides = tuple(node("derivative", variable, add(side, ZERO), ONE) for side in sides)
    return relation.with_args(sides)


def _undone_depth(term: Term) -> int:
    inner = max(map(_undone_depth, term.args), default=0)
    return inner + 1 if term.op == "antiderivative" else max(0, inner - (term.op == "derivative"))


def _bases(term: Term) -> Iterator[Term]:
    """What an order of growth is a power or a function of."""
    if term.op == "pow":
        yield from _bases(term.args[0] if term.args[0].free else term.args[1])
    elif term.op in ("sym", "index") or (
        term.op == "add" and term.args[0].op == "sym" and term.args[-1].op == "neg"
    ):
        yield term
    else:
        for arg in term.args:
            yield from _bases(arg)


def _keeping(term: Term, kept: Term | None) -> Term:
    return rewrite(term, lambda t: t if t.op != "order" else t.args[0] if t == kept else ZERO)


def _asymptotic(relation: Term) -> Term:
    left, right = relation.args
    if not any(part.op == "order" for part in walk(right)):
        left, right = right, left
    orders = list(dict.fromkeys(part for part in walk(right) if part.op == "order"))
    bases = list(dict.fromkeys(base for order in orders for base in _bases(order)))
    bases = bases or [sym(name) for name in sorted(relation.free)]
    bases = [b for b in bases if is_small(b.name)] or bases
    if relation.op not in ("eq", "approx") or not bases or any(base.op == "index" for base in bases):
        raise Unsupported("the variable of an order of growth is not clear")
    stated = _keeping(right, None)
    gauge = add(*[fn("abs", sub(_keeping(right, order), stated)) for order in orders])
    # An order on the left stands for a term of just that size.
    known = rewrite(left, lambda t: mul(fn("log", num(3)), t.args[0]) if t.op == "order" else t)
    ratio = node("div", sub(known, stated), gauge)
    share = ZERO if stated == ZERO else node("div", gauge, stated)
    if all(is_counter(base.name) for base in bases):
        targets = [INFINITY]
    elif all(base.op == "add" or is_small(base.name) for base in bases):
        targets = [ZERO]
    else:
        targets = [ZERO, INFINITY]
    variable = bases[0] if len(bases) == 1 and bases[0].op == "sym" else _SCALE
    if variable is _SCALE:
        paths = {}
        for base in bases:
            moving = base if base.op == "sym" else base.args[0]
            paths[moving.name] = add(_SCALE, sub(moving, base)) if base.op == "add" else _SCALE
        ratio, share = substitute(ratio, paths), substitute(share, paths)
    excess = Term(
        "excess", (variable, ratio, share, *targets), "O" if any(o.name == "O" for o in orders) else "o"
    )
    return node("eq", node("at", variable, excess, ZERO), ZERO)


def restate(relation: Term) -> Term:
    operators = {part.op for part in walk(relation)}
    if "order" in operators:
        return _asymptotic(relation)
    return _differentiated(relation) if "antiderivative" in operators else relation
