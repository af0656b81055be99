"""Small questions about syntax trees, and ways to build nodes with spans. `parser` lists the nodes."""

from __future__ import annotations

from collections.abc import Container, Sequence

from verify.core.terms import Term
from verify.latex.tokens import Unreadable

EMPTY = Term("empty")
SIGNED = ("neg", "pm", "mp")
PROPOSITIONS = frozenset({"eq", "ne", "lt", "le", "gt", "ge", "in", "notin", "and", "or", "not"})


def spanning(op: str, args: Sequence[Term], name: str = "") -> Term:
    """A node that reaches from its first argument to its last."""
    return Term(op, tuple(args), name, args[0].start, args[-1].end)


def placed(place: Term, op: str, *args: Term, name: str = "") -> Term:
    """A node with the span of `place`."""
    return Term(op, args, name, place.start, place.end)


def moved(term: Term, first: Term, last: Term | None = None) -> Term:
    """`term` with the span from `first` to `last`."""
    return Term(term.op, term.args, term.name, first.start, (last or first).end)


def formal(place: Term, template: str, *args: Term) -> Term:
    """Notation that is understood but has no value that could be computed. See `docs/terms.md`."""
    return Term("formal", args, template, place.start, place.end)


def fault(place: Term, message: str) -> Unreadable:
    return Unreadable(message, place.start, place.end)


def core(item: Term) -> Term:
    """An item without its scripts and postfix signs."""
    while item.op == "script" or item.op == "postfix":
        item = item.args[0]
    return item


def rebased(item: Term, base: Term) -> Term:
    """`item` with another core."""
    if item.op == "script" or item.op == "postfix":
        return Term(item.op, (rebased(item.args[0], base), *item.args[1:]), item.name, base.start, item.end)
    return base


def scripts(item: Term) -> tuple[Term, ...]:
    """The base, subscript and superscript of an item."""
    return item.args if item.op == "script" else (item, EMPTY, EMPTY)


def primes(item: Term) -> int:
    return len(item.name) if item.op == "script" else 0


def subscript_end(base: Term, sub: Term) -> int:
    """Where a subscript ends, with its closing brace if it has one."""
    is_braced = sub.op in ("add", "neg", "list", "sequence") or (
        sub.op != "label" and sub.start == base.end + 2
    )
    return max(base.end, sub.end + is_braced)


def without_superscript(item: Term) -> Term:
    base, sub, _ = scripts(item)
    if sub is EMPTY and not primes(item):
        return base
    return Term("script", (base, sub, EMPTY), item.name, item.start, subscript_end(base, sub))


def symbol_name(term: Term) -> str:
    """The name of a symbol with its accents; empty for anything else."""
    if term.op == "accent":
        inner = symbol_name(term.args[0])
        return f"{term.name}{{{inner}}}" if inner else ""
    return term.name if term.op == "sym" else ""


def items_of(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "sequence" else (term,)


def members(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "list" else () if term.op == "empty" else (term,)


def unsigned(term: Term) -> Term:
    return term.args[0] if term.op in SIGNED else term


def joined(items: Sequence[Term]) -> Term:
    return items[0] if len(items) == 1 else spanning("sequence", items)


def trimmed(items: Sequence[Term]) -> Sequence[Term]:
    """The items without the space or dot that joined them to their neighbours."""
    start, stop = 0, len(items)
    while start < stop and is_sign(items[start], "space", "cdot"):
        start += 1
    while start < stop and is_sign(items[stop - 1], "space", "cdot"):
        stop -= 1
    return items[start:stop]


def item_at(items: Sequence[Term], place: int) -> Term:
    return items[place] if 0 <= place < len(items) else EMPTY


def is_sign(item: Term, *names: str) -> bool:
    return item.op == "sign" and item.name in names


def is_operator(item: Term, names: Container[str]) -> bool:
    base = core(item)
    return base.op == "operator" and base.name in names


def is_bracket(item: Term) -> bool:
    """Whether an item is a pair of brackets that could hold arguments, with whatever follows them."""
    base = core(item)
    return base.op == "group" and base.name in ("()", "[]", "braces")


def content(bracket: Term) -> Term:
    return core(bracket).args[0]


def is_argument_list(inside: Term) -> bool:
    """Nobody puts one symbol, or a list, in brackets to multiply by it."""
    if inside.op == "sequence" and len(inside.args) == 2 and inside.args[0].name == r"\Delta":
        inside = inside.args[1]
    base, _, sup = scripts(inside)
    return inside.op in ("list", "given") or (
        symbol_name(base) != "" and sup.op in ("empty", "group", "label")
    )
