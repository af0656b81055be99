"""Derivatives in the notations of Leibniz and Euler, and with `\\nabla`."""

from __future__ import annotations

from collections.abc import Sequence

from verify import letters
from verify.core.terms import ONE, TWO, Term, node, operators, sym
from verify.latex.meaning.calls import arguments
from verify.latex.meaning.context import Context
from verify.latex.meaning.items import is_prefix
from verify.latex.meaning.partials import Orders, partial_at, slot_of, stand_in
from verify.latex.meaning.powers import finish, may_transpose
from verify.latex.syntax.trees import (
    EMPTY,
    content,
    core,
    fault,
    formal,
    is_argument_list,
    is_bracket,
    is_operator,
    is_sign,
    item_at,
    items_of,
    joined,
    members,
    moved,
    placed,
    scripts,
    spanning,
    symbol_name,
    trimmed,
    without_superscript,
)
from verify.latex.vocabulary import INTEGRALS

_UNKNOWN_VECTORS = frozenset({"x", "w", r"\mathbf{w}", r"\theta", r"\beta"})  # of a least-squares problem
_VECTOR_OPERATORS = {"cdot": r"\nabla \cdot @1", "times": r"\nabla \times @1"}


def _operand(context: Context, items: Sequence[Term], start: int) -> tuple[Term, int]:
    """What a derivative acts on: the brackets after it, or else the rest of the product."""
    first, stop, short = item_at(items, start), len(items), 0
    for at in range(start, len(items)):
        item = items[at]
        if is_operator(item, INTEGRALS):
            break
        if at > start and (
            item.op == "differential" or (core(item).op == "ratio" and not is_prefix(items[at - 1]))
        ):
            stop = at
            break
        short = short or at * is_sign(item, "cdot", "times")
    is_call = (
        first.op != "sign"
        and item_at(items, start + 1).name == "()"
        and is_argument_list(content(items[start + 1]))
    )
    if is_call and not short and not is_bracket(first) and trimmed(items[start + 2 : stop]):
        likely = not is_operator(items[start - 1], ("nabla",))
        return _reaching(context, items, start, start + 2, stop, likely)
    short = start + 1 if is_bracket(first) else short or stop
    following = item_at(items, short)
    goes_on = is_bracket(following) or first.op == "script" or is_sign(following, "/")
    return _reaching(context, items, start, short, stop, core(first).name == "()" and goes_on)


def _reaching(
    context: Context, items: Sequence[Term], start: int, short: int, stop: int, likely: bool
) -> tuple[Term, int]:
    words = "a derivative acts on the whole product after it", "a derivative acts on the next factor alone"
    if trimmed(items[short:stop]) and not context.decide(likely, *words, True):
        stop = short
    return context.read_operand(items[start - 1], items[start:stop]), stop


def _orders(context: Context, ratio: Term) -> Orders:
    total, _, *variables = ratio.args
    orders = []
    for variable in reversed(variables):
        order, above = ONE, scripts(variable)[2]
        if (
            variable.op == "sequence"
            and len(variable.args) == 2
            and variable.args[0].op == "num"
            and total is not EMPTY
        ):
            order, variable = variable.args
        elif total is not EMPTY and above.op not in ("empty", "label") and not may_transpose(above):
            order, variable = context.read(above), without_superscript(variable)
        orders.append((variable if variable.op == "sym" else context.read(variable), order))
    counts, stated = [order.name for _, order in orders], total.name or "1" * (total is EMPTY)
    if stated.isdigit() and all(map(str.isdigit, counts)) and sum(map(int, counts)) != int(stated):
        raise fault(ratio, "the orders above and below the bar of this derivative differ")
    return orders


def _differentiate(context: Context, body: Term, variable: Term, order: Term, kind: str) -> Term:
    context.descend(variable)
    if kind in ("d", "partial") and variable.op in ("sym", "index", "transpose"):
        return Term("derivative", (variable, body, order), kind)
    if kind in ("d", "partial") and len(variable.free) == 1 and order in (ONE, TWO):
        # In a function of one variable, such as σ², by the chain rule.
        inner = sym(min(variable.free))
        for _ in range(int(order.name)):
            body = node("div", *[Term("derivative", (inner, part, ONE), kind) for part in (body, variable)])
        return body
    d = {"partial": r"\partial"}.get(kind, kind)
    power = "" if order == ONE else "^{#3}"
    return formal(body, rf"\frac{{{d}{power} @1}}{{{d} $2{power}}}", body, variable, order)


def derivative(context: Context, items: Sequence[Term], place: int) -> tuple[Term, int]:
    """The derivative at `place` with its operand, and the place after them."""
    item, ratio = items[place], core(items[place])
    orders, top = _orders(context, ratio), ratio.args[1]
    if top is EMPTY and item is not ratio:
        raise fault(item, "the scripts of this derivative are not understood")
    body, stop = _operand(context, items, place + 1) if top is EMPTY else (context.read(top), place + 1)
    bracket = item_at(items, stop)
    if (
        top is not EMPTY
        and item is ratio
        and body.op in ("sym", "index")
        and _is_point(context, body, bracket)
    ):
        value = _at_point(context, item, body, orders, arguments(context, bracket))
        return finish(context, bracket, moved(value, item, core(bracket))), stop + 1
    for variable, order in orders:
        body = _differentiate(context, body, variable, order, ratio.name)
    return finish(context, item, moved(body, ratio)), stop


def _is_point(context: Context, function: Term, bracket: Term) -> bool:
    if core(bracket).name != "()" or (inside := content(bracket)) is EMPTY:
        return False
    likely = (
        is_argument_list(inside)
        or inside.op == "num"
        or (function.name in letters.FUNCTIONS and inside.op != "add")
    )
    return inside.op == "list" or context.decide(
        likely, "a derivative is taken at the point after it", close=True
    )


def _at_point(context: Context, item: Term, function: Term, orders: Orders, values: tuple[Term, ...]) -> Term:
    if len(values) == len(orders) == 1:
        return node("call", placed(item, "prime", function, orders[0][1]), *values)
    slots = [(slot_of(context, function, variable, values), order) for variable, order in orders]
    if all(slot is not None for slot, _ in slots):
        return partial_at(function, [(slot or 0, order) for slot, order in slots], values)
    for variable, order in orders:
        function = _differentiate(context, function, variable, order, "partial")
    return formal(item, "#1(#2)", function, node("tuple", *values))


def partial(context: Context, items: Sequence[Term], place: int) -> tuple[Term, int]:
    """`\\partial_x f`, `\\partial f / \\partial x`, and the boundary `\\partial D`."""
    item = items[place]
    _, below, above = scripts(item)
    for slash in range(place + 2, min(place + 5, len(items) - 2)) if below is EMPTY else ():
        if is_sign(items[slash], "/") and is_operator(items[slash + 1], ("partial",)):
            halves = joined(items[place:slash]), joined(items[slash + 1 : slash + 3])
            return context.read(spanning("frac", halves)), slash + 3
    body, stop = _operand(context, items, place + 1)
    if below is EMPTY:
        if above is not EMPTY:
            return formal(item, r"\partial^{#2} @1", body, context.read(above)), stop
        return formal(item, r"\partial @1", body), stop
    if below.name in (r"\mu", r"\nu", "i", "j", "k") or below.op == "num":
        return formal(item, r"\partial_{#2} @1", body, below), stop
    for variable in [part for member in members(below) for part in items_of(member)]:
        order = ONE if above is EMPTY else context.read(above)
        body = _differentiate(context, body, context.read_variable(variable), order, "partial")
    return body, stop


def nabla(context: Context, items: Sequence[Term], place: int) -> tuple[Term, int]:
    """`\\nabla_\\theta f`, `\\nabla^2 f(x)`, `\\nabla f(1, 2)`, and the divergence and curl."""
    item, following = items[place], item_at(items, place + 1)
    _, below, above = scripts(item)
    if following is EMPTY:
        return formal(item, r"\nabla"), place + 1
    if is_sign(following, *_VECTOR_OPERATORS):
        body, stop = _operand(context, items, place + 2)
        return formal(item, _VECTOR_OPERATORS[following.name], body), stop
    bracket = item_at(items, place + 2)
    if symbol_name(core(following)) and core(bracket).name == "()" and may_transpose(scripts(bracket)[2]):
        # In `\nabla f(x)^T v`, it is the gradient that is transposed.
        value = nabla(context, (item, following, core(bracket)), 0)[0]
        return finish(context, bracket, moved(value, item, core(bracket))), place + 3
    body, stop = _operand(context, items, place + 1)
    if above is not EMPTY and above != TWO:
        context.opaque(item, "this gradient is not understood")
        scripts_read = context.read_all([script for script in (above, below) if script is not EMPTY])
        return formal(
            item, r"\nabla^{#2}" + "_{#3}" * (below is not EMPTY) + " @1", body, *scripts_read
        ), stop
    op, head = ("gradient", r"\nabla") if above is EMPTY else ("hessian", r"\nabla^{2}")
    if below.op == "list" or not (
        below is EMPTY or context.notation.strict or context.read(below).op in ("sym", "index", "const")
    ):
        return formal(item, head + "_{#2} @1", body, context.read(below)), stop
    if below is not EMPTY:
        return node(op, context.read_variable(below), body), stop
    if body.op == "call" and len(body.args) == 2 and body.args[1].op == "sym":
        return node(op, body.args[1], body), stop
    if body.op == "call" and len(body.args) == 2:
        variable = stand_in(body.args[1], body.args[0])
        return node(
            "at", variable, node(op, variable, body.with_args((body.args[0], variable))), body.args[1]
        ), stop
    if body.op == "call" and len(body.args) in (3, 4) and op == "gradient":
        function, *values = body.args
        return node(
            "tuple", *[partial_at(function, [(slot, ONE)], tuple(values)) for slot in range(len(values))]
        ), stop
    # In physics, r is the distance from the origin and not the variable.
    if body.op not in ("call", "sym") and len(body.free) == 1 and body.free != {"r"}:
        return node(op, sym(min(body.free)), body), stop
    usual = body.free & _UNKNOWN_VECTORS
    if len(usual) == 1 and operators(body) & {"transpose", "norm"} and "call" not in operators(body):
        context.note(f"the gradient is in {min(usual)}")
        return node(op, sym(min(usual)), body), stop
    return formal(item, head + " @1", body), stop
