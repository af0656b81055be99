"""How far a statement reaches."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from operator import itemgetter
from typing import Generic, TypeVar

from verify.documents.readers.blocks import Math, Prose, Scope

T = TypeVar("T")

# The offsets at which the scopes around a block open, outermost first.
ScopePath = tuple[int, ...]

_SEQUELS = frozenset({"solution", "hint", "proof"})
_HAVE_SEQUELS = frozenset({"exercise", "example", "theorem"})


def realms(blocks: Iterable[Prose | Math]) -> Iterator[ScopePath]:
    """Each block's realm. A solution shares its exercise's, a proof its theorem's, an item its list's."""
    owners: dict[Scope, int] = {}
    latest: dict[ScopePath, int] = {}
    for block in blocks:
        realm: ScopePath = ()
        outer = ""
        for scope in block.scopes:
            if scope.kind == "item" or (scope.kind in _SEQUELS and outer in _HAVE_SEQUELS):
                continue
            outer = scope.kind
            if scope not in owners:
                if scope.kind in _SEQUELS:
                    owners[scope] = latest.get(realm, scope.start)
                else:
                    owners[scope] = scope.start
                    if scope.kind in _HAVE_SEQUELS:
                        latest[realm] = scope.start
            realm = (*realm, owners[scope])
        yield realm


@lru_cache(maxsize=256)
def enclosing(realm: ScopePath) -> tuple[ScopePath, ...]:
    """The realm and those around it, innermost first."""
    return tuple([realm[:depth] for depth in range(len(realm), -1, -1)])


def within(block: Math, kind: str) -> bool:
    return any(scope.kind == kind for scope in block.scopes)


class Register(Generic[T]):
    """Things said in a document, filed by realm and key, and found again from a later place."""

    def __init__(self) -> None:
        self._entries: dict[tuple[ScopePath, Hashable], list[tuple[int, T]]] = defaultdict(list)

    def add(self, realm: ScopePath, key: Hashable, place: int, thing: T) -> None:
        insort(self._entries[realm, key], (place, thing), key=itemgetter(0))

    def before(self, realm: ScopePath, key: Hashable, place: int, most: int) -> list[T]:
        """The latest few that reach this place, nearest first."""
        return list(islice(self._before(realm, key, place), most))

    def around(self, realm: ScopePath, key: Hashable, place: int, stride: int) -> list[T]:
        """Those of the realm itself on either side of this place. Neighbouring places get the same ones."""
        entries = self._entries.get((realm, key), [])
        first = bisect_left(entries, place, key=itemgetter(0)) // stride * stride
        return [thing for _, thing in entries[max(0, first - stride) : first + stride + stride // 2]]

    def between(self, realm: ScopePath, key: Hashable, start: int, end: int) -> list[T]:
        """Those of the realm itself from one place up to another, in order."""
        if not (entries := self._entries.get((realm, key))):
            return []
        first, last = (bisect_left(entries, place, key=itemgetter(0)) for place in (start, end))
        return [thing for _, thing in entries[first:last]]

    def _before(self, realm: ScopePath, key: Hashable, place: int) -> Iterator[T]:
        for outer in enclosing(realm):
            if entries := self._entries.get((outer, key)):
                for position in reversed(range(bisect_left(entries, place, key=itemgetter(0)))):
                    yield entries[position][1]
