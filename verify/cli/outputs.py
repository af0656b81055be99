"""Where reports go."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from importlib import import_module
from itertools import tee
from typing import NamedTuple

from verify.cli.console import Console
from verify.project.files import Refusal, replacing
from verify.report.events import Event, View
from verify.report.formats import FORMATS, IGNORE_FILE


class Output(NamedTuple):
    format: str
    path: str = "-"


def plan_outputs(options: Sequence[tuple[str, str]], *, with_patch: bool) -> list[Output]:
    """Pair each file with the format before it, or else after it. Standard output comes first."""
    formats: list[str] = []
    files: list[str] = []
    outputs = []
    for kind, value in options:
        (formats if kind == "format" else files).append(value)
        if formats and files:
            outputs.append(Output(formats.pop(), files.pop()))
    for name, file in outputs:
        suited = _suited(file)
        if suited and name not in suited:
            raise Refusal(f"the name {file} implies --format {suited[0]}, not {name}; change one of them")
    outputs += [Output((*_suited(file), "text")[0], file) for file in files]
    outputs += [Output(name) for name in dict.fromkeys(formats)]
    if with_patch and any(output.path == "-" for output in outputs):
        raise Refusal("--diff prints the patch, so a report needs an --output of its own")
    if not outputs and not with_patch:
        return [Output("text")]
    if len({os.path.abspath(output.path) for output in outputs}) < len(outputs):
        raise Refusal("two reports cannot go to one place; give each --format its own --output")
    return sorted(outputs, key=lambda output: output.path != "-")


def _suited(file: str) -> tuple[str, ...]:
    """The format that a file's ending implies, then the others that it can hold."""
    ending = os.path.splitext(file)[1].lower()
    return tuple(name for name, form in FORMATS.items() if ending in form.endings)


def protect_files(inputs: Sequence[str], arguments: Namespace) -> None:
    """Refuse to write over anything but an empty file, or an earlier report or baseline of ours."""
    reports = [output.path for output in arguments.outputs if output.path != "-"]
    for baseline in filter(None, (arguments.baseline, arguments.write_baseline)):
        if os.path.realpath(baseline) in map(os.path.realpath, reports):
            raise Refusal(f"{baseline} is the baseline, so it is not overwritten by a report")
    targets = [(path, "report") for path in reports] + [(arguments.write_baseline or "", "baseline")]
    for path, kind in targets:
        if not os.path.isfile(path) or not os.path.getsize(path):
            continue
        from pathlib import Path

        from verify.project.own_files import is_ours

        if not is_ours(path, kind):
            raise Refusal(
                f"{path} is not a {kind} of verify's, so it is not overwritten; choose another name"
            )
        # A report that is read as a document would feed on itself, unless it opens by being ignored.
        is_input = os.path.realpath(path) in map(os.path.realpath, inputs)
        if is_input and not Path(path).read_bytes().startswith(IGNORE_FILE.encode()):
            raise Refusal(
                f"{path} is one of the files to check, so it is not overwritten; rename it or exclude it"
            )


def write_reports(events: Iterable[Event], outputs: Sequence[Output], view: View, console: Console) -> None:
    with ExitStack() as stack:
        # Every file is opened first, so that a bad name is not found out after a long run.
        files = {path: stack.enter_context(replacing(path)) for _, path in outputs if path != "-"}
        # The first report streams; a copy is held in memory only if there are more.
        for (name, path), stream in zip(outputs, tee(events, len(outputs)), strict=True):
            render = import_module(f"verify.report.formats.{name}").render
            if path == "-":
                for piece in render(stream, replace(view, colour=console.colour)):
                    console.write(piece)
            else:
                files[path].writelines(piece.encode(errors="replace") for piece in render(stream, view))
