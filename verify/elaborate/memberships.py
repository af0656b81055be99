r"""A claim of membership, such as `\sin x \in [-1, 1]`, as the relations that it comes to."""

from __future__ import annotations

from verify.core.terms import INFINITY, ZERO, Term, fn, mul, sub, walk
from verify.latex.syntax.trees import placed


def as_relations(membership: Term) -> list[Term]:
    """Empty unless the set is an interval, a list of numbers, ℤ, ℕ or ℝ."""
    member, place = membership.args
    if place.op == "interval":
        ops = "ge" if place.name[0] == "[" else "gt", "le" if place.name[1] == "]" else "lt"
        ends = [(op, end) for op, end in zip(ops, place.args, strict=True) if INFINITY not in walk(end)]
        return [placed(membership, op, member, end) for op, end in ends]
    if place.op == "finite_set" and place.args and all(each.op != "dots" for each in place.args):
        return [placed(membership, "eq", mul(*[sub(member, each) for each in place.args]), ZERO)]
    if place.op == "set" and place.name == "R":
        return [placed(membership, "eq", fn("im", member), ZERO)]
    if place.op == "set" and place.name in "ZN":
        is_whole = placed(membership, "eq", member, fn("floor", member))
        return [is_whole, placed(membership, "ge", member, ZERO)] if place.name == "N" else [is_whole]
    return []
