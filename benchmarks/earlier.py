"""This checkout beside an earlier one: `verify audit` on the pages that both read, and start-up."""

from __future__ import annotations

import compileall
import json
import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from tempfile import mkdtemp

from benchmarks.measuring import ROOT, VERIFY, Goal, Unavailable, duration, measure, table
from verify.core.results import CONFIRMED, FINDINGS, Verdict

GAIN = 3  # the goal against the first release
TURNS = 4  # in which the two take the pages, so that a change of load falls on both alike
STARTS = 5

_AUDIT = (*VERIFY, "audit", "--no-cache", "--jobs", 1, "--format", "json")
_FORMULA = "(a+b)^2 = a^2+2ab+b^2"


def _compiled_copy(checkout: Path, scratch: Path) -> Path:
    """A folder with the checkout's package and its bytecode. The checkout itself is left as it is."""
    if not (checkout / "verify/__main__.py").is_file():
        raise Unavailable(f"{checkout} is not a checkout of verify")
    folder = scratch / "earlier"
    shutil.copytree(checkout / "verify", folder / "verify")
    compileall.compile_dir(folder, quiet=1)
    return folder


def _reads(root: Path, ending: str, scratch: Path) -> bool:
    """Whether the package in `root` takes a file with this ending, in a folder, for a document."""
    folder = Path(mkdtemp(dir=scratch))
    (folder / f"page{ending}").write_text('{"cells": [], "nbformat": 4}', "utf-8")
    try:
        measure([*VERIFY, "audit", "--no-cache", folder], scratch, root=root)
    except Unavailable as error:
        return "no document to check" not in str(error)
    return True


def _audits(roots: dict[str, Path], pages: Sequence[Path], scratch: Path) -> float:
    """Print what each package makes of the pages, and return the ratio of their CPU times."""
    seconds = dict.fromkeys(roots, 0.0)
    verdicts = {name: Counter[str]() for name in roots}
    for turn in range(min(TURNS, len(pages))):
        for name, root in roots.items():
            cost = measure([*_AUDIT, *pages[turn::TURNS]], scratch, root=root)
            seconds[name] += cost.cpu
            verdicts[name].update(each["verdict"] for each in json.loads("\n".join(cost.lines()))["results"])
    groups = (list(Verdict), CONFIRMED, FINDINGS, [Verdict.UNREAD])
    rows = [
        (name, duration(seconds[name]), *[sum(counts[each] for each in group) for group in groups])
        for name, counts in verdicts.items()
    ]
    megabytes = sum(page.stat().st_size for page in pages) / 1e6
    header = ("Checkout", "CPU", "Steps", "Confirmed", "Findings", "Unread")
    table(f"The {len(pages)} pages that both read, {megabytes:.2f} MB", header, rows)
    return seconds["earlier"] / seconds["this"]


def _starts(roots: dict[str, Path], scratch: Path) -> None:
    page = scratch / "first.md"
    page.write_text(f"Expanding the square gives\n$${_FORMULA}$$\n", "utf-8")
    rows = []
    for command, subject in (("check", _FORMULA), ("audit", page)):
        words = (*VERIFY, command, subject, "--no-cache")
        turns = [[measure(words, scratch, root=root).cpu for root in roots.values()] for _ in range(STARTS)]
        rows.append((f"`verify {command}`", *[duration(min(times)) for times in zip(*turns, strict=True)]))
    table("From start-up to a first verdict, in CPU time", ("Command", *roots), rows)


def compare(checkout: Path, pages: Sequence[Path], scratch: Path) -> list[Goal]:
    roots = {"earlier": _compiled_copy(checkout, scratch), "this": ROOT}
    read = {each for each in {page.suffix for page in pages} if _reads(roots["earlier"], each, scratch)}
    if not read:
        raise Unavailable(f"{checkout} reads none of these documents")
    _starts(roots, scratch)
    ratio = _audits(roots, [page for page in pages if page.suffix in read], scratch)
    return [Goal("audit: the earlier checkout's CPU time over ours", ratio, GAIN)]
