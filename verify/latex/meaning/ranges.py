"""What the scripts of a sum say: `i = 1`, `1 \\le i < j \\le n`, `x \\in S`, `j \\ne i`."""

from __future__ import annotations

from collections.abc import Sequence

from verify.core.terms import INFINITY, ONE, ORDERINGS, Term, add, neg, rewrite, sub
from verify.latex.meaning.context import Context
from verify.latex.meaning.items import mentions
from verify.latex.syntax.trees import (
    EMPTY,
    PROPOSITIONS,
    content,
    core,
    items_of,
    members,
    placed,
    scripts,
    symbol_name,
)

Range = tuple[Term, tuple[Term, ...]]  # a variable with its two limits, its set, or neither


def ranges(context: Context, items: Sequence[Term]) -> tuple[list[Range], list[Term]] | None:
    """The variables of the operator items[0], outermost first, and the further conditions on them.

    None if they are given in a way that has no counterpart among terms.
    """
    operator, below, above = scripts(items[0])
    is_counted = operator.name in ("sum", "prod")
    upper = None if above is EMPTY else context.read(above.args[1] if above.op == "eq" else above)
    if below.op == "given" and below.name != ":":
        return None
    parts = [member for part in (below.args if below.op == "given" else (below,)) for member in members(part)]
    if is_counted and len(parts) > 2 and parts[0].op == "eq" and any(part.op == "dots" for part in parts):
        return _listed(context, parts)
    found: dict[Term, tuple[Term, ...]] = {}
    waiting: list[Term] = []
    conditions: list[Term] = []
    for part in parts:
        if part.op == "and":
            if waiting or not (chain := _between(context, part, is_counted)):
                return None
            found |= chain
            continue
        subjects = _variables(context, part.args[0] if part.op in PROPOSITIONS else part)
        if part.op not in PROPOSITIONS:
            if not subjects:
                return None
            waiting += subjects
        elif not subjects or subjects[0] in found or (waiting and (below.op == "given" or part.op == "ne")):
            conditions.append(context.read(part))
        elif (limits := _limits(context, part, upper, is_counted)) is not None:
            found |= dict.fromkeys(waiting + subjects, limits)
            waiting = []
        elif part.op in ("ne", *ORDERINGS) and is_counted:
            waiting += subjects + _partner(context, items, part)
            conditions.append(context.read(part))
        else:
            return None
    # `\sum_i^n` starts at 1.
    found |= dict.fromkeys(waiting, (ONE, upper) if upper else ())
    return (list(found.items()), conditions) if found else None


def _variables(context: Context, term: Term) -> list[Term]:
    """The variables in `i`, `ij` or `(i, j)`; none in anything else."""
    items = [
        item for member in members(content(term) if term.name == "()" else term) for item in items_of(member)
    ]
    if not all(symbol_name(core(item)) and scripts(item)[2].op in ("empty", "label") for item in items):
        return []
    return [context.read_variable(item) for item in items]


def _listed(context: Context, parts: list[Term]) -> tuple[list[Range], list[Term]] | None:
    """`i = 1, \\dots, n`."""
    first, *middle, last = parts
    start = context.read(first.args[1])
    is_consecutive = start.name.isdigit() and all(
        part.op == "dots" or part.name == str(int(start.name) + step) for step, part in enumerate(middle, 1)
    )
    if (len(middle) > 1 and not is_consecutive) or (middle[0].op != "dots" and not is_consecutive):
        return None
    return [
        (context.read_variable(first.args[0]), (start, INFINITY if last.op == "dots" else context.read(last)))
    ], []


def _limits(context: Context, part: Term, upper: Term | None, is_counted: bool) -> tuple[Term, ...] | None:
    if part.op not in ("in", "eq", *ORDERINGS) or (fact := context.read(part)).op != part.op:
        return None
    value = fact.args[1]
    if part.op == "in":
        return (value,)
    if part.op == "eq":
        return (value, upper) if is_counted and upper else None
    if not is_counted:
        limits = (value, INFINITY) if part.op in ("gt", "ge") else (neg(INFINITY), value)
        return (Term("interval", limits, {"ge": "[)", "le": "(]"}.get(part.op, "()")),)
    if part.op in ("ge", "gt") and (upper or value.name not in ("i", "j")):
        return value if part.op == "ge" else add(value, ONE), upper or INFINITY
    return None


def _partner(context: Context, items: Sequence[Term], part: Term) -> list[Term]:
    """`\\sum_{i < j}` runs over j too, unless j has its value from outside."""
    other = part.args[1]
    if not _is_pair(part) or other.name in context.enclosing:
        return []
    if other.name not in context.partnered:
        context.partnered[other.name] = not mentions([rewrite(context.root, _binding_both)], other.free)
    likely = context.partnered[other.name] and any(other.name in item.free for item in items[1:])
    return (
        [other] if likely and context.decide(True, f"the sum runs over {other.name} too", close=True) else []
    )


def _is_pair(part: Term) -> bool:
    is_compared = part.op in ("ne", *ORDERINGS)
    return is_compared and part.args[1].name in ("j", "k", "l") and part.args[1].name > part.args[0].name


def _binding_both(term: Term) -> Term:
    base, below, above = scripts(term)
    return term.with_args((base, placed(below, "list", *below.args), above)) if _is_pair(below) else term


def _between(context: Context, chain: Term, is_counted: bool) -> dict[Term, tuple[Term, ...]]:
    """`1 \\le i < j \\le n`: each variable starts after the one before it."""
    steps = chain.args
    if not all(step.op in ("lt", "le") for step in steps) or not all(
        symbol_name(step.args[1]) for step in steps[:-1]
    ):
        return {}
    last = context.read(steps[-1].args[1])
    if not is_counted:
        interval = (
            (context.read(steps[0].args[0]), last),
            "(["[steps[0].op == "le"] + ")]"[steps[1].op == "le"],
        )
        return (
            {context.read_variable(steps[0].args[1]): (Term("interval", *interval),)}
            if len(steps) == 2
            else {}
        )
    upper = sub(last, ONE) if steps[-1].op == "lt" and last != INFINITY else last
    lowers = [(step, context.read(step.args[0])) for step in steps[:-1]]
    return {
        context.read_variable(step.args[1]): (add(lower, ONE) if step.op == "lt" else lower, upper)
        for step, lower in lowers
    }
