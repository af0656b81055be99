"""The entry point: arguments in, and an exit status out."""

from __future__ import annotations

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from verify.cli.arguments import parse_arguments
from verify.cli.console import Console
from verify.cli.outputs import plan_outputs
from verify.core.results import Problem
from verify.engine.workers import allow_fork
from verify.project.files import Refusal
from verify.report.wording import problem_line

_INTERRUPTED, _BROKEN_PIPE, _TERMINATED = 130, 141, 143  # as a shell reports these signals


def main() -> int:
    """Run as a program."""
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by whoever started us
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), "r+"))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    # Unwinding stops the workers and removes unfinished files.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(_TERMINATED))
    # Terms hold no cycles, and looking for some while modules load, or at exit, only delays the verdict.
    gc.set_threshold(300_000)
    allow_fork()
    status = execute(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError:
        # Already reported. Python would flush once more as it exits, and print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    gc.freeze()
    return status


def execute(words: Sequence[str]) -> int:
    console = Console()
    try:
        arguments = parse_arguments(words)
        arguments.outputs = plan_outputs(
            arguments.outputs or [], with_patch="diff" in arguments and arguments.diff
        )
        return import_module(f"verify.cli.{arguments.command}").execute(arguments, console)
    except KeyboardInterrupt:
        console.say("interrupted")
        return _INTERRUPTED
    except BrokenPipeError:
        return _BROKEN_PIPE
    except Refusal as refusal:
        problem = refusal.problem
    except OSError as error:
        name = f"{error.filename}: " if error.filename else ""
        problem = Problem("", 1, f"{name}{error.strerror or error}", fatal=True)
    with suppress(OSError):
        console.say(problem_line(problem))
    return 2
