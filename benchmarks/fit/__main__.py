"""The command: `python -m benchmarks.fit dump FOLDER ROWS`, then `python -m benchmarks.fit fit ROWS...`.

dump  audits FOLDER/AUTHOR/PAGE once, and writes the features of every doubt. FOLDER/judged.jsonl labels
      them, as {page, line, real}; line 0 says that the rest of a page is right. A folder with an
      errata.jsonl is labelled by that, as for `benchmarks.accuracy`.
fit   fits the weights in seconds. Each figure is for authors that were left out of the fit.
      ROWS:0.3 counts a file for less, as planted typos should.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from benchmarks.fit import regression
from benchmarks.fit.rows import Row, dump, examples, label, read_lines
from benchmarks.measuring import table
from verify.core.results import SUSPECT
from verify.decide.model import THRESHOLD, WEIGHTS
from verify.engine.workers import allow_fork

_BINS = (0, 0.1, SUSPECT, 0.5, THRESHOLD, 0.9, 1.01)


def _reported(page: Row) -> Iterator[Row]:
    """The doubts that no likelier one overlaps."""
    doubts, taken = page["doubts"], set[int]()
    for at in sorted(range(len(doubts)), key=lambda at: -doubts[at]["chance"]):
        if taken.isdisjoint(doubts[at]["rivals"]):
            taken.add(at)
            yield doubts[at]


def _figures(pages: list[Row]) -> tuple[object, ...]:
    rows = [row for page in pages for row in _reported(page)]
    findings = [row["real"] for row in rows if row["chance"] >= THRESHOLD]
    suspects = sum(SUSPECT <= row["chance"] < THRESHOLD for row in rows)
    best = [
        max((row["chance"] for row in page["doubts"] if row["real"] and _is_near(row, line)), default=0)
        for page in pages
        for line in page["mistakes"]
    ]
    found = [sum(chance >= least for chance in best) for least in (THRESHOLD, SUSPECT)]
    rate = f"{1000 * suspects / max(1, sum(page['steps'] for page in pages)):.1f}"
    return *[findings.count(kind) for kind in (True, False, None)], len(best), *found, rate


def _is_near(row: Row, line: int) -> bool:
    return row["lines"][0] - 1 <= line <= row["lines"][1] + 1


def _report(sets: dict[str, list[Row]]) -> None:
    heads = ("real", "false", "not judged", "mistakes", "found", "with suspects", "suspects in 1000 steps")
    table("Findings", ("rows", *heads), [(name, *_figures(pages)) for name, pages in sets.items()])
    name, pages = next(iter(sets.items()))
    rows = [row for page in pages for row in _reported(page) if row["real"] is not None or row["presumed"]]
    bins = [(low, [row for row in rows if low <= row["chance"] < high]) for low, high in pairwise(_BINS)]
    lines = [
        (
            low,
            len(own),
            *[f"{sum(row[key] or 0 for row in own) / len(own):.2f}" for key in ("chance", "real")],
        )
        for low, own in bins
        if own
    ]
    table(f"Calibration on {name}", ("from", "doubts", "mean confidence", "share real"), lines)
    found = [(row["mechanism"], row["real"]) for row in rows if row["chance"] >= THRESHOLD]
    lines = [(each, found.count((each, True)), found.count((each, False))) for each in sorted(dict(found))]
    table(f"Findings on {name}", ("mechanism", "real", "false"), lines)


def _fit(arguments: argparse.Namespace) -> None:
    more = [each for file in arguments.labels for each in read_lines(file)]
    sets, known = {}, []
    for word in arguments.rows:
        file, _, weight = word.partition(":")
        sets[Path(file).stem] = pages = read_lines(Path(file))
        label(pages, more)
        known += examples(pages, float(weight or 1))
    folds = regression.leaving_out_authors(known)
    for page in (page for pages in sets.values() for page in pages):
        for row in page["doubts"]:
            row["chance"] = regression.chance(row, folds[regression.fold(page["author"])])
    _report(sets)
    if arguments.unjudged:
        for page in next(iter(sets.values())):
            for row in _reported(page):
                if row["real"] is None and max(row["chance"], row["confidence"]) >= SUSPECT:
                    print(
                        f"{row['chance']:.2f} {page['page']}:{row['line']} {row['mechanism']} {row['hint']}"
                    )
    if arguments.write:
        WEIGHTS.write_text(json.dumps(regression.fit(known), indent=1) + "\n", "utf-8")


def _dump(arguments: argparse.Namespace) -> None:
    allow_fork()
    with arguments.rows.open("w", encoding="utf-8", buffering=1) as stream:
        for page in dump(arguments.folder.resolve(), arguments.jobs):
            print(json.dumps(page), file=stream)
            for crash in page["crashes"]:
                print(f"crash: {page['page']}:{crash}")


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.fit", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    commands = parser.add_subparsers(required=True)
    dumping, fitting = commands.add_parser("dump"), commands.add_parser("fit")
    dumping.add_argument("folder", type=Path)
    dumping.add_argument("rows", type=Path)
    dumping.add_argument("--jobs", type=int, default=1, metavar="N")
    dumping.set_defaults(run=_dump)
    fitting.add_argument("rows", nargs="+", help="calibration is reported on the first")
    fitting.add_argument("--labels", nargs="*", type=Path, default=[], help="more files like judged.jsonl")
    fitting.add_argument("--unjudged", action="store_true", help="list the suspects that have no label")
    fitting.add_argument("--write", action="store_true", help="replace the weights that ship")
    fitting.set_defaults(run=_fit)
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
