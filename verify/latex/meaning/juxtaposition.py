"""Is `u(t + 1)` a call or a product? The context has the first say, then the formula, then the letter."""

from __future__ import annotations

from verify import letters
from verify.core.terms import Term
from verify.latex.meaning.context import Context
from verify.latex.meaning.names import DOTS
from verify.latex.syntax.trees import (
    EMPTY,
    PROPOSITIONS,
    SIGNED,
    content,
    core,
    is_argument_list,
    primes,
    scripts,
    unsigned,
)
from verify.latex.syntax.words import is_word

_CONSTANTS = (r"\pi", "e", "i", r"\mathrm{e}")
_ON_THE_IMAGINARY_AXIS = [{unit, r"\omega"} for unit in ("i", "j", r"\mathrm{j}")]
_SIGNALS = frozenset("uxyHUXY")
_OF_SIGNALS = frozenset({r"\mathcal{L}", r"\mathscr{L}", r"\mathcal{F}", r"\mathscr{F}", r"\mathcal{Z}"})
_SCALARS = ("t", "s", "c", "k", r"\lambda")


def is_setting(term: Term) -> bool:
    """Whether it gives an argument its value by name, as in `u(t = 0)`."""
    return term.op == "eq" and term.args[0].op == "sym" and term.args[0].name not in term.args[1].free


def is_call(context: Context, head: Term, name: str, bracket: Term) -> bool:
    likely, is_certain = _odds(context, head, name, bracket)
    if is_certain:
        return likely
    return context.decide(likely, f"{name} is a function", f"{name} before a bracket is a factor")


def _odds(context: Context, head: Term, name: str, bracket: Term) -> tuple[bool, bool]:
    """Whether a call is the likelier reading, and whether it is beyond doubt."""
    notation, survey, inside = context.notation, context.survey, content(bracket)
    _, sub, sup = scripts(head)
    key = name if sub is EMPTY else name + "_"
    is_declared, is_usual = name in notation.functions, name in letters.FUNCTIONS
    # Primes, dots and the like are seldom seen on a factor.
    is_marked = (
        primes(head) > 0
        or core(head).name in DOTS
        or sup.op in ("group", "label")
        or (sup.op == "neg" and is_usual)
    )
    is_function = is_declared or is_marked or key in survey.called
    is_value = key in survey.bare or (context.is_value(name) and not is_declared)
    if is_setting(inside) and core(bracket).name == "()":
        return True, True
    if inside.op in PROPOSITIONS:
        return False, True
    if inside.op in ("list", "given"):
        scales_vector = inside.op == "list" and is_value and not is_marked
        return not scales_vector or is_declared or name not in _SCALARS, not scales_vector
    if core(bracket).name != "()":
        is_sample = inside.free <= letters.SUBSCRIPTS and inside.op not in ("frac", "sequence")
        may_be_call = is_sample or is_word(name)
        return may_be_call and not is_value and name not in inside.free, not may_be_call
    if name in _CONSTANTS and sub is EMPTY:
        may_be_call = sup is EMPTY and is_argument_list(inside)
        return may_be_call and (is_declared or (name == r"\pi" and notation.chance)), not may_be_call
    if name in inside.free and sub is EMPTY and not (is_function or is_usual):
        return False, True
    if is_argument_list(inside):
        is_certain = not is_value or is_marked or is_usual
        return is_certain or is_declared or not notation.strict, is_certain
    if not is_value and name.isupper() and inside.free in _ON_THE_IMAGINARY_AXIS:
        return True, False  # a spectrum, as in X(jω)
    may_be_signal = name in _SIGNALS and sup is EMPTY and (not is_value or inside.op == "num")
    if may_be_signal and not context.root.free.isdisjoint(_OF_SIGNALS):
        return True, False
    if is_value:
        is_point = (
            unsigned(inside).op == "num" and key not in survey.bare and (is_usual or not notation.strict)
        )
        return is_point or (is_function and (inside.op == "num" or is_usual)), False
    # Brackets round a product or a call would be idle if they held a factor.
    are_idle = bracket.op == "group" and inside.op not in ("add", *SIGNED)
    is_point = inside.op == "num" or (are_idle and (sub is not EMPTY or core(inside).name == "e"))
    if sup is not EMPTY and not is_marked:
        return is_declared or (is_usual and name != r"\sigma") or (
            is_point and sub is not EMPTY and sup.op != "num"
        ), False
    is_certain = is_declared or (is_usual and inside.op == "num")
    return is_function or is_point or is_word(name) or is_usual, is_certain
