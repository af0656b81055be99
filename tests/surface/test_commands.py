import json

import pytest

from verify import __version__


def test_a_finding_reads_like_a_compilers(book, cli):
    outcome = cli("audit")
    assert outcome.code == 1
    assert outcome.out.startswith("square.md:6:18: refuted: this step changes the value\n   |\n")
    assert (
        " 6 |           &= a^2 + 2ab + b^2\n   |                  ^ did you mean `-`?\n   = at a"
        in outcome.out
    )
    assert outcome.out.endswith("\n\n4 steps: 3 proved, 1 refuted\n")


def test_a_sound_document_still_gets_its_counts(book, cli):
    outcome = cli("audit", "sound.md")
    assert (outcome.code, outcome.out, outcome.err) == (0, "2 steps: 2 proved\n", "")


def test_the_caret_allows_for_wide_characters_tabs_and_long_lines(book, cli):
    (book / "wide.md").write_text(
        "很长的句子。" * 40 + "展开\t$(a-b)^2 = (a-b)(a-b) = a^2 + 2ab + b^2$ 即可。\n", "utf-8"
    )
    _, _, source, caret, *_ = cli("audit", "wide.md").out.splitlines()
    before = source[: source.index("+ 2ab")]
    assert before.startswith(" 1 | …")
    assert caret.index("^") == len(before) + sum(character > "\u2fff" for character in before)


def test_verbose_lists_what_was_not_checked_and_then_everything(book, cli):
    (book / "odd.md").write_text("So $$x + 1 = \\frobnicate{x} + 2x$$\n")
    assert "odd.md" not in cli("audit").out
    assert "odd.md:1:" in cli("audit", "-v").out
    assert "sound.md" not in cli("audit", "-v").out
    assert "sound.md:5:" in cli("audit", "-vv").out


@pytest.mark.parametrize(
    ("words", "code"),
    [
        (["x + x = 2x"], 0),
        (["x + x = 3x"], 1),
        ([r"x = \frobnicate{x}"], 1),
        (["-x=-x"], 0),
        (["|x| = -x", "--assume", "-x>0"], 0),
        (["x + x = 3x", "--fail-on", "never"], 0),
        (["x + x = 3x", "--fail-on", "conditional"], 1),
        ([r"x = \frobnicate{x}", "--fail-on", "refuted"], 0),
        ([r"\int_0^\infty e^{-x} dx = 1", "--fail-on", "tested"], 1),
        ([r"\int_0^\infty e^{-x} dx = 1", "--fail-on", "tested", "--prove"], 0),
    ],
)
def test_exit_status_of_check(cli, words, code):
    assert cli("check", *words).code == code


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ([], "usage"),
        (["check"], "one formula"),
        (["check", "x=x", "--format", "htm"], "did you mean `html`?"),
        (["check", "x=x", "--fail-on", "slips"], "did you mean `slip`?"),
        (["check", "x=x", "--timeout", "nan"], "must be between"),
        (["check", "x=x", "--format", "json", "--format", "html"], "its own --output"),
        (["check", "x=x", "--output", "sound.md/report.json"], "sound.md"),
        (["check", "--batch", "absent.jsonl"], "absent.jsonl: No such file"),
        (["audit", "-", "--fix"], "standard input"),
        (["audit", "--diff", "--format", "json"], "--diff prints the patch"),
        (["audit", "--macros", "absent.sty"], "absent.sty"),
        (["run"], "--bundled"),
    ],
)
def test_misuse_is_explained(book, cli, words, complaint):
    outcome = cli(*words)
    assert outcome.code == 2
    assert complaint in outcome.err


def test_files_beside_a_missing_one_are_still_checked(book, cli):
    outcome = cli("audit", "absent.md", "sound.md")
    assert (outcome.code, outcome.out) == (2, "2 steps: 2 proved; 1 input could not be checked\n")
    assert outcome.err.startswith("absent.md:1:1: error:")


def test_a_folder_with_no_document_does_not_pass(book, cli):
    (book / "empty").mkdir()
    assert cli("audit", "empty").code == 2


def test_a_malformed_line_fails_a_batch_and_the_rest_are_checked(book, cli):
    good = json.dumps({"id": "α", "latex": "1 + 1 = 2"}, ensure_ascii=False).encode()
    (book / "batch.jsonl").write_bytes(b"\xef\xbb\xbf" + good + b"\r\n{\xff\r\n" + good)
    outcome = cli("check", "--batch", "batch.jsonl", "--format", "json")
    assert outcome.code == 1
    assert [(result["id"], result["line"]) for result in outcome.results] == [("α", 1), ("α", 3)]
    assert outcome.err.startswith("batch.jsonl:2:")


def test_run_selects_by_keyword(derivations, cli):
    assert cli("run").code == 1
    assert cli("run", "-k", "square").code == 0
    nothing = cli("run", "-k", "tetrahedron")
    assert nothing.code == 2
    assert "no derivation matches `tetrahedron`" in nothing.err


def test_a_run_with_an_unreadable_file_is_not_called_as_declared(derivations, cli):
    (derivations.parent / "broken.py").write_text("def (")
    outcome = cli("run", "-k", "square")
    assert (outcome.code, outcome.out) == (2, "1 step: 1 proved; 1 input could not be checked\n")


def test_a_hypothesis_that_rescues_a_false_step_is_not_called_a_need(cli):
    assert "= true as it stands if: x" in cli("check", r"\sqrt{x^2} = x").out


def test_version(cli):
    assert cli("--version").out == f"verify {__version__}\n"
