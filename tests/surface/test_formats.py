import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

import verify
from verify.report.formats import FORMATS

STORED = Path(__file__).parent / "stored"
HOSTILE = [
    "<script>alert(1)</script>",
    "]]><!--",
    "\n::error::forged",
    "##[error]forged",
    "\r\x1b[2J\x9b2J\x00\u202e\ud800",
    r"\href{javascript:alert(1)}{x}",
    "[link](javascript:alert(1)) | `<img src=x>",
]


def test_one_run_writes_several_formats(book, cli):
    outcome = cli("audit", "--format", "github", "--format", "json", "--output", "out/a", "--output", "out/b")
    assert outcome.code == 1
    assert json.loads((book / "out/a").read_text())["counts"] == {"proved": 3, "refuted": 1}
    assert (book / "out/b").read_text().startswith("::error")
    assert (outcome.out, outcome.err) == ("", "4 steps: 3 proved, 1 refuted\n")

    outcome = cli("audit", "-o", "out/r.html", "-o", "out/r.xml", "-o", "-")
    assert (book / "out/r.html").read_text("utf-8").startswith("<!doctype html>")
    assert ElementTree.parse(book / "out/r.xml").getroot().get("failures") == "1"
    assert outcome.out == cli("audit").out


def test_json_keeps_every_field_of_the_first_release(book, cli):
    stored = json.loads((STORED / "report-1.json").read_text())
    report = json.loads(cli("audit", "square.md", "absent.md", "--format", "json").out)

    def covers(now, then):
        if isinstance(then, dict):
            return all(name in now and covers(now[name], value) for name, value in then.items())
        if isinstance(then, list):
            return isinstance(now, list) and all(map(covers, now, then))
        return type(now) is type(then)

    assert report["schema"] == stored["schema"]
    assert len(report["results"]) == len(stored["results"])
    assert covers(report, stored)


def test_sarif(book, cli):
    (book / "square.md").rename(book / "平 方.md")
    log = json.loads(cli("audit", ".", "absent.md", "--format", "sarif").out)
    (run,) = log["runs"]
    (result,) = run["results"]
    assert log["version"] == "2.1.0"
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "refuted"
    assert result["level"] == "error"
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "%E5%B9%B3%20%E6%96%B9.md"},
        "region": {"startLine": 6, "startColumn": 18, "endLine": 6, "endColumn": 19},
    }
    assert run["invocations"][0]["executionSuccessful"] is False


def test_sarif_doubles_braces_so_that_they_are_not_placeholders(cli):
    log = json.loads(cli("check", r"\frac{1}{2} = 1", "--format", "sarif").out)
    assert r"\frac{{1}}{{2}}" in log["runs"][0]["results"][0]["message"]["text"]


def test_junit(book, cli):
    root = ElementTree.fromstring(cli("audit", ".", "absent.md", "--format", "junit").out)
    assert (root.get("tests"), root.get("failures"), root.get("errors")) == ("5", "1", "1")
    (failure,) = root.findall("testsuite[@name='square.md']/testcase/failure")
    assert failure.text.startswith("square.md:6:18\n")


def test_annotations_name_files_from_the_workspace(book, cli, monkeypatch):
    (book / "square.md").rename(book / "a,b:100%.md")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(book.parent))
    annotation, counts = cli("audit", "--format", "github").out.splitlines()
    assert annotation.startswith(
        f"::error title=verify (refuted),file={book.name}/a%2Cb%3A100%25.md,line=6,col=18::"
    )
    assert "%0Adid you mean `-`?%0A" in annotation
    assert counts == "4 steps: 3 proved, 1 refuted"


def test_markdown_opens_with_the_counts_and_what_to_fix(book, cli):
    report = cli("audit", "--format", "markdown").out
    parts = [
        "4 steps: 3 proved",
        "## Errors",
        "square.md:6",
        "Printed",
        "Corrected",
        "Counterexample",
        "## Every",
    ]
    positions = [report.index(part) for part in parts]
    assert positions == sorted(positions)


def test_a_markdown_report_is_not_charged_with_the_errors_that_it_lists(book, cli):
    cli("audit", "--output", "report.md")
    outcome = cli("audit", "report.md")
    assert (outcome.code, outcome.err) == (0, "")


def test_markdown_stays_within_what_github_typesets(book, cli):
    latex = r"\operatorname{erf}(0) + |x| < " + r"\frac{10}{20} + " * 20 + "|x|"
    (book / "batch.jsonl").write_text(f"{json.dumps({'latex': latex})}\n" * 60)
    report = cli("check", "--batch", "batch.jsonl", "--format", "markdown").out
    formulas = re.findall(r"\$`(.*?)`\$", report)
    assert 1900 < sum(1 + formula.count("{") for formula in formulas) <= 2000
    assert not re.search(r"operatorname|[|<]", "".join(formulas))
    assert len(re.findall("<td>(?:proved|tested)</td>", MarkdownIt().enable("table").render(report))) == 60


@pytest.fixture
def hostile(book, cli):
    """Each format's report on documents and a batch whose names and formulas try to be more than text."""
    page = (
        (book / "square.md").read_text().replace("+ b^2", "+ b^2 % " + " ".join(HOSTILE).replace("\n", " "))
    )
    (book / "::error::<script>\n\x1b.md").write_text(re.sub("[\0\r]", "", page), "utf-8", "ignore")
    lines = [{"id": text, "latex": latex} for text in HOSTILE for latex in (text, rf"1 = 2 \text{{{text}}}")]
    (book / "batch.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    return lambda name: [
        cli(*words, "--format", name).out for words in (["audit"], ["check", "--batch", "batch.jsonl"])
    ]


@pytest.mark.parametrize("name", FORMATS)
def test_a_documents_text_stays_text(hostile, name):
    for report in hostile(name):
        assert "script" in report
        assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]", report)
        assert not re.search(r"(?m)^\s*::(?!(?:error|warning) title=verify)|##\[", report)
        if name in {"json", "sarif"}:
            assert "](javascript" not in report or name == "json"
            json.loads(report)
        elif name == "junit":
            assert not list(ElementTree.fromstring(report).iter("script"))
        elif name in {"html", "markdown"}:
            page = MarkdownIt().enable("table").render(report) if name == "markdown" else report
            assert not re.search(r'<script>alert|<img|href="[^#d]|]]><!--|\$<code>[^<]*href', page)


def test_a_formula_too_deep_to_typeset_is_shown_as_source(cli):
    outcome = cli("check", "1 = " + r"\frac" * 20_000, "--format", "html")
    assert r"<code>1 = \frac\frac" in outcome.out


def test_jupyter_shows_typeset_results_without_scripts(book):
    proved = verify.check(r"\frac{x}{2} + \frac{x}{2} = x")._repr_html_()
    assert "<mfrac>" in proved
    assert ">proved<" in proved
    assert "needs: <math>" in verify.check(r"\sum_{k=1}^n 1 = n")._repr_html_()
    report = verify.audit("square.md")._repr_html_()
    assert re.search(r'<mo class="changed"[^>]*>−</mo>', report)
    assert "<script" not in report
