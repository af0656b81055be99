"""`verify audit`, with its `--diff` and `--fix`."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.cli.console import Console
from verify.cli.delivery import deliver, settings_of, weigh
from verify.core.results import Problem, Report, Result
from verify.notes.documents import find_documents
from verify.project import fixes
from verify.project.checks import audit_files
from verify.project.config import Config, find_config, read_config
from verify.project.files import Refusal, fingerprint
from verify.project.gate import Gate, gate_for
from verify.report.events import Step, contents
from verify.report.wording import place, printable


def execute(arguments: Namespace, console: Console) -> int:
    paths = arguments.paths or ["."]
    if (arguments.diff or arguments.fix) and ("-" in paths or arguments.write_baseline):
        raise Refusal("--diff and --fix go with neither standard input nor --write-baseline")
    config = _configuration(paths, arguments)
    arguments.baseline = arguments.baseline or config.baseline
    gate = gate_for("audit", arguments.fail_on or config.fail_on)
    files = find_documents(paths, config.include, config.exclude, config.root)

    selected = set(map(os.path.realpath, files))
    for path in filter(os.path.isfile, paths):
        if os.path.realpath(path) not in selected:
            console.say(f"{path}: skipped, as the configuration or --exclude asks")

    def check(chosen: Sequence[str]) -> Iterator[Report]:
        console.progress("files", 0, len(chosen))
        for done, report in enumerate(
            audit_files(chosen, config, settings_of(arguments), arguments.cache), 1
        ):
            yield report
            console.progress("files", done, len(chosen))

    reports = check(files)
    if not files:
        # A hook may name only files that are excluded, but a folder with nothing to check is a mistake.
        nothing = Problem("", 1, f"no document to check in {', '.join(paths)}", fatal=True)
        reports = iter([Report((), (nothing,))] if any(map(os.path.isdir, paths)) else [])
    elif arguments.diff or arguments.fix:
        digests = {file: fingerprint(file) for file in files}
        by_file = dict(zip(files, reports, strict=True))
        changed = _repair(by_file, digests, gate, arguments, console)
        by_file.update(zip(changed, check(changed), strict=True))
        reports = iter(by_file.values())
    return deliver(weigh(contents(reports), gate, arguments), "audit", gate, arguments, console)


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


def _repair(
    reports: dict[str, Report],
    digests: dict[str, str | None],
    gate: Gate,
    arguments: Namespace,
    console: Console,
) -> list[str]:
    """Print or apply the repairs of findings outside the baseline; gives the files that were rewritten."""
    findings: dict[str, list[Result]] = {}
    for event in weigh(contents(reports.values()), gate, arguments):
        if isinstance(event, Step) and event.needs_attention and event.result.edits:
            findings.setdefault(event.result.path, []).append(event.result)
    changed = []
    for path, results in findings.items():
        try:
            if arguments.diff:
                _show(path, digests[path], fixes.compatible(results), console)
            elif certain := fixes.compatible(result for result in results if result.fixable):
                fixes.fix(path, digests[path], certain)
                changed.append(path)
                for result in certain:
                    console.say(f"{place(result)}: fixed: {result.correction}")
        except (Refusal, OSError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            problem = Problem(path, 1, f"not repaired: {reason}", fatal=True)
            reports[path] = Report(reports[path].results, (*reports[path].problems, problem))
    return changed


def _show(path: str, digest: str | None, repairs: Sequence[Result], console: Console) -> None:
    for line in fixes.patch(path, digest, repairs):
        console.write(printable(line.replace("\r\n", "\n")) if console.is_terminal else line)
    for result in repairs:
        if not result.fixable:
            console.say(f"{place(result)}: review this repair; it is not certain, so --fix leaves it")
