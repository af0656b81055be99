"""The customs of probability and statistics."""

from __future__ import annotations

import re

from verify.core.terms import (
    INFINITY,
    TWO,
    Term,
    fn,
    free_in,
    node,
    num,
    sym,
    walk,
)
from verify.elaborate.arrays.atoms import head as head_of
from verify.elaborate.conventions.scene import (
    Scene,
    mentions_capital,
    unknown,
    when,
)
from verify.elaborate.conventions.statistics import function_of, moment_of
from verify.elaborate.probability.definitions import letter, subscripts
from verify.letters import INDICATORS, RANDOM

_OF_VARIABLES = re.compile(r"(.+)_\{([A-Z]{1,2})\}")
# Families whose parameters have no settled meaning, and the other one.
_RIVALS = {
    "exponential": "exponential_scale",
    "gamma": "gamma_scale",
    "geometric": "geometric_failures",
    "negative_binomial": "",
}


def statistic(term: Term, scene: Scene) -> Term | None:
    """σ_X, F_X(x), and the indicator 1_A under E."""
    match term:
        case Term("sym") if found := _OF_VARIABLES.fullmatch(term.name):
            are_random = RANDOM.union(scene.names).issuperset(found[2])  # the A of σ_A may be an asset
            return moment_of(found[1], list(map(sym, found[2]))) if are_random else None
        case Term(
            "mul",
            (
                Term("expect", (Term("add", (_, Term("neg", (Term("expect"),)))) as first,)),
                Term("add") as second,
            ),
            "",
        ):
            return node("expect", node("mul", first, second))  # the mean of the first alone is 0
        case Term("index", (Term("sym") as base, Term("add") as total)) if mentions_capital(total):
            return moment_of(base.name, [total]) if total.free & RANDOM else None
        case Term("call", (Term("index", (Term("sym") as base, Term("add") as total)), at)):
            return function_of(base.name, total, at) if total.free & RANDOM and base.name != "f" else None
        case Term("call", (Term("sym") as head, at)) if found := _OF_VARIABLES.fullmatch(head.name):
            # f_X is a density or a mass function, and the two differ.
            is_known = found[1] != "f" and len(found[2]) == 1
            return function_of(found[1], sym(found[2]), at) if is_known else None
        case Term("expect", (Term("sym") as body,)) if found := _OF_VARIABLES.fullmatch(body.name):
            is_indicator = found[1] in INDICATORS and len(found[2]) == 1 and body.name not in scene.stated
            is_alone = scene.parts.count(body) == scene.parts.count(term)
            return node("prob", sym("P"), sym(found[2])) if is_indicator and is_alone else None
    return None


def of_the_variable(term: Term, scene: Scene) -> Term | None:
    """μ, σ, F(x), f(x) and p_i beside one random variable, and whatever else has one below it."""
    name = head_of(term).name if head_of(term).op == "sym" else ""
    if name == r"\rho" and term.op == "call" and len(term.args) == 3 and mentions_capital(term):
        return node("corr", *term.args[1:])
    if (meaning := statistic(term, scene)) is not None:
        return meaning
    if term.op == "call" and term.args[0].op == "index" and term.args[0].args[1].free & RANDOM:
        return unknown(term)  # of a sum of variables, say
    if scene.has_chance and _OF_VARIABLES.fullmatch(name):
        return unknown(term)
    if (
        term.op == "expect"
        and [part.op for part in term.args] == ["prob"]
        and mentions_capital(term.args[0].args[1])
    ):
        return unknown(term)  # the mean of P(A | X) over X alone
    if term.op == "expect" and _is_given_the_past(term):
        return unknown(term)
    if term.op == "call" and term.args[0].name in ("p", "q") and any(map(_sums_a_density, scene.parts)):
        return node(
            "prob", term.args[0], term.args[1] if len(term.args) == 2 else Term("tuple", term.args[1:])
        )
    is_measure = any(part.op == "prob" and part.args[0].name == name for part in scene.parts)
    if term.op in ("call", "sym") and (is_measure or (name == "E" and "expect" in scene.operators)):
        return unknown(term)  # the operator, on something that was not understood
    if (
        term.op == "entropy"
        and not any(part.name == "log" for part in scene.parts)
        and scene.terms[0].args[1].op == "num"
    ):
        return node("div", term, fn("log", TWO))  # in bits
    if scene.random is None:
        return None
    if term.op == "call" and len(term.args) == 2 and name in ("F", "M", "f"):
        is_plain = name != "f" and term.args[0].op == "sym"
        is_density = name != "f" or not scene.operators.isdisjoint(("integral", "integral_over"))
        return function_of(name, scene.random, term.args[1]) if is_plain else when(is_density, unknown(term))
    if term.op == "index" and name == "p":
        return unknown(term)
    return moment_of(name, [scene.random]) if term.op == "sym" else None


def _is_given_the_past(mean: Term) -> bool:
    """E_t[·] and E[· | F_t]."""
    is_dated = (
        len(mean.args) > 1 and mean.args[1].free == {"t"} and "t" not in mean.args[0].free - _subscripts(mean)
    )
    return is_dated or r"\mathcal{F}" in mean.free


def _subscripts(term: Term) -> frozenset[str]:
    return free_in([at for part in walk(term) if part.op == "index" for at in part.args[1:]])


def _sums_a_density(total: Term) -> bool:
    """A plain p(x) or q(x), over all x."""
    if total.op not in ("sum_over", "integral", "integral_over", "antiderivative"):
        return False
    variable, body, *ends = total.args
    calls = [part for part in walk(body) if part.op == "call" and variable in part.args]
    return (not ends or ends[-1] == INFINITY) and any(call.args[0].name in ("p", "q") for call in calls)


def of_one_model(term: Term, scene: Scene) -> Term | None:
    """A plain p beside p_θ, as a prior is written that does not depend on θ."""
    if term.op != "prob" or subscripts(term.args[0]):
        return None
    heads = [part.args[0] for part in scene.parts if part.op == "prob" and subscripts(part.args[0])]
    heads = [each for each in heads if letter(each) == letter(term.args[0])]
    return term.with_args((heads[0], term.args[1])) if heads else None


def other_parameters(term: Term, _scene: Scene) -> Term | None:
    """A scale for a rate that is not called λ or b, and failures for trials."""
    if term.op != "distribution" or term.name not in _RIVALS or term.args[-1].name in (r"\lambda", "b"):
        return None
    return Term(term.op, term.args, _RIVALS[term.name]) if _RIVALS[term.name] else unknown(term)


def held_fixed(scene: Scene) -> Term | None:
    """A matrix that is random by its letter alone, and is inverted, as the design of a regression is."""
    inverted = [part.args[0] for part in scene.parts if part.op == "pow" and part.args[1] == num(-1)]
    names = free_in(part for matrix in inverted for part in walk(matrix) if part.op == "transpose")
    return next(map(sym, sorted(names & RANDOM - scene.stated)), None) if scene.has_chance else None


def of_a_sample(term: Term, scene: Scene) -> Term | None:
    """The variance s², and a bar as a mean where nothing is complex."""
    if not scene.has_a_sample:
        return None
    if term.op == "fn" and term.name == "conjugate":
        is_complex = any(p.op in ("const", "set") and p.name in ("i", "C") for p in scene.parts)
        return when(not is_complex, unknown(term))
    is_variance = term.op == "pow" and head_of(term.args[0]).name in ("s", "S") and term.args[1] == TWO
    return when(is_variance, unknown(term))
