"""The letters that have standard meanings, such as `T_n(x)`, `F_n` and `\\Gamma(x)`."""

from __future__ import annotations

from functools import cache

from verify import letters
from verify.core.terms import ONE, Term, walk
from verify.functions import FUNCTIONS, Function
from verify.latex.meaning.context import Context
from verify.latex.meaning.subscripts import indices, subscripts
from verify.latex.syntax.trees import (
    EMPTY,
)
from verify.latex.syntax.words import is_upright

_MEANINGS = {
    "chebyshevt": "the Chebyshev polynomial of the first kind",
    "chebyshevu": "the Chebyshev polynomial of the second kind",
    "uppergamma": "the upper incomplete gamma function",
    "lowergamma": "the lower incomplete gamma function",
    "elliptic_k": "the complete elliptic integral of the first kind",
    "kronecker": "the Kronecker delta",
    "harmonic": "the harmonic number",
    **{name: f"the {name.title()} polynomial" for name in ("legendre", "hermite", "laguerre")},
    **{name: f"the {name.title()} number" for name in ("fibonacci", "lucas", "bernoulli", "catalan")},
    **{"bessel" + kind: "the Bessel function" for kind in "jyik"},
}
# Their letters hardly ever stand for another function, so a document need not say what they are.
_FAMOUS = frozenset({"gamma", "uppergamma", "lowergamma", "beta", "zeta", "kronecker"})


_SELECTIONS = {"C": ("binomial", "combinations"), **dict.fromkeys("AP", ("ff", "arrangements"))}
_OFTEN_FACTORS = frozenset({r"\sigma", r"\mu", "K", "W"})


@cache
def _lettered() -> dict[str, list[Function]]:
    rows: dict[str, list[Function]] = {}
    for row in FUNCTIONS.values():
        if row.letter:
            rows.setdefault(row.letter, []).append(row)
    return rows | {r"\Psi": rows[r"\psi"], r"\phi": rows[r"\varphi"], "B": rows["B"] + rows[r"\mathrm{B}"]}


def takes_meaning(context: Context, letter: str, meaning: str, likely: bool, close: bool = False) -> bool:
    if letter in context.notation.special or (likely and letter == r"\Gamma"):
        context.note(f"{letter} is {meaning}")
        return True
    return context.decide(likely, f"{letter} is {meaning}", close=close)


def standard(context: Context, name: str, sub: Term, arguments: tuple[Term, ...]) -> Term | None:
    """The special function that a letter with this subscript and these arguments stands for, if any."""
    counts = len(arguments) == 2 and all(count.free <= letters.SUBSCRIPTS | {"r"} for count in arguments)
    is_choice = (name, sub) == ("C", EMPTY) and counts and context.notation.standard
    if is_choice and not _is_taken(context, name, FUNCTIONS["binomial"]):
        context.note("C is the binomial coefficient")
        return Term("fn", arguments, "binomial")
    for row in _lettered().get(name, ()):
        fits = (sub is EMPTY) == (not row.subscripts) and row.arity[0] <= row.subscripts + len(
            arguments
        ) <= row.arity[1]
        if not fits or any(value.op == "given" for value in arguments) or _is_taken(context, name, row):
            continue
        likely = (context.notation.standard or row.name in _FAMOUS) and _suits(
            context, row, name, sub, arguments
        )
        likely = likely and (bool(arguments) or row.subscripts > 1 or not _is_component(context, sub))
        if not likely and sub.op == "num" and name not in context.notation.special:
            continue
        is_doubtful = likely and sub.op == "num" and (labels := _labels(context, name, arguments))
        if is_doubtful and labels == {"0"} and not arguments:
            continue
        picks = _picks(context, name, sub, row.subscripts)
        meaning = _MEANINGS.get(row.name, f"the {row.name} function")
        if len(picks) == row.subscripts and takes_meaning(
            context, name, meaning, likely and not is_doubtful, name in _OFTEN_FACTORS or bool(is_doubtful)
        ):
            return Term("fn", (*picks, *arguments), row.name)
    return None


def _is_component(context: Context, sub: Term) -> bool:
    """As the subscripts of a force F_x, a heat capacity C_V and a tensor F_{ij} show."""
    if sub.op == "sequence":
        return "".join([item.name for item in sub.args]) in ("ij", "ji", "ik", "jk", "kl")
    if sub.name in context.survey.bound or context.is_value(sub.name) or sub.op not in ("sym", "num"):
        return False
    return (sub.op == "sym" and sub.name not in letters.SUBSCRIPTS) or context.has_sign("partial", "nabla")


def _labels(context: Context, name: str, arguments: tuple[Term, ...]) -> set[str]:
    """The subscripts of a letter, if they look like labels: as in a force F_0 or a price P_0(1 + r)."""
    below = {
        part.args[1].name for part in walk(context.root) if part.op == "script" and part.args[0].name == name
    }
    if name not in "BFHLPTU" or not context.notation.strict:
        return set()
    if arguments:
        is_growth = arguments[0].op == "add" and arguments[0].args[0] == ONE
        return below if is_growth and below <= {"0", "1"} else set()
    others = (
        context.root.free
        - {name, "e", r"\pi", r"\infty", r"\zeta", r"\gamma", r"\psi"}
        - letters.SUBSCRIPTS
        - context.survey.bound
    )
    has_others = bool(others) or not context.root.free.isdisjoint(("t", "r", "m", "s"))
    return below if has_others and below <= {"0", "1", "2"} else set()


def counted(context: Context, name: str, among: Term, taken: Term) -> Term | None:
    """`C(n, k)`, `P(n, k)` and `A_n^k` count selections, where factorials or binomials stand beside them."""
    if name not in _SELECTIONS or context.is_value(name) or name in context.notation.functions:
        return None
    if not among.free | taken.free <= letters.SUBSCRIPTS or {among.op, taken.op} & {
        "neg",
        "div",
        "call",
        "index",
    }:
        return None
    function, words = _SELECTIONS[name]
    beside = any(part.op == "binom" or part.name == "!" for part in walk(context.root))
    if not beside and not context.notation.strict:
        return None
    is_count = context.decide(beside, f"{name} is the number of {words}", close=True)
    return Term("fn", (among, taken), function) if is_count else None


def _picks(context: Context, name: str, sub: Term, count: int) -> list[Term]:
    if count == 1 and sub.op == "sym" and context.notation.standard and not is_upright(sub.name):
        return [sub]
    parts = subscripts(context, name, sub, count) if count else []
    return indices(parts) if len(indices(parts)) == len(parts) else []


def _is_taken(context: Context, name: str, row: Function) -> bool:
    """Whether the context gives the letter a meaning of its own."""
    notation = context.notation
    if name in notation.special or (row.name in _FAMOUS and not notation.strict):
        return name in notation.matrices
    return context.is_value(name) or name in notation.functions


def _suits(context: Context, row: Function, name: str, sub: Term, arguments: tuple[Term, ...]) -> bool:
    """Whether the formula uses the letter as this standard function would be used."""
    is_event = name in ("B", "C") and not arguments
    if (name in _OFTEN_FACTORS or is_event) and context.notation.chance:
        return False
    if name in context.survey.bare and "gamma" not in row.name:
        return False
    is_also_a_sequence = any(other.arity[0] == other.subscripts for other in _lettered()[name])
    if arguments and row.subscripts and name + "_" in context.survey.bare and not is_also_a_sequence:
        return False
    if not row.subscripts:
        return not row.discrete or arguments[0].free <= letters.SUBSCRIPTS | {"d"}
    # C_1 and L_2 are constants far more often than they are Catalan and Lucas numbers.
    is_counted = sub.op != "num" or not context.survey.subscripts.isdisjoint(letters.SUBSCRIPTS)
    return is_counted or row.name not in ("lucas", "catalan")
