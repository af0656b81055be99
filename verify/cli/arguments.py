"""The command line's grammar and help."""

from __future__ import annotations

import re
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence
from functools import partial

from verify import __version__
from verify.core.claims import Settings
from verify.project.policy import FAIL_ON
from verify.report.formats import FORMATS

# With a width of its own, argparse does not spend start-up time on asking for the terminal's.
_FORMATTER = partial(RawDescriptionHelpFormatter, width=80)
_OVERVIEW = r"""examples:
  verify audit notes/
  verify check '(a+b)^2 = a^2 + 2ab + b^2'
  verify run --bundled

verdicts:
  proved     by an exact argument     refuted      false, with a counterexample
  tested     held at many points      slip         a fault of notation
  premise    taken as given           conditional  needs an unstated hypothesis
  undecided  read, but not settled    unread       not understood

exit status: 0 passed, 1 failed, 2 misuse or input that cannot be opened.
`verify COMMAND --help` lists the options of a command."""
_AUDIT = """examples:
  verify audit book/ --output report.html   write a report to share
  verify audit --write-baseline known.json  accept today's findings ...
  verify audit --baseline known.json        ... and fail only on new ones

Settings come from the nearest verify.toml, or [tool.verify] in pyproject.toml.
Exit status 1: a step is refuted or is a slip."""
_CHECK = r"""examples:
  verify check '\sum_{k=1}^n k = \frac{n(n+1)}{2}'
  verify check '\sqrt{x^2} = x' --assume 'x > 0'
  verify check --batch formulas.jsonl --format json

Variables are real unless assumed otherwise, and no hypothesis is added.
Exit status 1: a step is neither proved nor tested."""
_RUN = """examples:
  verify run --bundled -k gamma
  verify run derivations/ --notes notes/ --output report.md

Derivations are Python, and are executed.
Exit status 1: a step is undecided or refuted, or a declared erratum is not one."""
_LSP = """An editor starts this command; docs/editors.md has the set-up for each.
The configuration, baseline and verdicts are those of `verify audit`."""


def parse_arguments(words: Sequence[str]) -> Namespace:
    parser = ArgumentParser(
        prog="verify",
        description="A spell checker for mathematics.",
        epilog=_OVERVIEW,
        formatter_class=_FORMATTER,
    )
    parser.add_argument("-V", "--version", action="version", version=f"verify {__version__}")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")
    for name, operands, summary, epilog, add_own in (
        (
            "audit",
            "[PATH ...]",
            "find wrong steps in Markdown, LaTeX, notebooks and other documents",
            _AUDIT,
            _add_audit,
        ),
        ("check", "(LATEX | --batch FILE)", "check a LaTeX formula as an identity", _CHECK, _add_check),
        ("run", "[PATH ...]", "check derivations written in Python", _RUN, _add_run),
    ):
        command = commands.add_parser(
            name,
            usage=f"verify {name} [options] {operands}",
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog=epilog,
            formatter_class=_FORMATTER,
            allow_abbrev=False,
        )
        if name in words:
            add_own(command)
            _add_shared(command)
    editor = commands.add_parser("lsp", help="check in an editor", epilog=_LSP, formatter_class=_FORMATTER)
    editor.description = "A language server on standard input and output."
    if "lsp" in words:
        _add_lsp(editor)
    if not words or words[0] not in commands.choices:
        parser.parse_args(words)
        parser.exit(2, parser.format_help())
    # Behind a space, argparse does not take a formula such as -x<0 for an option.
    rest = [f" {word}" if re.match(r"-[^-].*[=<>\\≤≥≠]", word) else word for word in words[1:]]
    return commands.choices[words[0]].parse_intermixed_args(rest, Namespace(command=words[0]))


def _add_audit(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files and folders, or - for standard input (default: .)")
    repairs = parser.add_mutually_exclusive_group().add_argument
    repairs("--diff", action="store_true", help="print the repairs as a patch, and change nothing")
    repairs("--fix", action="store_true", help="apply the repairs that are certain")
    add(
        "-i",
        "--interactive",
        action="store_true",
        help="with --fix: ask about each repair, doubtful ones too",
    )
    add("--suspects", action="store_true", help="also list likely mistakes that are no findings")
    add("--batch", metavar="FILE", help="JSON Lines of {id, text, format}, or - for standard input")
    add("--config", metavar="FILE", help="take the settings from this file")
    add("--exclude", action="append", default=[], metavar="PATTERN", help="skip files, as .gitignore would")
    add("--macros", action="append", default=[], metavar="FILE", help="read LaTeX macros from this file")


def _add_check(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("latex", nargs="?", type=str.lstrip, metavar="LATEX", help="a relation, or a chain of them")
    add(
        "--assume",
        action="append",
        default=[],
        type=str.lstrip,
        metavar="FACT",
        help="such as 'x > 0' or 'n is an integer'; may be repeated",
    )
    add("--batch", metavar="FILE", help="JSON Lines of {id, latex, assume}, or - for standard input")


def _add_run(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="Python files and folders (default: derivations/)")
    add("-k", dest="keyword", metavar="WORD", help="only the derivations whose name, title or file has it")
    add("--bundled", action="store_true", help="check the derivations that ship with the package")
    add("--notes", metavar="DIR", help="report quotes that have moved or changed in the notes in DIR")
    add("--mutate", action="store_true", help="perturb each confirmed step, and fail if nothing breaks it")


def _add_lsp(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--suspects", action="store_true", help="show the steps that may be mistakes, as hints")
    add("--config", metavar="FILE", help="take the settings from this file")
    add("--stdio", action="store_true", help=SUPPRESS)  # some clients add it unasked
    _add_checking(parser, with_jobs=False)
    parser.set_defaults(jobs=1, outputs=None)


def _add_shared(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("output").add_argument
    # Formats and files share one list, because their order says which goes with which.
    add(
        "--format",
        dest="outputs",
        action="append",
        type=lambda name: ("format", _one_of(name, list(FORMATS))),
        metavar="FORMAT",
        help=f"{', '.join(FORMATS)} (default: text)",
    )
    add(
        "-o",
        "--output",
        dest="outputs",
        action="append",
        type=lambda path: ("file", path),
        metavar="FILE",
        help="write to FILE, in the --format before it or as its ending implies; repeat for several reports",
    )
    add("-v", "--verbose", action="count", default=0, help="list unchecked steps too; twice, every step")

    add = parser.add_argument_group("failure").add_argument
    add(
        "--fail-on",
        action="extend",
        default=[],
        type=lambda levels: [_one_of(level.strip(), FAIL_ON) for level in levels.split(",")],
        metavar="LEVEL",
        help=f"exit 1 on this verdict or one before it in: {', '.join(FAIL_ON[:-2])}; "
        "`warning` adds faults of the input, and `never` always passes",
    )
    add("--baseline", metavar="FILE", help="do not fail on the findings recorded in FILE")
    add("--write-baseline", metavar="FILE", help="record the current findings in FILE")

    _add_checking(parser)


def _add_checking(parser: ArgumentParser, with_jobs: bool = True) -> None:
    add = parser.add_argument_group("checking").add_argument
    defaults = Settings()
    add("--prove", action="store_true", help="try slow proofs as well as quick ones (run always does)")
    if with_jobs:
        add(
            "-j",
            "--jobs",
            type=_number(int, 0, 1024),
            default=defaults.jobs,
            metavar="N",
            help="worker processes (default: one for each core)",
        )
    add(
        "--timeout",
        type=_number(float, 0.001, 86400),
        default=defaults.timeout,
        metavar="SECONDS",
        help="CPU time for one step (default: %(default)g)",
    )
    add("--seed", type=int, default=defaults.seed, metavar="N", help="of the sample points (default: 0)")
    add("--no-cache", dest="cache", action="store_false", help="neither read nor write the cache")


def _one_of(word: str, choices: Sequence[str]) -> str:
    if word not in choices:
        from verify.project.config import suggestion

        raise ArgumentTypeError(f"cannot be `{word}`; {suggestion(word, choices)}")
    return word


def _number(kind: Callable[[str], float], least: float, most: float) -> Callable[[str], float]:
    def number(word: str) -> float:
        if not least <= kind(word) <= most:
            raise ArgumentTypeError(f"must be between {least} and {most}")
        return kind(word)

    return number
