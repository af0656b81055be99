"""Derivations written in Python. The names here are their language, which `docs/derivations.md` describes.

A file goes through three stages, each a folder: `language/` records what its author writes, `planning/` turns
that into the terms of `plans.py`, and `judging/` gives the verdicts. `runner.py` drives the last two.
"""

from verify.derive.language.calc import Calc, Slip, calc, converges, erratum, slip
from verify.derive.language.citations import Note
from verify.derive.language.declarations import definition, derivation, fact, inert, notation, unknown
from verify.derive.language.domains import (
    Complex,
    Family,
    Function,
    Integer,
    Matrix,
    Natural,
    NonNegative,
    Positive,
    PositiveInteger,
    Probability,
    Random,
    Real,
    Vector,
)
from verify.derive.language.reasons import (
    antiderivative,
    hypothesis,
    identities,
    induction,
    parts,
    polynomial_identity,
    recurrence,
    substitution,
    telescoping,
)

__all__ = [
    "Calc",
    "Complex",
    "Family",
    "Function",
    "Integer",
    "Matrix",
    "Natural",
    "NonNegative",
    "Note",
    "Positive",
    "PositiveInteger",
    "Probability",
    "Random",
    "Real",
    "Slip",
    "Vector",
    "antiderivative",
    "calc",
    "converges",
    "definition",
    "derivation",
    "erratum",
    "fact",
    "hypothesis",
    "identities",
    "induction",
    "inert",
    "notation",
    "parts",
    "polynomial_identity",
    "recurrence",
    "slip",
    "substitution",
    "telescoping",
    "unknown",
]
