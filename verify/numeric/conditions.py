"""The narrower domain on which a claim was tested, in LaTeX."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from flint import arb, fmpq

from verify.core.terms import BINDERS, INFINITY, ZERO, Term, fn, neg, node, sym, walk
from verify.latex.printer import to_latex
from verify.numeric.points import Point
from verify.numeric.polynomials import fraction, real_roots
from verify.numeric.ranges import Style
from verify.numeric.space import Space
from verify.numeric.trials import Trial
from verify.numeric.values import Divergent, NoValue, Undefined, Value, as_term, ball, rational
from verify.numeric.zeros import closed_form, factors, grid, scan

_FAR = 1 << 40


def _edges(tail: Term, name: str, point: Point) -> list[Value]:
    """The values of a parameter at which n times term n neither grows nor shrinks."""
    dummy, body = tail.args[0].name, tail.args[1]

    def growth(x: Value) -> Value:
        with point.binding(name, x), point.binding(dummy):
            near, far = (
                abs(ball(point.value(body))) * point.values[dummy]
                for point.values[dummy] in (fmpq(_FAR), fmpq(_FAR**2))
            )
        return (far / near).log() / _FAR**2

    return [
        closed_form(rational(edge), 28) for edge in sorted(map(arb, scan(growth, grid(None, None, 0), 4)))
    ]


def _convergence(space: Space, held: Sequence[Trial], divergent: Sequence[Trial]) -> Term | None:
    """A range of one parameter that separates the points that held from those that diverged."""
    tails = [t for t in walk(space.relation) if t.op in ("sum", "integral") and t.args[3] == INFINITY]
    if not tails or any(t.op in ("sum", "prod", "integral") for t in walk(tails[0].args[1])):
        return None
    for variable in [v for v in space.free if v.name in tails[0].free and v.kind != "Z"]:
        x, edges = sym(variable.name), _edges(tails[0], variable.name, held[0].point)
        if None in edges or not 0 < len(edges) < 3:
            continue
        low, high = as_term(edges[0]), as_term(edges[-1])
        part = fn("re", x) if variable.kind == "C" else x
        options = [("gt", part, low), ("lt", part, high)] if len(edges) == 1 else [("lt", fn("abs", x), high)]
        if len(edges) == 2 and low != neg(high):
            options = (
                [
                    (
                        "lt",
                        fn("abs", node("add", x, neg(as_term((edges[0] + edges[1]) / 2)))),
                        as_term((edges[1] - edges[0]) / 2),
                    )
                ]
                if type(edges[0]) is type(edges[1]) is fmpq
                else []
            )
        for op, *sides in options:
            closed = node(op[0] + "e", *sides)
            if all(t.point.value(closed) for t in held) and not any(
                t.point.value(node(op, *sides)) for t in divergent
            ):
                return node(op, *sides)
    return None


def _denominators(term: Term) -> Iterator[Term]:
    if term.op == "div" or (
        term.op == "pow" and term.args[1].op == "neg" and term.args[1].args[0].op == "num"
    ):
        yield from factors(term.args[term.op == "div"])
    for arg in term.args if term.op not in BINDERS and term.op != "cases" else ():
        yield from _denominators(arg)


def _can_vanish(term: Term, space: Space, point: Point) -> bool:
    """Whether a polynomial has a zero that the assumptions allow."""
    for variable in [v for v in space.free if v.name in term.free][::-1]:
        try:
            parts = fraction(term, variable.name, point, [])
            for root in map(rational, real_roots(parts[0]) if parts else ()):
                if variable.kind == "Z" or any(v.bounding or v.checks for v in space.free):
                    space.point(Style.MIXED, 0, {**point.unknowns.drawn, variable.name: root})
                return True
        except NoValue:
            continue
    return False


def _cancelled(space: Space, point: Point) -> Iterator[Term]:
    """The denominators that one side has and the other has not, which generic points never show."""
    left, right = (dict.fromkeys(_denominators(side)) for side in space.relation.args[:2])
    for term in [t for t in (*left, *right) if t.free and (t in left) != (t in right)]:
        if _can_vanish(term, space, point):
            yield node("ne", term, ZERO)


def conditions(space: Space, held: Sequence[Trial], silent: Sequence[Trial]) -> tuple[str, ...]:
    naturals = Term("set", (), "N")
    terms = [node("in", sym(name), naturals) for name in space.inferred if name in space.relevant]
    terms += [condition for models in space.models for condition in models.conditions]
    for trial in silent:
        condition = trial.failure.condition if isinstance(trial.failure, Undefined) else None
        if condition and condition.free and condition.free <= space.relation.free:
            vanishing = factors(condition.args[0]) if condition.op == "ne" else ()
            terms += [node("ne", factor, ZERO) for factor in vanishing if factor.free] or [condition]
    if "div" in space.survey.features and not space.models:
        terms += _cancelled(space, held[0].point)
    texts = [to_latex(term) for term in dict.fromkeys(terms)]
    if divergent := [trial for trial in silent if isinstance(trial.failure, Divergent)]:
        try:
            region = _convergence(space, held, divergent)
        except NoValue:
            region = None
        texts.append(to_latex(region) if region else "both sides converge")
    return tuple(texts)
