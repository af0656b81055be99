"""What every command does with its results: weigh them, report them, and settle the exit status."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from verify.cli.console import Console
from verify.cli.outputs import Output, write_reports
from verify.core.claims import Settings
from verify.core.results import Problem, Result
from verify.project.policy import Policy
from verify.report.events import Event, Tally, View, plural
from verify.report.wording import problem_line

if TYPE_CHECKING:
    from verify.documents.readers.blocks import Document


def settings_of(arguments: Namespace) -> Settings:
    return Settings(
        seed=arguments.seed, timeout=arguments.timeout, jobs=arguments.jobs, prove=arguments.prove
    )


def deliver(
    items: Iterable[Result | Problem],
    command: str,
    arguments: Namespace,
    console: Console,
    policy: Policy | None = None,
    documents: Callable[[str], Document] | None = None,
) -> int:
    """Without a `policy`, the command line alone says what fails."""
    rules = arguments.fail_on, None if arguments.write_baseline else arguments.baseline
    policy = policy or Policy(command, lambda path: rules)
    events, outputs, tally = policy.weigh(items), arguments.outputs, Tally()
    if arguments.write_baseline:
        from verify.project.baseline import write_baseline

        events = write_baseline(events, arguments.write_baseline, policy.files)

    def counted() -> Iterator[Event]:
        for event in events:
            tally.add(event)
            if isinstance(event, Problem):
                console.say(problem_line(event))
            yield event
        console.erase()

    stream = counted()
    view = View(
        command, arguments.verbose, suspects=command == "audit" and arguments.suspects, documents=documents
    )
    write_reports(stream, outputs, view, console)
    for _ in stream:  # with no report to write, it is still to be counted
        pass
    if Output("text") not in outputs and (console.is_watched or all(path != "-" for _, path in outputs)):
        console.say(str(tally))
    if arguments.write_baseline:
        console.say(f"recorded {plural(tally.baselined, 'finding')} in {arguments.write_baseline}")
    return policy.exit_status(tally)
