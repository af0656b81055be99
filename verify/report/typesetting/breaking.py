"""Lets long MathML fit a narrow page.

Browsers never break a line inside <math>. So a formula is cut into several elements: after each outermost
sign, and between outermost factors where a stretch grows wide. A stretch that is still wide, such as a long
fraction, carries its estimated width, by which the style sheet shrinks it to fit.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

TAG = re.compile(r"<(/?)(\w+)([^<>]*?)(/?)>([^<]*)")
WIDE = 13  # in ems: what fits a phone at the usual size

_SIGNS = frozenset({"=", "+", "−", "≤", "≥", "≈", "∝", "&lt;", "&gt;"})
_STACKS = frozenset({"mfrac", "munder", "mover", "munderover", "mtable"})
_SCRIPTS = frozenset({"msub", "msup", "msubsup"})
# Widths in ems, on the generous side of the usual fonts.
_LETTER, _OPERATOR, _SCRIPT_SCALE = 0.62, 1.25, 0.75
_PADDING = {"mfrac": 0.4, "msqrt": 1.0, "mroot": 1.0, "mtd": 1.0, "mspace": 1.0}


def breakable(mathml: str) -> tuple[str, float]:
    """The same formula as several <math> elements, and the width of the widest."""
    body = mathml[mathml.index(">") + 1 : mathml.rindex("<")]
    stretches: list[tuple[int, float]] = []  # the end of each, and its width
    start, total = 0, 0.0
    for end, width, is_sign in _outermost(body):
        if total > 2 and width > 1 and total + width > WIDE:
            stretches.append((start, total))
            total = 0
        start, total = end, total + width
        if is_sign:
            stretches.append((end, total))
            total = 0
    stretches.append((len(body), total))
    starts = [0, *(end for end, _ in stretches)]
    elements = [
        f'<math class="wide" style="--width: {width:.0f}">{body[start:end]}</math>'
        if width > WIDE
        else f"<math>{body[start:end]}</math>"
        for start, (end, width) in zip(starts, stretches, strict=False)
        if start < end
    ]
    return "<wbr>".join(elements), max(width for _, width in stretches)


def _outermost(body: str) -> Iterator[tuple[int, float, bool]]:
    """For each outermost element: where it ends, its width, and whether it is a sign between two terms."""
    open_elements: list[list[float]] = []  # the widths of the children of each
    is_sign = False
    for match in TAG.finditer(body):
        closing, tag, attributes, empty, text = match.groups()
        if not closing:
            is_sign = tag == "mo" and text in _SIGNS and "space" not in attributes
            open_elements.append([_text_width(tag, text)] if text and not empty else [])
        if closing or empty:
            width = _width(tag, open_elements.pop())
            if open_elements:
                open_elements[-1].append(width)
            else:
                yield match.start(5), width, is_sign and tag == "mo"


def _text_width(tag: str, text: str) -> float:
    if text.startswith("&") and text.endswith(";"):
        return _OPERATOR if text in _SIGNS else 0.2
    if tag == "mo" and len(text) == 1:
        return 0.5 if text in "()[]|,;.′" else _OPERATOR
    return sum(1.0 if "\u2e80" <= letter <= "\uffef" else _LETTER for letter in text)


def _width(tag: str, children: list[float]) -> float:
    if tag in _SCRIPTS and len(children) > 1:
        return children[0] + _SCRIPT_SCALE * max(children[1:])
    return (max(children, default=0) if tag in _STACKS else sum(children)) + _PADDING.get(tag, 0)
