"""A report as the output of a Jupyter cell: typeset, and with no script."""

from __future__ import annotations

from verify.core.results import Report, Result
from verify.report.events import Step, gather
from verify.report.web.environment import TEMPLATES

_MAX_STEPS = 50  # of each kind, findings and the rest: a whole book belongs in the HTML report


def render(shown: Report | Result) -> str:
    report = shown if isinstance(shown, Report) else Report((shown,))
    steps, problems, tally = gather([*report.problems, *(Step(r, not r.as_declared) for r in report)])
    findings = [step for step in steps if step.needs_attention][:_MAX_STEPS]
    others = [step for step in steps if not step.needs_attention][:_MAX_STEPS]
    return TEMPLATES.get_template("notebook.html").render(
        findings=findings,
        others=others,
        left_out=len(steps) - len(findings) - len(others),
        problems=problems,
        tally=tally,
    )
