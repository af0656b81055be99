"""Sums of terms, and the operators that reach over their signs."""

from __future__ import annotations

from collections.abc import Container, Sequence
from itertools import takewhile

from verify.core.terms import Term
from verify.latex.meaning.context import Context
from verify.latex.meaning.ellipses import folded
from verify.latex.meaning.integrals import closing_differentials
from verify.latex.meaning.items import mentions, prepared
from verify.latex.meaning.survey import bound_names
from verify.latex.syntax.trees import (
    SIGNED,
    core,
    is_bracket,
    is_operator,
    item_at,
    items_of,
    joined,
    moved,
    placed,
    scripts,
    spanning,
    trimmed,
    unsigned,
)
from verify.latex.vocabulary import BIG_OPERATORS, BINDING, INTEGRALS


def _items(addend: Term) -> tuple[Term, ...]:
    return items_of(unsigned(addend))


def _with_items(addend: Term, items: Sequence[Term]) -> Term:
    if addend.op in SIGNED:
        return Term(addend.op, (joined(items),), "", addend.start, items[-1].end)
    return joined(items)


def _bracketed(addends: Sequence[Term]) -> Term:
    return spanning("group", (spanning("add", addends),), "{}")


def _has(addend: Term, names: Container[str]) -> bool:
    return any(is_operator(item, names) for item in _items(addend))


def add(context: Context, term: Term) -> Term:
    addends: list[Term] = []
    pending = list(reversed(term.args))
    has_dots = False
    while pending:
        addend = pending.pop()
        items = _items(addend)
        has_dots |= items[0].op == "dots"
        if items[0].op == "dots" and addends and item_at(items, 1).op not in ("sign", "empty"):
            # `a + \dots z` lacks a sign.
            addends.append(_with_items(addend, items[:1]))
            addend = joined(items[1:])
        elif len(items) > 1 and any(core(item).op in ("operator", "bar") for item in items):
            reach = _integral_reaching if _has(addend, INTEGRALS) else _binder_reaching
            addend = _bar_reaching(context, reach(context, addend, pending), addends)
        addends.append(addend)
    values = context.read_all(addends)
    total = moved(values[0], term) if len(values) == 1 else placed(term, "add", *values)
    return folded(context, total) if has_dots and len(values) > 1 else total


def _integral_reaching(context: Context, addend: Term, pending: list[Term]) -> Term:
    """An integral reaches to its differential, and over all the terms of a form such as `P dx + Q dy`."""
    items = prepared(context, _items(addend))
    place = max([at for at, item in enumerate(items) if is_operator(item, INTEGRALS)], default=len(items))
    if place + 1 >= len(items):
        return addend
    is_closed = bool(closing_differentials(items, place))
    later: list[Term] = []
    for other in reversed(pending):
        if _has(other, INTEGRALS):
            break
        parts = prepared(context, [items[place], *_items(other)])[1:]
        end = next((at for at, item in enumerate(parts) if item.op == "differential"), None)
        if is_closed and end is None:
            break
        if not is_closed and end and (inside := trimmed(parts[:end])):
            del pending[-len(later) - 1 :]
            body = _bracketed([joined(items[place + 1 :]), *later, _with_items(other, inside)])
            return _with_items(addend, [*items[: place + 1], body, *parts[end:]])
        later.append(_with_items(other, parts) if is_closed else other)
    if not is_closed or not later:
        return addend
    del pending[-len(later) :]
    return _with_items(addend, [*items[: place + 1], _bracketed([joined(items[place + 1 :]), *later])])


def _binder_reaching(context: Context, addend: Term, pending: list[Term]) -> Term:
    """A sum or a limit reaches over the terms that have its variable, unless brackets mark its reach."""
    items = _items(addend)
    for place, item in enumerate(items[:-1]):
        names, count = bound_names(item), 0
        if not names or (place + 2 == len(items) and items[-1].op == "group" and is_bracket(items[-1])):
            continue
        for distance, other in enumerate(reversed(pending), 1):
            if _has(other, BIG_OPERATORS):
                break
            count = distance if mentions(_items(other), names) else count
        word = core(item).name
        if count and context.decide(
            True, f"{word} reaches over the terms that have {names[0]}", f"{word} ends at the next sign"
        ):
            body = _bracketed([joined(items[place + 1 :]), *[pending.pop() for _ in range(count)]])
            return _with_items(addend, [*items[: place + 1], body])
    return addend


def _bar_reaching(context: Context, addend: Term, addends: list[Term]) -> Term:
    """An evaluation bar reaches back over the terms with its variable, unless brackets mark its reach."""
    items = _items(addend)
    if core(items[-1]).op != "bar" or item_at(items, len(items) - 2).op in ("group", "empty"):
        return addend
    _, below, above = scripts(items[-1])
    names = below.args[0].free if below.op == "eq" else addend.free - below.free - above.free - {"e", r"\pi"}
    # A constant before the bar, as in `x^2 + 1 \Big|`, can only be meant as part of the sum.
    names = names or frozenset({"x", "t", "u"})
    plain = list(
        takewhile(
            lambda other: not _has(other, INTEGRALS) and core(_items(other)[-1]).op != "bar",
            reversed(addends),
        )
    )
    related = len(list(takewhile(lambda other: mentions(_items(other), names), plain)))
    count = related or len(plain)
    words = "an evaluation bar reaches back over the sum", "an evaluation bar acts on the last term alone"
    if not count or _has(addend, BINDING) or not context.decide(related > 0, *words, True):
        return addend
    body = _bracketed([*addends[-count:], _with_items(addend, items[:-1])])
    del addends[-count:]
    return spanning("sequence", (body, items[-1]))
