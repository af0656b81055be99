"""The command as a process: signals, pipes, terminals and full disks."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from functools import partial

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and devices")

OLD_REPORT = '{"schema": 1, "results": []}'
LINE = json.dumps({"latex": "x + x = 2x"}).encode() + b"\n"


def assert_no_process_is_left(process):
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)


@pytest.fixture
def long_batch(book):
    (book / "batch.jsonl").write_bytes(LINE * 200_000)
    return "check", "--batch", "batch.jsonl", "--jobs", "2"


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_leaves_no_orphan_and_no_half_written_file(book, start, long_batch, number, code):
    (book / "report.json").write_text(OLD_REPORT)
    before = sorted(os.listdir(book))
    # A test run in the background has Ctrl-C switched off, and would pass that on.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = start(*long_batch, "-o", "-", "-o", "report.json", start_new_session=True, preexec_fn=heed)
    process.stdout.readline()
    os.killpg(process.pid, number)
    assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == code
    assert_no_process_is_left(process)
    assert sorted(os.listdir(book)) == before
    assert (book / "report.json").read_text() == OLD_REPORT


def test_a_closed_pipe_ends_the_run_quietly(start, long_batch):
    process = start(*long_batch, start_new_session=True)
    process.stdout.readline()
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 141)
    assert_no_process_is_left(process)


def test_a_closed_pipe_ends_a_patch_quietly(book, start):
    reader, writer = os.pipe()
    os.close(reader)
    process = start("audit", "--diff", "square.md", stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == (b"", 141)


def test_closed_standard_streams_still_give_the_exit_status(book, start):
    process = start("audit", "-", "square.md", preexec_fn=lambda: os.closerange(0, 2))
    assert (process.communicate()[1], process.returncode) == (b"", 1)


def test_a_full_disk_is_an_error(book, start, cli):
    with open("/dev/full", "wb") as full:
        process = start("check", "x = x", stdout=full)
    assert (process.communicate()[1], process.returncode) == (b"verify: error: No space left on device\n", 2)
    assert cli("check", "x = x", "--output", "/dev/full").code == 2


def test_a_report_that_does_not_fit_leaves_the_old_one(book, start):
    import resource

    (book / "report.html").write_text(OLD_REPORT)
    process = start(
        "audit", "-o", "report.html", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
    )
    assert (process.communicate()[1], process.returncode) == (
        b"verify: error: report.html: File too large\n",
        2,
    )
    assert sorted(os.listdir(book)) == ["report.html", "sound.md", "square.md"]
    assert (book / "report.html").read_text() == OLD_REPORT


def test_a_batch_is_answered_before_its_input_ends(start):
    process = start("check", "--batch", "-", "--jobs", "1", "--format", "json")
    process.stdin.write(LINE * 100)
    process.stdin.flush()
    process.stdout.readline()
    assert b'"proved"' in process.stdout.readline()
    process.communicate()
    assert process.returncode == 0


def test_reports_are_identical_across_jobs_hash_seeds_and_start_methods(book, start, request):
    examples = request.config.rootpath / "examples"
    reports = set()
    for jobs, seed, method in ((1, "1", "fork"), (3, "2", "spawn")):
        environment = os.environ | {"PYTHONHASHSEED": seed, "VERIFY_START_METHOD": method}
        words = ("audit", ".", examples, "--no-cache", "--jobs", jobs, "--format", "html")
        reports.add(start(*words, env=environment).communicate()[0])
    (report,) = reports
    assert b"Counterexample" in report


def test_a_terminal_gets_colour_and_a_progress_bar_that_is_erased(book, start):
    screen, terminal = os.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""}
    process = start("audit", stdout=terminal, stderr=terminal, env=environment)
    os.close(terminal)
    shown = b""
    with suppress(OSError):
        while piece := os.read(screen, 4096):
            shown += piece
    os.close(screen)
    assert process.wait() == 1
    assert b" 0/2 files" in shown
    assert b"\r\x1b[K\x1b[1msquare.md:6:18" in shown


def test_a_first_verdict_imports_nothing_heavy(start):
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    log = start("check", "x + x = 2x", env=environment, stdout=subprocess.DEVNULL).communicate()[1].decode()
    imported = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "flint" in imported
    assert not imported & {"sympy", "numpy", "mpmath", "jinja2", "tomllib", "pathspec", "verify.documents"}


def test_a_python_caller_leaves_the_checker_to_its_worker():
    script = (
        "import sys, verify; assert verify.check('x + x = 2x').verdict == 'proved';"
        "assert verify.audit_text('$x + x = 2x$').results; assert 'flint' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
