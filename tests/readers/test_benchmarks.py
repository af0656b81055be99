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
