"""The `verify:` comments of a document, which ignore formulas, claim them, and state assumptions."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from verify.core.results import FINDINGS, Problem, Result, Verdict
from verify.decide.verdict import overruled, premise
from verify.documents.readers.blocks import Directive, Document, Math
from verify.documents.readers.marks import Mark
from verify.documents.readers.source import Source

MAX_ASSUMPTIONS = 100
_WORDS = ("ignore", "ignore-start", "ignore-end", "ignore-file", "assume", "assume-file", "claim")
_COMMENT = r"verify ?[:：]\s*([\w-]*)[:：]?\s*(.*)"
_SILENCED = FINDINGS | {Verdict.CONDITIONAL, Verdict.UNDECIDED, Verdict.UNREAD}


def read_directives(
    source: Source, marks: Sequence[Mark], formulas: Sequence[Math]
) -> tuple[tuple[Directive, ...], list[Problem]]:
    """The ignores of a document, and its faulty comments. Assumptions are given to their formulas."""
    directives: list[Directive] = []
    problems = []
    region: int | None = None
    end = len(source.text)
    headings = [mark.start for mark in marks if mark.kind == "heading"] + [end]
    for start, word, argument in _comments(source.text, marks, formulas):
        if word == "ignore":
            directives.append(Directive("ignore", start, *_ignored_span(source.text, start, formulas)))
        elif word == "ignore-start" and region is None:
            region = start
        elif word == "ignore-end" and region is not None:
            directives.append(Directive("ignore", region, region, start))
            region = None
        elif word == "ignore-file":
            directives.append(Directive("ignore", start, 0, end))
        elif word == "claim":
            claimed = _claimed(source.text, start, formulas)
            for block in claimed:
                block.claimed = True
            problems += [] if claimed else [source.problem(start, "no formula follows this `verify: claim`")]
        elif word in ("assume", "assume-file") and argument:
            span = (start, headings[bisect_left(headings, start)]) if word == "assume" else (0, end)
            directives.append(Directive("assume", start, *span, argument.replace("$", "").strip()))
        else:
            problems.append(source.problem(start, _complaint(word)))
    if region is not None:
        problems.append(source.problem(region, "`verify: ignore-start` has no `verify: ignore-end`"))
        directives.append(Directive("ignore", region, region, end))
    for directive in (directive for directive in directives if directive.action == "assume"):
        first = bisect_left(formulas, directive.first, key=lambda block: block.end)
        last = bisect_left(formulas, directive.last, key=lambda block: block.start)
        if first < last and len(formulas[first].assumptions) >= MAX_ASSUMPTIONS:
            message = f"this assumption is passed over, since the limit of {MAX_ASSUMPTIONS} are in force"
            problems.append(source.problem(directive.start, message))
            continue
        for block in formulas[first:last]:
            block.assumptions += (directive,)
    return tuple(directive for directive in directives if directive.action == "ignore"), problems


def _comments(text: str, marks: Sequence[Mark], formulas: Sequence[Math]) -> list[tuple[int, str, str]]:
    if "verify" not in text:
        return []
    comments = [(mark.start, mark.name) for mark in marks if mark.kind == "comment"]
    for block in formulas:
        within = re.compile(r"(?<!\\)%+ *(.*)").finditer(text, block.start, block.end)
        comments += [(found.start(), found[1]) for found in within]
    matches = [(start, re.match(_COMMENT, words, re.DOTALL)) for start, words in sorted(comments)]
    return [(start, match[1], match[2].strip()) for start, match in matches if match]


def _ignored_span(text: str, start: int, formulas: Sequence[Math]) -> tuple[int, int]:
    """After mathematics, a comment covers its own line; otherwise, the lines of the next formula."""
    line_start = text.rfind("\n", 0, start) + 1
    index = bisect_right(formulas, line_start, key=lambda block: block.end)
    if index == len(formulas):
        return start, start
    block = formulas[index]
    if block.start <= start and text[max(line_start, block.start) : start].strip():
        return line_start, start
    if block.end <= start:  # only the closing delimiter is on this line
        return block.start, start
    if not block.display:  # the first formula of a sentence is seldom its equation
        line_end = text.find("\n", block.end)
        return block.start, line_end if line_end >= 0 else len(text)
    return block.start, block.end


def _claimed(text: str, start: int, formulas: Sequence[Math]) -> Sequence[Math]:
    """The formulas that an ignore in the same place would cover."""
    first, last = _ignored_span(text, start, formulas)
    low = bisect_right(formulas, first, key=lambda block: block.end)
    return formulas[low : bisect_left(formulas, last, key=lambda block: block.start)]


def _complaint(word: str) -> str:
    if word in _WORDS:
        missing = {"ignore-start": "follows another", "ignore-end": "has no `verify: ignore-start`"}
        return f"`verify: {word}` {missing.get(word, 'needs an assumption, as in `verify: assume x > 0`')}"
    near = get_close_matches(word, _WORDS, n=1)
    advice = f"did you mean `{near[0]}`?" if near else f"use one of {', '.join(_WORDS)}"
    return f"unknown comment `verify: {word}`; {advice}"


def apply_ignores(document: Document, results: Iterable[Result]) -> tuple[list[Result], list[Problem]]:
    """The results, with those that an ignore covers taken as given; and the ignores that covered nothing."""
    locate = document.source.locate
    spans = {ignore: (locate(ignore.first)[:2], locate(ignore.last)[:2]) for ignore in document.ignores}
    unused = dict.fromkeys(spans)
    kept = []
    for result in results:
        place = (result.line, result.column)
        silenced = result.verdict in _SILENCED
        covering = (
            [ignore for ignore, (first, last) in spans.items() if first <= place <= last] if silenced else []
        )
        for ignore in covering:
            unused.pop(ignore, None)
        if covering:
            method = f"ignored by the comment on line {locate(covering[0].start).line}"
            result = overruled(result, premise(method))
        kept.append(result)
    message = "this `verify: ignore` comment is unused: there is nothing to report in what it covers"
    return kept, [document.source.problem(ignore.start, message) for ignore in unused]
