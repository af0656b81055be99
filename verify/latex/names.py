"""Symbols with their accents and subscripts, and the letters that have standard meanings."""

from __future__ import annotations

from functools import cache

from verify.core.terms import Term
from verify.functions import FUNCTIONS, Function
from verify.latex.context import Context
from verify.latex.survey import plain_name
from verify.latex.syntax import EMPTY, core, fault, items_of, moved, placed, scripts
from verify.latex.tokens import Unreadable
from verify.latex.vocabulary import SLOT
from verify.latex.words import plain

INDEX_LETTERS = frozenset([*"ijklmnpqrstKLMN", r"\ell"])
_CONSTANTS = {
    r"\infty": "inf",
    r"\pi": "pi",
    r"\mathrm{e}": "e",
    r"\mathrm{i}": "i",
    r"\mathrm{j}": "i",
    r"\imath": "i",
}
_SETS = {rf"\mathbb{{{letter}}}": letter for letter in "NZQRC"}
_SPECIAL = frozenset(
    {*_CONSTANTS, *_SETS, "e", "i", "j", r"\jmath", r"\gamma", "", r"\top", r"\dagger", SLOT}
)


def symbol(context: Context, term: Term) -> Term:
    name, notation = term.name, context.notation
    if name not in _SPECIAL:
        if name.startswith(r"\text{"):
            return context.opaque(term, "these words are not understood")
        return term
    if name in _SETS:
        return placed(term, "set", name=_SETS[name])
    if name in ("", r"\top", r"\dagger", SLOT):
        raise fault(term, f"`{name}` is not expected here" if name else "this script has no base")
    if context.is_value(name):
        return term
    constant = _CONSTANTS.get(name) or _constant(context, name)
    return placed(term, "const", name=constant) if constant else term


def _constant(context: Context, name: str) -> str:
    notation, survey = context.notation, context.survey
    if name in survey.bound or name in survey.differentials:
        return ""
    if name == "e":
        is_base = "e" not in survey.bare or bool(survey.exponents) or notation.strict
        return "e" if is_base or context.decide(True, "", "e is a variable") else ""
    if name == r"\gamma":
        is_standard = name not in survey.called and _wants_standard(
            context, name, "Euler's constant", notation.standard
        )
        return "euler_gamma" if is_standard else ""
    if name in survey.subscripts:
        return ""
    likely = name == notation.imaginary or (name in survey.exponents and name != "i" and not notation.strict)
    if likely or name in survey.exponents:
        return (
            "i"
            if context.decide(likely, f"{name} is the imaginary unit", f"{name} is a variable", not likely)
            else ""
        )
    return ""


def _wants_standard(context: Context, letter: str, meaning: str, likely: bool) -> bool:
    if letter in context.notation.special or (likely and letter == r"\Gamma"):
        context.note(f"{letter} is {meaning}")
        return True
    return context.decide(likely, f"{letter} is {meaning}", "")


@cache
def _lettered() -> dict[str, list[Function]]:
    rows: dict[str, list[Function]] = {}
    for row in FUNCTIONS.values():
        rows.setdefault(row.letter, []).append(row)
    return rows | {r"\Psi": rows[r"\psi"], r"\phi": rows[r"\varphi"], "B": rows["B"] + rows[r"\mathrm{B}"]}


_MEANINGS = {
    "chebyshevt": "the Chebyshev polynomial of the first kind",
    "chebyshevu": "the Chebyshev polynomial of the second kind",
    "uppergamma": "the upper incomplete gamma function",
    "lowergamma": "the lower incomplete gamma function",
    "kronecker": "the Kronecker delta",
    "harmonic": "the harmonic number",
    **{name: f"the {name.title()} polynomial" for name in ("legendre", "hermite", "laguerre")},
    **{name: f"the {name.title()} number" for name in ("fibonacci", "lucas", "bernoulli", "catalan")},
    **{"bessel" + kind: "the Bessel function" for kind in "jyik"},
}
# These letters hardly ever stand for another function, so a document need not say what they are.
_FAMOUS = frozenset({"gamma", "uppergamma", "lowergamma", "beta", "zeta", "kronecker"})


def standard(context: Context, base: Term, sub: Term, arguments: tuple[Term, ...]) -> Term | None:
    """The special function that a letter with this subscript and these arguments stands for, if any."""
    name, notation = base.name, context.notation
    rows = _lettered().get(name) if base.op == "sym" and name else None
    if not rows or (
        context.is_value(name) and (sub is not EMPTY or not arguments or rows[0].name not in _FAMOUS)
    ):
        return None
    for row in rows:
        count = row.subscripts + len(arguments)
        if (sub is EMPTY) != (not row.subscripts) or not row.arity[0] <= count <= row.arity[1]:
            continue
        parts = subscripts(context, name, sub, row.subscripts) if row.subscripts else []
        if len(parts) != row.subscripts or any(isinstance(part, str) for part in parts):
            continue
        values = (*[part for part in parts if isinstance(part, Term)], *arguments)
        if any(value.op == "given" for value in values) or (
            name in notation.functions and row.name not in _FAMOUS and name not in notation.special
        ):
            continue
        likely = (notation.standard or row.name in _FAMOUS) and _suits(context, row, name, values)
        if (likely or not row.subscripts or sub.op != "num") and _wants_standard(
            context, name, _MEANINGS.get(row.name, f"the {row.name} function"), likely
        ):
            return Term("fn", values, row.name)
    return None


def _suits(context: Context, row: Function, name: str, values: tuple[Term, ...]) -> bool:
    """Whether nothing speaks for a free symbol."""
    if name in context.survey.bare and name != r"\gamma" and row.name != "gamma":
        return False
    if not row.subscripts:
        return not row.discrete or values[0].free <= INDEX_LETTERS | {"d"}
    # C_1 and L_2 are constants far more often than they are Catalan and Lucas numbers.
    return (
        row.name not in ("lucas", "catalan")
        or values[0].op != "num"
        or not context.survey.subscripts.isdisjoint(INDEX_LETTERS)
    )


def subscripted(context: Context, base: Term, sub: Term, label: str = "") -> Term:
    """A symbol with its subscript: labels become part of its name, and the rest picks an entry."""
    parts = subscripts(context, base.name, sub) if sub is not EMPTY else []
    indices = [part for part in parts if isinstance(part, Term)]
    name = base.name
    if len(indices) < len(parts):
        name += "_{" + ",".join([part if isinstance(part, str) else SLOT for part in parts]) + "}"
    named = Term("sym", (), name + label, base.start, base.end if indices else max(base.end, sub.end))
    return Term("index", (named, *indices), "", base.start, sub.end) if indices else named


def subscripts(context: Context, name: str, sub: Term, wanted: int = 0) -> list[Term | str]:
    """The parts of a subscript: terms, and labels as text. `wanted` is how many a special function takes."""
    if sub.op == "label":
        return [
            part if part.op == "num" or _is_index(context, part) else part.name
            for part in sub.args
            if part.op != ","
        ]
    if sub.op in ("list", "given"):
        bar = [{"": "|"}.get(sub.name, sub.name)] if sub.op == "given" else []
        parts = [subscripts(context, name, member, 1) for member in sub.args]
        return [*parts[0], *bar, *[part for rest in parts[1:] for part in rest]]
    if sub.op == "num" and wanted != 1 and _is_pair_of_digits(context, name, sub.name, wanted):
        return [
            Term("num", (), digit, sub.start + at, sub.start + at + 1) for at, digit in enumerate(sub.name)
        ]
    items = [item for item in items_of(sub) if item.name != "space"]
    if all(plain_name(core(item)) or item.op in ("num", "operator") for item in items):
        if _is_label(context, items) and not (wanted and len(items) == 1 and len(items[0].name) == 1):
            return [_label(items)]
        if len(items) > 1 and wanted != 1 and (wanted or not _is_multiple(context, name, items)):
            return [part for item in items for part in subscripts(context, name, item, 1)]
    if sub.op == "sym":
        return [sub]
    if sub.op == "group" and sub.name == "()":
        return ["(", *subscripts(context, name, sub.args[0], 1), ")"]
    try:
        return [context.read(sub)]
    except Unreadable:
        if sub.op == "setminus":
            return [
                *subscripts(context, name, sub.args[0], 1),
                r"\setminus",
                *subscripts(context, name, sub.args[1], 1),
            ]
        raise


def _is_index(context: Context, term: Term) -> bool:
    name = term.name
    return term.op == "sym" and (
        name in INDEX_LETTERS or name in context.notation.indices or name in context.survey.bound
    )


def _is_label(context: Context, items: list[Term]) -> bool:
    if any(item.op == "script" for item in items):
        return False
    letters = [item for item in items if item.op != "num"]
    if len(letters) > 2 and not all(_is_index(context, letter) for letter in letters):
        return True
    return bool(letters) and not any(_is_index(context, letter) for letter in letters)


def _label(items: list[Term]) -> str:
    names = [plain_name(item) or item.name for item in items]
    if len(items) > 2 or any(item.op == "operator" or item.name.startswith(r"\mathrm") for item in items):
        word = "".join([plain(name) for name in names])
        return word if len(word) == 1 else rf"\mathrm{{{word}}}"
    return (" " if names[0][0] == "\\" else "").join(names)


def _is_pair_of_digits(context: Context, name: str, digits: str, wanted: int) -> bool:
    if len(digits) != 2 or not digits.isdigit():
        return False
    if wanted or name in context.notation.matrices or name in context.survey.paired or digits[0] == "0":
        return True
    if digits[1] == "0" or max(digits) > "4":
        return False
    return context.decide(
        name not in context.survey.single, f"{name} has two subscripts", f"{name} has one subscript"
    )


def _is_multiple(context: Context, name: str, items: list[Term]) -> bool:
    """Whether `a_{2n}` is entry 2n, and not entry (2, n)."""
    if (
        any(item.op == "num" for item in items[1:])
        or items[0].name == "1"
        or name in context.notation.matrices
    ):
        return False
    if items[0].op == "num":
        likely = name not in context.survey.paired and (
            name in context.survey.single or items[1].name not in "ij"
        )
    elif name not in context.survey.single or not {"i", "j"}.isdisjoint([item.name for item in items]):
        return False
    else:
        likely = context.notation.strict
    return context.decide(likely, f"the subscript of {name} is a product", f"{name} has two subscripts", True)


def accented(context: Context, term: Term) -> Term:
    """An accent is part of a name, unless it is an operation."""
    inner, accent = term.args[0], term.name
    if (value := operation(context, term)) is not None:
        return value
    base, sub, sup = scripts(inner)
    name = plain_name(base) or (inner.name if inner.op == "num" else "")
    if inner.op == "sequence" and all(item.op == "sym" for item in inner.args):
        name = " ".join([item.name for item in inner.args])
    if not name:
        if accent == r"\underline":
            return moved(context.read(inner), term)
        unknown = placed(term, "sym", name=rf"\wide{accent[1:]}{{{SLOT}}}".replace("widebar", "overline"))
        why = f"`{accent}` over more than a symbol is not understood"
        if accent not in (r"\bar", r"\hat", r"\tilde"):
            raise fault(term, why)
        return context.opaque(placed(term, "call", unknown, context.read(inner)), why)
    named = placed(term, "sym", name=f"{accent}{{{name}}}")
    if inner.op != "script":
        return named
    if sup.op == "num" and accent == r"\bar":
        # The mean of the squares is not the square of the mean.
        return subscripted(context, placed(term, "sym", name=rf"\overline{{{name}^{sup.name}}}"), sub)
    return context.read(placed(term, "script", named, sub, sup, name=inner.name))


def operation(context: Context, term: Term) -> Term | None:
    """The conjugate that a bar stands for, or the derivative that dots do."""
    inner, accent, notation = term.args[0], term.name, context.notation
    base, sub, _ = scripts(inner)
    name = plain_name(base)
    if accent == r"\bar" and not notation.chance and inner.op != "num":
        is_complex = notation.strict or notation.complexes or "i" in inner.free - context.survey.subscripts
        if is_conjugated(context, name, sub) if name else is_complex:
            return placed(term, "fn", context.read(inner), name="conjugate")
    if accent in (r"\dot", r"\ddot", r"\dddot") and notation.strict:
        context.note("a dot is a derivative in t")
        order = Term("num", (), str(accent.count("d")))
        return placed(term, "derivative", Term("sym", (), "t"), context.read(inner), order, name="d")
    return None


def is_conjugated(context: Context, name: str, sub: Term = EMPTY) -> bool:
    """Whether a bar or a star on this name is the complex conjugate."""
    notation = context.notation
    if name in notation.complexes:
        return True
    if name + ("_" if sub is not EMPTY else "") not in context.survey.bare or (
        name != "z" and not notation.strict
    ):
        return False
    return context.decide(notation.strict, f"a bar or star on {name} is its conjugate", "", True)


# Letters that may stand alone without being variables.
SPECIAL_LETTERS = _SPECIAL | {"d", r"\mathrm{d}", "T", r"\Delta", r"\delta"}
