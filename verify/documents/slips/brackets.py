"""Brackets that are never closed, never opened, or closed by the wrong kind."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from verify.core.edits import Edit
from verify.core.terms import Term
from verify.decide.evidence import Evidence, Mechanism
from verify.documents.discourse.steps import parsed
from verify.documents.layout import signs
from verify.documents.layout.brackets import partners
from verify.documents.layout.chains import sides_in
from verify.documents.layout.statements import Side
from verify.documents.readers.blocks import Math, Slip
from verify.documents.slips.page import Page
from verify.latex.tokens import Token, spelling
from verify.latex.vocabulary import LOOKS

MAX_SLIPS = 20  # in one formula, since each is checked by reading the formula again
_PAIRS = {"(": ")", "[": "]", r"\{": r"\}"}
_OPENER = {closer: opener for opener, closer in _PAIRS.items()}
_TEX_PAIRED = (r"\left", r"\right")

BRACKET = Mechanism("bracket", prior=2.5, habit=-0.2)


def unbalanced(page: Page) -> Iterator[Slip]:
    for block in page.formulas:
        if len(block.tokens) > 1:
            yield from _unbalanced_brackets(block, page)
            yield from _unbalanced_braces(block, page)


def _is_readable(tokens: Sequence[Token] | None) -> bool:
    return tokens is not None and isinstance(parsed(tokens), Term)


def _unbalanced_brackets(block: Math, page: Page) -> Iterator[Slip]:
    texts = [token.text for token in block.tokens]
    if all(texts.count(opener) == texts.count(closer) for opener, closer in _PAIRS.items()):
        return
    faulty = [(side, faults) for side in sides_in(block.statements) if (faults := _faults(side.tokens))]
    if not faulty or _is_balanced_outside(block, page):
        return
    for side, faults in faulty[:MAX_SLIPS]:
        if side.unknown or not all(page.is_written(side.tokens[index]) for index, _ in faults):
            continue  # a macro may be the other bracket
        messages, choices = zip(*[_explained(side, *fault) for fault in faults], strict=True)
        # A side that no such edits make readable has something else in it.
        repairs = (edits for edits in zip(*choices, strict=False) if _is_readable(block.reread(side, edits)))
        if repair := next(repairs, None):
            token = side.tokens[faults[0][0]]
            yield Slip(block, token.start, token.end, messages[0], repair, Evidence(BRACKET))


def _unbalanced_braces(block: Math, page: Page) -> Iterator[Slip]:
    """TeX stops at these, but a Markdown page is published with them."""
    surplus = _brace_surplus(block.tokens)
    if abs(surplus) != 1 or any(_brace_surplus(other.tokens) == -surplus for other in page.around(block, 2)):
        return
    for side in sides_in(block.statements):
        if _brace_surplus(side.tokens) == surplus:
            paired = {index for pair in partners(side.tokens).items() for index in pair}
            brace = "{" if surplus > 0 else "}"
            odd = [
                token
                for index, token in enumerate(side.tokens)
                if token.text == brace and index not in paired
            ]
            # A formula that ends with its brace was cut short, as by the `$` of a price.
            if odd and page.is_written(token := odd[0]) and token.text + block.tokens[-1].text != "{{":
                # A bracket that closes nothing is likely the brace itself, mistyped.
                strays = [side.tokens[index] for index, _ in _faults(side.tokens)]
                closings = [Edit(stray.start, stray.end, "}") for stray in strays if stray.text in _OPENER]
                closings.append(Edit(side.end, side.end, "}"))
                edit = closings[0] if surplus > 0 else Edit(token.start, token.end, "")
                message = "`{` is never closed" if surplus > 0 else "`}` closes nothing"
                if _is_readable(block.reread(side, [edit])):
                    yield Slip(block, token.start, token.end, message, (edit,), Evidence(BRACKET))


def _brace_surplus(tokens: Sequence[Token]) -> int:
    texts = [token.text for token in tokens]
    return texts.count("{") - texts.count("}")


def _explained(side: Side, index: int, wanted: str) -> tuple[str, list[Edit]]:
    """What is wrong with a bracket, and the edits that may each put it right."""
    token = side.tokens[index]
    sized = side.tokens[index - 1] if index and side.tokens[index - 1].text in signs.SIZES else token
    if wanted:
        return f"`{_OPENER[wanted]}` is closed by `{token.text}`", [Edit(token.start, token.end, wanted)]
    if sized.text in _TEX_PAIRED:  # its partner is a `\\left.` or a `\\right.`, put there on purpose
        return "", []
    removal = Edit(sized.start, token.end, "")
    if token.text in _PAIRS:
        return f"`{token.text}` is never closed", [*_closings(side, index, sized), removal]
    return f"`{token.text}` closes nothing", [removal]


def _brackets(tokens: Sequence[Token]) -> Iterator[tuple[int, str]]:
    """Brackets and commas, but for those in words and in what does not show, such as a `\\vphantom`."""
    words = depth = 0
    for index, token in enumerate(tokens):
        text = token.text
        depth += (text == "{") - (text == "}")
        if (
            (text in signs.TEXTS or LOOKS.get(text, "").endswith("d"))
            and not words
            and spelling(tokens[index + 1 : index + 2]) == "{"
        ):
            words = depth + 1
        elif words:
            words = 0 if text == "}" and depth < words else words
        elif text in _PAIRS or text in _OPENER or text in (",", ";"):
            yield index, text


def _faults(tokens: Sequence[Token]) -> list[tuple[int, str]]:
    """The brackets at fault, each with the closer that belongs there if it is of the wrong kind."""
    found = list(_brackets(tokens))
    if _is_outward_interval(found):
        return []
    surplus = sum((text in _OPENER) - (text in _PAIRS) for _, text in found)
    faults: list[tuple[int, str]] = []
    stack: list[tuple[int, str]] = []
    lists: set[int] = set()
    for index, text in found:
        if text in _PAIRS:
            stack.append((index, text))
        elif text not in _OPENER:
            lists.update(opened for opened, _ in stack[-1:])
        elif stack and (
            _PAIRS[stack[-1][1]] == text or (stack[-1][0] in lists and stack[-1][1] + text in "(][)")
        ):
            stack.pop()
        elif surplus > 0 or not stack:
            faults.append((index, ""))
        elif surplus < 0 and len(stack) > 1 and _PAIRS[stack[-2][1]] == text:
            faults.append((stack.pop()[0], ""))
            stack.pop()
        else:
            faults.append((index, _PAIRS[stack.pop()[1]]))
    faults += [(index, "") for index, _ in stack]
    # Several faults of opposite kinds are another notation, such as `]0, 1[`.
    if len(faults) > MAX_SLIPS or (len(faults) > 1 and len(faults) != abs(surplus)):
        return []
    return [] if any(_stands_alone(tokens, index) for index, _ in faults) else faults


def _is_outward_interval(found: Sequence[tuple[int, str]]) -> bool:
    """`]0, 1]` and `[0, 1[`, whose brackets face outwards at an open end, among brackets that balance."""
    text = "".join([text for _, text in found]).replace(";", ",")
    rest, intervals = re.subn(r"[][](?:\(\))*,(?:\(\))*[][]", "", text)
    return intervals > 0 and all(
        rest.count(opener) == rest.count(closer) for opener, closer in _PAIRS.items()
    )


def _stands_alone(tokens: Sequence[Token], index: int) -> bool:
    """An evaluation bar, the brace of a system, and the mark of a list item need no partner."""
    text, following = tokens[index].text, spelling(tokens[index + 1 : index + 2])
    is_item = text == ")" and index <= 2 and all(token.text.isalnum() for token in tokens[:index])
    is_brace = text in (r"\{", r"\}") and any(token.text in (r"\begin", r"\atop") for token in tokens)
    return is_item or is_brace or (text == "]" and following in ("_", "^")) or len(tokens) < 3


def _is_balanced_outside(block: Math, page: Page) -> bool:
    """A bracket may be closed in the next formula, or in the prose around an inline one."""
    own = _surplus(block)
    others = [other for other in page.around(block, 3) if other is not block and _surplus(other) * own < 0]
    if any(abs(other.paragraph - block.paragraph) <= 1 for other in others):
        return True
    if not own and not any(token.text == "," for token in block.tokens):
        return False
    prose = "".join((block.before + " " + block.after).split("$")[::2])
    outside = sum(map(prose.count, "([（")) - sum(map(prose.count, ")]）"))
    return outside * own < 0


def _surplus(block: Math) -> int:
    return sum((text in _PAIRS) - (text in _OPENER) for _, text in _brackets(block.tokens))


def _closings(side: Side, index: int, sized: Token) -> Iterator[Edit]:
    """Close the bracket where its group ends, or before the differential that ends its integrand."""
    tokens, depth = side.tokens, 0
    end = index + 1
    while end < len(tokens) and (depth or tokens[end].text not in ("}", r"\right", "&", r"\end")):
        if not depth and spelling(tokens[end : end + 4]).startswith((r"\mathrm{d}", r"\,d", r"\ d")):
            break
        text = tokens[end].text
        depth += (text in ("{", r"\left", r"\begin", *_PAIRS)) - (text in ("}", r"\right", r"\end", *_OPENER))
        end += 1
        if depth < 0:
            end -= 1
            break
    while tokens[end - 1].text in (r"\,", r"\;", "\\ ", "~"):
        end -= 1
    size = "" if sized is tokens[index] else sized.text.removesuffix("l")
    if end > index + 1:
        yield Edit(tokens[end - 1].end, tokens[end - 1].end, size + _PAIRS[tokens[index].text])
