import textwrap

import pytest

import verify

HEADER = "from sympy import *\nfrom verify.derive import *\nnote = Note('note.txt')\n"


@pytest.fixture(scope="session")
def write():
    """Writes a file of derivations, whose own first line is line 4."""

    def write(folder, source, name="sample.py"):
        folder.mkdir(exist_ok=True)
        (folder / name).write_text(HEADER + textwrap.dedent(source).lstrip("\n"), "utf-8")
        return folder / name

    return write


@pytest.fixture(scope="session")
def run_source(write, tmp_path_factory):
    """Runs one file, and gives its results by the part of the id after the file's name, and its problems."""

    def run(source, **options):
        report = verify.run(write(tmp_path_factory.mktemp("derivations"), source), jobs=1, **options)
        return {result.id.removeprefix("sample."): result for result in report}, report.problems

    return run
