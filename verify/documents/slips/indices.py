"""Indices that have no value.

    \\prod_i \\theta_i^{y_k}        \\int q(x) \\log q(i) dx        a_j \\ge 0, \\quad i = 1, \\dots, n

An index may get its value in the prose, so a free one counts only beside a better candidate: the variable of
the sum round it, an index of the left side that is lost, or a range that nothing uses.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from verify.decide.evidence import Feature, Mechanism
from verify.documents.readers.blocks import Slip
from verify.documents.slips.binding import SERIES, Binder, Use, mentions
from verify.documents.slips.kinship import are_kin
from verify.documents.slips.outline import letters, walk
from verify.documents.slips.page import FAMILIAR, STRANGE, Line, Page
from verify.letters import MOMENTS, RUNNING_INDICES

_ADJACENT = 16  # characters between a formula and a range that belongs to it, such as ", for all"

FREE = Mechanism(
    "free_index",
    prior=-3.2,
    features={
        "bound_elsewhere": Feature(+1.0, "a binder of the line has it as its variable"),
        "bound_before": Feature(+1.2, "the side before binds it"),
        "sibling": Feature(+2.6, "the term has the same symbol with its variable in that place"),
        "twice": Feature(+1.4, "it is so more than once"),
        "in_sum": Feature(+1.0, "it stands in a sum over another index"),
        "replaces": Feature(+2.6, "the left side has an index that this side lacks"),
        "series": Feature(+3.4, "it is the only power in a series that divides by its variable's factorial"),
        "strange": Feature(+0.8, STRANGE),
        "familiar": Feature(+1.0, FAMILIAR),
        "evaluated": Feature(
            -3.0, "the side has a bracket or bar with limits, or a bare sum, which binds it"
        ),
        "moment": Feature(-1.5, "it is in a mean or variance, where one member stands for all"),
        "left": Feature(-0.7, "it is on the left side"),
    },
)
QUANTIFIER = Mechanism(
    "idle_range",
    prior=-0.2,
    features={
        "familiar": Feature(+0.5, FAMILIAR),
        "display": Feature(+1.6, "the range and the formula are one display"),
        "several": Feature(-1.5, "the formula has several free indices"),
    },
)


def free_indices(page: Page) -> Iterator[Slip]:
    """An index that is free on one side alone, and that the rest of its formula does not mention."""
    for line in page.equations:
        if line.has_macros or line.has_dots or line.is_aside:
            continue
        by_name = defaultdict(list)
        for use in line.scoping.free:
            by_name[use.item.text].append(use)
        for name, uses in by_name.items():
            if uses[0].side != uses[-1].side or any(use.role == "limit" or use.item.sub for use in uses):
                continue
            if binder := _sibling_binder(line, uses):
                yield from _free_index(page, line, uses, binder)
            elif name in RUNNING_INDICES and _is_index(uses) and page.gap(name, line) != 0:
                yield from _free_index(page, line, uses, None)


def _is_index(uses: Sequence[Use]) -> bool:
    is_scripted = any(use.role in ("index", "exponent") for use in uses)
    return is_scripted and not any(use.may_be_imaginary or use.role == "plain" for use in uses)


def _sibling_binder(line: Line, uses: Sequence[Use]) -> Binder | None:
    """The sum or integral in which one symbol is taken both at its variable and, here, at this letter."""
    item, owners = (
        uses[0].item,
        {use.owner.text for use in uses if use.owner and use.owner.letter and use.is_whole},
    )
    if not owners or not uses[0].side or item.letter in line.letters[0]:
        return None
    for binder in line.scoping.binders:
        if binder.kind in (*SERIES, "int") and len(binder.variables) == 1 and uses[0] in binder.uses:
            inside, variable = binder.term_uses, binder.variables[0]
            is_kin = item.letter in RUNNING_INDICES - {"t", "n"} or are_kin(item.letter, variable.letter)
            siblings = {
                use.owner.text for use in inside if use.binder is binder and use.owner and use.is_whole
            }
            if is_kin and owners & siblings and all(use in inside and use.item.is_bare for use in uses):
                return binder
    return None


def _free_index(page: Page, line: Line, uses: Sequence[Use], sibling: Binder | None) -> Iterator[Slip]:
    use, scoping, side = uses[0], line.scoping, line.sides[uses[0].side]
    name, items = use.item.text, [each.item for each in uses]
    sums = [each for each in scoping.binders if each.kind in SERIES and use in each.term_uses]
    elsewhere = [each for each in scoping.binders if each.binds(name)]
    unseen = RUNNING_INDICES - line.letters[use.side]
    lost = [
        each.item.text
        for each in scoping.free
        if each.side == 0 and each.role == "index" and each.item.text in unseen
    ]
    if not (sibling or sums or elsewhere or (lost and use.side)):
        return
    is_index = any(each.role == "index" for each in uses)
    # One member of a family is often given by two others: `w_k = w_i w_j`.
    is_of_family = use.owner is not None and use.owner.text == line.sides[0][0].text
    features = {
        "bound_elsewhere": bool(elsewhere),
        "bound_before": any(each.side == use.side - 1 for each in elsewhere),
        "sibling": sibling is not None,
        "twice": sibling is not None and sum(each.is_whole for each in uses) > 1,
        "in_sum": sibling is not None or (bool(sums) and is_index),
        "replaces": bool(lost) and is_index and not is_of_family and len(line.spellings[use.side]) > 12,
        "series": not is_index and any(map(_lacks_power, sums)),
        "strange": page.strangeness(use.item.letter, line),
        "moment": any(item.text in MOMENTS for item in walk(side)),
        "left": use.side == 0,
        "evaluated": any(
            item.is_bare if item.text in SERIES else item.kind in ("group", "sign") and item.sub
            for item in walk(side)
        ),
    }
    message = f"nothing gives `{name}` a value here"
    own = letters(use.owner.sub) if use.owner else set()
    variables = [variable.text for each in ([sibling] if sibling else sums) for variable in each.variables]
    rivals = [text for text in (*lost, *variables) if text not in own]
    meant = max(rivals, key=lambda text: page.phrases.gain(items, text), default="")
    if meant and (len(set(rivals)) == 1 or page.phrases.gain(items, meant) > 0):
        yield page.swap(items, meant, message, FREE, (), **features)
    else:
        yield page.slip(use.item, message, FREE, (), (), **features)


def _lacks_power(binder: Binder) -> bool:
    """Whether a sum has its variable in a factorial, and nowhere else."""
    own = [use.item for use in binder.uses if use.binder is binder]
    factorials = [item for item in walk(binder.scope) if item.text == "!"]
    return len(own) == 1 and any(item.start == own[0].end for item in factorials)


def idle_ranges(page: Page) -> Iterator[Slip]:
    """`i = 1, …, n` or `\\forall i` after a formula that has no i, but another free index."""
    for before, line in pairwise(page.lines):
        if not _is_range(line) or not before.links or before.has_dots:
            continue
        is_next = page.distance(before, line) == 1 and line.start - before.end < _ADJACENT
        if before.block is not line.block and not is_next:
            continue
        index, formula = line.sides[0][-1], [each for each in page.lines_of(before.block) if each is not line]
        if any(mentions(side, index.text) for each in formula for side in each.sides):
            continue
        heads = [each.sides[0] for each in (*formula, *page.lines_of(line.block))]
        given = {head[-1].text for head in heads if 0 < len(head) < 3}.union(*line.letters)
        given |= {use.item.text for use in before.scoping.free if use.role == "limit"}
        indices = {use.item.text for use in before.scoping.free if use.role == "index"}
        if free := (indices & RUNNING_INDICES) - given:
            message = f"this range is for `{index.text}`, but the formula is in `{min(free)}`"
            features = {"display": before.block is line.block, "several": len(free) > 1}
            yield page.swap([index], min(free), message, QUANTIFIER, [before.start], **features)


def _is_range(line: Line) -> bool:
    head = line.spellings[0]
    if not head or head[-1] not in RUNNING_INDICES:
        return False
    is_listed = len(head) == 1 and line.has_dots and bool(line.links) and line.links[0].op in ("eq", "in")
    return is_listed or head[:-1] == (r"\forall",)
