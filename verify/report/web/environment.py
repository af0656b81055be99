"""The Jinja environment for `templates/`, with the functions that they call. It escapes everything."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from verify import __version__
from verify.report import wording
from verify.report.events import count_verdict, plural
from verify.report.excerpts import rows
from verify.report.typesetting import mathml
from verify.report.web.chart import chart
from verify.report.web.values import values


def asset(name: str) -> Markup:
    return Markup((files("verify.report.web") / "templates" / name).read_text("utf-8"))


def _words(message: str) -> Markup:
    show: dict[str, Callable[[str], Markup]] = {
        "words": Markup.escape,
        "code": Markup("<code>{}</code>").format,
        "formula": mathml.typeset,
    }
    return Markup().join(show[kind](piece) for kind, piece in wording.spans(message))


def _phrases(phrases: Iterable[str]) -> Markup:
    return Markup("; ").join(mathml.typeset(p) if wording.is_formula(p) else _words(p) for p in phrases)


TEMPLATES = Environment(
    loader=PackageLoader("verify.report.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    finalize=lambda value: wording.printable(value) if type(value) is str else value,
)
TEMPLATES.filters.update(words=_words, phrases=_phrases)
TEMPLATES.globals.update(
    asset=asset,
    chart=chart,
    count_verdict=count_verdict,
    plural=plural,
    rows=rows,
    typeset=mathml.typeset,
    typeset_change=mathml.typeset_change,
    typeset_formula=mathml.typeset_formula,
    values=values,
    version=__version__,
    wording=wording,
)
