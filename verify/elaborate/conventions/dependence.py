"""Letters that stand for functions without saying so: the `y` of `dy/dx` and of `y'`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from verify import letters
from verify.core.notations import CONVOLUTION, HELD_FIXED, OF_TENSORS, OF_VECTORS
from verify.core.terms import (
    ONE,
    ZERO,
    Term,
    add,
    free_in,
    fresh,
    mul,
    node,
    operators,
    rewrite,
    substitute,
    sym,
    walk,
)
from verify.elaborate.arrays.atoms import head, is_atom
from verify.elaborate.arrays.detection import shows_arrays
from verify.elaborate.probability.definitions import INFORMATION, given, split
from verify.latex.meaning.phrases import OF_FUNCTIONS
from verify.latex.syntax.lexemes import NESTING_LIMIT
from verify.latex.syntax.trees import fault, formal, moved, placed
from verify.letters import name_of

_CALCULUS = frozenset(
    {"derivative", "prime", "gradient", "hessian", "integral", "antiderivative", "max_over", "min_over"}
)
_RATES = frozenset({"derivative", "gradient", "hessian"})
_NAME_THEIR_VARIABLES = (
    OF_VECTORS | OF_TENSORS | {HELD_FIXED, CONVOLUTION}
)  # their subjects say what depends on what
Inputs = dict[str, dict[Term, None]]  # the variables of each letter, in order


def with_dependence(terms: Sequence[Term], stands_alone: bool = False) -> Sequence[Term]:
    """The terms with `y` as `y(x)` throughout, if they speak of `dy/dx` or of `y'`.

    Where the first `stands_alone` with its assumptions, nothing else can say what `d(uv)/dx` means.
    """
    parts = [part for term in terms for part in walk(term) if part.op in _CALCULUS]
    if not parts or any(part.name in _NAME_THEIR_VARIABLES for part in walk(terms[0])):
        return terms
    inputs = _inputs([part for part in parts if part.op in ("derivative", "prime")])
    if stands_alone and ZERO in terms[0].args and len(parts) == 1 and parts[0] in terms[0].args:
        inputs = {name: of for name, of in inputs.items() if name not in letters.CONSTANTS}  # dc/dt = 0
    # On a page, what an idle derivative means is left to what else the page says.
    acting = [part for part in parts if stands_alone or part.op not in _RATES]
    if idle := _idle(acting, free_in(terms[1:]).union(inputs)):
        inputs |= {name: {part.args[0]: None} for part, names in idle.items() for name in sorted(names)}
        # That one of them is 0 may be just what is meant.
        if ZERO in terms[0].args or any(_has_entries(part, names) for part, names in idle.items()):
            return [rewrite(term, lambda t: formal(t, "#1", t) if t in idle else t) for term in terms]
    if inputs:
        terms = [_explicit(term, inputs, frozenset(inputs)) for term in terms]
    for variable in dict.fromkeys(head(part.args[0]) for part in parts if part.op in _RATES):
        heads = _labelled_with(variable, parts)
        if not stands_alone:
            heads |= _idle_calls(variable, parts)
        if heads:
            terms = [rewrite(term, partial(_relabelled, heads)) for term in terms]
            heads = frozenset([_relabelled(heads, each) for each in heads])
            terms = [_with_parameter(term, heads, variable) for term in terms]
    return terms


def _relabelled(heads: frozenset[Term], term: Term) -> Term:
    """p_θ is one symbol, whether its θ was read as a label or as a subscript."""
    if term not in heads or len(term.args) != 2:
        return term
    return moved(sym(f"{term.args[0].name}_{{{term.args[1].name}}}"), term)


def _labelled_with(variable: Term, parts: Sequence[Term]) -> frozenset[Term]:
    """The symbols such as p_θ under a derivative in the parameter θ. The k_x of ∂/∂x is no such symbol."""
    if variable.op != "sym" or name_of(variable.name).letter not in letters.PARAMETERS:
        return frozenset()
    parts = [part.args[1] for part in parts if part.op in _RATES and head(part.args[0]) == variable]
    names = free_in(parts)
    indexed = [p for part in parts for p in walk(part) if p.op == "index" and variable in p.args[1:]]
    labelled = [name for name in names if variable.name in re.split("[,; ]", name_of(name).label)]
    return frozenset([*map(sym, labelled), *indexed])


def _idle_calls(variable: Term, parts: Sequence[Term]) -> frozenset[Term]:
    """The V of ∇_θ V(s). An author who writes that gradient does not mean it to vanish."""
    bodies = [part.args[1] for part in parts if part.op == "gradient" and part.args[0] == variable]
    labelled = _labelled_with(variable, parts)
    idle = [
        walk(body)
        for body in bodies
        if body.free.isdisjoint(variable.free) and labelled.isdisjoint(walk(body))
    ]
    return frozenset([p.args[0] for body in idle for p in body if p.op == "call" and p.args[0].op == "sym"])


def _with_parameter(term: Term, heads: frozenset[Term], parameter: Term) -> Term:
    """The term with f_θ(x) as f_θ(x, θ), p_θ(x) as p_θ(x | θ), and a mean under p_θ as one given θ."""
    if heads.isdisjoint(walk(term)):
        return term
    if term.op == "sym":
        return placed(term, "call", term, parameter)
    if term.op in ("expect", "var") and term.args[1:]:
        body, measure = _with_parameter(term.args[0], heads, parameter), term.args[1]
        return term.with_args((body if heads.isdisjoint(walk(measure)) else _given(body, parameter), measure))
    if term.op in INFORMATION:  # a bare p_θ is a measure here
        return term.with_args(
            tuple([_with_parameter(a, heads, parameter) if a.args else a for a in term.args])
        )
    if term.op not in ("call", "prob", "index"):
        return term.with_args(tuple([_with_parameter(arg, heads, parameter) for arg in term.args]))
    first, *rest = term.args[0], *[_with_parameter(arg, heads, parameter) for arg in term.args[1:]]
    if (
        first in heads
        and (term.op == "prob" or (first.op == "sym" and term.op == "call"))
        and parameter not in rest
    ):
        rest = [*rest, parameter] if term.op == "call" else [_given(rest[0], parameter)]
    return term.with_args((first, *rest))


def _given(operand: Term, parameter: Term) -> Term:
    before, conditions = split(operand)
    return operand if parameter in conditions else given(before, (*conditions, parameter))


def with_idle_rates_unknown(relation: Term, stated: set[str]) -> Term:
    """The relation with no value for the derivatives that are 0 only because their variable is not in sight.

    As 0, ∂z_i/∂w_j would make any chain rule true, and ∂(y - ŷ)²/∂w any condition for an optimum. So this is
    done for a mere name, and for a longer operand where nothing else in the relation varies either.
    `stated` are the names that are constant or have a formula.
    """
    rates = [part for part in walk(relation) if part.op in _RATES]
    idle = [
        rate
        for rate in rates
        if rate.args[1].free and rate.args[1].free.isdisjoint({head(rate.args[0]).name, *stated})
    ]
    is_on_both_sides = all(any(rate in idle for rate in walk(side)) for side in relation.args[:2])
    is_stationary = any(map(_is_zero, relation.args)) and any(map(_may_vary, idle))
    if len(idle) < len(rates) or not (is_on_both_sides or is_stationary):
        idle = [rate for rate in idle if is_atom(rate.args[1]) and rate.args[1].name not in letters.CONSTANTS]
    return (
        rewrite(relation, lambda term: formal(term, "#1", term) if term in idle else term)
        if idle
        else relation
    )


def _is_zero(side: Term) -> bool:
    return side.op == "zeros" or name_of(side.name).letter == "0"


def _may_vary(rate: Term) -> bool:
    """False for an exercise such as ∂(y²)/∂x: one in plain letters, and in neither time nor a parameter."""
    variable, body = rate.args[:2]
    is_plain = rate.op == "derivative" and variable.name not in {*letters.PARAMETERS, "t"}
    is_plain &= all(
        part.op != "index" and (part.op != "sym" or name_of(part.name).is_plain) for part in walk(rate)
    )
    return not is_plain and not body.free <= letters.CONSTANTS


def differentiated_arrays(relation: Term) -> Iterator[Term]:
    """That x is a vector, if a function of the whole x is differentiated in x_i; a matrix, for x_ij."""
    for rate in walk(relation):
        if rate.op == "derivative" and (entry := rate.args[0]).op == "index" and len(entry.args) < 4:
            calls = [part for part in walk(rate.args[1]) if part.op == "call"]
            if any(entry.args[0] in call.args[1:] for call in calls):
                yield Term("property", entry.args[:1], "vector" if len(entry.args) == 2 else "matrix")


def as_functions(term: Term, names: Sequence[str], variable: Term) -> Term:
    """The term with each of these letters as a function of the variable, unless it is itself a variable."""
    variables = {part.args[0].name for part in walk(term) if part.op in _CALCULUS and part.op != "prime"}
    inputs: Inputs = {name: {variable: None} for name in names if name not in variables}
    return _explicit(term, inputs, frozenset(inputs))


def with_total_differentials(
    term: Term, guess: Callable[[frozenset[str]], str | None] = lambda _: None
) -> Term:
    """The term with each `dx` as a variable of its own, and with `d(xy)` worked out from those.

    Where no letter of the operand has a differential of its own, `guess` may pick one that varies.
    """
    bodies = [part.args[0] for part in walk(term) if part.op == "differential"]
    varying = free_in(body for body in bodies if body.op == "sym")
    has_arrays = bool(bodies) and shows_arrays((term,))

    def rule(part: Term) -> Term:
        if part.op != "differential":
            return part
        (body,) = part.args
        if body.op == "sym":
            return placed(part, "sym", name=rf"\mathrm{{d}}{body.name}")
        variables = [*map(sym, sorted(body.free & varying) or filter(None, [guess(body.free)]))]
        if has_arrays and variables:
            # A derivative in the direction of the differentials needs no layout or order of factors.
            step = fresh("t", term.free)
            shifted = {x.name: add(x, mul(step, rule(node("differential", x)))) for x in variables}
            return placed(
                part, "at", step, Term("derivative", (step, substitute(body, shifted), ONE), "d"), ZERO
            )
        rates = [
            mul(Term("derivative", (x, body, ONE), "partial"), rule(node("differential", x)))
            for x in variables
        ]
        return moved(add(*rates), part) if rates else part

    return rewrite(term, rule) if bodies else term


def _idle(parts: Sequence[Term], stated: frozenset[str]) -> dict[Term, frozenset[str]]:
    """The operators whose variable is not in their operand, with the letters there that look like functions.

    Taken as constants, those would make both sides 0, whatever they say.
    """
    idle = {}
    for part in parts:
        variable, body = part.args[:2]
        if (
            part.op in ("prime", "hessian")
            or body.free & (variable.free | stated)
            or "call" in operators(body)
        ):
            continue
        if part.op in ("derivative", "gradient"):
            names = body.free & (
                letters.DEPENDENT | letters.COORDINATES if part.name == "d" else letters.DEPENDENT
            )
            names |= {entry.args[0].name for entry in walk(body) if entry.op == "index"} & letters.ACTIVATIONS
        else:
            # One integral of f may be that of a constant force.
            names = body.free & letters.INTEGRANDS
            if sum(other.op == part.op and not names.isdisjoint(other.free) for other in parts) < 2:
                continue
        if names:
            idle[part] = names
    return idle


def _has_entries(operator: Term, names: frozenset[str]) -> bool:
    is_subscripted = any(part.op == "index" and part.args[0].name in names for part in walk(operator))
    return is_subscripted or operator.op == "gradient" or operator.args[0].op != "sym"


def _inputs(derivatives: Sequence[Term]) -> Inputs:
    inputs: Inputs = {}
    variables = [part.args[0] for part in derivatives if part.op == "derivative"]
    for part in derivatives:
        variable, body = part.args[:2]
        while body.op == "derivative":
            body = body.args[1]
        is_constant = variable.name == "x" and body.name in letters.CONSTANTS
        if part.op == "derivative" and body.op == "sym" and body != variable and not is_constant:
            inputs.setdefault(body.name, {})[variable] = None
    for part in derivatives:
        if part.op == "prime" and part.args[0].op == "sym":
            inputs.setdefault(part.args[0].name, {variables[0] if variables else sym("x"): None})
    # Each further letter could double the size of the terms.
    if sum(variable.name in inputs for names in inputs.values() for variable in names) > NESTING_LIMIT // 6:
        raise fault(derivatives[0], "it is not clear what depends on what")
    return inputs


def _explicit(term: Term, inputs: Inputs, names: frozenset[str]) -> Term:
    if term.op == "property" and term.name in OF_FUNCTIONS:
        return term  # it is about the function, and not about one of its values
    name = term.args[0] if term.op == "prime" else term
    if name.op == "sym":
        if name.name not in names:
            return term
        return placed(
            term, "call", term, *[_explicit(x, inputs, names - {name.name}) for x in inputs[name.name]]
        )
    if term.op == "derivative" and term.args[0].name in names:
        # dy/du, where u itself depends on x, is a quotient of derivatives in x.
        variable, body, order = term.args
        inner, *others = inputs[variable.name]
        if order != ONE or others or inner.name in inputs or term.name == "partial":
            return formal(term, "#1", term)  # it is not clear what is held fixed
        rates = [
            Term("derivative", (inner, _explicit(part, inputs, names), ONE), term.name)
            for part in (body, variable)
        ]
        return placed(term, "div", *rates)
    kept = term.args[: term.op in ("call", "index")]
    return term.with_args((*kept, *[_explicit(arg, inputs, names) for arg in term.args[len(kept) :]]))
