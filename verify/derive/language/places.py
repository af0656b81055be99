"""Where in a derivation file something was written, and the error that points there."""

from __future__ import annotations

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parent.parent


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
    """The nearest call from outside `verify.derive`."""
    frame = sys._getframe(1)
    while frame.f_back and Path(frame.f_code.co_filename).is_relative_to(_PACKAGE):
        frame = frame.f_back
    return Place(frame.f_code.co_filename, frame.f_lineno)


@contextmanager
def users_code(start: Place) -> Iterator[None]:
    """Whatever a user's code raises becomes a Misuse, at the last line that ran in its own folder."""
    try:
        yield
    except (Misuse, MemoryError):
        raise
    except SyntaxError as error:
        raise Misuse(
            f"SyntaxError: {error.msg}", Place(error.filename or start.path, error.lineno or 1)
        ) from None
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if Path(frame.filename).parent == Path(start.path).parent]
        place = Place(own[-1].filename, own[-1].lineno or 1) if own else start
        raise Misuse(f"{type(error).__name__}: {' '.join(str(error).split())}", place) from None


def several(given: object, kind: Any, complaint: str) -> tuple[Any, ...]:
    items = tuple(given) if isinstance(given, list | tuple) else (given,)
    if not all(isinstance(item, kind) for item in items):
        raise Misuse(complaint)
    return items
