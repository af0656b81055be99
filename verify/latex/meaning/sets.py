"""Sets, and what it means to be in one."""

from __future__ import annotations

from verify.core.terms import ZERO, Term, flattened
from verify.latex.meaning.context import Context
from verify.latex.meaning.listings import enumerated
from verify.latex.syntax.trees import (
    EMPTY,
    content,
    fault,
    members,
    placed,
    scripts,
)
from verify.latex.syntax.words import plain

# The marks on a set of numbers, as in `\mathbb{R}^+`, and the relation to zero that each stands for.
_MARKS = {
    **dict.fromkeys(("+", "+ +", "> 0"), "gt"),
    **dict.fromkeys(("0", r"\ge 0", r"\geq 0"), "ge"),
    **dict.fromkeys(("-", "< 0"), "lt"),
    **dict.fromkeys((r"\le 0", r"\leq 0"), "le"),
    **dict.fromkeys(("*", r"\ast", r"\times"), "ne"),
}
_OPERATIONS = ("union", "intersection", "setminus")
# One mark gives the side, and the other says whether zero belongs.
_PAIRS = {("ge", "gt"): "ge", ("ge", "lt"): "le", ("gt", "ne"): "gt", ("lt", "ne"): "lt"}


def membership(context: Context, term: Term) -> Term:
    subject, place = context.read(term.args[0]), term.args[1]
    base, below, above = scripts(place)
    marks = [mark for mark in (below, above) if mark.op == "label" or mark.name == "0"]
    numbers = _number_set(base)
    if marks and numbers:
        mark = marks[0]
        bound = mark.args[1] if len(mark.args) == 2 and mark.args[1].op == "num" else ZERO
        sign = _MARKS.get(mark.name if bound is ZERO else mark.args[0].name + " 0")
        if len(marks) > 1:
            one, other = sorted([_MARKS.get(each.name, "") for each in marks])
            sign = _PAIRS.get((one, other))
        elif (numbers, sign) == ("N", "ne"):
            sign = "gt"
        if sign is None or len(marks) < (below is not EMPTY) + (above is not EMPTY):
            raise fault(mark, "this set is not understood")
        inside = placed(term, "in", subject, placed(base, "set", name="Z" if numbers == "N" else numbers))
        fact = placed(term, "and", inside, placed(term, sign, subject, bound))
    else:
        fact = _within(term, subject, as_set(context, place))
    return fact if term.op == "in" else placed(term, "not", fact)


def _within(term: Term, subject: Term, place: Term) -> Term:
    """Among sets of numbers, a union is an `or` and a difference an `and not`."""
    if place.op == "finite_set" and any(member.op == "dots" for member in place.args):
        facts = enumerated(term, subject, place.args)
        return placed(term, "and", *facts) if len(facts) > 1 else facts[0]
    if place.op not in _OPERATIONS or not _is_of_numbers(place):
        return placed(term, "in", subject, place)
    first, second = (_within(term, subject, part) for part in place.args)
    if place.op == "union":
        return placed(term, "or", first, second)
    second = placed(term, "not", second) if place.op == "setminus" else second
    return placed(term, "and", *flattened(first, "and"), *flattened(second, "and"))


def _is_of_numbers(place: Term) -> bool:
    if place.op in _OPERATIONS:
        return all(map(_is_of_numbers, place.args))
    return place.op in ("set", "interval", "finite_set")


def _number_set(term: Term) -> str:
    if term.op == "sequence" and [plain(item.name) for item in term.args] == ["I", "R"]:
        return "R"
    word = plain(term.name) if term.op == "sym" else ""
    is_marked = term.name.startswith((r"\mathbb", r"\mathbf", r"\mathrm"))
    return word if word in ("R", "Z", "N") or (is_marked and word in ("Q", "C")) else ""


def as_set(context: Context, term: Term) -> Term:
    """The meaning of a term that stands where a set is expected."""
    base, below, above = scripts(term)
    if (name := _number_set(base)) and below is EMPTY and above.op != "label":
        numbers = placed(base, "set", name=name)
        if above is EMPTY:
            return numbers
        sizes = context.read(above)
        return placed(term, "space", numbers, *(sizes.args if sizes.name == "times" else (sizes,)))
    if term.op in _OPERATIONS:
        return placed(term, term.op, *[as_set(context, part) for part in term.args])
    if term.op == "group" and content(term).op != "given":
        values = context.read_all(members(content(term)))
        if term.name == "braces":
            return placed(term, "finite_set", *values)
        if len(values) == 2 and term.name[0] in "([":
            return placed(term, "interval", *values, name=term.name)
    return context.read(term)
