"""Instantiates one declaration's statement at the arguments that another gives it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import sympy

from verify.core.claims import Claim
from verify.core.properties import property_of
from verify.core.terms import (
    Term,
    const,
    free_in,
    fresh,
    has_probability,
    node,
    substitute,
    sym,
    walk,
)
from verify.derive.conditions import is_array
from verify.derive.language.declarations import Use
from verify.derive.language.domains import PositiveInteger, size_term
from verify.derive.language.places import Misuse, Place
from verify.derive.planning.signatures import REALS, Signature
from verify.derive.planning.vocabulary import Vocabulary
from verify.symbolic.expressions.lift import lift, symbol_name
from verify.symbolic.justifications import SMOOTH, universal_indices


def instance_of(
    claim: Claim, signature: Signature, use: Use, user: Vocabulary, given: Sequence[Term], place: Place
) -> Claim:
    """`claim` at the arguments of `use`. Its assumptions are what the user has to show.

    `given` holds the user's own hypotheses that are about every argument of a function.
    """
    written = {symbol_name(name): value for name, value in use.arguments}
    values = {name: user.unfold(user.term(_liftable(value), place)) for name, value in written.items()}
    _refuse_other_kinds(claim, signature, values, user.signature, use.name, place)
    taken = claim.relation.free.union(user.signature.domains, *[value.free for value in values.values()])
    sizes = _sizes(written, signature, f"an argument of `{use.name}` has the wrong shape", place)
    # A matrix that is passed has the right shape, and its sizes are sizes.
    settled = [fact for name in sizes for fact in PositiveInteger.membership(sym(name))]
    settled += [term for term in claim.assumptions if _is_shape(term) and term.args[0].name in values]
    # Being real is shown only of what may be complex, and the variable of a limit is no argument.
    numbers = [term for term in claim.assumptions if term.op == "in" and term.args[0].op == "sym"]
    stated = free_in([claim.relation, *[term for term in claim.assumptions if term not in numbers]])
    settled += [term for term in numbers if term.args[1] == REALS or term.args[0].name not in stated]
    needs = [term for term in claim.assumptions if term not in settled]
    needs += _realness(claim, signature, values, user.signature)
    everywhere = _for_every_argument(claim, signature, taken)
    # What holds for every subscript must be shown for one that nothing here constrains.
    values |= sizes | {name: fresh(name + "'", taken) for name in universal_indices(claim)}
    relation, *needs = (signature.instance(term, values, user.signature) for term in (claim.relation, *needs))
    for hypothesis, general in everywhere:
        if signature.instance(hypothesis, values, user.signature) not in given:
            needs.append(signature.instance(general, values, user.signature))
    functions = [values[name] for name in sorted(signature.named("function") & values.keys())]
    return Claim(relation, (*needs, *[_smoothness(f, taken) for f in functions if f.op == "lambda"]))


def _for_every_argument(claim: Claim, signature: Signature, taken: frozenset[str]) -> list[tuple[Term, Term]]:
    """Each hypothesis about f(x) or aⱼ that may have been used at other points, and the same at any point."""
    pairs = []
    for hypothesis in claim.assumptions:
        calls = signature.calls_in(hypothesis)
        places = signature.places_in(hypothesis, claim.relation) - universal_indices(claim)
        is_local = places <= claim.relation.free and signature.calls_in(claim.relation) <= calls
        if places and (hypothesis.op == "eq" or not is_local):
            pairs.append((hypothesis, substitute(hypothesis, {x: fresh(x + "'", taken) for x in places})))
    return pairs


def _refuse_other_kinds(
    claim: Claim, signature: Signature, values: dict[str, Term], user: Signature, lemma: str, place: Place
) -> None:
    """Raise Misuse if a matrix is passed for a number, or a random variable for a constant."""
    matrices = user.named("matrix")
    random = {name for name, domain in user.domains.items() if "random" in domain.properties}
    is_probabilistic = any(map(has_probability, (claim.relation, *claim.assumptions)))
    for name, domain in signature.domains.items():
        if domain.kind == "matrix" or name not in free_in((claim.relation, *claim.assumptions)):
            continue
        value = values.get(name, sym(name))
        if domain.kind == "number" and is_array(value, matrices):
            raise Misuse(f"`{lemma}` takes a number for `{name}`, not a matrix", place)
        if is_probabilistic and "random" not in domain.properties and value.free & random:
            raise Misuse(f"`{lemma}` takes a constant for `{name}`, not a random variable", place)


def _liftable(argument: Any) -> Any:
    """The argument as `lift` takes it: a function that is passed by its name becomes a symbol or a Lambda."""
    if isinstance(argument, sympy.core.function.UndefinedFunction) and not hasattr(argument, "stands_for"):
        return sympy.Symbol(argument.__name__)
    if isinstance(argument, sympy.FunctionClass):
        return sympy.Lambda(variable := sympy.Symbol("x"), argument(variable))
    return argument


def _is_shape(term: Term) -> bool:
    return term.op == "in" and term.args[1].op == "space"


def _sizes(written: dict[str, Any], signature: Signature, complaint: str, place: Place) -> dict[str, Term]:
    """What the matrices among the arguments make of the sizes that the signature names."""
    found: dict[Term, Term] = {}
    for name in sorted(signature.named("matrix") & written.keys()):
        if not isinstance(written[name], sympy.MatrixExpr | sympy.MatrixBase):
            raise Misuse(complaint, place)
        wanted = map(size_term, (*signature.domains[name].sizes, 1)[:2])
        for size, given in zip(wanted, map(lift, written[name].shape), strict=True):
            if found.setdefault(size, given if size.free else size) != given:
                raise Misuse(complaint, place)
    return {size.name: given for size, given in found.items() if size.free}


def _realness(claim: Claim, signature: Signature, values: dict[str, Term], user: Signature) -> Iterator[Term]:
    """The conditions that arguments are real, for those that may be complex."""
    for name in sorted(claim.relation.free - signature.complexes):
        value = values.get(name, sym(name))
        if const("i") in walk(value) or value.free & user.complexes:
            uses = [t for t in walk(claim.relation) if t.op in ("index", "call") and t.args[0] == sym(name)]
            yield from (node("in", subject, REALS) for subject in uses or [sym(name)])


def _smoothness(function: Term, taken: frozenset[str]) -> Term:
    """That a `Lambda` is smooth everywhere, as the unknown function that it replaces was taken to be."""
    (body,) = function.args
    variables = {slot: fresh(f"x_{{{slot[1:]}}}", taken) for slot in sorted(body.free) if slot[0] == "#"}
    return property_of(SMOOTH, substitute(body, variables), *variables.values())
