"""Conventions that differ from book to book. A claim is refuted only if it fails under each of them.

Each convention is a property with no subject. One that the claim's assumptions state is the only one tried.
The choices that depend on a claim's letters come from `elaborate`, as an assumption that lists them.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from verify.core import notations
from verify.core.claims import Claim
from verify.core.notations import note
from verify.core.properties import property_of
from verify.core.terms import TWO, Term, const, fn, node, operators, rewrite, sub


class Topic(NamedTuple):
    signs: frozenset[str]  # the names of the terms that call for a choice
    choices: Mapping[str, str]  # each property in words, the commonest first


def _transforms(letter: str) -> frozenset[str]:
    templates = notations.TRANSFORMS | notations.INVERSE_TRANSFORMS
    return frozenset(template for template, each in templates.items() if each == letter)


_COMPLEX_INNER = "complex inner product"
_FOURIER = r"the Fourier transform is {}\int f(t) e^{{{}i \omega t}} dt"
TOPICS = (
    Topic(
        frozenset({"acot"}),
        {"odd_arccot": "arccot x is arctan(1/x)", "continuous_arccot": "arccot takes values between 0 and π"},
    ),
    Topic(
        frozenset({"elliptic_k", "elliptic_e"}),
        {
            "elliptic_parameter": "an elliptic integral takes the parameter m",
            "elliptic_modulus": "an elliptic integral takes the modulus k",
        },
    ),
    Topic(
        _transforms("F"),
        {
            "angular_fourier": _FOURIER.format("", "-"),
            "ordinary_fourier": _FOURIER.format("", r"-2 \pi "),
            "unitary_fourier": _FOURIER.format(r"(2 \pi)^{-1/2} ", "-"),
        },
    ),
    Topic(
        _transforms("Z"),
        {"two_sided": "the z-transform is two-sided", "one_sided": "the z-transform is one-sided"},
    ),
    Topic(
        frozenset({"convolves"}),
        {
            "full_convolution": "a convolution is over all times",
            "causal_convolution": "a convolution starts at 0",
        },
    ),
    Topic(
        frozenset({_COMPLEX_INNER}),
        {
            "linear_first": "an inner product is linear in its first argument",
            "linear_second": "an inner product is linear in its second argument",
        },
    ),
    Topic(
        frozenset({"minkowski"}),
        {
            "mostly_minus": "the metric is diag(1, -1, -1, -1)",
            "mostly_plus": "the metric is diag(-1, 1, 1, 1)",
        },
    ),
)
_SIGNS = frozenset().union(*[topic.signs for topic in TOPICS])
# How the functions' rows, and the inner product, become the other convention.
_REWRITES: dict[str, dict[str, Callable[..., Term]]] = {
    "linear_second": {"inner": lambda u, v: node("inner", v, u)},
    "continuous_arccot": {"acot": lambda x: sub(node("div", const("pi"), TWO), fn("atan", x))},
    "elliptic_modulus": {
        "elliptic_k": lambda k: fn("elliptic_k", node("pow", k, TWO)),
        "elliptic_e": lambda k: fn("elliptic_e", node("pow", k, TWO)),
    },
}


def under_each_convention(claim: Claim) -> list[Claim]:
    """The claim with each choice that it leaves open stated, the likeliest first; mostly the claim alone."""
    for place, fact in enumerate(claim.assumptions):
        if fact.op == "conventions":
            before, after = claim.assumptions[:place], claim.assumptions[place + 1 :]
            claims = [replace(claim, assumptions=(*before, *option.args, *after)) for option in fact.args]
            return [each for chosen in claims for each in under_each_convention(chosen)]
    claims = [claim]
    names = {part.name for part in claim.parts}
    if "C" in names and Term("set", (), "C") in claim.parts and "inner" in operators(claim.relation):
        names.add(_COMPLEX_INNER)
    if names.isdisjoint(_SIGNS):
        return claims
    for signs, choices in TOPICS:
        if names & signs:
            stated = [name for name in choices if name in names] or choices
            claims = [
                each.assuming(property_of(name), note(choices[name])) for each in claims for name in stated
            ]
    return claims


def is_convention(fact: Term) -> bool:
    return fact.op == "property" and any(fact.name in topic.choices for topic in TOPICS)


def with_stated_functions(term: Term, stated: frozenset[str]) -> Term:
    """The term with its functions as the `stated` conventions define them."""
    rules = {name: rule for choice in stated & _REWRITES.keys() for name, rule in _REWRITES[choice].items()}
    if not rules:
        return term

    def restated(part: Term) -> Term:
        rule = rules.get(part.name if part.op == "fn" else part.op)
        return rule(*part.args) if rule else part

    return rewrite(term, restated)
