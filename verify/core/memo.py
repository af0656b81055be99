"""Remembers the answers of pure functions about claims, for as long as a caller keeps them.

A claim is a step with all that it depends on written into it. So an answer about a claim is right in any
document, at any place. Outside `with recalling(...)` nothing is remembered, and nothing is spent on keys.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from verify.core.terms import Term, walk

P = ParamSpec("P")
T = TypeVar("T")
Answers = dict[bytes, Any]

_known: Mapping[bytes, Any] = {}
_used: Answers | None = None


@contextmanager
def recalling(known: Mapping[bytes, Any], used: Answers) -> Iterator[None]:
    """Take answers from `known`, and note in `used` every answer that is given, old or new."""
    global _known, _used
    _known, _used = known, used
    try:
        yield
    finally:
        _known, _used = {}, None


def remembered(function: Callable[P, T]) -> Callable[P, T]:
    """For a function of its arguments alone, whose answer is plain data that holds no place in a text."""

    @wraps(function)
    def recalled(*arguments: P.args, **named: P.kwargs) -> T:
        used = _used
        if used is None:
            return function(*arguments, **named)
        key = digest(function.__name__, _plain(arguments), _plain(tuple(named.items())))
        if key not in used:
            used[key] = _known[key] if key in _known else function(*arguments, **named)
        return used[key]

    return recalled


class Note:
    """A yes or no about some values, to be remembered like an answer. `values` is called only then."""

    def __init__(self, values: Callable[[], tuple[object, ...]]) -> None:
        self._key = b"" if _used is None else digest(_plain(values()))

    def recall(self) -> bool:
        """Whether it was made."""
        if self._key in _known:
            self.make()
        return _used is not None and self._key in _used

    def make(self) -> None:
        if _used is not None:
            _used[self._key] = True


def digest(*values: object) -> bytes:
    """A name for values whose `repr` says all about them. It is the same in every process."""
    from hashlib import blake2b  # slow to import, and `check` never needs it

    return blake2b(repr(values).encode(errors="backslashreplace"), digest_size=16).digest()


def _plain(value: Any) -> object:
    if type(value) is Term:
        return " ".join([f"{part.op}:{len(part.args)}:{part.name}\0" for part in walk(value)])
    if type(value) is tuple:
        return list(map(_plain, value))
    if type(value) is frozenset:
        return sorted(map(repr, map(_plain, value)))
    if is_dataclass(value):
        return [_plain(getattr(value, field.name)) for field in fields(value)]
    return value
