"""A formula that has lost a parameter of its left side, and has another letter in its place.

    g(z) = \\max(0, x)        w_m = e^{2 \\pi i k / n}        b(c, a) = R(s, a) / K

A value need not depend on every parameter, and a new letter is usually a constant. What counts is the pair:
one parameter is missing, and one letter of its kind is not accounted for. The letter that the text around
knows less of is the one that is repaired.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from verify.decide.evidence import Feature, Mechanism
from verify.documents.readers.blocks import Slip
from verify.documents.slips.binding import RELATIONS, Use, mentions
from verify.documents.slips.kinship import are_kin, are_twins
from verify.documents.slips.outline import Item, letters, spelled, split, walk, with_letter
from verify.documents.slips.page import FAMILIAR, STRANGE, Line, Page
from verify.latex.vocabulary import PLAIN_WORDS
from verify.letters import CONSTANT_LETTERS, MOMENTS, RUNNING_INDICES

PARAMETER = Mechanism(
    "lost_parameter",
    prior=-1.9,
    features={
        "only": Feature(+1.6, "the right side has no other new letter"),
        "role": Feature(+0.6, "the stray is an index or argument, as the parameter is"),
        "unknown": Feature(+1.2, "the lost parameter is an index that is mentioned nowhere near"),
        "kept": Feature(+0.8, "how many other parameters the right side does have"),
        "usual_argument": Feature(+0.8, "the page also writes this function of the stray letter"),
        "variable": Feature(+1.3, "both letters are usual names of variables"),
        "strange": Feature(+0.6, STRANGE),
        "familiar": Feature(+0.5, FAMILIAR),
        "short": Feature(-3.0, "the right side is a single symbol, entry or call of one letter"),
        "applied": Feature(-3.0, "the left side applies a known function or operator, and defines nothing"),
        "composite": Feature(-1.5, "the parameter is only part of an argument"),
        "explained": Feature(-2.0, "the sentence or another line of the formula has both letters"),
        "cut": Feature(-3.0, "an integral has no differential, which would bind the stray"),
        "several": Feature(-1.0, "more than one letter could stand for the parameter"),
        "later": Feature(-1.0, "a later side has the parameter, or the stray letter"),
    },
)

_VARIABLES = frozenset("xyzt")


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
        if len(lost) != 1 or not lost[0].owner:
            continue
        gone, known = lost[0], letters(line.sides[0]) | CONSTANT_LETTERS - {"i"}
        new = defaultdict(list)
        for use in line.scoping.free:
            is_function = any(
                other.owner is use.item and other.role == "argument" for other in line.scoping.uses
            )
            if (
                use.side == 1
                and use.item.letter not in known
                and not use.may_be_imaginary
                and not is_function
            ):
                new[use.item.letter].append(use)
        is_unknown = page.strangeness(gone.item.letter, line) >= 2
        strays = [uses for uses in new.values() if _may_stand_for(gone, uses, is_unknown)]
        if not strays or any(_is_set(item) for item in walk(line.sides[1])):
            continue
        uses = max(
            strays, key=lambda uses: (uses[0].role == gone.role, page.strangeness(uses[0].item.letter, line))
        )
        stray, head = uses[0].item, line.sides[0][0]
        strange = [page.strangeness(item.letter, line) for item in (gone.item, stray)]
        in_left = strange[0] > strange[1] and not any(gone.item.letter in side for side in line.letters[2:])
        yield page.swap(
            [gone.item] if in_left else [use.item for use in uses],
            stray.letter if in_left else gone.item.letter,
            f"the left side depends on `{gone.item.text}`, but the right side has `{stray.text}` instead",
            PARAMETER,
            only=sum(
                any(use.role in ("plain", "argument") for use in each)
                for each in new.values()
                if each is not uses
            )
            == 0,
            role=any(use.role == gone.role for use in uses),
            unknown=is_unknown and gone.role == "index" and strange[1] >= 0.5,
            kept=min(2, len(parameters) - 1),
            usual_argument=(head.text, stray.text) in arguments,
            variable={gone.item.letter, stray.letter} <= _VARIABLES,
            strange=max(strange),
            short=len(line.spellings[1]) < 5,
            applied=head.text in (*PLAIN_WORDS, *MOMENTS) or not (head.letter or gone.item.letter.islower()),
            composite=gone.role == "argument"
            and not any(part == (gone.item,) for part in split(line.sides[0][-1].parts[0], ",", ";", "|")),
            explained=_are_related(page, line, {gone.item.letter, stray.letter}),
            cut=any(binder.kind == "int" and not binder.variables for binder in line.scoping.binders),
            several=sum(page.strangeness(each[0].item.letter, line) >= strange[1] for each in strays) > 1,
            later=any(side & {gone.item.letter, stray.letter} for side in line.letters[2:]),
        )


def _are_related(page: Page, line: Line, pair: set[str]) -> bool:
    """Whether a line close by relates two letters, as `x = 2t` does, or the formula gives one a value."""
    for block in page.around(line.block, 3):
        for other in page.lines_of(block):
            is_given = other.links and len(other.sides[0]) == 1 and other.sides[0][0].text in pair
            if (
                other is not line
                and is_given
                and (block is line.block or pair <= set().union(*other.letters))
            ):
                return True
    return False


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
        if (use.role == "argument" and rest) or (use.role == "index" and use.item.text in RUNNING_INDICES)
    ]
    return list({use.item.letter: use for use in uses}.values())


def _may_stand_for(parameter: Use, uses: Sequence[Use], is_unknown: bool) -> bool:
    """Whether a letter is of a parameter's font and kind. One that nothing knows may be a typo for any."""
    letter, meant = uses[0].item.letter, parameter.item
    has_role = any(use.role == parameter.role for use in uses)
    if not (are_kin(letter, meant.letter) or are_twins(letter, meant.letter) or (is_unknown and has_role)):
        return False
    if any(use.item.sub or with_letter(use.item, meant.letter) != meant.text for use in uses):
        return False
    if parameter.role == "index" and has_role:
        return letter in RUNNING_INDICES  # the subscripts of `u_t = u_{xx}` are derivatives
    return parameter.role != "index" or (is_unknown and meant.letter != "t")


def _is_set(item: Item) -> bool:
    return item.text == r"\{" and any(each.text in (":", "|", r"\in") for part in item.parts for each in part)
