r"""Giving a claim its subject: vector fields, signals, operators, optimisation or functions of state.

The module of each subject decides from a claim's notation and declarations whether the claim belongs to it,
and says what each symbol is: that `\hat{x}` is an axis, `\sigma_y` a Pauli matrix, or `u` the unit step. The
answers join the claim as assumptions (see `core.notations`), so the models never look at a spelling.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module

from verify.core import notations as n
from verify.core.claims import Claim
from verify.core.terms import Term, conjuncts, fn, free_in, rewrite, walk

# For each subject, in the order in which they are asked: the names of terms and properties that may show it.
_SIGNS = {
    n.OPERATORS: {n.KET, n.BRA, n.BRACKET, n.COMMUTATOR, "annihilation", "pauli", r"\hat{p}", r"\hat{a}"}
    | {r"\sigma_{x}", r"\sigma_{y}", r"\sigma_{z}"},
    n.STATES: {n.HELD_FIXED},
    n.OPTIMISATION: n.CURVATURES | n.SLOPES | {"minimised_at", "projection"},
    n.FIELDS: n.OF_VECTORS
    | n.OF_TENSORS
    | {
        "summation",
        "laplace_operator",
        "kronecker",
        r"\delta",
        r"\epsilon",
        r"\varepsilon",
        "gradient",
        "hessian",
    },
    n.SIGNALS: {*n.TRANSFORMS, *n.INVERSE_TRANSFORMS, *n.COMBINED, n.CONVOLUTION, n.DIRAC_DELTA, n.ANGLE}
    | {"heaviside", "dirac_delta", r"\delta"},
}
_ANY_SIGN = frozenset().union(*_SIGNS.values())
_SETTLED = frozenset({"opaque", "quantity", "depends"})  # a subject says itself what its symbols are
_EXPLAINING = (
    *n.TRAITS,
    "coordinates",
    "time",
    "samples",
    "frequency",
    "transform",
    "heaviside",
    "dirac_delta",
)
_NAMED_FUNCTIONS = ("elliptic_k", "elliptic_e")
# What only a subject's models understand. A claim of no subject loses nothing by forgetting it.
_REMARKS = frozenset(
    {"scalar_field", "vector_field", "laplace_operator", "summation", "identity", "dirac_delta"}
    | {*n.COORDINATE_SYSTEMS, *_NAMED_FUNCTIONS}
)


def with_subject(claim: Claim, facts: Sequence[Term] = (), on_a_page: bool = False) -> Claim | None:
    """The claim as its subject takes it; None if it has none. `facts` are further declarations in force."""
    declared = [fact for fact in (*claim.assumptions, *facts) if fact.op == "property"]
    names = {part.name or part.op for part in walk(claim.relation)}
    names.update([side.name for fact in claim.assumptions if fact.op == "eq" for side in fact.args])
    names.update([fact.name for fact in declared if not fact.args or fact.args[0].free & claim.relation.free])
    if names.isdisjoint(_ANY_SIGN):
        return None
    facts = list(dict.fromkeys(conjuncts((*claim.assumptions, *facts))))
    for subject, signs in _SIGNS.items():
        if not names.isdisjoint(signs):
            said = import_module(f"{__name__}.{subject}").describe(claim, facts, on_a_page)
            if said is not None:
                kept = [fact for fact in claim.assumptions if fact.name not in _SETTLED]
                return Claim(claim.relation, (n.subject(subject), *kept, *said))
    return None


def imbalance(claim: Claim) -> int:
    """How many unknowns stand on one side only. Coordinates, indices and what has a meaning are none."""
    said = [part for fact in claim.assumptions for part in walk(fact)]
    known = free_in(part.args[0] for part in said if part.op == "meaning")
    known |= free_in(n.declarations(said, *_EXPLAINING))
    if n.subject_of(claim) == n.FIELDS:
        known -= free_in(n.declarations(said, "time"))  # what has time on one side only is a law
    for part in walk(claim.relation):
        if part.op == "index" or part.name in n.OF_TENSORS:
            known |= free_in(part.args[1:])
        elif part.name == "kronecker":
            known |= part.free
    return len((claim.left.free ^ claim.right.free) - known - {r"\hbar"})


def without_remarks(claim: Claim) -> Claim:
    """A claim of no subject, with the functions that its assumptions name put in."""
    remarks = n.declarations(claim.assumptions, *_REMARKS)
    if not remarks:
        return claim
    named = {fact.args[0]: fact.name for fact in n.declarations(remarks, *_NAMED_FUNCTIONS)}

    def put_in(term: Term) -> Term:
        is_named = term.op == "call" and len(term.args) == 2 and term.args[0] in named
        return fn(named[term.args[0]], term.args[1]) if is_named else term

    kept = tuple([fact for fact in claim.assumptions if fact not in remarks])
    return replace(claim, relation=rewrite(claim.relation, put_in), assumptions=kept)
