"""All that the results of a document depend on, besides the files that it is read from."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from verify.core.claims import Settings

if TYPE_CHECKING:
    from verify.catalogue.entries import Entry


@dataclass(frozen=True, slots=True)
class Options:
    """Its `repr` is the key under which results are cached."""

    settings: Settings
    macros: tuple[str, ...] = ()
    imaginary_unit: str = "i"
    log_base: str = "e"
    symbols: tuple[tuple[str, str], ...] = ()  # the rows of the `[symbols]` table
    catalogue: tuple[Entry, ...] = field(default=(), kw_only=True)  # the user's own entries
    # Tells one audit from the next, before which a file may have changed.
    run: bytes = field(default=b"", repr=False)
