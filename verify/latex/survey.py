"""How a formula uses its names: the evidence on which ambiguous notation is decided."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from verify.core.terms import RELATIONS, Term
from verify.latex.syntax import EMPTY, core, is_bracket, members, scripts

D_LETTERS = ("d", r"\mathrm{d}")


@dataclass(slots=True)
class Survey:
    """A name with a subscript is another name than without: it ends in `_` here."""

    bare: set[str] = field(default_factory=set)  # used as a value, with no bracket after it
    called: set[str] = field(
        default_factory=set
    )  # followed by what can hardly be a factor: `f(x)`, `g(a, b)`
    subscripts: set[str] = field(default_factory=set)
    bound: set[str] = field(default_factory=set)  # by a sum, a product or a limit
    differentials: list[str] = field(default_factory=list)  # the x of each dx
    paired: set[str] = field(default_factory=set)  # has two subscripts somewhere
    single: set[str] = field(default_factory=set)  # has a subscript of one letter or digit somewhere
    exponents: set[str] = field(default_factory=set)  # in an exponent of e
    lone_d: bool = False  # a `d` that is no differential
    primed_bracket: bool = False  # as in `(uv)'`


def survey(terms: Iterable[Term]) -> Survey:
    found = Survey()
    pending = list(terms)
    while pending:
        term = pending.pop()
        if term.op == "sequence":
            for item, following in zip(term.args, (*term.args[1:], EMPTY), strict=True):
                _item(found, item, following, pending)
        elif term.op in ("sym", "script"):
            _item(found, term, EMPTY, pending)
        elif term.op == "frac" and core(term.args[0]).name in D_LETTERS:
            pending.append(term.args[1])
        else:
            pending += term.args
    return found


def _item(found: Survey, item: Term, following: Term, pending: list[Term]) -> None:
    base, sub, sup = scripts(item)
    if item.op == "script":
        pending.append(sup)
        if base.op == "operator" or base.op == "bar":
            found.bound.update(bound_names(sub) if base.name != "log" and "int" not in base.name else ())
            pending.append(sub)
        elif sub is not EMPTY:
            found.subscripts |= sub.free
            pending += [part for part in members(sub) if part.op not in ("sym", "sequence")]
            if sub.op == "list" or (sub.op == "sequence" and sub.args[0].name != "2"):
                found.paired.add(base.name)
            elif sub.op == "sym" or (sub.op == "num" and len(sub.name) == 1):
                found.single.add(base.name)
        found.primed_bracket |= base.op == "group" and item.name != ""
        if base.name in ("e", r"\mathrm{e}"):
            found.exponents |= sup.free
    name = plain_name(base)
    if not name:
        if base.name == "exp":
            found.exponents |= following.free
        pending += base.args
        return
    if name in D_LETTERS:
        if variable := plain_name(core(following)):
            found.differentials.append(variable)
            return
        found.lone_d |= name == "d" and sub is EMPTY and core(following).op != "operator"
    name += "_" if sub is not EMPTY else ""
    if not is_bracket(following):
        if item.op != "script" or not item.name:
            found.bare.add(name)
    elif is_argument_list(core(following).args[0]) and core(following).args[0].name != name:
        found.called.add(name)


def plain_name(term: Term) -> str:
    """The name of a symbol with its accents; empty for anything else."""
    if term.op == "accent":
        inner = plain_name(term.args[0])
        return f"{term.name}{{{inner}}}" if inner else ""
    return term.name if term.op == "sym" else ""


def is_argument_list(content: Term) -> bool:
    """Nobody puts one symbol, or a list, in brackets to multiply by it."""
    base, _, sup = scripts(content)
    return content.op in ("list", "given") or (
        plain_name(base) != "" and sup.op in ("empty", "group", "label")
    )


def bound_names(sub: Term) -> list[str]:
    """The variables that the subscript of a sum or limit brings in."""
    names: list[str] = []
    for part in members(sub):
        relation = part.args[0] if part.op == "and" else part
        if relation.op in RELATIONS or relation.op in ("in", "to"):
            side = relation.args[1 if part.op == "and" else 0]
            return names + sorted(core(side).free)
        names += sorted(core(part).free)
    return names
