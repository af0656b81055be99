"""The sizes of units of measure."""

from __future__ import annotations

import math
import re
from functools import cache

from flint import fmpq

# Each base unit has a prime for its size, so that an equation between different dimensions fails. No
# factor below has any of these primes, so a size shows its dimension.
_BASES = {"m": 13, "g": 17, "s": 23, "A": 29, "K": 31, "mol": 37, "B": 41, "dB": 43, "rad": 1}
# Names, then the size in earlier units. A star marks those that take prefixes.
_DERIVED = """
*m *meter *metre = m; *g *gram = g; *s *second sec = s; *A *ampere = A; K kelvin = K; *mol *mole = mol;
rad radian = rad; *B *byte = B; bit = 1/8 B; min minute = 60 s; h hr hour = 3600 s; day = 24 h; week = 7 day;
yr year = 365 day; in inch inches = 127/5000 m; ft foot feet = 12 in; yd yard = 3 ft; mi mile = 5280 ft;
*L *l *liter *litre = 1/1000 m^3; lb pound = 45359237/100000 g; oz ounce = 1/16 lb; tonne = 1000 kg;
*Hz *hertz = s^-1; *N *newton = kg m s^-2; *J *joule = N m; *W *watt = J s^-1; *Pa *pascal = N m^-2;
*C *coulomb = A s; *V *volt = W A^-1; *ohm = V A^-1; *F *farad = C V^-1; *Wh = W h; *cal = 523/125 J;
*eV *electronvolt = 1602176634 10^-28 J; atm = 101325 Pa; bar = 100000 Pa; mph = mi h^-1; kph = km h^-1
"""
_PREFIXES = {
    **{"p": -12, "n": -9, "u": -6, "m": -3, "c": -2, "k": 3, "M": 6, "G": 9},
    **{"pico": -12, "nano": -9, "micro": -6, "milli": -3, "centi": -2, "kilo": 3, "mega": 6, "giga": 9},
}
_LONGEST = 80
_PART = re.compile(r"(/|per\b)|([A-Za-z]+)(?:\^\{?(-?[0-9])\}?)?|[ .~*·-]")


@cache
def _sizes() -> dict[str, fmpq]:
    sizes = {name: fmpq(size) for name, size in _BASES.items()}
    for row in _DERIVED.split(";"):
        names, definition = row.split("=")
        size = fmpq(1)
        for part in definition.split():
            name, _, power = part.partition("^")
            size *= (sizes[name] if name in sizes else fmpq(name)) ** int(power or 1)
        for name in names.split():
            for prefix, exponent in {"": 0, **(_PREFIXES if name[0] == "*" else {})}.items():
                spelled = prefix + name.lstrip("*")
                for spelling in (spelled, spelled + "s")[: 1 + (len(spelled) > 2 or name in ("hr", "lb"))]:
                    sizes.setdefault(spelling, size * fmpq(10) ** exponent)
    return sizes


def dimension(size: fmpq) -> fmpq:
    """The part of a size that comes from the base units."""
    return fmpq(*[part.gcd(math.prod(_BASES.values()) ** _LONGEST) for part in (size.p, size.q)])


def unit_size(text: str) -> fmpq | None:
    """The size of units as text (`km/h`, `m s^-2`) or as siunitx writes them; None if they are not units."""
    if len(text) > _LONGEST:
        return None
    text = re.sub(r"\\(pico|nano|micro|milli|centi|kilo|mega|giga) ?\\", r" \1", text)
    text = re.sub(
        r"\\(square|cubic) ?\\?(\w+)", lambda found: f" {found[2]}^{2 + (found[1] == 'cubic')}", text
    )
    text = re.sub(r"\\cdot|\\", " ", re.sub(r" ?\\squared", "^2", re.sub(r" ?\\cubed", "^3", text)))
    size, sign, length = fmpq(1), 1, 0
    for part in _PART.finditer(text):
        length += len(part[0])
        if part[1]:
            sign = -1
        elif part[2]:
            if part[2] not in _sizes():
                return None
            size *= _sizes()[part[2]] ** (sign * int(part[3] or 1))
    return size if length == len(text) and any(map(str.isalpha, text)) else None
