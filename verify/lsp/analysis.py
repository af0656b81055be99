"""The audit of an editor's text. It runs in the worker, and gives each result its offsets in that text."""

from __future__ import annotations

import gc
import re
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from operator import attrgetter

from verify.core.results import Problem, Result
from verify.decide.page import Placed, decide
from verify.documents.auditor import joined
from verify.documents.discourse.scopes import ScopePath, realms
from verify.documents.discourse.steps import parsed
from verify.documents.layout.chains import carries_on, sides_in
from verify.documents.memory import Memory, moved
from verify.documents.parts import Checked, Part, as_checked, check_formulas, document_of, step_results
from verify.documents.readers.blocks import Document, Math
from verify.latex.tokens import Unreadable
from verify.lsp.comments import formula_at
from verify.lsp.exchange import Analysis, Draft, Marker, Request
from verify.lsp.patching import patched
from verify.lsp.text import change_between
from verify.project.cache import StepStore
from verify.report.excerpts import end_of_mark

ToEditor = Callable[[int, bool], int]  # an offset, and whether it ends a span

DOCUMENTS_KEPT = 32
ANALYSES_BETWEEN_SWEEPS = 25
FORMULAS_PREVIEWED = 20  # a greater change is no keystroke, and can wait for the whole check
PREVIEW_REACH = 8000  # characters, within which other steps have a say in how a doubt is weighed

# What follows the cursor if nothing of the row does, and what precedes it if more must come.
_ROW_ENDS = re.compile(r"[ \t]*(?:\n|\Z|\\\\|\\end\b)")
_LEAVES_OPEN = re.compile(r"(?:[-+=<>&^_/({]|(?<!\\)\\|\\(?:[lgn]eq?|cdot|times|approx))\s*\Z")

_analyses = count(1)


@dataclass
class _Past:
    """What the worker knows of an open document."""

    memory: Memory
    document: Document | None = None  # as it was last checked whole
    realms: Sequence[ScopePath] = ()
    results: Sequence[Placed] = ()


@lru_cache(maxsize=DOCUMENTS_KEPT)
def _past(path: str, is_stored: bool) -> _Past:
    return _Past(Memory(StepStore().load(path) if is_stored else ()))


def analyse(request: Request) -> Analysis:
    """The results of a cold audit, of which only what has changed is worked out again."""
    document, past = _read(request), _past(request.path, request.is_stored)
    checked = check_formulas(document, document.formulas, request.options, past.memory)
    if request.is_stored and request.change is None:
        StepStore().save(request.path, [past.memory.dump()])
    past.memory.forget_unused()
    past.document, past.results = document, checked.results
    past.realms = list(realms(document.blocks))
    if next(_analyses) % ANALYSES_BETWEEN_SWEEPS == 0:
        _empty_caches()
    source = document.source
    draft = request.change and _draft(document, source.text_offset(request.change.end), source.stored_offset)
    return Analysis(_markers(checked, document), draft)


def _empty_caches() -> None:
    """The checker's own are bounded, but would fill with formulas that have since been edited."""
    for name, module in list(sys.modules.items()):
        if name.startswith("verify.") and name != __name__:
            for value in vars(module).values():
                if isinstance(value, type(_past)) and value.cache_info().maxsize:
                    value.cache_clear()
    gc.collect()


@contextmanager
def _undelayed() -> Iterator[None]:
    """A full collection of garbage takes longer than a preview."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@_undelayed()
def preview(request: Request) -> Analysis | None:
    """The steps of the formulas that were just edited; None if the whole text has to be checked first.

    They are checked in full. But slips need the whole page, and are left out. A doubt is weighed among those
    of the page too, and here the last analysis stands in, so one on the threshold may yet fall the other way.
    """
    past = _past(request.path, request.is_stored)
    if past.document is None or request.change is None:
        return None
    if patch := patched(past.document, past.realms, request.text):
        document, start, end, to_editor = patch
    else:
        document = _read(request)
        start, end = map(document.source.text_offset, (request.change.start, request.change.end))
        to_editor = document.source.stored_offset
    own = _edited(document, start, end)
    if not 0 < len(own) <= FORMULAS_PREVIEWED:
        return None
    with past.memory.recalling():
        checked = as_checked(document, own, step_results(document, own, request.options))
    first, last = own[0].start, own[-1].end
    around = _results_around(past, document, first, max([last, *[each.end for each in checked.results]]))
    markers = [
        _marker(each.result, document, each, to_editor)
        for each in decide([*checked.results, *around])
        if first <= each.start <= last
    ]
    span = to_editor(first, False), to_editor(last, True)
    within = tuple(marker for marker in markers if marker.is_step and span[0] <= marker.start <= span[1])
    return Analysis(within, _draft(document, end, to_editor), span)


def _read(request: Request) -> Document:
    return document_of(Part(request.path, request.text, 0, 1, request.options, request.standalone_format))


def _edited(document: Document, start: int, end: int) -> list[Math]:
    """The formulas that a change lies in, from the one that opens their chain."""
    formulas = document.formulas
    first = bisect_left(formulas, start, key=attrgetter("end"))
    last = bisect_right(formulas, end, key=attrgetter("start"))
    if first >= last:
        return []
    opening = formulas[first]
    while opening.previous and carries_on(opening.tokens):
        opening = opening.previous
    return formulas[bisect_left(formulas, opening.start, key=attrgetter("start")) : last]


def _results_around(past: _Past, document: Document, start: int, end: int) -> Iterator[Placed]:
    """Of the last analysis, every doubt and the nearer steps outside a stretch, moved to their new places."""
    change = change_between(past.document.text if past.document else "", document.text)
    for each in past.results:
        span = change.moved(each.start, each.end)
        is_outside = span and (span[1] <= start or end <= span[0])
        if span and is_outside and (each.evidence or start - PREVIEW_REACH < span[0] < end + PREVIEW_REACH):
            yield moved(each, span[0] - each.start)


def _markers(checked: Checked, document: Document) -> tuple[Marker, ...]:
    report, _ = joined(document.path, [checked])
    steps = {_key(placed.result): placed for placed in checked.results}
    to_editor = document.source.stored_offset
    markers = [_marker(problem, document, None, to_editor) for problem in report.problems]
    return (*markers, *[_marker(each, document, steps.get(_key(each)), to_editor) for each in report.results])


def _marker(item: Result | Problem, document: Document, step: Placed | None, to_editor: ToEditor) -> Marker:
    source = document.source
    start, end = source.stored_at(item.line, item.column), source.stored_at(*end_of_mark(item))
    # Something that is missing at the end of a line is marked on the character before it.
    if source.stored[start : start + 1] in "\r\n" and item.column > 1:
        start, end = start - 1, start
    if source.stored is source.text:  # as in a patched document, whose lines are not the editor's
        start, end = to_editor(start, False), to_editor(end, True)
    first, last = (to_editor(step.start, False), to_editor(step.end, True)) if step else (start, end)
    return Marker(item, start, end, min(start, first), max(end, last))


def _key(result: Result) -> tuple[str, int, int]:
    return result.statement, result.line, result.column


def _draft(document: Document, place: int, to_editor: ToEditor) -> Draft | None:
    """The formula at the cursor, if the author seems to be in the middle of writing it."""
    source, text = document.source, document.text
    block = formula_at(document, place)
    if block is None:
        # A delimiter that is not closed yet leaves no formula, but a complaint earlier in the paragraph.
        start, end = text.rfind("\n\n", 0, place) + 1, text.find("\n\n", place) % (len(text) + 1)
        first, last = source.locate(start)[:2], source.locate(end)[:2]
        if not any(first <= (problem.line, problem.column) <= last for problem in document.problems):
            return None
        return Draft(to_editor(start, False), to_editor(end, False), is_broken=True)
    ends_row = _ROW_ENDS.match(text, place, block.end) is not None
    sides = [side for side in sides_in(block.statements) if side.start <= place]
    side = max(sides, key=lambda each: each.start, default=None)
    is_broken = (
        side is None
        or side.broken
        or isinstance(parsed(side.tokens), Unreadable)
        or (ends_row and _LEAVES_OPEN.search(text, max(block.start, place - 20), place) is not None)
    )
    if not (is_broken or ends_row):
        return None
    return Draft(to_editor(block.start, False), to_editor(block.end, False), is_broken)
