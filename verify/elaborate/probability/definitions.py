"""Variances, entropies and divergences, written out as expectations."""

from __future__ import annotations

import re

from verify.core.terms import RELATIONS, Term, fn, mul, neg, node, sub, sym, walk
from verify.latex.vocabulary import SLOT
from verify.letters import MEASURES

MOMENTS = frozenset({"expect", "var", "cov", "corr"})
INFORMATION = frozenset({"entropy", "kl", "mutual_information"})
INDEXED = frozenset({"index", "member", "entry"})  # the last two come from spelling out arrays

JOINT_MEASURE = "p"  # the measure that has a joint distribution of all variables

_P = sym(JOINT_MEASURE)


def items(term: Term) -> tuple[Term, ...]:
    """The members of a list, however it is nested or divided by bars."""
    if term.op in ("tuple", "given"):
        return tuple([item for part in term.args for item in items(part)])
    return (term,)


def split(term: Term) -> tuple[Term, tuple[Term, ...]]:
    """What stands before the bar, and the conditions after it."""
    return (term.args[0], items(term.args[1])) if term.op == "given" else (term, ())


def given(term: Term, conditions: tuple[Term, ...]) -> Term:
    return node("given", term, listed(conditions)) if conditions else term


def listed(terms: tuple[Term, ...]) -> Term:
    return terms[0] if len(terms) == 1 else Term("tuple", terms)


def root(term: Term) -> Term:
    """The symbol of which `term` is an entry."""
    return root(term.args[0]) if term.op in INDEXED else term


def letter(term: Term) -> str:
    """A symbol's name without its font and subscripts."""
    name = root(term).name.partition("_")[0]
    return name[name.index("{") + 1 : -1] if name.startswith(r"\math") and name.endswith("}") else name


def subscripts(term: Term) -> tuple[Term, ...]:
    """All that is written below a symbol, whether it was read as a label or as an index."""
    indices = iter(term.args[1:] if term.op in INDEXED else ())
    labels = re.findall(r"\\[a-zA-Z]+\{.*?\}|\\[a-zA-Z]+|[a-zA-Z]", root(term).name.partition("_")[2])
    return (*[next(indices, sym(label)) if label == SLOT else sym(label) for label in labels], *indices)


def is_measure(term: Term) -> bool:
    """`P`, `q_1` or `p(x)`, where a variable could also stand."""
    return term.op in ("prob", "density", "distribution") or letter(term) in MEASURES


def measure_name(head: Term) -> str:
    """P, Pr, f and p are one measure, and Q and q another."""
    return JOINT_MEASURE if letter(head) in ("Pr", "Prob", "f") else letter(head).lower()


def unfold(term: Term, point: Term, base: Term | None = None) -> Term:
    """One operator by its definition. A bare measure is one of `point`; `base` is that of logarithms."""

    def log(argument: Term) -> Term:
        return fn("log", argument) if base is None else fn("log", argument, base)

    def mean(body: Term, measure: Term) -> Term:
        return node("expect", body, node("sim", point, measure) if measure.op == "distribution" else measure)

    def density(measure: Term) -> Term:
        if measure.op == "distribution":
            return node("density", measure, point)
        applied = any(part.op in ("prob", "density") for part in walk(measure))
        return measure if applied else node("prob", measure, point)

    match term.op, term.args:
        case "var", (operand, *subscript):
            return _covariance(split(operand)[0], operand, *subscript)
        case "cov", (first, *rest):
            measures = [Term("sym", (), term.name)] if term.name else []
            return _covariance(split(first)[0], rest[0] if rest else first, *measures)
        case "corr", (first, second):
            spreads = mul(node("var", given(first, split(second)[1])), node("var", second))
            return node("div", Term("cov", term.args, term.name), fn("sqrt", spreads))
        case "kl", (first, second):
            ratio = node("div", density(first), density(second))
            return mean(log(ratio), first if first.op == "distribution" else density(first))
        case "entropy", (first, *rest) if is_measure(first):
            surprise = neg(log(density(rest[0] if rest else first)))
            return mean(surprise, first if first.op == "distribution" else density(first))
        case "entropy", operands:
            surprise = neg(log(Term("prob", (_P, listed(operands)), term.name or "entropy")))
            # H(Y | X) averages over X, and H(Y | X = x) does not.
            return node(
                "expect", given(surprise, tuple([c for c in split(operands[0])[1] if c.op in RELATIONS]))
            )
        case "mutual_information", (first, second):
            second, conditions = split(second)
            fewer = node("entropy", given(first, conditions))
            return sub(fewer, node("entropy", given(first, (*items(second), *conditions))))
    return term


def _covariance(first: Term, second: Term, *subscript: Term) -> Term:
    second, conditions = split(second)

    def mean(body: Term) -> Term:
        return node("expect", given(body, conditions), *subscript)

    return sub(mean(mul(first, node("turned", second))), mul(mean(first), node("turned", mean(second))))
