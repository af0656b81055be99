"""Sums, products and extremes over ranges and sets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from flint import fmpq

from verify.core.terms import Term, node, size, sym, walk
from verify.functions import FUNCTIONS
from verify.numeric.assumptions.equations import HIDDEN
from verify.numeric.calculus.extremes import extreme
from verify.numeric.calculus.series import infinite_product, infinite_sum, long_range
from verify.numeric.evaluation.arithmetic import apply
from verify.numeric.evaluation.comparison import order
from verify.numeric.evaluation.compiled import evaluator
from verify.numeric.evaluation.logic import members
from verify.numeric.evaluation.points import Operator, Point
from verify.numeric.evaluation.values import Undefined, Unsupported, Value, ball, is_infinite, whole

# The symbol whose value is the number of terms in a sum that states no range.
UNSAID = HIDDEN + "length"
# An exact running total beyond this many bits becomes a ball.
_FEW = 4  # terms, which are not worth compiling
_EXACT_BITS = 1 << 15
_LONGEST = 20_000


@lru_cache(maxsize=256)
def _weight(body: Term) -> int:
    """The steps that one term costs, apart from those of inner sums."""
    return 1 + size(body) // 16


def _terms(variable: Term, body: Term, values: Sequence[Value], point: Point) -> Iterator[Value]:
    name = point.key(variable)
    evaluate = evaluator(body, point) if len(values) > _FEW else partial(type(point).value, term=body)
    with point.binding(name):
        for point.values[name] in values:
            yield evaluate(point)


def _combine(adding: bool, terms: list[Value]) -> Value:
    total = terms[0] if terms else fmpq(0 if adding else 1)
    for term in terms[1:]:
        total = total + term if adding else total * term
        if type(total) is fmpq and total.height_bits() > _EXACT_BITS:
            total = ball(total)
    return total


def _over_range(term: Term, point: Point) -> Value:
    variable, body = term.args[:2]
    low, high = map(point.value, term.args[2:])
    if is_infinite(low) or is_infinite(high):
        if variable.op != "sym" or (is_infinite(low) and low > 0) or (is_infinite(high) and high < 0):
            raise Unsupported("the range of an infinite sum is not understood")
        start, stop = (None if is_infinite(end) else whole(end) for end in (low, high))
        return (infinite_sum if term.op == "sum" else infinite_product)(
            variable.name, body, start, stop, point
        )
    start, stop = whole(low), whole(high) + 1
    # Conventions differ on a range that runs backwards, but inner sums are often empty on purpose.
    if stop < start and not point.bound and (term.args[2].free or term.args[3].free):
        raise Undefined(node("ge", term.args[3], term.args[2]))
    if stop - start > _LONGEST:
        return long_range(term, start, stop - 1, point)
    point.spend(max(0, stop - start) * _weight(body))
    return _combine(
        term.op == "sum", list(_terms(variable, body, list(map(fmpq, range(start, stop))), point))
    )


def _is_finite(term: Term, point: Point) -> bool:
    """Whether the variable runs over a listed set, or only labels entries and values of unknown functions."""
    variable, body, *collection = term.args
    if collection:
        return collection[0].op not in ("set", "interval")
    if point.unknowns and term.op not in ("sum_over", "prod_over"):
        body = point.unknowns.solutions.expand(body)
    uses = [part for part in walk(body) if part.op in ("index", "call")]
    labels = (
        use.args[1:] for use in uses if not point.unknowns or not point.unknowns.solutions.is_explicit(use)
    )
    return variable.free.isdisjoint(body.free) or any(
        variable.free & arg.free for args in labels for arg in args
    )


def counting(point: Point) -> list[Value]:
    """The range of a sum that states none."""
    length = whole(point.value(sym(UNSAID)))
    point.spend(length)
    return list(map(fmpq, range(1, length + 1)))


def _range_of(term: Term, point: Point) -> list[Value]:
    if not _is_finite(term, point):
        raise Unsupported("the range of a sum or product is not a known finite set")
    if len(term.args) > 2:
        return members(term.args[2], point)
    return counting(point)


def _over_set(term: Term, point: Point) -> Value:
    variable, body, *collection = term.args
    if variable.op == "tuple" and not collection:
        for single in reversed(variable.args):
            body = term.with_args((single, body))
        return point.value(body)
    if term.op == body.op and term.op in ("argmax", "argmin"):
        raise Unsupported("an optimum in several variables is not sought")
    if collection and collection[0].op == "set" and collection[0].name == "Z" and term.op == "sum_over":
        return infinite_sum(variable.name, body, None, None, point)
    if term.op not in ("sum_over", "prod_over") and not _is_finite(term, point):
        return extreme(term, point)
    values = _range_of(term, point)
    point.spend(len(values))
    terms = list(_terms(variable, body, values, point))
    if term.op in ("sum_over", "prod_over"):
        return _combine(term.op == "sum_over", terms)
    if not terms:
        raise Undefined()
    if term.op.endswith("_over"):
        return apply(FUNCTIONS[term.op[:3]], terms, point)
    if len(terms) == 1 and not collection:
        raise Undefined()  # the only candidate is the best, whatever the objective
    best = 0
    for place in range(1, len(terms)):
        side = order(terms[place], terms[best])
        if side == 0:
            raise Undefined()
        best = place if (side > 0) == (term.op == "argmax") else best
    return values[best]


OPERATORS: dict[str, Operator] = {
    **dict.fromkeys(("sum", "prod"), _over_range),
    **dict.fromkeys(("sum_over", "prod_over", "max_over", "min_over", "argmax", "argmin"), _over_set),
}
