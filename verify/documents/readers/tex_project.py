"""The files around a LaTeX file: those that it inputs, its root document, and its local packages."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from verify.documents.readers.files import BadInput, normalise, read_text
from verify.documents.readers.folders import is_project_root, project_folder, stays_inside
from verify.documents.readers.marks import Mark
from verify.documents.readers.scanners.tex import scan_tex
from verify.documents.readers.source import Source
from verify.latex.macros import Macros

MAX_INPUT_DEPTH = 30
ROOT_REACH = 3  # folders above a fragment in which its root document is sought
_CIRCLE = "is input in a circle, and is read only once"
_OUTLINED = ("define", "environment", "input", "package")


@dataclass(frozen=True, slots=True)
class _Outline:
    """What a file gives to the files around it."""

    marks: tuple[Mark, ...] = ()
    is_root: bool = False
    error: str = ""


def is_root(text: str) -> bool:
    """Whether LaTeX text is a whole document, and no fragment."""
    return bool(
        re.search(r"^[^%\n]{0,200}\\document(?:class|style)(?![^\n]{0,200}\{subfiles\})", text, re.MULTILINE)
    )


def _outline(path: Path) -> _Outline:
    try:
        status = path.stat()
    except OSError as error:
        return _Outline(error=f"cannot be read: {error.strerror}")
    return _read_outline(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4096)
def _read_outline(path: Path, *_version: int) -> _Outline:
    try:
        text = read_text(str(path))
    except BadInput as error:
        return _Outline(error=error.problem.message)
    if not re.search(
        r"\\(?:[a-z]*new|provide|[gex]?def|let|Declare|in(?:put|clude)|sub[fi]|import|use|Req|doc)", text
    ):
        return _Outline()
    text = normalise(Source(str(path), text)).text
    return _Outline(tuple(mark for mark in scan_tex(text) if mark.kind in _OUTLINED), is_root(text))


def _listing(folder: Path, suffix: str) -> list[Path]:
    """The folder's files with this ending, less links that lead out of the project."""
    try:
        with os.scandir(folder) as entries:
            files = [e for e in entries if e.name.lower().endswith(suffix) and e.is_file()]
    except OSError:
        return []
    return sorted(
        Path(e.path) for e in files if not e.is_symlink() or stays_inside(e.path, project_folder(folder))
    )


@dataclass
class TexProject:
    """Follows inputs as TeX would, from the root document's `folder`, and gathers their definitions."""

    folder: Path
    macros: Macros = field(default_factory=Macros)
    environments: list[Mark] = field(default_factory=list)
    dependencies: dict[str, None] = field(default_factory=dict)
    inputs: dict[Path, None] = field(default_factory=dict)
    root: Path | None = None  # of a fragment
    _circles: set[Path | None] = field(default_factory=set)  # files that were input while being read
    _reading: list[Path] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._confines = project_folder(self.folder)

    def load(self, path: Path, until: Path | None = None) -> bool:
        """Take in a file's definitions. Stop at the input of `until`, if there is one, and say so."""
        outline = _outline(path)
        self._reading.append(path)
        # A page that defines nothing gives nothing, and editing it must not recheck its neighbours.
        if outline.marks or outline.error or until is None:
            self.dependencies[str(path)] = None
        pending = []
        reached = False
        for mark in outline.marks:
            if mark.definition:
                pending.append(mark.definition)
            elif mark.kind == "environment":
                self.environments.append(mark)
            elif (found := self._find(mark, path)) in self._reading:
                self._circles.add(found)
            elif found and not self._refusal(found) and found not in self.inputs:
                self.macros, pending = self.macros.define(pending), []
                self.inputs[found] = None
                if reached := found == until or self.load(found, until):
                    break
        self.macros = self.macros.define(pending)
        self._reading.pop()
        return reached

    def follow(self, mark: Mark, within: Path) -> str:
        """Take in what an `\\input` or `\\usepackage` of the document itself reads; or say why not."""
        self._reading.append(within)
        try:
            found = self._find(mark, within)
            if found is None:
                return "cannot be found" if mark.kind == "input" else ""
            if refusal := self._refusal(found):
                return refusal
            self.inputs[found] = None
            self._circles.clear()
            self.load(found)
            # A root's fragment reports the circle itself, at the place where it closes.
            in_circle = within in self._circles and not _outline(within).is_root
            return _CIRCLE if in_circle else _outline(found).error
        finally:
            self._reading.pop()

    def _find(self, mark: Mark, within: Path) -> Path | None:
        outside = None
        for folder in dict.fromkeys((self.folder, within.parent)):
            for name in (mark.name + ".tex", mark.name) if mark.kind == "input" else (mark.name,):
                candidate = folder / name
                if not stays_inside(candidate, self._confines):
                    # Not even its existence is looked up, which a report would give away.
                    outside = Path(os.path.realpath(candidate))
                elif os.path.isfile(candidate):
                    return candidate.resolve()
                else:
                    self.dependencies[str(candidate)] = None
        return outside

    def _refusal(self, path: Path) -> str:
        if not path.is_relative_to(self._confines):
            return "lies outside the project's folder, and is not read"
        if path in self._reading or path == self.root:
            return _CIRCLE
        return "is input too deeply, and is not read" if len(self._reading) > MAX_INPUT_DEPTH else ""


def _folders_above(path: Path) -> Iterator[Path]:
    for folder in list(path.parents)[: ROOT_REACH + 1]:
        yield folder
        if is_project_root(folder):
            return


def surroundings(path: Path, whole: bool) -> TexProject:
    """The project where a file begins. A fragment takes its root's macros, or its folder's packages."""
    listed: dict[str, None] = {}
    for folder in () if whole else _folders_above(path):
        listed[str(folder)] = None
        for root in _listing(folder, ".tex"):
            if root != path and _outline(root).is_root:
                project = TexProject(folder, dependencies={**listed})
                if project.load(root.resolve(), until=path):
                    project.root = root.resolve()
                    return project
                listed[str(root)] = None
    project = TexProject(path.parent, dependencies=listed)
    for package in () if whole else _listing(path.parent, ".sty"):
        project.load(package)
    return project


def inputs_of(path: Path) -> list[Path]:
    """The files that a LaTeX file inputs, however indirectly."""
    project = TexProject(path.resolve().parent)
    project.load(path.resolve())
    return [found for found in project.inputs if found.suffix.lower() == ".tex"]
