"""Cuts a document into runs, and gives each a key that changes whenever the results of its steps might.

A run is a stretch of blocks of one realm: a section up to its first example, say. A step is checked with the
blocks of its realm and of those around it, and with the text near it. So the key of its run is a digest of

- every block of those realms, with its macros expanded, and their order;
- the distances between the runs of each of those realms, up to `NEAR`;
- the text within `MARGIN` of the run's formulas.

No offset goes into a key. An edit in one section therefore changes the keys of that section, of what is
nested in it, and of runs that are very near, and merely moves the others.

The checker has to keep to this: see "The step cache" in docs/architecture.md.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import NamedTuple

from verify.core.memo import digest
from verify.documents.discourse.scopes import ScopePath, enclosing
from verify.documents.layout.chains import carries_on
from verify.documents.readers.blocks import Math, Prose
from verify.documents.readers.source import Source

Blocks = Sequence[tuple[Prose | Math, ScopePath]]

MARGIN = 2000  # characters around a step in which the checker may read words and measure distances
NEAR = 600  # characters; any two greater distances between other formulas must mean the same to it

# These fields of a block hold places or other objects. All others go into a key as they are.
_PLACED = {"source", "start", "end", "paragraph", "scopes", "macros", "assumptions", "previous", "next"}
_UNPLACED = {
    kind: attrgetter(
        *[each.name for each in fields(kind) if each.name not in _PLACED and each.name[0] != "_"]
    )
    for kind in (Prose, Math)
}


class Origin(NamedTuple):
    """Where a run begins, in each of the ways that a result names a place."""

    offset: int
    stored: int
    line: int
    cell: int


class Address(NamedTuple):
    """A line, named so that edits in other runs leave its name the same."""

    depth: int  # of the realm
    run: int  # its position among those of the realm
    line: int  # from the first of the run


@dataclass(eq=False)
class Run:
    source: Source
    realm: ScopePath
    blocks: list[Prose | Math]
    positions: tuple[int, ...]  # how many runs precede it in its realm, and in each one around that

    @cached_property
    def formulas(self) -> list[Math]:
        return [block for block in self.blocks if isinstance(block, Math)]

    @cached_property
    def origin(self) -> Origin:
        start = self.blocks[0].start
        line, _, cell = self.source.locate(start)
        return Origin(start, self.source.stored_offset(start), line, cell or 0)

    @cached_property
    def last_line(self) -> int:
        return self.source.locate(self.blocks[-1].end).line

    def stored(self, start: int, end: int) -> tuple[int, str]:
        """How the file has a stretch of the text, and where that begins, counted from the run."""
        first = self.source.stored_offset(max(0, start))
        last = self.source.stored_offset(min(len(self.source.text), end), is_end=True)
        return first - self.origin.stored, self.source.stored[first:last]

    def contents(self) -> Iterator[object]:
        """All that the checker can learn from its blocks."""
        start, end, paragraph = self.blocks[0].start, self.blocks[-1].end, self.blocks[0].paragraph
        yield self.stored(start, end), self.positions
        scopes = None
        for block in self.blocks:
            yield block.start - start, block.end - start, block.paragraph - paragraph
            yield _UNPLACED[type(block)](block)
            if block.scopes != scopes:
                scopes = block.scopes
                yield [(each.kind, each.title, each.level, max(-1, each.start - start)) for each in scopes]
            if isinstance(block, Math):
                yield _expanded(block), block.guesses, [each.argument for each in block.assumptions]
                # A chain may run on from a formula of another run, or into one.
                yield block.next is not None and carries_on(block.next.tokens)
                while block.previous and carries_on(block.tokens):
                    block = block.previous
                    if start <= block.start <= end:
                        break
                    yield block.start - start, _expanded(block), self.source.text[block.start : start]


class Runs:
    """The runs of one document. A key is worked out when it is first asked for."""

    def __init__(self, source: Source, blocks: Blocks) -> None:
        self.run_of: dict[Math, tuple[Run, int]] = {}  # with the formula's position in it
        self._of_realm: dict[ScopePath, list[Run]] = {}
        self._realm_keys: dict[ScopePath, bytes] = {}
        self._keys: dict[Run, bytes] = {}
        for realm, group in groupby(blocks, itemgetter(1)):
            positions = tuple([len(self._of_realm.get(outer, ())) for outer in enclosing(realm)])
            run = Run(source, realm, [block for block, _ in group], positions)
            self._of_realm.setdefault(realm, []).append(run)
            self.run_of |= {formula: (run, at) for at, formula in enumerate(run.formulas)}

    def key(self, run: Run) -> bytes:
        if run not in self._keys:
            column = run.source.locate(run.origin.offset).column
            # The opening of the realm bounds the passages that are read around a step.
            opening = [min(MARGIN, run.origin.offset - each) for each in run.realm]
            near = run.stored(run.formulas[0].start - MARGIN, run.formulas[-1].end + MARGIN)
            heard = list(map(self._realm_key, enclosing(run.realm)))
            self._keys[run] = digest(heard, run.positions, near, column, opening)
        return self._keys[run]

    def _realm_key(self, realm: ScopePath) -> bytes:
        if realm not in self._realm_keys:
            said: list[object] = []
            last = None
            for run in self._of_realm.get(realm, ()):
                first = run.blocks[0]
                said.append(last and (min(NEAR, first.start - last.end), first.paragraph == last.paragraph))
                said += run.contents()
                last = run.blocks[-1]
            self._realm_keys[realm] = digest(said)
        return self._realm_keys[realm]

    def address(self, line: int, realm: ScopePath) -> Address | None:
        """None unless the line belongs to exactly one of the runs that this realm hears."""
        found = []
        for outer in enclosing(realm):
            runs = self._of_realm.get(outer, [])
            after = bisect_right(runs, line, key=lambda run: run.origin.line)
            for at in range(max(0, after - 2), after):
                if line <= runs[at].last_line:
                    found.append(Address(len(outer), at, line - runs[at].origin.line))
        return found[0] if len(found) == 1 else None

    def line(self, address: Address, realm: ScopePath) -> int:
        return self._of_realm[realm[: address.depth]][address.run].origin.line + address.line


def _expanded(formula: Math) -> str:
    return " ".join([token.text for token in formula.tokens])
