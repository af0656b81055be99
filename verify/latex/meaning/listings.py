"""Values that are listed, as in `k = 1, 2, \\dots, n` and `x \\in \\{1, 2\\}`."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby, pairwise

from verify.core.terms import INFINITY, ONE, ZERO, Term, flattened, fn, integer_value, node, walk
from verify.latex.syntax.trees import placed, spanning


def enumerated(place: Term, subject: Term, values: Sequence[Term]) -> list[Term]:
    """What it takes to be one of the values. Dots are understood between whole numbers that count."""
    listed = [placed(place, "in", subject, spanning("finite_set", values))]
    runs = [list(run) for is_gap, run in groupby(values, lambda value: value.op == "dots") if not is_gap]
    if not runs or len(runs[0]) == len(values):
        return listed
    facts = [placed(place, "in", subject, Term("set", (), "Z"))]
    first, last = values[0], values[-1]
    if first == ZERO and values[1] == node("pm", ONE) and _is_counting([_size(v) for v in runs[0]], 1):
        ends = [] if last.op == "dots" else [_size(last)]
        return facts + [placed(place, "le", fn("abs", subject), end) for end in ends]
    # With no two neighbours to show the way, a list from a letter to 0 or 1 counts down.
    falls = first.op != "neg" and first.free and last in (ZERO, ONE)
    for step in (-1, 1) if falls else (1, -1):
        if all(_is_counting(run, step) for run in runs):
            bounds = zip(("ge", "le")[::step], (first, last), strict=True)
            return facts + [placed(place, op, subject, end) for op, end in bounds if end.op != "dots"]
    return listed


def _size(value: Term) -> Term:
    return value.args[0] if value.op == "pm" else value


def _is_counting(values: list[Term], step: int) -> bool:
    """Whether they may be whole numbers, each a step from the last, as `n - 1, n` are."""
    places = []
    for value in values:
        parts = walk(value)
        if any(part.op in ("const", "pm", "mp") or "." in part.name for part in parts) and value != INFINITY:
            return False
        addends = flattened(value, "add")
        offset = sum(integer_value(addend) or 0 for addend in addends)
        places.append(([addend for addend in addends if integer_value(addend) is None], offset))
    return all(following == (base, offset + step) for (base, offset), following in pairwise(places))
