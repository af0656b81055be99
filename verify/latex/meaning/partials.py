"""Derivatives at a point: `f_x(a, b)`, `\\frac{\\partial f}{\\partial u}(1, 2)`, `\\sin'(z)`."""

from __future__ import annotations

from collections.abc import Sequence

from verify.core.terms import ONE, Term, fresh, node
from verify.latex.meaning.context import Context
from verify.latex.syntax.trees import (
    items_of,
    placed,
)

# Unless the text says otherwise, these are a function's first, second and third variables.
_USUAL_PARAMETERS = (("x", "y", "z"), ("u", "v", "w"), (r"\xi", r"\eta", r"\zeta"), ("r", r"\theta"))
Orders = Sequence[tuple[Term, Term]]  # each variable with its order, the innermost first


def slot_of(context: Context, function: Term, variable: Term, values: tuple[Term, ...]) -> int | None:
    """Which of the arguments a variable stands for."""
    heads = tuple([value.args[0] if value.op in ("call", "index") else value for value in values])
    if variable in heads:
        return heads.index(variable)
    if variable.op == "num":
        return int(variable.name) - 1 if variable.name in map(str, range(1, len(values) + 1)) else None
    stated = context.survey.parameters.get(function.name) or dict(context.notation.parameters).get(
        function.name, ()
    )
    for names in (stated if len(stated) == len(values) else (), *_USUAL_PARAMETERS):
        if variable.op == "sym" and variable.name in names[: len(values)]:
            return names.index(variable.name)
    return None


def partial_at(function: Term, slots: Sequence[tuple[int, Term]], values: tuple[Term, ...]) -> Term:
    """The derivative in these arguments, each to its order, at the point `values`."""
    variables = list(values)
    for slot, _ in slots:
        is_alone = sum(values[slot].free <= value.free for value in values) == 1
        if variables[slot] is values[slot] and not (values[slot].op == "sym" and is_alone):
            variables[slot] = fresh("xyz"[slot % 3], node("tuple", function, *variables, *values).free)
    term = node("call", function, *variables)
    for slot, order in slots:
        term = Term("derivative", (variables[slot], term, order), "partial")
    for variable, value in zip(variables, values, strict=True):
        term = term if variable is value else node("at", variable, term, value)
    return term


def subscript_derivative(
    context: Context, function: Term, sub: Term, values: tuple[Term, ...]
) -> Term | None:
    """`f_x(x, y)`, `f_{xy}(a, b)` and `f_{12}(a, b)`."""
    if len(values) < 2 or len(sub.name) > 3:
        return None
    variables = [placed(sub, "num", name=digit) for digit in sub.name] if sub.op == "num" else items_of(sub)
    slots = [slot_of(context, function, variable, values) for variable in variables]
    if None in slots:
        return None
    is_known = function.name in context.survey.called or function.name in context.notation.functions
    likely = not context.notation.chance and (sub.op != "num" or is_known or len(slots) > 1)
    if not context.decide(likely, f"a subscript on {function.name} is a partial derivative"):
        return None
    return partial_at(function, [(slot or 0, ONE) for slot in slots], values)


def derivative_at(body: Term, variable: Term, order: Term, point: Term) -> Term:
    derivative = Term("derivative", (variable, body, order), "d")
    return derivative if point == variable else node("at", variable, derivative, point)


def stand_in(point: Term, others: Term) -> Term:
    """A variable for an argument: the argument itself, if that is a symbol of its own."""
    return (
        point if point.op == "sym" and point.name not in others.free else fresh("x", others.free | point.free)
    )


def differentiated(value: Term, order: Term) -> Term:
    """`\\sin'(z)` or `\\psi^{(m)}(z)`: a known function's derivative in its last argument."""
    *parameters, point = value.args
    if value.name == "digamma":
        return Term("fn", (order, point), "polygamma")
    variable = stand_in(point, node("tuple", *parameters, order))
    return derivative_at(value.with_args((*parameters, variable)), variable, order, point)
