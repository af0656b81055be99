"""Sums, products, extremes and limits: how far they reach, and what they run over."""

from __future__ import annotations

from collections.abc import Sequence

from verify import letters
from verify.core.terms import INFINITY, ONE, ZERO, Term, free_in, node, sym, walk
from verify.latex.meaning.context import Context
from verify.latex.meaning.items import first_mention, is_prefix
from verify.latex.meaning.ranges import Range, ranges
from verify.latex.meaning.survey import bound_names
from verify.latex.meaning.unvalued import condition
from verify.latex.syntax.trees import (
    EMPTY,
    core,
    formal,
    is_bracket,
    is_sign,
    item_at,
    items_of,
    placed,
    scripts,
)
from verify.latex.syntax.words import is_word
from verify.latex.tokens import Unreadable
from verify.latex.vocabulary import INTEGRALS

_OPERATORS = {
    **{word: word + "_over" for word in ("sum", "prod", "max", "min")},
    **{"sup": "max_over", "inf": "min_over", "argmax": "argmax", "argmin": "argmin"},
}


def binder(context: Context, items: Sequence[Term], place: int) -> tuple[Term, int]:
    """The operator at `place` with its operand, and the place after them."""
    item, stop = items[place], _reach(context, items, place)
    outer = context.enclosing
    context.enclosing = (*outer, *bound_names(item))
    body = context.read_operand(item, items[place + 1 : stop])
    context.enclosing = outer
    word = core(item).name
    value = None
    try:
        if word == "lim":
            value = _limit(context, item, body)
        elif word in _OPERATORS:
            value = _ranged(context, items[place:stop], body)
    except Unreadable:
        if context.notation.strict:  # on a page, a range that is not understood leaves the operator formal
            raise
    return value or _formal(context, item, body), stop


def _reach(context: Context, items: Sequence[Term], place: int) -> int:
    """An operator reaches to the end of the product, or only to the last use of its variable."""
    names, word = bound_names(items[place]), core(items[place]).name
    # Whether a sum or a limit takes in a constant factor makes no difference.
    takes_constants, integrals = word in ("sum", "lim"), 0
    mention: int | None = place
    for at in range(place + 1, len(items)):
        item, before = items[at], items[at - 1]
        integrals += INTEGRALS.get(core(item).name, 0) - (item.op == "differential")
        if integrals < 0:
            return at
        if integrals or not names or is_prefix(before) or before.op == "sign" or item.op == "differential":
            continue
        is_operator_next = bool(bound_names(item_at(items, at + (item.op == "sign"))))
        if not is_operator_next and (takes_constants or (is_bracket(item) and before.op != "group")):
            continue
        if mention is not None and mention < at:
            mention = first_mention(items, names, at)
        if mention is None:
            if is_operator_next:
                return at
            is_bound_again = any(not part.free.isdisjoint(names) for part in items[at:])
            words = f"{word} ends with its variable", f"{word} reaches over the factors after it"
            is_closed = (
                at == place + 2 and before.op == "group" and is_bracket(before) and not is_sign(item, "/")
            )
            if context.decide(is_sign(item, "cdot", "times") or is_bound_again or is_closed, *words, True):
                return at
            takes_constants = True
    return len(items)


def _formal(context: Context, item: Term, body: Term) -> Term:
    base, below, above = scripts(item)
    template, parts = "\\" + base.name.replace("arg", "arg\\"), [body]
    if below.op == "to":
        template, parts = template + r"_{$2 \to $3}", [body, *context.read_all(below.args)]
    elif below is not EMPTY:
        listed = placed(below, "list", *below.args) if below.name == ":" else below
        is_worded = any(map(is_word, below.free))
        template, parts = (
            template + "_{#2}",
            [body, (condition if is_worded else Context.read)(context, listed)],
        )
    if above is not EMPTY:
        template, parts = template + f"^{{#{len(parts) + 1}}}", [*parts, context.read(above)]
    return formal(item, template + " @1", *parts)


def _ranged(context: Context, items: Sequence[Term], body: Term) -> Term | None:
    item = items[0]
    word = core(item).name
    below = scripts(item)[1]
    found = _unnamed(context, item, body) if below.op in ("empty", "num") else ranges(context, items)
    if found is None:
        return None
    variables, conditions = found
    if conditions:
        if word not in ("sum", "prod"):
            return None
        met = conditions[0] if len(conditions) == 1 else node("and", *conditions)
        body = node("cases", body, met, ZERO if word == "sum" else ONE, node("true"))
    for variable, limits in reversed(variables):
        context.descend(item)
        body = Term(
            word if len(limits) == 2 else _OPERATORS[word],
            (variable, body, *limits),
            "",
            item.start,
            items[-1].end,
        )
    return body


def _unnamed(context: Context, item: Term, body: Term) -> tuple[list[Range], list[Term]] | None:
    """`\\sum x_i` and `\\sum_1^n x_i` run over their one index."""
    limits = context.read_all([limit for limit in scripts(item)[1:] if limit is not EMPTY])
    entries = [index for part in walk(body) if part.op == "index" for index in part.args[1:]]
    names = sorted(free_in(entries) & body.free - free_in(limits))
    if limits and not entries:
        names = sorted(body.free & letters.COUNTERS - free_in(limits))
    if len(names) != 1 or core(item).name not in ("sum", "prod") or len(limits) == 1:
        return None
    context.note(f"a {core(item).name} without a {'variable' if limits else 'range'} runs over {names[0]}")
    return [(sym(names[0]), limits)], []


def _limit(context: Context, item: Term, body: Term) -> Term | None:
    _, below, above = scripts(item)
    if below.op == "and" and [step.op for step in below.args] == ["eq", "to"]:
        # `u = 1/n \to 0` says how the new variable came about.
        below = below.args[1].with_args((below.args[0].args[0], below.args[1].args[1]))
    if below.op == "sym" and below.name in letters.SUBSCRIPTS:
        return node("limit", below, body, INFINITY)
    if (
        below.op == "label"
        and len(below.args) == 4
        and below.args[1].op == "relation"
        and below.args[3].op in ("+", "-")
    ):
        variable, _, point, side = below.args  # `x \to 0+`
        return Term("limit", (context.read_variable(variable), body, context.read(point)), side.op)
    if below.op != "to" or above is not EMPTY or _is_compound(below.args[0]):
        return None
    point, mark = _one_sided(below.args[1])
    return Term(
        "limit", (context.read_variable(below.args[0]), body, context.read(point)), below.name or mark
    )


def _is_compound(term: Term) -> bool:
    return any(map(is_bracket, items_of(term))) or term.op == "group"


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
