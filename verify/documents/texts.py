"""Audits texts that are in no file. Such a text can make us open none: `\\input` is not followed."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any

from verify.core.claims import Settings
from verify.core.results import Report
from verify.documents.auditor import joined
from verify.documents.parts import Options, Part, check_part
from verify.documents.readers.folders import FORMATS
from verify.engine.workers import run_tasks


def audit_text(
    text: str,
    format: str = "markdown",
    *,
    name: str = "<text>",
    macros: Sequence[str] = (),
    imaginary_unit: str = "i",
    log_base: str = "e",
    **settings: Any,
) -> Report:
    """Check a text as `audit` would check a file that holds it. Each result has `name` as its path.

    `format` is the name of a format, such as "markdown" or "latex", or a file ending, such as "tex".
    `settings` are `seed`, `timeout` (CPU seconds for a step) and `prove` (try SymPy as well).
    """
    if not isinstance(text, str):
        raise TypeError(f"the text must be a string, not {type(text).__name__}")
    options = Options(Settings(**settings), tuple(macros), imaginary_unit, str(log_base), os.urandom(8))
    part = Part(name, text, 0, 1, options, format_named(format))
    return joined(name, list(run_tasks(check_part, [part], options.settings)))[0]


def format_named(word: object) -> str:
    """The format with this name or file ending. Raises ValueError."""
    names = dict.fromkeys(FORMATS.values())
    spelt = str(word).lower()
    found = spelt if spelt in names else FORMATS.get(f".{spelt.removeprefix('.')}")
    if found is None:
        raise ValueError(f"the format cannot be `{word}`; choose from {', '.join(names)}")
    return found
