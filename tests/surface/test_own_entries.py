"""A project's own entries of the catalogue."""

import json

import pytest

OWN = """[catalogue."house index"]
forms = ['\\frac{(a + b)^3 \\log c}{\\sqrt{a^2 + 5 b c}}']
"""


def test_a_project_adds_entries_of_its_own(book, cli):
    (book / "page.md").write_text(r"The house index is $$h = \frac{(a + b)^3 \log c}{\sqrt{a^2 - 5 b c}}$$")
    assert cli("audit", "page.md").code == 0
    (book / "verify.toml").write_text(OWN)
    results = json.loads(cli("audit", "page.md", "--format", "json").out)["results"]
    assert [result["correction"].count("+") for result in results if "house index" in result["method"]] == [2]


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("forms = ['\\frac{a}']", "cannot be read"),
        ("words = ['a']", "`forms` is missing"),
        ("forms = 'a'", "list"),
    ],
)
def test_a_bad_entry_is_named(book, cli, entry, cause):
    (book / "verify.toml").write_text(f"\n[catalogue.mine]\n{entry}\n")
    outcome = cli("audit")
    assert outcome.code == 2
    assert "verify.toml:2" in outcome.err and "`mine`" in outcome.err and cause in outcome.err
