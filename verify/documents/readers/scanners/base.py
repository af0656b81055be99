"""What the scanners of all formats share.

A scanner goes through a text once, and marks what is not prose: formulas, code, comments, headings and
definitions. It builds no tree, so a fragment or a file with a fault is still read, and every mark has exact
offsets. Each search for a closing delimiter is bounded, or is not repeated once it has failed.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from verify.core.edits import Edit
from verify.documents.readers.marks import BLANK, Mark, scope_kind
from verify.documents.readers.transcripts import Syntax, Transcript
from verify.latex.definitions import DEFINERS
from verify.latex.macros import Definition, find_definitions
from verify.latex.tokens import Unreadable, tokenize

MAX_FORMULA = 200_000  # characters
MAX_DEFINITION = 8_000
_SHORT_DEFINITION = 200
_MAX_FAILURES = 100  # after so many malformed definitions, only short ones are tried
_MAX_NESTING = 50
_TOO_LONG = f"this formula is longer than the limit of {MAX_FORMULA:,} characters, and is not checked"
_LEAD = (
    r"(?:(?:\*\*?|__?|<(?:b|strong)>)([^*_<\n$]{1,60})[*_<$]|([^\W\d]+ ?[\d.]*) ?[:：]|([^\W\d]+ ?\d[\d.]*))"
)

DISPLAYS = (
    "equation|align|alignat|flalign|xalignat|gather|multline|eqnarray|displaymath|math|dmath"
    "|IEEEeqnarray|empheq"
)
_WITH_ARGUMENT = ("alignat", "xalignat", "IEEEeqnarray", "empheq")

Scanned = tuple[list[Mark], list[Edit]]  # the marks in order, and the masks that hide markup within prose
# Takes a text, its file (None if it may open no other), and a list to which it adds the files looked for.
Scan = Callable[[str, Path | None, list[str]], Scanned]


def reads_as_prose(text: str) -> bool:
    """Whether text between delimiters holds bare words, as it does when one of the delimiters is a stray."""
    bare = re.sub(r"\\[a-zA-Z]+\*?(?:\s*\{[^{}]*\})?|[_^]\{[^{}]*\}|%.*", "#", text[:2000])
    word = r"(?!(?:arc)?(?:sin|cos|tan|cot|sec|csc)|log|ln|exp|mod|d[a-z]\b)[A-Za-z]*[aeiou][a-z]*"
    return bool(
        re.search(
            rf"(?:^|\s)(?:(?:and|or|the|is|to|then|for|of|when|where|if|with)\s|(?=\w\w){word},?\s+(?=\w\w){word}\b)",
            bare,
        )
    )


class Scanner:
    """Collects marks from text[start:end]."""

    def __init__(self, text: str, start: int = 0, end: int | None = None) -> None:
        self.text = text
        self.start = start
        self.end = len(text) if end is None else end
        self.marks: list[Mark] = []
        self.masks: list[Edit] = []  # they hide markup, and keep every offset
        self.failures = 0
        self.unclosed: set[str] = set()  # closers that the rest of the text lacks

    def scan(self) -> None:
        raise NotImplementedError

    def scanned(self) -> Scanned:
        self.scan()
        return self.marks, self.masks

    def search(self, pattern: str, position: int, end: int | None = None) -> re.Match[str] | None:
        return re.compile(pattern, re.MULTILINE).search(self.text, position, self.end if end is None else end)

    def match(self, pattern: str, position: int) -> re.Match[str] | None:
        return re.compile(pattern).match(self.text, position, self.end)

    def line_end(self, position: int) -> int:
        found = self.text.find("\n", position, self.end)
        return self.end if found < 0 else found

    def closer(self, pattern: str, position: int) -> re.Match[str] | None:
        """Like `search`, but one that fails is not made again."""
        found = None if pattern in self.unclosed else self.search(pattern, position)
        if found is None:
            self.unclosed.add(pattern)
        return found

    def hide(self, start: int, end: int) -> int:
        self.marks.append(Mark("hidden", start, end))
        return end

    def blank(self, start: int, end: int, shown: str = "") -> int:
        """Take markup out of the prose without ending it."""
        self.masks.append(Edit(start, end, shown.ljust(end - start, BLANK)))
        return end

    def problem(self, start: int, end: int, message: str) -> int:
        self.marks.append(Mark("problem", start, end, message))
        return end

    def stray(self, start: int, end: int) -> int:
        message = f"`{self.text[start:end]}` is never closed, so the formula that it opens is not checked"
        return self.problem(start, end, message)

    def group_end(self, position: int, limit: int = MAX_FORMULA) -> int | None:
        """The offset after the `}` that closes the `{` at `position`."""
        depth = 0
        for brace in re.compile(r"\\.|%.*|[{}]").finditer(
            self.text, position, min(self.end, position + limit)
        ):
            depth += (brace[0] == "{") - (brace[0] == "}")
            if not 0 < depth < _MAX_NESTING:
                return None if depth else brace.end()
        return None

    def closing(
        self, opener: str, closer: str, position: int, skipped: str, stop: str
    ) -> re.Match[str] | None:
        """The closer outside all braces, or else the first one.

        `stop` ends the search, and so does `opener`, which is empty where the closer doubles as one.
        """
        pattern = f"(?P<close>{closer})|(?P<stop>{opener or '(?!)'}|{stop})|{skipped}|\\\\.|[{{}}]"
        depth, first, passed = 0, None, 0
        for found in re.compile(pattern, re.MULTILINE).finditer(self.text, position, self.end):
            if found["close"] is not None and depth <= 0:
                return found
            if found["close"] is not None:
                first, passed = first or found, passed + 1
            if passed > _MAX_NESTING or (found["stop"] is not None and (depth <= 0 or "\n" in found["stop"])):
                break
            depth += (found[0] == "{") - (found[0] == "}")
            if depth > _MAX_NESTING:
                break
        return first

    def environment_body(self, name: str, position: int) -> int:
        """Where the rows of a display begin, after the arguments of its environment."""
        arguments = self.match(r"\s*(?:\[[^\]\n]*\])?\{[^{}]*\}", position)
        return arguments.end() if arguments and name.rstrip("*") in _WITH_ARGUMENT else position

    def formula(self, start: int, first: int, last: int, end: int, display: bool, label: str = "") -> int:
        """An `\\intertext` within a formula is prose, and the rows after it are another formula."""
        if last - first > MAX_FORMULA:
            return self.problem(start, end, _TOO_LONG)
        position = first
        while display and (
            found := self.search(r"%.*|\\\\|(\\(?:short)?intertext\s*)(?=\{)", position, last)
        ):
            position = found.end()
            if found[1] and (close := self.group_end(position, last - position)):
                self.marks.append(
                    Mark("display", start, position + 1, label, first=first, last=found.start())
                )
                self.scan_words(position + 1, close - 1)
                start, first, position = close - 1, close, close
        self.marks.append(Mark("display" if display else "inline", start, end, label, first=first, last=last))
        return end

    def transcribed(self, mark: Mark, syntax: Syntax) -> int:
        """Add the mark of a formula that is not written in plain LaTeX."""
        if mark.last - mark.first > MAX_FORMULA:
            return self.problem(mark.start, mark.end, _TOO_LONG)
        try:
            transcript = Transcript(self.text[mark.first : mark.last], mark.first, syntax)
        except Unreadable as error:
            return self.problem(mark.start, mark.end, f"{error.message}, so this formula is not checked")
        for found in find_definitions(transcript.latex):
            self.marks.append(Mark("define", mark.start, mark.start, definition=found))
        self.marks.append(replace(mark, transcript=transcript if transcript.written else None))
        return mark.end

    def scan_words(self, start: int, end: int) -> None:
        """Mark the formulas in a stretch of prose."""
        for found in re.compile(r"\$([^$]+)\$|\\\((.{1,2000}?)\\\)|\\.", re.DOTALL).finditer(
            self.text, start, end
        ):
            if found.lastindex:
                self.formula(found.start(), *found.span(found.lastindex), found.end(), display=False)

    def definitions(self, start: int, end: int, at: int) -> None:
        """Mark the definitions in text[start:end], as being made at offset `at`."""
        self.marks += [Mark("define", at, at, definition=d) for d in find_definitions(self.text, start, end)]

    def lead(self, position: int, opens_paragraph: bool = True) -> None:
        """Mark words such as "**Proof.**" at the start of a line."""
        lead = self.match(_LEAD, position)
        if lead and (opens_paragraph or lead.lastindex != 3):
            words = lead[lead.lastindex or 0]
            if scope_kind(words) != "other":
                self.marks.append(Mark("lead", position, position, words))

    def definition(self, start: int, end: int) -> int:
        """Mark the definition whose command is text[start:end]."""
        stop = min(self.end, start + MAX_DEFINITION)
        line_end = self.text.find("\n", start, stop) + 1 or stop
        reaches = [min(line_end, start + _SHORT_DEFINITION)]
        if self.failures < _MAX_FAILURES:
            reaches += [min(stop, start + 3 * _SHORT_DEFINITION), stop]
        for reach in dict.fromkeys(reaches):
            tokens = tokenize(self.text, start, reach)
            try:
                name, macro, length = DEFINERS[self.text[start:end]](tokens, 0)
            except Unreadable:
                continue
            after = tokens[length - 1].end
            if after < reach or reach == stop:  # or else the cut may have shortened its last word
                self.marks.append(
                    Mark("define", start, after, definition=Definition(name, macro, start, after))
                )
                return after
        self.failures += 1
        return end
