"""`verify check`."""

from __future__ import annotations

from argparse import Namespace
from importlib import import_module

from verify.cli.console import Console, lines_of
from verify.cli.delivery import deliver, settings_of
from verify.cli.outputs import protect_files
from verify.engine.formulas import check_batch, check_formula
from verify.project.files import Refusal
from verify.report.events import contents


def execute(arguments: Namespace, console: Console) -> int:
    if (arguments.latex is None) == (arguments.batch is None):
        raise Refusal("give one formula, in quotes, or else --batch FILE")
    if arguments.batch and arguments.assume:
        raise Refusal('--assume does not go with --batch; give each line its own "assume"')
    protect_files([arguments.batch] if arguments.batch else [], arguments)
    import_module("verify.engine.steps")  # before the workers are forked, so that they share it
    if arguments.batch is None:
        report = check_formula(arguments.latex, arguments.assume, settings_of(arguments))
        return deliver(contents([report]), "check", arguments, console)
    with lines_of(arguments.batch) as lines:
        items = check_batch(lines, arguments.batch, settings_of(arguments))
        return deliver(console.counting(items, "formulas"), "batch", arguments, console)
