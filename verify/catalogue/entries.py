"""The entries of the catalogue, and which of them a text names or a formula resembles.

An entry is a table of a TOML file; `docs/catalogue.md` describes its keys. Parsing all forms would take
longer than auditing a page, so each is parsed only when it is first tried.
"""

from __future__ import annotations

import re
import tomllib
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from verify.catalogue.matching import KINDS, occurrences
from verify.catalogue.shapes import Shape, shape_of
from verify.core.terms import RELATIONS, Term
from verify.latex.parser import parse_tokens
from verify.latex.probability import speaks_of_chance
from verify.latex.reading import Notation, interpret, learn
from verify.latex.tokens import Unreadable, refuse_escapes, tokenize

_KEYS = ("forms", "words", "varies")
_STEM = 5  # a word of this many letters also names whatever begins with it
# What shows in the LaTeX of a formula, however it is arranged.
_LANDMARKS = re.compile(
    r"(\\exp|\be\}?\s*\^)|(\\log|\\ln)|(\\sum|\\int)|(\\prod)|(\\sin|\\cos|\\tan)|(!|\\binom|\\Gamma)|(\\pi)"
    r"|(\\partial|\\nabla)|(\\top|\\intercal|\^\{?T)|(max|min)|(\||[vV]ert)|(matrix)|(\\sqrt)|(-)|(\+)|(frac|/)|(\^)"
)
_DISTINCT = 4  # landmarks that a formula must share with a form that the text does not name


class Entry(NamedTuple):
    name: str
    forms: tuple[str, ...]
    words: tuple[str, ...]
    varies: tuple[str, ...]


def landmarks(latex: str) -> int:
    """One bit for each kind of landmark in a formula."""
    return sum({1 << (found.lastindex or 0) for found in _LANDMARKS.finditer(latex)})


@dataclass(frozen=True, eq=False)
class Form:
    """One way to write the entry called `name`. The kinds of deviation in `varies` are conventions."""

    name: str
    latex: str
    varies: frozenset[str]

    @cached_property
    def landmarks(self) -> int:
        return landmarks(self.latex)

    @cached_property
    def term(self) -> Term:
        tokens = tokenize(self.latex)
        syntax = parse_tokens(tokens)
        return interpret(syntax, learn([syntax], Notation(chance=speaks_of_chance(tokens))))

    @cached_property
    def shape(self) -> Shape:
        return shape_of(self.term)

    @cached_property
    def is_relation(self) -> bool:
        return self.term.op in RELATIONS

    @cached_property
    def counts(self) -> Mapping[Hashable, int]:
        return occurrences(self.shape)

    @cached_property
    def constraints(self) -> int:
        """How much a formula must get right to fit: each operator, number and repetition of a symbol."""
        parts = list(self.shape.walk())
        numbers = sum(part.op == "product" and part.coefficient != 1 for part in parts)
        factors = sum(len(part.args) - 1 for part in parts if part.op in ("product", "add") and part.args)
        operators = sum(part.op not in ("product", "power", "add", "sym", "index") for part in parts)
        repeats = sum(part.op == "sym" for part in parts) - len({p.name for p in parts if p.op == "sym"})
        return numbers + factors + operators + repeats


class Catalogue:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self.forms: list[Form] = []
        self._by_word: dict[str, list[tuple[str, list[Form]]]] = {}
        for entry in entries:
            forms = [Form(entry.name, latex, frozenset(entry.varies)) for latex in entry.forms]
            self.forms += forms
            for phrase in entry.words:
                words = _words(phrase)
                self._by_word.setdefault(words[0], []).append((" ".join(words), forms))
        self._unspaced = [word for word in self._by_word if word[0] >= "\u2e80"]
        self._phrases = lru_cache(maxsize=20_000)(self._phrases_from)
        self.resembling = lru_cache(maxsize=4096)(self._resembling)

    def named(self, text: str) -> set[Form]:
        """The forms of the entries that one of their words or phrases names in a text."""
        words = _words(text)
        joined = " ".join(words)
        found = [pair for word in set(words) for pair in self._phrases(word)]
        return {form for phrase, forms in found if phrase in joined for form in forms}

    def _phrases_from(self, word: str) -> list[tuple[str, list[Form]]]:
        stems = {word, word.removesuffix("s"), *[word[:end] for end in range(_STEM, len(word))]}
        if not word.isascii():
            stems.update(each for each in self._unspaced if each in word)
        return [pair for stem in stems for pair in self._by_word.get(stem, ())]

    def _resembling(self, marks: int) -> list[Form]:
        """The forms that are distinctive enough to be known without a name, and have these landmarks."""
        if marks.bit_count() < _DISTINCT:
            return []
        return [
            form
            for form in self.forms
            if (form.landmarks & marks).bit_count() >= _DISTINCT
            and (form.landmarks & ~marks).bit_count() <= 1
        ]


def _words(text: str) -> list[str]:
    """In lower case, without the names of commands and the `s` of a possessive."""
    return re.findall(r"(?<![\\a-z])[^\W\d_]+\d?", re.sub(r"['’]s\b", "", text.lower()))


def bundled_tables() -> Iterator[tuple[str, dict[str, Any]]]:
    for file in sorted(Path(__file__).with_name("formulas").glob("*.toml")):
        yield from tomllib.loads(file.read_text("utf-8")).items()


@cache
def catalogue(own: tuple[Entry, ...] = ()) -> Catalogue:
    """The bundled entries and a user's own, which replace any of the same name."""
    entries = [*[_entry(name, table) for name, table in bundled_tables()], *own]
    return Catalogue({entry.name: entry for entry in entries}.values())


def _entry(name: str, table: Mapping[str, Any]) -> Entry:
    return Entry(
        name, tuple(table["forms"]), tuple(table.get("words", [name])), tuple(table.get("varies", ()))
    )


def own_entries(tables: object) -> tuple[Entry, ...]:
    """A user's entries, from the configuration. Raises `ValueError`, naming the entry at fault."""
    if not isinstance(tables, dict):
        raise ValueError('expected a table for each entry, such as [catalogue."rest energy"]')
    for name, table in tables.items():
        if fault := _fault(name, table):
            raise ValueError(f"in `{name}`, {fault}")
    return tuple(_entry(name, table) for name, table in tables.items())


def _fault(name: str, table: object) -> str | None:
    if not isinstance(table, dict) or "forms" not in table:
        return "a list of `forms` is missing"
    for key, value in table.items():
        if key not in _KEYS:
            return f"`{key}` is an unknown key; choose from {', '.join(_KEYS)}"
        if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
            return f"`{key}` must be a list of strings"
    entry = _entry(name, table)
    if not all(map(_words, entry.words)):
        return "each of `words` needs a letter"
    if unknown := set(entry.varies) - set(KINDS):
        return f"`varies` cannot hold `{min(unknown)}`; choose from {', '.join(KINDS)}"
    for latex in entry.forms:
        try:
            refuse_escapes(latex)
            shape_of(Form(name, latex, frozenset()).term)
        except (Unreadable, ArithmeticError, ValueError) as error:
            return f"`{latex}` cannot be read: {error}"
    return None
