"""The Markdown report, written to render on GitHub: counts, what to fix, then every step."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from verify.core.results import Result
from verify.report import IGNORE_FILE, mathml, wording
from verify.report.events import Event, Step, View, gather
from verify.report.outline import by_concern, by_origin, outcome

# GitHub charges a formula one more than its opening braces, and shows an error for each one past this total.
_PAGE_BUDGET = 2000
_DEAREST_FORMULA = 1000
_MARKUP = r"[\\`*\[\]<>&~#$]|(?<![^\W_])_|_(?![^\W_])"
_REFUSED_BY_GITHUB = re.compile(r"\\(?:operatorname|[hv]?phantom|(?:re)?newcommand|def|let)(?![a-zA-Z])|[`$]")


class _Typesetter:
    """Formulas as mathematics while the page can afford them, and from then on as LaTeX source."""

    def __init__(self) -> None:
        self.budget = _PAGE_BUDGET

    def __call__(self, latex: str) -> str:
        if wording.is_prose(latex):
            return _text(latex)
        plain = re.sub(r"\\operatorname\*?\s*\{([^{}]*)\}", r"\\mathrm{\1}\\,", mathml.tidy(latex))
        if r"\begin" not in plain:  # braces around one character cost, and do nothing
            plain = re.sub(r"(?<=[_^])\{([a-zA-Z0-9])\}", r"\1", plain)
            plain = re.sub(r"(?<!\\)\{([a-zA-Z0-9])\}", r" \1 ", plain)
        # Bars would end a table's cell, and angle brackets are taken for HTML.
        for character, command in ((r"\|", "Vert"), ("|", "vert"), ("<", "lt"), (">", "gt")):
            plain = plain.replace(character, f"\\{command} ")
        cost = 1 + plain.count("{")
        if (
            not plain
            or cost > _DEAREST_FORMULA
            or _REFUSED_BY_GITHUB.search(plain)
            or not mathml.convert(plain)
        ):
            return _code(latex)
        self.budget -= cost
        return f"$`{' '.join(plain.split())}`$" if self.budget >= 0 else _code(latex)


def render(events: Iterable[Event], view: View) -> Iterator[str]:
    steps, problems, tally = gather(events)
    concerns, typeset = by_concern(steps), _Typesetter()
    yield f"{IGNORE_FILE}\n# Verification report\n\n**{outcome(steps, tally)}.** {tally}.\n"
    if problems:
        yield "\n## Problems with the input\n\n"
        yield from (f"- {_text(wording.problem_line(problem))}\n" for problem in problems)
    for heading, members in concerns.items():
        yield f"\n## {heading}\n"
        for step in members:
            yield _finding(step.result, view, typeset)
    if steps:
        yield "\n## Every step\n"
    for path, groups in by_origin(steps).items():
        yield f"\n### {_text(path)}\n" if path else ""
        for title, members in groups:
            yield f"\n#### {_text(title)}\n" if title else ""
            yield from _table(members, typeset)
    if typeset.budget < 0:
        yield "\nThe later formulas are shown as LaTeX, because GitHub typesets only so many on one page.\n"


def _finding(result: Result, view: View, typeset: _Typesetter) -> str:
    example = result.counterexample
    where = ", ".join(wording.cited(result)) or wording.place(result) or f"Step {result.id}"
    facts = {
        "Topic": _text(result.title or ""),
        "Source": ", ".join(dict.fromkeys(_code(source.quote) for source in result.sources)),
        "Printed": typeset(wording.printed(result, view.command)),
        "Corrected": result.correction and typeset(result.correction),
        "Counterexample": example and wording.counterexample_sentence(example, typeset, _text),
        wording.sentence(wording.conditions_label(result)): "; ".join(
            _phrase(condition, typeset) for condition in result.conditions
        ),
        "Why": _text(" ".join(wording.reasons(result)) or ("" if example else result.method)),
    }
    rows = "".join(f"- **{label}:** {value}\n" for label, value in facts.items() if value)
    name = f" in {_code(result.derivation)}" if result.derivation and not result.sources else ""
    return f"\n### {_text(where)}{name}\n\n{rows}"


def _table(steps: Sequence[Step], typeset: _Typesetter) -> Iterator[str]:
    results = [step.result for step in steps]
    if places := wording.cited(*results):
        yield f"\nStated at {_text(', '.join(places))}.\n"
    yield "\n| Line | Step | Verdict | Method |\n|--:|---|---|---|\n"
    for result in results:
        method = "; ".join([_text(result.method), *wording.context_lines(result, _phrase)])
        cells = (str(result.line), typeset(result.statement), result.verdict, method)
        yield "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |\n"


def _phrase(phrase: str, typeset: _Typesetter | None = None) -> str:
    return (typeset or _code)(phrase) if wording.is_formula(phrase) else _text(phrase)


def _text(message: str) -> str:
    """Words that Markdown leaves alone, with any LaTeX among them as code."""
    return "".join(
        re.sub(_MARKUP, r"\\\g<0>", piece) if kind == "words" else _code(piece)
        for kind, piece in wording.spans(message)
    )


def _code(text: str) -> str:
    text = wording.one_line(text)
    fence = "`" * (1 + max(map(len, re.findall(r"`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`" if text else ""
