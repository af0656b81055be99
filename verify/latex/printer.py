"""Terms as LaTeX that GitHub and MathML converters render, and that reads back as the same term."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from verify.core.terms import BINDERS, ONE, OPERATORS_IN_A_VARIABLE, RELATIONS, Term, walk
from verify.latex.probability import family_latex
from verify.latex.templates import (
    ATOM,
    BINDER_HEADS,
    INFIXES,
    OPERATOR,
    POWER,
    PRODUCT,
    RELATION,
    SLOT_LEVELS,
    SUM,
    TEMPLATES,
    function_template,
    word_latex,
)
from verify.latex.vocabulary import SLOT

Printed = tuple[int, str]  # how tightly the text holds together, and the text

_CONSTANTS = {"pi": r"\pi", "inf": r"\infty", "euler_gamma": r"\gamma"}
_SIGNS = {"neg": "-", "pm": r"\pm ", "mp": r"\mp "}
_SLOTS = re.compile(r"(?<!\\)([#%@$])([1-9*])")
_TALL = re.compile(r"\\(?:frac|sum|prod|int|binom|begin|left)")
# In these, as in `p(a, b \mid c)`, a list needs no brackets of its own.
_LISTING = frozenset(
    {"given", "prob", "expect", "var", "entropy", "mutual_information", "formal", "property"}
)


def to_latex(term: Term) -> str:
    return _print(term)[1]


def _print(term: Term) -> Printed:
    op = term.op
    if printer := _PRINTERS.get(op):
        return printer(term)
    key = f"{op}:{term.name}"
    if heads := BINDER_HEADS.get(key) or BINDER_HEADS.get(op):
        return _binder(_fitting(heads, term), term)
    if row := TEMPLATES.get(key) or TEMPLATES.get(op):
        return row[0], _fill(_fitting(row[1:], term), term)
    if infix := INFIXES.get(key) or INFIXES.get(op):
        return _infix(*infix, term.args[:2] if op in RELATIONS else term.args)
    return POWER, _fill(word_latex(op) + "‹(#*›)" * bool(term.args), term)


def _fitting(templates: Sequence[str], term: Term) -> str:
    """The last template that asks for no more arguments than there are."""
    for text in templates[:0:-1]:
        if all(int(number) <= len(term.args) for _, _, number, _ in _slots(text)[0]):
            return text
    return templates[0]


@lru_cache(maxsize=1024)
def _slots(template: str) -> tuple[list[tuple[str, str, str, bool]], str]:
    """For each slot the text before it, its sign, its number and whether brackets grow; then the rest."""
    pieces = _SLOTS.split(template)
    return [
        (pieces[at], pieces[at + 1], pieces[at + 2], "‹" in "".join(pieces[: at + 1]))
        for at in range(0, len(pieces) - 1, 3)
    ], pieces[-1]


def _fill(template: str, term: Term) -> str:
    (slots, rest), filled, used, is_tall = _slots(template), "", 0, False
    for before, sign, number, is_fenced in slots:
        if number == "*":
            text = _listed(term.args[used:])
        else:
            used = int(number)
            part = term.args[used - 1]
            is_bare = part.op == "tuple" and sign == "#" and term.op in _LISTING
            text = _listed(part.args) if is_bare else _at_least(SLOT_LEVELS[sign], part)
        is_tall = is_tall or (is_fenced and _TALL.search(text) is not None)
        filled += before + text
    text = filled + rest
    return (
        text.replace("‹", r"\left" * is_tall).replace("›", r"\right" * is_tall) if "‹" in template else text
    )


def _bracketed(text: str, left: str = "(", right: str = ")") -> str:
    return rf"\left{left}{text}\right{right}" if _TALL.search(text) else left + text + right


def _at_least(level: int, term: Term) -> str:
    own, text = _print(term)
    return text if own >= level else _bracketed(text)


def _listed(terms: Iterable[Term]) -> str:
    return ", ".join(map(to_latex, terms))


def _infix(level: int, sign: str, operands: Sequence[Term]) -> Printed:
    return level, f" {sign} ".join(
        [_at_least(PRODUCT if level == SUM else level + 1, part) for part in operands]
    )


def _symbol(term: Term) -> Printed:
    return POWER if "^" in term.name or "'" in term.name or " " in term.name else ATOM, term.name


def _subscript(term: Term) -> str:
    """A dot keeps a product of letters from being read as several subscripts."""
    is_letters = term.op == "mul" and all(arg.op == "sym" for arg in term.args)
    return r" \cdot ".join(map(to_latex, term.args)) if is_letters else to_latex(term)


def _index(term: Term) -> Printed:
    base, *indices = term.args
    name = (
        base.name
        if base.op == "sym"
        else _bracketed(to_latex(base))
        if base.op == "index"
        else _at_least(ATOM, base)
    )
    return POWER if "^" in base.name else ATOM, entry_latex(name, [_subscript(index) for index in indices])


def entry_latex(family: str, subscripts: Sequence[str]) -> str:
    """An entry of a family. The last subscripts go in the slots of its name, if it has any."""
    own = max(0, len(subscripts) - family.count(SLOT))
    has_subscript = re.search(r"^[^({]*(\{[^{}]*\}+)?'*_", family) is not None
    for text in subscripts[own:]:
        family = family.replace(SLOT, text, 1)
    return (
        (f"{{{family}}}" if has_subscript else family) + f"_{{{','.join(subscripts[:own])}}}"
        if own
        else family
    )


def _add(term: Term) -> Printed:
    pieces = []
    last_use: dict[str, int] = {}
    for place, addend in enumerate(term.args):
        sign, operand = (_SIGNS[addend.op], addend.args[0]) if addend.op in _SIGNS else ("+", addend)
        level, text = _print(operand)
        # An operator would reach over later terms that have its variable.
        if level == OPERATOR:
            last_use = last_use or {part.name: at for at, arg in enumerate(term.args) for part in walk(arg)}
            level -= any(last_use[name] > place for name in _open_variables(operand))
        text = _bracketed(text) if level < OPERATOR else text
        pieces.append(f"{sign.strip()} {text}" if place else sign.removeprefix("+") + text)
    return SUM, " ".join(pieces)


def _open_variables(term: Term) -> frozenset[str]:
    """The variables of the operators that are open at the end of a term."""
    if term.op == "mul":
        return _open_variables(term.args[-1])
    if term.op not in BINDERS and term.op not in OPERATORS_IN_A_VARIABLE:
        return frozenset()
    return _open_variables(term.args[1]) | (term.args[0].free if term.op in BINDER_HEADS else frozenset())


def _mul(term: Term) -> Printed:
    pieces, level = [], PRODUCT
    for place, factor in enumerate(term.args):
        level, text = _print(factor)
        is_nested = factor.op == "mul" and factor.name != ""
        if is_nested or level < (OPERATOR if place + 1 == len(term.args) else PRODUCT):
            level, text = PRODUCT, _bracketed(text)
        pieces.append(_joint(term.name, term.args[place - 1], text) + text if place else text)
    return min(level, PRODUCT), "".join(pieces)


def _joint(name: str, before: Term, text: str) -> str:
    """What keeps two factors from being read as one number, a call, a differential or an increment."""
    while before.op == "mul" and not before.name:
        before = before.args[-1]
    if name in ("cdot", "times"):
        return f" \\{name} "
    if text[0].isdigit() or (before.op == "num" and re.match(r"\\frac\{\d", text)):
        return r" \cdot "
    is_name = before.op in ("sym", "index", "prime", "derivative") or (
        before.op == "pow" and before.args[0].op in ("sym", "index")
    )
    is_ambiguous = is_name and text.startswith(("(", r"\left("))
    return (
        r"\,"
        if is_ambiguous
        or before.name in ("d", r"\Delta")
        or (text.startswith(r"\mathrm") and before.op != "num")
        else " "
    )


def _power(term: Term) -> Printed:
    base, exponent = term.args
    if base.op == "fn" and exponent.op == "num":
        head, _, rest = function_template(base.name, len(base.args))[1].partition("‹(")
        if re.fullmatch(r"\\(sin|cos|tan|cot|sec|csc)h?", head):
            return POWER, _fill(f"{head}^{{{exponent.name}}}‹({rest}", base)
    return POWER, _fill("$1^{#2}", term)


def _function(term: Term) -> Printed:
    level, template = function_template(term.name, len(term.args))
    if term.name == term.args[0].name == "abs":
        template = template.replace("#1", "(#1)")  # double bars are a norm
    text = _fill(template, term)
    return level, re.sub(r"^\\sqrt\[\{([^{}\]]*)\}\]", r"\\sqrt[\1]", text) if term.name == "root" else text


def _call(term: Term) -> Printed:
    return ATOM, _fill("#1‹(#*›)" if term.args[0].op in ("sym", "index", "prime") else "‹(#1›)‹(#*›)", term)


def _prime(term: Term) -> Printed:
    order = term.args[1].name
    return POWER, _fill("$1" + ("'" * int(order) if order in ("1", "2", "3") else "^{(#2)}"), term)


def _environment(name: str, rows: Iterable[Sequence[Term]]) -> str:
    body = r" \\ ".join([" & ".join(map(to_latex, row)) for row in rows])
    return rf"\begin{{{name}}} {body} \end{{{name}}}"


def _binder(head: str, term: Term) -> Printed:
    """Brackets show how far the operator reaches, where a reader could take it to end sooner."""
    body = term.args[1]
    level, text = _print(body)
    may_end = (r"\cdot" in text or text.startswith(("(", r"\left("))) and not head.startswith(
        (r"\sum", r"\lim")
    )
    if level < OPERATOR or (body.op == "mul" and (level == OPERATOR or may_end)):
        text = _bracketed(text)
    return OPERATOR, f"{_fill(head, term)} {text}"


def _derivative(term: Term) -> Printed:
    d = r"\partial" if term.name == "partial" else r"\mathrm{d}"
    power = "" if term.args[2] == ONE else "^{#3}"
    top, bottom = d + power, f"{d}{' ' * (term.name == 'partial')}$1{power}"
    if term.args[1].op in ("sym", "index"):
        return PRODUCT, _fill(rf"\frac{{{top} #2}}{{{bottom}}}", term)
    return OPERATOR, _fill(rf"\frac{{{top}}}{{{bottom}}} ", term) + _at_least(POWER, term.args[1])


def _density(term: Term) -> Printed:
    law, point = term.args
    return POWER, family_latex(law.name) + _bracketed(f"{to_latex(point)}; {_listed(law.args)}")


def _formal(term: Term) -> Printed:
    template = term.name if term.args else term.name.removesuffix(" @1")  # an operator on its own
    return OPERATOR if "@" in template else POWER, _fill(template, term)


def _covariance(term: Term) -> Printed:
    measure = f"_{{{term.name}}}" if term.name else ""
    return ATOM, rf"\mathrm{{{term.op.title()}}}{measure}" + _fill("‹(#*›)", term)


def _conjunction(term: Term) -> Printed:
    if not (steps := term.args):
        return _print(Term("true"))
    is_chain = all(step.op in RELATIONS and step.op in INFIXES for step in steps)
    if not is_chain or any(a.args[1] != b.args[0] for a, b in pairwise(steps)):
        return _infix(*INFIXES["and"], steps)
    rest = [f" {INFIXES[step.op][1]} {_at_least(SUM, step.args[1])}" for step in steps[1:]]
    return RELATION, to_latex(steps[0]) + "".join(rest)


def _negation(term: Term) -> Printed:
    fact = term.args[0]
    return RELATION, _fill(r"#1 \notin #2", fact) if fact.op == "in" else _fill(TEMPLATES["not"][1], term)


def _property(term: Term) -> Printed:
    words = {"iid": "i.i.d."}.get(term.name, term.name.replace("_", " "))
    return RELATION, rf"{_listed(term.args)} \text{{ {words}}}"


_PRINTERS: dict[str, Callable[[Term], Printed]] = {
    "num": lambda term: (ATOM, term.name),
    "sym": _symbol,
    "const": lambda term: (ATOM, _CONSTANTS.get(term.name, term.name)),
    "index": _index,
    "add": _add,
    "mul": _mul,
    "pow": _power,
    "fn": _function,
    "special": lambda term: (POWER, _fill(word_latex(term.name) + "‹(#*›)" * bool(term.args), term)),
    "call": _call,
    "prime": _prime,
    "cases": lambda term: (PRODUCT, _environment("cases", zip(term.args[::2], term.args[1::2], strict=True))),
    "matrix": lambda term: (ATOM, _environment("bmatrix", [row.args for row in term.args])),
    "derivative": _derivative,
    "distribution": lambda term: (POWER, family_latex(term.name) + _bracketed(_listed(term.args))),
    "density": _density,
    "and": _conjunction,
    "not": _negation,
    "property": _property,
    "set": lambda term: (ATOM, rf"\mathbb{{{term.name}}}"),
    "interval": lambda term: (ATOM, _bracketed(_listed(term.args), *term.name)),
    "formal": _formal,
    "cov": _covariance,
    "corr": _covariance,
}
