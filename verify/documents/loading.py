"""Finding and reading documents. The readers are imported late, since a run from the cache needs none."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from verify.documents.readers.folders import project_folder, stays_inside, walk
from verify.documents.readers.formats import LATEX, format_of_file

if TYPE_CHECKING:
    from verify.documents.readers.blocks import Document


def find_documents(
    paths: Sequence[str],
    skips: Callable[[str], bool] = lambda path: False,
    on_link: Callable[[str], object] = lambda path: None,
) -> list[str]:
    """The files named, with those that they `\\input`, and the documents in the folders named; each once.

    `skips` is asked about every file, named or not, and about every folder beneath a named one.
    A link in a folder that leads out of the project is left out, and passed to `on_link`.
    """
    found: list[str] = []
    for path in map(os.fspath, paths):
        if os.path.isdir(path):
            project = project_folder(Path(path).resolve())
            for file in walk(path, skips):
                if not os.path.islink(file) or stays_inside(file, project):
                    found.append(file)
                elif not skips(file):
                    on_link(file)
        else:
            found += [path, *_inputs(path)]
    unique: dict[str, str] = {}
    for path in found:
        if path == "-" or not os.path.exists(path) or not skips(path):
            unique.setdefault(os.path.realpath(path), path)
    return list(unique.values())


def _inputs(path: str) -> list[str]:
    if format_of_file(path) is not LATEX or not os.path.isfile(path):
        return []
    from verify.documents.readers.tex_project import inputs_of

    folder = Path(path).resolve().parent
    relative = [os.path.relpath(found, folder) for found in inputs_of(Path(path))]
    return [os.path.normpath(os.path.join(os.path.dirname(path), name)) for name in relative]


def read_document(
    path: str, macro_files: Sequence[str] = (), text: str | None = None, standalone_format: str | None = None
) -> Document:
    """The document at a path (`-` is standard input), or in `text`. Bad input becomes its `problems`.

    `standalone_format` is the format of a text that is in no folder, whose `path` is only a name: it can
    make us open no file.
    """
    from verify.documents.readers.reading import read

    return read(os.fspath(path), macro_files, text, standalone_format)
