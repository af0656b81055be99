"""The `[symbols]` table of the configuration."""

import json

import pytest

SQUARE = "$$(A + B)^2 = A^2 + 2AB + B^2$$"


@pytest.fixture
def audit(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)

    def run(rows, text):
        (tmp_path / "verify.toml").write_text(f"log-base = 'e'\n[symbols]\n{rows}\n", encoding="utf-8")
        (tmp_path / "page.md").write_text(text, encoding="utf-8")
        return cli("audit", "page.md", "--format", "json", "--jobs", "1")

    return run


@pytest.mark.parametrize(
    ("rows", "text", "before", "after"),
    [
        ('"A, B" = "matrices"', SQUARE, True, False),
        ('"A, B" = "linear operators"', SQUARE, True, False),
        ('"A, B" = "opaque"', SQUARE, True, False),
        ('"A, B" = "matrices"', "Let $A$ and $B$ be real numbers.\n\n" + SQUARE, True, True),
        ('S = "symmetric matrix"', "$$x^T S y = y^T S x$$", False, True),
        (r"""S = ['\in \mathbb{R}^{n \times n}', "symmetric"]""", "$$x^T S y = y^T S x$$", False, True),
        ('"U, V" = "independent"', "$$E[UV] = E[U] E[V]$$", False, True),
        ('n = "real"', r"$$\sin(\pi n) + n + 1 = n + 1$$", True, False),
        ('t = "< 0"', r"$$\sqrt{t^2} + t = 2t$$", True, False),
    ],
)
def test_a_row_holds_on_every_page_that_does_not_overrule_it(audit, rows, text, before, after):
    for table, is_confirmed in (("", before), (rows, after)):
        results = json.loads(audit(table, text).out)["results"]
        assert (results[-1]["verdict"] in ("proved", "tested")) == is_confirmed


@pytest.mark.parametrize("row", ['B = "symetric"', "B = 3", '"B + 1" = "integer"', 'B = ""'])
def test_a_bad_row_is_refused_with_its_place(audit, row):
    printed = audit(f'A = "matrix"\n{row}', SQUARE)
    assert printed.code == 2
    assert "verify.toml:4" in printed.err
