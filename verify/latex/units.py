"""Units of measure. They are converted where both sides of a relation have some, and else left out."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cache

from verify.core.terms import ONE, RELATIONS, Term, mul, rewrite, walk
from verify.latex.context import Context
from verify.latex.syntax import EMPTY, core, is_bracket, is_sign, moved, scripts

# Each base unit has a size of its own, so that a relation between different dimensions fails.
_BASES = {"m": 7, "g": 11, "s": 13, "A": 17, "K": 19, "mol": 23, "B": 29, "rad": 1}
# Names, then the size in earlier units. A star marks those that take prefixes.
_DERIVED = """
*m *meter *metre = m; *g *gram = g; *s *second sec = s; *A *ampere = A; K kelvin = K; *mol *mole = mol;
rad radian = rad; *B *byte = B; bit = 1/8 B; min minute = 60 s; h hr hour = 3600 s; day = 24 h; week = 7 day;
yr year = 365 day; in inch inches = 127/5000 m; ft foot feet = 12 in; yd yard = 3 ft; mi mile = 5280 ft;
*L *l *liter *litre = 1/1000 m^3; lb pound = 45359237/100000 g; oz ounce = 1/16 lb; tonne = 1000 kg;
*Hz *hertz = s^-1; *N *newton = kg m s^-2; *J *joule = N m; *W *watt = J s^-1; *Pa *pascal = N m^-2;
*C *coulomb = A s; *V *volt = W A^-1; *ohm = V A^-1; *F *farad = C V^-1; *Wh = W h; *cal = 523/125 J;
*eV *electronvolt = 1602176634e-28 J; atm = 101325 Pa; bar = 100000 Pa; mph = mi h^-1; kph = km h^-1
"""
_PREFIXES = {
    **{"p": -12, "n": -9, "u": -6, "m": -3, "c": -2, "k": 3, "M": 6, "G": 9},
    **{"pico": -12, "nano": -9, "micro": -6, "milli": -3, "centi": -2, "kilo": 3, "mega": 6, "giga": 9},
}
_PART = re.compile(r"(/|per\b)|([A-Za-z]+)(?:\^\{?(-?\d)\}?)?|[ .~*·-]")


@cache
def _sizes() -> dict[str, Fraction]:
    sizes = {name: Fraction(size) for name, size in _BASES.items()}
    for row in _DERIVED.split(";"):
        names, definition = row.split("=")
        size = Fraction(1)
        for part in definition.split():
            name, _, power = part.partition("^")
            size *= (sizes[name] if name in sizes else Fraction(name)) ** int(power or 1)
        for name in names.split():
            prefixes = [
                (prefix, power)
                for prefix, power in _PREFIXES.items()
                if name[0] == "*" and (len(prefix) > 1) == (len(name) > 4 or name == "*ohm")
            ]
            for prefix, power in [("", 0), *prefixes]:
                spelled = prefix + name.lstrip("*")
                for spelling in (spelled, spelled + "s")[: 1 + (len(spelled) > 2 or name in ("hr", "lb"))]:
                    sizes.setdefault(spelling, size * Fraction(10) ** power)
    return sizes


def unit_size(text: str) -> Fraction | None:
    """The size of units as text (`km/h`, `m s^-2`) or as siunitx writes them; None if they are not units."""
    text = re.sub(r"\\(pico|nano|micro|milli|centi|kilo|mega|giga) ?\\", r" \1", text)
    text = re.sub(
        r"\\(square|cubic) ?\\?(\w+)", lambda found: f" {found[2]}^{2 + (found[1] == 'cubic')}", text
    )
    text = re.sub(r"\\cdot|\\", " ", re.sub(r" ?\\squared", "^2", re.sub(r" ?\\cubed", "^3", text)))
    size, sign, length = Fraction(1), 1, 0
    for part in _PART.finditer(text):
        length += len(part[0])
        if part[1]:
            sign = -1
        elif part[2]:
            if part[2] not in _sizes():
                return None
            size *= _sizes()[part[2]] ** (sign * int(part[3] or 1))
    return size if length == len(text) and any(map(str.isalpha, text)) else None


def _size(term: Term) -> Fraction | None:
    """The size of a syntax tree that is nothing but units."""
    base, below, above = scripts(term)
    if term.op == "script":
        power = above.args[0] if above.op == "neg" else above
        if below is not EMPTY or power.name not in ("1", "2", "3", "4"):
            return None
        if base.op == "unit":
            return unit_size(f"{base.name}^{'-' * (above.op == 'neg')}{power.name}")
        size = _size(base)
        return size and size ** (int(power.name) * (-1 if above.op == "neg" else 1))
    if term.op == "unit" or (term.op == "operator" and term.name in ("min", "sec")):
        return unit_size(term.name)
    if term.op == "sym":
        return _sizes().get(term.name[8:-1]) if term.name.startswith(r"\mathrm{") else None
    if term.op == "frac":
        top, bottom = map(_size, term.args)
        return top / bottom if top and bottom else None
    if term.op == "sequence":
        size, stop = _run(term.args, 0)
        return size if stop == len(term.args) else None
    return _size(term.args[0]) if term.op == "group" and term.name in ("()", "{}") else None


def _run(items: Sequence[Term], start: int) -> tuple[Fraction, int]:
    """The size of the units from `start` on, and where they end."""
    total, power, stop = Fraction(1), 1, start
    for place in range(start, len(items)):
        item = items[place]
        following = items[place + 1] if place + 1 < len(items) else EMPTY
        if is_sign(item, "space", "cdot", "/") and place > start:
            power = -1 if item.name == "/" else power
        elif (size := _size(item)) and (
            following.op in ("empty", "sign")
            or (item.op != "operator" and not is_bracket(following) and _size(following))
        ):
            total, stop = total * size**power, place + 1
        else:
            break
    return total, stop


def _is_amount(item: Term) -> bool:
    return item.free <= {r"\pi", "e"} and core(item).op not in ("operator", "sign", "differential")


def _may_be_unit(item: Term) -> bool:
    base = core(item)
    return (
        base.op == "unit"
        or base.name in ("min", "sec")
        or any(name.startswith((r"\mathrm", r"\text")) for name in item.free)
    )


def measured(context: Context, items: list[Term]) -> list[Term]:
    """The items with each run of units made one item. One upright letter is a unit only after a number."""
    result: list[Term] = []
    place = 0
    while place < len(items):
        item, stop = items[place], place
        if result and _may_be_unit(item):
            amount = result[-2] if is_sign(result[-1], "space") and len(result) > 1 else result[-1]
            is_long = core(item).op == "unit" or (
                len(core(item).name) > len(r"\mathrm{m}") and amount.op != "sign" and amount is not result[-1]
            )
            size, stop = _run(items, place) if _is_amount(amount) or is_long else (Fraction(1), place)
            if scripts(amount)[2].name == r"\circ" and item.name in (r"\mathrm{C}", r"\mathrm{F}"):
                result[result.index(amount)], size, stop = (
                    scripts(amount)[0],
                    Fraction(31 if "C" in item.name else 37),
                    place + 1,
                )
        if stop == place:
            result.append(item)
            place += 1
            continue
        if is_sign(result[-1], "space"):
            result.pop()
        context.has_units = True
        unit = Term("unit", (), str(size), item.start, items[stop - 1].end)
        result.append(Term("read", (unit,), "", unit.start, unit.end))
        place = stop
    return result


def _number(size: Fraction) -> Term:
    top, bottom = [Term("num", (), str(part)) for part in size.as_integer_ratio()]
    return top if bottom == ONE else Term("div", (top, bottom))


def _without(term: Term) -> Term:
    def rule(part: Term) -> Term:
        kept = tuple([arg for arg in part.args if arg.op != "unit"]) if part.op == "mul" else part.args
        if len(kept) == len(part.args):
            return part
        return part.with_args(kept) if len(kept) > 1 else kept[0] if kept else ONE

    return rewrite(term, rule)


def _units(term: Term) -> list[str]:
    return [part.name for part in walk(term) if part.op == "unit"]


def resolved(context: Context, term: Term) -> Term:
    """The term without `unit` nodes. The left side is put in the units of the right, which stays a plain number."""
    if term.op == "and":
        return term.with_args(tuple([resolved(context, step) for step in term.args]))
    sides = [_units(side) for side in term.args[:2]] if term.op in RELATIONS else [[]]
    if (
        not all(sides)
        or (len(sides[0]) == 1 and sides[0] == sides[1])
        or not context.decide(True, "units are converted", "units are left out", not context.notation.strict)
    ):
        context.note("units are left out")
        return _without(term)
    left, right = [
        rewrite(side, lambda part: _number(Fraction(part.name)) if part.op == "unit" else part)
        for side in term.args[:2]
    ]
    if len(sides[1]) == 1 and _ends_in_unit(term.args[1]):
        left, right = moved(mul(left, _number(1 / Fraction(sides[1][0]))), left), _without(term.args[1])
    return term.with_args((left, right, *term.args[2:]))


def _ends_in_unit(term: Term) -> bool:
    while term.op in ("mul", "neg"):
        term = term.args[-1]
    return term.op == "unit"
