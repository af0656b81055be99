"""What is written under a brace says what the part above it is: `\\underbrace{X^T d}_{=0}`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.core.terms import Term
from verify.documents.discourse.definitions import Definition, define, is_name
from verify.documents.discourse.steps import Chain, likeliest, parsed
from verify.latex.tokens import Token, Unreadable, argument
from verify.latex.vocabulary import TEXTS

_SCRIPTS = {r"\underbrace": "_", r"\overbrace": "^"}
_EQUALS = frozenset({"=", ":", r"\equiv", r"\coloneqq", r"\eqqcolon", r"\triangleq"})


def labelled_parts(chain: Chain) -> Iterator[Definition]:
    """The labels in a chain that are names or numbers, or follow an equals sign. Words say nothing."""
    for side in chain.sides:
        for at, token in enumerate(side.tokens):
            if token.text in _SCRIPTS and (found := _labelled(side.tokens, at, chain)):
                part, label, is_equated = found
                if is_name(label) and label.free:
                    yield from filter(None, [define(label, part, token.start)])
                elif is_equated or not label.free:
                    yield from filter(None, [define(part, label, token.start)])


def _labelled(tokens: Sequence[Token], at: int, chain: Chain) -> tuple[Term, Term, bool] | None:
    """The part under the brace at this index, its label, and whether a sign equates them."""
    try:
        part, script = argument(tokens, at + 1)
        label, _ = argument(tokens, script + 1)
    except Unreadable:
        return None
    if tokens[script].text != _SCRIPTS[tokens[at].text] or any(token.text in TEXTS for token in label):
        return None
    signs = next((count for count, token in enumerate(label) if token.text not in _EQUALS), None)
    if not part or signs is None:
        return None
    above, below = (likeliest(parsed(each), chain.notation) for each in (part, label[signs:]))
    # A count under a row of dots says how many terms it has.
    is_count = any(token.text.endswith("dots") for token in part) and not signs
    return (above, below, signs > 0) if above and below and not is_count else None
