"""Audits only the formulas near given lines, in the context of their whole document."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from verify.core.claims import Settings
from verify.core.results import Result
from verify.decide.page import Placed
from verify.documents.loading import read_document
from verify.documents.parts import Options, Part, check_part
from verify.documents.results import in_order
from verify.engine.limits import Abandoned
from verify.engine.workers import run_tasks

Stretch = tuple[Path, int, int]  # a file, and its first and last line

_OPTIONS = Options(Settings(jobs=1), (), "i", "e")


def placed_in(stretch: Stretch) -> list[Placed]:
    path, first, last = stretch
    document = read_document(str(path))
    formulas, locate = document.formulas, document.source.locate
    near = [
        number
        for number, formula in enumerate(formulas)
        if locate(formula.start).line <= last and first <= locate(formula.end).line
    ]
    if not near:
        return []
    start = near[0]
    # A chain is checked by the part that holds its opening.
    while start and any(statement.continues for statement in formulas[start].statements):
        start -= 1
    shares = [(number + 0.5) / len(formulas) for number in (start, near[-1] + 1)]
    return check_part(Part(str(path), None, *shares, _OPTIONS)).results


def check_stretch(stretch: Stretch) -> list[Result]:
    return list(in_order(placed_in(stretch)))


def audit_stretches(stretches: Sequence[Stretch], jobs: int) -> Iterator[list[Result]]:
    answers = run_tasks(check_stretch, stretches, Settings(jobs=jobs))
    for stretch, answer in zip(stretches, answers, strict=True):
        if isinstance(answer, Abandoned):
            print(f"crash: {stretch[0]}:{stretch[1]} {answer}")
        yield [] if isinstance(answer, Abandoned) else answer
