"""What brackets, fractions and grids of cells mean."""

from __future__ import annotations

from verify.core.terms import Term, fn
from verify.latex import probability
from verify.latex.calls import PROPOSITIONS
from verify.latex.powers import averaged
from verify.latex.context import Context
from verify.latex.items import derivative_parts
from verify.latex.notation import Use
from verify.latex.propositions import proposition
from verify.latex.syntax import EMPTY, fault, members, moved, placed

_FUNCTIONS = {"||": "abs", "⌊⌋": "floor", "⌈⌉": "ceiling"}


def group(context: Context, term: Term) -> Term:
    content, brackets = term.args[0], term.name
    if content is EMPTY and brackets != "braces":
        raise fault(term, "these brackets are empty")
    if content.op in ("list", "empty"):
        values = [context.read(member) for member in members(content)]
        if brackets in ("(]", "[)") and len(values) == 2:
            return placed(term, "interval", *values, name=brackets)
        if brackets == "⟨⟩" and len(values) == 2 and _are_vectors(context, values):
            return placed(term, "inner", *values)
        if brackets in ("()", "[]", "⟨⟩", "braces", "{}"):
            return placed(term, "finite_set" if brackets == "braces" else "tuple", *values)
        raise fault(term, "a list between these brackets is not understood")
    if content.op == "given" and brackets == "⟨⟩":
        return placed(term, "inner", *[context.read(side) for side in content.args])
    value = context.read(content)
    if content.op == "stack" and brackets == "()":
        return placed(term, "fn", *value.args, name="binomial")
    if content.op == "grid" and content.name == "":
        return _enclosed(context, term, value, brackets)
    if brackets == "[]" and content.op in PROPOSITIONS:
        return placed(term, "indicator", value)
    if brackets in ("()", "[]", "{}", "braces"):
        return moved(value, term)
    if brackets == "‖‖":
        return placed(term, "norm", value)
    if brackets == "||" and content.name == "||" and content.start == term.start + 1:
        return placed(term, "norm", *value.args)
    if brackets in _FUNCTIONS:
        return placed(term, "fn", value, name=_FUNCTIONS[brackets])
    if brackets == "⟨⟩":
        mean = averaged(context, term)
        return (
            moved(mean, term)
            if mean
            else context.opaque(
                placed(term, "expect", value), "angle brackets round one term are not understood"
            )
        )
    raise fault(term, "these brackets do not match")


def _are_vectors(context: Context, values: list[Term]) -> bool:
    """`\\langle u, v \\rangle` is an inner product, `\\langle 1, t \\rangle` a vector."""
    if not all(value.free or value.op in ("tuple", "matrix") for value in values):
        return False
    names = values[0].free | values[1].free
    if names & context.notation.matrices or any(
        name.startswith((r"\mathbf", r"\vec", r"\bold")) for name in names
    ):
        return True
    likely = context.notation.strict or all(value.op == "sym" for value in values)
    return context.decide(likely, "angle brackets are an inner product", "angle brackets are a vector", True)


def fraction(context: Context, term: Term) -> Term:
    if derivative_parts(term):
        return context.read(placed(term, "sequence", term))
    top, bottom = term.args
    return Term("div", (context.read(top), context.read(bottom)), "", term.start, term.end)


def binomial(context: Context, term: Term) -> Term:
    top, bottom = context.read(term.args[0]), term.args[1]
    if bottom.op != "list":
        return placed(term, "fn", top, context.read(bottom), name=term.name or "binomial")
    # A multinomial coefficient.
    parts = [part if part.op == "dots" else placed(part, "postfix", part, name="!") for part in bottom.args]
    return placed(term, "div", fn("factorial", top), context.read(placed(bottom, "sequence", *parts)))


def root(context: Context, term: Term) -> Term:
    return placed(term, "fn", *[context.read(part) for part in reversed(term.args)], name=term.op)


def grid(context: Context, term: Term) -> Term:
    if not term.args:
        raise fault(term, "this environment is empty")
    if term.name == "cases":
        return _cases(context, term)
    if len({len(row.args) for row in term.args}) > 1 or any(
        cell is EMPTY for row in term.args for cell in row.args
    ):
        if not any(cell.op == "dots" for row in term.args for cell in row.args):
            raise fault(term, "this matrix has empty or missing cells")
    rows = [
        placed(
            row, "tuple", *[placed(row, "dots") if cell is EMPTY else context.read(cell) for cell in row.args]
        )
        for row in term.args
    ]
    if any(cell.op in PROPOSITIONS for row in rows for cell in row.args):
        raise fault(term, "a table of relations is not understood")
    return _enclosed(context, term, placed(term, "matrix", *rows), term.name)


def _enclosed(context: Context, term: Term, matrix: Term, brackets: str) -> Term:
    if brackets in ("||", "‖‖"):
        return placed(term, "det" if brackets == "||" else "norm", matrix)
    if brackets == "()" and [len(row.args) for row in matrix.args] == [1, 1]:
        top, bottom = [row.args[0] for row in matrix.args]
        counts = top.free and top.free & {"n", "m", "N"} and (top.free | bottom.free) <= set("ijklmnrN")
        if counts and context.decide(True, "a column of two counts is a binomial coefficient", "", True):
            return placed(term, "fn", top, bottom, name="binomial")
    return moved(matrix, term)


def _cases(context: Context, term: Term) -> Term:
    parts: list[Term] = []
    for row in term.args:
        cells = [member for cell in row.args for member in members(cell)]
        if len(cells) < 2 or cells[0].op in PROPOSITIONS:
            raise fault(row, "this row of cases is not a value and a condition")
        parts += [
            context.read(cells[0]),
            proposition(context, Term("list", tuple(cells[1:]), "", cells[1].start, row.end)),
        ]
    return placed(term, "cases", *parts)
