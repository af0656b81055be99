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
