"""Symbols that a field uses without defining them, where `check` would otherwise see free ones.

A few can mean nothing else, and get their meaning at once. The others only stand in the way of a
refutation: a step that is false with `E` as any matrix may be true with `E` as the identity.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.core.claims import Claim
from verify.core.terms import Term
from verify.elaborate.conventions import analysis, arrays, probability
from verify.elaborate.conventions.scene import Custom, Scene, head_of
from verify.latex.syntax.trees import moved

# These agree with what the assumptions say of the symbol.
_OF_STATED = (analysis.partial_derivative, analysis.at_its_variables, arrays.between_points)
# Those of one row go together, and the rows exclude each other.
_ALTERNATIVES: tuple[tuple[Custom, ...], ...] = (
    (arrays.of_vectors, probability.of_the_variable, probability.of_a_sample, analysis.of_analysis),
    (analysis.over_everything,),
    (arrays.marked,),
    (arrays.adjugate,),
    (arrays.inner_product,),
    (arrays.summed,),
    (arrays.of_its_shape,),
)
_AXES = frozenset({r"\hat{i}", r"\hat{j}", r"\hat{k}"})
_HEADED = ("call", "index", "prime", "prob")


def _applied(customs: Sequence[Custom], scene: Scene, found: dict[Term, Term]) -> list[Term]:
    """The scene's terms with the customs applied, outermost first. What was replaced goes into `found`."""

    def visit(term: Term) -> Term:
        is_free = head_of(term).name not in scene.stated
        for custom in customs:
            if (is_free or custom in _OF_STATED) and (meaning := custom(term, scene)) is not None:
                found[term] = meaning
                return moved(meaning, term)
        kept = term.args[: term.op in _HEADED and head_of(term.args[0]).op == "sym"]
        return term.with_args((*kept, *map(visit, term.args[len(kept) :]))) if term.args else term

    return [visit(term) for term in scene.terms]


def with_sure_meanings(terms: Sequence[Term]) -> tuple[Sequence[Term], dict[Term, Term]]:
    """A relation and its assumptions with the symbols that can mean but one thing, and what these mean."""
    found: dict[Term, Term] = {}
    is_stated = any(fact.op == "eq" or r"\gamma" in fact.free for fact in terms[1:])
    if not is_stated and not any(name[-1] == "}" or name == "X" for name in terms[0].free):
        return terms, found
    scene = Scene(terms)
    needed: dict[Custom, bool] = {
        probability.statistic: scene.has_chance,
        analysis.partial_derivative: bool(scene.definitions),
        analysis.at_its_variables: bool(scene.calls),
        analysis.one_gamma: r"\gamma" in scene.names,
        arrays.axis: len(scene.names & _AXES) > 1 and any(part.name == "times" for part in scene.parts),
        arrays.between_points: any(map(arrays.BETWEEN_POINTS.fullmatch, scene.names)),
    }
    customs = [custom for custom, is_needed in needed.items() if is_needed]
    meant = _applied(customs, scene, found) if customs else terms
    return meant if found else terms, found


def customary(claim: Claim) -> Iterator[tuple[Claim, dict[Term, Term]]]:
    """The claim as some field would take it, with the symbols that have a meaning there."""
    scene = Scene((claim.relation, *claim.assumptions))
    rows = [*_ALTERNATIVES, *[(arrays.of_matrices, *row) for row in _ALTERNATIVES]]
    rows = [(analysis.of_analysis,)] if scene.is_plain else rows
    rows += [(probability.other_parameters,)] * ("distribution" in scene.operators)
    seen: list[dict[Term, Term]] = [{}]
    for customs in rows:
        found: dict[Term, Term] = {}
        relation, *assumptions = _applied(customs, scene, found)
        if found not in seen:
            seen.append(found)
            yield Claim(relation, tuple(assumptions)), found
    if design := probability.design_matrix(scene):
        yield claim.assuming(Term("property", (design,), "constant")), {design: design}
