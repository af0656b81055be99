"""The doubts of a folder of pages as rows of features, and the labels that they get."""

from __future__ import annotations

import json
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.accuracy.stretches import Stretch, placed_in
from verify.core.claims import Settings
from verify.core.results import SUSPECT
from verify.decide import model
from verify.decide.page import weigh
from verify.documents.loading import find_documents, read_document
from verify.engine.limits import Abandoned
from verify.engine.workers import run_tasks

Row = dict[str, Any]

MARGIN = 1.5  # log-odds below the usual floor that are dumped too, since a refit may raise them
WHOLE = 10**9  # lines
PRESUMED = 0.5  # the weight of a weak doubt that nobody has judged; nearly all of them are false

_FLOOR = model.FLOOR
_VERSIONS = (("before", "line"), ("after", "line_after"))


@dataclass(frozen=True, slots=True)
class Example:
    row: Row
    real: bool
    weight: float
    is_picked: bool  # it is an erratum or made up, and so says nothing of how common mistakes are


def read_lines(file: Path) -> list[Row]:
    return [json.loads(line) for line in file.read_text("utf-8").splitlines() if line.strip()]


def _doubts(stretch: Stretch) -> Row:
    model.FLOOR = _FLOOR - MARGIN
    started = time.process_time()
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
    return {"steps": len(steps), "doubts": rows, "crashes": crashes, "seconds": time.process_time() - started}


def _stretches(folder: Path) -> dict[Stretch, str]:
    """What to check, each with its author. Of errata, that is only the lines around each one."""
    if not (folder / "errata.jsonl").exists():
        pages = map(Path, find_documents([str(folder)]))
        return {(page, 1, WHOLE): page.relative_to(folder).parts[0].partition("--")[0] for page in pages}
    return {
        (folder / case[file], case[line] - 4, case[line] + 4): (
            case.get("repo", "").partition("/")[0] or case["id"].split("-")[0]
        )
        for case in read_lines(folder / "errata.jsonl")
        for file, line in _VERSIONS
    }


def dump(folder: Path, store: Path, jobs: int) -> list[Row]:
    """A record for each page, with its doubts. Those in the file `store` are reused, and the rest added."""
    pages = read_lines(store) if store.exists() else []
    done = {folder / page["page"] for page in pages}
    wanted = {stretch: author for stretch, author in _stretches(folder).items() if stretch[0] not in done}
    answers = run_tasks(_doubts, list(wanted), Settings(jobs=jobs))
    with store.open("a", encoding="utf-8", buffering=1) as stream:
        for ((file, _, _), author), answer in zip(wanted.items(), answers, strict=True):
            if isinstance(answer, Abandoned):
                answer = {"steps": 0, "doubts": [], "crashes": [str(answer)]}
            name = file.relative_to(folder).as_posix()
            pages.append({"folder": str(folder), "page": name, "author": author, **answer})
            print(json.dumps(pages[-1]), file=stream)
    return pages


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
        own = labels[page["page"]]
        for row in page["doubts"]:
            nearest = _nearest(row, own)
            is_clean = any(each["line"] == 0 for each in own)
            row["real"] = nearest["real"] if nearest else False if is_clean else None
            row["presumed"] = row["real"] is None and row["confidence"] < SUSPECT
            # A weak doubt beside a mistake that a stronger one shows is there by chance, and teaches nothing.
            rivals = [page["doubts"][at]["confidence"] for at in row["rivals"]]
            is_by_chance = row["real"] and row["confidence"] < min(0.5, max(rivals, default=0))
            row["real"] = None if is_by_chance else row["real"]
        page["mistakes"] = sorted({each["line"] for each in own if each["real"]})


def _nearest(row: Row, labels: list[Row]) -> Row | None:
    """The label of a doubt. One that names its mechanism comes first, and of two for one line the later."""
    near = [
        each
        for each in reversed(labels)
        if each["line"] and (each["line"] == row["line"] or _is_on(row, each["line"]))
        if each.get("mechanism", row["mechanism"]) == row["mechanism"]
    ]
    return min(
        near, key=lambda each: (abs(each["line"] - row["line"]), "mechanism" not in each), default=None
    )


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
    is_picked = weight < 1 or (Path(pages[0]["folder"]) / "errata.jsonl").exists()
    for page in pages:
        for row in page["doubts"]:
            row["author"] = page["author"]
            if row["real"] is not None or row["presumed"]:
                alike = sum(
                    r["mechanism"] == row["mechanism"] and r["real"] == row["real"] for r in page["doubts"]
                )
                share = min(1, 2 / alike**0.5) * (PRESUMED if row["presumed"] else 1)
                yield Example(row, bool(row["real"]), weight * share, is_picked)
