"""Convex, smooth and Lipschitz functions of a vector, tested on the line and in the plane.

Each vector becomes its components and each gradient its partial derivatives, so the function is one of one or
two numbers, which `models.functions` can draw at the extremes of its curvature. A closed convex set is an
interval on the line and a disc in the plane. What fails only in three dimensions or more is not seen.
"""

from __future__ import annotations

from collections.abc import Sequence

from verify.core import notations as n
from verify.core.claims import Claim
from verify.core.terms import ONE, ZERO, Term, fn, node, sym, walk
from verify.numeric.calculus.derivatives import differentiate
from verify.numeric.evaluation.values import Unsupported
from verify.numeric.lowering import Lowered
from verify.numeric.lowering.components import (
    ROW,
    Components,
    array,
    at,
    dot,
    entrywise,
    leaves,
    minus,
    plus,
    rank,
    scaled,
)

_DIMENSIONS = (1, 2)


class _Vectors(Components):
    def __init__(self, facts: Sequence[Term], dimension: int) -> None:
        super().__init__(facts)
        self.dimension = dimension
        self.vectors = {vector for fact in n.declarations(facts, "vector") for vector in fact.args}
        self.projections = {fact.args[0]: fact.args[1] for fact in n.declarations(facts, "projection")}

    def _components(self, base: Term, subscripts: Sequence[Term] = ()) -> Term:
        names = (
            [f"[{base.name}]_{k + 1}" for k in range(self.dimension)] if self.dimension > 1 else [base.name]
        )
        return array(node("index", sym(name), *subscripts) if subscripts else sym(name) for name in names)

    def beside(self, left: Term, right: Term) -> Term:
        is_inner = rank(left) == rank(right) == 1 and right.name != ROW
        return dot(left, right) if is_inner else super().beside(left, right)

    def special(self, term: Term) -> Term | None:
        args = term.args
        match term.op:
            case "sym" if term in self.vectors:
                return self._components(term)
            case "index":
                return self._components(args[0], args[1:]) if args[0] in self.vectors else term
            case "call" if args[0] in self.projections:
                return self._projected(self.lower(args[1]), self.projections[args[0]])
            case "property" if term.name not in n.TRAITS:
                return term
            case "call" | "property":
                return term.with_args(
                    (args[0], *[leaf for arg in args[1:] for leaf in leaves(self.lower(arg))])
                )
            case "gradient" | "hessian":
                variable, value = self.lower(args[0]), self.lower(args[1])
                if rank(value) or any(leaf.op != "sym" for leaf in leaves(variable)):
                    raise Unsupported("a gradient needs a function with numbers for values, and a variable")
                for _ in range(1 + (term.op == "hessian")):
                    value = _gradient(value, variable)
                return value
            case "at" if args[0] in self.vectors:
                return at(self.lower(args[1]), leaves(self.lower(args[0])), leaves(self._vector(args[2])))
        return None

    def _vector(self, term: Term) -> Term:
        return entrywise(lambda _, entry: entry, self._components(ZERO), self.lower(term))

    def _projected(self, point: Term, place: Term) -> Term:
        """The nearest point of a ball, whose centre and radius are drawn like any number."""
        name = sym(rf"\mathrm{{centre}}({place.name})")
        centre = self._components(name) if point.op == "array" else name
        radius = plus(ONE, fn("abs", sym(rf"\mathrm{{spread}}({place.name})")))
        offset = plus(point, minus(centre))
        distance = fn("sqrt", dot(offset, offset)) if len(leaves(offset)) > 1 else fn("abs", *leaves(offset))
        return plus(centre, scaled(node("div", radius, fn("max", radius, distance)), offset))

    def absorbs(self, fact: Term) -> bool:
        """Whether the assumption is met by construction. A member of a convex set is a projected point."""
        if fact.op == "in" and fact.args[1] in self.projections.values():
            point, place = fact.args
            hidden = sym(rf"\mathrm{{near}}({point.name})")
            value = self._components(hidden) if self.vectors else hidden
            self.meanings[point] = (
                self._projected(value, place)
                if self.vectors
                else node("call", next(iter(self.projections)), hidden)
            )
            return True
        if fact.op == "eq" and fact.args[0].op == "index" and fact.args[0] not in walk(fact.args[1]):
            self.meanings[fact.args[0]] = fact.args[1]  # one step of an iteration
            return True
        is_kind = fact.op == "in" and fact.args[1].op == "space"
        return is_kind or fact.op == "meaning" or fact.name in ("vector", "projection")


def _gradient(value: Term, variable: Term) -> Term:
    return entrywise(lambda x: entrywise(lambda entry: differentiate(entry, x), value), variable)


def _constants(facts: Sequence[Term]) -> list[Term]:
    """The constants of a function are positive, and its least curvature is not above its greatest."""
    sized = n.declarations(facts, "strongly_convex", "lipschitz_gradient", "lipschitz")
    ranges = [node("gt", fact.args[1], ZERO) for fact in sized if fact.args[1].free]
    for low in n.declarations(sized, "strongly_convex"):
        highs = [high for high in n.declarations(sized, "lipschitz_gradient") if high.args[0] == low.args[0]]
        ranges += [node("le", low.args[1], high.args[1]) for high in highs]
    return ranges


def lower(relation: Term, facts: Sequence[Term], turn: int) -> Lowered:
    vectors = _Vectors(facts, _DIMENSIONS[turn % len(_DIMENSIONS)])
    rest = [fact for fact in dict.fromkeys((*_constants(facts), *facts)) if not vectors.absorbs(fact)]
    if not vectors.vectors and not vectors.projections and not vectors.meanings:
        return Lowered(Claim(relation, tuple(rest)), lambda term: term, is_scalar=False)
    kept = tuple([each for fact in rest for each in vectors.relations(fact)])
    return Lowered(
        Claim(vectors.lower(relation), kept), vectors.lower, len(_DIMENSIONS) if vectors.vectors else 1
    )
