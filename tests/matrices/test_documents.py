"""Matrices in documents, through `verify.audit`."""

import pytest

import verify

SQUARES = r"(y - X b)^T (y - X b) &= y^T y - y^T X b - b^T X^T y + b^T X^T X b"
FORM = r"(x - m)^T S (x - m) &= x^T S x - m^T S x - x^T S m + m^T S m", r"&= x^T S x - 2 m^T S x + m^T S m"


@pytest.fixture
def audited(tmp_path):
    def audit(prose, *rows):
        page = tmp_path / "page.md"
        chain = " \\\\\n".join(rows)
        page.write_text(f"{prose}\n\n$$\n\\begin{{aligned}}\n{chain}\n\\end{{aligned}}\n$$\n", "utf-8")
        return [result for result in verify.audit(page, jobs=1) if result.line > 4]

    return audit


def test_a_forgotten_transpose_is_found_and_put_back(audited):
    results = audited(
        "Expand.", SQUARES, "&= y^T y - 2 y X b + b^T X^T X b", "&= y^T y + b^T X^T (X b - 2 y)"
    )
    (finding,) = [result for result in results if result.verdict == "refuted"]
    assert finding.line == 6
    assert "2 y^T X b" in finding.correction


def test_a_transpose_is_never_taken_for_a_power(audited):
    results = audited("Expand.", "(A B + C)^T x &= (A B)^T x + C^T x", "&= A^T B^T x + C^T x")
    assert [result.verdict for result in results] == ["proved", "refuted"]


@pytest.mark.parametrize(
    ("prose", "verdict"),
    [
        ("Expand the form.", "conditional"),
        ("Let $S$ be symmetric.", "proved"),
        ("Suppose that $S^T = S$.", "proved"),
        ("Put $S = Z^T Z$.", "proved"),
        ("其中$S$是协方差矩阵。", "proved"),
        (r"Let $x \sim \mathcal{N}(m, S)$ and $z = x^T x$.", "proved"),
    ],
)
def test_symmetry_counts_only_where_it_is_stated(audited, prose, verdict):
    assert audited(prose, *FORM)[-1].verdict == verdict


def test_a_product_that_its_declared_sizes_rule_out_is_a_finding(audited):
    prose = r"Take the $n \times p$ matrix $X$ and the $n \times k$ matrix $Y$."
    results = audited(prose, "X^T (Y + Y) &= X^T Y + X^T Y", "&= 2 X Y")
    assert results[-1].verdict in ("slip", "refuted")


@pytest.mark.parametrize(
    ("prose", "side", "verdict"),
    [
        ("", "W X", "slip"),
        ("", "X W", "premise"),
        ("", "X^{-1}", "premise"),
        ("Now let $X$ be symmetric.", "X X", "premise"),
    ],
)
def test_a_definition_has_to_fit_too(audited, prose, side, verdict):
    sizes = r"Let $X \in \mathbb{R}^{n \times d}$ and $W \in \mathbb{R}^{d \times h}$. "
    assert [result.verdict for result in audited(sizes + prose, f"H = {side}")] == [verdict]


def test_terms_that_were_shown_to_vanish_may_be_dropped(audited):
    rows = "(X b + r)^T (X b + r) &= b^T X^T X b + 2 b^T X^T r + r^T r", "&= b^T X^T X b + r^T r"
    assert audited("The residual has $X^T r = 0$.", *rows)[-1].verdict in ("proved", "tested")
    assert audited("Expand.", *rows)[-1].verdict not in ("proved", "tested")


def test_a_letter_names_the_size_that_nothing_else_does(audited):
    results = audited("For the matrix $S$:", r"\log |c S| &= \log (c^n |S|)")
    assert results[-1].verdict in ("proved", "tested")


def test_a_family_of_vectors_may_be_summed_over_its_counter(audited):
    prose = r"Let $v_i \in \mathbb{R}^d$ and $M \in \mathbb{R}^{d \times d}$."
    results = audited(prose, r"M^T \sum_{i=1}^n 2 v_i &= 2 \sum_{i=1}^n M^T v_i")
    assert [result.verdict for result in results] == ["proved"]
