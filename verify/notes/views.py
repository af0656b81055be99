"""Rewritings of a step that say what its notation means, or that leave out what need not be evaluated."""

from __future__ import annotations

from verify.core.terms import (
    BINDERS,
    CHANCE,
    INFINITY,
    ONE,
    OPERATORS_IN_A_VARIABLE,
    ZERO,
    Term,
    mul,
    node,
    rewrite,
    substitute,
    sym,
    walk,
)
from verify.latex.formulas import with_dependence
from verify.latex.printer import to_latex
from verify.notes.definitions import key, likeliest_variable, substituted_antiderivative

_LINEAR = frozenset({"integral", "integral_over", "antiderivative", "limit", "sum_over"})
_OPAQUE = CHANCE | {"density", "dots", "order", "prod_over", "max_over", "min_over", "argmax", "argmin"}
_STRUCTURE = frozenset(
    {"given", "tuple", "distribution", "sim", "in", "eq", "ne", "lt", "le", "gt", "ge", "and"}
)
_CONSTANTS_OF_INTEGRATION = frozenset({"C", "c", "D", "K"})


def operators(term: Term) -> set[str]:
    return {part.op for part in walk(term)}


def explicit(relation: Term) -> Term:
    """Write out what authors leave implicit: the arguments of functions, and the meaning of dx."""
    found = operators(relation)
    if "differential" in found:
        relation = _total_differentials(relation)
    if "call" in found:
        calls = [part for part in walk(relation) if part.op == "call" and not _is_recursive(part)]
        relation = _with_arguments(relation, {_unprimed(call.args[0]): call.args[1:] for call in calls[::-1]})
    if found.isdisjoint({"derivative", "prime"}):
        return relation
    # Nobody differentiates x^2 + y^2 in t unless x and y depend on t.
    rates = [
        part.with_args((part.args[0], sym(name), ONE))
        for part in walk(relation)
        if part.op == "derivative" and part.args[0].op == "sym" and part.args[0].name not in part.args[1].free
        for name in sorted(part.args[1].free)
    ]
    return with_dependence([relation, *rates])[0]


def _is_recursive(call: Term) -> bool:
    return any(key(call) in argument.free for argument in call.args[1:])


def _unprimed(term: Term) -> Term:
    return term.args[0] if term.op == "prime" else term


def _with_arguments(term: Term, arguments: dict[Term, tuple[Term, ...]]) -> Term:
    """Beside y(t), a bare y is y(t) too."""
    if _unprimed(term) in arguments:
        return Term("call", (term, *arguments[_unprimed(term)]), "", term.start, term.end)
    if not term.args:
        return term
    if term.op in BINDERS or term.op in OPERATORS_IN_A_VARIABLE:
        arguments = {name: given for name, given in arguments.items() if name != term.args[0]}
    kept = int(term.op in ("call", "index", "prob"))
    return term.with_args((*term.args[:kept], *[_with_arguments(arg, arguments) for arg in term.args[kept:]]))


def _total_differentials(relation: Term) -> Term:
    """d(x^2) as 2x dx, with dx a symbol of its own."""

    def expand(term: Term) -> Term:
        if term.op != "differential":
            return term
        (body,) = term.args
        name = likeliest_variable(body.free)
        if body.op == "sym" or name is None:
            return sym(to_latex(term))
        return mul(Term("derivative", (sym(name), body, ONE), "d"), expand(node("differential", sym(name))))

    return rewrite(relation, expand)


def has_constant_of_integration(side: Term) -> bool:
    return side.op == "add" and side.args[-1].op != "call" and key(side.args[-1]) in _CONSTANTS_OF_INTEGRATION


def differentiated(relation: Term) -> Term | None:
    """Antiderivatives are equal if their derivatives are. None if there is no one variable to take them in."""
    if bar := next((part for part in walk(relation) if _substitutes_into_antiderivative(part, relation)), None):
        relation = _substituted(relation, bar.args[0], bar.args[2])
    variables = {part.args[0].name for part in walk(relation) if part.op == "antiderivative"}
    if len(variables) > 1:
        return None
    name = likeliest_variable(frozenset(variables or relation.free - _CONSTANTS_OF_INTEGRATION))
    if name is None:
        return None
    slopes = relation.with_args(tuple([_slope(side, sym(name)) for side in relation.args]))
    return None if "antiderivative" in operators(slopes) else slopes


def _substitutes_into_antiderivative(term: Term, relation: Term) -> bool:
    return term.op == "at" and any(
        part.op == "antiderivative" and part.args[0] == term.args[0] for part in walk(relation)
    )


def _substituted(relation: Term, variable: Term, value: Term) -> Term:
    """Authors write the bar of `|_{u = g(x)}` on some rows and mean it on all."""

    def carry(part: Term) -> Term:
        if part.op == "antiderivative" and part.args[0] == variable:
            return substituted_antiderivative(part, value) or part
        return part.args[1] if part.op == "at" and part.args[::2] == (variable, value) else part

    return substitute(rewrite(relation, carry), {variable.name: value})


def rounded(relation: Term) -> Term | None:
    """An equals sign between decimals is often an approximation."""
    if not any(part.op == "num" and "." in part.name for part in walk(relation)):
        return None
    return Term("approx", relation.args, "", relation.start, relation.end)


def _slope(term: Term, variable: Term) -> Term:
    if term.op == "antiderivative":
        return term.args[1]
    if "antiderivative" in operators(term):
        varying = [arg for arg in term.args if variable.name in arg.free]
        if term.op in ("add", "neg"):
            return term.with_args(tuple([_slope(arg, variable) for arg in term.args]))
        if len(varying) == 1 and (term.op == "mul" or (term.op == "div" and varying[0] is term.args[0])):
            return term.with_args(tuple([_slope(a, variable) if a is varying[0] else a for a in term.args]))
    return Term("derivative", (variable, term, ONE), "d") if variable.name in term.free else ZERO


def as_definite(relation: Term) -> Term:
    """An integral without limits, read as one over the whole range."""
    return rewrite(
        relation,
        lambda term: (
            Term("integral_over", term.args, "", term.start, term.end)
            if term.op == "antiderivative"
            else term
        ),
    )


def formal(relation: Term) -> Term | None:
    """The step with its integrals, series, limits and probabilities unevaluated; None if it has none.

    All that is kept of an integral is that it is linear: it becomes a weight times its integrand at one point.
    All that is kept of the rest is that equal arguments give equal values. What holds for every weight, point
    and function holds for the real operators too.
    """
    if not any(_is_linear(part) or part.op in _OPAQUE for part in walk(relation)):
        return None
    names: dict[object, str] = {}
    return relation.with_args(tuple([_formal(side, names, True, frozenset(), 0) for side in relation.args]))


def _is_linear(term: Term) -> bool:
    return term.op in _LINEAR or (term.op == "sum" and INFINITY in walk(term.args[3]))


def _formal(term: Term, names: dict[object, str], linear: bool, varying: frozenset[str], depth: int) -> Term:
    """`linear`: the side depends linearly on this term. `varying`: the variables of the operators around it."""
    if not term.args and term.op != "dots":
        return term
    if _is_linear(term) or (term.op in _OPAQUE and term.op in BINDERS):
        return _formal_binder(term, names, linear and _is_linear(term), varying, depth)
    if term.op in _OPAQUE:
        operands: list[Term] = []
        shape = _shape(term, operands)
        if all(operand.op == "sym" for operand in operands) and varying.isdisjoint(term.free):
            return sym(to_latex(term))
        name = names.setdefault(
            shape, rf"\Phi_{{\mathrm{{{chr(97 + len(names) % 26) * (1 + len(names) // 26)}}}}}"
        )
        return node("call", sym(name), *[_formal(arg, names, False, varying, depth) for arg in operands])
    if term.op in BINDERS or term.op in OPERATORS_IN_A_VARIABLE:
        varying = varying | term.args[0].free
    carriers = [arg for arg in term.args if any(_is_linear(part) for part in walk(arg))] if linear else []
    if term.op in ("mul", "div", "sum"):
        linear = len(carriers) == 1 and (term.op == "mul" or carriers[0] is term.args[term.op == "sum"])
    elif term.op not in ("add", "neg"):
        linear = False
    return term.with_args(tuple([_formal(arg, names, linear, varying, depth) for arg in term.args]))


def _formal_binder(
    term: Term, names: dict[object, str], linear: bool, varying: frozenset[str], depth: int
) -> Term:
    variable, body, *limits = term.args
    if variable.op != "sym":
        return sym(to_latex(term)) if varying.isdisjoint(term.free) else term
    own = variable if term.op == "antiderivative" else None
    operator = (term.op, term.name, own, tuple(limits), depth)
    number = names.setdefault(operator, str(len(names) + 1))
    point = sym(rf"\xi_{{\mathrm{{{number}}}}}")
    moving = sorted(varying & frozenset().union(*[part.free for part in (*limits, *filter(None, [own]))]))
    body = _formal(substitute(body, {variable.name: point}), names, linear and not moving, varying, depth + 1)
    if linear and not moving:
        return mul(sym(rf"\omega_{{\mathrm{{{number}}}}}"), body)
    return node("call", sym(rf"\Phi_{{\mathrm{{{number}}}}}"), body, *map(sym, moving))


def _shape(term: Term, operands: list[Term]) -> object:
    """The notation around a term's operands, which are appended to the list."""
    shapes: list[object] = []
    for position, arg in enumerate(term.args):
        if (term.op == "prob" and position == 0) or (term.op in ("expect", "var") and position == 1):
            shapes.append(arg)
        elif arg.op in _STRUCTURE:
            shapes.append(_shape(arg, operands))
        else:
            operands.append(arg)
            shapes.append(None)
    return term.op, term.name, tuple(shapes)


def with_unknowns(relation: Term) -> Term | None:
    """Each value of an unknown function as a plain unknown, which an equation can be solved for."""

    def unknown(term: Term, bound: frozenset[str]) -> Term:
        if term.op in ("call", "derivative", "at", "antiderivative", *_OPAQUE) and bound.isdisjoint(
            term.free
        ):
            if term.op == "call" or not term.free.isdisjoint(functions) or term.op in _OPAQUE:
                return sym(to_latex(term))
        if term.op in BINDERS or term.op in OPERATORS_IN_A_VARIABLE:
            bound |= term.args[0].free
        return term.with_args(tuple([unknown(arg, bound) for arg in term.args])) if term.args else term

    functions = {key(part) for part in walk(relation) if part.op == "call"}
    return unknown(relation, frozenset())
