"""Finds the formulas and the structure of reStructuredText, with Sphinx's roles and directives."""

from __future__ import annotations

import re
from pathlib import Path

from verify.core.edits import Edit
from verify.documents.readers.marks import Mark
from verify.documents.readers.scanners.base import Scanned, Scanner
from verify.documents.readers.scanners.markdown import is_formula
from verify.documents.readers.transcripts import Piece, Syntax, substituted

# Directives whose content is not prose. That of any other is read.
_NOT_PROSE = (
    r"(?:source)?code(?:-\w+)?|(?:literal)?include|highlight|raw|parsed-literal|index|image|toctree|meta|todo"
    r"|jupyter-\w+|i?python\w*|doctest|test\w+|plot|tikz|graphviz|(?:di)?graph|uml|mermaid|auto\w+|role|replace"
    r"|csv-table|contents|bibliography|productionlist|default-role|(?:current)?module|unicode|nb(?:in|out)put"
)
_RULE = r"([!-/:-@\[-`{-~])\1{2,}[ \t]*(?=\n|\Z)"
_DIRECTIVE = r"\.\. +(?:\|[^|\n]+\| +)?([\w:.+-]+?) ?::(?=\s|\Z)[ \t]*"
_OPTIONS = r"(?:\n?[ \t]*:[\w-]+:(?=\s|\Z).*)*"
_ITEM = r"(?:[-*+•]|\(?(?:\d{1,9}|[a-zA-Z#])[.)])[ \t]+"
_INLINE = r"\n|\\.|``|(?::[\w.+:-]{1,40}:)?`|\$\$?"
_PARAGRAPH = r"\n[ \t]*\n"
_ROLE_REACH = 4000  # characters


def _rows(written: str) -> list[Piece]:
    """Sphinx sets each paragraph of a `math` directive on a row of its own."""
    breaks = re.finditer(r"(?<=\S)(?<!\\\\)(?=[ \t]*\n[ \t]*\n\s*+\S)", written)
    return substituted(written, [Edit(found.start(), found.start(), r" \\") for found in breaks])


_DISPLAY = Syntax(_rows, str)


def scan(text: str, file: Path | None, dependencies: list[str]) -> Scanned:
    return _RstScanner(text).scanned()


class _RstScanner(Scanner):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.default_role = ""
        self.indented: list[tuple[int, str]] = []  # open items and directives, with their own indent
        self.styles: list[str] = []  # of headings, in the order met, which gives their levels

    def scan(self) -> None:
        position = self.line(0)
        pattern = re.compile(_INLINE)
        while found := pattern.search(self.text, position):
            position = self.line(found.end()) if found[0] == "\n" else self.inline(found[0], *found.span())
        self.marks += [Mark("close", self.end, self.end, name) for _, name in self.indented]

    def line(self, start: int) -> int:
        """Take the block structure at the start of a line, and say where its text begins."""
        end = self.line_end(start)
        line = self.text[start:end]
        if not line.strip():
            return end
        position, indent = end - len(line.lstrip()), _indent(line)
        while self.indented and indent <= self.indented[-1][0]:
            self.marks.append(Mark("close", start, start, self.indented.pop()[1]))
        if after := self.heading(start, end):
            return after
        if self.text.endswith("::", max(0, (before := self.text_before(start)) - 2), before):
            above = self.text[self.text.rfind("\n", 0, before) + 1 : before]
            if indent > _indent(above) and not above.lstrip().startswith(".. "):
                return self.hide(start, self.block_end(end, indent - 1))  # a literal block
        if item := self.match(_ITEM, position):
            self.indented.append((indent, "item"))
            self.marks.append(Mark("open", start, item.end(), "item"))
            position, indent = item.end(), indent + len(item[0])
        if self.match(r"\.\.(?=\s|\Z)", position):
            return self.explicit(position, end, indent)
        if self.text.startswith(">>>", position):
            found = self.search(_PARAGRAPH, position)
            return self.hide(position, found.start() if found else self.end)
        self.lead(position, self.text.endswith("\n\n", 0, start))
        return position

    def text_before(self, position: int) -> int:
        """Where the text before this position ends, less white space."""
        while position and self.text[position - 1].isspace():
            position -= 1
        return position

    def heading(self, start: int, end: int) -> int:
        """Take a title with its underline, and any overline; 0 if there is none here."""
        overline = self.match(_RULE + r"\n(?=.*\S)", start)
        first = overline.end() if overline else start
        last = self.line_end(first) if overline else end
        underline = self.match(r"\n" + _RULE, last)
        if not underline or (not overline and self.text[start].isspace()):
            return 0
        style = underline[1] * (2 if overline else 1)
        if style not in self.styles:
            self.styles.append(style)
        title = re.sub(r":math:`([^`]*)`", r"$\1$", self.text[first:last].strip())
        self.marks.append(Mark("heading", start, underline.end(), title, level=self.styles.index(style) + 1))
        return underline.end()

    def block_end(self, position: int, indent: int) -> int:
        """The end of the last line, from the one that ends at `position`, that is indented further."""
        for line in re.compile(r"\n([ \t]*+)(\S.*)?").finditer(self.text, position):
            if line[2]:
                if len(line[1].expandtabs()) <= indent:
                    break
                position = line.end()
        return position

    def explicit(self, start: int, end: int, indent: int) -> int:
        """Take a directive, a footnote, a target or a comment."""
        if footnote := self.match(r"\.\. +\[[^\]\s]+\]", start):
            return self.hide(start, footnote.end())
        directive = self.match(_DIRECTIVE, start)
        if not directive:
            last = self.block_end(end, indent)
            self.marks.append(Mark("comment", start, last, self.text[start + 2 : last].strip()))
            return last
        name, argument = directive[1].lower(), self.text[directive.end() : end].strip()
        if name == "math":
            return self.math(start, directive.end(), self.block_end(end, indent))
        if name == "default-role":
            self.default_role = argument
        if name == "include":
            self.marks.append(Mark("input", start, start, argument))
        if re.fullmatch(_NOT_PROSE, name):
            last = self.block_end(end, indent)
            if name in ("raw", "replace"):
                self.definitions(start, last, start)
            return self.hide(start, last)
        options = self.match(_OPTIONS, end)
        assert options
        self.indented.append((indent, "directive"))
        title = argument if name in ("admonition", "topic", "rubric", "container") else f"{name} {argument}"
        # An admonition such as `note` takes no title: its text may begin on its first line.
        is_text = re.fullmatch("note|warning|tip|hint|important|caution|attention|seealso", name)
        after = directive.end() if is_text and argument else options.end()
        self.marks.append(Mark("open", start, after, "directive", name if is_text else title))
        return after

    def math(self, start: int, first: int, last: int) -> int:
        """The options come before the formula, or after the part of it that is the directive's argument."""
        label, end = "", last
        if found := self.search(r"^[ \t]*:[\w-]+:(?=\s|\Z)", first, last):
            options = re.compile(_OPTIONS).match(self.text, found.start(), last)
            assert options
            if named := re.search(r":(?:label|name): *(\S+)", options[0]):
                label = named[1]
            if self.text[first : found.start()].strip():
                self.formula(start, first, found.start(), options.end(), True, label)
                start = options.end()
            first = options.end()
        mark = Mark("display", start, end, label, first=first, last=last)
        if self.search(r"\\(?:short)?intertext", first, last):
            self.definitions(first, last, start)
            return self.formula(start, first, last, end, True, label)
        return self.transcribed(mark, _DISPLAY)

    def inline(self, word: str, start: int, end: int) -> int:
        """Mark what begins with this word, and say where to go on."""
        if word[0] == "\\":
            return end
        if word[0] == "$":  # as the sphinx-math-dollar extension reads it
            close = self.closing("", re.escape(word), end, "(?!)", rf"{_PARAGRAPH}|`")
            if close and is_formula(self.text[end : close.start()], self.text[close.end() : close.end() + 1]):
                return self.formula(start, end, close.start(), close.end(), word == "$$")
            return end
        reach = min(self.end, end + _ROLE_REACH)
        closer = "(``)" if word == "``" else "(`)(:[a-z]+:|__?)?"
        close = self.search(f"{closer}|{_PARAGRAPH}", end, reach)
        if not close or not close[1]:
            return self.stray(start, end) if word == ":math:`" else end
        if word == "``":
            return self.hide(start, close.end())
        role = word.strip(":`") or (close[2] or "").strip(":") or self.default_role
        if role in ("math", "m"):
            self.definitions(end, close.start(), start)
            return self.formula(start, end, close.start(), close.end(), False)
        if role in ("eq", "math:numref"):  # spelt as in MyST, which the prose keeps
            self.blank(start, end, "{eq}`".rjust(len(word)) if len(word) >= len("{eq}`") else "")
            return close.end()
        if role in ("code", "literal", "samp", "raw-html", "raw-latex"):
            return self.hide(start, close.end())
        target = self.search(r"\s*<[^<>]*>\Z", end, close.start()) if close.start() - end < 400 else None
        self.blank(start, end)
        return self.blank(target.start() if target else close.start(), close.end())


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs())
