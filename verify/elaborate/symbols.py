"""What a symbol is, and on whose word."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum, StrEnum

from verify.letters import Name


class Sort(StrEnum):
    """What its values are. Those of a function or a family are the values that it takes."""

    INTEGER = "integer"
    REAL = "real"
    COMPLEX = "complex"
    VECTOR = "vector"
    MATRIX = "matrix"
    EVENT = "event"


class Source(IntEnum):
    """Why a symbol is taken for what it is. A higher source outranks a lower one."""

    DEFAULT = 0  # nothing shows it: an ordinary real variable
    CONVENTION = 1  # its letter or its font
    USE = 2  # the formula makes sense in no other way
    UNREAD = 3  # it is opaque: declared in words that were not understood, or an unknown macro
    DECLARED = 4


@dataclass(frozen=True, slots=True)
class Symbol:
    name: Name
    sort: Sort = Sort.REAL
    source: Source = Source.DEFAULT
    random: bool = False
    is_function: bool = False

    @property
    def is_array(self) -> bool:
        return self.sort in (Sort.VECTOR, Sort.MATRIX)
