"""Where in a derivation file something was written, and the error that points there."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from pathlib import Path

_LANGUAGE = str(Path(__file__).parent)


@dataclass(frozen=True, slots=True)
class Place:
    path: str
    line: int


class Misuse(Exception):
    """A derivation is not well formed."""

    def __init__(self, message: str, place: Place | None = None) -> None:
        super().__init__(message)
        self.place = place or caller()


def caller() -> Place:
    """The nearest call from outside this package."""
    frame = sys._getframe(1)
    while frame.f_back and str(Path(frame.f_code.co_filename).parent) == _LANGUAGE:
        frame = frame.f_back
    return Place(frame.f_code.co_filename, frame.f_lineno)
