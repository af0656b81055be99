"""What an undefined macro might be, besides a number.

A page's `\\foo` is modelled as a symbol, and `\\foo{x}` as a function. But it might act on the factors after
it, as `\\d` does in `\\frac{\\d y}{\\d x}`; it might hide a variable that is summed or differentiated; and
its values might be vectors. `at_their_worst` builds all of that into a relation, so that what still holds
does so whatever the macro is. A macro that stands for a bracket, or for a sum without one, is not modelled.
"""

from __future__ import annotations

from collections.abc import Set

from verify.core.terms import BINDERS, OPERATORS_IN_A_VARIABLE, Term, mul, node, sym, walk

_DECORATIONS = ("pow", "index", "transpose", "adjoint")


def at_their_worst(relation: Term, macros: Set[str]) -> Term:
    """The relation with an unknown function wherever a macro might be more than a constant."""
    prefixes, infixes = macros - _values(relation), macros - _outermost(relation)
    numbers: dict[object, int] = {}

    def unknown(key: object, *arguments: Term) -> Term:
        number = numbers.setdefault((key, len(arguments)), len(numbers))
        return node("call", sym(rf"\Psi_{{\mathrm{{m{number}}}}}"), *arguments)

    def worst(term: Term, bound: tuple[Term, ...]) -> Term:
        if term.op == "sym":
            return unknown(term, *bound) if term.name in macros and bound else term
        if term.op in ("call", "index") and term.args[0].name in macros:
            return unknown((term.op, term.args[0]), *[worst(arg, bound) for arg in term.args[1:]], *bound)
        if (term.op in BINDERS or term.op in OPERATORS_IN_A_VARIABLE) and term.args[0].op == "sym":
            variable, body, *limits = term.args
            inner = worst(body, tuple(dict.fromkeys((*bound, variable))))
            return term.with_args((variable, inner, *[worst(limit, bound) for limit in limits]))
        if term.op != "mul":
            return term.with_args(tuple([worst(arg, bound) for arg in term.args])) if term.args else term
        factors: list[Term] = []
        for factor in reversed(term.args):
            if factors and _base(factor).name in prefixes:
                factors = [unknown(factor, factors[0], mul(*factors), *bound)]  # however far it reaches
            elif factors and _base(factor).op == "call" and _base(factor).args[0].name in macros:
                factors = [unknown(term.name, worst(factor, bound), mul(*factors))]
            else:
                factors.insert(0, worst(factor, bound))
        if any(_base(factor).name in infixes for factor in term.args[1:-1]):
            return unknown("infix", worst(term.args[0], bound), mul(*factors))
        return factors[0] if len(factors) == 1 else term.with_args(tuple(factors))

    return worst(relation, ())


def _base(factor: Term) -> Term:
    while factor.op in _DECORATIONS:
        factor = factor.args[0]
    return factor


def _values(relation: Term) -> set[str]:
    """The names that somewhere have nothing to act on. One alone over a bar may be the d of d/dx."""
    last: list[Term] = []
    for part in walk(relation):
        if part.op in ("mul", "div"):
            last.append(part.args[-1])
        elif part.op not in ("call", *_DECORATIONS):
            last += part.args
    return {_base(term).name for term in last}


def _outermost(relation: Term) -> set[str]:
    """The names that somewhere open or close a product, or stand in none: those join no two operands."""
    return {
        _base(arg).name
        for part in walk(relation)
        if part.op not in _DECORATIONS
        for arg in ((part.args[0], part.args[-1]) if part.op == "mul" else part.args)
    }
