"""`verify run` beside plain SymPy, on the same steps."""

from __future__ import annotations

import json
import sys
from pathlib import Path

from benchmarks.measuring import ROOT, VERIFY, Goal, duration, measure, memory_goal, table
from benchmarks.peers import ADAPTERS


def compare(scratch: Path, folder: Path = ROOT / "derivations") -> list[Goal]:
    ours = measure([*VERIFY, "run", folder, "--jobs", 1, "--no-cache", "--format", "json"], scratch)
    verdicts = [result["verdict"] for result in json.loads(ours.output.read_text("utf-8"))["results"]]
    theirs = measure([sys.executable, ADAPTERS / "with_plain_simplify.py", folder], scratch)
    answers = [json.loads(line) for line in theirs.lines()]
    spent, proved = (
        sum(answer["seconds"] for answer in answers),
        sum(bool(answer["holds"]) for answer in answers),
    )
    tried = verdicts.count("proved") + verdicts.count("tested")
    rows = [
        (
            "`verify run`, whole process",
            tried,
            verdicts.count("proved"),
            duration(ours.cpu),
            round(ours.megabytes),
        ),
        ("`simplify((left - right).doit())`", len(answers), proved, duration(spent), round(theirs.megabytes)),
    ]
    table("The derivations", ("Checker", "Steps", "Proved", "CPU", "Peak MB"), rows)
    return [
        Goal("run: plain SymPy's time over ours", spent / ours.cpu, 10),
        Goal("run: steps proved beyond plain SymPy's", verdicts.count("proved") - proved, 1),
        memory_goal("run", [ours]),
    ]
