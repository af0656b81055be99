"""A stretch of a formula that the page has elsewhere, at length, with one glyph changed or one part more.

    \\sum_{s',r} p(s',r|s,a) [r + v(s')]   three times,   \\sum_{s',r} (s',r|s,a) [r + v(s')]   once

Only places where the page's text is new are looked at. Each is compared with the nearest few places that have
the same two glyphs before them, so the work is linear. Most such echoes are meant, and few become more than
suspects. A part too many is not looked for: a factor that the other places lack is nearly always meant.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log

from verify.core.edits import Edit
from verify.decide.evidence import Feature, Mechanism
from verify.documents.readers.blocks import Slip
from verify.documents.slips.outline import Item, glyphs
from verify.documents.slips.page import FAMILIAR, STRANGE, Line, Page
from verify.documents.slips.phrases import BREAK, PADDING

_NEAREST = 12  # places on either side that one is compared with
_SHORTEST = 9  # glyphs that the two places must have in common
_LONGEST = 40  # that are counted on either side
_WIDTHS = ((1, 1), (0, 1), (0, 2), (0, 3), (0, 4))  # glyphs here, and glyphs there

ECHO = Mechanism(
    "echo",
    prior=-6.2,
    features={
        "length": Feature(+0.9, "log of how many glyphs the two places share, in fives"),
        "inside": Feature(+0.6, "log of how many they share on the shorter side of the difference"),
        "copies": Feature(+0.7, "log of how many places have the other version"),
        "familiar": Feature(+1.0, FAMILIAR),
        "strange": Feature(+0.5, STRANGE),
        "restores": Feature(+1.2, "the line's other side has the letter meant, and this side lacks it"),
        "accent": Feature(+0.7, "only an accent or a prime differs"),
        "power": Feature(+0.5, "a power is missing"),
        "foreign": Feature(-1.2, "the letter meant is nowhere in the line"),
        "own": Feature(-1.2, "the written letter is elsewhere in the line, and the other line lacks it"),
        "number": Feature(-1.0, "a number differs"),
        "step": Feature(-1.5, "the other version is only in the same chain, whose sides differ by design"),
    },
)


@dataclass(frozen=True, slots=True, order=True)
class _Match:
    length: int
    inside: int
    place: int


def echoes(page: Page) -> Iterator[Slip]:
    string, counts = page.phrases.string, page.phrases.counts
    following = defaultdict(list)
    for at in range(PADDING, len(string) - PADDING):
        if string[at - 1] != BREAK:
            following[string[at - 2 : at]].append(at)
    for places in following.values():
        for rank, at in enumerate(places):
            is_new = counts[string[at - 2 : at + 1]] == 1 or counts[string[at - 1 : at + 2]] == 1
            if is_new and len(places) > 1 and page.lines[page.phrases.lines[at]].links:
                near = places[max(0, rank - _NEAREST) : rank + _NEAREST + 1]
                for (width, other_width, _), matches in _matches(string, at, near).items():
                    yield from _echo(page, at, width, other_width, matches)


def _matches(string: str, at: int, places: Sequence[int]) -> dict[tuple[int, int, str], list[_Match]]:
    found = defaultdict(list)
    for place in places:
        if string[place] == string[at]:
            continue
        for width, other in _WIDTHS:
            if string.startswith(string[at + width : at + width + 3], place + other):
                before, after = (
                    _shared(string, at - 1, place - 1, -1),
                    _shared(string, at + width, place + other, 1),
                )
                if before + after >= _SHORTEST:
                    found[width, other, string[place : place + other]].append(
                        _Match(before + after, min(before, after), place)
                    )
    return found


def _shared(string: str, one: int, other: int, step: int) -> int:
    length = 0
    while length < _LONGEST and string[one + step * length] == string[other + step * length] != BREAK:
        length += 1
    return length


def _echo(page: Page, at: int, width: int, other_width: int, matches: Sequence[_Match]) -> Iterator[Slip]:
    phrases, best = page.phrases, max(matches)
    texts = phrases.texts[best.place : best.place + other_width]
    written, model = phrases.owners[at] or phrases.owners[at - 1], phrases.owners[best.place]
    if not isinstance(written, Item) or not isinstance(model, Item):
        return
    familiar = 2 * (phrases.familiarity(at, at + width, texts) - phrases.familiarity(at, at + width))
    line, other = page.lines[phrases.lines[at]], page.lines[phrases.lines[best.place]]
    found = _changed(page, at, written, model, texts) if width else _dropped(page, at, model, texts)
    if found is None or familiar < 1 or any(binder.binds(written.text) for binder in line.scoping.binders):
        return
    message, edits, features = found
    if model.letter and texts[0] == model.text:
        features |= _letter_features(line, other, written, model, width)
    if width and written.letter and written.letter != model.letter:
        features["strange"] = page.strangeness(written.letter, line)
    yield page.slip(
        written,
        f"{message} in line {page.line_number(model.start)}",
        ECHO,
        edits,
        [model.start],
        length=log(best.length / 5),
        inside=log(max(1, best.inside) / 2),
        copies=log(len(matches)),
        familiar=familiar,
        step=all(phrases.lines[match.place] == phrases.lines[at] for match in matches),
        **features,
    )


_Found = tuple[str, Sequence[Edit], dict[str, float]]


def _changed(page: Page, at: int, written: Item, model: Item, texts: Sequence[str]) -> _Found | None:
    """One letter, number or sign for another. A font alone is no difference that matters."""
    if (written.text, model.text) != (page.phrases.texts[at], texts[0]) or written.kind != model.kind:
        return None
    message = f"`{written.text}` stands where the same expression has `{model.text}`"
    if written.kind == "number" or {written.text, model.text} == {"+", "-"}:
        return message, page.respell([written], model.text), {"number": written.kind == "number"}
    if written.kind != "symbol" or written.text.count(r"\math") != model.text.count(r"\math"):
        return None
    is_plain = all(item.is_bare or page.text[item.stem] in "_^" for item in (written, model))
    stem = page.text[model.start : model.stem]
    is_plain = is_plain and all(_is_whole(page.text[item.start : item.stem]) for item in (written, model))
    if written.text == written.letter and model.text == model.letter:
        edits: Sequence[Edit] = page.respell([written], model.text)
    else:
        edits = (
            [Edit(written.start, written.stem, stem)]
            if is_plain and page.text[written.start - 1] not in "_^"
            else []
        )
    return message, edits, {"accent": written.letter == model.letter}


def _is_whole(text: str) -> bool:
    return text.count("{") == text.count("}")


def _dropped(page: Page, at: int, model: Item, texts: list[str]) -> _Found | None:
    """A factor, a function or a script that the other places have."""
    before, after = page.phrases.owners[at - 1 : at + 1]
    if not isinstance(before, Item):
        return None
    script = model.sup if texts[0] == "^{" else model.sub
    if texts[0] in ("^{", "_{") and len(texts) == len(glyphs(script)) + 2:
        text, place, features = (
            f"{texts[0]}{page.source(script)}}}",
            before.end,
            {"power": float(texts[0] == "^{")},
        )
    elif model.kind in ("symbol", "number", "word") and texts == [text for text, _ in glyphs((model,))]:
        starts_item = isinstance(after, Item) and page.phrases.place(after) == at
        text, place = f" {page.source([model])} ", after.start if starts_item and after else before.end
        features = {"number": model.kind == "number"}
    else:
        return None
    edits = [Edit(place, place, text)] if _is_whole(text) else []
    return f"this lacks the `{text.strip()}` that the same expression has", edits, features


def _letter_features(line: Line, other: Line, written: Item, model: Item, width: int) -> dict[str, float]:
    side = max(0, sum(bool(row) and row[0].start <= written.start for row in line.sides) - 1)
    sides = [at for at, spelling in enumerate(line.spellings) if model.text in spelling]
    is_repeated = sum(spelling.count(written.text) for spelling in line.spellings) > 1
    return {
        "restores": side not in sides and (side - 1 in sides or side + 1 in sides),
        "foreign": not sides,
        "own": bool(width)
        and is_repeated
        and not any(written.text in spelling for spelling in other.spellings),
    }
