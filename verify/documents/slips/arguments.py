"""Arguments that do not fit: `f(x) = e^t`, a normal distribution with three parameters, `\\log 0`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from verify.core.edits import Edit
from verify.core.terms import ZERO, Term, walk
from verify.documents.readers.blocks import Math, Slip
from verify.documents.slips.nearby import Nearby
from verify.latex.tokens import Token, Unreadable, argument

_RAISED = r"\\(?:sin|cos|tan|cot|sec|csc)h?\^"
_VARIABLES = ("x", "t", "u", r"\theta")
_OTHER = {"x": "t", "t": "x"}


def formulas_in_another_letter(block: Math, nearby: Nearby) -> Iterator[Slip]:
    """The formula of a function of x is in t alone, though the same function is given in x close by."""
    for statement in block.statements:
        head = "".join([token.text for token in statement.sides[0].tokens[:7]])
        found = re.fullmatch(r"([A-Za-z])'*\(([xt])\)", head)
        if not found or len(statement.sides) != 2 or statement.links[0].op != "eq" or statement.continues:
            continue
        variable, other, tokens = found[2], _OTHER[found[2]], statement.sides[1].tokens
        odd = [token for token in tokens if token.text == other]
        if not odd or any(token.text == variable for token in tokens) or not all(map(nearby.is_written, odd)):
            continue
        terms = nearby.terms(statement)
        if (
            len(terms) < 2
            or terms[1].op == "sym"
            or other not in terms[1].free
            or _has_unknown_function(terms[1])
        ):
            continue
        is_stray = not any(
            token.text == other
            for near in nearby.within(3)
            if near is not block and near.scopes == block.scopes
            for token in near.tokens
        )
        if (
            is_stray
            and sum(token.text == other for token in block.tokens) == len(odd)
            and nearby.close_text.count(head) > 1
        ):
            message = f"`{head}` is a function of `{variable}`, but its formula is in `{other}`"
            edits = tuple([Edit(token.start, token.end, variable) for token in odd])
            yield Slip(block, odd[0].start, odd[0].end, message, edits)


def _has_unknown_function(term: Term) -> bool:
    return any(part.op in ("call", "differential", "formal") for part in walk(term))


def surplus_parameters(block: Math, nearby: Nearby) -> Iterator[Slip]:
    """After `\\sim`, the calligraphic N is the normal distribution."""
    if not re.search(r"\\sim\s*\\mathcal\s*\{?N\}?\s*(?:\\left)?\(", nearby.text[block.start : block.end]):
        return
    for statement in block.statements:
        for link, side in zip(statement.links, statement.sides[1:], strict=True):
            law = nearby.term(side) if link.op == "sim" else None
            if law and law.op == "call" and law.args[0].name == r"\mathcal{N}" and len(law.args) == 4:
                message = "a normal distribution has two parameters, not three"
                yield Slip(block, law.args[0].start, law.args[0].end, message, ())


def logarithms_of_zero(block: Math, nearby: Nearby) -> Iterator[Slip]:
    """A term `\\log 0` in a sum that is then given a value, with no word of infinity."""
    text = nearby.text[block.start : block.end]
    if not re.search(r"\\(?:log|ln)\W{0,3}0(?![.\d])", text) or re.search(
        r"\\infty|\\text|\?|undefined", text + block.after.partition("$")[0]
    ):
        return
    for statement in block.statements:
        for term in nearby.terms(statement)[:-1]:
            addends = [
                addend.args[0] if addend.op == "neg" else addend for addend in term.args if term.op == "add"
            ]
            for zero in [
                addend.args[0] for addend in addends if addend.name == "log" and addend.args[0] == ZERO
            ]:
                if block.start <= zero.start:
                    yield Slip(
                        block, zero.start, zero.end, "0 has no logarithm", (Edit(zero.start, zero.end, "1"),)
                    )


def missing_arguments(block: Math, nearby: Nearby) -> Iterator[Slip]:
    """`\\sec^{2x}` for `\\sec^2 x`, or a power of a function with no argument among others that have one."""
    if not re.search(_RAISED, nearby.text[block.start : block.end]):
        return
    for statement in block.statements:
        sides = statement.sides[statement.continues is not None :] if statement.links else ()
        uses = [use for side in sides if not side.broken for use in _raised_functions(side.tokens)]
        letters = {after.text for _, _, after in uses if after and after.text in _VARIABLES}
        for function, exponent, after in uses if len(letters) == 1 else ():
            if (after is None or after.text in ("}", "+", ")")) and nearby.is_written(exponent[-1]):
                letter, last = min(letters), exponent[-1]
                if last.text == letter and len(exponent) > 1:
                    edit = Edit(last.start, last.end + 1, "} " + letter)
                else:
                    end = last.end + (nearby.text[exponent[0].start - 1] == "{")
                    edit = Edit(end, end, " " + letter)
                yield Slip(block, function.start, function.end, f"`{function.text}` has no argument", (edit,))


def _raised_functions(tokens: Sequence[Token]) -> Iterator[tuple[Token, Sequence[Token], Token | None]]:
    """Each power of a trigonometric function: the function, the exponent, and the token after that."""
    for place, token in enumerate(tokens[:-2]):
        if tokens[place + 1].text == "^" and re.match(_RAISED, token.text + "^"):
            with suppress(Unreadable):
                exponent, stop = argument(tokens, place + 2)
                if exponent:
                    yield token, exponent, tokens[stop] if stop < len(tokens) else None
