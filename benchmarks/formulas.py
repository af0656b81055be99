"""`verify check` beside the peers, on the equations of case files."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean, median
from typing import Any

from benchmarks.measuring import VERIFY, Cost, Goal, duration, measure, memory_goal, quickest, table
from benchmarks.peers import ADAPTERS
from verify.documents.layout.chains import lay_out
from verify.latex.tokens import tokenize

CASES = Path(__file__).with_name("cases.jsonl")
Case = dict[str, Any]
Commands = Mapping[str, Sequence[object]]
_FIRST = {
    "id": "first",
    "latex": "(a+b)^2 = a^2+2ab+b^2",
    "left": "(a+b)^2",
    "right": "a^2+2ab+b^2",
    "assume": [],
}
_HEADER = ("Checker", "Right", "Wrong", "Proved", "Median", "Mean", "Whole process", "Peak MB")


def equations(file: Path) -> list[Case]:
    """The cases that are one equation, with their sides cut out, since the peers take nothing else."""
    found = []
    for line in filter(str.strip, file.read_text("utf-8").splitlines()):
        case = {"assume": [], **json.loads(line)}
        links = [link for statement in lay_out(tokenize(case["latex"])) for link in statement.links]
        if [link.op for link in links] == ["eq"]:
            found.append(
                {**case, "left": case["latex"][: links[0].start], "right": case["latex"][links[0].end :]}
            )
    return found


def _warm_up() -> list[Case]:
    """Our own equations with other numbers added to both sides, so that no answer can be remembered."""
    own = [case for case in equations(CASES) if case["truth"]]
    sides = [(f"{n}+{case['left']}", f"{n}+{case['right']}", case) for n in range(2, 7) for case in own]
    return [{**case, "left": left, "right": right, "latex": f"{left}={right}"} for left, right, case in sides]


def _lines(cases: Sequence[Case]) -> str:
    return "".join(json.dumps(case) + "\n" for case in cases)


def _seconds(cost: Cost, count: int) -> list[float]:
    return [json.loads(line)["seconds"] for line in cost.lines()[-count:]]


def _row(
    name: str, cases: Sequence[Case], cost: Cost, seconds: Sequence[float], whole: str
) -> tuple[object, ...]:
    answers = [json.loads(line) for line in cost.lines()[-len(cases) :]]
    judged = [(answer["holds"], case.get("truth")) for answer, case in zip(answers, cases, strict=True)]
    right = sum(holds is not None and holds == truth for holds, truth in judged)
    wrong = sum(None not in (holds, truth) and holds != truth for holds, truth in judged)
    confirmed = [answer["proved"] for answer in answers if answer["holds"] and "proved" in answer]
    proved = f"{fmean(confirmed):.0%}" if confirmed else ""
    return (
        name,
        right,
        wrong,
        proved,
        duration(median(seconds)),
        duration(fmean(seconds)),
        whole,
        round(cost.megabytes),
    )


def compare(file: Path, peers: Commands, scratch: Path, sample: int) -> tuple[list[Goal], Cost | None, int]:
    """The goals, with what Math-Verify spent and on how many equations, to set documents against."""
    cases = equations(file)
    given = _lines(cases)
    warm_up = _lines(_warm_up())
    costs: dict[str, Cost] = {}
    medians: dict[str, float] = {}

    def rows() -> Iterator[tuple[object, ...]]:
        for name, command in {"verify": (sys.executable, ADAPTERS / "with_verify.py"), **peers}.items():
            # No goal rests on SymPy, which is the slowest by far, so it takes an even sample.
            own = cases[:: -(-len(cases) // sample)] if name == "SymPy" else cases
            # Where warm medians are compared, other formulas come first, since Node compiles as it runs.
            is_warmed = name in ("verify", "Compute Engine")
            cost = costs[name] = measure(command, scratch, warm_up * is_warmed + _lines(own))
            seconds = _seconds(cost, len(own))
            medians[name] = median(seconds)
            note = f", {len(own)} of them" if own != cases else ", warm" * is_warmed
            yield _row(name + note, own, cost, seconds, "" if is_warmed else duration(cost.cpu))
        batch = measure(
            [*VERIFY, "check", "--batch", "-", "--jobs", 1, "--no-cache", "--format", "json"], scratch, given
        )
        costs["batch"] = batch
        yield (
            "`verify check --batch`",
            "",
            "",
            "",
            "",
            duration(batch.cpu / len(cases)),
            duration(batch.cpu),
            round(batch.megabytes),
        )

    table(f"The {len(cases)} equations of {file.name}", _HEADER, rows())
    goals = [memory_goal(file.name, [costs["verify"], costs["batch"]])]
    if "Math-Verify" in peers:
        goals.append(
            Goal(
                f"{file.name}: Math-Verify's time over ours",
                costs["Math-Verify"].cpu / costs["batch"].cpu,
                10,
            )
        )
    if "Compute Engine" in peers:
        ratio = medians["Compute Engine"] / medians["verify"]
        goals.append(Goal(f"{file.name}: Compute Engine's warm median over ours", ratio, 5))
    return goals, costs.get("Math-Verify"), len(cases)


def first_verdict(peers: Commands, scratch: Path) -> list[Goal]:
    ours = {
        "`verify check`": (*VERIFY, "check", _FIRST["latex"], "--no-cache"),
        "`verify.check()`": (sys.executable, ADAPTERS / "with_verify.py"),
    }
    costs = {
        name: quickest(command, scratch, _lines([_FIRST]), 5) for name, command in {**ours, **peers}.items()
    }
    rows = [
        (name, duration(cost.cpu), duration(cost.elapsed), round(cost.megabytes))
        for name, cost in costs.items()
    ]
    table("From start-up to a first verdict", ("Checker", "CPU", "Elapsed", "Peak MB"), rows)
    if "Math-Verify" not in peers:
        return []
    return [
        Goal(
            "first verdict: Math-Verify's time over ours",
            costs["Math-Verify"].cpu / costs["`verify check`"].cpu,
            4,
        )
    ]
