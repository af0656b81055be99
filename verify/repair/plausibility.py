"""Edits that make a relation true without being anything that an author meant."""

from __future__ import annotations

from verify.core.terms import BINDERS, ONE, Term, integer_value, neg, walk


def is_degenerate(edited: Term, original: Term, kind: str) -> bool:
    if kind in ("order", "function") and edited.args[0] == edited.args[1]:
        return True

    def captures(term: Term) -> bool:
        """Whether it runs over a letter that the relation also has free."""
        return term.op in ("sum", "prod") and term.args[0].name in original.free

    return any(
        sum(map(fault, walk(edited))) > sum(map(fault, walk(original)))
        for fault in (_is_pointless, _binds_nothing, captures)
    )


def _binds_nothing(term: Term) -> bool:
    return term.op in BINDERS and term.args[0].free.isdisjoint(term.args[1].free)


def _is_pointless(term: Term) -> bool:
    match term:
        case Term("integral" | "between", (_, _, low, high)) if low == high:
            return True
        case Term("sum" | "prod", (_, _, low, high)):
            first, last = integer_value(low), integer_value(high)
            if first is not None and last is not None and first > last:
                return True
        case Term("add", (left, right)):
            return right == neg(left) and left.op != "num"
        case Term("pm" | "mp", (signed,)):
            return signed.op == "neg"
        case Term("pow", (_, exponent)):
            return exponent == ONE
        case Term("mul", (first_factor, *_)):
            return first_factor == ONE
    return False
