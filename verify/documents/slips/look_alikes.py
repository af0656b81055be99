"""A lone symbol that resembles the one in use: `a_k` among `\\alpha_k`, `x_o` for `x_0`, `X1` for `X_1`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from verify.core.edits import Edit
from verify.documents.readers.blocks import Math, Slip
from verify.documents.slips.nearby import Nearby
from verify.latex.tokens import Token, Unreadable, argument, spelling
from verify.latex.vocabulary import ACCENTS, FONTS, GREEK

_GREEK_TWINS = {"a": r"\alpha", "v": r"\nu", "w": r"\omega", "p": r"\rho", "u": r"\mu"}
_DIGIT_TWINS = {"o": "0", "O": "0"}
_CLOSE = 8  # formulas on either side in which the odd symbol must have no life of its own

Subscripted = dict[tuple[str, str], list[tuple[Token, Token]]]


def _is_letter(token: Token) -> bool:
    return token.text in GREEK or (len(token.text) == 1 and token.text.isalpha())


def _subscripted(tokens: Sequence[Token]) -> Subscripted:
    """By letter and subscript: each such letter's token, and its subscript's first."""
    found: Subscripted = defaultdict(list)
    for index, token in enumerate(tokens):
        if token.text == "_" and index and _is_letter(tokens[index - 1]):
            decorated = index > 1 and (tokens[index - 2].text in ACCENTS or tokens[index - 2].text in FONTS)
            try:
                subscript = argument(tokens[index : index + 20], 1)[0]
            except Unreadable:
                continue
            if subscript and not decorated:
                found[tokens[index - 1].text, spelling(subscript)].append((tokens[index - 1], subscript[0]))
    return found


def look_alikes(block: Math, nearby: Nearby) -> Iterator[Slip]:
    here = _subscripted(block.tokens)
    for (letter, subscript), places in here.items():
        twin, digit = _GREEK_TWINS.get(letter, ""), _DIGIT_TWINS.get(subscript, "")
        if len(here.get((twin, subscript), ())) >= len(places) and _is_stray(letter, twin, nearby):
            odd, meant, shown = [place[0] for place in places], twin, (f"{letter}_", f"{twin}_")
        elif digit and _is_outnumbered((letter, subscript), (letter, digit), nearby):
            odd, meant, shown = [place[1] for place in places], digit, (f"{letter}_", f"{letter}_")
        else:
            continue
        if all(map(nearby.is_written, odd)):
            script = subscript if len(subscript) == 1 else f"{{{subscript}}}"
            message = (
                f"`{shown[0]}{script}` stands alone among `{shown[1]}{digit if meant == digit else script}`"
            )
            edits = tuple(Edit(token.start, token.end, meant) for token in odd)
            yield Slip(block, odd[0].start, odd[0].end, message, edits)


def _is_stray(letter: str, twin: str, nearby: Nearby) -> bool:
    """Whether the letter only ever turns up beside its twin, with the same subscripts, and far less often."""
    odd = usual = 0
    for block in nearby.within(_CLOSE):
        found = _subscripted(block.tokens)
        uses = [(script, len(places)) for (name, script), places in found.items() if name == letter]
        if any((twin, script) not in found for script, _ in uses):
            return False
        odd += sum(count for _, count in uses)
        usual += sum(token.text == twin for token in block.tokens)
    return usual >= 3 * odd and letter not in nearby.introduced


def _is_outnumbered(odd: tuple[str, str], usual: tuple[str, str], nearby: Nearby) -> bool:
    close = [_subscripted(block.tokens) for block in nearby.within(2)]
    wide = [_subscripted(block.tokens) for block in nearby.within()]
    odd_count, usual_count = (sum(len(found.get(key, ())) for found in wide) for key in (odd, usual))
    return any(usual in found for found in close) and odd_count <= min(2, usual_count - 1)


def lost_subscripts(block: Math, nearby: Nearby) -> Iterator[Slip]:
    tokens = block.tokens
    glued = [
        index
        for index, (letter, digit) in enumerate(pairwise(tokens))
        if digit.text.isdigit()
        and letter.end == digit.start
        and _is_letter(letter)
        and _is_bare(tokens, index)
    ]
    if not glued:
        return
    numbered = _subscripted(tokens)
    letters = {letter for letter, subscript in numbered if subscript.isdigit()}
    odd = [index for index in glued if tokens[index].text in letters and nearby.is_written(tokens[index + 1])]
    odd = [index for index in odd if not nearby.is_in_words(tokens[index].start)]
    if odd:
        letter, digit = tokens[odd[0]], tokens[odd[0] + 1]
        message = f"`{letter.text}{digit.text}` seems to have lost its underscore"
        edits = tuple(
            Edit(tokens[index + 1].start, tokens[index + 1].end, "_" + tokens[index + 1].text)
            for index in odd
        )
        yield Slip(block, letter.start, digit.end, message, edits)


def _is_bare(tokens: Sequence[Token], index: int) -> bool:
    """Whether a letter and its digit are a term of their own: no argument, script, word or coefficient."""
    before = tokens[index - 1].text if index else ","
    after = tokens[index + 2].text if index + 2 < len(tokens) else ","
    return before in (",", "(", "+", "-", "=", "&") and after in (",", ")", "+", "-", "=", "&")
