import json
from dataclasses import dataclass
from uuid import uuid4

import pytest

from verify.cli.main import execute


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def results(self):
        return json.loads(self.out)["results"]


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's cache, or follows the user's choice of colours."""
    folder = tmp_path_factory.getbasetemp() / "caches" / uuid4().hex
    monkeypatch.setenv("VERIFY_CACHE_DIR", str(folder))
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    return folder


@pytest.fixture(scope="session")
def crash_log(tmp_path_factory):
    """One file for the whole session, since workers keep the environment that they started with."""
    log = tmp_path_factory.mktemp("crashes") / "log"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VERIFY_CRASH_LOG", str(log))
        yield log


@pytest.fixture(autouse=True)
def no_internal_error(crash_log):
    """An exception inside the checker only makes a step undecided, so it has to be looked for."""
    crash_log.write_text("")
    yield
    assert not crash_log.read_text("utf-8"), crash_log.read_text("utf-8")


@pytest.fixture
def cli(capsys):
    """The `verify` command, run in this process."""

    def run(*words):
        capsys.readouterr()
        try:
            code = execute([str(word) for word in words])
        except SystemExit as stop:
            code = stop.code
        return Outcome(code, *capsys.readouterr())

    return run
