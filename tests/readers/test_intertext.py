"""Words between the rows of a chain do not become part of it."""

import verify


def test_a_row_continues_the_chain_and_not_the_formula_that_ends_an_intertext(tmp_path):
    page = tmp_path / "page.tex"
    page.write_text(
        "\\begin{align*}\n"
        "3 \\cdot 14 &= 30 + 12\n"
        "\\intertext{and we carry, since $12 = 10 + 2$}\n"
        "&= 42\n"
        "\\end{align*}\n"
    )
    assert [(r.line, r.verdict) for r in verify.audit(page)] == [(2, "proved"), (3, "proved"), (4, "proved")]
