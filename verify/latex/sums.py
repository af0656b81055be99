"""Sums of terms, and the operators that reach over their signs."""

from __future__ import annotations

from collections.abc import Sequence

from verify.core.terms import Term
from verify.latex.context import Context
from verify.latex.ellipses import folded
from verify.latex.items import (
    INTEGRAL_SIGNS,
    bracketed,
    closing_differentials,
    mentions,
    prepared,
    variables_of,
)
from verify.latex.syntax import core, is_bracket, is_operator, items_of, joined, moved, scripts, spanning

_SIGNS = ("neg", "pm", "mp")


def _items(addend: Term) -> tuple[Term, ...]:
    return items_of(addend.args[0] if addend.op in _SIGNS else addend)


def _with_items(addend: Term, items: Sequence[Term]) -> Term:
    if addend.op in _SIGNS:
        return Term(addend.op, (joined(items),), "", addend.start, items[-1].end)
    return joined(items)


def add(context: Context, term: Term) -> Term:
    addends: list[Term] = []
    pending = list(reversed(term.args))
    while pending:
        addend = pending.pop()
        if (addend.args[0] if addend.op in _SIGNS else addend).op == "sequence":
            items = _items(addend)
            if items[0].op == "dots" and addends and items[1].op != "sign":
                # `a + \dots z` lacks a sign.
                addends.append(_with_items(addend, items[:1]))
                addend = joined(items[1:])
            elif any(core(item).op in ("operator", "bar") for item in items):
                addend = _reaching_back(context, _reaching_on(context, addend, pending), addends)
        addends.append(addend)
    values = tuple([context.read(addend) for addend in addends])
    if len(values) == 1:
        return moved(values[0], term)
    total = Term("add", values, "", term.start, term.end)
    return folded(context, total) if any(_items(addend)[0].op == "dots" for addend in addends) else total


def _reaching_on(context: Context, addend: Term, pending: list[Term]) -> Term:
    """An integral reaches to its differential, and a sum or limit over the terms that have its variable."""
    items: Sequence[Term] = _items(addend)
    if any(is_operator(item, INTEGRAL_SIGNS) for item in items):
        items = prepared(context, items)
        signs = [at for at, item in enumerate(items) if is_operator(item, INTEGRAL_SIGNS)]
        if signs[-1] + 1 < len(items) and not closing_differentials(items, signs[-1]):
            for count, later in enumerate(reversed(pending), 1):
                if any(is_operator(item, INTEGRAL_SIGNS) for item in _items(later)):
                    break
                last = prepared(context, [items[signs[-1]], *_items(later)])[1:]
                if end := next((at for at, item in enumerate(last) if item.op == "differential"), 0):
                    middle = [pending.pop() for _ in range(count)][:-1]
                    inside = last[: end - (last[end - 1].op == "sign")]
                    body = bracketed([joined(items[signs[-1] + 1 :]), *middle, _with_items(later, inside)])
                    return _with_items(addend, [*items[: signs[-1] + 1], body, *last[end:]])
        return addend
    for place, item in enumerate(items[:-1]):
        names = variables_of(item)
        if not names or (place + 2 == len(items) and is_bracket(items[-1]) and items[-1].op == "group"):
            continue
        count = 0
        while count < len(pending) and mentions(later := _items(pending[-1 - count]), names):
            if any(map(variables_of, later)):
                break
            count += 1
        word = core(item).name
        if count and context.decide(
            True, f"{word} reaches over the terms that have {names[0]}", f"{word} ends at the next sign"
        ):
            body = bracketed([joined(items[place + 1 :]), *[pending.pop() for _ in range(count)]])
            return _with_items(addend, [*items[: place + 1], body])
    return addend


def _reaching_back(context: Context, addend: Term, addends: list[Term]) -> Term:
    """An evaluation bar reaches back over the terms that have its variable, unless brackets mark its reach."""
    items = _items(addend)
    if (
        len(items) < 2
        or core(items[-1]).op != "bar"
        or core(items[-2]).name in ("{}", "[]", "()")
        and items[-2].op == "group"
    ):
        return addend
    _, below, above = scripts(items[-1])
    names = sorted(
        below.args[0].free
        if below.op == "eq"
        else joined(items[:-1]).free - below.free - above.free - {"e", r"\pi"}
    )
    count = 0
    while count < len(addends) and mentions(earlier := _items(addends[-1 - count]), names):
        if any(core(item).op == "bar" or is_operator(item, INTEGRAL_SIGNS) for item in earlier):
            break
        count += 1
    if not count or not context.decide(
        True,
        "an evaluation bar reaches back over the sum",
        "an evaluation bar acts on the last term alone",
        True,
    ):
        return addend
    body = bracketed([*addends[-count:], _with_items(addend, items[:-1])])
    del addends[-count:]
    return spanning("sequence", (body, items[-1]))
