"""Functions that are written as words, with their scripts: `\\log_2`, `\\sin^2`, `\\tan^{-1}`."""

from __future__ import annotations

from verify.core.notations import CURL, DIVERGENCE, GRADIENT
from verify.core.terms import TWO, Term, const, free_in, node, num, operators, sym, walk
from verify.functions import BY_WORD
from verify.latex.meaning.context import Context
from verify.latex.meaning.partials import differentiated
from verify.latex.meaning.powers import may_be_matrix
from verify.latex.meaning.subscripts import subscripted
from verify.latex.syntax.trees import (
    EMPTY,
    fault,
    formal,
    placed,
    primes,
    scripts,
)
from verify.latex.syntax.words import upright
from verify.latex.vocabulary import FORMAL_WORDS, MATRIX_WORDS

LOGARITHMS = frozenset({"log", "ln", "lg", "lb", "ld"})
_OF_FIELDS = {"grad": GRADIENT, "div": DIVERGENCE, "curl": CURL, "rot": CURL}
_SIGNS = {"angle": r"\angle", "#": r"\#", "exists": r"\exists"}


def named_function(context: Context, item: Term, values: tuple[Term, ...], last: Term | None = None) -> Term:
    """`last` is where the arguments end, if that is after the last of them."""
    base, sub, sup = scripts(item)
    word = base.name
    row = BY_WORD.get("log" if word in LOGARITHMS else word)
    may_be_indexed = sub is not EMPTY and word not in LOGARITHMS and not context.notation.strict
    if row is None or (may_be_indexed and not row.subscripts):
        value = _unlisted(context, item, values)
    else:
        values = _with_subscript(context, word, sub, values, row.subscripts)
        if not row.arity[0] <= len(values) <= row.arity[1] or any(
            value.op in ("given", "dots") for value in values
        ):
            value = formal(item, upright(word) + "(#1)", node("tuple", *values))
        elif sup.op == "neg" and sup.args[0].name == "1" and row.inverse and word not in LOGARITHMS:
            context.note(f"{word}^{{-1}} is the inverse function")
            return Term("fn", values, row.inverse)
        elif row.name in ("max", "min") and len(values) == 1 and _is_one_number(context, values[0]):
            value = _extreme(context, item, row.name, values[0])
        else:
            value = Term("fn", values, row.name, item.start, max(item.end, (last or values[-1]).end))
    if value.name == "sinc" and context.decide(False, "sinc x is sin(πx)/(πx)", close=True):
        value = value.with_args((node("mul", const("pi"), *values),))
    is_derivative = sup.op == "group" and sup.name == "()"
    if (primes(item) or is_derivative) and value.op != "fn":
        raise fault(item, f"a derivative of `{word}` is not understood")
    if primes(item):
        value = differentiated(value, num(primes(item)))
    if is_derivative:
        return differentiated(value, context.read(sup))
    return value if sup is EMPTY else node("pow", value, context.read(sup))


def _is_one_number(context: Context, value: Term) -> bool:
    """As opposed to a set or a vector, whose greatest member may be meant."""
    is_named = value.op == "sym" and value.name not in ("f", "g")
    is_listed = not operators(value).isdisjoint(("finite_set", "tuple", "matrix"))
    return bool(value.free) and not (is_named or is_listed or may_be_matrix(context, value))


def _extreme(context: Context, item: Term, word: str, value: Term) -> Term:
    """`\\max f(x)` and `\\max(a_i + b_i)` are over a variable that goes unsaid."""
    parts = walk(value)
    inner = free_in([arg for part in parts if part.op in ("call", "index") for arg in part.args[1:]])
    names = inner or value.free & {"x", "t"}
    if len(names) != 1 or not context.notation.strict:
        return formal(item, rf"\{word} @1", value)
    context.note(f"{word} is over {min(names)}")
    return Term(word + "_over", (sym(min(names)), value), "", item.start, value.end)


def _with_subscript(
    context: Context, word: str, sub: Term, values: tuple[Term, ...], wanted: int
) -> tuple[Term, ...]:
    if word not in LOGARITHMS:
        if sub is not EMPTY and not wanted:
            raise fault(sub, f"`{word}` takes no subscript")
        return values if sub is EMPTY else (context.read(sub), *values)
    if sub is not EMPTY:
        return (*values, context.read(sub))
    if word == "lg" and context.decide(True, "lg is to base 10", "lg is to base 2", True):
        return (*values, num(10))
    if word in ("lg", "lb", "ld"):
        return (*values, TWO)
    if word == "log" and len(values) == 1 and context.notation.log_base:
        return (*values, context.notation.log_base)
    if word == "log" and context.notation.strict:
        context.note("log is the natural logarithm")
    return values


def _unlisted(context: Context, item: Term, values: tuple[Term, ...]) -> Term:
    """A word that has no row in the table of functions."""
    base, sub, _ = scripts(item)
    word = base.name
    if (
        sub is EMPTY
        and word in MATRIX_WORDS
        and (len(values) == 1 + (word == "khatri") or MATRIX_WORDS[word] == "diag")
    ):
        return Term(MATRIX_WORDS[word], values)
    if word == "softmax" and len(values) == 1:
        return node("index", node("softmax", *values), context.read(sub))
    if sub is EMPTY and word == "sqrt" and len(values) == 1:
        return Term("fn", values, word)
    if sub is EMPTY and word in _OF_FIELDS and len(values) == 1:
        return formal(item, _OF_FIELDS[word], *values)
    if word in FORMAL_WORDS or word in _SIGNS or word in MATRIX_WORDS:
        below = () if sub is EMPTY else (context.read(sub),)
        template = _SIGNS.get(word, upright(word)) + "_{#2}" * len(below) + "(#1)"
        return formal(item, template, values[0] if len(values) == 1 else node("tuple", *values), *below)
    named = placed(base, "sym", name=upright(word))
    if named.name not in context.notation.functions:
        context.opaque(named, f"the function `{word}` is not known")
    return node("call", subscripted(context, named, sub), *values)
