"""Reads one document with the scanner for its format."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from verify.core.edits import Edit
from verify.documents.directives import read_directives
from verify.documents.readers.arithmetic import find_arithmetic
from verify.documents.readers.assembly import Assembler
from verify.documents.readers.blocks import Document, Math
from verify.documents.readers.configuration import configured_macros, parse_configuration, read_configuration
from verify.documents.readers.files import BadInput, normalise, read_text
from verify.documents.readers.folders import FORMATS, is_pretext, project_folder
from verify.documents.readers.markdown import MarkdownScanner
from verify.documents.readers.marks import Mark
from verify.documents.readers.notebook import CELL_BREAK, keep_markdown_cells
from verify.documents.readers.scanner import Scanner
from verify.documents.readers.source import Source
from verify.documents.readers.tex import scan_tex
from verify.documents.readers.tex_project import is_root, surroundings
from verify.latex.macros import Macros

MAX_PROBLEMS = 100  # of one kind of scan; a file with more is not what its name says
_SIGNS_OF_FORMATS = {
    "latex": r"^\ufeff?\\(?:documentclass|begin\{document|(?:sub)*section|chapter)\b",
    "pretext": r"\A\ufeff?\s*<(?:\?xml|pretext)",
    "rst": r"^\ufeff?\.\. math::",
    "typst": r'^\ufeff?#(?:(?:let|set|show) [\w.-]+ ?[(=:]|import ")',
}

Scanned = tuple[list[Mark], list[Edit]]


def read(path: str, macro_files: Sequence[str], text: str | None, alone_as: str | None = None) -> Document:
    """With `alone_as`, `text` has that format and is in no folder: it can make us open no file."""
    dependencies = list(map(str, macro_files))
    try:
        source = Source(path, read_text(path) if text is None else text)
        form = alone_as or FORMATS.get(Path(path).suffix.lower()) or _apparent_format(source.stored)
        if form == "notebook":
            keep_markdown_cells(source)
        given = [
            found
            for file in dependencies
            for found in parse_configuration(read_text(file), Path(file).suffix.lower()).definitions
        ]
    except BadInput as error:
        return Document(path, Source(path, ""), problems=(error.problem,), dependencies=tuple(dependencies))
    assembler = Assembler(normalise(source), Macros().define(given))
    if form == "latex" and not alone_as:
        marks = _read_tex(assembler, dependencies)
    else:
        place = None if alone_as else Path(path).resolve()
        marks = _completed(source, *_scan(assembler, form, place, dependencies))
        configured = configured_macros(place, form, dependencies) if place else []
        assembler.macros = Macros().define([*configured, *given])
        if form != "latex":  # pages often keep their definitions out of the way, at the end
            assembler.macros = assembler.macros.define(m.definition for m in reversed(marks) if m.definition)
        for mark in marks:
            assembler.add(mark)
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
    found = (form for form, sign in _SIGNS_OF_FORMATS.items() if re.search(sign, text, re.MULTILINE))
    return next(found, "markdown")


def _scan(assembler: Assembler, form: str, place: Path | None, dependencies: list[str]) -> Scanned:
    """The marks and masks of a text. `place` is its file, if it may open others."""
    text = assembler.source.text
    if form == "latex":
        return scan_tex(text, assembler.macros), []
    scanners: list[Scanner] = []
    if form == "rst":
        from verify.documents.readers.rst import RstScanner

        scanners = [RstScanner(text)]
    elif form == "typst":
        from verify.documents.readers.typst.imports import scanner_with_imports

        scanners = [scanner_with_imports(text, place, dependencies)]
    elif form == "pretext":
        from verify.documents.readers.pretext import PretextScanner

        if not is_pretext(text) and str(place).lower().endswith(".xml"):
            return [Mark("hidden", 0, len(text))], []
        scanners = [PretextScanner(text)]
    else:
        start = 0
        for cell in text.split(CELL_BREAK) if form == "notebook" else [text]:
            scanners.append(MarkdownScanner(text, start, start + len(cell), indented_code=form != "text"))
            start += len(cell) + len(CELL_BREAK)
    marks: list[Mark] = []
    for scanner in scanners:
        scanner.scan()
        for mark in scanner.marks:
            marks.append(mark)
            if mark.kind == "input" and place:  # of an included file, only the macros matter here
                file = f"{place.parent}/{mark.name}"
                included = read_configuration(file, project_folder(place.parent), dependencies)
                marks += [Mark("define", mark.start, mark.start, definition=d) for d in included.definitions]
    return marks, [mask for scanner in scanners for mask in scanner.masks]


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
