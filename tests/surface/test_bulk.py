"""Texts that are in no file: `audit_text`, `audit --batch`, and the example for Dask."""

import itertools
import json
import runpy
import tracemalloc
from pathlib import Path

import pytest

import verify
from verify.core.claims import Settings
from verify.core.results import Problem
from verify.documents.options import Options
from verify.documents.texts import audit_batch
from verify.report.events import View
from verify.report.formats import json as json_report

EXAMPLE = Path(__file__).parent.parent.parent / "examples" / "audit_with_dask.py"


def write_batch(path, *entries):
    path.write_text("".join(f"{e if isinstance(e, str) else json.dumps(e)}\n" for e in entries))


def test_a_text_gets_the_results_of_a_file_that_holds_it(book):
    report = verify.audit_text((book / "square.md").read_text(), name="square.md")
    assert report.findings
    assert report == verify.audit("square.md")


@pytest.mark.parametrize("name", ["latex", "tex", ".TEX"])
def test_a_format_goes_by_its_name_or_ending(name):
    (result,) = verify.audit_text("% $1 = 2$\n\\[ x + x = 2x \\]", format=name)
    assert (result.verdict, result.line) == ("proved", 2)


def test_misuse_is_refused():
    with pytest.raises(ValueError, match="choose from markdown"):
        verify.audit_text("", "word")
    with pytest.raises(TypeError, match="not bytes"):
        verify.audit_text(b"")
    assert "limit" in verify.audit_text("x" * 10_000_001).problems[0].message


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_batch_names_each_result_by_its_id(book, cli, jobs):
    square = (book / "square.md").read_text()
    lines = {"id": "wrong", "text": square}, "", {"id": 7, "text": r"\[1+1=2\]", "format": "latex"}
    write_batch(book / "b.jsonl", *lines, {"text": "$2 + 2 = 4$ \ud800"})
    outcome = cli("audit", "--batch", "b.jsonl", "--format", "json", "--jobs", jobs)
    found = [(result["path"], result["verdict"]) for result in outcome.results]
    assert found == [("wrong", "proved"), ("wrong", "refuted"), ("7", "proved"), ("b.jsonl:4", "proved")]
    assert outcome.code == 1


def test_a_bad_line_is_an_error_and_the_rest_are_checked(book, cli):
    bad = "{", {"text": 1}, {"text": "", "format": "word"}, {"id": [], "text": ""}, "[{"
    write_batch(book / "b.jsonl", *bad, {"text": "$1 + 1 = 2$"})
    outcome = cli("audit", "--batch", "b.jsonl", "--format", "json")
    assert [problem["line"] for problem in json.loads(outcome.out)["problems"]] == [1, 2, 3, 4, 5]
    assert "array" in outcome.err
    assert (len(outcome.results), outcome.code) == (1, 2)


@pytest.mark.parametrize("words", [["square.md"], ["--fix"]])
def test_a_batch_goes_with_neither_paths_nor_repairs(book, cli, words):
    write_batch(book / "b.jsonl")
    assert cli("audit", "--batch", "b.jsonl").code == 0
    assert cli("audit", "--batch", "b.jsonl", *words).code == 2


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_endless_batch_streams(jobs):
    counter = itertools.count()
    lines = (json.dumps({"id": number, "text": "$1 + 1 = 2$"}) for number in counter)
    reports = audit_batch(lines, "-", Options(Settings(jobs=jobs)))
    assert [next(reports).results[0].path for _ in range(3)] == ["0", "1", "2"]
    reports.close()
    assert next(counter) < 200


def test_the_json_report_does_not_keep_its_problems_in_memory():
    problems = (Problem(str(number), 1, "x" * 2000) for number in range(5000))
    tracemalloc.start()
    written = sum(map(len, json_report.render(problems, View("audit"))))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < written / 2


def test_the_dask_example_runs_on_a_local_cluster(book):
    from distributed import Client

    texts = [(book / name).read_text() for name in ("square.md", "sound.md")]
    for part in range(2):
        write_batch(book / f"{part}.jsonl", *({"id": f"{part}-{n}", "text": t} for n, t in enumerate(texts)))
    with Client(n_workers=1, threads_per_worker=2, dashboard_address=None):
        runpy.run_path(str(EXAMPLE))["audit_all"](str(book / "*.jsonl"), str(book / "out"))
    rows = [json.loads(line) for file in sorted(book.glob("out/*")) for line in file.read_text().splitlines()]
    found = {row["id"]: [finding["line"] for finding in row["findings"]] for row in rows}
    assert found == {"0-0": [6], "0-1": [], "1-0": [6], "1-1": []}


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_line_that_is_not_utf_8_is_refused_and_not_misread(book, cli, encoding):
    (book / "batch.jsonl").write_text('{"text": "There are 12 × 4 = 46 rolls."}', encoding)
    outcome = cli("audit", "--batch", "batch.jsonl")
    assert (outcome.code, "not UTF-8" in outcome.err) == (2, True)
