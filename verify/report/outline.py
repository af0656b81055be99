"""The order in which the reports for people present their steps."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from verify.core.results import Verdict
from verify.report.events import Event, Step, Tally, plural

Outline = dict[str, list[tuple[str | None, list[Step]]]]  # for each file, titles with their steps

_HEADINGS = {Verdict.REFUTED: "Errors", Verdict.SLIP: "Slips", Verdict.CONDITIONAL: "Missing hypotheses"}
_OTHER, _KNOWN = "Other failures", "In the baseline"
_SINGULARS = {
    "Errors": "error",
    "Slips": "slip",
    "Missing hypotheses": "missing hypothesis",
    _OTHER: "other failure",
}


def outcome(steps: Sequence[Step], tally: Tally) -> str:
    """The report in a few words."""
    found = Counter(_HEADINGS.get(step.result.verdict, _OTHER) for step in steps if step.needs_attention)
    parts = [
        f"{found[heading]} {singular if found[heading] == 1 else heading.lower()}"
        for heading, singular in _SINGULARS.items()
        if found[heading]
    ]
    if tally.errors:
        parts.append(f"{plural(tally.errors, 'input')} not checked")
    if not parts:
        return (
            "Nothing to check" if not steps else "No new error found" if tally.baselined else "No error found"
        )
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def by_concern(steps: Sequence[Step]) -> dict[str, list[Step]]:
    """What an author should look at, under headings, worst first and then in the order of the notes."""
    sections: dict[str, list[Step]] = {heading: [] for heading in (*_SINGULARS, _KNOWN)}
    for step in sorted(steps, key=lambda step: [(s.document, s.line) for s in step.result.sources[:1]]):
        if step.needs_attention:
            sections[_HEADINGS.get(step.result.verdict, _OTHER)].append(step)
        elif step.baselined:
            sections[_KNOWN].append(step)
    return {heading: members for heading, members in sections.items() if members}


def by_origin(steps: Sequence[Step]) -> Outline:
    """Every step by file, and within a file under the title of its derivation."""
    files: Outline = {}
    for (path, derivation), group in groupby(steps, lambda step: (step.result.path, step.result.derivation)):
        members = list(group)
        files.setdefault(path, []).append((members[0].result.title or derivation, members))
    return files


def by_note(steps: Sequence[Step]) -> Outline:
    """Like `by_origin`, but a derivation that cites a note stands under that note, in the order of its lines.

    It stands once, under the first note that it cites. What cites nothing follows, by file.
    """
    cited = []
    uncited: Outline = {}
    for path, groups in by_origin(steps).items():
        for title, members in groups:
            if sources := [source for step in members for source in step.result.sources]:
                document = sources[0].document
                line = min(source.line for source in sources if source.document == document)
                cited.append((document, line, title, members))
            else:
                uncited.setdefault(path, []).append((title, members))
    notes: Outline = {}
    for document, _, title, members in sorted(cited, key=lambda entry: entry[:2]):
        notes.setdefault(document, []).append((title, members))
    return notes | uncited


def in_order_of_notes(events: Iterable[Event]) -> list[Event]:
    """The problems, then the steps in the order of `by_note`."""
    everything = list(events)
    outline = by_note([event for event in everything if isinstance(event, Step)])
    steps = [step for groups in outline.values() for _, members in groups for step in members]
    return [*(event for event in everything if not isinstance(event, Step)), *steps]
