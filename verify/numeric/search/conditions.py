"""The narrower domain on which a claim was tested, in LaTeX."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.core.terms import BINDERS, ZERO, Term, node, sym, walk
from verify.latex.printer import to_latex
from verify.numeric.assumptions.ranges import Style
from verify.numeric.calculus.zeros import factors
from verify.numeric.evaluation.points import Point
from verify.numeric.evaluation.polynomials import fraction, real_roots
from verify.numeric.evaluation.values import Divergent, NoValue, Undefined, rational
from verify.numeric.models.space import Space
from verify.numeric.search.convergence import region
from verify.numeric.search.trials import Trial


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


def conditions(
    space: Space, held: Sequence[Trial], silent: Sequence[Trial], needs: Sequence[Term]
) -> tuple[str, ...]:
    naturals = Term("set", (), "N")
    terms = [node("in", sym(name), naturals) for name in space.inferred if name in space.relevant]
    terms += needs
    terms += [condition for models in space.models for condition in models.conditions]
    is_narrower = 4 * sum(type(trial.failure) is Undefined for trial in silent) > len(held)
    for trial in silent:
        condition = trial.failure.condition if isinstance(trial.failure, Undefined) else None
        if condition and space.survey.functions and condition.args[0] not in walk(space.relation):
            is_narrower = True  # the condition may be in terms of one function's model
        elif condition and condition.free and condition.free <= space.relation.free:
            vanishing = factors(condition.args[0]) if condition.op == "ne" else ()
            terms += [node("ne", factor, ZERO) for factor in vanishing if factor.free] or [condition]
    if "div" in space.survey.features and not space.models:
        terms += _cancelled(space, held[0].point)
    texts = [to_latex(term) for term in dict.fromkeys(terms)]
    if divergent := [trial for trial in silent if isinstance(trial.failure, Divergent)]:
        found = region(space, held, divergent)
        texts.append(to_latex(found) if found else "both sides converge")
    # Isolated poles go without saying, but whole stretches where a side has no value do not.
    if not texts and is_narrower:
        texts.append("both sides are defined")
    return (*texts, *space.lowered.notes) if space.lowered else tuple(texts)
