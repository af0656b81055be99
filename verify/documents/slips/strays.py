"""A letter that turns up once where another was meant.

    g(z) = \\max(0, x)              a parameter is missing, and a letter of its kind stands in
    F(z) + z^2 F(Z)                a letter is found nowhere near, and its twin is

Most letters that appear once are constants that the prose explains. So a stray needs a replacement, one that
the line has lost or that makes its surroundings read as they do elsewhere on the page.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from verify.decide.evidence import Feature, Mechanism
from verify.documents.readers.blocks import Slip
from verify.documents.slips.binding import RELATIONS, Use, mentions
from verify.documents.slips.kinship import are_kin, are_twins
from verify.documents.slips.outline import Item, letters, spelled, walk, with_letter
from verify.documents.slips.page import FAMILIAR, STRANGE, Line, Page
from verify.letters import RUNNING_INDICES

_CONSTANTS = frozenset({"e", "d", "i", r"\pi"})
_REACH = 3  # lines on either side whose letters may be the one meant
_MOST_USES = 2  # a typo is often copied once

PARAMETER = Mechanism(
    "lost_parameter",
    prior=-2.6,
    features={
        "only": Feature(+1.2, "the right side has no other new letter"),
        "role": Feature(+0.8, "the stray is an index or argument, as the parameter is"),
        "kept": Feature(+0.8, "how many other parameters the right side does have"),
        "usual_argument": Feature(+1.2, "the page also writes this function of the stray letter"),
        "strange": Feature(+0.7, STRANGE),
        "familiar": Feature(+0.7, FAMILIAR),
        "short": Feature(-2.5, "the right side is a single symbol, entry or call"),
        "several": Feature(-1.0, "more than one letter could stand for the parameter"),
        "later": Feature(-1.0, "a later side has the parameter, or the stray letter"),
    },
)
STRAY = Mechanism(
    "stray_symbol",
    prior=-6.0,
    features={
        "strange": Feature(+0.7, STRANGE),
        "familiar": Feature(+1.2, FAMILIAR),
        "twin": Feature(+2.0, "the letter meant looks like it, or differs only in case"),
        "beside": Feature(+1.0, "that twin is in the same line"),
        "same_entry": Feature(+1.2, "and has the same subscript there"),
        "closed": Feature(+0.9, "every other letter of its side is on another side as well"),
        "restores": Feature(+1.2, "the sides next to it have the letter meant, and its own lacks it"),
        "middle": Feature(+0.5, "its side is a later one of a chain"),
        "whole_side": Feature(-2.0, "it is nearly all of its side, as a name that is being introduced is"),
        "label": Feature(-1.0, "it is a subscript and no usual index"),
    },
)


def lost_parameters(page: Page) -> Iterator[Slip]:
    arguments = {
        (use.owner.text, use.item.text)
        for line in page.lines
        for use in line.scoping.uses
        if use.owner and use.role == "argument"
    }
    for line in page.equations:
        parameters = _parameters(line)
        lost = [use for use in parameters if not mentions(line.sides[1], use.item.letter)]
        if len(lost) != 1:
            continue
        gone, known = lost[0], letters(line.sides[0]) | _CONSTANTS - {"i"}
        new = defaultdict(list)
        for use in line.scoping.free:
            if use.side == 1 and use.item.letter not in known and not use.may_be_imaginary:
                new[use.item.letter].append(use)
        strays = [uses for uses in new.values() if _may_stand_for(gone, uses, line)]
        if not strays or not gone.owner:
            continue
        uses = max(strays, key=lambda uses: page.strangeness(uses[0].item.letter, line))
        stray = uses[0].item
        yield page.swap(
            [use.item for use in uses],
            gone.item.letter,
            f"the left side depends on `{gone.item.text}`, but the right side has `{stray.text}` instead",
            PARAMETER,
            only=len([each for each in new.values() if any(use.role != "index" for use in each)]) <= 1,
            role=any(use.role == gone.role for use in uses),
            kept=min(2, len(parameters) - 1),
            usual_argument=(gone.owner.text, stray.text) in arguments,
            strange=page.strangeness(stray.letter, line),
            short=sum(item.kind != "group" for item in line.sides[1]) < 2 and len(line.spellings[1]) < 9,
            several=len(strays) > 1,
            later=any(letters(side) & {gone.item.letter, stray.letter} for side in line.sides[2:]),
        )


def _parameters(line: Line) -> list[Use]:
    """The indices and arguments of a left side that is one entry or one call."""
    head, *rest = line.sides[0]
    is_named = head.kind in ("symbol", "word") and [item.text for item in rest] in ([], ["("], ["["])
    if not is_named or line.links[0].op not in ("eq", "define", "equiv", "approx", "propto"):
        return []
    if any(item.text in (*RELATIONS, r"\dots") for item in walk(line.sides[0])):
        return []
    if spelled(line.sides[1][:1]) == spelled((head,)) and len(line.sides[1]) == len(line.sides[0]):
        return []  # `f(a) = f(b)`
    uses = [use for use in line.scoping.free if use.side == 0 and use.item.is_bare]
    uses = [
        use
        for use in uses
        if use.role == "argument" or (use.role == "index" and use.item.text in RUNNING_INDICES)
    ]
    return list({use.item.letter: use for use in uses}.values())


def _may_stand_for(parameter: Use, uses: Sequence[Use], line: Line) -> bool:
    """Whether a letter is of a parameter's kind and font, and nothing in the formula gives it a value."""
    letter, meant = uses[0].item.letter, parameter.item
    if not (are_kin(letter, meant.letter) or are_twins(letter, meant.letter)):
        return False
    if any(use.item.sub or with_letter(use.item, meant.letter) != meant.text for use in uses):
        return False
    if parameter.role == "index" and not any(use.role == "index" for use in uses):
        return False
    return not any(
        item.text in (r"\{", ":") and letter in letters((item,)) and _is_set(item) for item in line.items
    )


def _is_set(item: Item) -> bool:
    return any(each.text in (":", "|", r"\in") for part in item.parts for each in part)


def stray_symbols(page: Page) -> Iterator[Slip]:
    for at, line in enumerate(page.equations):
        by_letter = defaultdict(list)
        for use in line.scoping.uses:
            by_letter[use.item.letter].append(use)
        for letter, uses in by_letter.items():
            is_few = len(uses) <= _MOST_USES and uses[0].side == uses[-1].side and letter not in _CONSTANTS
            if is_few and not any(use.binder for use in uses) and page.strangeness(letter, line) >= 1:
                yield from _stray(page, line, uses, page.equations[max(0, at - _REACH) : at + _REACH + 1])


def _stray(page: Page, line: Line, uses: Sequence[Use], near: Sequence[Line]) -> Iterator[Slip]:
    use, items = uses[0], [each.item for each in uses]
    stray, sides = use.item, line.letters
    others = set().union(*sides[: use.side], *sides[use.side + 1 :])
    neighbours = [sides[at] for at in (use.side - 1, use.side + 1) if 0 <= at < len(sides)]
    lost = set.intersection(*neighbours) - sides[use.side]
    rivals = set().union(*[letters for each in near for letters in each.letters]) - {stray.letter}
    if use.role == "index":
        rivals |= {"0", "1"}
    rivals = {
        each
        for each in rivals
        if each in lost or are_kin(each, stray.letter) or are_twins(each, stray.letter)
    }

    def features(meant: str) -> dict[str, float]:
        is_twin = are_twins(meant, stray.letter)
        beside = [item for item in line.items if is_twin and item.text == with_letter(stray, meant)]
        return {
            "twin": is_twin,
            "beside": bool(beside),
            "same_entry": any(item.sub and spelled(item.sub) == spelled(stray.sub) for item in beside),
            "restores": meant in lost and len(lost) == 1,
            "familiar": page.phrases.gain(items, with_letter(stray, meant)),
        }

    def weight(meant: str) -> float:
        return sum(STRAY.features[name].prior * value for name, value in features(meant).items())

    meant = max(sorted(rivals), key=weight, default="")
    if meant and weight(meant) > 1:
        yield page.slip(
            stray,
            f"`{stray.text}` stands alone here: is it `{with_letter(stray, meant)}`?",
            STRAY,
            page.respell(items, meant),
            (),
            strange=page.strangeness(stray.letter, line),
            closed=len(sides[use.side]) > 1 and sides[use.side] - others - _CONSTANTS == {stray.letter},
            middle=use.side > 1,
            whole_side=len(line.sides[use.side]) < 3 and stray in line.sides[use.side],
            label=use.role == "index" and stray.letter not in RUNNING_INDICES and not meant.isdigit(),
            **features(meant),
        )
