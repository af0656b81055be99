"""From tokens to lexemes: names and numbers are spelled out, and what only affects the look is taken away."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence

from verify.latex import vocabulary as known
from verify.latex.lexemes import LENGTH_LIMIT, NESTING_LIMIT, TOO_DEEP, Lexeme
from verify.latex.tokens import Token, group_end, render, spelling
from verify.latex.units import unit_size
from verify.latex.vocabulary import BLANK, SPACE
from verify.latex.words import DIGITS, named, number, spell, styled, upright

_LETTERS = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
_SIMPLE = {
    **{text: (kind, text) for text, kind in known.SIGNS.items()},
    **{text: ("relation", text) for text in known.RELATIONS},
    **{text: ("connective", text) for text in known.CONNECTIVES},
    **{text: ("operator", word) for text, word in known.OPERATOR_COMMANDS.items()},
}
_PAIRS = {"<=": r"\le", ">=": r"\ge", ":=": r"\coloneqq", "=:": r"\eqqcolon", "==": "=", "=>": r"\implies"}
_NEGATED = {"=": r"\ne", r"\in": r"\notin", "<": r"\ge", ">": r"\le"}
_INFIX = frozenset({"over", "choose", "atop"})


def lex(tokens: Sequence[Token]) -> list[Lexeme]:
    if len(tokens) > LENGTH_LIMIT:
        raise tokens[LENGTH_LIMIT].error(f"the formula has more than {LENGTH_LIMIT} tokens")
    lexer = _Lexer(tokens)
    lexer.run(0, len(tokens), "")
    return lexer.out


class _Lexer:
    """Each `read_…` method takes the index of a token and gives the index after what belongs to it."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.out: list[Lexeme] = []
        self.closer = _match_braces(tokens)
        self.end = len(tokens)
        self.font = ""
        self.gap = 0
        self.depth = 0
        self.lists = 0  # how many brackets and subscripts are open
        self.grids: list[bool] = []  # for each open environment, whether it has cells
        self.lefts: list[tuple[Lexeme, int]] = []  # each open \left, and its place in `out`

    def emit(self, kind: str, text: str, first: Token, last: Token | None = None) -> None:
        self.out.append(Lexeme(kind, text, first.start, (last or first).end, self.gap or first.spaced))
        self.gap = 0

    def text_at(self, index: int) -> str:
        return self.tokens[index].text if index < self.end else ""

    def run(self, index: int, end: int, font: str) -> None:
        outer = self.end, self.font
        self.end, self.font = end, font
        self.depth += 1
        if self.depth > 2 * NESTING_LIMIT:
            raise self.tokens[index - 1].error(TOO_DEEP)
        while index < end:
            index = self.read_one(index)
        self.depth -= 1
        self.end, self.font = outer

    def read_one(self, index: int) -> int:
        token = self.tokens[index]
        text = token.text
        if text in _LETTERS:
            return self.read_letters(index)
        if reader := _READERS.get(text):
            return reader(self, index)
        if simple := _SIMPLE.get(text):
            self.emit(simple[0], simple[1], token)
        elif text in known.SYMBOLS:
            self.emit("sym", styled(known.SYMBOLS[text], self.font), token)
        elif text in known.SPACES:
            self.gap = max(self.gap, known.SPACES[text])
        elif text in known.FONT_SWITCHES:
            self.font = known.FONT_SWITCHES[text]
        elif text[0].isalpha():
            return self.read_foreign(index)
        else:
            self.emit("unknown", text, token)
        return index + 1

    def read_letters(self, index: int) -> int:
        tokens = self.tokens
        letters = [tokens[index]]
        while index + 1 < self.end:
            following = tokens[index + 1]
            # Scrapers put braces round the letter that carries a script: `co{s}^2`.
            braced = following.text == "{" and self.closer[index + 1] == index + 3
            if following.spaced or tokens[index + 1 + braced].text not in _LETTERS:
                break
            letters.append(tokens[index + 1 + braced])
            index += 3 if braced else 1
        if len(letters) == 1 and not self.font:
            self.emit("sym", letters[0].text, letters[0])
            return index + 1
        position = 0
        for kind, text, length in spell(spelling(letters), self.font, self.text_at(index + 1)):
            self.emit(kind, text, letters[position], letters[position + length - 1])
            position += length
        return index + 1

    def read_foreign(self, index: int) -> int:
        """A letter with an accent, or words in another script."""
        letter, *marks = unicodedata.normalize("NFD", self.tokens[index].text)
        if letter in _LETTERS and len(marks) == 1 and marks[0] in known.COMBINING_ACCENTS:
            self.emit("accent", known.COMBINING_ACCENTS[marks[0]], self.tokens[index])
            self.emit("sym", styled(letter, self.font), self.tokens[index])
            return index + 1
        stop = index + 1
        while not (text := self.text_at(stop)).isascii() and text[0].isalpha():
            stop += 1
        self.prose(self.tokens[index:stop])
        return stop

    def read_number(self, index: int) -> int:
        token = self.tokens[index]
        if token.text == "." and self.text_at(index + 1) == ".":
            stop = index + 2
            while self.text_at(stop) == ".":
                stop += 1
            self.emit("dots", r"\dots", token, self.tokens[stop - 1])
            return stop
        text, stop = number(self.tokens, index, self.end, self.lists > 0)
        if not text:
            self.emit(".", ".", token)
            return index + 1
        if self.font in ("bold", r"\mathbb") and text in "01":
            self.emit("sym", styled(text, self.font), token)
        else:
            self.emit("num", text, token, self.tokens[stop - 1])
        return stop

    def read_sign(self, index: int) -> int:
        """A sign that may be the first half of a relation."""
        token = self.tokens[index]
        following = self.text_at(index + 1)
        if token.text == r"\not":
            pair = _NEGATED.get(following)
        else:
            pair = _PAIRS.get(token.text + following)
            if pair and (self.tokens[index + 1].spaced or self.lists):
                pair = None
        text = pair or token.text
        self.emit(*_SIMPLE.get(text, ("unknown", text)), token, self.tokens[index + bool(pair)])
        return index + 1 + bool(pair)

    def read_bracket(self, index: int) -> int:
        kind = known.SIGNS[self.tokens[index].text]
        self.lists += 1 if kind in known.OPENERS else -1
        self.emit(kind, self.tokens[index].text, self.tokens[index])
        return index + 1

    def read_braces(self, index: int) -> int:
        """Braces do not show, so they group only under a script, after an operator or round `\\over`."""
        out, close, place = self.out, self.closer[index], len(self.out)
        operand = self.after_operator()
        self.gap = self.gap or self.tokens[index].spaced
        self.run(index + 1, close, self.font)
        scripted = self.text_at(close + 1) in ("^", "_", "'", "!")
        if len(out) == place and scripted:
            self.emit("sym", "", self.tokens[index], self.tokens[close])
        elif len(out) == place + 1:
            out[place].start, out[place].end = self.tokens[index].start, self.tokens[close].end
        elif len(out) > place and _is_group(out[place:], scripted or operand):
            self.enclose(place, self.tokens[index], self.tokens[close])
        return close + 1

    def after_operator(self) -> bool:
        """Whether the last thing read is a slash, or an operator with at most simple scripts."""
        place = len(self.out) - 1
        while place > 1 and self.out[place - 1].kind in "^_":
            place -= 2
        return place >= 0 and self.out[place].kind in ("operator", "/") and "int" not in self.out[place].text

    def enclose(self, place: int, first: Token, last: Token) -> None:
        gap = self.out[place].gap if place < len(self.out) else 0
        self.out.insert(place, Lexeme("{", "{", first.start, first.end, gap))
        self.out.append(Lexeme("}", "}", last.start, last.end))
        self.gap = 0

    def skip_argument(self, index: int) -> int:
        if index >= self.end:
            raise self.tokens[index - 1].error("an argument is missing")
        return self.closer[index] + 1 if self.tokens[index].text == "{" else index + 1

    def skip_optional(self, index: int) -> int:
        return group_end(self.tokens, index, "]") + 1 if self.text_at(index) == "[" else index

    def splice(self, index: int, font: str) -> int:
        """The argument at `index`, as if it had no braces."""
        stop = self.skip_argument(index)
        text = self.tokens[index].text
        if text == "{":
            self.run(index + 1, stop - 1, font)
        elif text[0] == "\\" and text in _READERS:
            self.depth += 1
            if self.depth > 2 * NESTING_LIMIT:
                raise self.tokens[index].error(TOO_DEEP)
            outer, self.font = self.font, font
            stop = self.read_one(index)
            self.font = outer
            self.depth -= 1
        else:
            self.run(index, stop, font)
        return stop

    def argument(self, index: int, font: str) -> int:
        """The argument at `index`, as one name or number, or else in braces."""
        out, place = self.out, len(self.out)
        stop = self.splice(index, font)
        if len(out) != place + 1 or out[place].kind not in ("num", "sym") or stop > index + 1:
            self.enclose(place, self.tokens[index], self.tokens[stop - 1])
        return stop

    def read_script(self, index: int) -> int:
        token = self.tokens[index]
        self.emit(token.text, token.text, token)
        lists = self.lists
        self.lists += 1
        stop = self.argument(index + 1, "")
        self.lists = lists
        return stop

    def read_fraction(self, index: int) -> int:
        token = self.tokens[index]
        self.emit(known.FRACTIONS[token.text], token.text, token)
        return self.argument(self.argument(self.skip_optional(index + 1), self.font), self.font)

    def read_genfrac(self, index: int) -> int:
        arguments = [index + 1]
        for _ in range(4):
            arguments.append(self.skip_argument(arguments[-1]))
        left, _, rule = [spelling(self.tokens[arguments[n] : arguments[n + 1]]).strip("{}") for n in range(3)]
        kind = "frac" if rule[:1] != "0" and not left else "binom" if left == "(" else "stack"
        self.emit(kind, r"\genfrac", self.tokens[index])
        return self.argument(self.argument(arguments[-1], self.font), self.font)

    def read_root(self, index: int) -> int:
        token = self.tokens[index]
        stop = self.skip_optional(index + 1)
        first = index + 2
        if token.text == r"\root":
            first, stop = index + 1, group_end(self.tokens, index, r"\of") + 1
        self.emit("root" if stop > index + 1 else "sqrt", token.text, token)
        if stop > index + 1:
            place = len(self.out)
            self.run(first, stop - 1, "")
            self.enclose(place, self.tokens[first - 1], self.tokens[stop - 1])
        if token.text == r"\surd" or self.text_at(stop) in ("(", r"\left"):
            return stop
        return self.argument(stop, self.font)

    def read_accent(self, index: int) -> int:
        self.emit("accent", known.ACCENTS[self.tokens[index].text], self.tokens[index])
        return self.argument(index + 1, self.font)

    def read_pmod(self, index: int) -> int:
        self.emit("modulo", r"\pmod", self.tokens[index])
        return self.argument(index + 1, self.font)

    def widen(self, place: int, index: int, stop: int) -> int:
        """One lexeme that a command made takes the span of the whole command."""
        if len(self.out) == place + 1:
            self.out[place].start, self.out[place].end = self.tokens[index].start, self.tokens[stop - 1].end
        return stop

    def read_font(self, index: int) -> int:
        self.gap = self.gap or BLANK
        return self.widen(len(self.out), index, self.splice(index + 1, known.FONTS[self.tokens[index].text]))

    def read_operatorname(self, index: int) -> int:
        first = index + 1 + (self.text_at(index + 1) == "*")
        stop = self.skip_argument(first)
        word = "".join([token.text for token in self.tokens[first:stop] if token.text.isalnum()])
        if not word:
            return self.splice(first, r"\mathrm")
        self.emit(*named(word)[:2], self.tokens[index], self.tokens[stop - 1])
        return stop

    def read_text(self, index: int) -> int:
        stop = self.skip_argument(index + 1)
        braced = stop > index + 2
        first, last, place = index + 1 + braced, stop - braced, len(self.out)
        if braced and self.tokens[first].spaced:
            self.gap = max(self.gap, SPACE)
        marks = [at for at in range(first, last) if self.tokens[at].text in ("$", r"\(", r"\)")]
        for count, (before, after) in enumerate(zip([first - 1, *marks], [*marks, last], strict=True)):
            if count % 2:
                self.run(before + 1, after, "")
            elif after > before + 1:
                self.prose(self.tokens[before + 1 : after], self.tokens[index].text == r"\textbf")
        if braced and self.tokens[last].spaced:
            self.gap = max(self.gap, SPACE)
        return self.widen(place, index, stop)

    def prose(self, tokens: Sequence[Token], bold: bool = False) -> None:
        """Text is a name, a unit, a word of logic, or a phrase for the parser to place."""
        text = " ".join(re.sub(r"\\[ ,;:!]|\\q?quad|~", " ", render(tokens)).split())
        phrase = text.strip(" ,.;:")
        kind = known.PROSE_KINDS.get(phrase.lower())
        if text[:1] in (",", ";") or (text and not phrase):
            self.emit(text[0], text[0], tokens[0])
        if kind:
            self.emit(kind, phrase, tokens[0], tokens[-1])
        elif bold and len(phrase) == 1:
            self.emit("sym", styled(phrase, "bold"), tokens[0])
        elif phrase.replace(".", "", 1).isdecimal() and phrase.isascii():
            self.emit("num", phrase, tokens[0], tokens[-1])
        elif phrase.isalnum() and phrase.isascii():
            self.emit(*named(phrase)[:2], tokens[0], tokens[-1])
        elif unit_size(phrase):
            self.emit("unit", phrase, tokens[0], tokens[-1])
        elif phrase:
            self.emit("sym", upright(phrase), tokens[0], tokens[-1])
        else:
            self.gap = max(self.gap, SPACE)

    def read_unit(self, index: int) -> int:
        first = self.skip_optional(index + 1)
        stop = self.skip_argument(first)
        self.emit(
            "unit", render(self.tokens[first + 1 : stop - 1]), self.tokens[index], self.tokens[stop - 1]
        )
        return stop

    def read_num(self, index: int) -> int:
        """siunitx's number, whose `e` is a power of ten."""
        first = self.skip_optional(index + 1)
        stop = self.skip_argument(first)
        match = re.fullmatch(
            r"\{?([+-]?)([0-9]{1,99}(?:\.[0-9]{1,99})?)?(?:[eE]\+?(-?)([0-9]{1,9}))?\}?",
            spelling(self.tokens[first:stop]),
        )
        if not match or not (match[2] or match[4]):
            raise self.tokens[index].error("this number is not understood")
        parts = [(match[1], match[1]), ("num", match[2] or "1")]
        if match[4]:
            parts += [
                ("times", "*"),
                ("num", "10"),
                ("^", "^"),
                ("{", "{"),
                (match[3], "-"),
                ("num", match[4]),
                ("}", "}"),
            ]
        for kind, text in parts:
            if kind:
                self.emit(kind, text, self.tokens[index], self.tokens[stop - 1])
        return stop

    def read_look(self, index: int) -> int:
        plan = known.LOOKS[self.tokens[index].text]
        index += 1 + (plan == "od" and self.text_at(index + 1) == "*")
        for step in plan:
            if step == "o":
                index = self.skip_optional(index)
            elif step == "d":
                index = self.skip_argument(index)
            elif step == "k":
                index = (
                    self.read_braces(index)
                    if plan[-1] == "k" == step and self.text_at(index) == "{"
                    else self.splice(index, self.font)
                )
            elif step == "s" and self.text_at(index) in ("^", "_"):
                place = len(self.out)
                index = (
                    self.skip_argument(index + 1)
                    if self.text_at(index + 1) == "{"
                    else self.splice(index + 1, "")
                )
                del self.out[place:]
            elif step == "l":
                ahead = spelling(self.tokens[index : min(index + 16, self.end)])
                length = re.match(r"[-+]?[0-9.]+(?:pt|in|cm|mm|em|ex|mu)", ahead)
                index += length.end() if length else 0
                self.gap = max(self.gap, SPACE)
        return index

    def read_overset(self, index: int) -> int:
        """A remark over a sign is dropped; under an operator, it is a subscript."""
        token, place = self.tokens[index], len(self.out)
        if token.text == r"\buildrel":
            return group_end(self.tokens, index, r"\over") + 1
        base = self.skip_argument(index + 1)
        stop = self.splice(base, self.font)
        made = self.out[place:]
        if len(made) == 1 and made[0].kind in ("relation", "connective"):
            remark = "".join([part.text for part in self.tokens[index + 1 : base] if part.text.isalpha()])
            made[0].text = r"\iid" if made[0].text == r"\sim" and remark.lower() == "iid" else made[0].text
        elif made:
            self.emit("_" if token.text == r"\underset" else "^", token.text, token)
            self.argument(index + 1, "")
        return stop

    def read_substack(self, index: int) -> int:
        place = len(self.out)
        stop = self.splice(index + 1, self.font)
        for lexeme in self.out[place:]:
            if lexeme.kind == "row":
                lexeme.kind = ","
        return stop

    def read_sized(self, index: int) -> int:
        """A bracket with `\\left`, `\\right` or a size. Only a pair of bars is known to be a pair."""
        token, text = self.tokens[index], self.text_at(index + 1)
        kind = {"<": "⟨", ">": "⟩", ".": "."}.get(text) or known.SIGNS.get(text)
        if kind is None:
            return index + 1
        self.lists += (kind in known.OPENERS) - (kind in known.CLOSERS)
        lexeme = Lexeme(kind, text, token.start, self.tokens[index + 1].end, self.gap or token.spaced)
        if token.text == r"\left":
            self.lefts.append((lexeme, len(self.out)))
        elif token.text == r"\right" and self.lefts:
            left, place = self.lefts.pop()
            if left.kind == kind and kind in ("bar", "bars"):
                left.kind, lexeme.kind = ("|(", "|)") if kind == "bar" else ("‖(", "‖)")
            elif left.kind == "." and kind in ("bar", "|)", "]") and self.text_at(index + 2) in ("_", "^"):
                self.enclose(place, Token("", left.start, left.end), Token("", token.start, token.start))
                lexeme.kind = "bar"
        if kind != ".":
            self.out.append(lexeme)
            self.gap = 0
        return index + 2

    def read_environment(self, index: int) -> int:
        token, stop = self.tokens[index], self.skip_argument(index + 1)
        name = spelling(self.tokens[index + 2 : stop - 1]).rstrip("*")
        if name not in known.GRIDS and name not in known.LAYOUTS:
            raise token.error(f"the environment `{name}` is not understood")
        if token.text == r"\end":
            if self.grids and self.grids.pop():
                self.emit("end", name, token, self.tokens[stop - 1])
            return stop
        # Rows of an `aligned` are cases when a brace stands before them.
        braced = bool(self.out) and self.out[-1].kind == r"\{"
        self.grids.append(name in known.GRIDS or braced)
        if self.grids[-1]:
            self.emit("begin", known.GRIDS.get(name, ""), token, self.tokens[stop - 1])
        if name.endswith(("array", "at")) and name != "eqnarray":
            stop = self.skip_argument(self.skip_optional(stop))
        elif self.text_at(stop + 1) in ("t", "b", "c", "r", "l") and self.text_at(stop + 2) == "]":
            stop = self.skip_optional(stop)
        return stop

    def read_break(self, index: int) -> int:
        token = self.tokens[index]
        in_grid = bool(self.grids) and self.grids[-1]
        if token.text == "&":
            self.emit("&" if in_grid else "tab", "&", token)
            return index + 1
        self.emit(r"\\" if in_grid else "row", token.text, token)
        ahead = spelling(self.tokens[index + 1 : min(index + 14, self.end)])
        length = re.match(r"\*?(\[-?[0-9.]+[a-z]{2}\])?", ahead)
        return index + 1 + (length.end() if length else 0)


def _match_braces(tokens: Sequence[Token]) -> dict[int, int]:
    closer, opened = {}, []
    for index, token in enumerate(tokens):
        if token.text == "{":
            opened.append(index)
        elif token.text == "}":
            if not opened:
                raise token.error("`}` closes nothing")
            closer[opened.pop()] = index
    if opened:
        raise tokens[opened[-1]].error("`{` is never closed")
    return closer


def _is_group(content: list[Lexeme], wanted: bool) -> bool:
    depth = 0
    for lexeme in content:
        depth += (lexeme.kind in known.OPENERS) - (lexeme.kind in known.CLOSERS)
        if depth < 0 or (not depth and lexeme.kind == "relation"):
            wanted = False
        if not depth and lexeme.kind in _INFIX:
            return True
    last = content[-1]
    is_operator = last.kind == "operator" or (
        content[0].kind == "operator" and content[1].kind in "^_" and last.kind == "}"
    )
    return wanted and not depth and not is_operator


_READERS: dict[str, Callable[[_Lexer, int], int]] = {
    text: reader
    for texts, reader in (
        (DIGITS | {"."}, _Lexer.read_number),
        (("<", ">", ":", "=", r"\not"), _Lexer.read_sign),
        (("(", ")", "[", "]", r"\{", r"\}", r"\langle", r"\rangle"), _Lexer.read_bracket),
        (("{",), _Lexer.read_braces),
        (("^", "_"), _Lexer.read_script),
        (known.FRACTIONS, _Lexer.read_fraction),
        ((r"\genfrac",), _Lexer.read_genfrac),
        ((r"\sqrt", r"\root", r"\surd"), _Lexer.read_root),
        (known.ACCENTS, _Lexer.read_accent),
        ((r"\pmod",), _Lexer.read_pmod),
        (known.FONTS, _Lexer.read_font),
        ((r"\operatorname",), _Lexer.read_operatorname),
        (known.TEXTS, _Lexer.read_text),
        ((r"\si", r"\unit"), _Lexer.read_unit),
        ((r"\num",), _Lexer.read_num),
        (known.LOOKS, _Lexer.read_look),
        ((r"\overset", r"\stackrel", r"\underset", r"\buildrel"), _Lexer.read_overset),
        ((r"\substack",), _Lexer.read_substack),
        (known.SIZES | {r"\left", r"\right"}, _Lexer.read_sized),
        ((r"\begin", r"\end"), _Lexer.read_environment),
        (("&", r"\\", r"\cr", r"\newline"), _Lexer.read_break),
    )
    for text in texts
}
