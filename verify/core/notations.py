"""The notations of the sciences, and the names of what can be declared about their symbols.

A notation is a `formal` term whose name is one of the templates below. It has a value only in a claim that
`elaborate.sciences` has given a subject; each subject has models of its own in `numeric`.
"""

from __future__ import annotations

from verify.core.claims import Claim
from verify.core.terms import Term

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
HELD_FIXED = r"\left(#1\right)_{#2}"
# Signals. A transform has the function, its variable, and the variable of the result.
CONVOLUTION = "@1 * @2"
DIRAC_DELTA = r"\delta(#1)"
DELTA_DERIVATIVE = r"\delta^{(#2)}(#1)"
TRANSFORMS = {rf"\mathcal{{{letter}}}\lbrace #1 \rbrace": letter for letter in "LFZ"}
INVERSE_TRANSFORMS = {rf"\mathcal{{{letter}}}^{{-1}}\lbrace #1 \rbrace": letter for letter in "LFZ"}
# Operators.
KET = r"\lvert #1 \rangle"
BRA = r"\langle #1 \rvert"
COMMUTATOR = "[#1, #2]"
ANTICOMMUTATOR = r"\lbrace #1, #2 \rbrace"

# A claim has at most one of these among its assumptions, as a property with no subject.
FIELDS, SIGNALS, OPERATORS = "subject_fields", "subject_signals", "subject_operators"
SUBJECTS = frozenset({FIELDS, SIGNALS, OPERATORS})

# Properties of a function, which is their first argument. Any other is a constant, such as the L of L-smooth.
CURVATURES = frozenset(
    {"convex", "concave", "strictly_convex", "strictly_concave", "strongly_convex", "lipschitz_gradient"}
)
SLOPES = frozenset({"increasing", "decreasing", "nondecreasing", "nonincreasing", "lipschitz"})
TRAITS = CURVATURES | SLOPES | {"minimised_at", "periodic", "bounded", "decaying", "causal", "linear"}
NAMED_FUNCTIONS = frozenset({"heaviside", "dirac_delta", "elliptic_k", "elliptic_e", "projection"})
FUNCTION_PROPERTIES = TRAITS | NAMED_FUNCTIONS


def declaration(name: str, *subjects: Term) -> Term:
    return Term("property", subjects, name)


def note(words: str) -> Term:
    """An assumption that only tells the reader of a convention that was taken. It ends up in `conditions`."""
    return Term("note", (), words)


def subject_of(claim: Claim) -> str:
    """One of `SUBJECTS`, or empty."""
    return next((fact.name for fact in claim.assumptions if fact.name in SUBJECTS), "")


def has_own_model(claim: Claim) -> bool:
    """Whether the claim's symbols are typed already and may be no numbers, so that no prover applies."""
    return bool(subject_of(claim))
