"""Finding and reading documents. The readers are imported late, since a run from the cache needs none."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from verify.documents.readers.folders import FORMATS, matcher, walk

if TYPE_CHECKING:
    from verify.documents.readers.blocks import Document


def find_documents(
    paths: Sequence[str], include: Sequence[str] = (), exclude: Sequence[str] = (), root: str = "."
) -> list[str]:
    """The files named, with those that they `\\input`, and the documents in the folders named; each once.

    `include` and `exclude` are patterns as in a `.gitignore` in `root`, and apply to named files too.
    """
    included, excluded = matcher(include, root), matcher(exclude, root)
    found: list[str] = []
    for path in map(os.fspath, paths):
        if os.path.isdir(path):
            found += walk(path, excluded)
        else:
            found += [path, *_inputs(path)]
    unique: dict[str, str] = {}
    for path in found:
        wanted = not excluded(path) and (not include or included(path))
        if wanted or path == "-" or not os.path.exists(path):
            unique.setdefault(os.path.realpath(path), path)
    return list(unique.values())


def _inputs(path: str) -> list[str]:
    if FORMATS.get(Path(path).suffix.lower()) != "latex" or not os.path.isfile(path):
        return []
    from verify.documents.readers.tex_project import inputs_of

    folder = Path(path).resolve().parent
    relative = [os.path.relpath(found, folder) for found in inputs_of(Path(path))]
    return [os.path.normpath(os.path.join(os.path.dirname(path), name)) for name in relative]


def read_document(path: str, macro_files: Sequence[str] = (), text: str | None = None) -> Document:
    """The document at a path (`-` is standard input), or in `text`. Bad input becomes its `problems`."""
    from verify.documents.readers.reading import read

    return read(os.fspath(path), macro_files, text)
