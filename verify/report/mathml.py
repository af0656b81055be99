"""LaTeX as MathML that is safe to put in a page."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from functools import lru_cache

from markupsafe import Markup
from math_core import LatexError, LatexToMathML

from verify.report.wording import is_prose, one_line

# The converter recurses in native code, where a stack overflow would end the process.
_LONGEST = 3000
_SYNONYMS = {
    **dict.fromkeys(("mbox", "hbox", "textnormal"), r"\text{#1}"),
    **dict.fromkeys(("mathbbm", "mathds"), r"\mathbb{#1}"),
    **dict.fromkeys(("nicefrac", "sfrac"), r"{#1}/{#2}"),
    **dict.fromkeys(("ensuremath", "smash"), "#1"),
    "pmb": r"\boldsymbol{#1}",
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
}
_CONVERTER = LatexToMathML(macros=_SYNONYMS, allow_unreliable_rendering=True, fancy_error=False)
# What belongs to the layout around a step, and not to the step.
_LAYOUT = re.compile(r"\\(?:label|tag\*?|eqref)\s*\{[^{}]*\}|\\(?:nonumber|notag|qedhere)(?![a-zA-Z])")
_ALIGNMENT = re.compile(r"(?<!\\)&|\\\\(?:\[[^\]]*\])?")
_TAG = re.compile(r"<(/?)(\w+)[^<>]*?(/?)>([^<]*)")
_SIGNS = {"=", "+", "−", "≤", "≥", "≈", "∝", "&lt;", "&gt;"}
_LEAVES = {"mi", "mn", "mo", "mtext"}


def tidy(latex: str) -> str:
    """A step on one line, without the marks that placed it in its display."""
    latex = one_line(_LAYOUT.sub(" ", latex))
    return latex if r"\begin" in latex or r"\substack" in latex else _ALIGNMENT.sub(" ", latex).strip()


@lru_cache(maxsize=1024)
def convert(latex: str) -> str | None:
    """None for what is not plain mathematics, such as a link or a command that nobody defined."""
    if len(latex) > _LONGEST or is_prose(latex):
        return None
    try:
        mathml = _CONVERTER.convert_with_local_state(tidy(latex), displaystyle=True)
    except LatexError:
        return None
    # Spaced as a display, but set in a line. Chromium centres the arrow of a vector only if it may stretch.
    return mathml.replace(' display="block"', "", 1).replace('"false">\u20d7', '"true">\u20d7')


def typeset(latex: str) -> Markup:
    mathml = convert(latex)
    return _breakable(mathml) if mathml else _as_written(latex).format(one_line(latex))


def _as_written(text: str) -> Markup:
    return Markup("{}" if is_prose(text) else "<code>{}</code>")


def typeset_change(printed: str, corrected: str) -> tuple[Markup, Markup]:
    """Both formulas, with class `changed` on the tokens that differ or have moved."""
    before, after = convert(printed), convert(corrected)
    if not (before and after):
        return _source_change(one_line(printed), one_line(corrected))
    old, new = _leaves(before), _leaves(after)
    gone, come = _differences(list(old.values()), list(new.values()))
    return _marked(before, [list(old)[n] for n in gone]), _marked(after, [list(new)[n] for n in come])


def _leaves(mathml: str) -> dict[int, str]:
    """Each visible token with the structures around it, by the offset just after the name of its tag."""
    leaves = {}
    around: list[str] = []
    for match in _TAG.finditer(mathml):
        closing, tag, empty, text = match.groups()
        if tag in _LEAVES:
            if not closing and text.strip() and text != "&ApplyFunction;":
                leaves[match.end(2)] = f"{around} {text}"
        elif tag != "mrow" and not empty:
            around = around[:-1] if closing else [*around, tag]
    return leaves


def _differences(old: list[str], new: list[str]) -> tuple[list[int], list[int]]:
    changes = [
        step for step in SequenceMatcher(None, old, new, autojunk=False).get_opcodes() if step[0] != "equal"
    ]
    return (
        [n for _, start, end, _, _ in changes for n in range(start, end)],
        [n for _, _, _, start, end in changes for n in range(start, end)],
    )


def _marked(mathml: str, offsets: list[int]) -> Markup:
    return _breakable(_spliced(mathml, offsets, ' class="changed"'))


def _breakable(mathml: str) -> Markup:
    """Browsers never break a line inside <math>, so it is cut after each outermost sign."""
    depth, cuts = 0, []
    for match in _TAG.finditer(mathml):
        closing, tag, empty, text = match.groups()
        depth += 0 if empty else -1 if closing else 1
        if depth == 2 and tag == "mo" and text in _SIGNS and "space" not in match[0]:
            cuts.append(match.end() + len("</mo>"))
    return Markup(_spliced(mathml, cuts, "</math><wbr><math>"))


def _spliced(text: str, offsets: list[int], insert: str) -> str:
    return insert.join(text[a:b] for a, b in zip([0, *offsets], [*offsets, None], strict=True))


def _source_change(printed: str, corrected: str) -> tuple[Markup, Markup]:
    old, new = (re.findall(r"\\?[a-zA-Z]+|.", text[:_LONGEST]) for text in (printed, corrected))

    def show(tokens: list[str], changed: list[int]) -> Markup:
        mark = Markup('<span class="changed">{}</span>')
        marked = (mark.format(token) if n in changed else token for n, token in enumerate(tokens))
        return _as_written(printed).format(Markup().join(marked))

    gone, come = _differences(old, new)
    return show(old, gone), show(new, come)
