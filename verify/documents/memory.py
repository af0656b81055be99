"""The step cache: what one audit of a document leaves for the next, after an edit.

It has two levels. A formula whose run has the same key as before (`runs.py`) keeps the results of its steps,
moved to their new place. In the other runs each step is read again in its context, but the sampling and
proofs of every claim that was met before are recalled (`core/memo.py`). Faults of notation and the weighing
of doubts look at the whole page, and are never kept.
"""

from __future__ import annotations

import io
import pickle
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import is_dataclass, replace
from enum import Enum
from typing import Any, NamedTuple

from verify.core.edits import Edit
from verify.core.memo import Answers, digest, recalling
from verify.core.terms import Term
from verify.documents.options import Options
from verify.documents.readers.blocks import Math
from verify.documents.results import Placed
from verify.documents.runs import Address, Origin, Run, Runs
from verify.engine.limits import CRASHED

# For some formulas, those of them that open chains, each with a function that checks the chains.
Checker = Callable[[Collection[Math]], Iterable[tuple[Math, Callable[[], list[Placed]]]]]
_Key = tuple[bytes, bytes, int]  # of the options, of the run, and the formula's position in it

_NAMES_A_LINE = re.compile(r"\b(?:lines?|cells?) \d")


class _Entry(NamedTuple):
    """What is known of the chains that one formula opens."""

    origin: Origin | None  # of its run at the time; None if the results cannot be used again
    results: list[tuple[Placed, list[Address]]]  # each with the lines that it uses
    answers: Answers


_NO_STEPS = _Entry(Origin(0, 0, 0, 0), [], {})


class Memory:
    """Belongs to one document. It grows until `forget_unused` is called."""

    def __init__(self, dumps: Iterable[bytes] = ()) -> None:
        """`dumps` come from `dump`. One that is damaged is left out."""
        self._entries: dict[_Key, _Entry] = {}
        self._used: dict[_Key, _Entry] = {}
        for dump in dumps:
            self._entries |= _loaded(dump)
        self._answers = _answers_of(self._entries)
        self.checked = 0  # how many formulas with steps were not known

    def steps(self, runs: Runs, own: Iterable[Math], options: Options, check: Checker) -> Iterator[Placed]:
        """The results for the chains that these formulas open, in order."""
        setting = digest(replace(options, settings=replace(options.settings, jobs=0)))
        keys = {each: (setting, runs.key(run), at) for each in own for run, at in [runs.run_of[each]]}
        missing = {
            each for each, key in keys.items() if not (key in self._entries and self._entries[key].origin)
        }
        checks = dict(check(missing)) if missing else {}
        for formula, key in keys.items():
            run = runs.run_of[formula][0]
            if formula in checks:
                answers: Answers = {}
                with recalling(self._answers, answers):
                    results = checks[formula]()
                self._answers |= answers
                self._entries[key] = _entry(results, answers, run, runs)
                self.checked += 1
                yield from results
            elif formula in missing:
                self._entries[key] = _NO_STEPS
            else:
                yield from _recalled(self._entries[key], run, runs)
            self._used[key] = self._entries[key]

    def recalling(self) -> AbstractContextManager[None]:
        """For checks outside `steps`, whose answers it may want next."""
        return recalling(self._answers, self._answers)

    def dump(self) -> bytes:
        """What has been used since the last `forget_unused`."""
        return pickle.dumps(self._used, pickle.HIGHEST_PROTOCOL)

    def forget_unused(self) -> None:
        """Keep only what has been used since the last call, so that any number of edits take no more room."""
        self._entries, self._used = self._used, {}
        self._answers = _answers_of(self._entries)


def _answers_of(entries: dict[_Key, _Entry]) -> Answers:
    return {key: answer for entry in entries.values() for key, answer in entry.answers.items()}


def _entry(results: list[Placed], answers: Answers, run: Run, runs: Runs) -> _Entry:
    kept = []
    for placed in results:
        result = placed.result
        addresses = list(filter(None, [runs.address(line, run.realm) for line in result.uses]))
        words = repr((result.method, result.why, result.hint, result.reading, result.conditions))
        if len(addresses) < len(result.uses) or CRASHED in words or _NAMES_A_LINE.search(words):
            return _Entry(None, [], answers)
        kept.append((placed, addresses))
    return _Entry(run.origin, kept, answers)


def _recalled(entry: _Entry, run: Run, runs: Runs) -> Iterator[Placed]:
    for placed, addresses in entry.results:
        offset, stored, lines, cells = (
            new - old for new, old in zip(run.origin, entry.origin or (), strict=True)
        )
        result, uses = placed.result, tuple([runs.line(each, run.realm) for each in addresses])
        if (
            lines
            or cells
            or (stored and result.edits)
            or (uses, run.source.path) != (result.uses, result.path)
        ):
            result = replace(
                result,
                path=run.source.path,
                line=result.line + lines,
                end_line=result.end_line + lines,
                cell=result.cell and result.cell + cells,
                uses=uses,
                excerpt=result.excerpt and replace(result.excerpt, line=result.excerpt.line + lines),
                edits=tuple(
                    [Edit(each.start + stored, each.end + stored, each.text) for each in result.edits]
                ),
            )
        yield (
            moved(placed, offset)
            if result is placed.result
            else replace(moved(placed, offset), result=result)
        )


def moved(placed: Placed, distance: int) -> Placed:
    """The same result about a stretch of text that has moved. Its lines are left as they were."""
    if not distance:
        return placed
    signs = tuple([sign + distance for sign in placed.signs])
    return replace(placed, start=placed.start + distance, end=placed.end + distance, signs=signs)


class _DataOnly(pickle.Unpickler):
    """Builds our own records and calls nothing else, whoever wrote the file."""

    def find_class(self, module: str, name: str) -> Any:
        if module.startswith(("verify.core.", "verify.decide.", "verify.documents.", "verify.numeric.")):
            found = super().find_class(module, name)
            if isinstance(found, type) and found.__module__ == module:
                is_frozen = is_dataclass(found) and found.__dataclass_params__.frozen  # type: ignore[attr-defined]
                if is_frozen or issubclass(found, tuple | Enum | Term):
                    return found
        raise pickle.UnpicklingError(f"{module}.{name} is no record")


def _loaded(dump: bytes) -> dict[_Key, _Entry]:
    try:
        return {key: _Entry(*entry) for key, entry in _DataOnly(io.BytesIO(dump)).load().items()}
    except Exception:  # what pickle raises on bad data is not specified
        return {}
