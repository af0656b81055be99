import verify
from verify.core.results import Verdict


def chapter(examples):
    words = "Nothing in this sentence is mathematics. " * 80
    return "Let $c = 2k$.\n\n" + "".join(
        f"## Example {n}\n\n{words}\n\nLet $f(x) = x^2 + {n}x$.\n\n"
        f"$$f(c) = c^2 + {n}c = 4k^2 {'+-'[n % 9 == 0]} {2 * n}k = 2k(2k + {n})$$\n\n"
        for n in range(2, examples)
    )


def test_a_long_chapter_gives_the_same_report_on_any_number_of_jobs(audited):
    one, three = (audited(chapter(40), jobs=jobs) for jobs in (1, 3))
    assert one == three
    assert len(one.findings) == 4


def test_ids_are_distinct_and_survive_moved_lines(audited):
    text = "$x + x = 2x$ and again $x + x = 2x$, while $y = 3$."
    ids = [result.id for result in audited(text)]
    assert len(set(ids)) == 3
    assert [result.id for result in audited("A new line.\n\n" + text)] == ids


def test_a_file_that_cannot_be_opened_costs_only_itself(tmp_path):
    (tmp_path / "good.md").write_text("$1 + 1 = 2$")
    report = verify.audit(tmp_path / "missing.md", tmp_path / "good.md", jobs=1)
    assert [problem.fatal for problem in report.problems] == [True]
    assert [result.verdict for result in report] == [Verdict.PROVED]


def test_a_side_that_cannot_be_read_costs_only_its_own_steps(audited):
    report = audited(r"$$\frac{}{} + = x + x = 2x$$")
    assert [result.verdict for result in report] == [Verdict.UNREAD, Verdict.PROVED]


def test_the_base_of_the_logarithm_and_the_imaginary_unit_can_be_set(audited):
    report = audited(r"$\log 8 = 3$ and $(1+j)^2 = 2j$", log_base="2", imaginary_unit="j")
    assert report.counts[Verdict.PROVED] + report.counts[Verdict.TESTED] == 2
