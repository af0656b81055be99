"""Fuzzes the reader for one file ending, with layout and slips. Not part of CI.

pip install atheris && mkdir corpus
python fuzz/documents.py typ corpus -max_total_time=600 -timeout=20 -max_len=300 -len_control=5

Any exception is a crash, and so is a place outside the file, or a result that depends on the line ends.
Arithmetic is sought in the prose of every format. With `txt`, the input is also read as a configuration.
"""

import json
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["verify.documents"]):
    import verify.documents.readers.reading
    import verify.documents.readers.scanners.pretext
    import verify.documents.readers.scanners.rst
    import verify.documents.readers.scanners.typst.imports  # noqa: F401
    from verify.core.edits import Edit, apply_edits
    from verify.documents.layout.chains import sides_in
    from verify.documents.loading import read_document
    from verify.documents.readers.site_macros import parse_configuration
    from verify.documents.slips import find_slips

# Bytes from 128 up stand for these pieces, so that one mutation can change a whole construct.
_SHARED = r"x~=~1¦a~+~b¦12~×~4~=~46¦verify:~ignore¦verify:~assume~x>0¦\frac{a}{b}¦\\¦é¦中¦²¦¶¦¶¶¦¶~~~"
_PIECES = {
    "md": r"$$¦\(¦\)¦\[¦\]¦```math¦```¦:::{note}¦>~¦%%¦{/*¦*/}¦{{<~katex~>}}¦{{<~/katex~>}}¦<!--¦-->¦---¦#~",
    "tex": r"\begin{align}¦\end{align}¦\iffalse¦\fi¦\else¦\only<2>¦\alt<1->¦\def\a¦\a¦\intertext{¦\text{",
    "rst": r"..~math::¦:math:`¦`:math:¦:label:~a¦..~note::¦::¦=====¦..~default-role::~math¦``¦..~¦:eq:`¦-~",
    "ptx": "<m>¦</m>¦<md>¦</md>¦<mrow>¦</mrow>¦<intertext>¦</intertext>¦<p>¦</p>¦<section>¦<title>¦</title>¦"
    r"&lt;¦&#61;¦\amp~¦<![CDATA[¦]]>¦<!--¦-->¦<macros>¦</macros>¦\def\a¦<xref~ref='a'/>¦<!DOCTYPE~[¦<proof>",
    "typ": "$~¦~$¦#let~ff(x)~=~¦#let~aa~=~¦ff(¦aa¦#box[¦#theorem(¦mat(¦cases(¦attach(¦accent(¦op(¦frac(¦"
    r'sum_(¦delim:~¦t:~¦sqrt(¦dif~¦/*¦*/¦//¦=~¦<a>¦@a¦#import~"¦\u{3b1}¦√¦#h(1em)¦math.¦dv(¦lr(',
    "txt": "~=~¦~+~¦~÷~¦~of~¦20%¦$5¦1,000¦~hours¦~apples¦1/2¦^(2)¦≈¦macros:~¦macros~=~{¦'R':~¦['#1',1]¦math:",
}
ENDING = sys.argv.pop(1)
PIECES = f"{_SHARED}¦{_PIECES.get(ENDING, _PIECES['md'])}".replace("~", " ").replace("¶", "\n").split("¦")
# An empty project, so that \input finds nothing to read.
PROJECT = tempfile.TemporaryDirectory()
Path(PROJECT.name, "verify.toml").touch()


def read(text):
    return read_document(f"{PROJECT.name}/page.{ENDING}", text=text)


def places(document):
    return [document.source.locate(block.start) for block in document.formulas]


def examine(text):
    document = read(text)
    source, position = document.source, 0
    for block in document.blocks:
        assert position <= block.start <= block.end <= len(document.text), "blocks overlap"
        position = block.end
    repairs = [slip.edits for slip in find_slips(document)]
    for block in document.formulas:
        assert source.locate(block.start).column >= 1
        assert all(len(statement.sides) == len(statement.links) + 1 for statement in block.statements)
        for side in sides_in(block.statements):
            assert block.start <= side.start < block.end
            source.excerpt(side.start, side.end)
            repairs.append([Edit(side.tokens[-1].start, side.tokens[-1].end, r"\alpha^2")])
    for edits in repairs[:4]:
        stored = source.stored_edits(edits)
        assert all(0 <= edit.start <= edit.end <= len(text) for edit in stored)
        if ENDING == "ipynb":
            json.loads(apply_edits(text, stored))
    return document


def one_input(data):
    text = "".join(chr(byte) if byte < 128 else PIECES[(byte - 128) % len(PIECES)] for byte in data)
    if ENDING == "ipynb":
        read(text)
        cell = {"cell_type": "markdown", "source": text.splitlines(keepends=True)}
        examine(json.dumps({"cells": [cell]}, indent=1))
        return
    document = examine(text)
    if "\n" in text and "\r" not in text:
        assert places(document) == places(read("\ufeff" + text.replace("\n", "\r\n")))
    if ENDING == "txt":
        for language in (".py", ".yml", ".js", ".ptx"):
            parse_configuration(text, language)


atheris.Setup(sys.argv, one_input)
atheris.Fuzz()
