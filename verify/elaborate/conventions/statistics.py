"""What statistics means by a letter with random variables below it, as in σ_X and F_X(x)."""

from __future__ import annotations

from collections.abc import Sequence

from verify.core.terms import Term, fn, mul, node, sym

_P = sym("P")


def moment_of(letter: str, variables: Sequence[Term]) -> Term | None:
    match letter, len(variables):
        case r"\mu", 1:
            return node("expect", *variables)
        case r"\sigma", 1:
            return fn("sqrt", node("var", *variables))
        case r"\sigma" | r"\Sigma", 2:
            return node("cov", *variables)
        case r"\rho", 2:
            return node("corr", *variables)
    return None


def function_of(letter: str, variable: Term, at: Term) -> Term | None:
    match letter:
        case "f":
            return node("prob", _P, node("eq", variable, at))
        case "F":
            return node("prob", _P, node("le", variable, at))
        case "M":
            return node("expect", fn("exp", mul(at, variable)))
        case "G":
            return node("expect", node("pow", at, variable))
    return None
