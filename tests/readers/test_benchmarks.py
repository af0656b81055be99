"""The benchmark's inputs are what it says they are. Nothing is timed here."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_verify_is_right_on_the_benchmarks_own_cases():
    command = [sys.executable, "-m", "benchmarks", "formulas", "--no-peers"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    count = len((ROOT / "benchmarks/cases.jsonl").read_text().splitlines())
    assert f"| verify, warm | {count} | 0 |" in done.stdout


def test_a_checkout_set_against_itself_gives_the_same_verdicts(tmp_path):
    (tmp_path / "page.md").write_text("$$(a - b)^2 = (a - b)(a - b) = a^2 + 2ab + b^2$$\n")
    command = [sys.executable, "-m", "benchmarks", "earlier", "--earlier", ROOT, "--documents", tmp_path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.stdout.count("| 2 | 1 | 1 | 0 |") == 2
