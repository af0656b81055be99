"""The doubts of a folder of pages as rows of features, and the labels that they get."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.accuracy.stretches import Stretch, placed_in
from verify.core.claims import Settings
from verify.decide import model
from verify.decide.page import weigh
from verify.documents.loading import find_documents, read_document
from verify.engine.limits import Abandoned
from verify.engine.workers import run_tasks

Row = dict[str, Any]

MARGIN = 1.0  # log-odds below the usual floor that are dumped too, since a refit may raise them
WHOLE = 10**9  # lines
PRESUMED = 0.5  # the weight of a weak doubt that nobody has judged; nearly all of them are false

_FLOOR = model.FLOOR


@dataclass(frozen=True, slots=True)
class Example:
    row: Row
    real: bool
    weight: float


def read_lines(file: Path) -> list[Row]:
    return [json.loads(line) for line in file.read_text("utf-8").splitlines() if line.strip()]


def _doubts(stretch: Stretch) -> Row:
    model.FLOOR = _FLOOR - MARGIN
    locate = read_document(str(stretch[0])).source.locate
    steps, doubts = weigh(placed_in(stretch))
    rows = [
        {
            "line": doubt.placed.result.line,
            "lines": [locate(doubt.placed.start).line, locate(max(doubt.placed.end - 1, 0)).line],
            "mechanism": doubt.evidence.mechanism.name,
            "terms": list(doubt.evidence.terms()),
            "rivals": doubt.rivals,
            "confidence": model.confidence(doubt.evidence),
            "statement": doubt.placed.result.statement,
            "hint": doubt.placed.result.hint or doubt.placed.result.why or doubt.placed.result.method,
            "witnesses": doubt.evidence.witnesses,
        }
        for doubt in doubts
    ]
    crashes = [f"{s.result.line}: {s.result.method}" for s in steps if "internal error" in s.result.method]
    return {"steps": len(steps), "doubts": rows, "crashes": crashes}


def dump(folder: Path, jobs: int) -> Iterator[Row]:
    """A record for each page, with its doubts. Of errata, only the lines around each one are checked."""
    if (folder / "errata.jsonl").exists():
        cases = read_lines(folder / "errata.jsonl")
        places = [(case, file, case[line]) for case in cases for file, line in _VERSIONS]
        stretches = [(folder / case[file], line - 4, line + 4) for case, file, line in places]
        authors = [
            case.get("repo", "").partition("/")[0] or case["id"].split("-")[0] for case, _, _ in places
        ]
    else:
        stretches = [(Path(page), 1, WHOLE) for page in find_documents([str(folder)])]
        authors = [page.relative_to(folder).parts[0].partition("--")[0] for page, _, _ in stretches]
    answers = run_tasks(_doubts, stretches, Settings(jobs=jobs))
    for (page, _, _), author, answer in zip(stretches, authors, answers, strict=True):
        found = (
            {"steps": 0, "doubts": [], "crashes": [str(answer)]} if isinstance(answer, Abandoned) else answer
        )
        yield {"folder": str(folder), "page": page.relative_to(folder).as_posix(), "author": author, **found}


_VERSIONS = (("before", "line"), ("after", "line_after"))


def _is_on(row: Row, line: int) -> bool:
    first, last = row["lines"]
    return abs(row["line"] - line) <= 1 if last - first > 12 else first <= line <= last


def label(pages: list[Row], more: Iterable[Row]) -> None:
    """Set `real` of each doubt: True, False, or None where no label says. `more` adds to `judged.jsonl`."""
    folder = Path(pages[0]["folder"])
    if (folder / "errata.jsonl").exists():
        _label_errata({page["page"]: page for page in pages}, read_lines(folder / "errata.jsonl"))
        return
    labels = defaultdict(list)
    for each in (*read_lines(folder / "judged.jsonl"), *more):
        labels[each["page"]].append(each)
    for page in pages:
        for row in page["doubts"]:
            own = [
                each
                for each in labels[page["page"]]
                if each.get("mechanism", row["mechanism"]) == row["mechanism"]
            ]
            near = [each for each in own if each["line"] == row["line"] or _is_on(row, each["line"])]
            # Of two labels for one line, the later counts.
            nearest = min(reversed(near), key=lambda each: abs(each["line"] - row["line"]), default=None)
            is_clean = any(
                each["line"] == 0 for each in own
            )  # line 0 says that all else on the page is right
            row["real"] = nearest["real"] if nearest else False if is_clean else None
            row["presumed"] = row["real"] is None and row["confidence"] < 0.25
        page["mistakes"] = sorted({each["line"] for each in labels[page["page"]] if each["real"]})


def _label_errata(pages: dict[str, Row], cases: list[Row]) -> None:
    """A doubt on the line of an erratum is real if the fix removes it, and false if the fixed line has it."""
    for page in pages.values():
        page["mistakes"] = []
        for row in page["doubts"]:
            row["real"], row["presumed"] = None, False
    for case in cases:
        old, new = ([r for r in pages[case[f]]["doubts"] if _is_on(r, case[n])] for f, n in _VERSIONS)
        pages[case["before"]]["mistakes"].append(case["line"])
        for row in old:
            if all(other["mechanism"] != row["mechanism"] for other in new):
                row["real"] = True
        for row in new:
            row["real"] = False if case["clean_after"] else None


def examples(pages: list[Row], weight: float) -> Iterator[Example]:
    """The labelled doubts. Those that one page raises again and again count for less each."""
    for page in pages:
        for row in page["doubts"]:
            row["author"] = page["author"]
            if row["real"] is not None or row["presumed"]:
                alike = sum(
                    r["mechanism"] == row["mechanism"] and r["real"] == row["real"] for r in page["doubts"]
                )
                share = min(1, 2 / alike**0.5) * (PRESUMED if row["presumed"] else 1)
                yield Example(row, bool(row["real"]), weight * share)
