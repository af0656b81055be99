"""Typst's mathematical syntax, transcribed as LaTeX.

The grammar is Typst's own. A word of several letters is a name. Scripts bind more tightly than `/`, which
takes one operand on each side, and both drop the round brackets of their operands: `2 (a+b)/c^2` is
`2 \\frac{a+b}{c^{2}}`. A letter or name is one operand with the bracket that touches it. There is one
departure: in `f_i(x)`, which Typst prints with `(x)` in the subscript, the bracket is the argument of `f_i`.

Code is never run. A `#let` whose value is a formula, a string, a number or calls of such is expanded as a
macro would be. Any other name becomes an unknown LaTeX command.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from verify.documents.readers.scanners.typst.names import ENVIRONMENTS, FUNCTIONS, SHORTHANDS, SYMBOLS
from verify.documents.readers.transcripts import Piece
from verify.latex.packages import PACKAGE_MACROS
from verify.latex.tokens import Unreadable

MAX_NESTING = 60
MAX_GROWTH = 200  # operands and pieces that definitions may make, for each character of a formula
_TOO_DEEP = f"it is nested more than {MAX_NESTING} deep"
_LETTER = r"[^\W\d_⁰-₟²³¹\u2e80-\ud7ff]"
_NAME = rf"{_LETTER}(?:{_LETTER}|\d)+(?:\.[a-zA-Z]+)*"
_CODE_NAME = r"[^\W\d][\w]*(?:-\w+)*(?:\.[a-zA-Z]+)*"
_STRING = r'"(?:[^"\\]|\\.)*+"'
_GAP = re.compile(r"(?:\s+|//.*|/\*(?s:.*?)(?:\*/|\Z))*+")
_SIGNS = "|".join(map(re.escape, sorted(SHORTHANDS, key=len, reverse=True)))
_WORD = (
    rf"(?P<number>\d+(?:\.\d+)?)|(?P<string>{_STRING})|(?P<escape>\\u\{{[\da-fA-F]{{1,5}}\}}|\\\S)|{_SIGNS}|."
)
_MATH_WORD = re.compile(rf"(?P<name>{_NAME})|{_WORD}", re.DOTALL)
_CODE_WORD = re.compile(rf"(?P<name>{_CODE_NAME})|{_WORD}", re.DOTALL)
_OPENERS, _CLOSERS = ("(", "[", "{"), (")", "]", "}")
_ROOTS = {"√": r"\sqrt", "∛": r"\sqrt[3]", "∜": r"\sqrt[4]"}
_ESCAPES = {"{": r"\{", "}": r"\}", "#": r"\#", "$": r"\$", "%": r"\%", "&": r"\&", "_": r"\_"}
_ESCAPES |= {"\\": r"\backslash", "^": r"\wedge"}
_FRACTION, _SECOND_SCRIPT, _SCRIPT = 1, 2, 3  # how tightly each binds


@dataclass(frozen=True, slots=True)
class Let:
    """`#let name(parameters) = value`. An empty value is code that is not understood."""

    order: int
    parameters: tuple[str, ...] | None
    value: str


class Lets:
    """The definitions of a document. Each sees only those before it, so none is recursive."""

    def __init__(self) -> None:
        self.count = 0
        self._by_name: dict[str, list[Let]] = {}

    def add(self, name: str, parameters: tuple[str, ...] | None, value: str) -> None:
        self._by_name.setdefault(name, []).append(Let(self.count, parameters, value))
        self.count += 1

    def find(self, name: str, before: int) -> Let | None:
        found = self._by_name.get(name, [])
        index = bisect_left(found, before, key=lambda let: let.order)
        return found[index - 1] if index else None


@dataclass(slots=True)
class _Arguments:
    rows: list[list[list[Piece]]] = field(default_factory=lambda: [[]])  # parted by `;`, then by `,`
    named: dict[str, list[Piece]] = field(default_factory=dict)
    whole: list[Piece] = field(default_factory=list)  # as written, with the commas


def transcribe(lets: Lets, before: int, written: str) -> list[Piece]:
    """The LaTeX for a formula that follows the first `before` definitions. Raises `Unreadable`."""
    parser = _Parser(written, lets, before, {}, [MAX_GROWTH * (len(written) + 10)], 0)
    return parser.sequence(())


class _Parser:
    def __init__(
        self,
        text: str,
        lets: Lets,
        before: int,
        bound: Mapping[str, list[Piece]],
        budget: list[int],
        depth: int,
    ) -> None:
        self.text, self.lets, self.before, self.bound = text, lets, before, bound
        self.budget = budget  # shared with the parsers of definitions
        self.depth = depth
        self.position = 0
        self.in_code = False
        self.call_site: tuple[int, int] | None = None  # in a definition, every piece takes its span

    def piece(self, latex: str, start: int, end: int) -> Piece:
        """A command is followed by a space, so that no letter runs into it."""
        is_command = latex[-1:].isalpha() and "\\" in latex
        return Piece(latex + " " if is_command else latex, *(self.call_site or (start, end)))

    def spend(self, work: int) -> None:
        self.budget[0] -= work
        if self.budget[0] < 0:
            raise Unreadable("its definitions expand too far", 0, 0)

    def descend(self) -> None:
        self.depth += 1
        self.spend(1)
        if self.depth > MAX_NESTING:
            raise Unreadable(_TOO_DEEP, 0, 0)

    def after_gap(self) -> int:
        gap = _GAP.match(self.text, self.position)
        return gap.end() if gap else self.position

    def gap(self) -> list[Piece]:
        """Take white space and comments. A `verify:` comment is kept as one of LaTeX."""
        start, self.position = self.position, self.after_gap()
        gap = self.text[start : self.position]
        if "/" in gap:
            comment = re.search(r"verify ?:[^\n*]*", gap)
            gap = f"% {comment[0]}\n" if comment else "\n" if "\n" in gap else " "
        return [self.piece(gap, start, self.position)] if gap else []

    def at(self, words: str | tuple[str, ...]) -> bool:
        return self.text.startswith(words, self.position)

    def sequence(self, stops: tuple[str, ...]) -> list[Piece]:
        pieces = self.gap()
        while self.position < len(self.text) and not self.at(stops):
            pieces += self.expression(0)
            pieces += self.gap()
        return pieces

    def expression(self, floor: int, in_subscript: bool = False) -> list[Piece]:
        """An operand, with the scripts and fraction bars after it that bind more tightly than `floor`."""
        depth, start = self.depth, self.position
        self.descend()
        left, has_script = self.atom(in_subscript), False
        while True:
            end, following = self.position, self.after_gap()
            sign = self.text[following : following + 1]
            if self.at("'") or (self.at("!") and not self.at("!=")):
                self.position += 1
                left.append(self.piece(self.text[end], end, end + 1))
            elif sign in ("^", "_") and (floor < _SCRIPT or (sign == "_") == in_subscript):  # as in `a^b^c`
                left += self.script(following, _SECOND_SCRIPT if has_script else _SCRIPT)
                has_script = True
            elif sign == "/" and floor < _FRACTION:
                self.descend()
                self.position = following + 1
                left = [
                    self.piece(r"\frac", start, start),
                    *self.braced(left, start, end),
                    *self.operand(_FRACTION),
                ]
            else:
                self.depth = depth
                return left

    def script(self, position: int, floor: int) -> list[Piece]:
        """The second script on a base takes in any that follow: `x_0^r_0` has the power `r_0`."""
        sign, self.position = self.text[position], position + 1
        return [self.piece(sign, position, position + 1), *self.operand(floor, sign == "_")]

    def operand(self, floor: int, in_subscript: bool = False) -> list[Piece]:
        start = self.position = self.after_gap()
        if start == len(self.text) or self.at((*_CLOSERS, "$")):
            return self.braced([], start, start)
        return self.braced(self.expression(floor, in_subscript), start, self.position)

    def braced(self, pieces: list[Piece], start: int, end: int) -> list[Piece]:
        """As an argument in LaTeX. Round brackets around the whole become the braces."""
        if self.text[start : start + 1] == "(" and _is_one_bracket(pieces):
            return [self.piece("{", start, start + 1), *pieces[1:-1], self.piece("}", end - 1, end)]
        return [self.piece("{", start, start), *pieces, self.piece("}", end, end)]

    def atom(self, in_subscript: bool) -> list[Piece]:
        found = (_CODE_WORD if self.in_code else _MATH_WORD).match(self.text, self.position)
        assert found
        word, (start, self.position) = found[0], found.span()
        if found["name"]:
            return self.name(word, start, in_subscript)
        if word in _OPENERS and not self.in_code:
            return self.bracket(word, start)
        if word == "#":
            return self.code(start)
        if word in _ROOTS:
            return [self.piece(_ROOTS[word], start, self.position), *self.operand(_FRACTION)]
        if self.in_code and word in ("$", "[", "("):
            return self.nested(word)
        if found["string"]:
            latex = _text(word[1:-1])
        elif found["escape"]:
            character = chr(int(word[3:-1], 16)) if len(word) > 2 else word[1]
            latex = "\ufffd" if "\ud800" <= character <= "\udfff" else _ESCAPES.get(character, character)
        else:
            latex = r"\\" if word == "\\" else SHORTHANDS.get(word, word)
        pieces = [self.piece(latex, start, self.position)]
        if (word.isalpha() or found["string"]) and not in_subscript:
            pieces += self.touching_bracket()
        return pieces

    def touching_bracket(self) -> list[Piece]:
        if self.in_code or not self.at(_OPENERS):
            return []
        self.position += 1
        return self.bracket(self.text[self.position - 1], self.position - 1)

    def bracket(self, opener: str, start: int) -> list[Piece]:
        """Any bracket closes any other, and one that is never closed reaches to the end."""
        pieces = [
            self.piece(SHORTHANDS.get(opener, opener), start, start + 1),
            *self.sequence((*_CLOSERS, "$")),
        ]
        if self.at(_CLOSERS):
            closer = self.text[self.position]
            self.position += 1
            pieces.append(self.piece(SHORTHANDS.get(closer, closer), self.position - 1, self.position))
        return pieces

    def nested(self, opener: str) -> list[Piece]:
        """In code: a formula, a block of content, or round brackets."""
        closer = {"$": "$", "[": "]", "(": ")"}[opener]
        if opener == "[" and (
            words := re.compile(r"[^\[\]$#]*\w[^\[\]$#]*(?=\])").match(self.text, self.position)
        ):
            self.position = words.end() + 1
            return [self.piece(_text(words[0]), *words.span())]
        self.in_code = opener != "$"
        pieces = self.sequence((closer,))
        self.in_code, self.position = True, min(self.position + 1, len(self.text))
        return pieces

    def code(self, start: int) -> list[Piece]:
        """What follows a `#`. A call that only holds content, such as a box, stands for that content."""
        outer, self.in_code = self.in_code, True
        if self.position == len(self.text):
            pieces = []
        elif space := re.compile(r"([hv])\(([^()]*)\)|qed(?:here)?\b").match(self.text, self.position):
            self.position = space.end()
            is_wide = space[1] == "h" and not space[2].startswith(("-", "0", "."))
            pieces = [self.piece(r"\quad" if is_wide else " ", start, self.position)]
        else:
            pieces = self.atom(False)
        self.in_code = outer
        self.position += self.at(";") and not outer
        return pieces

    def name(self, word: str, start: int, in_subscript: bool) -> list[Piece]:
        end = self.position
        if word in self.bound:
            self.spend(len(self.bound[word]))
            return [*self.bound[word], *self.touching_bracket()]
        let = self.lets.find(word, self.before)
        builtin = re.sub(r"\A(?:std\.)?(?:math|sym)\.", "", word)
        if let and let.value and (let.parameters is None or self.at("(")):
            if let.parameters is not None:
                return self.expand(let, start, self.arguments())
            if not re.fullmatch(_CODE_NAME, let.value) or not self.at("("):
                return [*self.expand(let, start, _Arguments()), *self.touching_bracket()]
            builtin, let = re.sub(r"\A(?:math|sym)\.", "", let.value), None  # another name for a function
        # Authors redefine `cases` and `vec` to change their look, so a name of Typst's keeps its meaning.
        if self.at("(") and (builtin in FUNCTIONS or builtin in _CALLS or _package_call(builtin)):
            arguments = self.arguments()
            if self.in_code and self.at("["):  # content after the bracket is the last argument
                self.position += 1
                arguments.rows = [[self.nested("[")]]
            return self.call(builtin, start, arguments)
        if self.in_code and self.at(("(", "[")):
            if self.at("("):
                self.arguments()
            if self.at("["):
                self.position += 1
                return self.nested("[")
            return [self.piece(_command(builtin), start, self.position)]
        pieces = [self.piece(SYMBOLS.get(builtin) or _command(builtin), start, end)]
        return pieces if in_subscript else pieces + self.touching_bracket()

    def arguments(self) -> _Arguments:
        arguments = _Arguments()
        self.position += 1
        while True:
            named = re.compile(r"\s*([a-zA-Z][\w-]*):(?![=:])").match(self.text, self.position)
            self.position = named.end() if named else self.position
            value = self.sequence((",", ";", ")") if self.in_code else (",", ";", ")", "$"))
            sign = self.text[self.position : self.position + 1]
            if named:
                arguments.named[named[1]] = value
            else:
                arguments.whole += value
                if sign == "," or _spelt(value):
                    arguments.rows[-1].append(value)
            if sign in ("", "$"):
                raise Unreadable("the bracket of a function is never closed", 0, 0)
            self.position += 1
            if sign == ")":
                return arguments
            if not named:
                arguments.whole.append(self.piece(sign, self.position - 1, self.position))
            if sign == ";":
                arguments.rows.append([])

    def expand(self, let: Let, start: int, arguments: _Arguments) -> list[Piece]:
        bound = dict(zip(let.parameters or (), arguments.rows[0], strict=False)) | arguments.named
        inner = _Parser(let.value, self.lets, let.order, bound, self.budget, self.depth)
        inner.in_code, inner.call_site = True, self.call_site or (start, self.position)
        self.spend(len(let.value) // 8)
        return inner.sequence(())

    def call(self, name: str, start: int, arguments: _Arguments) -> list[Piece]:
        values = [cell for row in arguments.rows for cell in row]
        if name in ("vec", "mat", "cases", "dcases"):
            return self.grid(name, start, arguments)
        if name == "op":
            word = re.sub(r"\\text|[^a-zA-Z]", "", _spelt(values[0])) if values else ""
            return [self.piece(rf"\operatorname{{{word}}}", start, self.position)]
        if name == "lr":
            return arguments.whole[:-1] if _spelt(arguments.whole[-1:]) == "," else arguments.whole
        if name == "attach":
            corners = [corner for corner in ("b", "br", "t", "tr", "bl", "tl") if corner in arguments.named]
            values = values[:1] + [arguments.named[corner] for corner in corners]
            scripts = [f"{'_' if at[0] == 'b' else '^'}{{#{n}}}" for n, at in enumerate(corners, 2)]
            on_left = [script for script, at in zip(scripts, corners, strict=True) if at[-1] == "l"]
            template = "".join(
                [*["{}"] * bool(on_left), *on_left, "#1", *scripts[: len(scripts) - len(on_left)]]
            )
        elif name == "accent":
            accent = _spelt(values[-1]).strip("\\ ") if values else ""
            accent = {"to": "arrow", "cdot": "dot", "sim": "tilde", "-": "macron"}.get(accent, accent)
            template = FUNCTIONS.get(accent, r"\accent{#1}")
        elif name in FUNCTIONS:
            template = FUNCTIONS[name]
        elif name in ("dv", "pdv") and len(values) == 3 and _spelt(values[2]).isdigit():
            template = rf"\{name}[#3]{{#1}}{{#2}}"
        else:
            values = [value for value in values if _spelt(value)]
            template = "\\" + name + "".join(f"{{#{number}}}" for number in range(1, min(len(values), 9) + 1))
        return self.filled(template, values, start)

    def filled(self, template: str, values: Sequence[list[Piece]], start: int) -> list[Piece]:
        """Each stretch of a template stands for the text between the arguments around it."""
        pieces, position = [], start
        parts = re.split(r"#(\d)", template)
        for latex, number in zip(parts[::2], parts[1::2], strict=False):
            value = values[int(number) - 1] if int(number) <= len(values) else []
            first = value[0].start if value else position
            pieces += [self.piece(latex, position, max(position, first)), *value]
            position = value[-1].end if value else position
        return [*pieces, self.piece(parts[-1], min(position, self.position), self.position)]

    def grid(self, name: str, start: int, arguments: _Arguments) -> list[Piece]:
        rows = arguments.rows if name == "mat" else [[cell] for cell in arguments.rows[0]]
        delimiter = re.sub(r"\\text|\A\{|\}\Z|\\", "", _spelt(arguments.named.get("delim", [])))
        delimiter = delimiter.removeprefix("{").strip() or "("
        environment = "cases" if name.endswith("cases") else ENVIRONMENTS.get(delimiter, "matrix")
        pieces, latex, position = [], rf"\begin{{{environment}}}", start
        for row in rows:
            for cell in row:
                first = cell[0].start if cell else position
                pieces += [self.piece(latex, position, max(position, first)), *cell]
                latex, position = "&", cell[-1].end if cell else position
            latex = r"\\ " if pieces else latex
        closing = ("" if pieces else latex) + rf"\end{{{environment}}}"
        return [*pieces, self.piece(closing, min(position, self.position), self.position)]


_CALLS = frozenset({"vec", "mat", "cases", "dcases", "op", "attach", "accent"})


def _package_call(name: str) -> bool:
    """Typst's physica package has the names and arguments of LaTeX's physics package."""
    return "m" in PACKAGE_MACROS.get("\\" + name, ("", ""))[0]


def _spelt(pieces: Sequence[Piece]) -> str:
    return "".join([piece.latex for piece in pieces]).strip()


def _is_one_bracket(pieces: Sequence[Piece]) -> bool:
    depth = 0
    for count, piece in enumerate(pieces, 1):
        depth += (piece.latex in ("(", "[", r"\{")) - (piece.latex in (")", "]", r"\}"))
        if not depth:
            return count == len(pieces) and piece.latex == ")"
    return False


def _command(name: str) -> str:
    """The LaTeX command of the same name, which may be unknown. A command's name has only letters."""
    if len(name) == 1:
        return name
    letters = re.sub(r"\d", lambda digit: chr(ord("A") + int(digit[0])), name)
    letters = re.sub(r"[^a-zA-Z]+(.?)", lambda found: found[1].upper() if found[1].isascii() else "", letters)
    return "\\" + letters if letters else _text(name)


def _text(words: str) -> str:
    words = re.sub(r"\\(.)", r"\1", words)
    return rf"\text{{{''.join([_ESCAPES.get(character, character) for character in words])}}}"
