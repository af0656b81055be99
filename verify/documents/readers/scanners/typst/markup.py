"""Finds the formulas, structure and definitions of a Typst file.

Markup and code nest within one another. Of code, only its formulas and its blocks of content are read, and a
call such as `#theorem[…]` opens a scope. What a `#let`, `#set` or `#show` holds is a template, not a claim.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from verify.documents.readers.marks import Mark, scope_kind
from verify.documents.readers.scanners.base import MAX_DEFINITION, MAX_FORMULA, Scanner
from verify.documents.readers.scanners.typst.formulas import Lets, transcribe
from verify.documents.readers.scanners.typst.writing import write
from verify.documents.readers.transcripts import Syntax

MAX_NESTING = 200  # brackets of code and content
_NAME = r"[^\W\d][\w-]*+"
_LABEL = r"[\w:.-]*\w"
_STRING = r'"(?:[^"\\]|\\.)*+"?'
_COMMON = r"//.*|/\*|`+|\$|[\[\]]|\n"
_MARKUP = re.compile(rf"\\.|https?://[^\s\[\]]*|{_COMMON}|#|<{_LABEL}>|(?<!\w)@{_LABEL}")
_CODE = re.compile(rf"{_STRING}|{_COMMON}|[(){{}};]")
_MATH = re.compile(rf"\\.|{_STRING}|//.*|/\*(?s:.*?)(?:\*/|\Z)|#[\w.-]*+[(\[]|[)\]]\[|[$()\[\]]")
_LET = rf"#let\s+({_NAME})(?:\(([^()]*)\))?\s*=\s*(?:\(([^()]*)\)\s*=>|({_NAME})\s*=>)?\s*(.*)"
# Content that is drawn or struck out, and is no part of the argument.
_HIDDEN = re.compile(r"strike|hide|(?:cetz\.)?canvas|diagram|raw|image|bibliography")

Import = Callable[[str], None]  # takes in the definitions of the file that `#import` names


@dataclass(slots=True)
class _Frame:
    closer: str  # `]` of content, `)` or `}` of code, or a line end for a statement
    start: int
    call: str = ""  # the name of the function whose arguments it holds


class TypstScanner(Scanner):
    def __init__(self, text: str, lets: Lets, follow: Import) -> None:
        super().__init__(text)
        self.lets, self.follow = lets, follow
        self.frames: list[_Frame] = []
        self.template: _Frame | None = None  # the outermost frame within which nothing is marked

    def scan(self) -> None:
        position = self.line(0)
        while True:
            in_code = bool(self.frames) and self.frames[-1].closer != "]"
            found = (_CODE if in_code else _MARKUP).search(self.text, position)
            if in_code and not self.template:
                self.skip(position, found.start() if found else self.end)
            if not found:
                break
            if len(self.frames) > MAX_NESTING:
                message = f"brackets are nested more than {MAX_NESTING} deep, so the rest is not checked"
                self.problem(found.start(), self.end, message)
                return
            position = self.take(found[0], *found.span(), in_code)
        while self.frames:
            self.close(self.end, self.end)

    def skip(self, start: int, end: int) -> int:
        """Keep code out of the prose."""
        if start < end and not self.template:
            self.blank(start, end, " ")
        return end

    def add(self, mark: Mark) -> int:
        if not self.template:
            self.marks.append(mark)
        return mark.end

    def take(self, word: str, start: int, end: int, in_code: bool) -> int:
        """Mark what begins with this word, and say where to go on."""
        closer = self.frames[-1].closer if self.frames else ""
        if word == "$":
            return self.math(start, end)
        if word[:2] in ("//", "/*"):
            end = end if word[1] == "/" else self.comment_end(end)
            return self.add(Mark("comment", start, end, self.text[start:end].strip("/* \t\n")))
        if word[0] == "`":
            close = None if word == "``" else self.closer(word, end)
            return self.add(Mark("hidden", start, close.end() if close else end))
        if closer == "\n" and word in "\n;]})":
            self.close(start, start)
            return self.skip(start, end) if word == ";" else start
        if word == closer:
            return self.close(start, end)
        if word == "[" or (in_code and word in "({"):
            return self.open(start, end, "")
        if in_code:
            return self.skip(start, end)
        if word == "#":
            return self.code(start, end)
        if word == "\n":
            return self.line(end)
        return self.skip(start, end) if word[0] in "<@" else end

    def comment_end(self, position: int) -> int:
        depth = 1
        for found in re.compile(r"/\*|\*/").finditer(self.text, position):
            depth += 1 if found[0] == "/*" else -1
            if not depth:
                return found.end()
        return self.end

    def line(self, start: int) -> int:
        """Take a heading or a list item at the start of a line."""
        if self.template:
            return start
        if heading := self.match(r"[ \t]*+(=+)[ \t]+(?=(.*))", start):
            title = re.sub(rf"<{_LABEL}>|@{_LABEL}|//.*", "", heading[2])
            # A title with markup is read on as prose, since a formula or a bracket may begin in it.
            end = heading.end() if re.search(r"[$#\[\]`/]", heading[2]) else heading.end(2)
            return self.add(Mark("heading", start, end, title.strip(), level=len(heading[1])))
        if item := self.match(r"[ \t]*+(?:[-+/]|\d+\.)[ \t]+", start):
            return self.add(Mark("break", start, item.end()))
        self.lead(start, self.text.endswith("\n\n", 0, start))
        return start

    def code(self, start: int, end: int) -> int:
        """Take what follows a `#`."""
        found = self.match(rf"{_NAME}(?:\.{_NAME})*+", end)
        name, end = (found[0], found.end()) if found else ("", end)
        if name in ("let", "set", "show", "import", "include", "if", "for", "while", "context"):
            self.frames.append(_Frame("\n", start, name))
            if name not in ("if", "context"):
                self.template = self.template or self.frames[-1]
            return self.skip(start, end)
        if self.text.startswith(("(", "[", "{"), end):
            return self.open(start, end + 1, name or "block")
        return self.skip(start, end)

    def open(self, start: int, end: int, call: str) -> int:
        opener = self.text[end - 1]
        is_prose = opener == "[" and not call and (not self.frames or self.frames[-1].closer == "]")
        self.frames.append(_Frame({"(": ")", "[": "]", "{": "}"}[opener], start, call))
        if _HIDDEN.fullmatch(call):
            self.template = self.template or self.frames[-1]
        if scope_kind(call) != "other":
            title = self.match(r'\s*(?:\w+: *)?(?:"([^"\n]{0,200})"|\[([^\[\]$\n]{0,200})\])', end)
            words = title[title.lastindex or 0] if title and opener == "(" else ""
            return self.add(Mark("open", start, end, call, f"{call} {words}"))
        return end if is_prose else self.skip(start, end)

    def close(self, start: int, end: int) -> int:
        frame = self.frames.pop()
        if frame.call and frame.closer != "\n" and self.text.startswith(("[", "("), end):  # more arguments
            frame.closer = "]" if self.text[end] == "[" else ")"
            self.frames.append(frame)
            return self.add(Mark("break", start, end + 1))
        if frame is self.template:
            self.template = None
            self.statement(self.text[frame.start : start])
            return self.hide(frame.start, end)
        if scope_kind(frame.call) != "other":
            return self.add(Mark("close", start, end, frame.call))
        if self.frames and self.frames[-1].closer != "]" and frame.closer == "]":
            return self.add(Mark("break", start, end))  # one argument of several, such as a table's cell
        return self.skip(start, end)

    def statement(self, text: str) -> None:
        if imported := re.match(r'#import\s+"([^"@][^"]*)"', text):
            self.follow(imported[1])
        elif let := re.match(_LET, text[:MAX_DEFINITION], re.DOTALL):
            listed = next((names for names in let.group(2, 3, 4) if names is not None), None)
            parameters = (
                None if listed is None else tuple(re.findall(rf"(?:\A|,)\s*({_NAME})\s*(?=,|\Z)", listed))
            )
            value = let[5].strip()
            if block := re.fullmatch(r"\{\s*([^\n{};]*?)\s*\}", value):
                value = block[1]
            outside_formulas = re.sub(rf"\$[^$]*\$|{_STRING}", "", value)
            is_plain = len(text) <= MAX_DEFINITION and not re.search(
                r"[{}*/+=]|\.\.|\b(?:if|for)\b", outside_formulas
            )
            self.lets.add(let[1], parameters, value if is_plain else "")

    def math(self, start: int, first: int) -> int:
        """A formula is a display if it opens and closes with white space."""
        last = self.math_end(first)
        if last is None:
            return first if self.template else self.stray(start, first)
        if self.template:
            return last + 1
        label = self.match(rf"[ \t]*<({_LABEL})>", last + 1)
        end, name = (label.end(), label[1]) if label else (last + 1, "")
        display = self.text[first].isspace() and self.text[last - 1].isspace()
        mark = Mark("display" if display else "inline", start, end, name, first=first, last=last)
        return self.transcribed(
            mark, Syntax(partial(transcribe, self.lets, self.lets.count), write, groups=True)
        )

    def math_end(self, position: int) -> int | None:
        """The closing `$`. Formulas may stand within the brackets of code within a formula."""
        depth, passed = 0, None
        if "$" in self.unclosed:
            return None
        for found in _MATH.finditer(self.text, position):
            word = found[0]
            if word == "$" and not depth:
                return found.start()
            if word == "$":
                passed = passed or found.start()
                if found.start() - position > MAX_FORMULA // 100:  # the code is never closed
                    return passed
            elif word[0] == "#" or (depth and word in ("(", "[")):
                depth += 1
            elif depth and word in (")", "]"):
                depth -= 1
        if passed is None:
            self.unclosed.add("$")
        return passed
