"""The command: `python -m benchmarks.accuracy errata|judged|sample FOLDER`.

errata  FOLDER/errata.jsonl names each mistake's file and line before and after its fix
judged  FOLDER/judged.jsonl says of findings, as {page, line, real}, whether they are real
sample  an even sample of the lines of FOLDER/AUTHOR/PAGE

Only the formulas near those lines are checked. `--save` keeps a snapshot of their verdicts, and
`--against` lists the verdicts that differ from one.
"""

from __future__ import annotations

import argparse
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from benchmarks.accuracy.stretches import audit_stretches
from benchmarks.measuring import table
from verify.core.results import CONFIRMED, FINDINGS, SUSPECT, Result, Verdict
from verify.documents.loading import find_documents
from verify.engine.workers import allow_fork

Scores = defaultdict[str, Counter[str]]

_CONTINUED_ROW = re.compile(r'\s*"?\s*(&\s*=|=\s*&|\\amp\s*=)')
_VERSIONS = (("before", "line"), ("after", "line_after"))
_SAMPLED_LINES = 60  # in one stretch
_LONGEST_STEP = 12  # lines; a longer step points at nothing in particular


def _cases(file: Path, only: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in file.read_text("utf-8").splitlines() if re.search(only, line)]


def _near(results: Iterable[Result], line: int) -> list[Result]:
    return [r for r in results if r.line - 1 <= line <= min(r.end_line, r.line + _LONGEST_STEP) + 1]


def _has_finding(results: Iterable[Result]) -> bool:
    return any(result.verdict in FINDINGS for result in results)


def _has_suspect(results: Iterable[Result]) -> bool:
    return any(result.verdict in FINDINGS or (result.confidence or 0) >= SUSPECT for result in results)


def errata(arguments: argparse.Namespace, scores: Scores) -> Iterator[Result]:
    cases = _cases(arguments.folder / "errata.jsonl", arguments.only)
    places = [(case[file], case[line]) for case in cases for file, line in _VERSIONS]
    found = audit_stretches([(arguments.folder / f, n - 1, n + 1) for f, n in places], arguments.jobs)
    for case in cases:
        old, new = (_near(next(found), case[line]) for _, line in _VERSIONS)
        yield from (*old, *new)
        if not case["clean_after"]:
            new = []
        caught = _has_finding(old) and not _has_finding(new)
        on_line = {result.verdict for result in old if result.line == case["line"]}
        outcome = {
            "caught": caught,
            "with suspects": caught or (_has_suspect(old) and not _has_suspect(new)),
            "confirmed": bool(on_line) and on_line <= CONFIRMED,
            "flagged once fixed": _has_finding(new),
        }
        scores[case[arguments.by or "repo"]].update({"errata": 1, **{k: int(v) for k, v in outcome.items()}})
        said = ", ".join(name for name, holds in outcome.items() if holds) or "missed"
        print(f"{said}: {case['before']}:{case['line']} [{' '.join(sorted(on_line))}] {case.get('what', '')}")


def judged(arguments: argparse.Namespace, scores: Scores) -> Iterator[Result]:
    cases = _cases(arguments.folder / "judged.jsonl", arguments.only)
    stretches = [(arguments.folder / case["page"], case["line"] - 1, case["line"] + 1) for case in cases]
    for case, results in zip(cases, audit_stretches(stretches, arguments.jobs), strict=True):
        yield from (near := _near(results, case["line"]))
        flagged, real = _has_finding(near), case["real"]
        counts = {"mistakes": real, "found": real and flagged, "false alarms": flagged and not real}
        scores[Path(case["page"]).parts[0]].update({name: int(count) for name, count in counts.items()})
        if flagged != real:
            print(f"{'missed' if real else 'false alarm'}: {case['page']}:{case['line']} {case['why']}")


def sample(arguments: argparse.Namespace, scores: Scores) -> Iterator[Result]:
    pages = [
        Path(page) for page in find_documents([str(arguments.folder)]) if re.search(arguments.only, page)
    ]
    lines = {page: page.read_text("utf-8").split("\n") for page in sorted(pages)}
    stretches = [
        (page, first, first + _SAMPLED_LINES - 1)
        for page in lines
        for first in range(1, len(lines[page]) + 1, _SAMPLED_LINES)
    ][arguments.offset :: arguments.every]
    for (page, first, last), found in zip(stretches, audit_stretches(stretches, arguments.jobs), strict=True):
        yield from (results := [result for result in found if first <= result.line <= last])
        rows = {
            n for n, line in enumerate(lines[page][first - 1 : last], first) if _CONTINUED_ROW.match(line)
        }
        confirmed = {result.line for result in results if result.verdict in CONFIRMED}
        findings = [result for result in results if result.verdict in FINDINGS]
        counts = {
            "steps": len(results),
            "rows": len(rows),
            "rows confirmed": len(rows & confirmed),
            "unread": sum(result.verdict is Verdict.UNREAD for result in results),
            "findings": len(findings),
            "suspects": sum(_has_suspect([result]) for result in results) - len(findings),
            "crashes": sum("internal error" in result.method for result in results),
        }
        scores[page.parent.name].update(counts)
        for finding in findings:
            print(str(finding)[:400])


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.accuracy", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("measure", choices=list(_MEASURES))
    add("folder", type=Path)
    add("--only", default="", metavar="REGEX", help="the cases whose JSON line, or path, matches")
    add(
        "--by", metavar="FIELD", help="a table by author, or by this field of the errata", nargs="?", const=""
    )
    add("--every", type=int, default=20, metavar="N", help="sample one stretch in N (default: 20)")
    add("--offset", type=int, default=0, metavar="K", help="start at this stretch, for another sample")
    add("--jobs", type=int, default=1, metavar="N")
    add("--save", type=Path, metavar="FILE")
    add("--against", type=Path, metavar="FILE")
    return parser.parse_args()


_MEASURES = {"errata": errata, "judged": judged, "sample": sample}


def main() -> None:
    arguments = _arguments()
    allow_fork()
    scores: Scores = defaultdict(Counter)
    results = list(_MEASURES[arguments.measure](arguments, scores))
    snapshot = {f"{r.path}:{r.line} {r.statement}": [r.verdict, r.method] for r in results}
    if arguments.against:
        earlier = json.loads(arguments.against.read_text("utf-8"))
        for step in dict.fromkeys([*earlier, *snapshot]):
            (old, _), (new, method) = (each.get(step, ("absent", "")) for each in (earlier, snapshot))
            if old != new:
                print(f"{old} -> {new}: {step[:300]} ({method})")
    if arguments.save:
        arguments.save.write_text(json.dumps(snapshot, indent=0), "utf-8")
    total: Counter[str] = Counter()
    for counts in scores.values():
        total.update(counts)
    if arguments.by is not None:
        rows = [(key, *[scores[key][name] for name in total]) for key in sorted(scores)]
        table(arguments.measure, (arguments.by or "author", *total), rows)
    print(", ".join(f"{name} {count}" for name, count in total.items()))


main()
