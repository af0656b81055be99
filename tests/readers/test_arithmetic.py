"""Arithmetic in plain text."""

import pytest

import verify
from verify.core.edits import apply_edits


def audited(tmp_path, text, name="page.md"):
    (tmp_path / name).write_text(text, "utf-8")
    return verify.audit(tmp_path / name, jobs=1)


@pytest.mark.parametrize(
    "text",
    [
        "So there are 12 × 4 = «46|48» seats.",
        "Multiply 24 by 12: 24 x 12 = «286|288».",
        "Total = $1,100 + $250 = $«1,250|1,350».",
        "She has 7 * 70 - 40 = «470|490» - 40 = 450 loaves.",
        "- 20 sacks x 65 pounds per sack = «1200|1300» pounds",
        "Sticks = 9 (red) + 14 (blue) + 11 (yellow) = **«35|34»**.",
        "所以一共有12×4=«46|48»个。",
    ],
)
def test_a_wrong_sum_is_found(text, tmp_path):
    before, printed, right, after = text.replace("«", "|").replace("»", "|").split("|")
    (found,) = audited(tmp_path, before + printed + after).findings
    mended = apply_edits(before + printed + after, found.edits)
    assert "\\" not in mended
    for page in (before + right + after, mended)[: 1 + bool(found.edits)]:
        assert set(audited(tmp_path, page).counts) <= {"proved", "tested"}


@pytest.mark.parametrize("name", ["page.tex", "page.rst", "page.typ", "page.ptx", "page.txt"])
def test_every_format_has_it(name, tmp_path):
    assert [(r.line, r.verdict) for r in audited(tmp_path, "\nWe get 12 × 4 = 48 seats.", name)] == [
        (2, "proved")
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Half of 10 + 2 = 7.",
        "Then x + 3 * 4 = 20, and 2y - 5 + 1 = 9.",
        "We get 1 1/2 + 2 = 3.5 and 1 + 2/4 = 1 1/2.",
        "So 17 / 5 = 3 remainder 2, or 17 / 5 = 3 with a remainder of 2.",
        "It takes 90 + 60 = 2 hours and 30 minutes.",
        "That is 30 minutes + 30 minutes = 1 hour.",
        "At 3:30 + 45 = 4:15 it ends.",
        "Day 1 + Day 2 = 10, and Year 2 * 1.05 = 52,500.",
        "So 5 * 4 = 2 * the rest, and 3 + 3 = 2x.",
        "Set `n = 2 + 2 = 5` there.",
        "So $x$ + 3 + 4 = 10 and 2 + 2 = 2$y$.",
        "Since 3 apples = 2 * 5 dollars.",
    ],
)
def test_a_part_of_a_sum_is_not_taken_for_the_whole(text, tmp_path):
    assert audited(tmp_path, text).results == ()


@pytest.mark.parametrize(
    ("text", "confirmed"),
    [
        ("So 3 ÷ 1/2 = 6.", True),
        ("Take 20% of $50 = $10.", True),
        ("So 2^10 - 3² = 1,015.", True),
        ("So 2 hours * 60 minutes/hour = 120 minutes.", True),
        ("So 100 + 10% = 110.", True),
        ("So 0.25 * 100 = 25%.", True),
        ("Sales are 500,000 * 3 = 1.5 million.", False),
        ("So 30 minutes * 4 = 2 hours.", False),
    ],
)
def test_usual_ways_to_write_are_never_reported(text, confirmed, tmp_path):
    report = audited(tmp_path, text)
    assert not report.findings
    assert (report.results[0].verdict in ("proved", "tested")) == confirmed
