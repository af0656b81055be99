"""Operators in a variable: sums, products, limits, integrals and derivatives.

Each function takes the items of a product and the place of its operator, and gives the place after its reach.
"""

from __future__ import annotations

from collections.abc import Sequence

from verify.core.terms import INFINITY, ONE, TWO, ZERO, Term, add, neg, sub, walk
from verify.latex.calls import arguments, partial_at
from verify.latex.context import Context
from verify.latex.items import (
    INTEGRAL_SIGNS,
    INTEGRALS,
    closing_differentials,
    derivative_parts,
    is_prefix,
    mentions,
    variables_of,
)
from verify.latex.names import INDEX_LETTERS
from verify.latex.powers import finish
from verify.latex.survey import is_argument_list
from verify.latex.syntax import (
    EMPTY,
    core,
    fault,
    is_bracket,
    is_operator,
    is_sign,
    items_of,
    joined,
    members,
    moved,
    placed,
    scripts,
)

_EXTREMES = {"max": "max_over", "sup": "max_over", "min": "min_over", "inf": "min_over"}
Range = tuple[Term, tuple[Term, ...]]  # a variable with its two limits, its set, or neither


def _body(context: Context, operator: Term, items: Sequence[Term]) -> Term:
    start, stop = 0, len(items)
    while start < stop and is_sign(items[start], "space", "cdot"):
        start += 1
    while start < stop and items[stop - 1].op == "sign":
        stop -= 1
    if start == stop:
        raise fault(operator, "this operator has nothing to act on")
    return context.read(
        Term("sequence", tuple(items[start:stop]), "", items[start].start, items[stop - 1].end)
    )


def _reach(context: Context, items: Sequence[Term], place: int) -> int:
    """A sum reaches to the end of the product, but not over an operator that has no use for its variable."""
    names, word = variables_of(items[place]), core(items[place]).name
    inner = 0
    for at in range(place + 1, len(items)):
        item = items[at]
        inner += (
            INTEGRALS[core(item).name] if is_operator(item, INTEGRAL_SIGNS) else -(item.op == "differential")
        )
        if inner < 0:
            return at
        if at == place + 1 or is_prefix(items[at - 1]) or inner or not names:
            continue
        if item.op == "sign" and item.name in ("cdot", "times", "/", "space") and at + 1 < len(items):
            if mentions(items[at + 1 :], names):
                continue
            if variables_of(items[at + 1]):
                return at
            if (
                word not in ("sum", "lim")
                and item.name != "space"
                and not context.decide(
                    item.name == "/",
                    f"{word} reaches over the factors after it",
                    f"{word} ends with its variable",
                    True,
                )
            ):
                return at
        elif variables_of(item) and not mentions(items[at:], names):
            return at
    return len(items)


def big_operator(context: Context, items: Sequence[Term], place: int) -> tuple[Term, int]:
    item = items[place]
    word, (_, below, above) = core(item).name, scripts(item)
    stop = _reach(context, items, place)
    body = _body(context, item, items[place + 1 : stop])
    if word == "lim":
        return _limit(context, item, body), stop
    if below is EMPTY:
        ranges: list[Range] = [(_unnamed_index(context, item, body), ())]
        conditions: list[Term] = []
    else:
        ranges, conditions = _ranges(context, below, above, word in ("sum", "prod"))
    if conditions:
        if word not in ("sum", "prod"):
            raise fault(below, "this range is not understood")
        condition = conditions[0] if len(conditions) == 1 else Term("and", tuple(conditions))
        body = placed(body, "cases", body, condition, ZERO if word == "sum" else ONE, Term("true"))
    for variable, limits in reversed(ranges):
        op = word if len(limits) == 2 or word.startswith("arg") else _EXTREMES.get(word, word + "_over")
        body = Term(op, (variable, body, *limits), "", item.start, body.end)
    return body, stop


def _unnamed_index(context: Context, item: Term, body: Term) -> Term:
    entries = {
        name for part in walk(body) if part.op == "index" for index in part.args[1:] for name in index.free
    }
    names = sorted(entries & body.free or body.free & INDEX_LETTERS or body.free)
    if len(names) != 1 or core(item).name not in ("sum", "prod") or scripts(item)[2] is not EMPTY:
        raise fault(item, "this operator does not say what it runs over")
    context.note(f"a sum without a range runs over {names[0]}")
    return context.opaque(Term("sym", (), names[0], item.start, item.end), "this sum has no range")


def variable_of(context: Context, term: Term) -> Term:
    """A variable that is being bound: here `i` and `e` are no constants."""
    variable = term if term.op == "sym" else context.read(term)
    if variable.op not in ("sym", "index"):
        raise fault(term, "a variable is expected here")
    return variable


def _variables(context: Context, term: Term) -> list[Term]:
    if term.op == "group" and term.name == "()":
        term = term.args[0]
    return [variable_of(context, item) for member in members(term) for item in items_of(member)]


def _ranges(context: Context, below: Term, above: Term, whole: bool) -> tuple[list[Range], list[Term]]:
    """The variables that the scripts of a sum bring in, outermost first, and the further conditions on them."""
    upper = None if above is EMPTY else context.read(above.args[1] if above.op == "eq" else above)
    parts = list(below.args if below.op in ("stack", "given") else (below,))
    parts = [member for part in parts for member in members(part)]
    ranges: list[Range] = []
    conditions: list[Term] = []
    waiting: list[Term] = []
    for place, part in enumerate(parts):
        known = {name for variable, _ in ranges for name in variable.free}
        if part.op not in ("eq", "ne", "lt", "le", "gt", "ge", "in", "and", "notin"):
            if ranges and len(ranges[-1][1]) == 2 and parts[place - 1].op in ("eq", "num", "dots"):
                # `i = 1, \dots, n`: the last item is the upper limit.
                if not any(other.op == "dots" for other in parts) or (
                    part.op == "num" and parts[place - 1].op == "eq" and part.name != "2"
                ):
                    raise fault(below, "this range is not understood")
                ranges[-1] = (
                    ranges[-1][0],
                    (ranges[-1][1][0], INFINITY if part.op == "dots" else context.read(part)),
                )
            else:
                waiting += _variables(context, part)
            continue
        subject = part.args[0].args[1] if part.op == "and" else part.args[0]
        if part.op != "and" and (
            subject.free & known or (waiting and part.op == "ne") or subject.op in ("add", "num")
        ):
            conditions.append(context.read(part))
        elif part.op == "and":
            ranges += _between(context, part, waiting, whole)
            waiting = []
        else:
            found, more = _bounded(context, part, upper, whole, len(parts) > place + 1)
            ranges += [
                (variable, found)
                for variable in waiting + _variables(context, subject)
                if variable not in [known for known, _ in ranges]
            ]
            ranges = list(dict(ranges).items())
            conditions += more
            waiting = []
    # `\sum_i^n` starts at 1.
    ranges += [(variable, (ONE, upper) if upper else ()) for variable in waiting]
    if not ranges:
        raise fault(below, "this range is not understood")
    return ranges, conditions


def _bounded(
    context: Context, part: Term, upper: Term | None, whole: bool, goes_on: bool
) -> tuple[tuple[Term, ...], list[Term]]:
    value = context.read(part).args[1] if part.op != "notin" else EMPTY
    if part.op == "in":
        return (value,), []
    if part.op == "eq" and whole:
        if upper is None and not goes_on:
            raise fault(part, "the upper limit is missing")
        return (value, upper or INFINITY), []
    if part.op in ("ge", "gt", "le", "lt") and not whole:
        limits = (value, INFINITY) if part.op[0] == "g" else (neg(INFINITY), value)
        return (Term("interval", limits, {"ge": "[)", "le": "(]"}.get(part.op, "()")),), []
    if part.op in ("ge", "gt") and not (value.op == "sym" and value.name in "ij"):
        return (value if part.op == "ge" else add(value, ONE), upper or INFINITY), []
    if not whole:
        raise fault(part, "this range is not understood")
    context.opaque(part, "this sum does not say where it starts") if upper is None else None
    return ((ONE, upper) if upper else ()), [context.read(part)]


def _between(context: Context, chain: Term, waiting: list[Term], whole: bool) -> list[Range]:
    """`1 \\le i < j \\le n`: each variable starts after the one before it."""
    steps = chain.args
    if waiting or not all(step.op in ("lt", "le") for step in steps) or (not whole and len(steps) > 2):
        raise fault(chain, "this range is not understood")
    last = context.read(steps[-1].args[1])
    ranges: list[Range] = []
    for step in steps[:-1]:
        lower, variable = context.read(step.args[0]), variable_of(context, step.args[1])
        if not whole:
            brackets = "(["[step.op == "le"] + ")]"[steps[-1].op == "le"]
            return [(variable, (Term("interval", (lower, last), brackets),))]
        is_open = steps[-1].op == "lt" and last != INFINITY
        ranges.append(
            (variable, (add(lower, ONE) if step.op == "lt" else lower, sub(last, ONE) if is_open else last))
        )
    return ranges


def _limit(context: Context, item: Term, body: Term) -> Term:
    _, below, above = scripts(item)
    if below.op == "label" and len(below.args) > 3 and below.args[-1].op in "+-" and len(below.args) == 4:
        variable, _, point, sign = below.args
        below = placed(
            below, "to", variable, placed(below, "script", point, EMPTY, placed(sign, "label", name=sign.op))
        )
    if below.op != "to" or above is not EMPTY:
        raise fault(item, "this limit does not say what tends to what")
    point, side = below.args[1], {"down": "+", "up": "-"}.get(below.name, "")
    point, marked = _one_sided(point)
    return Term("limit", (variable_of(context, below.args[0]), body, context.read(point)), side or marked)


def _one_sided(point: Term) -> tuple[Term, str]:
    """The point without the `^+` or `^-` at its end."""
    if point.op == "script":
        base, below, above = point.args
        for mark, rest in ((above, (base, below, EMPTY)), (below, (base, EMPTY, above))):
            if mark.op == "label" and mark.name in ("+", "-"):
                return (base if rest[1] is rest[2] else point.with_args(rest)), mark.name
    elif point.op in ("neg", "sequence", "add"):
        last, side = _one_sided(point.args[-1])
        return point.with_args((*point.args[:-1], last)), side
    return point, ""


def integral(context: Context, items: Sequence[Term], place: int) -> tuple[Term, int]:
    item = items[place]
    word, (_, below, above) = core(item).name, scripts(item)
    if word == "oint":
        raise fault(item, "a contour integral is not understood")
    found = closing_differentials(items, place)
    stop = found[-1] + 1 if found else len(items)
    before = [part for at, part in enumerate(items[place + 1 : stop], place + 1) if at not in found]
    # The differential may come first, or stand over a fraction bar, with more of the integrand after it.
    is_bare = all(part.op in ("sign", "differential") or is_operator(part, INTEGRAL_SIGNS) for part in before)
    if (
        stop < len(items)
        and (is_bare or items[stop - 1].name == "lifted")
        and not is_sign(items[stop], "/", "cdot", "times")
    ):
        end = next(
            (
                at
                for at in range(stop, len(items))
                if items[at].op == "differential"
                and not any(is_operator(part, INTEGRAL_SIGNS) for part in items[stop:at])
            ),
            len(items),
        )
        before, stop = [*before, *items[stop:end]], end
    body = _body(context, item, before) if any(part.op != "sign" for part in before) else ONE
    variables = [_measure(context, items[at]) for at in found]
    if not variables:
        named = (
            variable_of(context, below.args[0] if below.op == "eq" else below)
            if below.op == "eq" or (below.op == "sym" and below.name in body.free)
            else None
        )
        if named is None and (len(body.free) != 1 or any(part.op == "differential" for part in walk(body))):
            raise fault(item, "this integral has no differential")
        variables = [named or Term("sym", (), min(body.free))]
        context.note(f"an integral without a differential is in {variables[0]!r}")
    limits = tuple(
        [
            context.read(limit.args[1] if limit.op in ("eq", "in") else limit)
            for limit in (below, above)
            if limit is not EMPTY
        ]
    )
    if (len(limits) == 1 and below is EMPTY) or (len(limits) == 2 and word != "int"):
        raise fault(item, "the limits of this integral are not understood")
    if word != "int" and limits:
        context.opaque(item, "an integral over a region is not understood")
    for variable in variables:
        if variable.op not in ("sym", "index"):
            # The limits of `\int f(x)\,dg(x)` are values of x.
            inner = Term(
                "sym", (), min(variable.args[-1].free if variable.op == "call" else variable.free, default="")
            )
            if len(variable.free - {variable.args[0].name} if variable.op == "call" else variable.free) != 1:
                raise fault(variable, "this differential is not understood")
            body, variable = Term("mul", (body, Term("derivative", (inner, variable, ONE), "d"))), inner
        body = _integrated(context, variable, body, limits, word)
    return body, stop


def _measure(context: Context, differential: Term) -> Term:
    operand = differential.args[0]
    return operand if operand.op == "sym" else context.read(operand)


def _integrated(context: Context, variable: Term, body: Term, limits: tuple[Term, ...], word: str) -> Term:
    if len(limits) == 2:
        return Term("integral", (variable, body, *limits))
    if limits or word != "int":
        return Term("integral_over", (variable, body, *[limit for limit in limits if limit != variable]))
    is_density = any(part.op in ("prob", "density", "expect") for part in walk(body))
    if is_density or (
        context.notation.chance
        and context.decide(
            True,
            "an integral without limits is over the whole range",
            "an integral without limits is an antiderivative",
        )
    ):
        return Term("integral_over", (variable, body))
    return Term("antiderivative", (variable, body))


def _operand(context: Context, items: Sequence[Term], place: int) -> tuple[Term, int]:
    """What a derivative acts on: the brackets after it, or else the rest of the product."""
    start = place + 1
    stop = next(
        (
            at
            for at in range(start + 1, len(items))
            if items[at].op == "differential"
            or (items[at].op == "frac" and derivative_parts(items[at]) and not is_prefix(items[at - 1]))
        ),
        len(items),
    )
    if any(is_operator(part, INTEGRAL_SIGNS) for part in items[start:stop]):
        stop = len(items)
    short = (
        start + 1
        if start < stop and is_bracket(items[start])
        else next((at for at in range(start + 1, stop) if is_sign(items[at], "cdot", "times")), stop)
    )
    if any(part.op != "sign" for part in items[short:stop]):
        likely = (
            is_bracket(items[start])
            and core(items[start]).name == "()"
            and (is_bracket(items[short]) or items[start].op == "script" or is_sign(items[short], "/"))
        )
        if not context.decide(
            likely,
            "a derivative acts on the whole product after it",
            "a derivative acts on the next factor alone",
            True,
        ):
            stop = short
    return _body(context, items[place], items[start:stop]), stop


def _orders(
    context: Context, fraction: Term, total: Term, variables: list[Sequence[Term]]
) -> list[tuple[Term, Term]]:
    """Each variable below the bar of a derivative with its order, the innermost first."""
    orders = []
    for parts in reversed(variables):
        base, below, above = scripts(parts[-1])
        order, term = ONE, joined(parts)
        if len(parts) == 2 and parts[0].op == "num":
            order, term = parts[0], parts[1]
        elif (
            total is not EMPTY
            and above is not EMPTY
            and above.name not in ("T", r"\top", r"\mathrm{T}")
            and len(parts) == 1
        ):
            order, term = (
                context.read(above),
                base if below is EMPTY else placed(term, "script", base, below, EMPTY),
            )
        orders.append((term if term.op == "sym" else context.read(term), order))
    counts = [order.name for _, order in orders]
    stated = "1" if total is EMPTY else total.name
    if stated.isdigit() and all(map(str.isdigit, counts)) and sum(map(int, counts)) != int(stated):
        raise fault(fraction, "the orders above and below the bar of this derivative differ")
    return orders


def _differentiate(body: Term, variable: Term, order: Term, kind: str) -> Term:
    if variable.op in ("sym", "index", "transpose"):
        return Term("derivative", (variable, body, order), kind, body.start, body.end)
    # In a function of one variable, such as σ², by the chain rule.
    if len(variable.free) != 1 or order not in (ONE, TWO):
        raise fault(variable, "a variable is expected here")
    inner = Term("sym", (), min(variable.free))
    for _ in range(int(order.name)):
        body = Term(
            "div", (_differentiate(body, inner, ONE, kind), _differentiate(variable, inner, ONE, kind))
        )
    return body


def derivative(context: Context, items: Sequence[Term], place: int) -> tuple[Term, int]:
    item = items[place]
    parts = derivative_parts(item)
    assert parts
    kind, above, total, variables = parts
    orders = _orders(context, item, total, variables)
    body, stop = (_body(context, item, above), place + 1) if above else _operand(context, items, place)
    bracket = items[stop] if stop < len(items) and is_bracket(items[stop]) else EMPTY
    if above and body.op in ("sym", "index") and core(bracket).name == "()":
        content = core(bracket).args[0]
        likely = (
            is_argument_list(content) or content.op == "num" or (body.name in "fgFG" and content.op != "add")
        )
        if content.op == "list" or context.decide(
            likely, "a derivative is taken at the point after it", "", True
        ):
            values = arguments(context, bracket)
            if len(values) == len(orders) == 1:
                value = Term("call", (placed(item, "prime", body, orders[0][1]), *values))
            else:
                value = partial_at(body, orders, values)
            return finish(context, bracket, moved(value, item, core(bracket))), stop + 1
    for variable, order in orders:
        body = _differentiate(body, variable, order, kind)
    return body, stop


def nabla(context: Context, items: Sequence[Term], place: int) -> tuple[Term, int]:
    """`\\nabla_\\theta f`, `\\nabla^2 f(x)`, `\\partial_x f` and `\\partial f / \\partial x`."""
    item = items[place]
    word, (_, below, above) = core(item).name, scripts(item)
    slash = next(
        (
            at
            for at in range(place + 2, len(items) - 2)
            if is_sign(items[at], "/") and core(items[at + 1]).name == word
        ),
        0,
    )
    if word == "partial" and below is EMPTY and slash:
        fraction = Term(
            "frac",
            (joined(items[place:slash]), joined(items[slash + 1 : slash + 3])),
            "",
            item.start,
            items[slash + 2].end,
        )
        return context.read(fraction), slash + 3
    if place + 1 < len(items) and is_sign(items[place + 1], "cdot", "times"):
        raise fault(item, "divergence and curl are not understood")
    body, stop = _operand(context, items, place)
    order = ONE if above is EMPTY else context.read(above)
    if word == "partial":
        if below is EMPTY:
            raise fault(item, "`\\partial` is not expected here")
        for variable in _variables(context, below):
            body = _differentiate(body, variable, order, word)
        return body, stop
    if order not in (ONE, TWO) or below.op == "list":
        raise fault(item, "this gradient is not understood")
    if below is not EMPTY:
        variable = variable_of(context, below)
    elif body.op == "call" and len(body.args) == 2 and body.args[1].op == "sym":
        variable = body.args[1]
    elif body.op not in ("call", "sym") and len(body.free) == 1:
        variable = Term("sym", (), min(body.free))
    else:
        raise fault(item, "this gradient does not name its variable")
    return Term("gradient" if order == ONE else "hessian", (variable, body)), stop
