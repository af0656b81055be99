"""The kinds of typo, each undone on the tree and spelled as edits of the source."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from verify.core.edits import Edit
from verify.core.terms import (
    BINDERS,
    CHANCE,
    ONE,
    TWO,
    Term,
    add,
    fn,
    integer_value,
    mul,
    neg,
    node,
    num,
    sub,
    walk,
)
from verify.functions import FUNCTIONS
from verify.latex.printer import to_latex
from verify.repair.sites import Edits, Site, edit, keep_only, overwrite, surround, text_of

_MINUS = re.compile(r"[-−–－]\s*")
_PLUS = re.compile(r"[+＋]")
_PLUS_OR_MINUS = re.compile(r"\\pm|\\mp|[±∓]")
_TRANSPOSE = re.compile(r"\^(?:\\top|\\intercal|\\math(?:rm|sf)\{T\}|\{\\top\})")
_CONFUSABLE = (
    {"sin", "cos", "tan"},
    {"sinh", "cosh", "tanh"},
    {"tan", "cot", "sec", "csc"},
    {"asin", "acos", "atan"},
    {"floor", "ceiling"},
    {"max", "min"},
    {"erf", "erfc"},
    {"re", "im"},
    {"chebyshevt", "chebyshevu"},
    *({name, name + "h"} for name in ("sin", "cos", "tan", "cot", "asin", "acos", "atan")),
)
_ATOMS = frozenset({"sym", "const", "index"})
_NOT_A_VALUE = frozenset({("call", 0), ("index", 0), ("prime", 0), ("prob", 0)})


@dataclass(slots=True)
class Mutation:
    """Put `new` at `site`. `spell` gives ways to write that, best first; few mutations get that far."""

    site: Site
    new: Term
    kind: str
    cost: float
    spell: Callable[[], Sequence[Edits]]


@dataclass(frozen=True, slots=True)
class Materials:
    source: str
    relation: Term
    symbols: tuple[Term, ...]  # what may have been mistyped or left out
    matrices: bool


def is_value(site: Site) -> bool:
    return not site.names_a_variable and site.role not in _NOT_A_VALUE


def is_whole_product(site: Site) -> bool:
    """A sign or a factor has the same effect anywhere in a product, so one site stands for them all."""
    return is_value(site) and site.role[0] not in ("mul", "neg") and site.role != ("div", 0)


def _written(site: Site, source: str, new: Term) -> Sequence[Edits]:
    text = to_latex(new)
    return [overwrite(site.term, source, text), overwrite(site.term, source, f"({text})")]


def _surrounded(term: Term, source: str, before: str, after: str = "") -> Sequence[Edits]:
    """As it is, else with brackets around the old or around the new."""
    forms = ((before, after), (before + "(", ")" + after), ("(" + before, after + ")"))
    return [surround(term, source, *form) for form in forms]


def _kept(site: Site, part: Term, source: str) -> Sequence[Edits]:
    if part.start < 0:
        return []
    return [keep_only(site.term, part, source), *_written(site, source, part)]


def replacement(site: Site, new: Term, kind: str, cost: float, source: str) -> Mutation:
    return Mutation(site, new, kind, cost, partial(_written, site, source, new))


def signs(site: Site, materials: Materials) -> Iterator[Mutation]:
    term, source = site.term, materials.source
    between_terms = site.role[0] == "add" and site.position > 0

    def flipped() -> Sequence[Edits]:
        if between_terms and site.parent:
            after = site.parent.term.args[site.position - 1].end
            pattern, sign, end = (
                (_MINUS, "+", term.args[0].start) if term.op == "neg" else (_PLUS, "-", term.start)
            )
            found = list(pattern.finditer(source, max(after, end - 80, 0), end))
            return [(edit(source, match.start(), match.start() + 1, sign),) for match in reversed(found)]
        if term.op != "neg":
            return _surrounded(term, source, "-")
        return [
            (edit(source, *match.span(), ""),) for match in _MINUS.finditer(source, term.start, term.end)
        ][:1]

    if term.op == "neg":
        yield Mutation(site, term.args[0], "sign", 1 if between_terms else 1.1, flipped)
    elif term.op in ("pm", "mp"):
        other = "mp" if term.op == "pm" else "pm"
        found = _PLUS_OR_MINUS.search(source, term.start, term.end)
        spelled = [(edit(source, *found.span(), "\\" + other),)] if found else []
        yield Mutation(site, node(other, *term.args), "sign", 1, lambda: spelled)
    elif is_whole_product(site) and term.name != "0":
        is_count = site.role[0] in ("sum", "prod") and site.position > 1
        cost = 1 if between_terms else 2.7 if is_count else 1.2 + (term.op == "add")
        yield Mutation(site, neg(term), "sign", cost, flipped)


def numbers(site: Site, materials: Materials) -> Iterator[Mutation]:
    if site.term.op != "num" or (value := integer_value(site.term)) is None:
        return
    is_bound = site.role[0] in BINDERS and site.position > 1
    kind = "bound" if is_bound else {("pow", 1): "exponent", ("index", 1): "index"}.get(site.role, "number")
    for new in dict.fromkeys([value + 1, value - 1, value * 2, value // 2 if value % 2 == 0 else -1]):
        if new > 0 or (new == 0 and site.role[0] not in ("mul", "div")):
            cost = 1.3 if abs(new - value) == 1 else 1.5
            yield replacement(site, num(new), kind, cost, materials.source)
    for new in range(-1, 10) if value < 10 else ():
        if (abs(new - value) > 1 and new > 0) or (new, value) == (-1, 0):
            yield replacement(site, num(new), kind, 2.5, materials.source)


def exponents(site: Site, materials: Materials) -> Iterator[Mutation]:
    term, source = site.term, materials.source

    def without_exponent() -> Sequence[Edits]:
        exponent = term.args[1]
        caret = source.rfind("^", term.start, exponent.start)
        braced = "{" in source[caret : exponent.start]
        end = source.find("}", exponent.end) + 1 if braced else exponent.end
        return [(edit(source, caret, end, ""),)] if 0 <= caret < end else _kept(site, term.args[0], source)

    def with_exponent(script: str) -> Sequence[Edits]:
        name = re.compile(r"\\(?:operatorname\{\w+\}|[a-z]+)").match(source, term.start)
        if name and term.op == "fn" and FUNCTIONS[term.name].words and not FUNCTIONS[term.name].shape:
            return [
                (edit(source, name.end(), name.end(), script),),
                *_surrounded(term, source, "", script)[1:],
            ]
        return _surrounded(term, source, "", script)

    if term.op == "pow":
        yield Mutation(site, term.args[0], "exponent", 1.4, without_exponent)
    elif is_value(site) and site.role != ("pow", 0) and term.name not in ("0", "1") and term.op != "neg":
        bracketed = source[term.end - 1 : term.end] in ")]|"
        if bracketed or term.op not in ("add", "mul", "div"):
            yield Mutation(
                site,
                node("pow", term, TWO),
                "exponent",
                1.55 if term.op == "num" else 1.4,
                partial(with_exponent, "^2"),
            )
            yield Mutation(site, node("pow", term, num(3)), "exponent", 2.2, partial(with_exponent, "^3"))
            if materials.matrices:
                yield Mutation(
                    site, node("pow", term, num(-1)), "exponent", 1.6, partial(with_exponent, "^{-1}")
                )


def symbols(site: Site, materials: Materials) -> Iterator[Mutation]:
    term, source = site.term, materials.source
    if term.op not in _ATOMS and term.op != "num":
        return
    in_subscript = site.role[0] == "index" and site.position > 0
    kind = "index" if in_subscript else "symbol"
    # Swapping away the only variable of an expectation changes the subject.
    cost = 2.3 if term.op == "num" else 2.65 if _is_the_subject(site) else 1.8
    for other in dict.fromkeys((*site.bound, *materials.symbols)):
        if other != term and (is_value(site) or other.op == term.op == "sym"):
            yield replacement(site, other, kind, cost, source)
    if term.op == "sym" and is_value(site):
        for digit in (0, 1, 2) if in_subscript or site.role[0] != "mul" else ():
            yield replacement(site, num(digit), kind, 2.4, source)


def _is_the_subject(site: Site) -> bool:
    outer = site.parent
    while outer and outer.term.op not in CHANCE:
        outer = outer.parent
    return (
        outer is not None and outer.term.op != "prob" and len(outer.term.free) == 1 and site.term.op == "sym"
    )


def shifts(site: Site, materials: Materials) -> Iterator[Mutation]:
    """Off by one."""
    term = site.term
    is_letter = term.op == "sym"
    if is_value(site) and (is_letter or (term.op not in ("num", "add") and is_whole_product(site))):
        kind, cost = ("index", 2.1) if is_letter else ("term", 2.6)
        for new, text in ((add(term, ONE), " + 1"), (sub(term, ONE), " - 1")):
            if site.role[0] != "add" or site.position == 0 or is_letter:
                yield Mutation(site, new, kind, cost, partial(_surrounded, term, materials.source, "", text))


def factor(site: Site, extra: Term, cost: float, source: str) -> Mutation:
    def spell() -> Sequence[Edits]:
        text, term = to_latex(extra), site.term
        text = f"({text})" if extra.op in ("add", "neg") else text
        while term.op in ("neg", "div") and term.args[0].start >= 0:
            term = term.args[0]
        if term == ONE:
            return [overwrite(term, source, text)]
        first = term.args[0] if term.op == "mul" and term.args[0].start >= 0 else term
        if not text_of(first, source).lstrip("{")[:1].isdigit():
            return _surrounded(term, source, text + " ")
        after_number = [surround(first, source, "", " " + text)] if not text[0].isdigit() else []
        return [*after_number, *_surrounded(term, source, text + r" \cdot ")]

    return Mutation(site, mul(extra, site.term), "factor", cost, spell)


def factors(site: Site, materials: Materials) -> Iterator[Mutation]:
    if is_whole_product(site) and site.term.name != "0":
        # Another `r` beside `r^n` is better written in the exponent.
        product = site.term.args[0] if site.term.op == "neg" else site.term
        parts = product.args if product.op == "mul" else (product,)
        bases = [part.args[0] for part in parts if part.op == "pow" and not materials.matrices]
        for extra in dict.fromkeys((TWO, *site.bound, *materials.symbols)):
            cost = 2.2 if extra in bases else 1.7 + 0.3 * (site.term.op == "add")
            yield factor(site, extra, cost, materials.source)


def surplus(site: Site, materials: Materials) -> Iterator[Mutation]:
    """A factor, term, divisor or function that should not be there."""
    term, source = site.term, materials.source
    args = term.args

    def without(position: int) -> Sequence[Edits]:
        gone = args[position]
        start, end = (args[position - 1].end, gone.end) if position else (gone.start, args[1].start)
        return [(edit(source, start, end, ""),)] if 0 <= start < end and gone.start >= 0 else []

    if term.op in ("mul", "add"):
        kind, build = ("factor", mul) if term.op == "mul" else ("term", add)
        for position, arg in enumerate(args):
            cost = (1.6 if kind == "factor" else 2.2) + (0.6 if arg.args else 0)
            rest = build(*args[:position], *args[position + 1 :])
            yield Mutation(site, rest, kind, cost, partial(without, position))
    elif term.op == "div":
        yield Mutation(site, args[0], "factor", 2.2, partial(_kept, site, args[0], source))
        yield _exchange(site, 0, "fraction", 2.2, source)
        if args[0] != ONE and args[0].op != "mul" and args[0].start >= 0:
            spell = partial(_written, Site(args[0], site, 0, site.side, ()), source, ONE)
            yield Mutation(site, term.with_args((ONE, args[1])), "factor", 2.0, spell)
    elif term.op in ("fn", "transpose") and len(args) == 1:
        kind, cost = ("function", 2.3) if term.op == "fn" else ("transpose", 1.3)
        yield Mutation(site, args[0], kind, cost, partial(_kept, site, args[0], source))


def _exchange(site: Site, position: int, kind: str, cost: float, source: str) -> Mutation:
    args = site.term.args
    first, second = args[position : position + 2]
    new = site.term.with_args((*args[:position], second, first, *args[position + 2 :]))
    return Mutation(site, new, kind, cost, partial(_exchanged, first, second, source))


def _exchanged(first: Term, second: Term, source: str) -> Sequence[Edits]:
    if first.start < 0 or second.start < first.end:
        return []
    one, other = text_of(first, source), text_of(second, source)
    return [overwrite(first, source, other) + overwrite(second, source, one)]


def functions(site: Site, materials: Materials) -> Iterator[Mutation]:
    term, source = site.term, materials.source

    def renamed(new: Term) -> Sequence[Edits]:
        old_row, new_row = FUNCTIONS[term.name], FUNCTIONS[new.name]
        old_names, new_name = old_row.words or (old_row.letter,), (*new_row.words, new_row.letter)[0]
        found = re.compile("|".join(sorted(old_names, key=len, reverse=True))).search(
            source, term.start, term.end
        )
        in_place = [(Edit(*found.span(), new_name),)] if found and found.group() and new_name else []
        return [*in_place, *_written(site, source, new)]

    if term.op == "fn":
        for name in sorted({name for kin in _CONFUSABLE if term.name in kin for name in kin} - {term.name}):
            new = fn(name, *term.args)
            yield Mutation(site, new, "function", 1.9, partial(renamed, new))
    elif is_value(site) and term.op not in ("neg", "const") and term.name not in ("0", "1"):
        for name, before, after in (("factorial", "", "!"), ("sqrt", r"\sqrt{", "}"), ("abs", "|", "|")):
            yield Mutation(
                site, fn(name, term), "function", 2.6, partial(_surrounded, term, source, before, after)
            )


def orders(site: Site, materials: Materials) -> Iterator[Mutation]:
    term, source = site.term, materials.source
    if term.op == "add" and len(term.args) == 2 and term.args[0].op != "neg" == term.args[1].op:
        first, second = term.args[0], term.args[1].args[0]
        yield Mutation(site, sub(second, first), "sign", 1.15, partial(_exchanged, first, second, source))
    elif term.op in ("integral", "between"):
        yield _exchange(site, 2, "bound", 2.0, source)
    elif term.op in ("pow", "given", "cross") or (term.op == "fn" and len(term.args) == 2):
        yield _exchange(site, 0, "order", 2.5, source)
    elif term.op == "index" and len(term.args) == 3:
        yield _exchange(site, 1, "index", 1.9, source)
    elif term.op == "mul" and materials.matrices:
        yield from (_exchange(site, position, "order", 1.9, source) for position in range(len(term.args) - 1))
    if (
        materials.matrices
        and is_value(site)
        and term.op not in ("num", "transpose")
        and site.role[0] != "transpose"
    ):
        yield Mutation(site, node("transpose", term), "transpose", 1.5, partial(_transposed, term, source))


def conditions(site: Site, materials: Materials) -> Iterator[Mutation]:
    """The condition of a probability or an expectation: surplus, or left out."""
    term, source = site.term, materials.source
    if term.op == "given":
        yield Mutation(site, term.args[0], "condition", 1.7, partial(_kept, site, term.args[0], source))
    elif site.role in (("prob", 1), ("expect", 0), ("var", 0)):
        bars = [part for part in walk(materials.relation) if part.op == "given"]
        for other in dict.fromkeys(arg for bar in bars for arg in bar.args if arg.free.isdisjoint(term.free)):
            spell = partial(_conditioned, term, other, source)
            yield Mutation(site, node("given", term, other), "condition", 1.7, spell)


def _conditioned(term: Term, condition: Term, source: str) -> Sequence[Edits]:
    text = rf" \mid {to_latex(condition)}"
    ends = (max(term.end, *[part.end for part in walk(term)]), term.end - 1)
    return [(edit(source, end, end, text),) for end in ends]


def _transposed(term: Term, source: str) -> Sequence[Edits]:
    """In the author's own way of writing it."""
    nearby = _TRANSPOSE.search(source, max(0, term.start - 400), term.end + 400)
    return _surrounded(term, source, "", nearby.group() if nearby else "^T")


KINDS = (signs, numbers, exponents, symbols, shifts, factors, surplus, functions, orders, conditions)
