"""What a model takes a symbol for when neither a declaration nor its use says."""

from __future__ import annotations

from collections.abc import Container

from verify import letters
from verify.core.terms import Term
from verify.elaborate.arrays.atoms import has_capital
from verify.elaborate.probability.definitions import root
from verify.letters import name_of


def is_counter(name: str) -> bool:
    """Whether it goes to infinity through whole numbers, as n does."""
    return name in letters.COUNTERS


def is_constant(name: str) -> bool:
    """Whether it stays fixed under a derivative, as the C of an antiderivative does."""
    return name in letters.CONSTANTS


def is_small(name: str) -> bool:
    """Whether it tends to 0, as h, ε and Δx do."""
    return name_of(name).letter.split(" ")[0] in letters.SMALL


def is_event(term: Term) -> bool:
    """Whether it is an event, as the A of P(A) is, rather than a value, as the x of p(x) is."""
    return name_of((term.args[0] if term.args else term).name).letter.isupper()


def is_value_of(value: str, variable: str) -> bool:
    """Whether the first names a value of a random variable, as x does of X."""
    return value.upper() == variable


def is_a_part(region: Term, variable: Term) -> bool:
    """Whether a set is only some of a variable's values, as A and R_1 are of x. The A of `a ∈ A` is all."""
    name = name_of(root(region).name)
    if root(region).op != "sym" or name.font or name.letter == name_of(root(variable).name).letter.upper():
        return False
    return name.letter in letters.EVENTS or region.op == "index"


def usual_length(names: Container[str]) -> list[str]:
    """Those of the names that may count the terms of a sum with no bounds, likeliest first."""
    return [name for name in letters.LENGTHS if name in names]


def symbolic_factors(spread: Term) -> list[Term]:
    """In a variance such as σ²V or (τΛ)⁻¹ each factor is positive, unless several of them are matrices."""
    matrices = [part for part in spread.args if part.op == "transpose" or has_capital(part)]
    if spread.op in ("mul", "div", "pow") and len(matrices) < 2:
        parts = spread.args[:1] if spread.op == "pow" else spread.args
        return [factor for part in parts for factor in symbolic_factors(part)]
    return [spread] if root(spread).op == "sym" else []


def is_abscissa(name: str) -> bool:
    return name == letters.ABSCISSA
