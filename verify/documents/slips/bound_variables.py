"""A sum over i of a term in n, and its kin for products, limits and integrals."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.core.edits import Edit
from verify.core.terms import BINDERS, INFINITY, Term, walk
from verify.documents.layout.statements import Side, Statement
from verify.documents.readers.blocks import Math, Slip
from verify.documents.scopes import within
from verify.documents.slips.nearby import Nearby
from verify.latex.tokens import Token

_OPERATORS = {r"\sum": "sum", r"\prod": "product", r"\lim": "limit", r"\int": "integral"}
_NAMES = {
    "sum": "sum",
    "prod": "product",
    "limit": "limit",
    "integral": "integral",
    "antiderivative": "integral",
}
_INDICES = frozenset("ijklmn")
# Letters such as y and v are left out, since they often stand for functions of the variable.
_VARIABLES = frozenset({"x", "t", "h", "n", "u", "s", r"\theta"})


def unused_variables(block: Math, nearby: Nearby) -> Iterator[Slip]:
    if _OPERATORS.keys().isdisjoint([token.text for token in block.tokens]):
        return
    if within(block, "exercise"):
        return
    for statement in block.statements:
        own = statement.sides[statement.continues is not None :]
        if statement.links and any(_may_be_unused(side.tokens) for side in own):
            yield from _slips_in(statement, own, block, nearby)


def _may_be_unused(tokens: Sequence[Token]) -> bool:
    """A quick look that spares nearly every side from being parsed."""
    texts = [token.text for token in tokens]
    starts = [index for index, text in enumerate(texts) if text in _OPERATORS]
    for start in starts[:20]:
        if texts[start] == r"\int":
            letters = [
                at
                for at in range(start + 1, len(texts))
                if "d" in texts[at - 2 : at] and texts[at].strip("\\").isalpha()
            ]
            if letters and texts[letters[0]] not in texts[start : letters[0]]:
                return True
            continue
        place = next(
            (at for at in range(start + 1, len(texts)) if texts[at] not in ("_", "{", "}", r"\limits")), None
        )
        if place is not None:
            end = next((at for at in starts if at > start and texts[place] in texts[at : at + 4]), len(texts))
            scope = texts[place + 1 : end]
            if texts[place] not in scope or (texts[place] in "ij" and r"\infty" in scope and "e" in scope):
                return True
    return False


def _slips_in(statement: Statement, own: Sequence[Side], block: Math, nearby: Nearby) -> Iterator[Slip]:
    terms = [nearby.term(side) for side in statement.sides]
    if terms[0] is None:
        return
    whole = Term("tuple", tuple(term for term in terms if term))
    binders = [term for term in walk(whole) if term.op in _NAMES and term.args[0].op == "sym"]
    suspects = [term for term in binders if own[0].start <= term.start and _is_idle(term)]
    for binder in suspects[:10]:
        variable, body, *bounds = binder.args
        taken = _names_outside(whole, binder, suspects).union(*[bound.free for bound in bounds])
        if binder.op in ("sum", "prod"):
            meant = _meant_index(binder, body.free - taken)
        else:
            meant = _meant_variable(binder, body.free - taken, binders, nearby)
        written = nearby.text[variable.start : variable.end] == variable.name
        if meant and written:
            message = f"this {_NAMES[binder.op]} is over `{variable.name}`, but its term is in `{meant}`"
            edit = Edit(variable.start, variable.end, meant)
            yield Slip(block, variable.start, variable.end, message, (edit,))
        elif binder.op == "sum" and (bare := _bare_arguments(binder, body.free - terms[0].free, nearby)):
            message = f"this sum is over `{variable.name}`, which its term lacks"
            edits = tuple(Edit(term.start, term.end, f"{term.name}_{variable.name}") for term in bare)
            yield Slip(block, bare[0].start, bare[0].end, message, edits)


def _is_idle(binder: Term) -> bool:
    """Whether the body does without the variable, or has an `i` only where the imaginary unit would be."""
    variable, body, *bounds = binder.args
    if variable.name not in body.free:
        return not any(variable.name in _letters(term) for term in walk(body))
    parts = walk(body)
    in_subscript = any(term.op == "index" and variable.name in term.free for term in parts)
    waves = [
        term for term in parts if term.op == "pow" and term.args[0].name == "e" and variable.name in term.free
    ]
    has_pi = any(part.name == "pi" for wave in waves for part in walk(wave))
    return binder.op == "sum" and variable.name in "ij" and INFINITY in bounds and has_pi and not in_subscript


def _letters(term: Term) -> str:
    """Those that hide in a symbol's name, as the i of `x^{(i)}` and the x of `\\Delta x` may."""
    return "".join(part[-1:] for part in term.name.replace("{", " ").replace("}", " ").split()) * (
        term.op == "sym"
    )


def _names_outside(term: Term, binder: Term, suspects: Sequence[Term]) -> frozenset[str]:
    """The letters that are free outside the suspects, or bound around this one."""
    if any(term is suspect for suspect in suspects) and not (term.start < binder.start < term.end):
        return frozenset()
    if not any(term.start <= suspect.start < term.end for suspect in suspects) and term.start >= 0:
        return term.free
    inner = frozenset().union(*[_names_outside(arg, binder, suspects) for arg in term.args])
    if term.op in BINDERS and not term.start <= binder.start < term.end:
        return inner - term.args[0].free
    return inner


def _meant_index(binder: Term, spare: frozenset[str]) -> str:
    subscripts = {
        name
        for term in walk(binder.args[1])
        if term.op == "index"
        for arg in term.args[1:]
        for name in arg.free
    }
    endless = INFINITY in binder.args[2:]
    candidates = (spare & _INDICES) - {binder.args[0].name}
    if binder.args[0].name.swapcase() in candidates:
        return binder.args[0].name.swapcase()
    if not endless or candidates & subscripts:
        candidates &= subscripts
    return min(candidates) if len(candidates) == 1 else ""


def _meant_variable(binder: Term, spare: frozenset[str], binders: Sequence[Term], nearby: Nearby) -> str:
    """The one letter of the body, if the chain's other limits are in it or nothing else explains it."""
    variable, body = binder.args[:2]
    candidates = spare & _VARIABLES
    if (
        len(candidates) != 1
        or body.op == "sym"
        or any(term.op in ("call", "differential") for term in walk(body))
    ):
        return ""
    meant = min(candidates)
    if variable.name not in _VARIABLES or any(
        o is not binder and o.start <= binder.start < o.end for o in binders
    ):
        return ""
    used = any(_NAMES[other.op] == _NAMES[binder.op] and other.args[0].name == meant for other in binders)
    alone = body.free == candidates and meant not in nearby.introduced and binder.op != "antiderivative"
    return meant if alone or (used and binder.op == "limit" and meant not in nearby.introduced) else ""


def _bare_arguments(binder: Term, spare: frozenset[str], nearby: Nearby) -> list[Term]:
    """Each x of a summand such as `p(x) \\log p(x)`, where the chain does not begin in x."""
    parts = list(walk(binder.args[1]))
    if "x" not in spare or any(term.op == "index" for term in parts):
        return []
    found = sorted(
        (term for term in parts if term.op == "sym" and term.name == "x"), key=lambda term: term.start
    )
    places = [nearby.text.find("x", term.start, term.end) for term in found]
    if len(found) < 2 or any(nearby.text[place - 1 : place + 2] != "(x)" for place in places):
        return []
    return [Term("sym", (), "x", place, place + 1) for place in places]
