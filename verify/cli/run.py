"""`verify run`."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from verify.cli.console import Console
from verify.cli.delivery import deliver, settings_of
from verify.cli.outputs import protect_files
from verify.core.results import Problem, Result
from verify.derive.runner import find_derivations
from verify.project.checks import run_derivations
from verify.project.files import Refusal
from verify.report.events import contents


def execute(arguments: Namespace, console: Console) -> int:
    paths = [*arguments.paths, *([_bundled()] if arguments.bundled else [])]
    if not paths and not os.path.isdir("derivations"):
        raise Refusal("there is no folder derivations/ here; give a path, or --bundled")
    if arguments.notes and not os.path.isdir(arguments.notes):
        raise Refusal(f"there is no folder {arguments.notes}")
    paths = paths or ["derivations"]
    files = find_derivations(paths)
    protect_files(files, arguments)
    reports = run_derivations(
        files,
        settings_of(arguments),
        cache=arguments.cache,
        keyword=arguments.keyword,
        notes=arguments.notes,
        mutate=arguments.mutate,
        progress=partial(console.progress, "steps"),
    )
    matching = f" matches `{arguments.keyword}`" if arguments.keyword else " was found"
    items = _or_else(contents(reports), f"no derivation{matching} in {', '.join(paths)}")
    return deliver(items, "run", arguments, console)


def _bundled() -> str:
    """A wheel carries the derivations inside the package; a checkout has them beside it."""
    package = Path(__file__).parent.parent
    return str(package / "bundled" if (package / "bundled").is_dir() else package.parent / "derivations")


def _or_else(items: Iterable[Result | Problem], complaint: str) -> Iterator[Result | Problem]:
    item = None
    for item in items:
        yield item
    if item is None:
        yield Problem("", 1, complaint, fatal=True)
