"""The Markdown report, written to render on GitHub: counts, what to fix, then every step."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from verify.core.results import Result, Verdict
from verify.report import wording
from verify.report.events import Event, Step, View, gather
from verify.report.formats import IGNORE_FILE
from verify.report.outline import by_concern, by_note, outcome
from verify.report.typesetting import mathml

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
    for path, groups in by_note(steps).items():
        yield f"\n### {_text(path)}\n" if path else ""
        for title, members in groups:
            yield f"\n#### {_text(title)}\n" if title else ""
            yield from _table(members, typeset)
    if typeset.budget < 0:
        yield "\nThe later formulas are shown as LaTeX, because GitHub typesets only so many on one page.\n"


def _finding(result: Result, view: View, typeset: _Typesetter) -> str:
    example = result.counterexample
    where = ", ".join(wording.cited(result)) or wording.place(result) or f"Step {result.id}"
    facts = [
        ("Topic", _text(result.title or "")),
        *(_quoted(result, typeset) if result.sources else _unquoted(result, view, typeset)),
        ("Where", "; ".join(map(typeset, result.reading)) if result.derivation else ""),
        ("Counterexample", example and wording.counterexample_sentence(example, typeset, _text)),
        (
            wording.sentence(wording.conditions_label(result)),
            "; ".join(_phrase(condition, typeset) for condition in result.conditions),
        ),
        ("Why", _text(" ".join(wording.reasons(result)) or ("" if example else result.method))),
    ]
    rows = "".join(f"- **{label}:** {value}\n" for label, value in facts if value)
    name = f" in {_code(result.derivation)}" if result.derivation and not result.sources else ""
    return f"\n### {_text(where)}{name}\n\n{rows}"


def _quoted(result: Result, typeset: _Typesetter) -> Iterator[tuple[str, str | None]]:
    """The note's own text and its fix, as source that can be copied, then what the derivation checked."""
    for quote, fix in dict.fromkeys((source.quote, source.fix) for source in result.sources):
        yield from (("Printed", _code(quote)), ("Corrected", fix and _code(fix)))
    has_fix = any(source.fix for source in result.sources)
    if result.verdict is not Verdict.SLIP or not has_fix:
        yield "Checked as", typeset(result.statement) + _assuming(result.hypotheses, typeset)
        corrected = result.corrected_statement or (None if has_fix else result.correction)
        yield "Holds as", corrected and typeset(corrected)


def _unquoted(result: Result, view: View, typeset: _Typesetter) -> Iterator[tuple[str, str | None]]:
    yield "Printed", typeset(wording.printed(result, view.command)) + _assuming(result.hypotheses, typeset)
    yield "Corrected", result.correction and typeset(result.correction)


def _assuming(hypotheses: Sequence[str], typeset: _Typesetter) -> str:
    return " for " + "; ".join(map(typeset, hypotheses)) if hypotheses else ""


def _table(steps: Sequence[Step], typeset: _Typesetter) -> Iterator[str]:
    """The hypotheses that all rows share stand above the table, and any others in their row."""
    results = [step.result for step in steps]
    shared = [each for each in results[0].hypotheses if all(each in other.hypotheses for other in results)]
    places = wording.cited(*results)
    if places:
        yield f"\nStated at {_text(', '.join(places))}.\n"
    if shared:
        yield f"\nFor {'; '.join(map(typeset, shared))}:\n"
    yield "\n| Line | Step | Verdict | Method |\n|--:|---|---|---|\n"
    for result in results:
        # Under a note's name, a line of the derivation's file would be taken for one of the note.
        lines = [source.line for source in result.sources[:1]] if places else [result.line]
        own = [each for each in result.hypotheses if each not in shared]
        method = "; ".join([_text(result.method), *wording.context_lines(result, _phrase)])
        statement = typeset(result.statement) + _assuming(own, typeset)
        cells = ("".join(map(str, lines)), statement, result.verdict, method)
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
