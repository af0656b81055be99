"""When a pair in square brackets is a commutator."""

from __future__ import annotations

from verify import letters
from verify.core import notations
from verify.core.terms import Term, walk
from verify.latex.meaning.context import Context

_OF_RANDOM_VARIABLES = frozenset("EHIP")  # as in H[X, Y]


def is_commutator(context: Context, values: tuple[Term, ...]) -> bool:
    """`[A, B]`, `[\\hat x, \\hat p]` and `[a, a^\\dagger]` are commutators, but not `[a, b]` or `[0, T]`."""
    if not all(value.free for value in values):
        return False
    parts = [part for value in values for part in walk(value)]
    is_sure = r"\hbar" in context.root.free or any(
        part.op == "adjoint" or part.name == notations.COMMUTATOR for part in parts
    )
    looks = [any(map(_looks_like_an_operator, value.free)) for value in values]
    words = "square brackets are a commutator", "square brackets hold a list"
    return is_sure or (all(looks) and context.decide(True, *words, close=not context.notation.strict))


def _looks_like_an_operator(spelling: str) -> bool:
    name = letters.name_of(spelling)
    is_pauli = name.letter == r"\sigma"
    return not name.looks_like_array and (name.letter.isupper() or "hat" in name.accents or is_pauli)


def is_before_a_commutator(context: Context, name: str, values: tuple[Term, ...]) -> bool:
    """Whether the B of `B[A, C]` is a factor and no function."""
    is_factor = (
        letters.name_of(name).letter not in _OF_RANDOM_VARIABLES or "hat" in letters.name_of(name).accents
    )
    is_factor &= len(letters.name_of(name).letter) == 1 or name == r"\hbar"
    return is_factor and len(values) == 2 and not context.notation.chance and is_commutator(context, values)
