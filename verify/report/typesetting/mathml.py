"""LaTeX as MathML that is safe to put in a page."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from functools import lru_cache

from markupsafe import Markup
from math_core import LatexError, LatexToMathML

from verify.documents.layout.signs import OPERATORS
from verify.latex.tokens import render, tokenize
from verify.report.typesetting.breaking import TAG, WIDE, breakable
from verify.report.typesetting.rows import is_sign, rows_of
from verify.report.wording import is_prose, one_line

# The converter recurses in native code, where a stack overflow would end the process.
_LONGEST = 3000
_SYNONYMS = {
    **dict.fromkeys(("mbox", "hbox", "textnormal"), r"\text{#1}"),
    **dict.fromkeys(("mathbbm", "mathds"), r"\mathbb{#1}"),
    **dict.fromkeys(("nicefrac", "sfrac"), r"{#1}/{#2}"),
    **dict.fromkeys(("ensuremath", "smash", "boxed", "mathclap"), "#1"),
    **dict.fromkeys(("dotsc", "dotsb", "dotsm", "dotsi"), r"\dots"),
    **dict.fromkeys(("ref", "eqref"), r"\text{(#1)}"),
    "lefteqn": "#1",
    "pmb": r"\boldsymbol{#1}",
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
}
_STRICT, _LENIENT = (
    LatexToMathML(
        macros=_SYNONYMS, allow_unreliable_rendering=True, fancy_error=False, ignore_unknown_commands=lenient
    )
    for lenient in (False, True)
)
# The author's colours would be taken for verdicts.
_DECORATION = r"\\(?:text)?color(?:\[\w+\])?\s*\{[^{}]*\}|\\(?:limits|pause|qed)(?![a-zA-Z])"
_LEAVES = {"mi", "mn", "mo", "mtext"}
_NEW_ROW = "\u2424"  # stands for a row break while a formula is converted
_SIZED = r"\\(?:left|right|middle)(?![a-zA-Z])"
_FORMULA_IN_TEXT = r"(\\(?:text[a-z]*|mbox)\s*\{[^{}$]*)\$([^$]+)\$"


def tidy(latex: str, between_rows: str = r",\quad ") -> str:
    """A formula on one line, without the marks that placed it in its display.

    A row that opens with a sign goes on from the row before. Other rows are separate statements.
    """
    if not re.search(r"&|\\(?:\\|begin|end|label|tag|no[nt]|qed)", latex):
        return one_line(latex)
    text = ""
    for row in rows_of(tokenize(latex)):
        goes_on = not text or is_sign(row[0]) or row[0][0].text in OPERATORS
        text += (" " if goes_on else between_rows) + render(token for piece in row for token in piece).strip()
    return one_line(text)


def convert(latex: str) -> str | None:
    """None for what is not plain mathematics, such as words, a link or a command that nobody defined."""
    if len(latex) > _LONGEST or is_prose(latex):
        return None
    return _convert(latex, _STRICT)


def _convert(latex: str, converter: LatexToMathML = _LENIENT) -> str | None:
    latex, count = tidy(latex, rf"\text{{{_NEW_ROW}}}"), 1
    while count and "$" in latex:
        latex, count = re.subn(_FORMULA_IN_TEXT, r"\1}\2\\text{", latex)
    try:
        mathml = converter.convert_with_local_state(re.sub(_DECORATION, " ", latex), displaystyle=True)
    except LatexError:
        return None
    # The converter does not escape the name of an unknown command.
    mathml = mathml.replace("\\<</mtext>", "\\&lt;</mtext>")
    # Chromium centres the arrow of a vector only if it may stretch.
    return mathml.replace('"false">\u20d7', '"true">\u20d7')


def typeset(latex: str) -> Markup:
    """A formula or, where a slip lies in the words of a note, those words."""
    return Markup.escape(one_line(latex)) if is_prose(latex) else typeset_formula(latex)


@lru_cache(maxsize=4096)
def typeset_formula(latex: str) -> Markup:
    """MathML that can break across lines and names unknown commands, or else the LaTeX as written."""
    mathml = _convert(latex) if len(latex) <= _LONGEST else None
    if not mathml:
        return Markup("<code>{}</code>").format(one_line(latex))
    shown, width = breakable(mathml)
    # Brackets that grow with their content hold it together, so in a wide formula they get a fixed size.
    if width > 1.5 * WIDE and r"\begin" not in latex and re.search(_SIZED, latex):
        loose = _convert(re.sub(_SIZED, r"\\Big", re.sub(_SIZED + r"\s*\.", " ", latex)))
        shown = breakable(loose)[0] if loose else shown
    return _in_rows(shown)


def _in_rows(mathml: str) -> Markup:
    return Markup(mathml.replace(f"<mtext>{_NEW_ROW}</mtext>", "</math><br><math>"))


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
    for match in TAG.finditer(mathml):
        closing, tag, _, empty, text = match.groups()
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
    pieces = [mathml[a:b] for a, b in zip([0, *offsets], [*offsets, None], strict=True)]
    return _in_rows(breakable(' class="changed"'.join(pieces))[0])


def _source_change(printed: str, corrected: str) -> tuple[Markup, Markup]:
    old, new = (re.findall(r"\\?[a-zA-Z]+|.", text[:_LONGEST]) for text in (printed, corrected))

    def show(tokens: list[str], changed: list[int]) -> Markup:
        mark = Markup('<span class="changed">{}</span>')
        marked = (mark.format(token) if n in changed else token for n, token in enumerate(tokens))
        return _as_written(printed).format(Markup().join(marked))

    gone, come = _differences(old, new)
    return show(old, gone), show(new, come)
