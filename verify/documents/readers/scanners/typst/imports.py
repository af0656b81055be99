"""The definitions that a Typst file imports from the project's other files. Packages are never fetched."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from verify.documents.readers.files import BadInput, normalise, read_text
from verify.documents.readers.folders import project_folder, stays_inside
from verify.documents.readers.scanners.base import Scanned
from verify.documents.readers.scanners.typst.formulas import Lets
from verify.documents.readers.scanners.typst.markup import TypstScanner
from verify.documents.readers.source import Source

MAX_IMPORTS = 30  # files, for one document


def scan(text: str, file: Path | None, dependencies: list[str]) -> Scanned:
    lets, seen = Lets(), {file}

    def scanner(text: str, folder: Path | None) -> TypstScanner:
        return TypstScanner(text, lets, lambda name: follow(name, folder))

    def follow(name: str, folder: Path | None) -> None:
        if file is None or folder is None or len(seen) > MAX_IMPORTS or "\0" in name:
            return
        project = project_folder(file.parent)
        path = project / name.lstrip("/") if name.startswith("/") else folder / name
        if not stays_inside(path, project) or (path := Path(os.path.realpath(path))) in seen:
            return
        seen.add(path)
        dependencies.append(str(path))
        if os.path.isfile(path):
            with suppress(BadInput):
                scanner(normalise(Source(name, read_text(str(path)))).text, path.parent).scan()

    return scanner(text, file.parent if file else None).scanned()
