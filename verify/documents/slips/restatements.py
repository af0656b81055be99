"""A formula that the page has elsewhere with one difference.

    F = \\rho A v^2   (1)       ...  recall from (1) that  F = \\rho A v

Nearly all such pairs are meant: a variant, the next step, the same for another letter. So a formula is
doubted mainly where the text cites the other. Both places are shown, since either can be the wrong
one.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from math import log

from verify.core.edits import Edit
from verify.decide.evidence import Feature, Mechanism
from verify.documents.readers.blocks import Slip
from verify.documents.slips.outline import Row
from verify.documents.slips.page import Line, Page
from verify.documents.slips.phrases import relation_text
from verify.latex.tokens import tokenize

_EARLIER = 6  # formulas with the same left side that one is compared with
_LONGEST = 200  # glyphs in a side
_LEAD = 240  # characters before a formula in which a citation is looked for
_MARKS = frozenset({"}", "_{", "^{", "(", ")", "[", "]", r"\{", r"\}", r"\cdot", r"\times", "*", ",", "."})
_CITATION = re.compile(r"\\[a-zA-Z]*ref\{([^{}]+)\}|[(（]([\w.\-]{1,8})[)）]|@(eq-[\w-]+)|\{eq\}`([^`]+)`")
_DERIVED = re.compile(
    r"\b(?:instead|unlike|whereas|replac|substitut|becomes|reduces|modif|generali|similar|analog|compar|setting"
    r"|if|case|differentiat|integrat|approximat|neglect|rewrit|written)|类似|代入|变为|改为|如果|若|当",
    re.IGNORECASE,
)

RESTATEMENT = Mechanism(
    "restatement",
    prior=-3.2,
    features={
        "cited": Feature(+4.4, "the sentence cites the other formula, and no third one"),
        "derived": Feature(-2.5, "the sentence announces a variant or a consequence"),
        "explained": Feature(-2.5, "the sentence mentions a letter that differs"),
        "copies": Feature(+0.8, "log of how often the other version is printed"),
        "size": Feature(+0.6, "log of the formula's length, in tens of glyphs"),
        "numbers": Feature(-1.0, "only a number differs, as between two examples"),
        "adjacent": Feature(-1.0, "the two are neighbours, so the author saw both"),
    },
)


def restated_formulas(page: Page) -> Iterator[Slip]:
    versions: dict[tuple[str, ...], dict[tuple[str, ...], list[Line]]] = defaultdict(dict)
    for line in page.equations:
        if line.is_aside or not 2 < len(line.spellings[1]) <= _LONGEST:
            continue
        known, text = versions[line.spellings[0]], (relation_text(line.links[0]), *line.spellings[1])
        if text not in known and len(line.links) == 1:
            for other in list(known)[-_EARLIER:]:
                if changed := _one_edit(other, text):
                    yield _restatement(page, line, known[other], changed)
        known.setdefault(text, []).append(line)


def _one_edit(old: Sequence[str], new: Sequence[str]) -> list[str]:
    """The glyphs that differ, if they are few, in one place, and do more than regroup or reorder."""
    if abs(len(old) - len(new)) > 5 or len(set(old) ^ set(new)) > 5:
        return []
    edits = []
    for tag, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag != "equal" and (changed := [text for text in (*old[a:b], *new[c:d]) if text not in _MARKS]):
            edits.append(changed)
    is_reordered = sorted(set(old) - _MARKS) == sorted(set(new) - _MARKS) and sorted(old) == sorted(new)
    return edits[0] if len(edits) == 1 and len(edits[0]) <= 2 and not is_reordered else []


def _restatement(page: Page, line: Line, copies: Sequence[Line], changed: Sequence[str]) -> Slip:
    first, block = copies[-1], line.block
    lead = page.text[max(block.start - _LEAD, first.block.end) : block.start]
    lead = lead[-len(block.before) - 60 :] if block.before else lead
    cited = {"".join(names) for names in _CITATION.findall(re.sub(r"\$[^$]*\$", "", lead))}
    # The sentence may hold the other version too, which explains nothing.
    short = [each for each in block.before.split("$")[1::2] if 2 * len(each) < block.end - block.start + 20]
    mentioned = {token.text for formula in short for token in tokenize(formula)}
    is_sign = relation_text(line.links[0]) != relation_text(first.links[0])
    if is_sign:
        edits = [
            Edit(line.links[0].start, line.links[0].end, page.text[first.links[0].start : first.links[0].end])
        ]
    else:
        edits = copying(page, line.sides[1], first.sides[1])
    return page.slip(
        line.links[0],
        f"this differs at one place from the formula in line {page.line_number(first.start)}",
        RESTATEMENT,
        edits,
        [first.start],
        cited=bool(cited) and cited <= {name for each in copies for name in _labels(page, each)},
        derived=bool(_DERIVED.search(block.before)) or (is_sign and "=" in changed),
        explained=not mentioned.isdisjoint(changed),
        copies=min(1.5, log(len(copies))),
        size=max(0.0, log(len(line.spellings[1]) / 10)),
        numbers=all(text[:1].isdigit() for text in changed) and not cited,
        adjacent=page.number(line.start) - page.number(first.start) < 3 and not cited,
    )


def _labels(page: Page, line: Line) -> set[str]:
    """What a line can be cited by: its own labels, and that of the theorem that it stands in."""
    labels = {*line.statement.labels, line.block.label}
    for scope in line.block.scopes:
        if scope.kind in ("theorem", "definition"):
            labels.update(
                re.findall(r"\\label\{([^{}]+)\}", page.text[scope.start : scope.start + _LEAD])[:1]
            )
    return labels


def _shared(one: Sequence[str], other: Sequence[str]) -> int:
    """The length of their common beginning."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))


def copying(page: Page, written: Row, model: Row) -> list[Edit]:
    """The least edit that makes some items read as others do; none if either spans several rows."""
    old, new = page.source(written), page.source(model)
    if any(mark in text for text in (old, new) for mark in ("&", r"\\", "\n")):
        return []
    if old.count("{") - old.count("}") != new.count("{") - new.count("}") or old.count(r"\left") - old.count(
        r"\right"
    ) != new.count(r"\left") - new.count(r"\right"):
        return []
    ours, theirs = (re.findall(r"\\[a-zA-Z]+|.", text) for text in (old, new))
    same = _shared(ours, theirs)
    ending = _shared(ours[same:][::-1], theirs[same:][::-1])
    start = written[0].start + len("".join(ours[:same]))
    end = written[0].start + len("".join(ours[: len(ours) - ending]))
    return [Edit(start, end, "".join(theirs[same : len(theirs) - ending]))]
