"""`verify audit`."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from itertools import chain

from verify.cli.console import Console, lines_of
from verify.cli.delivery import deliver, settings_of
from verify.cli.outputs import protect_files
from verify.core.results import Problem, Report
from verify.documents.loading import find_documents, read_document
from verify.project.checks import audit_files
from verify.project.config import Config, Configs
from verify.project.files import Refusal
from verify.project.policy import Policy
from verify.report.events import contents

_LINK = "skipped: this link leads out of the project; name it on the command line to follow it"


def execute(arguments: Namespace, console: Console) -> int:
    paths = arguments.paths or ["."]
    repairing = arguments.diff or arguments.fix
    if repairing and ("-" in paths or arguments.batch or arguments.write_baseline):
        raise Refusal("--diff and --fix go with neither standard input, --batch nor --write-baseline")
    if arguments.interactive and not arguments.fix:
        raise Refusal("--interactive goes with --fix")
    configs = _configurations(arguments)
    if arguments.batch:
        return _batch(configs, arguments, console)
    links: list[str] = []
    files = find_documents(paths, configs.skips, links.append)
    protect_files(files, arguments)
    selected = set(map(os.path.realpath, files))
    for path in filter(os.path.isfile, paths):
        if os.path.realpath(path) not in selected:
            console.say(f"{path}: skipped, as the configuration or --exclude asks")
    policy = Policy("audit", configs.rules, files)

    def check(chosen: Sequence[str]) -> Iterator[Report]:
        stream = audit_files(chosen, configs, settings_of(arguments), arguments.cache)
        return console.counting(stream, "files", len(chosen))

    reports: Iterable[Report]
    # A hook may name only files that are excluded, but a folder with nothing to check is a mistake.
    if not files and any(map(os.path.isdir, paths)):
        reports = [Report((), (Problem("", 1, f"no document to check in {', '.join(paths)}", fatal=True),))]
    elif repairing:
        from verify.cli.repairs import repaired

        reports = repaired(files, check, Policy("audit", configs.rules, files), arguments, console)
    else:
        reports = check(files)
    skipped = [Problem(link, 1, _LINK) for link in links if os.path.realpath(link) not in selected]
    items = chain(skipped, contents(reports))
    return deliver(
        items, "audit", arguments, console, policy, lambda path: read_document(path, configs.of(path).macros)
    )


def _batch(configs: Configs, arguments: Namespace, console: Console) -> int:
    """The texts take the configuration of the working folder."""
    from verify.documents.texts import audit_batch

    if arguments.paths:
        raise Refusal("give files and folders, or else --batch FILE")
    protect_files([arguments.batch], arguments)
    import_module("verify.documents.auditor")  # before the workers are forked, so that they share it
    options, rules = configs.of("-").options(settings_of(arguments)), configs.rules("-")
    policy = Policy("audit", lambda name: rules)
    with lines_of(arguments.batch) as lines:
        reports = console.counting(audit_batch(lines, arguments.batch, options), "texts")
        return deliver(contents(reports), "audit", arguments, console, policy)


def _configurations(arguments: Namespace) -> Configs:
    for file in arguments.macros:
        if not os.path.isfile(file):
            raise Refusal(f"there is no file {file}")

    def overridden(config: Config) -> Config:
        return replace(
            config,
            exclude=(*config.exclude, *arguments.exclude),
            macros=(*config.macros, *arguments.macros),
            fail_on=arguments.fail_on or config.fail_on,
            baseline=None if arguments.write_baseline else arguments.baseline or config.baseline,
        )

    return Configs(arguments.config, overridden)
