"""Units of measure: one row for each, with its exact size in SI units and its dimension."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache

from flint import fmpq

BASES = ("m", "kg", "s", "A", "K", "mol", "cd", "B", "dB")
# Names, then the size in earlier units. A star marks the names that take prefixes.
_DERIVED = """
*m *meter *metre = m; *g *gram = 1/1000 kg; *s *second sec = s; *A *ampere amp = A; *K kelvin = K;
*mol *mole = mol; cd candela = cd; *rad radian sr steradian = 1; *B *byte = B; *bit = 1/8 B; decibel = dB;
KiB = 1024 B; MiB = 1024 KiB; GiB = 1024 MiB; TiB = 1024 GiB; *bps = bit s^-1;
min minute = 60 s; h hr hour = 3600 s; day = 24 h; week = 7 day; yr year = 365 day;
in inch inches = 127/5000 m; ft foot feet = 12 in; yd yard = 3 ft; mi mile = 5280 ft; nmi = 1852 m;
Å angstrom = 10^-10 m; au AU astronomicalunit = 149597870700 m; ly = 9460730472580800 m;
ha hectare = 10000 m^2; acre = 4840 yd^2; barn = 10^-28 m^2; *L *l *liter *litre = 1/1000 m^3; cc = mL;
gal gallon = 231 in^3; lb pound = 45359237 10^-8 kg; oz ounce = 1/16 lb; tonne = 1000 kg;
*Da amu dalton = 166053906892 10^-38 kg; mph = mi h^-1; kph = km h^-1; knot = nmi h^-1;
*Hz *hertz *Bq *becquerel = s^-1; *N *newton = kg m s^-2; dyn dyne = 10^-5 N; lbf = 980665 10^-5 lb m s^-2;
*J *joule = N m; erg = 10^-7 J; *cal *calorie = 523/125 J; *eV *electronvolt = 1602176634 10^-28 J;
*W *watt = J s^-1; hp = 550 ft lbf s^-1; *Wh = W h; *Pa *pascal = N m^-2; atm = 101325 Pa;
*bar = 100000 Pa; Torr torr = 1/760 atm; mmHg = 133322387415 10^-9 Pa; psi = lbf in^-2;
*C *coulomb = A s; *Ah = A h; *V *volt = W A^-1; *ohm = V A^-1; *S *siemens = A V^-1; *F *farad = C V^-1;
*Wb *weber = V s; *T *tesla = Wb m^-2; gauss = 10^-4 T; *H *henry = Wb A^-1; *Gy *gray *Sv *sievert = J kg^-1;
lm lumen = cd; lx lux = lm m^-2; *M molar = mol L^-1; ppm = 10^-6; Nm = N m; Js = J s; Ns = N s;
KB = kB; imperialgallon = 454609 10^-5 L; *steamcalorie = 41868 10^-4 J; julianyear = 1461/4 day;
°C celsius degreeCelsius = K; °F fahrenheit = 5/9 K
"""
# The names that have a second size in common use, and the row of that size.
_OTHER_SIZES = {
    **{prefix + "B": prefix.upper() + "iB" for prefix in "kKMGT"},
    **dict.fromkeys(("gal", "gallon", "gallons"), "imperialgallon"),
    **dict.fromkeys(("yr", "year", "years"), "julianyear"),
    **{"cal": "steamcalorie", "kcal": "kilosteamcalorie"},
}
# Where the zero of a scale of temperature lies, in kelvins.
_ZEROS = {
    **dict.fromkeys(("°C", "celsius", "degreeCelsius"), fmpq(27315, 100)),
    **dict.fromkeys(("°F", "fahrenheit"), fmpq(45967, 180)),
}
# Each prefix as a letter and as a word, with its power of ten. Atto- and peta- would turn `as` and `Pm`
# into units, so they are known only as words.
_PREFIXES = (
    *(("", "atto", -18), ("f", "femto", -15), ("p", "pico", -12), ("n", "nano", -9), ("u", "micro", -6)),
    *(("m", "milli", -3), ("c", "centi", -2), ("d", "deci", -1), ("h", "hecto", 2), ("k", "kilo", 3)),
    *(("M", "mega", 6), ("G", "giga", 9), ("T", "tera", 12), ("", "peta", 15)),
)
# Deci- and hecto- go with these symbols alone: `dA`, `ds` and `dV` are differentials.
_WITH_RARE_PREFIXES = frozenset({"dm", "dL", "dl", "hPa", "hL", "hl"})
_LONGEST = 80
_PART = re.compile(r"(/|per\b)|([A-Za-z°Å]+)(?:\^\{?(-?[0-9])\}?)?|[ .~*·()-]")
_RESPELLINGS = (
    (r"\\mu ?|[µμ]", "u"),
    (r"\\Omega|[ΩΩ]", "ohm"),
    (r"\\AA\b", "Å"),
    (rf"\\({'|'.join(word for _, word, _ in _PREFIXES)}) ?\\", r" \1"),
    (r"\\square(?!d) ?\\?(\w+)", r" \1^2"),
    (r"\\cubic ?\\?(\w+)", r" \1^3"),
    (r" ?\\squared", "^2"),
    (r" ?\\cubed", "^3"),
    (r" ?\\tothe", "^"),
    (r"\\cdot|\\,?", " "),
    (r"\bms(?=\^\{?-)", "m s"),  # a speed, and no rate per millisecond
)


@dataclass(frozen=True, slots=True)
class Unit:
    size: fmpq  # in SI units
    dimension: tuple[int, ...] = (0,) * len(BASES)  # the exponents of `BASES`
    zero: fmpq | None = None  # where the scale starts, if not at 0: as that of °C does

    def __mul__(self, other: Unit) -> Unit:
        exponents = zip(self.dimension, other.dimension, strict=True)
        return Unit(self.size * other.size, tuple([a + b for a, b in exponents]))

    def __pow__(self, exponent: int) -> Unit:
        return Unit(self.size**exponent, tuple([each * exponent for each in self.dimension]))


@cache
def _table() -> dict[str, Unit]:
    units = {name: Unit(fmpq(1), tuple([int(name == base) for base in BASES])) for name in BASES}
    for row in _DERIVED.split(";"):
        names, definition = row.split("=")
        unit = Unit(fmpq(1))
        for part in definition.split():
            name, _, power = part.partition("^")
            unit *= (units.get(name) or Unit(fmpq(name))) ** int(power or 1)
        for name in names.split():
            for spelling, exponent in _spellings(name):
                size = unit.size * fmpq(10) ** exponent
                units.setdefault(spelling, Unit(size, unit.dimension, _ZEROS.get(name)))
    return units


def _spellings(entry: str) -> list[tuple[str, int]]:
    """A name with each prefix that it takes and in the plural, each with its power of ten."""
    name = entry.lstrip("*")
    spellings = [(name, 0)]
    if entry != name:
        for letter, word, exponent in _PREFIXES:
            spellings.append((word + name, exponent))
            if letter and (letter not in "dh" or letter + name in _WITH_RARE_PREFIXES):
                spellings.append((letter + name, exponent))
    has_plural = len(name) > 2 or name in ("hr", "lb")
    return spellings + [(text + "s", exponent) for text, exponent in spellings if has_plural or len(text) > 2]


def read_unit(text: str) -> Unit | None:
    """Units as text (`km/h`, `m s^-2`, `J/(mol K)`) or as siunitx writes them; None for any other text.

    A slash divides by all that follows it, and siunitx's `\\per` by the next unit alone.
    """
    if len(text) > _LONGEST:
        return None
    for pattern, replacement in _RESPELLINGS:
        text = re.sub(pattern, replacement, text)
    if (alone := _table().get(text.strip())) is not None:
        return alone
    unit, length, divider = Unit(fmpq(1)), 0, ""
    for part in _PART.finditer(text):
        length += len(part[0])
        if part[1]:
            divider = part[1]
        elif part[2]:
            if part[2] not in _table():
                return None
            unit *= _table()[part[2]] ** (int(part[3] or 1) * (-1 if divider else 1))
            divider = divider.removeprefix("per")
    return unit if length == len(text) and any(map(str.isalpha, text)) else None


def with_other_sizes(text: str) -> str:
    """The same units in their second sizes, where they have one: a gigabyte of 1024 megabytes."""
    return re.sub("[A-Za-z]+", lambda name: _OTHER_SIZES.get(name[0], name[0]), text)
