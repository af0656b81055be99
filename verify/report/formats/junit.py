"""JUnit XML: a suite for each file, and a case for each step."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from verify.core.results import CONFIRMED, Problem
from verify.report import wording
from verify.report.events import Event, Step, View

_COUNTS = {"tests": "testcase", "failures": "failure", "errors": "error"}


def render(events: Iterable[Event], view: View) -> Iterator[str]:
    root = Element("testsuites", name=f"verify {view.command}")
    suites: dict[str, Element] = {}
    for event in events:
        path = wording.one_line(event.path if isinstance(event, Problem) else event.result.path) or "verify"
        if path not in suites:
            suites[path] = SubElement(root, "testsuite", name=path)
        case = SubElement(suites[path], "testcase", classname=path)
        if isinstance(event, Problem):
            _fill_with_problem(case, event)
        else:
            _fill_with_step(case, event, view)
    for element in (root, *root):
        # Only a suite may count what was skipped.
        for attribute, tag in (_COUNTS if element is root else _COUNTS | {"skipped": "skipped"}).items():
            element.set(attribute, str(sum(1 for _ in element.iter(tag))))
    indent(root)
    yield f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _fill_with_problem(case: Element, problem: Problem) -> None:
    case.set("name", f"input at {problem.line}:{problem.column}")
    SubElement(case, "error" if problem.fatal else "skipped", message=wording.problem_line(problem))


def _fill_with_step(case: Element, step: Step, view: View) -> None:
    result = step.result
    case.set("name", wording.one_line(str(result.id)))
    summary = wording.one_line(f"{result.verdict}: {wording.headline(result)}")
    if step.fails:
        failure = SubElement(case, "failure", type=result.verdict, message=summary)
        failure.text = f"{wording.one_line(wording.place(result))}\n{wording.message(result)}".strip()
    elif step.baselined:
        SubElement(case, "skipped", message=f"in the baseline; {summary}")
    elif result.verdict not in CONFIRMED and not (view.command == "run" and result.as_declared):
        SubElement(case, "skipped", message=summary)
