"""The command: `python -m benchmarks [PART…] [--cases FILE…] [--documents PATH…]`."""

from __future__ import annotations

import argparse
import compileall
import os
import platform
import sys
import tempfile
from pathlib import Path

from benchmarks import derivations, documents, earlier, editing, formulas, interfaces, peers, samples, scaling
from benchmarks.measuring import ROOT, Goal, Unavailable, table
from verify.documents.loading import find_documents

PARTS = ("formulas", "startup", "derivations", "documents", "earlier", "editing", "interfaces", "scaling")


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description="Times verify beside its peers. Exits with 1 if a goal is missed."
    )
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    add("--cases", nargs="+", type=Path, default=[formulas.CASES], metavar="FILE",
        help="JSON Lines of {id, latex, assume, truth}; documents are set against the last file")  # fmt: skip
    add("--documents", nargs="+", type=Path, default=[], metavar="PATH", help="default: a generated book")
    add("--every", type=int, default=1, metavar="N", help="take one of these documents in N")
    add("--offset", type=int, default=0, metavar="K", help="start at this document, for another sample")
    add("--earlier", type=Path, metavar="FOLDER", help="another checkout of verify, for the part `earlier`")
    add(
        "--peers",
        type=Path,
        metavar="FOLDER",
        help="keep the peers here between runs (default: a temporary folder)",
    )
    add("--no-peers", action="store_true", help="time verify alone, and install nothing")
    add(
        "--sample",
        type=int,
        default=60,
        metavar="N",
        help="formulas of each file that SymPy takes (default: 60)",
    )
    arguments = parser.parse_args()
    for part in arguments.parts:
        if part not in PARTS:
            parser.error(f"there is no part `{part}`; choose from {', '.join(PARTS)}")
    if "earlier" in arguments.parts and not arguments.earlier:
        parser.error("the part `earlier` needs --earlier FOLDER")
    if arguments.every < 1 or arguments.offset < 0:
        parser.error("--every must be at least 1, and --offset at least 0")
    for path in (*arguments.cases, *arguments.documents):
        if not path.exists():
            parser.error(f"{path} does not exist")
    return arguments


def _measure(arguments: argparse.Namespace, scratch: Path) -> list[Goal]:
    parts = arguments.parts or PARTS
    needs_peers = not arguments.no_peers and ("formulas" in parts or "startup" in parts)
    commands = peers.commands((arguments.peers or scratch).resolve()) if needs_peers else {}
    goals: list[Goal] = []
    peer, count = None, 0
    for file in arguments.cases if "formulas" in parts else ():
        found, peer, count = formulas.compare(file, commands, scratch, arguments.sample)
        goals += found
    if "startup" in parts:
        goals += formulas.first_verdict(commands, scratch)
    if "derivations" in parts:
        goals += derivations.compare(scratch)
    paths = [path.resolve() for path in arguments.documents]
    if not paths:
        paths = [samples.book(scratch / "book", files=100)]
        (paths[0] / "long.md").write_text(samples.chapter(3000), "utf-8")
    pages = sorted(map(Path, find_documents(list(map(str, paths)))))[arguments.offset :: arguments.every]
    if not pages:
        raise Unavailable("there is no document to time")
    if "documents" in parts:
        goals += documents.audit(pages, scratch, peer, count)
    if "earlier" in parts and arguments.earlier:
        goals += earlier.compare(arguments.earlier.resolve(), pages, scratch)
    if "editing" in parts:
        goals += editing.compare(documents.longest_of(pages), scratch)
    if "interfaces" in parts:
        goals += interfaces.compare(scratch)
    if "scaling" in parts:
        goals += scaling.tenfold(scratch)
    return goals


def main() -> int:
    arguments = _arguments()
    system = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"Python {platform.python_version()} on {system}")
    compileall.compile_dir(ROOT / "verify", quiet=1)  # as pip does for the peers
    try:
        with tempfile.TemporaryDirectory() as scratch:
            goals = _measure(arguments, Path(scratch))
    except Unavailable as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    rows = [
        (
            goal.name,
            f"{goal.value:.1f}",
            f"{'≤' if goal.at_most else '≥'} {goal.bound:g}",
            "yes" if goal.met else "**no**",
        )
        for goal in goals
    ]
    table("Goals", ("Measure", "Value", "Goal", "Met"), rows)
    return 0 if all(goal.met for goal in goals) else 1


sys.exit(main())
