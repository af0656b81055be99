"""Quantities: finding the units in a formula, and converting them so that the sides can be compared."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import attrgetter

from flint import fmpq

from verify.core.terms import (
    ONE,
    ORDERINGS,
    RELATIONS,
    Term,
    flattened,
    integer_value,
    mul,
    neg,
    node,
    num,
    rewrite,
    sym,
    walk,
)
from verify.latex.meaning.context import Context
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
    symbol_name,
    unsigned,
    without_superscript,
)
from verify.latex.syntax.words import is_upright, is_word, plain, upright
from verify.units import BASES, Unit, read_unit, with_other_sizes

OTHER_SIZES = "units have their other usual sizes"
DIFFERENCES = "degrees are differences of temperature"
WRONG_DIMENSION = "the sides have different dimensions"

_GREEK = {r"\mu": "u", r"\Omega": "ohm", r"\mathring{A}": "Å"}
_UNKNOWN = "the size of this unit is not known"
_LONGEST_RUN = 12
# Where a symbol may stand for a quantity, each base unit counts as a prime, so that no wrong unit cancels.
_STAND_INS = (13, 17, 23, 29, 31, 37, 41, 43, 47)
_PLAIN_NUMBER = (fmpq(0),) * len(BASES)
Dimension = tuple[fmpq, ...]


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
    if term.op == "accent":
        return _GREEK.get(symbol_name(term))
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
    return (
        core(item).op == "unit" or core(item).name in ("min", "sec", "lb") or any(map(is_upright, item.free))
    )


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
    """The text of the unit that starts at `place`, known or not, and where it ends."""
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
        if is_whole and (text := _known_unit(context, run, may_be_italic)):
            return text, stop
    nouns = "[a-z]+s" if context.notation.strict else "[a-z]+s|[a-z]+( [a-z.]+)+"
    is_noun = is_spaced and is_long and re.fullmatch(nouns, plain(item.name)) and place + 1 == len(items)
    if core(item).op == "unit" or (is_noun and _is_amount(amount)):
        return f"unknown {core(item).name}", place + 1
    return None


def _known_unit(context: Context, run: Sequence[Term], may_be_italic: bool) -> str | None:
    """Upright letters are a unit unless they also start a term. Italic ones must occur nowhere else."""
    names = joined(run).free
    is_upright_run = _is_set_apart(run[-1]) and all(is_upright(name) or name in _GREEK for name in names)
    text = _spelled(run) or "" if is_upright_run or may_be_italic else ""
    if not text or read_unit(text) is None:
        return None
    if is_upright_run and names.isdisjoint(context.survey.leading):
        return text
    if not context.occurs_only_in(run, names):
        return None
    # `mg` is a weight more often than it is a milligram.
    likely = is_upright_run or re.fullmatch(
        r"([ck]?m|ft|mi|rad)/(s|h|sec|min|hr)(\^2)?|[cm]m(\^[23])?|kg|k?ohm", text
    )
    return text if context.decide(bool(likely), "letters after a number are its unit") else None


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


def _known(unit: Term) -> Unit:
    if (found := read_unit(unit.name)) is None:
        raise fault(unit, _UNKNOWN)
    return found


def _number(size: fmpq) -> Term:
    top, bottom = [Term("num", (), str(part)) for part in (size.p, size.q)]
    return top if bottom == ONE else Term("div", (top, bottom))


def _weight(unit: Unit) -> fmpq:
    weight = unit.size
    for prime, exponent in zip(_STAND_INS, unit.dimension, strict=True):
        weight *= fmpq(prime) ** exponent
    return weight


def _converted(size_of: Callable[[Unit], fmpq], part: Term) -> Term:
    return _number(size_of(_known(part))) if part.op == "unit" else part


def _in_base_units(part: Term) -> Term:
    """A unit as a number times base units, which are symbols."""
    if part.op != "unit":
        return part
    unit = _known(part)
    factors = [] if unit.size == 1 else [_number(unit.size)]
    for base, exponent in zip(BASES, unit.dimension, strict=True):
        if exponent:
            factors.append(
                sym(upright(base)) if exponent == 1 else node("pow", sym(upright(base)), num(exponent))
            )
    return mul(*factors)


def _dimension(term: Term) -> Dimension | None:
    """The exponents of the base units; None if the term adds quantities of different dimensions."""
    if term.op == "unit":
        return tuple(map(fmpq, _known(term).dimension))
    parts = [found for arg in term.args if (found := _dimension(arg)) is not None]
    if len(parts) < len(term.args):
        return None
    if term.op == "mul":
        return tuple(map(sum, zip(*parts, strict=True)))
    if term.op == "div":
        return tuple([a - b for a, b in zip(*parts, strict=True)])
    if (exponent := _exponent(term)) is not None:
        return tuple([each * exponent for each in parts[0]])
    if term.op in ("add", "tuple") and any(part != parts[0] for part in parts):
        return None
    return parts[0] if parts else _PLAIN_NUMBER


def _exponent(term: Term) -> fmpq | None:
    """The rational power to which a term raises its first argument."""
    if term.op == "fn" and term.name in ("sqrt", "root"):
        return fmpq(1, 2 if term.name == "sqrt" else integer_value(term.args[1]) or 1)
    if term.op != "pow":
        return None
    top, bottom = map(integer_value, term.args[1].args if term.args[1].op == "div" else (term.args[1], ONE))
    return fmpq(top, bottom) if top is not None and bottom else None


def _left_out(part: Term) -> Term:
    if not any(arg.op == "unit" for arg in part.args):
        return part
    if part.op != "mul":
        return part.with_args(tuple([ONE if arg.op == "unit" else arg for arg in part.args]))
    kept = tuple([arg for arg in part.args if arg.op != "unit"])
    return part.with_args(kept) if len(kept) > 1 else mul(*kept)


def _last_unit(term: Term) -> Term | None:
    """The unit of a term that is one amount and its unit."""
    while term.op in ("mul", "neg") and not any(_units(arg) for arg in term.args[:-1]):
        term = term.args[-1]
    return term if term.op == "unit" else None


def _units(term: Term) -> list[Term]:
    return [part for part in walk(term) if part.op == "unit"]


def _adds_unlike_units(term: Term) -> bool:
    """True of `2 km + 500 m`, which means nothing once its units are left out."""
    return any(
        len({read_unit(unit.name) for arg in part.args if (unit := _last_unit(arg))} - {None}) > 1
        for part in walk(term)
        if part.op == "add"
    )


def _bare_amounts(term: Term) -> Iterator[Term]:
    """The numbers and symbols that have no unit after them. Exponents and π are no amounts."""
    if term.op in ("num", "sym", "index", "call"):
        yield term
    elif term.op == "mul":
        has_unit = False
        for factor in reversed(flattened(term, "mul")):
            if not has_unit or _units(factor):
                yield from _bare_amounts(factor)
            is_power_of_ten = factor.op == "pow" and factor.args[0].name == "10"
            has_unit = factor.op == "unit" or (has_unit and is_power_of_ten)
    else:
        for part in term.args[:1] if term.op == "pow" else term.args:
            yield from _bare_amounts(part)


def _has_every_unit(side: Term) -> bool:
    """Whether no unit can have been dropped, as one has in `2.5 km × 1000 = 2500 m`.

    Among several quantities, a bare 1 or 2 is a coefficient, as in ½mv².
    """
    coefficients = ("1", "2") if len(_units(side)) > 1 else ()
    return all(amount.name in coefficients for amount in _bare_amounts(side))


def _are_converted(context: Context, term: Term, left: list[Term], right: list[Term]) -> bool:
    """Whether this reading converts the units of the sides, or leaves them out."""
    notation, kinds = context.notation, {read_unit(unit.name) or unit.name for unit in left + right}
    are_known = not any(isinstance(kind, str) for kind in kinds)
    if _adds_unlike_units(term) and are_known:
        return True
    if left and right:
        cancel = len(kinds) == 1 and (not are_known or all(map(_last_unit, term.args[:2])))
        is_needed = not cancel or (notation.measured and are_known)
        if is_needed and are_known and all(map(_has_every_unit, term.args[:2])):
            context.note("units are converted")
            return True
        return is_needed and context.decide(True, "units are converted", close=not notation.strict)
    if are_known and (notation.measured or (notation.strict and term.op in RELATIONS and not term.free)):
        return context.decide(True, "units are converted", close=not notation.measured)
    return False


def resolved(context: Context, term: Term) -> Term:
    """The term without `unit` nodes. The right side stays a plain number, so that it may be rounded."""
    if term.op == "and":
        return term.with_args(tuple([resolved(context, step) for step in term.args]))
    left, right = term.args[:2] if term.op in RELATIONS else (term, ONE)
    if context.notation.strict and (word := _unknown_unit(term)):
        raise fault(word, _UNKNOWN)
    if not _are_converted(context, term, _units(left), _units(right)):
        context.note("units are left out")
        return rewrite(term, _left_out)
    resized = rewrite(term, _resized)
    if resized != term and context.decide(False, OTHER_SIZES, close=True):
        term = resized
        left, right = term.args[:2] if term.op in RELATIONS else (term, ONE)
    if not term.free and term.op in RELATIONS and not _are_alike(left, right):
        if term.op in ORDERINGS:
            raise fault(term, "the sides have different dimensions, so neither is greater")
        if _has_every_unit(left) and not _may_lack_a_per(left, right):
            context.note(WRONG_DIMENSION)
        sides = [rewrite(side, _in_base_units) for side in (left, right)]
        return placed(term, "eq" if term.op == "approx" else term.op, *sides)
    size_of = _weight if term.free or term.op not in RELATIONS else attrgetter("size")
    converted = partial(_converted, size_of)
    if (last := _last_unit(right)) is None:
        return rewrite(term, converted)
    scaled = placed(left, "mul", rewrite(left, converted), _number(1 / size_of(_known(last))))
    if shift := _shift_of_zero(context, _last_unit(left), last):
        scaled = placed(left, "add", scaled, _number(shift) if shift > 0 else neg(_number(-shift)))
    return term.with_args((scaled, rewrite(right, _left_out), *term.args[2:]))


def _unknown_unit(term: Term) -> Term | None:
    """An upright name that ends a side such as `60 rpm`, where the other side has units."""
    ends = [
        side.args[1]
        for side in term.args
        if side.op == "mul" and len(side.args) == 2 and not side.args[0].free
    ]
    return next((end for end in ends if end.op == "sym" and is_upright(end.name)), None)


def _resized(part: Term) -> Term:
    return placed(part, "unit", name=with_other_sizes(part.name)) if part.op == "unit" else part


def _may_lack_a_per(left: Term, right: Term) -> bool:
    """Whether the dimensions may differ only by a "per" that goes unsaid, as in `3 h × 60 km = 180 km`."""
    kinds = {_dimension(unit) for unit in _units(left)}
    return _dimension(right) in kinds or _dimension(left) == _PLAIN_NUMBER


def _are_alike(left: Term, right: Term) -> bool:
    """Whether the sides have one dimension. Zero has any."""
    dimensions = {_dimension(side) for side in (left, right) if side.name != "0"}
    return None not in dimensions and len(dimensions) == 1


def _shift_of_zero(context: Context, source: Term | None, target: Term) -> fmpq | None:
    """What a temperature gains, in the target's degrees, because the two scales start at different points."""
    if source is None or not (shift := (_known(source).zero or 0) - (_known(target).zero or 0)):
        return None
    words = "degrees are temperatures", DIFFERENCES
    return shift / _known(target).size if context.decide(True, *words, not context.notation.strict) else None
