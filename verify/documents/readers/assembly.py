"""From a scanner's marks to blocks of prose and mathematics, each with its scopes and its sentence."""

from __future__ import annotations

import re
import unicodedata
import weakref
from collections.abc import Sequence
from itertools import accumulate

from verify.documents.readers.blocks import Math, Prose, Scope
from verify.documents.readers.marks import BLANK, Mark, scope_kind
from verify.documents.readers.source import Source
from verify.latex.macros import Definition, Macros

MAX_SCOPES = 40
SENTENCE_REACH = 300  # characters on either side of a formula
_LEAD = "lead"
_SECTION = "section"
_LISTS = ("itemize", "enumerate", "description")
_MARKUP = (
    r"(?P<kept>\\(?:eq|c|C|auto)?ref\{[^{}]*\}|(?::eqref:|\{eq\})`[^`]*`)"
    r"|\]\([^()\s]*\)|</?[a-zA-Z][^<>]{0,200}>"
    r"|\\[a-zA-Z]+\*?|\\\W|[*{}\[\]`]|(?<!\w)_+|_+(?!\w)|(?P<gap>~|(?m:^)[ \t]*>)"
)
_SENTENCE_END = r"(?<!\bi\.e)(?<!\be\.g)(?<!\b[Ee]q)(?<!\bi\.i\.d)(?<!\bw\.r\.t)[.?!](?=\s)|[。？！\n]"


def plain_words(text: str) -> str:
    """Prose without its markup; references to equations stay."""
    bare = re.sub(
        _MARKUP,
        lambda found: found["kept"] or " " * bool(found["gap"] or found[0][0] == "\\"),
        text.replace(BLANK, ""),
    )
    return unicodedata.normalize("NFC", " ".join(bare.split()))


class Assembler:
    """Takes marks in order."""

    def __init__(self, source: Source, macros: Macros) -> None:
        self.source = source
        self.blocks: list[Prose | Math] = []
        self._macros = macros
        self._definitions: list[Definition] = []
        self._names: list[str] = []  # what opened each scope
        self._scopes: tuple[Scope, ...] = ()
        self._paragraph = 0
        self._position = 0
        self._last: Math | None = None
        self._last_display: Math | None = None

    @property
    def macros(self) -> Macros:
        self._macros, self._definitions = self._macros.define(self._definitions), []
        return self._macros

    @macros.setter
    def macros(self, macros: Macros) -> None:
        self._macros, self._definitions = macros, []

    def add(self, mark: Mark) -> None:
        self._prose(mark.start)
        self._position = max(self._position, mark.end)
        if mark.kind in ("inline", "display"):
            self._math(mark)
        elif mark.definition:
            self._definitions.append(mark.definition)
        elif mark.kind == "break":
            self._paragraph += 1
        elif mark.kind == "heading":
            self._heading(mark)
        elif mark.kind == "lead":
            self._close(_LEAD, within=(*_LISTS, "item", _SECTION))
            self._open(_LEAD, Scope(scope_kind(mark.name), mark.start, plain_words(mark.name)))
        elif mark.kind == "open" and mark.name != "document":
            kind = "item" if mark.name == "item" else scope_kind(mark.title)
            self._open(mark.name, Scope(kind, mark.start, plain_words(mark.title)))
        elif mark.kind == "close":
            self._close(mark.name, within=_LISTS if mark.name == "item" else ())

    def finish(self) -> tuple[Prose | Math, ...]:
        self._prose(len(self.source.text))
        _give_sentences(self.blocks, self.source.text)
        return tuple(self.blocks)

    def _open(self, name: str, scope: Scope) -> None:
        self._paragraph += 1
        if len(self._names) < MAX_SCOPES:
            self._names.append(name)
            self._scopes += (scope,)

    def _close(self, name: str, within: Sequence[str] = ()) -> None:
        """Close the innermost scope of this name and all inside it, unless one of `within` lies between."""
        for index in reversed(range(len(self._names))):
            if self._names[index] == name:
                self._keep(index)
            if len(self._names) == index or self._names[index] in within:
                return

    def _keep(self, count: int) -> None:
        self._paragraph += 1
        self._names, self._scopes = self._names[:count], self._scopes[:count]

    def _heading(self, mark: Mark) -> None:
        outer = [index + 1 for index, scope in enumerate(self._scopes) if 0 < scope.level < mark.level]
        count = outer[-1] if outer else 0
        self._keep(count + (self._names[count : count + 1] == ["title"]))
        title = plain_words(mark.name)
        self._open(_SECTION, Scope("section", mark.start, title, mark.level))
        if (kind := scope_kind(title)) != "other":
            self._open("title", Scope(kind, mark.start, title))
        self._last = self._last_display = None

    def _prose(self, end: int) -> None:
        start, text = self._position, self.source.text
        if start >= end:
            return
        breaks = [found.span() for found in re.compile(r"\n[\s>]*\n").finditer(text, start, end)]
        for stop, resume in [*breaks, (end, end)]:
            if words := plain_words(text[start:stop]):
                self.blocks.append(Prose(start, stop, words, self._scopes, self._paragraph))
            self._paragraph += resume > stop
            start = resume
        self._position = end

    def _math(self, mark: Mark) -> None:
        if not self.source.text[mark.first : mark.last].strip():
            return
        display = mark.kind == "display"
        block = Math(
            self.source, mark.first, mark.last, display, self.macros, self._scopes, self._paragraph, mark.name
        )
        block.doubtful = mark.doubtful
        # A chain goes on from the formula just before, or, in a display, from the display before.
        last, opening = self._last, self.source.text[mark.first : mark.last].lstrip("\\ \r\n\t")[:1]
        # An aligned row belongs under the rows above, even if an \intertext between them ends in a formula.
        aligned = display and opening == "&" and last is not self._last_display
        adjacent = (
            last is not None and self.blocks[-1] is last and last.scopes == self._scopes and not aligned
        )
        block.previous = last if adjacent else self._last_display if display else None
        if block.previous and (adjacent or opening in "&+"):
            block.previous.next = weakref.proxy(block)
        self.blocks.append(block)
        self._last = block
        if display or (adjacent and last is self._last_display):
            self._last_display = block


def _give_sentences(blocks: Sequence[Prose | Math], text: str) -> None:
    """A sentence runs through displays, but ends with a paragraph of prose or with its scope."""
    said = []
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if isinstance(block, Math):
            written = " ".join(text[block.start : block.end].split())
            stop = re.search(r"\.(?:\W|\\end\{\w+\*?\})*\Z", written[-40:]) and not re.search(
                r"(?:\.|right)\.\W*\Z", written[-12:]
            )
            words = f"${written if len(written) <= 80 else '…'}$" + "." * bool(stop)
        else:
            words = block.words
        runs_on = following is not None and following.scopes == block.scopes
        if following and following.paragraph != block.paragraph:
            runs_on &= any(isinstance(one, Math) and one.display for one in (block, following))
        touches = isinstance(following, Prose) and following.words[0] in ".,;:?!)，。；："
        said.append(words + (" " * (not touches) if runs_on else "\n"))
    flow, ends = "".join(said), list(accumulate(map(len, said)))
    pattern = re.compile(_SENTENCE_END)
    stops = iter([*(found.end() for found in pattern.finditer(flow)), len(flow) + 1])
    opened, closes = 0, next(stops)
    for block, words, end in zip(blocks, said, ends, strict=True):
        if isinstance(block, Math):
            start = end - len(words)
            while closes <= start:
                opened, closes = closes, next(stops)
            block.before = flow[max(opened, start - SENTENCE_REACH) : start].strip()
            after = start + words.rindex("$") + 1
            while closes < after:
                opened, closes = closes, next(stops)
            after += flow[after:end].startswith(".")  # the formula's own full stop
            block.after = flow[after : min(closes, after + SENTENCE_REACH)].strip()
