"""Finding the documents in folders."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from verify.documents.readers.formats import format_of_file

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_XML_HEAD = 1_000_000  # bytes of an .xml file in which it must show that it is PreTeXt
_TOOL_FOLDERS = frozenset({"node_modules", "site-packages", "__pycache__", "_build", "_site"})
_PROJECT_FILES = (".git", "verify.toml", "pyproject.toml")

Ignores = tuple[tuple[str, "GitIgnoreSpec"], ...]  # each with the folder that its patterns start from


def is_project_root(folder: Path) -> bool:
    return any(os.path.exists(folder / name) for name in _PROJECT_FILES)


def project_folder(folder: Path) -> Path:
    """The repository or configured project around a folder; else the working folder, if that holds it.

    A working folder that holds all of the user's files is no project.
    """
    root = next((above for above in (folder, *folder.parents) if is_project_root(above)), None)
    working = Path.cwd().resolve()
    is_too_wide = working.parent == working or stays_inside(os.path.expanduser("~"), working)
    return root or (working if folder.is_relative_to(working) and not is_too_wide else folder)


def stays_inside(path: str | Path, project: Path) -> bool:
    """Whether a path, with its links followed, lies in the project.

    Published reports quote what is read, so a file is opened only if this holds or the user names it.
    """
    return Path(os.path.realpath(path)).is_relative_to(project)


def is_pretext(xml: str) -> bool:
    """DocBook has the same divisions, so only its root or its mathematics tells PreTeXt from other XML."""
    return re.search(r"<(?:pretext|mathbook)[\s>]|</(?:men?|mrow(?=>\s*</mdn?>))>|[^<>]</m>", xml) is not None


def _is_other_xml(path: str) -> bool:
    if not path.lower().endswith(".xml"):
        return False
    try:
        with open(path, "rb") as file:
            head = file.read(_XML_HEAD)
    except OSError:
        return False  # reading it will say why
    # Tags are ASCII in every encoding, but for the NUL bytes of UTF-16 and UTF-32.
    return not is_pretext(head.replace(b"\0", b"").decode("latin-1"))


def _patterns(lines: Sequence[str]) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    def is_valid(line: str) -> bool:  # git passes over a malformed pattern
        try:
            GitIgnoreSpec.from_lines([line])
        except ValueError:
            return False
        return True

    return GitIgnoreSpec.from_lines(filter(is_valid, lines))


def matcher(patterns: Sequence[str], root: str) -> Callable[[str], bool]:
    """Whether a path matches any of the patterns, which are written as in a `.gitignore` in `root`."""
    rules = ((os.path.abspath(root), _patterns(patterns)),) if patterns else ()
    return lambda path: _is_ignored(path, rules)


def _is_ignored(path: str, ignores: Ignores) -> bool:
    for folder, patterns in reversed(ignores):
        relative = os.path.relpath(path, folder) + "/" * os.path.isdir(path)
        if (ignored := patterns.check_file(relative).include) is not None:
            return ignored
    return False


def _own_ignores(folder: str) -> Ignores:
    try:
        lines = Path(folder, ".gitignore").read_text("utf-8-sig", "surrogateescape").splitlines()
    except OSError:
        return ()
    return ((folder, _patterns(lines)),)


def _inherited_ignores(folder: str) -> Ignores:
    """Those of the folders above, up to the root of the repository."""
    ignores: Ignores = ()
    current = Path(os.path.abspath(folder))
    while not os.path.exists(current / ".git"):
        if current.parent == current:
            return ()
        current = current.parent
        ignores = _own_ignores(str(current)) + ignores
    # A folder that is named outright is checked even if it is ignored.
    return () if _is_ignored(folder, ignores) else ignores


def walk(top: str, excluded: Callable[[str], bool]) -> Iterator[str]:
    """The documents beneath a folder, and any folder that cannot be listed, for reading to report."""
    inherited = {top: _inherited_ignores(top)}
    unlisted: list[OSError] = []
    for folder, subfolders, files in os.walk(top, onerror=unlisted.append):
        ignores = inherited.pop(folder) + _own_ignores(folder)
        kept = []
        for name in sorted(subfolders):
            path = os.path.join(folder, name)
            is_tooling = name.startswith(".") or name in _TOOL_FOLDERS or os.path.exists(f"{path}/pyvenv.cfg")
            if not (is_tooling or excluded(path) or _is_ignored(path, ignores)):
                kept.append(name)
                inherited[path] = ignores
        subfolders[:] = kept
        for name in sorted(files):
            path = os.path.normpath(os.path.join(folder, name))
            is_document = format_of_file(name) and not name.startswith(".")
            if (
                is_document
                and os.path.isfile(path)
                and not _is_ignored(path, ignores)
                and not _is_other_xml(path)
            ):
                yield path
    yield from (error.filename for error in unlisted)
