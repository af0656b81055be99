"""Fuzzes the document readers, layout and slips. Not part of CI.

pip install atheris
mkdir corpus && python fuzz/documents.py corpus examples -max_total_time=600 -timeout=10 -max_len=3000
"""

import json
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["verify.documents"]):
    import verify.documents.readers.reading  # noqa: F401
    from verify.core.edits import apply_edits
    from verify.documents.layout.chains import sides_in
    from verify.documents.loading import read_document
    from verify.documents.slips import find_slips

# An empty project, so that \input finds nothing to read.
PROJECT = tempfile.TemporaryDirectory()
Path(PROJECT.name, "verify.toml").touch()


def examine(name, text):
    document = read_document(f"{PROJECT.name}/{name}", text=text)
    position = 0
    for block in document.blocks:
        assert position <= block.start <= block.end <= len(document.text), "blocks overlap"
        position = block.end
    for block in document.formulas:
        assert document.source.locate(block.start).column >= 1
        assert all(len(statement.sides) == len(statement.links) + 1 for statement in block.statements)
        assert all(block.start <= side.start < block.end for side in sides_in(block.statements))
    for slip in find_slips(document):
        fixed = apply_edits(text, document.source.stored_edits(slip.edits))
        if name.endswith(".ipynb"):
            json.loads(fixed.removeprefix("\ufeff"))


def one_input(data):
    text = data.decode("utf-8", "ignore")
    for name in ("page.md", "page.tex", "page.ipynb"):
        examine(name, text)
    cell = {"cell_type": "markdown", "source": text.splitlines(keepends=True)}
    examine("page.ipynb", json.dumps({"cells": [cell]}, indent=1))


atheris.Setup(sys.argv, one_input)
atheris.Fuzz()
