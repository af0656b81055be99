"""The letter d: differentials, and the fractions that are derivatives."""

from __future__ import annotations

from collections.abc import Sequence

from verify.core.terms import Term
from verify.latex.meaning.context import Context
from verify.latex.meaning.survey import D_LETTERS
from verify.latex.syntax.trees import (
    EMPTY,
    content,
    core,
    is_argument_list,
    is_bracket,
    is_operator,
    is_sign,
    item_at,
    items_of,
    joined,
    placed,
    scripts,
    symbol_name,
    trimmed,
    without_superscript,
)
from verify.latex.syntax.words import is_upright
from verify.latex.vocabulary import INTEGRALS

_KINDS = {
    **dict.fromkeys(D_LETTERS, "d"),
    "partial": "partial",
    "D": "D",
    r"\mathrm{D}": "D",
    r"\delta": r"\delta",
}


def differential(
    context: Context, items: Sequence[Term], place: int, in_integral: bool
) -> tuple[Term, int] | None:
    """The differential that starts with the d at `place`, if it is one, and how many items it takes."""
    d, sub, order = scripts(items[place])
    operand, after = items[place + 1], item_at(items, place + 2)
    is_symbol = symbol_name(core(operand)) not in ("", *D_LETTERS)
    is_function = (
        core(operand).op == "operator" and after is not EMPTY and not is_operator(operand, INTEGRALS)
    )
    is_norm = core(operand).name == "‖‖"
    if d.op != "sym" or sub is not EMPTY or not (is_symbol or is_bracket(operand) or is_function or is_norm):
        return None
    if d.name == "d" and not _is_differential(context, items, place, in_integral):
        return None
    is_call = is_symbol and in_integral and is_bracket(after) and is_argument_list(content(after))
    length = 3 if is_function or is_call else 2
    operand = joined(items[place + 1 : place + length])
    if scripts(operand)[2].op == "num" and not (in_integral or is_norm):
        inner = Term("differential", (without_superscript(operand),), "", d.start, operand.end)
        return Term("script", (inner, EMPTY, operand.args[2]), "", d.start, operand.end), length
    if order is not EMPTY and not in_integral:
        return None
    return Term("differential", (operand,), "" if order is EMPTY else "volume", d.start, operand.end), length


def _is_differential(context: Context, items: Sequence[Term], place: int, in_integral: bool) -> bool:
    before, after = item_at(items, place - 1), item_at(items, place + 2)
    # A `d` and a symbol at either end of an integrand, or set apart in it, close it whatever else `d` is.
    if in_integral and (
        after.name in ("d", "space")
        or after is EMPTY
        or is_sign(before, "space")
        or is_operator(before, INTEGRALS)
    ):
        return True
    survey = context.survey
    if items[place].op == "script" or "d" in survey.lone or (context.is_value("d") and not in_integral):
        return False
    return context.decide(in_integral or survey.touching_d, "d is a differential", close=not in_integral)


def _kind(item: Term) -> str:
    base, sub, _ = scripts(item)
    return _KINDS.get(base.name, "") if sub is EMPTY and base.op in ("sym", "operator") else ""


def as_derivative(context: Context, fraction: Term) -> Term | None:
    """`\\frac{d^2 y}{dx^2}` as the node `ratio(order, top, variables…)`, whose name is the kind of d.

    `top` is empty where the derivative is an operator.
    """
    top, bottom = fraction.args
    d, *rest = items_of(top)
    if not (kind := _kind(d)):
        return None
    base, _, power = scripts(bottom)
    below = items_of(bottom)
    if base.op == "group" and len(items_of(content(base))) == 2 and power is not EMPTY:
        # `{dz}^m` and `(dz)^m`
        first, variable = content(base).args
        below = (first, Term("script", (variable, EMPTY, power), "", variable.start, bottom.end))
    variables: list[list[Term]] = []
    for item in below:
        if _kind(item) == kind:
            # `\partial^2 x` is a common slip for `\partial x^2`.
            variables.append([scripts(item)[2]] if item.op == "script" else [])
        elif not variables:
            return None
        elif not is_sign(item, "space"):
            variables[-1].append(content(item) if item.op == "group" and item.name == "{}" else item)
    if not all(parts and parts[-1].op != "sign" and parts[0] is not EMPTY for parts in variables):
        return None
    if (
        core(d).op == "sym"
        and not is_upright(core(d).name)
        and not _looks_like_derivative(context, kind, variables)
    ):
        return None
    operand = joined(rest) if (rest := list(trimmed(rest))) else EMPTY
    return placed(fraction, "ratio", scripts(d)[2], operand, *map(joined, variables), name=kind)


def _looks_like_derivative(context: Context, kind: str, variables: list[list[Term]]) -> bool:
    """An italic d, D or δ may be a mere factor above and below the bar."""
    if any(len(parts) > 2 or parts[-1].op == "num" for parts in variables):
        return False
    name = core(variables[0][-1]).name
    if kind == "d":
        is_factor = name in ("a", "b", "c") and "d" in context.survey.lone
        return not is_factor and not (context.notation.strict and context.is_value("d"))
    return name == "t" if kind == "D" else not context.notation.strict
