"""`verify audit`."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from verify.cli.console import Console
from verify.cli.delivery import deliver, settings_of
from verify.cli.outputs import protect_inputs
from verify.cli.repairs import repaired
from verify.core.results import Problem, Report
from verify.documents.loading import find_documents
from verify.project.checks import audit_files
from verify.project.config import Config, find_config, read_config
from verify.project.files import Refusal
from verify.report.events import contents


def execute(arguments: Namespace, console: Console) -> int:
    paths = arguments.paths or ["."]
    if (arguments.diff or arguments.fix) and ("-" in paths or arguments.write_baseline):
        raise Refusal("--diff and --fix go with neither standard input nor --write-baseline")
    config = _configuration(paths, arguments)
    arguments.baseline = arguments.baseline or config.baseline
    arguments.fail_on = arguments.fail_on or config.fail_on
    files = find_documents(paths, config.include, config.exclude, config.root)
    protect_inputs(files, arguments)
    selected = set(map(os.path.realpath, files))
    for path in filter(os.path.isfile, paths):
        if os.path.realpath(path) not in selected:
            console.say(f"{path}: skipped, as the configuration or --exclude asks")

    def check(chosen: Sequence[str]) -> Iterator[Report]:
        stream = audit_files(chosen, config, settings_of(arguments), arguments.cache)
        return console.counting(stream, "files", len(chosen))

    reports: Iterable[Report]
    # A hook may name only files that are excluded, but a folder with nothing to check is a mistake.
    if not files and any(map(os.path.isdir, paths)):
        reports = [Report((), (Problem("", 1, f"no document to check in {', '.join(paths)}", fatal=True),))]
    elif arguments.diff or arguments.fix:
        reports = repaired(files, check, arguments, console)
    else:
        reports = check(files)
    return deliver(contents(reports), "audit", arguments, console)


def _configuration(paths: Sequence[str], arguments: Namespace) -> Config:
    config = read_config(arguments.config) if arguments.config else find_config(paths)
    if config is None:
        raise Refusal("there is no [tool.verify] table", arguments.config)
    for file in arguments.macros:
        if not os.path.isfile(file):
            raise Refusal(f"there is no file {file}")
    return replace(
        config, exclude=(*config.exclude, *arguments.exclude), macros=(*config.macros, *arguments.macros)
    )
