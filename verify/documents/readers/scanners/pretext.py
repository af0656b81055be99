"""Finds the formulas and the structure of PreTeXt.

The tags are scanned, and no XML parser is used: so a fragment or a file with a fault is still read, offsets
count characters, and no entity is ever fetched or expanded but XML's own five and numbered characters.
"""

from __future__ import annotations

import html
import re
from functools import partial
from pathlib import Path

from verify.core.edits import Edit
from verify.documents.readers.folders import is_pretext
from verify.documents.readers.marks import Mark
from verify.documents.readers.scanners.base import Scanned, Scanner
from verify.documents.readers.transcripts import Piece, Syntax, substituted
from verify.latex.macros import find_definitions

_ATTRIBUTES = r"""(?:[^<>"']++|"[^<"]*+"|'[^<']*+')*+"""
_ENTITY = r"&(?:lt|gt|amp|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});"
_TAG = rf"<(?P<end>/?)(?P<name>[a-zA-Z][\w:.-]*+)(?P<attributes>{_ATTRIBUTES})>"
_MARKUP = rf"<!--|<!\[CDATA\[|\]\]>|<[?!][^<>]*+>?|{_TAG}|{_ENTITY}"
_DISPLAYS = frozenset({"me", "men", "md", "mdn"})
_DIVISIONS = (
    ("book", "article", "part", "slideshow"),
    ("chapter", "appendix", "preface"),
    ("section", "slide"),
    ("subsection", "exercises", "worksheet", "reading-questions", "handout"),
    ("subsubsection",),
    ("paragraphs",),
)
_LEVELS = {name: level for level, names in enumerate(_DIVISIONS, 1) for name in names}
_NOT_PROSE = re.compile(
    r"c|cd|pre|program|console|sage|latex-image|latex-image-preamble|asymptote|sageplot|prefigure|pg-code"
    r"|pg-macros|setup|idx|index|notation|(?:short)?description|url|interactive|video|biblio|datafile|todo"
    r"|macros|latex-preamble"
)
_BLOCKS = re.compile(
    r"theorem|lemma|corollary|proposition|claim|fact|identity|algorithm|axiom|conjecture|principle|heuristic"
    r"|hypothesis|assumption|definition|proof|example|question|problem|exercise|task|activity|exploration"
    r"|investigation|project|solution|answer|hint|remark|note|observation|warning|insight|convention|aside"
    r"|assemblage|case|computation|choice|li"
)
_PARAGRAPHS = frozenset({"p", "cell", "title", "caption", "line", "premise", "response"})
_CHARACTERS = {"nbsp": " ", "mdash": "—", "ndash": "–", "ellipsis": "…", "ie": "i.e.", "eg": "e.g."}


def _attribute(attributes: str, name: str) -> str:
    found = re.search(rf"""(?<![\w:-]){name}\s*=\s*(?:"([^"]*)"|'([^']*)')""", attributes)
    return re.sub(r"[{}\\%]", "", found[1] or found[2] or "") if found else ""


def _latex(written: str) -> list[Piece]:
    """The content of a formula's element, with `mrow`s as rows."""
    edits = []
    for found in re.finditer(rf"<!--(?s:.*?)(?:-->|\Z)|<!\[CDATA\[|\]\]>|{_TAG}|{_ENTITY}|\\amp\b", written):
        word, name = found[0], found["name"]
        if word == r"\amp":
            latex = "&"
        elif word[0] == "&":
            latex = html.unescape(word)
        elif name == "mrow":
            label = _attribute(found["attributes"], "xml:id")
            latex = r" \\ " if found["end"] else rf"\label{{{label}}}" if label else ""
        elif name == "xref":
            latex = "" if found["end"] else rf"\eqref{{{_attribute(found['attributes'], 'ref')}}}"
        elif name in ("var", "fillin", "eval"):  # a blank, or a value that is put in later
            latex = r"\fillinmath{}"
        elif word.startswith("<!--") and "verify" in word:
            latex = f"% {' '.join(word[4:].removesuffix('-->').split())}\n"
        else:
            latex = ""
        edits.append(Edit(*found.span(), latex))
    return substituted(written, edits)


_FORMULA = Syntax(_latex, partial(html.escape, quote=False))


def scan(text: str, file: Path | None, dependencies: list[str]) -> Scanned:
    if file and file.suffix.lower() == ".xml" and not is_pretext(text):
        return [Mark("hidden", 0, len(text))], []
    return _PretextScanner(text).scanned()


class _PretextScanner(Scanner):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.rows = "md"  # the name of the display that an `intertext` has interrupted

    def scan(self) -> None:
        position = 0
        pattern = re.compile(_MARKUP)
        while found := pattern.search(self.text, position):
            position = self.tag(found) if found["name"] else self.other(found[0], *found.span())

    def other(self, word: str, start: int, end: int) -> int:
        if word == "<!--":
            close = self.closer("-->", end)
            last, after = close.span() if close else (self.end, self.end)
            self.marks.append(Mark("comment", start, after, self.text[end:last].strip()))
            return after
        if word.startswith("<!DOCTYPE") and "[" in word and (close := self.closer(r"\]\s*>", end)):
            return self.hide(start, close.end())
        return self.blank(start, end, html.unescape(word) if word[0] == "&" else "")

    def tag(self, found: re.Match[str]) -> int:
        name, (start, end) = found["name"], found.span()
        is_empty = found["attributes"].endswith("/")
        if found["end"] and name == "intertext":
            return self.math(self.rows, start, end, "")
        if found["end"] or is_empty:
            if name in _PARAGRAPHS or name in _LEVELS:
                self.marks.append(Mark("break", start, end))
            elif found["end"] and _BLOCKS.fullmatch(name):
                self.marks.append(Mark("close", start, end, "item" if name == "li" else name))
            elif name == "xref" and is_empty:
                return self.blank(start, end, rf"\ref{{{_attribute(found['attributes'], 'ref')}}}")
            else:
                return self.blank(start, end, _CHARACTERS.get(name, ""))
        elif name == "m" or name in _DISPLAYS:
            return self.math(name, start, end, _attribute(found["attributes"], "xml:id"))
        elif _NOT_PROSE.fullmatch(name):
            return self.hidden(name, start, end)
        elif name in _LEVELS:
            title, end = self.title(end)
            self.marks.append(Mark("heading", start, end, title or name.title(), level=_LEVELS[name]))
        elif _BLOCKS.fullmatch(name):
            title, end = self.title(end)
            self.marks.append(Mark("open", start, end, "item" if name == "li" else name, f"{name} {title}"))
        else:
            self.blank(start, end)
        return end

    def title(self, position: int) -> tuple[str, int]:
        """The title that comes next, if one does, and the offset after it."""
        found = self.match(r"\s*+<title>((?s:.{0,500}?))</title>", position)
        if not found:
            return "", position
        return html.unescape(re.sub(r"<[^<>]*>", "", re.sub("</?m>", "$", found[1]))), found.end()

    def hidden(self, name: str, start: int, end: int) -> int:
        close = self.closer(rf"</{name}\s*>", end)
        if close and name in ("macros", "latex-preamble"):
            latex = "".join([piece.latex for piece in _latex(self.text[end : close.start()])])
            self.marks += [Mark("define", start, start, definition=each) for each in find_definitions(latex)]
        return self.hide(start, close.end() if close else end)

    def math(self, name: str, start: int, first: int, label: str) -> int:
        """An `intertext` is prose, and the rows after it are another formula."""
        stop = self.closer(r"</?(?:m|men?|mdn?|p|intertext)(?=[\s>])\s*>?", first)
        if stop is None or not stop[0].startswith((f"</{name}", "<intertext")):
            return self.problem(start, first, f"`<{name}>` is never closed, so its formula is not checked")
        if stop[0].startswith("<intertext"):
            self.rows = name
        if entity := self.search(rf"(?!{_ENTITY})&[a-zA-Z][\w.-]*+;", first, stop.start()):
            message = f"the entity `{entity[0]}` is never expanded, so this formula is not checked"
            return self.problem(start, stop.end(), message)
        mark = Mark(
            "inline" if name == "m" else "display", start, stop.end(), label, first=first, last=stop.start()
        )
        return self.transcribed(mark, _FORMULA)
