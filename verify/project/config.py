"""A project's settings for its documents, from `verify.toml` or `[tool.verify]` in `pyproject.toml`."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from verify.project.files import Refusal
from verify.project.gate import FAIL_ON
from verify.report.wording import relative


@dataclass(frozen=True, slots=True)
class Config:
    root: str = "."  # the folder that the patterns are relative to
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    macros: Sequence[str] = ()
    imaginary_unit: str = "i"
    log_base: str = "e"
    fail_on: Sequence[str] = ()
    baseline: str | None = None


def find_config(paths: Sequence[str]) -> Config:
    """The nearest configuration at or above the folder that holds all of `paths`."""
    first, *others = (Path(os.path.abspath(path)) for path in paths)
    common = next((f for f in (first, *first.parents) if all(o.is_relative_to(f) for o in others)), Path())
    for folder in (common, *common.parents):
        for name in ("verify.toml", "pyproject.toml"):
            if os.path.isfile(folder / name) and (config := read_config(relative(str(folder / name), "."))):
                return config
    return Config()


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
            raise Refusal(f"`{key}`: {error}", path, _line_of(key, text)) from error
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


def _choice(value: object, choices: Sequence[str]) -> str:
    if str(value) not in choices:
        raise ValueError(f"cannot be `{value}`; {suggestion(str(value), choices)}")
    return str(value)


_KEYS: dict[str, Callable[[object, str], Any]] = {
    "include": _strings,
    "exclude": _strings,
    "macros": _existing_files,
    "imaginary-unit": lambda value, root: _choice(value, ("i", "j")),
    "log-base": lambda value, root: _choice(value, ("e", "2", "10")),
    "fail-on": lambda value, root: tuple(_choice(level, FAIL_ON) for level in _strings(value, root)),
    "baseline": _file,
}
