"""Small questions about syntax trees. `parser` lists their nodes."""

from __future__ import annotations

from collections.abc import Sequence

from verify.core.terms import Term
from verify.latex.tokens import Unreadable

EMPTY = Term("empty")


def spanning(op: str, args: Sequence[Term], name: str = "") -> Term:
    """A node that reaches from its first argument to its last."""
    return Term(op, tuple(args), name, args[0].start, args[-1].end)


def placed(place: Term, op: str, *args: Term, name: str = "") -> Term:
    """A node with the span of `place`."""
    return Term(op, args, name, place.start, place.end)


def moved(term: Term, first: Term, last: Term | None = None) -> Term:
    """`term` with the span from `first` to `last`."""
    return Term(term.op, term.args, term.name, first.start, (last or first).end)


def fault(place: Term, message: str) -> Unreadable:
    return Unreadable(message, place.start, place.end)


def core(item: Term) -> Term:
    """An item without its scripts and postfix signs."""
    while item.op == "script" or item.op == "postfix":
        item = item.args[0]
    return item


def scripts(item: Term) -> tuple[Term, Term, Term]:
    """The base, subscript and superscript of an item."""
    return item.args if item.op == "script" else (item, EMPTY, EMPTY)  # type: ignore[return-value]


def items_of(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "sequence" else (term,)


def members(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "list" else () if term.op == "empty" else (term,)


def joined(items: Sequence[Term]) -> Term:
    return items[0] if len(items) == 1 else spanning("sequence", items)


def unbracketed(term: Term) -> Term:
    while term.op == "group" and term.name in ("()", "{}", "[]"):
        term = term.args[0]
    return term


def is_sign(item: Term, *names: str) -> bool:
    return item.op == "sign" and item.name in names


def is_operator(item: Term, names: frozenset[str] | tuple[str, ...]) -> bool:
    base = core(item)
    return base.op == "operator" and base.name in names


def is_bracket(item: Term) -> bool:
    """Whether an item is a pair of brackets that could hold arguments, with whatever follows them."""
    base = core(item)
    return base.op == "group" and base.name in ("()", "[]", "braces")
