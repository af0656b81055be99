"""The table of conventions: symbols that a field uses without defining them.

A few can mean nothing else, and get their meaning at once. The others only stand in the way of a
refutation: a step that is false with `E` as any matrix may be true with `E` as the identity. What
single letters usually stand for is in `verify.letters`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from verify.core.claims import Claim
from verify.core.terms import Term
from verify.elaborate.arrays.atoms import head
from verify.elaborate.conventions import analysis, arrays, probability
from verify.elaborate.conventions.scene import Custom, Scene
from verify.latex.syntax.trees import moved

_AXES = frozenset({r"\hat{i}", r"\hat{j}", r"\hat{k}"})


@dataclass(frozen=True, slots=True)
class Convention:
    meaning: Custom  # of a term, or None where the convention says nothing of it
    cost: float  # 0 if it can mean nothing else. Rows of one cost are taken together, the cheapest first
    applies: Callable[[Scene], object] = lambda _scene: True
    of_stated: bool = False  # it agrees with what the assumptions say of the symbol


def _is_rich(scene: Scene) -> bool:
    return not scene.is_plain


CONVENTIONS = (
    Convention(probability.statistic, 0, lambda scene: scene.has_chance),
    Convention(analysis.partial_derivative, 0, lambda scene: scene.definitions, of_stated=True),
    Convention(analysis.at_its_variables, 0, lambda scene: scene.calls, of_stated=True),
    Convention(analysis.one_gamma, 0, lambda scene: r"\gamma" in scene.names),
    Convention(arrays.axis, 0, lambda scene: len(scene.names & _AXES) > 1 and scene.has_crosses),
    Convention(arrays.of_directions, 0, lambda scene: scene.has_crosses and len(scene.names & _AXES) < 2),
    Convention(arrays.between_points, 0, lambda scene: scene.vectors, of_stated=True),
    Convention(arrays.of_vectors, 1, _is_rich),
    Convention(probability.of_the_variable, 1, _is_rich),
    Convention(probability.of_a_sample, 1, _is_rich),
    Convention(probability.of_one_model, 1.5, lambda scene: scene.has_chance),
    Convention(analysis.of_analysis, 1),
    Convention(analysis.over_everything, 2, _is_rich),
    Convention(arrays.marked, 2.1, _is_rich),
    Convention(arrays.adjugate, 2.2, _is_rich),
    Convention(arrays.inner_product, 2.3, _is_rich),
    Convention(arrays.summed, 2.4, _is_rich),
    Convention(arrays.of_its_shape, 2.5, _is_rich),
    Convention(probability.other_parameters, 3, lambda scene: "distribution" in scene.operators),
)
# E, O and r(A) go with any of the other rows.
_OF_MATRICES = Convention(arrays.of_matrices, 1, _is_rich)
_HEADED = ("call", "index", "prime", "prob")


def _applied(rows: Sequence[Convention], scene: Scene) -> tuple[list[Term], dict[Term, Term]]:
    """The scene's terms with the conventions applied, outermost first, and the meanings given."""
    found: dict[Term, Term] = {}

    def visit(term: Term) -> Term:
        is_free = head(term).name not in scene.stated
        for row in rows:
            if (is_free or row.of_stated) and (meaning := row.meaning(term, scene)) is not None:
                found[term] = meaning
                return moved(meaning, term)
        if term.op in _HEADED and head(term.args[0]).op == "sym":
            return term.with_args((term.args[0], *map(visit, term.args[1:])))
        return term.with_args(tuple(map(visit, term.args))) if term.args else term

    return [visit(term) for term in scene.terms], found


def with_sure_meanings(terms: Sequence[Term]) -> tuple[Sequence[Term], dict[Term, Term]]:
    """A relation and its assumptions with the symbols that can mean but one thing, and what these mean."""
    is_stated = any(fact.op == "eq" or r"\gamma" in fact.free for fact in terms[1:])
    if not is_stated and not any(name[-1] == "}" or name == "X" for name in terms[0].free):
        return terms, {}
    scene = Scene(terms)
    rows = [row for row in CONVENTIONS if not row.cost and row.applies(scene)]
    meant, found = _applied(rows, scene) if rows else (terms, {})
    return meant if found else terms, found


def customary(claim: Claim) -> Iterator[tuple[Claim, dict[Term, Term]]]:
    """The claim as some field would take it, cheapest first, with the symbols that have a meaning there."""
    scene = Scene((claim.relation, *claim.assumptions))
    rows = sorted([row for row in CONVENTIONS if row.cost and row.applies(scene)], key=attrgetter("cost"))
    groups = [list(group) for _, group in groupby(rows, attrgetter("cost"))]
    if _OF_MATRICES.applies(scene):
        groups += [[_OF_MATRICES, *group] for group in groups]
    seen: list[dict[Term, Term]] = [{}]
    for group in groups:
        (relation, *assumptions), found = _applied(group, scene)
        if found not in seen:
            seen.append(found)
            yield Claim(relation, tuple(assumptions), claim.opaque), found
    if design := probability.held_fixed(scene):
        yield claim.assuming(Term("property", (design,), "constant")), {design: design}
