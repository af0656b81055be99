"""The notations of the sciences, and the names of what can be declared about their symbols.

A notation is a `formal` term whose name is one of the templates below. It has a value only in a claim that
`elaborate.sciences` has given a subject; each subject has models of its own in `numeric.lowering`.
"""

from __future__ import annotations

from collections.abc import Iterable

from verify.core.claims import Claim
from verify.core.terms import Term, node

# Vector calculus and tensors.
NABLA = r"\nabla"
GRADIENT = r"\nabla @1"
DIVERGENCE = r"\nabla \cdot @1"
CURL = r"\nabla \times @1"
LAPLACIAN = r"\nabla^{2} @1"
MATERIAL_DERIVATIVE = r"\frac{D @1}{D $2}"
LOWER_PARTIAL = r"\partial_{#2} @1"
UPPER_PARTIAL = r"\partial^{#2} @1"
UPPER_INDICES = "#1^{#2}"
MIXED_INDICES = "#1^{#2}_{#3}"
OF_VECTORS = frozenset({NABLA, GRADIENT, DIVERGENCE, CURL, LAPLACIAN, MATERIAL_DERIVATIVE})
OF_TENSORS = frozenset({LOWER_PARTIAL, UPPER_PARTIAL, UPPER_INDICES, MIXED_INDICES})
HELD_FIXED = r"\left(#1\right)_{#2}"
# Signals.
CONVOLUTION = "@1 * @2"
DIRAC_DELTA = r"\delta(#1)"
ANGLE = r"\angle(#1)"
APPLIED = "#1(#2)"  # a transform at a value of its variable
COMBINED = {"(#1)" + "'" * order + "(#2)": order for order in range(3)}  # (f * g)'(t), with its order
TRANSFORMS = {rf"\mathcal{{{letter}}}\lbrace #1 \rbrace": letter for letter in "LFZ"}
INVERSE_TRANSFORMS = {rf"\mathcal{{{letter}}}^{{-1}}\lbrace #1 \rbrace": letter for letter in "LFZ"}
# Operators.
KET = r"\lvert #1 \rangle"
BRA = r"\langle #1 \rvert"
BRACKET = r"\langle #1 \rangle"  # its bars are `given` terms
COMMUTATOR = "[#1, #2]"

# A claim has at most one subject among its assumptions. Each is also the name of a module of models.
FIELDS, SIGNALS, OPERATORS, OPTIMISATION, STATES = "fields", "signals", "operators", "optimisation", "states"

# Properties of a function, which is their first argument. Any other is a constant, such as the L of L-smooth.
CURVATURES = frozenset(
    {"convex", "concave", "strictly_convex", "strictly_concave", "strongly_convex", "lipschitz_gradient"}
)
SLOPES = frozenset({"increasing", "decreasing", "nondecreasing", "nonincreasing", "lipschitz"})
TRAITS = CURVATURES | SLOPES | {"minimised_at", "periodic", "bounded", "decaying", "causal", "linear"}
COORDINATE_SYSTEMS = ("cartesian", "spherical", "cylindrical", "polar")


def declarations(facts: Iterable[Term], *names: str) -> list[Term]:
    return [fact for fact in facts if fact.op == "property" and fact.name in names]


def notation(template: str, *parts: Term) -> Term:
    return Term("formal", parts, template)


def meaning(symbol: Term, value: Term) -> Term:
    """An assumption that the models of a subject are to read `value` wherever `symbol` stands."""
    return node("meaning", symbol, value)


def note(words: str) -> Term:
    """An assumption that only tells the reader of a convention that was taken. It ends up in `conditions`."""
    return Term("note", (), words)


def unmodelled(why: str) -> Term:
    """An assumption that no model meets. Among other conventions, it keeps a claim from being refuted."""
    return Term("unmodelled", (), why)


def conventions(*options: Iterable[Term]) -> Term:
    """An assumption that one of these sets of assumptions is meant, the first being the likeliest."""
    return node("conventions", *[node("and", *option) for option in options])


def subject(name: str) -> Term:
    return Term("subject", (), name)


def subject_of(claim: Claim) -> str:
    """Empty for a claim that has none. One that has is typed already, and no prover applies to it."""
    for fact in claim.assumptions:
        if fact.op == "subject":
            return fact.name
    return ""
