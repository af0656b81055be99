"""What the spelling of a claim says about its unknown functions."""

from __future__ import annotations

from collections.abc import Iterable

from verify.core.terms import Term, walk

# Letters for fixed places: f(a) = 0 is about one value of f, while f(x) = 0 is about all.
_PLACES = frozenset(
    {*"abcLNRT", r"\xi", r"\alpha", "x^{*}", *[f"{letter}_{{{k}}}" for letter in "xt" for k in "012"]}
)
# These are variables in `f(r) = 1/r`, but roots in `f(r) = 0`.
_ROOTS = frozenset({*"dpqr", r"\beta", r"\lambda"})
_INVERSE = "^{-1}"


def fixed_places(assumptions: Iterable[Term]) -> frozenset[str]:
    """The letters that stand for one point where an assumption has them as arguments or subscripts."""
    equations = [fact for fact in assumptions if fact.op == "eq" and fact.args[0].op == "call"]
    roots = [fact.args[0].free - fact.args[1].free for fact in equations]
    return _PLACES.union(*[names & _ROOTS for names in roots])


def inverse_functions(terms: Iterable[Term]) -> dict[str, str]:
    """The name of each function such as `f^{-1}`, with that of the function which it undoes."""
    heads = [part.args[0] for term in terms for part in walk(term) if part.op == "call"]
    names = [name for head in heads for name in sorted(head.free)]
    return {name: name.removesuffix(_INVERSE) for name in names if name.endswith(_INVERSE)}
