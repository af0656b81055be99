"""What the symbols are in an inequality about a convex, smooth or Lipschitz function.

The points at which the function is taken are vectors if the claim has a norm, an inner product or a
gradient, and so is whatever is added to a vector. In a product that has to be a vector and has no factor
that is known to be one, it is the last factor.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.core import notations as n
from verify.core.claims import Claim
from verify.core.properties import property_of
from verify.core.terms import (
    ORDERINGS,
    PROBABILITY_OPERATORS,
    RELATIONS,
    ZERO,
    Term,
    free_in,
    node,
    operators,
    sym,
    walk,
)
from verify.letters import name_of

_OF_VECTORS = frozenset({"norm", "inner", "transpose", "gradient", "hessian", "space"})
_MATRIX_LETTERS = frozenset({*"ABHIPQUVWX", r"\Sigma"})
_STEP_SIZES = frozenset({r"\eta", r"\alpha", r"\beta", r"\gamma", r"\mu", "L"})
_STARS = ("^{*}",)


def describe(claim: Claim, facts: Sequence[Term], on_a_page: bool) -> list[Term] | None:
    """The assumptions that say which symbols are vectors; None if no such function matters to the claim."""
    relation = claim.relation
    parts = walk(relation)
    heads = {part.args[0] for part in parts if part.op in ("call", "prime")}
    traits = [fact for fact in n.declarations(facts, *n.TRAITS, "projection") if fact.args[0] in heads]
    if on_a_page:
        # A page speaks of several functions f in turn. The constants in a step show which is meant, and so
        # do those that bound its letters, as the L of η ≤ 1/L does.
        named = relation.free | free_in(f for f in facts if f.op in ORDERINGS and f.free & relation.free)
        traits = [f for f in traits if f.name == "minimised_at" or f.free <= named or f in claim.assumptions]
    if not traits or any(part.name in n.OF_VECTORS for part in parts):
        return None
    said = [fact for fact in traits if fact not in claim.assumptions]
    said += _minimisers(relation, [*traits, *claim.assumptions])
    if relation.op not in ORDERINGS and not n.declarations([*said, *traits], "minimised_at", "projection"):
        return None if on_a_page else said + _vectors(claim, said)
    if on_a_page:
        said += _ranges(claim, facts, said)
    return said + _vectors(claim, said)


def _minimisers(relation: Term, facts: Sequence[Term]) -> Iterator[Term]:
    """By custom x* minimises f, and f* is its least value."""
    known = {fact.args[0]: fact.args[1] for fact in n.declarations(facts, "minimised_at")}
    functions = {fact.args[0] for fact in n.declarations(facts, *n.CURVATURES, "lipschitz")}
    starred = [sym(name) for name in sorted(relation.free) if name_of(name).mark in _STARS]
    points = [symbol for symbol in starred if sym(name_of(symbol.name).letter) not in functions]
    if len(functions) != 1 or len(points) > 1 or not starred:
        return
    (function,) = functions
    point = known.get(function) or (points[0] if points else sym("x^{*}"))
    if function not in known:
        yield from (
            property_of("minimised_at", function, point),
            n.note(f"{point.name} minimises {function.name}"),
        )
    yield from (n.meaning(value, node("call", function, point)) for value in starred if value not in points)


def _ranges(claim: Claim, facts: Sequence[Term], said: Sequence[Term]) -> list[Term]:
    """What a page says of the step sizes and constants. Those that it says nothing of are positive."""
    constants = free_in(c for fact in n.declarations(said, *n.CURVATURES, *n.SLOPES) for c in fact.args[1:])
    numbers = (claim.relation.free | constants) - free_in(_vectors(claim, said))
    stated = [
        fact
        for fact in facts
        if fact.op in ORDERINGS and fact.free <= numbers and "call" not in operators(fact)
        if fact != claim.relation and fact not in claim.assumptions
    ]
    for name in sorted(numbers & _STEP_SIZES - free_in((*stated, *said, *claim.assumptions))):
        if sym(name) in _values(claim.relation):
            stated += [node("gt", sym(name), ZERO), n.note(f"{name} > 0")]
    return stated


def _values(term: Term) -> list[Term]:
    """The symbols that stand as values, and not as the names of functions or families."""
    if term.op == "sym":
        return [term]
    return [value for arg in term.args[term.op in ("call", "index") :] for value in _values(arg)]


def _atom(term: Term) -> Term:
    return term.args[0] if term.op == "index" else term


def _vectors(claim: Claim, said: Sequence[Term]) -> list[Term]:
    terms = [claim.relation, *claim.assumptions, *said]
    parts = [part for term in terms for part in walk(term)]
    found = {part.op for part in parts}
    if found.isdisjoint(_OF_VECTORS):
        return []
    vectors = {_atom(part.args[0]) for part in parts if part.op == "in" and part.args[1].op == "space"}
    vectors |= {part for part in parts if part.op == "sym" and name_of(part.name).looks_like_array}
    shaped = {fact.args[0] for fact in n.declarations(terms, *n.TRAITS, "projection")}
    places = [arg for part in parts if part.op == "call" and part.args[0] in shaped for arg in part.args[1:]]
    places += [fact.args[1] for fact in n.declarations(terms, "minimised_at")]
    places += [arg for part in parts if part.op == "inner" for arg in part.args]
    places += [part.args[0] for part in parts if part.op in ("norm", "transpose", "gradient", "hessian")]
    places += [part.args[2] for part in parts if part.op == "at"]
    places += [
        part.args[-1] for part in parts if part.op == "mul" and "transpose" in {a.op for a in part.args[:-1]}
    ]
    for may_guess in (False, True):
        for place in places:
            _mark(place, vectors, may_guess)
        for part in parts:
            if (part.op == "add" or part.op in RELATIONS) and any(
                _is_vector(arg, vectors) for arg in part.args
            ):
                _mark(node("add", *part.args), vectors, may_guess)
    factors = {_atom(arg).name for part in parts if part.op in ("mul", "transpose") for arg in part.args}
    has_matrices = any(name_of(name).letter in _MATRIX_LETTERS for name in factors if name)
    has_matrices |= any(len(part.args) > 2 for part in parts if part.op == "space")
    if has_matrices or not found.isdisjoint(PROBABILITY_OPERATORS):
        return [n.unmodelled("a convex or smooth function is not modelled beside matrices or chance")]
    return [property_of("vector", *sorted(vectors, key=repr))]


def _is_vector(term: Term, vectors: set[Term]) -> bool:
    if term.op in ("sym", "index"):
        return _atom(term) in vectors
    if term.op == "mul":
        return sum(_is_vector(arg, vectors) or arg.op == "transpose" for arg in term.args) == 1
    if term.op in ("add", "neg"):
        return any(_is_vector(arg, vectors) for arg in term.args)
    if term.op in ("sum", "sum_over", "at", "div"):
        return _is_vector(term.args[term.op != "div"], vectors)
    return term.op == "gradient"


def _mark(term: Term, vectors: set[Term], may_guess: bool) -> None:
    """Adds the symbols that have to be vectors for the term to be one."""
    if term.op in ("sym", "index"):
        vectors.add(_atom(term))
    elif term.op in ("add", "neg"):
        for arg in term.args:
            _mark(arg, vectors, may_guess)
    elif term.op in ("sum", "sum_over", "div"):
        _mark(term.args[term.op != "div"], vectors, may_guess)
    elif term.op == "mul":
        known = [arg for arg in term.args if _is_vector(arg, vectors)]
        if known or may_guess:
            _mark((known or term.args)[-1], vectors, may_guess)
