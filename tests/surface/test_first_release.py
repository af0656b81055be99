"""What users made with release 0.1.0, and what its manual told them to type.

The files in `stored/` were written by that release. `manual-1.json` has the examples of its manual, each
command with the exit status that it gave.
"""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

STORED = Path(__file__).parent / "stored"
MANUAL = json.loads((STORED / "manual-1.json").read_text("utf-8"))
WRONG = "(a - b)(a - b) = a^2 + 2ab + b^2"


@pytest.mark.parametrize("page", MANUAL["pages"])
def test_the_examples_of_its_manual_work(page, cli, tmp_path, monkeypatch):
    shutil.copytree(STORED / "examples-1", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in MANUAL["pages"][page]:
        if "file" in example:
            Path(example["file"]).write_text(example["text"], "utf-8")
        elif "python" in example:
            exec(example["python"], names)
        else:
            outcome = cli(*shlex.split(example["command"], comments=True)[1:])
            assert outcome.code == example["status"], (example, outcome)


@pytest.mark.parametrize("command", MANUAL["options"])
def test_every_option_is_still_there(cli, command):
    assert set(MANUAL["options"][command]) <= set(re.findall(r"--?[a-z-]+", cli(command, "--help").out))


def test_its_baseline_excuses_the_same_mistakes(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED / "book-1", tmp_path / "book"))
    then = set(map(int, Path("reported.lines").read_text().split()))
    results = cli("audit", "--baseline", "baseline.json", "--format", "json").results
    again = [each for each in results if each["line"] in then and (each["fails"] or each["baselined"])]
    assert len(again) > len(then) / 2
    assert [each["line"] for each in again if each["fails"]] == []


@pytest.mark.parametrize(
    ("page", "recorded", "verdict", "code"),
    [
        ("$$(a - b)^2 = " + WRONG + "$$", WRONG, "slip", 0),
        ("$$(a - b)^2 = " + WRONG + "$$", "(a - b)^2 = " + WRONG, "slip", 0),
        ("$$z = 2(x + f(x) = y$$", "z = 2(x + f(x)", "refuted", 0),
        ("$$s = y1 + y_2 + z1 + z_2$$", "s = y1 + y_2 + z1 + z_2", "slip", 0),
        ("$s = 2(x + f(x)$ and $s = 2(x + f(x)$", "s = 2(x + f(x)", "slip", 1),
        # What was accepted as unchecked, or as true under a hypothesis, is now known to be false.
        ("$$(a - b)^2 = " + WRONG + "$$", WRONG, "undecided", 1),
        ("$$(a - b)^2 = " + WRONG + "$$", WRONG, "conditional", 1),
        # The recorded formula is no longer reported, and a new mistake stands on its line or the next.
        ("$p = q$ and $(a - b)^2 = " + WRONG + "$", "p = q", "refuted", 1),
        ("$$(a - b)^2 = (a - b)(a - b)\n= a^2 + 2ab + b^2$$", "(a - b)^2 = (a - b)(a - b)", "refuted", 1),
    ],
)
def test_a_baseline_follows_a_mistake_to_another_mechanism(book, cli, page, recorded, verdict, code):
    (book / "a.md").write_text(page)
    entry = {"path": "a.md", "statement": recorded, "verdict": verdict}
    (book / "known.json").write_text(json.dumps({"schema": 1, "findings": [entry]}))
    assert cli("audit", "a.md").code == 1
    assert cli("audit", "a.md", "--baseline", "known.json").code == code
