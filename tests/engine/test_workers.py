"""A hang, a crash or a memory blow-up costs one call. Scripts with no main guard stand in for users."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import verify

TASKS = """
import os
import flint
from verify.engine.limits import Abandoned, guarded

def misbehave(how):
    if how == "spin":
        while True:
            pass
    if how == "stall in C":
        (flint.fmpz(2**521 - 1) * (2**607 - 1) + 2**300).factor()
    if how == "abort":
        os.abort()
    if how == "hoard":
        return len(bytearray(5 << 30))
    if how == "print":
        print("noise")
    return "fine"

def steps(hows):
    outcomes = []
    for how in hows:
        try:
            outcomes.append(guarded(0.1, misbehave, how))
        except Abandoned as reason:
            outcomes.append(str(reason))
    return outcomes
"""


def run_script(folder, body):
    (folder / "tasks.py").write_text(TASKS)
    (folder / "script.py").write_text(body)
    environment = {**os.environ, "PYTHONPATH": str(Path(verify.__file__).parent.parent)}
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=folder, env=environment, capture_output=True, text=True, check=True
    )
    return done.stdout.splitlines()


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
@pytest.mark.parametrize("start", ["", "allow_fork()"])
def test_each_failure_costs_one_call(tmp_path, start):
    lines = run_script(
        tmp_path,
        f"""
import tasks
from verify.core.claims import Settings
from verify.engine.workers import allow_fork, run_tasks
{start}
items = [["spin", "print"], ["", "abort", "hoard", ""], ["stall in C", ""]]
for outcomes in run_tasks(tasks.steps, items, Settings(timeout=0.1, jobs=2)):
    print(*outcomes, sep="; ")
""",
    )
    assert lines == [
        "ran out of time (0.1 s); fine",
        "fine; the process that was checking it crashed or ran out of memory; ran out of memory; fine",
        "ran out of time (0.1 s); fine",
    ]


def test_check_works_from_threads_of_a_script_with_no_main_guard(tmp_path):
    lines = run_script(
        tmp_path,
        """
from concurrent.futures import ThreadPoolExecutor
import verify
print("once")
with ThreadPoolExecutor(3) as threads:
    for result in threads.map(verify.check, ["x + x = 2x", "x + x = 3x", "2^{10} = 1024"]):
        print(result.verdict)
""",
    )
    assert lines == ["once", "proved", "refuted", "proved"]


@pytest.mark.skipif(sys.platform != "linux", reason="looks for the worker in /proc")
def test_a_worker_that_is_killed_is_replaced(tmp_path):
    lines = run_script(
        tmp_path,
        """
import os, signal
import verify
from verify.core.claims import Settings
from verify.engine.workers import run_tasks
(worker,) = run_tasks(os.readlink, ["/proc/self"], Settings())
os.kill(int(worker), signal.SIGKILL)
print(verify.check("x + x = 2x").verdict)
""",
    )
    assert lines == ["proved"]
