"""Brackets and braces that close too late, close too early or are missing."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import partial

from verify.core.terms import Term, add, mul
from verify.repair.mutations import Materials, Mutation
from verify.repair.sites import Edits, Path, Site, edit, put

COST = 1.6
MAX_TERMS_MOVED = 6

_CLOSERS = re.compile(r"(?:\s*(?:\\right|\\[bB]igg?r?)?(?:[)\]}|]|\\\}))+")


def _right_edge(term: Term, path: Path = ()) -> Iterator[tuple[Term, Path]]:
    """The subterms that are written last within `term`, outermost first."""
    if term.args and term.op != "add":
        position = max(range(len(term.args)), key=lambda at: term.args[at].end)
        last = term.args[position]
        if last.start >= 0:
            yield last, (*path, position)
            yield from _right_edge(last, (*path, position))


def _content_end(term: Term) -> int:
    return term.args[-1].end if term.op in ("add", "mul") else term.end


def _moved(source: str, start: int, end: int, to: int) -> Sequence[Edits]:
    """Move the closing brackets in source[start:end], or their first few, to another place."""
    closers = _CLOSERS.match(source, start, end) if 0 <= start <= end and to >= 0 else None
    if closers is None:
        return []
    return [(edit(source, start, closers.end(), ""), edit(source, to, to, closers.group().lstrip()))]


def _bracketed(source: str, start: int, end: int, pairs: Sequence[str]) -> Sequence[Edits]:
    if not 0 <= start < end:
        return []
    return [(edit(source, start, start, pair[0]), edit(source, end, end, pair[1])) for pair in pairs]


def _closed_later(source: str, inner: Term, outer: Term, last: Term) -> Sequence[Edits]:
    is_script = source[max(inner.start - 1, 0) : inner.start] in ("^", "_")
    moved = _moved(source, _content_end(inner), outer.end, last.end)
    return [*moved, *_bracketed(source, inner.start, last.end, ["{}" if is_script else "()"])]


def brackets(site: Site, materials: Materials) -> Iterator[Mutation]:
    term, source = site.term, materials.source
    for op, join in (("add", add), ("mul", mul)):
        if term.op != op and site.role[0] != "neg" and (op == "mul" or site.role[0] != "mul"):
            # The closing bracket comes too late: its last terms or factors belong outside.
            for inner, path in _right_edge(term):
                for cut in range(1, len(inner.args))[-MAX_TERMS_MOVED:] if inner.op == op else ():
                    new = join(put(term, path, join(*inner.args[:cut])), *inner.args[cut:])
                    spell = partial(_moved, source, _content_end(inner), term.end, inner.args[cut - 1].end)
                    yield Mutation(site, new, "bracket", COST, spell)
        # It comes too early, or the pair is missing: the next terms or factors belong inside.
        for first, outer in enumerate(term.args[:-1]) if term.op == op else ():
            for inner, path in _right_edge(outer):
                for stop in range(first + 2, len(term.args) + 1)[:MAX_TERMS_MOVED]:
                    grown = put(outer, path, join(inner, *term.args[first + 1 : stop]))
                    new = join(*term.args[:first], grown, *term.args[stop:])
                    spell = partial(_closed_later, source, inner, outer, term.args[stop - 1])
                    yield Mutation(site, new, "bracket", COST + 0.15, spell)
    if term.op in ("add", "mul"):
        yield from _opened_sooner(site, source)


def _opened_sooner(site: Site, source: str) -> Iterator[Mutation]:
    """`a + b c` for `(a + b) c`, and `a b^2` for `(a b)^2`."""
    args, join = site.term.args, add if site.term.op == "add" else mul
    for stop, outer in enumerate(args):
        if outer.op == "pow" or outer.name == "factorial" or (outer.op == "mul" and site.term.op == "add"):
            for first in range(stop)[-MAX_TERMS_MOVED:]:
                grown = put(outer, (0,), join(*args[first:stop], outer.args[0]))
                spell = partial(_bracketed, source, args[first].start, outer.args[0].end, ["()"])
                yield Mutation(
                    site, join(*args[:first], grown, *args[stop + 1 :]), "bracket", COST + 0.15, spell
                )
