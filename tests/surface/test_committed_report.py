import re


def verdicts(report):
    """The headings, and each step's verdict. Lines and methods may drift without making a report stale."""
    return re.findall(r"(?m)^(#+ .*)|^\| \d* \| .* \| ([a-z]+) \| ", report)


def test_the_committed_report_is_current(cli, request, monkeypatch):
    monkeypatch.chdir(request.config.rootpath)
    outcome = cli("run", "--format", "markdown")
    assert outcome.code == 0, outcome.err
    committed = (request.config.rootpath / "reports" / "report.md").read_text("utf-8")
    assert any(verdict == "refuted" for _, verdict in verdicts(committed))
    assert verdicts(outcome.out) == verdicts(committed), "run `make report`, and commit the result"
