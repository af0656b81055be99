r"""A claim of membership, such as `\sin x \in [-1, 1]`, as the relations that it comes to."""

from __future__ import annotations

from verify.core.terms import INFINITY, ONE, ZERO, Term, fn, mul, node, sub, walk
from verify.latex.reading import Notation, interpret
from verify.latex.syntax.trees import placed
from verify.latex.tokens import Unreadable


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


def as_one_relation(membership: Term) -> Term:
    """For a step of a document, which has one verdict. Two bounds become one, on the nearer end."""
    relations = as_relations(membership)
    if len(relations) == 1:
        return relations[0]
    if len(relations) == 2 and (relations[0].op, relations[1].op) in (("ge", "le"), ("gt", "lt")):
        room = fn("min", sub(*relations[0].args), sub(*relations[1].args[::-1]))
        return placed(membership, relations[0].op, room, ZERO)
    return placed(membership, "eq", node("indicator", membership), ONE)


def stated_range(source: Term | Unreadable, target: Term | Unreadable, notation: Notation) -> Term | None:
    r"""What the syntax trees round the arrow of `\tanh: \mathbb{R} \to (-1, 1)` claim, as one relation.

    None unless the function is a standard one, and goes from ℝ or an interval to an interval of numbers.
    """
    if not isinstance(source, Term) or not isinstance(target, Term) or source.name != ":":
        return None
    function, domain = source.args
    if function.op != "operator":
        return None
    x = placed(function, "sym", name="x")
    try:
        inside, bounded = [
            interpret(placed(target, "in", member, place), notation)
            for member, place in ((x, domain), (placed(function, "sequence", function, x), target))
        ]
    except Unreadable:
        return None
    if (inside.op, bounded.op) != ("in", "in") or bounded.args[1].op != "interval" or bounded.args[1].free:
        return None
    value, interval = bounded.args
    if value.op != "fn" or not (inside.args[1].op == "interval" or inside.args[1] == Term("set", (), "R")):
        return None
    value = node("cases", value, inside) if inside.args[1].op == "interval" else value
    return as_one_relation(bounded.with_args((value, interval)))
