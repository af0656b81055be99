"""Assumptions, in LaTeX and in words, and what they say about the notation of a formula."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache

from verify.core.terms import ONE, ORDERINGS, TWO, Term, const, fn, node, num, sym, unplaced, walk
from verify.elaborate.probability.definitions import is_measure
from verify.latex.macros import expand
from verify.latex.meaning.descriptions import ARRAY_WORDS, is_descriptive
from verify.latex.meaning.phrases import OF_FUNCTIONS, phrased
from verify.latex.meaning.propositions import STATEMENTS
from verify.latex.notation import Notation
from verify.latex.parser import parse_tokens
from verify.latex.reading import interpret, statements
from verify.latex.syntax.trees import core, is_bracket, items_of, symbol_name
from verify.latex.syntax.words import is_word
from verify.latex.tokens import Token, Unreadable, refuse_escapes, tokenize

_CONSTANTS = ("e", r"\pi", r"\infty")
_WORD = r"(?<![\\\w])[A-Za-z][a-z.-]+(?![\w(])(?: an?\b)?"
_RUN_OF_WORDS = r"(?:,? *(?<![\\\w^])[A-Za-z][a-z-]+(?![\w(])(?: an?\b)?,?)+"
_FOR_ALL = r"(?<= )for (?:all|any|each|every)(?= [^{}]*$)"
_DELIMITERS = r"(?s)\s*(?:\$\$?([^$]*)\$\$?|\\[\[(](.*)\\[\])])[\s.,]*"


class UnreadableAssumption(Unreadable):
    """Its offsets are into `text`, the assumption at fault."""

    text = ""


def typed_tokens(latex: str) -> list[Token]:
    """The tokens of a formula that is given by itself, with or without its dollar signs."""
    refuse_escapes(latex)
    if "%" in latex and (percent := re.search(r"\d ?%", latex)):
        raise Unreadable("`%` starts a comment: write `\\%`", percent.end() - 1, percent.end())
    wrapped = re.fullmatch(_DELIMITERS, latex) if latex.lstrip().startswith(("$", r"\[", r"\(")) else None
    tokens = expand(tokenize(latex, *wrapped.span(wrapped.lastindex or 0)) if wrapped else tokenize(latex))
    if not tokens:
        raise Unreadable("there is no formula", 0, len(latex))
    return tokens


@contextmanager
def _blaming(text: str) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        failure = UnreadableAssumption(f"in the assumption `{text}`: {error.message}", error.start, error.end)
        failure.text = text
        raise failure from None


@lru_cache(maxsize=1024)
def parse_assumption(text: str) -> Term:
    """Words need no `\\text` here, and formulas among them may have dollar signs."""
    with _blaming(text):
        if tree := phrased(text, parse_assumption):
            return tree
        text = re.sub(_FOR_ALL, lambda words: r"\forall".ljust(len(words[0])), text)  # offsets stay
        spans = [word.span() for word in re.finditer(_WORD, _masked(text)) if is_descriptive(word[0])]
        if not spans:
            return parse_tokens(typed_tokens(text))
        tokens, position = [], 0
        for start, end in spans:
            tokens += [
                *tokenize(text, position, start),
                Token(r"\text", start, start),
                Token("{", start, start),
            ]
            tokens += [*tokenize(text, start, end), Token("}", end, end)]
            position = end
        return parse_tokens(
            expand([token for token in tokens + tokenize(text, position) if token.text != "$"])
        )


def read_assumption(text: str, notation: Notation) -> tuple[Term, ...]:
    """What an assumption says, in LaTeX (`0 < p < 1`) or in words (`A symmetric`)."""
    try:
        tree = parse_assumption(text)
        with _blaming(text):
            return tuple(map(_unit_named, statements(tree, notation)))
    except UnreadableAssumption:
        if (facts := _in_prose(text, notation)) is None:
            raise
        return facts


def _in_prose(text: str, notation: Notation) -> tuple[Term, ...] | None:
    """An assumption that is a whole sentence, read as those of a document are."""
    from verify.elaborate.prose import assumed

    passage: list[str | Term] = []
    position = 0
    for word in [*re.finditer(_RUN_OF_WORDS, _masked(text)), None]:
        formula = text[position : word.start() if word else None].strip(" $.")
        try:
            passage += [interpret(parse_tokens(typed_tokens(formula)), notation)] if formula else []
        except Unreadable:
            return None
        if word:
            passage.append(word[0])
            position = word.end()
    facts = assumed(passage)
    # Only p and q are modelled as densities.
    if facts is None or any(f.name == "density" and not is_measure(f.args[0]) for f in facts):
        return None
    return tuple(map(unplaced, facts))


def _masked(text: str) -> str:
    """The text with what stands in braces blanked out."""
    return re.sub(r"\{[^{}]*\}", lambda group: "_" * len(group[0]), text)


def syntax_of(texts: Iterable[str]) -> list[Term]:
    """The syntax trees of those assumptions that are no sentences."""
    trees = []
    for text in texts:
        with suppress(UnreadableAssumption):
            trees.append(parse_assumption(text))
    return trees


def _unit_named(fact: Term) -> Term:
    """`j^2 = -1` and `j = \\sqrt{-1}` name the imaginary unit."""
    letter = sym(min(fact.free, default=""))
    spellings = (node("eq", node("pow", letter, TWO), num(-1)), node("eq", letter, fn("sqrt", num(-1))))
    return node("eq", letter, const("i")) if letter.name in ("i", "j") and fact in spellings else fact


def declared(trees: Iterable[Term], notation: Notation) -> Notation:
    """The notation in which the letters that these assumptions are about have no standard meanings."""
    variables, functions = set(), set()
    for fact in [fact for tree in trees for fact in _facts(tree)]:
        if fact.op == "phrase":
            if fact.name in ("strongly_convex", "lipschitz", "lipschitz_gradient"):
                variables.add(symbol_name(fact.args[1]))
            if fact.args and fact.name in OF_FUNCTIONS:
                functions.add(symbol_name(core(fact.args[0])))
            elif fact.name in ("operator", "annihilation"):
                variables.add(symbol_name(core(fact.args[0])))
            continue
        if fact.op == "eq" and (items := items_of(fact.args[1]))[0] == fact.args[0] and is_bracket(items[-1]):
            functions.add(symbol_name(fact.args[0]))  # y = y(x)
        sides = fact.args if fact.op in ORDERINGS else fact.args[:1] if fact.op in STATEMENTS else (fact,)
        for side in sides:
            first, *rest = [x for x in items_of(side) if x.op != "sign" and not is_word(x.name)] or [side]
            name = symbol_name(core(first))
            if len(rest) == 1 and is_bracket(rest[0]) and fact.op == "eq":
                functions.add(name)
            # `x < e` and `\pi > 3` are about the constants, but `e \in \mathbb{R}` is not.
            elif not rest and (name not in _CONSTANTS or (first.op == "sym" and _frees(fact, side))):
                variables.add(name)
    return replace(notation, variables=frozenset(variables - {""}), functions=frozenset(functions - {""}))


def _frees(fact: Term, constant: Term) -> bool:
    """Whether a fact makes e or π a variable: it gives it a value or a set, or puts it below 1."""
    is_below_one = fact.op in ("lt", "le") and fact.args[0] is constant and fact.args[1] == ONE
    return is_below_one or fact.op in ("in", "eq")


def _facts(tree: Term) -> list[Term]:
    if tree.op in ("list", "and", "condition") or tree.name in (";", "()"):
        return [fact for part in tree.args for fact in _facts(part)]
    return [tree]


def implied(facts: Iterable[Term], notation: Notation) -> Notation:
    """The notation with the matrices and complex numbers that the assumptions bring in."""
    matrices: set[str] = set()
    complexes: set[str] = set()
    for fact in facts:
        if fact.op == "in":
            subject, place = fact.args
            name = (subject.args[0] if subject.op == "index" else subject).name
            if place.op == "space" or place.name == "C":
                (matrices if place.op == "space" else complexes).add(name)
        elif fact.op == "eq" and fact.args[0].op == "sym" and const("i") in walk(fact.args[1])[1:]:
            complexes.add(fact.args[0].name)
        elif (fact.op == "property" and fact.name in ARRAY_WORDS) or (
            fact.args[1:] and fact.args[1].op == "matrix"
        ):
            matrices |= fact.args[0].free
    if not matrices and not complexes:
        return notation
    return replace(notation, matrices=frozenset(matrices), complexes=frozenset(complexes))
