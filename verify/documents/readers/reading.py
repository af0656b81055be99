"""Reads one document with the scanner for its format."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from verify.core.edits import Edit
from verify.documents.directives import read_directives
from verify.documents.readers.assembly import Assembler
from verify.documents.readers.blocks import Document, Math
from verify.documents.readers.files import BadInput, decode, normalise, read_bytes, read_text
from verify.documents.readers.folders import project_folder
from verify.documents.readers.formats import LATEX, NOTEBOOK, format_named, format_of_file, format_of_text
from verify.documents.readers.marks import Mark
from verify.documents.readers.scanners.arithmetic import find_arithmetic
from verify.documents.readers.scanners.base import Scan
from verify.documents.readers.scanners.notebook import keep_markdown_cells
from verify.documents.readers.scanners.tex import scan_tex
from verify.documents.readers.site_macros import configured_macros, parse_configuration, read_configuration
from verify.documents.readers.source import Source
from verify.documents.readers.tex_project import is_root, surroundings
from verify.latex.macros import Definition, Macros

MAX_PROBLEMS = 100  # that a scan reports; a file with more is not what its name says
_GUESSED = "is not UTF-8, and was read as {}; if that is wrong, steps were missed, so save it as UTF-8"


def read(path: str, macro_files: Sequence[str], text: str | None, standalone_format: str | None) -> Document:
    """As `loading.read_document`."""
    dependencies = list(map(str, macro_files))
    try:
        stored, encoding = decode(read_bytes(path), path) if text is None else (text, "utf-8")
        form = format_named(standalone_format) if standalone_format else format_of_file(path)
        source = Source(path, stored, form or format_of_text(stored))
        if source.format is NOTEBOOK:
            keep_markdown_cells(source)
        given = [
            found
            for file in dependencies
            for found in parse_configuration(read_text(file), Path(file).suffix.lower()).definitions
        ]
    except BadInput as error:
        return Document(path, Source(path, ""), problems=(error.problem,), dependencies=tuple(dependencies))
    assembler = Assembler(normalise(source), Macros().define(given))
    file = None if standalone_format else Path(path).resolve()
    if source.format is LATEX:
        marks = _read_tex(assembler, file, dependencies)
    else:
        marks = _read_page(assembler, file, given, dependencies)
    blocks = assembler.finish()
    formulas = [block for block in blocks if isinstance(block, Math)]
    if not encoding.startswith("utf"):
        marks.insert(0, Mark("problem", 0, 0, _GUESSED.format(encoding)))
        for formula in formulas:
            formula.doubtful |= _may_be_garbled(source.text[formula.start : formula.end])
    faults = [mark for mark in marks if mark.kind == "problem"]
    problems = [source.problem(mark.start, mark.name) for mark in faults[:MAX_PROBLEMS]]
    if len(faults) > MAX_PROBLEMS:
        problems.append(
            source.problem(
                faults[MAX_PROBLEMS].start, f"{len(faults) - MAX_PROBLEMS} more such faults follow"
            )
        )
    ignores, complaints = read_directives(source, marks, formulas)
    in_order = sorted([*problems, *complaints], key=lambda problem: (problem.line, problem.column))
    return Document(path, source, blocks, ignores, tuple(in_order), tuple(dict.fromkeys(dependencies)))


def _may_be_garbled(latex: str) -> bool:
    """A wrong guess at the encoding turns signs into letters: `x²` becomes `xĠ`, which reads as a product."""
    bare = re.sub(r"\\(?:text[a-z]*|mbox|mathrm)\s*\{[^{}]*\}", "", latex)
    return any(character.isalpha() and not character.isascii() for character in bare)


def _read_page(
    assembler: Assembler, file: Path | None, given: Sequence[Definition], dependencies: list[str]
) -> list[Mark]:
    """Assemble a text in any format but LaTeX, with the macros of its site, `given` ones and its own."""
    source = assembler.source
    module, function = source.format.scanner.split(":")
    scan: Scan = getattr(import_module(f"verify.documents.readers.scanners.{module}"), function)
    scanned, masks = scan(source.text, file, dependencies)
    marks = []
    for mark in scanned:
        marks.append(mark)
        if mark.kind == "input" and file:  # of an included file, only the macros matter here
            included = read_configuration(
                f"{file.parent}/{mark.name}", project_folder(file.parent), dependencies
            )
            marks += [Mark("define", mark.start, mark.start, definition=d) for d in included.definitions]
    marks = _completed(source, marks, masks)
    configured = configured_macros(file, source.format.macro_files, dependencies) if file else []
    # Pages often keep their definitions out of the way, at the end.
    own = [mark.definition for mark in reversed(marks) if mark.definition]
    assembler.macros = Macros().define([*configured, *given, *own])
    for mark in marks:
        assembler.add(mark)
    return marks


def _completed(source: Source, marks: Sequence[Mark], masks: Sequence[Edit] = ()) -> list[Mark]:
    """Mask and transcribe the source. Gives the marks, with the arithmetic between them, in its new text."""
    source.mask(masks)
    complete: list[Mark] = []
    position = 0
    for mark in [*marks, Mark("hidden", len(source.text), len(source.text))]:
        if position < mark.start:
            complete += find_arithmetic(source.text, position, mark.start)
        complete.append(mark)
        position = max(position, mark.end)
    transcripts = [mark.transcript for mark in complete if mark.transcript]
    if not transcripts:
        return complete
    source.transcribe(transcripts)
    moved = source.transcribed_offset
    return [
        replace(
            mark, start=moved(mark.start), end=moved(mark.end), first=moved(mark.first), last=moved(mark.last)
        )
        for mark in complete
    ]


def _read_tex(assembler: Assembler, path: Path | None, dependencies: list[str]) -> list[Mark]:
    """Assemble LaTeX, taking in the macros of each file that it inputs at the place where it does."""
    text = assembler.source.text
    if path is None:
        marks = _completed(assembler.source, scan_tex(text, assembler.macros))
        for mark in marks:
            assembler.add(mark)
        return marks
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
    marks, refusals = _completed(assembler.source, marks), []
    for mark in marks:
        assembler.add(mark)
        if mark.kind in ("input", "package"):
            project.macros = assembler.macros
            if refusal := project.follow(mark, path):
                refusals.append(Mark("problem", mark.start, mark.end, f"`{mark.name}` {refusal}"))
            assembler.macros = project.macros
    dependencies += project.dependencies
    return marks + refusals
