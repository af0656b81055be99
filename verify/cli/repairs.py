"""`--diff` and `--fix`."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence

from verify.cli.console import Console
from verify.cli.review import Review
from verify.core.results import Problem, Report, Result
from verify.project import fixes
from verify.project.files import Refusal, fingerprint
from verify.project.policy import Policy
from verify.report.events import Step, contents
from verify.report.wording import place, printable


def repaired(
    files: Sequence[str],
    check: Callable[[Sequence[str]], Iterable[Report]],
    policy: Policy,
    arguments: Namespace,
    console: Console,
) -> Iterable[Report]:
    """Print or apply the repairs of findings outside the baseline, and report on what remains."""
    digests = {file: fingerprint(file) for file in files}
    reports = dict(zip(files, check(files), strict=True))
    findings: dict[str, list[Result]] = {}
    for event in policy.weigh(contents(reports.values())):
        if not isinstance(event, Step) or not event.result.edits:
            continue
        is_asked_for = arguments.interactive and arguments.suspects and event.result.is_suspect
        if event.needs_attention or is_asked_for:
            findings.setdefault(event.result.path, []).append(event.result)
    changed, any_doubtful = [], False
    review = Review(console, sum(map(len, findings.values())))
    for path, results in findings.items():
        try:
            if arguments.interactive:
                certain = review.accepted(path, digests[path], results)
            else:
                certain = fixes.certain(results)
            doubtful = [result for result in results if result not in certain]
            any_doubtful |= bool(doubtful)
            if arguments.diff:
                _show(path, digests[path], certain, doubtful, console)
            elif certain:
                changes = fixes.fix(path, digests[path], certain)
                changed.append(path)
                for result, change in zip(certain, changes, strict=True):
                    console.say(f"{place(result)}: fixed: {change}")
        except BrokenPipeError:  # the patch's reader has gone, which is no fault of this file
            raise
        except (Refusal, OSError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            problem = Problem(path, 1, f"not repaired: {reason}", fatal=True)
            reports[path] = Report(reports[path].results, (*reports[path].problems, problem))
    reports.update(zip(changed, check(changed), strict=True))
    if arguments.fix and any_doubtful and not arguments.interactive:
        console.say("some repairs are not certain, so --fix leaves them; add --interactive to review them")
    return reports.values()


def _show(
    path: str, digest: str | None, certain: list[Result], doubtful: list[Result], console: Console
) -> None:
    """All that --fix would do, and the doubtful repairs that do not collide with it."""
    shown = fixes.compatible(certain + doubtful)
    for line in fixes.patch(path, digest, shown):
        console.write(printable(line.replace("\r\n", "\n")) if console.is_terminal else line)
    for result in shown[len(certain) :]:
        console.say(f"{place(result)}: review this repair; it is not certain, so --fix leaves it")
