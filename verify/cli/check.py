"""`verify check`."""

from __future__ import annotations

import sys
from argparse import Namespace
from contextlib import nullcontext

from verify.cli.console import Console
from verify.cli.delivery import deliver, settings_of
from verify.cli.outputs import protect_inputs
from verify.engine.formulas import check_batch, check_formula
from verify.project.files import Refusal
from verify.report.events import contents


def execute(arguments: Namespace, console: Console) -> int:
    if (arguments.latex is None) == (arguments.batch is None):
        raise Refusal("give one formula, in quotes, or else --batch FILE")
    if arguments.batch and arguments.assume:
        raise Refusal('--assume does not go with --batch; give each line its own "assume"')
    protect_inputs(filter(None, [arguments.batch]), arguments)
    if arguments.batch is None:
        report = check_formula(arguments.latex, arguments.assume, settings_of(arguments))
        return deliver(contents([report]), "check", arguments, console)
    with nullcontext(sys.stdin.buffer) if arguments.batch == "-" else open(arguments.batch, "rb") as stream:
        lines = (line.decode("utf-8-sig", "surrogateescape") for line in stream)
        items = check_batch(lines, arguments.batch, settings_of(arguments))
        return deliver(console.counting(items, "formulas"), "batch", arguments, console)
