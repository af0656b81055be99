"""Letters that stand for functions without saying so: the `y` of `dy/dx` and of `y'`."""

from __future__ import annotations

from collections.abc import Sequence

from verify.core.terms import ONE, Term, add, mul, node, rewrite, sym, walk
from verify.latex.syntax.lexemes import NESTING_LIMIT
from verify.latex.syntax.trees import fault, formal, moved, placed

_CONSTANTS = frozenset("abcknC")  # in `\frac{d}{dx} c`
Inputs = dict[str, dict[Term, None]]  # the variables of each letter, in order


def with_dependence(terms: Sequence[Term]) -> Sequence[Term]:
    """The terms with `y` as `y(x)` throughout, if they speak of `dy/dx` or of `y'`."""
    inputs = _inputs([part for term in terms for part in walk(term) if part.op in ("derivative", "prime")])
    return [_explicit(term, inputs, frozenset(inputs)) for term in terms] if inputs else terms


def with_total_differentials(term: Term) -> Term:
    """The term with each `dx` as a variable of its own, and with `d(xy)` worked out from those."""
    variables = {
        part.args[0]: None for part in walk(term) if part.op == "differential" and part.args[0].op == "sym"
    }

    def rule(part: Term) -> Term:
        if part.op != "differential" or part.args[0].free.isdisjoint([x.name for x in variables]):
            return part
        body = part.args[0]
        if body in variables:
            return placed(part, "sym", name=rf"\mathrm{{d}}{body.name}")
        rates = [
            (Term("derivative", (x, body, ONE), "partial"), rule(node("differential", x))) for x in variables
        ]
        return moved(add(*[mul(*pair) for pair in rates]), part)

    return rewrite(term, rule) if variables else term


def _inputs(derivatives: Sequence[Term]) -> Inputs:
    inputs: Inputs = {}
    variables = [part.args[0] for part in derivatives if part.op == "derivative"]
    for part in derivatives:
        variable, body = part.args[:2]
        while body.op == "derivative":
            body = body.args[1]
        is_constant = variable.name == "x" and body.name in _CONSTANTS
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
    head = term.args[0] if term.op == "prime" else term
    if head.op == "sym":
        if head.name not in names:
            return term
        return placed(
            term, "call", term, *[_explicit(x, inputs, names - {head.name}) for x in inputs[head.name]]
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
