"""Values of the variables that a formula itself singles out, where a generic identity is apt to fail.

In `∫ cos(nx) cos(17x) dx = 0` it is n = 17, where two frequencies meet. In a limit it is where a coefficient
vanishes or a base is ±1, and for a rank it is where a minor vanishes. Each row of `_CRITICAL` gives such
expressions in the free variables; their zeros along each variable are the points to try.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import combinations, islice, product

from flint import fmpq

from verify.core.terms import ONE, Term, add, const, integer_value, neg, sub, substitute, walk
from verify.numeric.assumptions.equations import split_linear
from verify.numeric.assumptions.ranges import Style
from verify.numeric.assumptions.variables import Variable
from verify.numeric.calculus.zeros import closed_form, factors, zeros
from verify.numeric.evaluation.points import Point
from verify.numeric.evaluation.polynomials import determinant
from verify.numeric.evaluation.values import NoValue, Value, rational
from verify.numeric.models.space import Space
from verify.numeric.search.candidates import Plan

MAX_PLANS = 8
_MAX_WAVES = 5  # factors of a product whose sums and differences are taken
_LARGEST_MINOR = 4
_OTHER_INTEGERS = 24  # values tried for the rest, in search of a whole zero
_HIGHEST_FREQUENCY = 400  # beyond it, an integral costs too much


def _frequencies(term: Term, variable: Term) -> list[Term]:
    """The frequencies of the waves that a term is a sum of. Each stands for its negative too."""
    if variable.name not in term.free:
        return []
    is_exponential = term.op == "pow" and term.args[0] == const("e")
    if is_exponential or term.name in ("sin", "cos", "exp"):
        line = split_linear(term.args[-1], variable)
        return [_without_i(line[0])] if line else []
    parts = term.args
    if term.op == "pow":
        parts = parts[:1] * min(integer_value(parts[1]) or 1, _MAX_WAVES)
    found = [waves for part in parts if (waves := _frequencies(part, variable))][:_MAX_WAVES]
    if term.op not in ("mul", "pow") or not found:
        return [wave for waves in found for wave in waves]
    signed = [[*waves, *map(neg, waves)] for waves in found[1:]]
    return [add(*choice) for choice in islice(product(found[0], *signed), 1 << _MAX_WAVES)]


def _without_i(term: Term) -> Term:
    return ONE if term == const("i") else term.with_args(tuple(map(_without_i, term.args)))


def _resonances(term: Term) -> list[Term]:
    return _frequencies(term.args[1], term.args[0]) if term.args[0].op == "sym" else []


def _degeneracies(limit: Term) -> Iterator[Term]:
    variable, body, target = limit.args
    for part in walk(body):
        if variable.name not in part.free:
            continue
        fixed = [arg for arg in part.args if variable.name not in arg.free]
        if part.op == "pow" and part.args[0] in fixed:
            yield from (sub(part.args[0], ONE), add(part.args[0], ONE))
        elif part.op == "add":
            yield add(*fixed)
        else:
            yield from fixed
        if part.op == "div" and const("inf") not in walk(target):
            yield substitute(part.args[1], {variable.name: target})


def _minors(rank: Term) -> Iterator[Term]:
    """Of each size, the first few: the rank falls only where all of one size vanish."""
    for matrix in [part for part in walk(rank) if part.op == "matrix"][:1]:
        rows = [row.args for row in matrix.args]
        for size in range(min(len(rows), len(rows[0]), _LARGEST_MINOR), 0, -1):
            choices = product(combinations(rows, size), combinations(range(len(rows[0])), size))
            for kept, columns in islice(choices, 6):
                yield determinant([[row[column] for column in columns] for row in kept])


_CRITICAL: dict[str, Callable[[Term], Iterator[Term] | list[Term]]] = {
    "integral": _resonances,
    "sum": _resonances,
    "limit": _degeneracies,
    "rank": _minors,
}


def singled_out(space: Space, point: Point) -> list[Plan]:
    """At most `MAX_PLANS` points, each like `point` but for the variables of one critical expression."""
    if space.survey.features.isdisjoint(_CRITICAL):
        return []
    variables = {variable.name: variable for variable in space.free if variable.kind != "C"}
    critical = [
        factor
        for part in walk(space.relation)
        if part.op in _CRITICAL
        for term in _CRITICAL[part.op](part)
        for factor in factors(space.solutions.expand(term))
        if factor.args and factor.free and factor.free <= variables.keys()
    ]
    found: list[dict[str, Value]] = []
    saved = dict(point.values)
    for term in list(dict.fromkeys(critical))[: 1 << _MAX_WAVES]:
        with suppress(NoValue):
            involved = [variable for name, variable in variables.items() if name in term.free]
            found += [fixed for fixed in _zeros(term, involved, space, point) if fixed not in found]
        point.values.update(saved)
    return [(Style.MIXED, fixed) for fixed in found[:MAX_PLANS]]


def _zeros(term: Term, involved: list[Variable], space: Space, point: Point) -> Iterator[dict[str, Value]]:
    """Values of the variables that the assumptions allow and that make the term vanish."""
    *others, last = sorted(involved, key=lambda variable: variable.kind != "Z")
    is_whole = last.kind == "Z"
    for step in range(_OTHER_INTEGERS if is_whole and others else 1):
        if is_whole and others:
            point.values[others[-1].name] = fmpq((others[-1].whole_ends(point)[0] or 1) + step)
        fixed = {other.name: point.values[other.name] for other in others}
        low, high = (end and end.inner for end in last.ends(point))
        roots = [
            root if type(root) is fmpq else closed_form(rational(root)) or rational(root)
            for root in zeros(term, last.name, point, low, high, most=2)
        ]
        if is_whole:
            roots = [root for root in roots if type(root) is fmpq and abs(root) < _HIGHEST_FREQUENCY]
        allowed = [root for root in roots if _is_allowed(space, {**fixed, last.name: root})]
        if allowed:
            yield from ({**fixed, last.name: root} for root in allowed)
            return


def _is_allowed(space: Space, fixed: dict[str, Value]) -> bool:
    try:
        space.point(Style.MIXED, 0, fixed)
    except NoValue:
        return False
    return True
