"""Macros that a site or book defines outside its pages.

The files are sought from a document's folder up to the project's. They are read as data: Python is parsed
and never run, YAML is loaded without its tags, and of JavaScript only the literal after `macros:` is taken.
"""

from __future__ import annotations

import html
import os
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from verify.documents.readers.files import BadInput, read_text
from verify.documents.readers.folders import project_folder, stays_inside
from verify.latex.macros import Definition, find_definitions

MAX_CONFIGURATION = 500_000  # characters; a larger file is a library, and no configuration
MAX_FOLDERS = 8  # above a document
MAX_NODES = 50_000  # of YAML, where aliases can make a small file hold any number
_NAMED_FILE = r"[\w./-]{1,200}\.(?:tex|sty|js|html|txt)"
_STRING = r"""(?:String\.raw)?`[^`]*`|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
_ENTRY = (
    rf"(?:\s|,|//.*|/\*(?s:.*?)\*/)*+(\w+|{_STRING})\s*[:=]\s*(?:({_STRING})|\[((?:{_STRING}|[\s\d,])*+)\])"
)


@dataclass(frozen=True, slots=True)
class Configuration:
    definitions: tuple[Definition, ...] = ()
    files: tuple[str, ...] = ()  # that it names, which may hold more


def configured_macros(document: Path, names: Sequence[str], dependencies: list[str]) -> list[Definition]:
    """What files with these names define above a document, the nearest last. Adds the files looked for."""
    project = project_folder(document.parent)
    folders = [folder for folder in document.parents[:MAX_FOLDERS] if folder.is_relative_to(project)]
    definitions: list[Definition] = []
    for folder in reversed(folders):
        for name in names:
            found = read_configuration(f"{folder}/{name}", project, dependencies)
            for named in found.files:
                # MkDocs and Sphinx name their scripts from a folder of their own.
                for within in ("", "docs/", "_static/"):
                    definitions += read_configuration(
                        f"{folder}/{within}{named}", project, dependencies
                    ).definitions
            definitions += found.definitions
    return definitions


def read_configuration(path: str, project: Path, dependencies: list[str]) -> Configuration:
    """What a file defines; nothing if it is missing, unreadable or outside the project."""
    if "\0" in path:
        return Configuration()
    if not os.path.lexists(path) and ".." not in path:  # the usual case, which needs no links resolved
        dependencies.append(path)
    elif stays_inside(path, project):
        dependencies.append(os.path.normpath(path))
        if os.path.isfile(path):
            status = os.stat(path)
            return _read(path, status.st_mtime_ns, status.st_size)
    return Configuration()


@lru_cache(maxsize=256)
def _read(path: str, *_version: int) -> Configuration:
    try:
        return parse_configuration(read_text(path), Path(path).suffix.lower())
    except BadInput:
        return Configuration()


def parse_configuration(text: str, ending: str) -> Configuration:
    """`ending` says what language the text is in. Any other than these is searched for LaTeX and scripts."""
    text = text.removeprefix("\ufeff")
    if ending in (".py", ".yml", ".yaml"):
        if len(text) > MAX_CONFIGURATION:
            return Configuration()
        scraps = list(_in_python(text) if ending == ".py" else _in_yaml(text))
    elif ending in (".ptx", ".xml"):
        scraps = [html.unescape(text)]
    elif ending in (".js", ".json", ".toml"):
        scraps = list(map(_unquoted, re.findall(_STRING, text[:MAX_CONFIGURATION])))
        scraps += _in_script(text)
    else:
        scraps = [text]
    scraps += [latex for scrap in scraps for latex in _in_script(scrap)]
    files = [scrap for scrap in scraps if re.fullmatch(_NAMED_FILE, scrap)]
    definitions = [found for scrap in scraps for found in find_definitions(scrap)]
    return Configuration(tuple(definitions), tuple(dict.fromkeys(files))[:20])


def _as_latex(name: object, value: object) -> str:
    """The definition for a body, or for MathJax's `[body, count, default]`; empty for any other value."""
    if isinstance(value, dict):  # MyST's
        value = value.get("macro")
    body, *rest = value if isinstance(value, list | tuple) and value else [value]
    if not isinstance(name, str) or not isinstance(body, str) or not re.fullmatch(r"\\?[a-zA-Z]+", name):
        return ""
    count = (
        str(rest[0])
        if rest and isinstance(rest[0], int | str)
        else max(re.findall(r"#(\d)", body), default="0")
    )
    default = f"[{rest[1]}]" if len(rest) > 1 and isinstance(rest[1], str) else ""
    return rf"\newcommand{{\{name.lstrip(chr(92))}}}[{count}]{default}{{{body}}}"


def _in_python(text: str) -> Iterator[str]:
    """Every string, and the entries of dictionaries that are called `macros`."""
    import ast

    try:
        with warnings.catch_warnings(action="ignore"):  # of escapes such as "\m"
            tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return
    for node in ast.walk(tree):
        named: list[tuple[object, ast.expr]] = []
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value
        elif isinstance(node, ast.Dict):
            named = [
                (getattr(key, "value", ""), value) for key, value in zip(node.keys, node.values, strict=True)
            ]
        elif isinstance(node, ast.Assign):
            target = node.targets[0]
            named = [
                (getattr(target, "id", getattr(getattr(target, "slice", None), "value", "")), node.value)
            ]
        elif isinstance(node, ast.keyword):
            named = [(node.arg, node.value)]
        for name, table in named:
            if isinstance(name, str) and name.lower().endswith("macros") and isinstance(table, ast.Dict):
                for key, value in zip(table.keys, table.values, strict=True):
                    parts = value.elts if isinstance(value, ast.List | ast.Tuple) else [value]
                    yield _as_latex(
                        getattr(key, "value", None), [getattr(part, "value", None) for part in parts]
                    )


def _in_yaml(text: str) -> Iterator[str]:
    """Every string, and the entries of mappings that are called `macros`, or `math` as in MyST."""
    import yaml

    try:
        pending = [yaml.load(text, yaml.BaseLoader)]  # which makes only strings, lists and dictionaries
    except (yaml.YAMLError, RecursionError, ValueError):
        return
    seen: set[int] = set()
    while pending and len(seen) < MAX_NODES:
        node = pending.pop()
        if id(node) in seen:
            continue
        seen.add(id(node))
        if isinstance(node, str):
            yield node
        elif isinstance(node, list):
            pending += reversed(node)
        elif isinstance(node, dict):
            pending += reversed(node.values())
            for key, table in node.items():
                if key.lower() in ("macros", "math") and isinstance(table, dict):
                    names = [name for name in table if key != "math" or name.startswith("\\")]
                    yield from (_as_latex(name, table[name]) for name in names)


def _in_script(text: str) -> Iterator[str]:
    """The entries of the literals after `macros:` in JavaScript, JSON or TOML."""
    for opening in re.finditer(r"""[mM]acros["']?\s*[:=]\s*\{|\.macros\]""", text[:MAX_CONFIGURATION]):
        position = opening.end()
        while entry := re.compile(_ENTRY).match(text, position):
            position = entry.end()
            parts = re.findall(rf"{_STRING}|\d+", entry[2] or entry[3] or "")
            yield _as_latex(_unquoted(entry[1]), list(map(_unquoted, parts)))


def _unquoted(literal: str) -> str:
    if literal.startswith("String.raw"):
        return literal[len("String.raw`") : -1]
    return re.sub(r"""\\([\\"'])""", r"\1", literal[1:-1]) if literal[0] in "\"'`" else literal
