"""Scalar algebra in which each trace, moment or sum is replaced by a symbol of its own."""

from __future__ import annotations

from collections.abc import Iterable

from verify.core.claims import Claim
from verify.core.terms import Term, sym
from verify.symbolic.algebra.rational import prove_rational

ARITHMETIC = frozenset({"add", "mul", "neg", "div", "pow", "fn"})


def follows_by_algebra(equation: Term, hypotheses: Iterable[Term]) -> bool:
    """True if the equation follows even when every part that is not arithmetic is an unrelated symbol."""
    names: dict[Term, Term] = {}

    def named(term: Term) -> Term:
        if not term.args:
            return term
        if term.op in ARITHMETIC or term.op == "eq":
            return term.with_args(tuple(map(named, term.args)))
        return names.setdefault(term, sym(f"#{len(names)}#"))

    return prove_rational(Claim(named(equation), tuple(map(named, hypotheses)))) is not None
