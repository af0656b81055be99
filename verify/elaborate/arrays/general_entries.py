"""Arrays that are given by their general entry, and the general entry of an array written with dots."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from verify.core.errors import Unsupported
from verify.core.terms import ONE, ZERO, Term, mul, node, num, substitute, sym, walk

ROW_INDEX, COLUMN_INDEX = sym("#row"), sym("#column")


def tabulated(body: Term, ranges: Sequence[tuple[Term, Term]]) -> Term:
    """The spelled-out array of a term's values, as one or two counters run up to their sizes."""
    counters = tuple([counter for counter, _ in ranges])
    (i, rows), (j, columns) = (*ranges, (ONE, ONE))[:2]
    if body == ZERO:
        return node("zeros", rows, columns)
    if (
        body.op == "entry"
        and body.args[1:] in (counters, counters[::-1])
        and body.args[0].free.isdisjoint(c.name for c in counters)
    ):
        return body.args[0] if body.args[1:] == counters else node("transpose", body.args[0])
    table = mul(body, node("unit", i, j, rows, columns))
    for counter, size in ranges:
        table = node("sum", counter, table, ONE, size)
    return table


def general_entry(grid: Sequence[Sequence[Term]]) -> tuple[Term, Term | None, Term | None]:
    """The entry in `ROW_INDEX` and `COLUMN_INDEX`, and the two sizes where the corners show them.

    It is guessed from the corners, and checked against every entry that is written.
    """
    rows = _places([all(entry.op == "dots" for entry in row) for row in grid])
    lines = [grid[place] for place in rows]
    if len(set(map(len, lines))) != 1:
        raise _unclear()
    columns = _places([entry.op == "dots" for entry in lines[0]])
    top, bottom = lines[0], lines[-1]
    height = (
        _last_index([(top[0], bottom[0]), (top[-1], bottom[-1]), (top[0], bottom[-1])])
        if None in rows.values()
        else num(len(rows))
    )
    width = (
        _last_index([(top[0], top[-1]), (bottom[0], bottom[-1]), (top[0], bottom[-1])])
        if None in columns.values()
        else num(len(columns))
    )
    last_row, last_column = height or ROW_INDEX, width or COLUMN_INDEX
    written = [
        (
            {
                ROW_INDEX.name: row or last_row,
                COLUMN_INDEX.name: column or (last_row if height == width else last_column),
            },
            grid[r][c],
        )
        for r, row in rows.items()
        for c, column in columns.items()
    ]
    general = _generalised(bottom[0], top[-1], {(last_row, ONE): ROW_INDEX, (ONE, last_column): COLUMN_INDEX})
    diagonal = general
    if height == width and any(substitute(general, place) != entry for place, entry in written):
        diagonal = _generalised(top[0], bottom[-1], {(ONE, last_row): ROW_INDEX})
    for place, entry in written:
        if (
            substitute(diagonal if place[ROW_INDEX.name] == place[COLUMN_INDEX.name] else general, place)
            != entry
        ):
            raise _unclear()
    if diagonal != general:
        general = node("cases", diagonal, node("eq", ROW_INDEX, COLUMN_INDEX), general, node("true"))
    return general, height, width


def _unclear() -> Unsupported:
    return Unsupported("the dots in a matrix have no single clear pattern")


def _places(gaps: Sequence[bool]) -> dict[int, Term | None]:
    """The number of each line that is written out; None for the last one, which follows the dots."""
    if any(gaps) and (gaps[0] or list(gaps).index(True) != len(gaps) - 2 or gaps[-1]):
        raise _unclear()
    return {k: None if k and gaps[k - 1] else num(k + 1) for k, gap in enumerate(gaps) if not gap}


def _last_index(pairs: Sequence[tuple[Term, Term]]) -> Term | None:
    """What the first entry's 1 has become in the last."""
    for first, last in pairs:
        for one, other in zip(walk(first), walk(last), strict=False):
            if one == ONE and other.op == "sym":
                return other
    return None


def _generalised(first: Term, second: Term, counters: Mapping[tuple[Term, Term], Term]) -> Term:
    if (first, second) in counters:
        return counters[first, second]
    if (first.op, first.name, len(first.args)) != (second.op, second.name, len(second.args)):
        raise _unclear()
    return first.with_args(
        tuple([_generalised(a, b, counters) for a, b in zip(first.args, second.args, strict=True)])
    )
