"""Files as people save them, notebooks, folders and comments, through the command."""

import io
import json
import re
import shutil
import unicodedata
from pathlib import Path

import pytest

import verify
from verify.documents.loading import find_documents
from verify.documents.readers.formats import MAX_BYTES
from verify.project.config import Config

EXAMPLES = Path(__file__).parents[2] / "examples"
WRONG = "$$(a + b)^2 = (a + b)(a + b) = a^2 - 2ab + b^2$$"


def findings(path):
    return [(found.line, found.column, found.cell) for found in verify.audit(path, jobs=1).findings]


@pytest.mark.parametrize(
    ("name", "typos"),
    [
        ("variance.md", {9: "+ 2p^2"}),
        ("integrals.tex", {22: "+ 9"}),
        ("series.txt", {5: "i=0", 9: "-1}"}),
        ("logistic.ipynb", {15: "+ \\\\frac"}),
    ],
)
def test_the_typos_of_the_examples_are_pointed_at(name, typos):
    lines = (EXAMPLES / name).read_text("utf-8").split("\n")
    found = {line: lines[line - 1][column - 1 :] for line, column, _ in findings(EXAMPLES / name)}
    assert {line: text[: len(typos.get(line, ""))] for line, text in found.items()} == typos


@pytest.mark.parametrize(
    "variant",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace("(", "（").replace(")", "）").replace("=", "＝"),
        lambda text: unicodedata.normalize("NFD", text),
    ],
)
def test_other_ways_to_save_a_file_give_the_same_finding(variant, tmp_path):
    path = tmp_path / "我的 notes.MD"
    path.write_bytes(variant(f"# Carré\n\n宽字 {WRONG}\n").encode())
    assert findings(tmp_path) == [(3, 39, None)]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("picture.md", bytes(range(256)) * 4, "picture.md:1:1: is not text in any known encoding"),
        ("cut.ipynb", b'{\n "cells": [', "cut.ipynb:2:12: is not a valid notebook"),
        ("deep.ipynb", b"[" * 5000, "is not a valid notebook"),
        ("other.ipynb", b'{"cells": 1}', "no list of cells"),
        ("odd.ipynb", b'{"cells": [{"cell_type": "markdown", "source": [1]}]}', "cell 1 is not text"),
        ("large.md", b" " * (MAX_BYTES + 1), "larger than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_reported_and_its_neighbour_is_checked(name, data, message, tmp_path):
    (tmp_path / name).write_bytes(data)
    (tmp_path / "page.md").write_text(WRONG)
    report = verify.audit(tmp_path, jobs=1)
    (problem,) = report.problems
    assert problem.fatal
    assert message in str(problem)
    assert len(report.findings) == 1


@pytest.mark.parametrize("options", [{"indent": 1}, {"ensure_ascii": False, "separators": (",", ":")}])
def test_a_notebook_is_fixed_without_changing_another_byte(options, tmp_path, cli):
    source = [
        '"Quoted" 𝑥 é\r\n',
        r"$$\sin^2 x = 1 - \cos^2 x = (1 - \cos x)(1 - \cos x)",
        " = 1 - \\cos^2 x$$",
    ]
    cells = [{"cell_type": "markdown", "source": "```"}, {"cell_type": "code", "source": []}]
    stored = json.dumps({"cells": [*cells, {"cell_type": "markdown", "source": source}]}, **options)
    path = tmp_path / "page.ipynb"
    path.write_text(
        stored.replace("(1 - \\\\cos x)(1 - \\\\cos x)", "(1 - \\\\cos x)(1 + \\\\sin x)"), "utf-8"
    )
    assert [cell for *_, cell in findings(path)] == [3]
    cli("audit", path, "--fix")
    assert path.read_text("utf-8") == stored.replace(")(1 - ", ")(1 + ")


@pytest.mark.parametrize("name", ["variance.md", "integrals.tex", "logistic.ipynb"])
def test_standard_input_is_read_in_its_own_format(name, monkeypatch, cli):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO((EXAMPLES / name).read_bytes())))
    results = cli("audit", "-", "--format", "json").results
    assert [r["line"] for r in results if r["verdict"] == "refuted"] == [findings(EXAMPLES / name)[0][0]]


def test_folders_are_walked_as_git_would(tmp_path, monkeypatch):
    names = [
        "a.md",
        "draft.md",
        "code.py",
        "out/b.md",
        "book/c.tex",
        "book/draft.md",
        "book/old/d.txt",
        ".hidden/e.md",
    ]
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / ".git").mkdir()
    (tmp_path / ".gitignore").write_text("draft.md\n/out/\n*.txt\n!\n")
    (tmp_path / "book/.gitignore").write_text("!draft.md\n")
    monkeypatch.chdir(tmp_path)
    assert find_documents([".", "a.md"]) == ["a.md", "book/c.tex", "book/draft.md"]
    assert find_documents(["book", "out", "draft.md"]) == [
        "book/c.tex",
        "book/draft.md",
        "out/b.md",
        "draft.md",
    ]
    assert find_documents([".", "draft.md"], Config(include=["book/"], exclude=["*.tex"]).skips) == [
        "book/draft.md"
    ]
    shutil.rmtree(tmp_path / "book")
    assert find_documents(["book", "-"]) == ["book", "-"]


@pytest.mark.parametrize(
    ("name", "text", "lines"),
    [
        ("a.md", "<!-- verify: ignore -->\n@\n\n@", [4]),
        ("a.md", "@ <!-- verify: ignore on purpose -->\n\n@", [3]),
        ("a.md", "@\n\n<!-- verify: ignore-start -->\n@\n\n@\n<!-- verify: ignore-end -->\n@", [1, 8]),
        ("a.md", "@\n\n[//]: # (verify: ignore-file)", []),
        ("a.tex", "% verify: ignore\n@\n\n@", [4]),
        ("a.tex", "\\begin{align}\n2 + 2 &= 5 - 1 \\\\\n&= 5 + 1 % verify: ignore\n\\end{align}\n@", [5]),
    ],
)
def test_ignore_comments(name, text, lines, tmp_path):
    letters = iter("uvwx")  # a formula that only repeats an earlier one is not reported again
    (tmp_path / name).write_text(re.sub("@", lambda _: WRONG.replace("a", next(letters)), text))
    report = verify.audit(tmp_path / name, jobs=1)
    assert ([found.line for found in report.findings], report.problems) == (lines, ())


@pytest.mark.parametrize(
    ("comment", "message"),
    [
        ("ignore", "unused"),
        ("ignor", "did you mean `ignore`?"),
        ("ignore-end", "has no `verify: ignore-start`"),
        ("assume", "needs an assumption"),
    ],
)
def test_comments_that_do_nothing_are_reported(comment, message, tmp_path):
    (tmp_path / "a.md").write_text(f"\n<!-- verify: {comment} -->\n$$1 + 1 = 2$$")
    (problem,) = verify.audit(tmp_path, jobs=1).problems
    assert problem.line == 2
    assert message in problem.message


def test_an_assumption_holds_until_the_next_heading(tmp_path):
    step = "$$(x + y)^2 - 2xy = 5x^2$$"
    (tmp_path / "a.md").write_text(f"<!-- verify: assume $y = 2x$ -->\n{step}\n# Next\n{step}")
    first, second = verify.audit(tmp_path, jobs=1)
    assert first.verdict in ("proved", "tested")
    assert second.verdict not in ("proved", "tested")


def test_a_guessed_encoding_is_named_and_cannot_cause_a_finding(tmp_path):
    page = "Then $x² + ½ x = x(x + ½)$ and $a × b = b × a$, $90° = \\pi/2$, $(a ± b)^2 = a^2 ± 2ab + b^2$.\n"
    (tmp_path / "page.md").write_bytes(page.encode("cp1252"))
    report = verify.audit(tmp_path, jobs=1)
    (warning,) = report.problems
    assert "is not UTF-8, and was read as" in warning.message
    assert not warning.fatal and not report.findings
