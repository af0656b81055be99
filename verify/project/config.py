"""A project's settings for its documents, from `verify.toml` or `[tool.verify]` in `pyproject.toml`."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verify.core.claims import Settings
from verify.documents.options import Options
from verify.documents.readers.folders import is_project_root, matcher, stays_inside
from verify.project.files import Refusal
from verify.project.policy import FAIL_ON, Rules
from verify.report.wording import relative

if TYPE_CHECKING:
    from verify.catalogue.entries import Entry

CONFIG_FILES = ("verify.toml", "pyproject.toml")


@dataclass(frozen=True)
class Config:
    root: str = "."  # the folder that the patterns are relative to
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    macros: Sequence[str] = ()
    imaginary_unit: str = "i"
    log_base: str = "e"
    symbols: tuple[tuple[str, str], ...] = ()
    fail_on: Sequence[str] = ()
    baseline: str | None = None
    catalogue: tuple[Entry, ...] = ()

    def options(self, settings: Settings) -> Options:
        return Options(
            settings,
            tuple(self.macros),
            self.imaginary_unit,
            self.log_base,
            self.symbols,
            catalogue=self.catalogue,
        )

    def skips(self, path: str) -> bool:
        """Whether a file or folder is left out of an audit."""
        included, excluded = self._matchers
        return excluded(path) or not (not self.include or os.path.isdir(path) or included(path))

    @cached_property
    def _matchers(self) -> tuple[Callable[[str], bool], Callable[[str], bool]]:
        return matcher(self.include, self.root), matcher(self.exclude, self.root)


class Configs:
    """The configuration of each file: the nearest one above it, whichever other files are checked with it.

    `named` is a file that applies everywhere instead. `adjust` lays the command line over each.
    """

    def __init__(
        self, named: str | None = None, adjust: Callable[[Config], Config] = lambda same: same
    ) -> None:
        self._adjust = adjust
        self._by_folder: dict[Path, Config] = {}
        self._named = None
        if named:
            config = read_config(named)
            if config is None:
                raise Refusal("there is no [tool.verify] table", named)
            self._named = adjust(config)

    def of(self, path: str) -> Config:
        """The configuration of a file. For a folder it is that of its parent, which may exclude it."""
        return self._named or self._in(Path(os.path.abspath(path or "-")).parent)

    def skips(self, path: str) -> bool:
        return self.of(path).skips(path)

    def rules(self, path: str) -> Rules:
        config = self.of(path)
        return config.fail_on, config.baseline

    def _in(self, folder: Path) -> Config:
        if folder not in self._by_folder:
            if own := _config_in(folder):
                self._by_folder[folder] = self._adjust(own)
            elif folder.parent == folder:
                self._by_folder[folder] = self._adjust(Config())
            else:
                self._by_folder[folder] = self._in(folder.parent)
        return self._by_folder[folder]


def _config_in(folder: Path) -> Config | None:
    """The folder's own. Like a document, it can lead to no file outside its repository or project."""
    for name in CONFIG_FILES:
        path = relative(str(folder / name), ".")
        if not os.path.isfile(path):
            continue
        project = _whole_project(folder.resolve())
        if not stays_inside(path, project):
            raise Refusal("this link leads out of the project; name it with --config to follow it", path)
        if config := read_config(path):
            for file in config.macros:
                if not stays_inside(file, project):
                    raise Refusal(f"`macros`: {file} lies outside the project; name it with --macros", path)
            return config
    return None


def _whole_project(folder: Path) -> Path:
    """The repository around a configured folder, or else the outermost folder that is configured too."""
    roots = [above for above in (folder, *folder.parents) if is_project_root(above)]
    return next((root for root in roots if (root / ".git").exists()), roots[-1])


def read_config(path: str) -> Config | None:
    """None for a `pyproject.toml` that has no `[tool.verify]`."""
    try:
        text = Path(path).read_text("utf-8-sig")
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        raise Refusal(f"not valid TOML: {error}", path, int(line[1]) if line else 1) from error
    tools = table.get("tool")
    if isinstance(tools, dict) and isinstance(tools.get("verify"), dict):
        table = tools["verify"]
    elif Path(path).name == "pyproject.toml":
        return None
    root = os.path.dirname(path) or "."
    values = {}
    for key, value in table.items():
        try:
            if key not in _KEYS:
                raise ValueError(f"unknown key; {suggestion(key, _KEYS)}")
            values[key.replace("-", "_")] = _KEYS[key](value, root)
        except ValueError as error:
            # A fault within a table names its row as well.
            row = error.args[1] if error.args[1:] else key
            raise Refusal(f"`{key}`: {error.args[0]}", path, _line_of(row, text)) from error
    return Config(root, **values)


def suggestion(word: str, choices: Iterable[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(word, list(choices), n=1)
    return f"did you mean `{close[0]}`?" if close else f"choose from {', '.join(choices)}"


def _line_of(key: str, text: str) -> int:
    start = max(text.find("[tool.verify"), 0)
    match = re.compile(rf"""(?m)^[^#=\n]*(?<![\w-]){re.escape(key)}["']?[ \t]*[=.\]]""").search(text, start)
    return text.count("\n", 0, match.start() if match else start) + 1


def _strings(value: object, root: str) -> tuple[str, ...]:
    items: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in items):
        raise ValueError("expected a string or a list of strings")
    return tuple(items)


def _file(value: object, root: str) -> str:
    if not isinstance(value, str):
        raise ValueError("expected the name of a file")
    return os.path.normpath(os.path.join(root, value))


def _existing_files(value: object, root: str) -> tuple[str, ...]:
    files = tuple(_file(name, root) for name in _strings(value, root))
    for file in files:
        if not os.path.isfile(file):
            raise ValueError(f"there is no file {file}")
    return files


def _symbols(value: object, root: str) -> tuple[tuple[str, str], ...]:
    from verify.elaborate.configured import configured
    from verify.latex.notation import Notation
    from verify.latex.tokens import Unreadable

    if not isinstance(value, dict):
        raise ValueError('expected a table, with rows such as A = "symmetric matrix"')
    rows: list[tuple[str, str]] = []
    for key, meanings in value.items():
        try:
            rows += [(key, meaning) for meaning in _strings(meanings, root)]
            configured(rows, Notation())
        except Unreadable as error:
            message = f'{error.message} (write "opaque" for a kind that has no word)'
            raise ValueError(message, key) from error
        except ValueError as error:
            raise ValueError(f"`{key}`: {error}", key) from error
    return tuple(rows)


def _choice(value: object, choices: Sequence[str]) -> str:
    if str(value) not in choices:
        raise ValueError(f"cannot be `{value}`; {suggestion(str(value), choices)}")
    return str(value)


def _entries(value: object, root: str) -> tuple[Entry, ...]:
    from verify.catalogue.entries import own_entries

    return own_entries(value)


_KEYS: dict[str, Callable[[object, str], Any]] = {
    "include": _strings,
    "exclude": _strings,
    "macros": _existing_files,
    "imaginary-unit": lambda value, root: _choice(value, ("i", "j")),
    "log-base": lambda value, root: _choice(value, ("e", "2", "10")),
    "symbols": _symbols,
    "fail-on": lambda value, root: tuple(_choice(level, FAIL_ON) for level in _strings(value, root)),
    "baseline": _file,
    "catalogue": _entries,
}
