"""Reads one document with the scanner for its format."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from verify.core.edits import Edit
from verify.documents.directives import read_directives
from verify.documents.readers.assembly import Assembler
from verify.documents.readers.blocks import Document, Math
from verify.documents.readers.files import BadInput, normalise, read_text
from verify.documents.readers.folders import FORMATS
from verify.documents.readers.markdown import scan_markdown
from verify.documents.readers.marks import Mark
from verify.documents.readers.notebook import CELL_BREAK, keep_markdown_cells
from verify.documents.readers.source import Source
from verify.documents.readers.tex import scan_tex
from verify.documents.readers.tex_project import is_root, surroundings
from verify.latex.macros import Macros

MAX_PROBLEMS = 100  # of one kind of scan; a file with more is not what its name says


def read(path: str, macro_files: Sequence[str], text: str | None, alone_as: str | None = None) -> Document:
    """With `alone_as`, `text` has that format and is in no folder: it can make us open no file."""
    dependencies = list(map(str, macro_files))
    try:
        source = Source(path, read_text(path) if text is None else text)
        form = alone_as or FORMATS.get(Path(path).suffix.lower()) or _apparent_format(source.stored)
        if form == "notebook":
            keep_markdown_cells(source)
        macros = Macros()
        for file in dependencies:
            macros = macros.read(read_text(file))
    except BadInput as error:
        return Document(path, Source(path, ""), problems=(error.problem,), dependencies=tuple(dependencies))
    assembler = Assembler(normalise(source), macros)
    if form != "latex":
        marks = _read_markdown(assembler, form)
    else:
        marks = _read_lone_tex(assembler) if alone_as else _read_tex(assembler, dependencies)
    blocks = assembler.finish()
    faults = [mark for mark in marks if mark.kind == "problem"]
    problems = [source.problem(mark.start, mark.name) for mark in faults[:MAX_PROBLEMS]]
    if len(faults) > MAX_PROBLEMS:
        problems.append(
            source.problem(
                faults[MAX_PROBLEMS].start, f"{len(faults) - MAX_PROBLEMS} more such faults follow"
            )
        )
    ignores, complaints = read_directives(
        source, marks, [block for block in blocks if isinstance(block, Math)]
    )
    in_order = sorted([*problems, *complaints], key=lambda problem: (problem.line, problem.column))
    return Document(path, source, blocks, ignores, tuple(in_order), tuple(dict.fromkeys(dependencies)))


def _apparent_format(text: str) -> str:
    """For standard input, and for a file whose name does not say."""
    if re.match(r'\ufeff?\s*\{\s*"(?:cells|metadata|nbformat)"', text):
        return "notebook"
    is_latex = re.search(
        r"^\ufeff?\\(?:documentclass|begin\{document|(?:sub)*section|chapter)\b", text, re.MULTILINE
    )
    return "latex" if is_latex else "markdown"


def _read_markdown(assembler: Assembler, form: str) -> list[Mark]:
    source = assembler.source
    marks: list[Mark] = []
    masks: list[Edit] = []
    start = 0
    for cell in source.text.split(CELL_BREAK) if form == "notebook" else [source.text]:
        found, hidden = scan_markdown(source.text, start, start + len(cell), indented_code=form != "text")
        marks += found
        masks += hidden
        start += len(cell) + len(CELL_BREAK)
    source.mask(masks)
    # Pages often keep their definitions out of the way, at the end.
    assembler.macros = assembler.macros.define(mark.definition for mark in reversed(marks) if mark.definition)
    for mark in marks:
        assembler.add(mark)
    return marks


def _read_lone_tex(assembler: Assembler) -> list[Mark]:
    marks = scan_tex(assembler.source.text, assembler.macros)
    for mark in marks:
        assembler.add(mark)
    return marks


def _read_tex(assembler: Assembler, dependencies: list[str]) -> list[Mark]:
    text, path = assembler.source.text, Path(assembler.source.path).resolve()
    project = surroundings(path, is_root(text))
    assembler.macros = Macros({**assembler.macros.by_name, **project.macros.by_name})
    marks = scan_tex(text, assembler.macros, project.environments)
    if any(mark.kind in ("input", "package") for mark in marks):
        # What the file inputs may define delimiters and environments that the scanner has to know.
        ahead = surroundings(path, is_root(text))
        ahead.load(path)
        if ahead.macros != project.macros or ahead.environments != project.environments:
            marks = scan_tex(
                text, Macros({**assembler.macros.by_name, **ahead.macros.by_name}), ahead.environments
            )
    refusals = []
    for mark in marks:
        assembler.add(mark)
        if mark.kind in ("input", "package"):
            project.macros = assembler.macros
            if refusal := project.follow(mark, path):
                refusals.append(Mark("problem", mark.start, mark.end, f"`{mark.name}` {refusal}"))
            assembler.macros = project.macros
    dependencies += project.dependencies
    return marks + refusals
