"""What two terms of a pattern have in common, and where they differ."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from verify.core.terms import ONE, ZERO, Term, add, integer_value, mul, neg, node, num, rewrite

Apart = Callable[[Term, Term], bool]  # whether two parts may stand in one slot of a pattern


class _UnlikeError(Exception):
    pass


def differences(first: Term, second: Term, apart: Apart) -> list[tuple[Term, Term]] | None:
    """The pairs of parts in which two terms differ; None if they are not alike in all else."""
    found: list[tuple[Term, Term]] = []

    def record(a: Term, b: Term) -> Term:
        found.append((a, b))
        return a

    try:
        _merged(first, second, apart, record)
    except _UnlikeError:
        return None
    return found


def template(first: Term, second: Term, apart: Apart, slots: Iterable[Term]) -> Term:
    """What two terms that are alike have in common, with the next of `slots` wherever they differ."""
    remaining = iter(slots)
    return _merged(first, second, apart, lambda _a, _b: next(remaining))


def _merged(first: Term, second: Term, apart: Apart, slot: Callable[[Term, Term], Term]) -> Term:
    if first == second:
        return first
    if "mul" not in (first.op, second.op) or first.free or second.free:
        first, second = _like(first, second), _like(second, first)
    if not (first.op == second.op == "mul") and apart(first, second):
        return slot(first, second)
    is_alike = first.op == second.op and (first.op != "fn" or first.name == second.name)
    if not is_alike or not first.args or len(first.args) != len(second.args):
        raise _UnlikeError
    return second.with_args(
        tuple([_merged(a, b, apart, slot) for a, b in zip(first.args, second.args, strict=True)])
    )


def _base(factor: Term) -> Term:
    return ONE if factor.op == "num" else factor.args[0] if factor.op == "pow" else factor


def _like(term: Term, model: Term) -> Term:
    """`term` with the ones written out that make it look like `model`: x is x^1, x/1, 1x and x y^0."""
    if model.op == "mul" and term.op not in ("div", "add"):
        own = {_base(factor): factor for factor in (term.args if term.op == "mul" else (term,))}
        bases = [_base(factor) for factor in model.args]
        if len(own) < len(bases) and all(base in bases for base in own):
            return mul(*[own.get(base, ONE if base == ONE else node("pow", base, ZERO)) for base in bases])
        if len(own) == len(bases) - 1 and bases[0] == ONE and ONE not in own:
            return mul(ONE, *own.values())
    elif model.op == "div" != term.op or (model.op == "pow" and term.op not in ("pow", "div", "mul")):
        return node(model.op, term, ONE)
    return term


def tidy(term: Term) -> Term:
    """A term without spans, in whose sums the whole numbers are collected: `2(k - 1) + 3` is `2k + 1`."""
    return rewrite(term, _collected)


def _addends(term: Term) -> list[Term]:
    if term.op == "add":
        return [part for arg in term.args for part in _addends(arg)]
    if term.op == "neg":
        return [part.args[0] if part.op == "neg" else neg(part) for part in _addends(term.args[0])]
    if (
        term.op == "mul"
        and len(term.args) == 2
        and term.args[1].op == "add"
        and (factor := integer_value(term.args[0]))
    ):
        values = [(part, integer_value(part)) for part in term.args[1].args]
        return [mul(term.args[0], part) if value is None else num(factor * value) for part, value in values]
    return [term]


def _collected(term: Term) -> Term:
    if term.op != "add":
        return Term(term.op, term.args, term.name)
    parts = [(part, integer_value(part)) for part in _addends(term)]
    total = sum([value or 0 for _, value in parts])
    return add(*[part for part, value in parts if value is None], *([num(total)] if total else []))
