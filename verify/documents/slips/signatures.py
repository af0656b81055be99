"""An entry or a call that departs from how the page writes that symbol.

    a_k among \\alpha_k      x_o beside x_0      \\sum_i \\sum_j z_i among z_{ij}      \\mathcal{N}(0, 1, 5)

Symbols are reused with other meanings all the time, so a departure counts only where the usual form is close
by and the text never speaks of the odd one on its own.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from math import log

from verify.core.edits import Edit
from verify.decide.evidence import Feature, Mechanism
from verify.documents.readers.blocks import Slip
from verify.documents.slips.outline import Item, spelled, split
from verify.documents.slips.page import Line, Page
from verify.letters import LOOK_ALIKES

_NEAR = 8  # formulas on either side in which the odd symbol must have no life of its own
_RARE = 2  # a typo is often copied once
_COMMON = 12  # uses on the page, beyond which a symbol is the author's own
_TWINS = {one: other for pair in LOOK_ALIKES for one in pair for other in pair - {one} if one.isalpha()}

LOOK_ALIKE = Mechanism(
    "look_alike",
    prior=0.0,
    features={
        "usual": Feature(+1.8, "log of how many times more often the page has the other symbol close by"),
        "beside": Feature(+1.4, "the other symbol is in the same line"),
        "digit": Feature(+1.2, "a letter stands for a digit"),
        "independent": Feature(-2.5, "the odd letter has other subscripts, or none, close by"),
        "introduced": Feature(-4.0, "the text has the odd symbol on its own"),
    },
    habit=-0.2,
)
ARITY = Mechanism(
    "arity",
    prior=-2.2,
    features={
        "usual": Feature(+0.7, "log of how often the page has the usual form"),
        "idle": Feature(+2.6, "the missing subscript is that of a sum which has no other use for it"),
        "limit": Feature(+3.3, "the letter is the limit of its sum, and nowhere else a family"),
        "standard": Feature(+3.6, "the notation is standard, and has a fixed number of arguments"),
        "introduced": Feature(-4.0, "the text has the odd form on its own"),
    },
)

_Entries = dict[tuple[str, tuple[str, ...]], list[tuple[Line, Item]]]


def departing_entries(page: Page) -> Iterator[Slip]:
    entries: _Entries = defaultdict(list)
    for line in page.lines:
        for item in line.items:
            if item.letter and item.sub:
                entries[item.text, spelled(item.sub)].append((line, item))
    yield from _look_alikes(page, entries)
    yield from _short_entries(page, entries)


def _is_introduced(places: list[tuple[Line, Item]]) -> bool:
    return any(line.sides[0] == (item,) for line, item in places)


def _look_alikes(page: Page, entries: _Entries) -> Iterator[Slip]:
    for (name, script), places in entries.items():
        is_digit = script in (("o",), ("O",))  # an `l` is an index of its own
        meant = _TWINS[script[0]] if is_digit else _TWINS.get(name, "")
        usual = entries.get((name, (meant,)) if is_digit else (meant, script), [])
        if not usual or len(places) > _COMMON:
            continue
        for line in dict.fromkeys(line for line, _ in places):
            odd = [each for each in places if page.distance(line, each[0]) <= _NEAR]
            near = [each for each in usual if page.distance(line, each[0]) <= _NEAR]
            is_beside = {other for other, _ in odd} <= {other for other, _ in near}
            if len(near) < len(odd) or not (is_beside or is_digit):
                continue
            items = [item for other, item in places if other is line]
            is_index = is_digit and any(binder.binds(script[0]) for binder in line.scoping.binders)
            yield page.slip(
                items[0],
                f"`{page.source(items[:1])}` stands alone among `{page.source([near[0][1]])}`",
                LOOK_ALIKE,
                page.respell([item.sub[0] for item in items] if is_digit else items, meant),
                usual=min(1, log(len(near) / len(odd))),
                beside=is_beside,
                digit=is_digit,
                introduced=_is_introduced(odd) or is_index,
                independent=not is_digit
                and any(
                    item.text == name and spelled(item.sub) != script
                    for block in page.around(line.block, 3)
                    for other in page.lines_of(block)
                    for item in other.items
                ),
            )


def _short_entries(page: Page, entries: _Entries) -> Iterator[Slip]:
    """Entries in sums: one that lacks the subscript of an idle sum, or that is named after the limit."""
    for (name, script), places in entries.items():
        if len(script) != 1 or len(places) > _RARE:
            continue
        line, item = places[0]
        sums = [
            binder
            for binder in line.scoping.binders
            if binder.kind in ("sum", "prod") and len(binder.variables) == 1
            if binder.operator.start < item.start < binder.term_end
        ]
        variables = tuple([binder.variables[0].text for binder in sums])
        if script[0] not in variables:
            continue
        full = entries.get((name, variables), []) or entries.get(
            (name, (variables[0], ",", variables[-1])), []
        )
        if len(variables) == 2 and len(full) > len(places):
            other = sums[1] if variables[0] == script[0] else sums[0]
            meant = page.source([full[0][1]]) if not full[0][1].sup else f"{name}_{{{''.join(variables)}}}"
            yield page.slip(
                item,
                f"`{name}_{script[0]}` lacks a subscript: elsewhere it is `{meant}`",
                ARITY,
                [Edit(item.sub[0].start, item.sub[0].end, _script(page, item, full[0][1]))],
                [full[0][1].start],
                usual=log(len(full)),
                idle=not any(use.binder is other for use in other.uses),
                introduced=_is_introduced(places),
            )
        elif spelled(sums[-1].operator.sup) == (name,) and script == variables[-1:]:
            known = {each.text for each in line.items} - {name}
            usual = [each for each in sorted(known) if len(entries.get((each, script), [])) > _RARE]
            yield page.slip(
                item,
                f"`{name}` is the limit of this sum, and the text gives it no subscript",
                ARITY,
                page.respell([item], usual[0]) if len(usual) == 1 else (),
                limit=True,
                introduced=any(text == name and other != script for text, other in entries)
                or _is_introduced(places),
            )


def _script(page: Page, item: Item, model: Item) -> str:
    """The model's subscript, as it must be written in the place of the item's."""
    text = page.source(model.sub)
    return f"{{{text}}}" if page.text[item.sub[0].start - 1] == "_" else text


def surplus_parameters(page: Page) -> Iterator[Slip]:
    """After `\\sim`, the calligraphic N is the normal distribution."""
    for line in page.equations:
        for link, side in zip(line.links, line.sides[1:], strict=True):
            is_normal = link.op == "sim" and [item.text for item in side] == [r"\mathcal{N}", "("]
            if is_normal and side[0].is_bare and len(parameters := split(side[1].parts[0], ",")) == 3:
                is_variable = "".join(spelled(parameters[0])).lower() == "".join(line.spellings[0]).lower()
                message = "a normal distribution has two parameters, not three"
                yield page.slip(side[0], message, ARITY, standard=not is_variable)
