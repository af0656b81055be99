"""Units of measure. They are converted where both sides of a relation have some, and else left out."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

from flint import fmpq

from verify.core.terms import ONE, ORDERINGS, RELATIONS, Term, integer_value, mul, rewrite, walk
from verify.latex.meaning.context import Context
from verify.latex.syntax.measures import dimension, unit_size
from verify.latex.syntax.trees import (
    EMPTY,
    core,
    fault,
    is_sign,
    item_at,
    joined,
    placed,
    scripts,
    spanning,
    unsigned,
    without_superscript,
)
from verify.latex.syntax.words import is_upright, is_word, plain

_GREEK = {r"\mu": "u", r"\Omega": "ohm"}
_LONGEST_RUN = 12


def _text(term: Term) -> str | None:
    """A syntax tree as the text of a unit, such as `kg m/s^2`."""
    base, below, above = scripts(term)
    if term.op == "script":
        inner, power = _text(base), unsigned(above)
        is_power = inner and below is EMPTY and power.op == "num" and base.op != "group"
        return f"{inner}^{'-' * (above.op == 'neg')}{power.name}" if is_power else None
    if term.op in ("unit", "operator"):
        return term.name
    if term.op == "sym":
        return _GREEK.get(term.name) or plain(term.name)
    if term.op == "sign":
        return {"space": " ", "cdot": " ", "/": "/"}.get(term.name)
    if term.op == "frac":
        return _spelled((term.args[0], Term("sign", (), "/"), term.args[1]))
    return _spelled(term.args) if term.op == "sequence" or term.name in ("()", "{}") else None


def _spelled(items: Sequence[Term]) -> str | None:
    """Neighbours that touch spell one unit, as in `k\\Omega`."""
    text = ""
    for item in items:
        if (part := _text(item)) is None:
            return None
        text += " " + part if text[-1:].isdigit() and item.op != "sign" else part
    return text


def _is_amount(item: Term) -> bool:
    return item.free <= {r"\pi", "e"} and core(item).op in ("num", "sym", "frac", "sqrt", "root", "group")


def _is_set_apart(item: Term) -> bool:
    return core(item).op == "unit" or core(item).name in ("min", "sec") or any(map(is_upright, item.free))


def _is_quantity(context: Context, items: Sequence[Term]) -> bool:
    """Whether the items are a whole side such as `5m` or `20 m/s`, in a document."""
    if (
        items[0].op != "num"
        or context.notation.strict
        or len(items) < 2
        or (len(items) == 2 and core(items[1]).name != "m")
    ):
        return False
    return context.is_side(items[0], items[-1])


def _unit(context: Context, items: Sequence[Term], place: int) -> tuple[str, int] | None:
    """The size of the unit that starts at `place` (or its name, if that is unknown), and where it ends."""
    item, is_spaced = items[place], is_sign(items[place - 1], "space")
    amount = item_at(items, place - 1 - is_spaced)
    is_long = core(item).op == "unit" or (is_spaced and is_word(core(item).name))
    if not (_is_amount(amount) or is_long) or item.op == "sign":
        return None
    for stop in range(min(len(items), place + _LONGEST_RUN), place, -1):
        run, following = items[place:stop], item_at(items, stop)
        is_whole = following.op in ("empty", "sign") and run[-1].op != "sign"
        may_be_italic = (
            (is_spaced or not context.notation.strict) and amount.op == "num" and following is EMPTY
        )
        if is_whole and (size := _size_of(context, run, may_be_italic)):
            return str(size), stop
    nouns = "[a-z]+s" if context.notation.strict else "[a-z]+s|[a-z]+( [a-z.]+)+"
    is_noun = is_spaced and is_long and re.fullmatch(nouns, plain(item.name)) and place + 1 == len(items)
    if core(item).op == "unit" or (is_noun and _is_amount(amount)):
        return f"unknown {core(item).name}", place + 1
    return None


def _size_of(context: Context, run: Sequence[Term], may_be_italic: bool) -> fmpq | None:
    """Upright letters are a unit unless they also start a term. Italic ones must occur nowhere else."""
    names = joined(run).free
    is_upright_run = _is_set_apart(run[-1]) and all(is_upright(name) or name in _GREEK for name in names)
    text = _spelled(run) or "" if is_upright_run or may_be_italic else ""
    size = unit_size(text) if text else None
    if size is None or (is_upright_run and names.isdisjoint(context.survey.leading)):
        return size
    if not context.occurs_only_in(run, names):
        return None
    # `mg` is a weight more often than it is a milligram.
    likely = is_upright_run or re.fullmatch(
        r"([ck]?m|ft|mi|rad)/(s|h|sec|min|hr)(\^2)?|[cm]m(\^[23])?|kg|k?ohm", text
    )
    return size if context.decide(bool(likely), "letters after a number are its unit") else None


def measured(context: Context, items: list[Term]) -> list[Term]:
    """The items with each run of units made one item."""
    if not any(item.op in ("sign", "unit") or _is_set_apart(item) for item in items[1:]) and not _is_quantity(
        context, items
    ):
        return items
    result, place = items[:1], 1
    while place < len(items):
        item, last = items[place], len(result) - 1 - is_sign(result[-1], "space")
        found: tuple[str, int] | None
        if scripts(result[last])[2].name == r"\circ" and plain(item.name) in ("C", "F"):
            result[last], found = without_superscript(result[last]), (f"°{plain(item.name)}", place + 1)
        elif not (found := _unit(context, items, place)):
            result.append(item)
            place += 1
            continue
        context.has_units = True
        name, place = found
        result[last + 1 :] = [spanning("read", (Term("unit", (), name, item.start, items[place - 1].end),))]
    return result


def _is_sized(unit: Term) -> bool:
    return unit.name.replace("/", "").isdecimal() and unit.name.isascii()


def _size(unit: Term) -> fmpq:
    if not _is_sized(unit):
        raise fault(unit, "the size of this unit is not known")
    return fmpq(unit.name)


def _number(size: fmpq) -> Term:
    top, bottom = [Term("num", (), str(part)) for part in (size.p, size.q)]
    return top if bottom == ONE else Term("div", (top, bottom))


def _converted(part: Term) -> Term:
    return _number(_size(part)) if part.op == "unit" else part


def _dimension(term: Term) -> fmpq:
    if term.op == "unit":
        return dimension(_size(term))
    first, *rest = [_dimension(arg) for arg in term.args] or [fmpq(1)]
    if term.op == "pow" and abs(exponent := integer_value(term.args[1]) or 1) < _LONGEST_RUN:
        return first**exponent
    return first / rest[0] if term.op == "div" else math.prod(rest if term.op == "mul" else (), start=first)


def _left_out(part: Term) -> Term:
    if not any(arg.op == "unit" for arg in part.args):
        return part
    if part.op != "mul":
        return part.with_args(tuple([ONE if arg.op == "unit" else arg for arg in part.args]))
    kept = tuple([arg for arg in part.args if arg.op != "unit"])
    return part.with_args(kept) if len(kept) > 1 else mul(*kept)


def resolved(context: Context, term: Term) -> Term:
    """The term without `unit` nodes. The right side stays a plain number, so that it may be rounded."""
    if term.op == "and":
        return term.with_args(tuple([resolved(context, step) for step in term.args]))
    sides = term.args[:2] if term.op in RELATIONS else (term, ONE)
    left, right = [[part for part in walk(side) if part.op == "unit"] for side in sides]
    is_one_unit = len({unit.name for unit in left + right}) == 1
    needs_converting = left and right and not (is_one_unit and (len(left) == 1 or not _is_sized(left[0])))
    if context.notation.measured and all(map(_is_sized, left + right)):
        needs_converting = True
    if not needs_converting or not context.decide(
        True, "units are converted", close=not context.notation.strict
    ):
        context.note("units are left out")
        return rewrite(term, _left_out)
    if term.op in ORDERINGS and _dimension(sides[0]) != _dimension(sides[1]):
        raise fault(term, "the sides have different dimensions, so neither is greater")
    last = sides[1]
    while last.op in ("mul", "neg"):
        last = last.args[-1]
    if len(right) > 1 or last.op != "unit":
        return rewrite(term, _converted)
    scaled = placed(sides[0], "mul", rewrite(sides[0], _converted), _number(1 / _size(last)))
    return term.with_args((scaled, rewrite(sides[1], _left_out), *term.args[2:]))
