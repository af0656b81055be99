"""Subscripts: which of their parts pick an entry, and which are labels that belong to the name."""

from __future__ import annotations

from collections.abc import Sequence

from verify.core.terms import Term
from verify.latex.meaning.context import Context
from verify.latex.syntax.trees import (
    EMPTY,
    core,
    is_sign,
    items_of,
    placed,
    subscript_end,
    symbol_name,
)
from verify.latex.syntax.words import is_upright, plain, upright
from verify.latex.vocabulary import SLOT
from verify.letters import SUBSCRIPTS

Part = Term | str  # an index, or a label as LaTeX


def pattern(parts: Sequence[Part]) -> str:
    listed = ",".join([part if isinstance(part, str) else SLOT for part in parts])
    return listed.replace("(,", "(").replace(",)", ")")


def indices(parts: Sequence[Part]) -> list[Term]:
    return [part for part in parts if isinstance(part, Term)]


def subscripted(context: Context, base: Term, sub: Term, label: str = "") -> Term:
    """A symbol with its subscript, and with a label that goes after that."""
    parts = subscripts(context, base.name, sub) if sub is not EMPTY else []
    picks = indices(parts)
    name = base.name + (f"_{{{pattern(parts)}}}" if len(picks) < len(parts) else "") + label
    if not picks:
        return Term("sym", (), name, base.start, subscript_end(base, sub))
    return Term("index", (placed(base, "sym", name=name), *picks), "", base.start, subscript_end(base, sub))


def subscripts(context: Context, name: str, sub: Term, wanted: int = 0) -> list[Part]:
    """The parts of the subscript of `name`. `wanted` is how many there should be, if that is known."""
    if sub.op == "label":
        return [
            part if part.op == "num" or is_index(context, part) else part.name
            for part in sub.args
            if part.op != ","
        ]
    if sub.op in ("list", "given", "setminus"):
        first, *rest = [subscripts(context, name, member, 1) for member in sub.args]
        sign = {"list": [], "given": [sub.name or "|"], "setminus": [r"\setminus"]}[sub.op]
        return [*first, *sign, *[part for parts in rest for part in parts]]
    if sub.op == "group" and sub.name == "()" and sub.args[0] is not EMPTY:
        inside = subscripts(context, name, sub.args[0], 1)
        return inside if len(inside) == wanted == 2 else ["(", *inside, ")"]
    if sub.op == "num" and wanted != 1 and _is_pair_of_digits(context, name, sub.name, wanted):
        return [_digit(sub, 0), _digit(sub, 1)]
    items = [item for item in items_of(sub) if not is_sign(item, "space")]
    if all(symbol_name(core(item)) or item.op in ("num", "operator") for item in items):
        if _is_label(context, items):
            return [_label(items)]
        if len(items) > 1 and wanted != 1 and (wanted or not _is_multiple(context, name, items)):
            return [part for item in items for part in subscripts(context, name, item, 1)]
    return [sub if sub.op == "sym" else context.read(sub)]


def _digit(number: Term, place: int) -> Term:
    start = number.start + place if number.end - number.start == 2 else -1
    return Term("num", (), number.name[place], start, start + (start >= 0))


def is_index(context: Context, term: Term) -> bool:
    name = term.name
    return term.op == "sym" and (
        name in SUBSCRIPTS or name in context.notation.indices or name in context.survey.bound
    )


def _is_label(context: Context, items: list[Term]) -> bool:
    if any(item.op in ("script", "postfix") for item in items):
        return False
    picks = [is_index(context, item) for item in items if item.op != "num"]
    return not all(picks) if len(picks) > 2 else bool(picks) and not any(picks)


def _label(items: list[Term]) -> str:
    names = [symbol_name(item) or item.name for item in items]
    is_greek = any(name[0] == "\\" and not is_upright(name) for name in names)
    if is_greek or (len(items) <= 2 and all(len(name) == 1 or name.isdigit() for name in names)):
        return (" " if is_greek else "").join(names)
    word = "".join(map(plain, names))
    return word if len(word) == 1 else upright(word)


def _is_pair_of_digits(context: Context, name: str, digits: str, wanted: int) -> bool:
    if len(digits) != 2 or not digits.isdigit():
        return False
    if wanted or name in context.notation.matrices or name in context.survey.paired or digits[0] == "0":
        return True
    if digits[1] == "0" or max(digits) > "4":
        return False
    likely = name not in context.survey.single
    return context.decide(likely, f"{name} has two subscripts", f"{name} has one subscript")


def _is_multiple(context: Context, name: str, items: list[Term]) -> bool:
    """Whether `a_{2n}` is entry 2n, and not entry (2, n)."""
    if (
        any(item.op == "num" for item in items[1:])
        or items[0].name == "1"
        or name in context.notation.matrices
    ):
        return False
    survey = context.survey
    is_row_or_column = not {"i", "j"}.isdisjoint([item.name for item in items])
    if items[0].op == "num":
        likely = name not in survey.paired and (name in survey.single or not is_row_or_column)
    elif name in survey.single and not is_row_or_column:
        likely = context.notation.strict
    else:
        return False
    return context.decide(likely, f"the subscript of {name} is a product", f"{name} has two subscripts", True)
