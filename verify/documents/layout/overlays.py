"""Beamer's overlays. A formula is read as it stands on the last slide that it mentions."""

from __future__ import annotations

import re
from collections.abc import Sequence, Set

from verify.documents.layout.signs import names
from verify.latex.tokens import Token, argument, spelling

_ALWAYS_SHOWN = frozenset(names("uncover visible onslide alert action structure pause"))
_CHOOSING = {r"\only": 1, r"\invisible": 1, r"\alt": 2, r"\temporal": 3}  # with how many arguments
_DECORATED = frozenset({r"\color", r"\textcolor", r"\colorbox", r"\textbf", r"\label"})
_COMMANDS = _ALWAYS_SHOWN | _CHOOSING.keys()
_LONGEST = 40  # tokens of a specification
_SPECIFICATION = re.compile(r"<((?:[a-z]+[:@])?[-+.\d(),| ]+(?:[a-z]+[:@][-+.\d(),| ]*)*)>")


def last_slide(tokens: Sequence[Token], texts: Set[str]) -> Sequence[Token]:
    """The tokens, whose `texts` these are, that show on the last slide. Raises `Unreadable`."""
    if _COMMANDS.isdisjoint(texts) and ("<" not in texts or _DECORATED.isdisjoint(texts)):
        return tokens
    specifications = {}
    for index, token in enumerate(tokens):
        is_command = token.text in _COMMANDS or token.text in _DECORATED
        if is_command and (found := _SPECIFICATION.match(spelling(tokens[index + 1 : index + _LONGEST]))):
            specifications[index] = found[1]
    last = max((int(n) for each in specifications.values() for n in re.findall(r"\d{1,4}", each)), default=1)
    hidden: dict[int, int] = {}  # from where, up to where
    shown, index = [], 0
    while index < len(tokens):
        if index in hidden:
            index = hidden.pop(index)
            continue
        token, slides = tokens[index], specifications.get(index)
        index += 1 if slides is None else 3 + len(slides)
        if token.text in _CHOOSING and slides is not None:
            is_on = _includes(slides, last) != (token.text == r"\invisible")
            count = _CHOOSING[token.text]
            chosen = {1: (0, None), 2: (0, 1), 3: (1, 2)}[count][0 if is_on else 1]
            start = index
            for number in range(count):
                stop = argument(tokens, start)[1]
                if number != chosen:
                    hidden[start] = stop
                start = stop
        elif token.text not in _COMMANDS:
            shown.append(token)
    return shown


def _includes(slides: str, slide: int) -> bool:
    """Slides that count on from the one before, such as `+-`, are taken to reach the last if left open."""
    for part in slides.partition("|")[0].rpartition(":")[2].split(","):
        first, dash, last = part.partition("-")
        if not first.isdigit() and not last.isdigit():
            if dash:
                return True
        elif (
            int(first if first.isdigit() else 0)
            <= slide
            <= (int(last) if last.isdigit() else slide if dash else int(first))
        ):
            return True
    return False
