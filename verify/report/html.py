"""The HTML report: one offline file. Its markup, style and script are in `templates/`."""

from __future__ import annotations

from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from verify import __version__
from verify.report import mathml, wording
from verify.report.chart import chart
from verify.report.events import UNCHECKED, Event, Step, View, count_verdict, gather, plural
from verify.report.excerpts import rows
from verify.report.outline import by_concern, by_origin, outcome


def render(events: Iterable[Event], view: View) -> Iterator[str]:
    steps, problems, tally = gather(events)
    script = asset("report.js")
    page = TEMPLATES.get_template("report.html").stream(
        view=view,
        tally=tally,
        problems=problems,
        concerns=by_concern(steps),
        origins=by_origin(steps),
        anchors=_anchors(steps),
        outcome=outcome(steps, tally),
        unchecked=sum(tally.verdicts[verdict] for verdict in UNCHECKED),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    page.enable_buffering(1000)
    return page


def asset(name: str) -> Markup:
    return Markup((files("verify.report") / "templates" / name).read_text("utf-8"))


def _anchors(steps: Sequence[Step]) -> Callable[[Step], str]:
    """A link for each step. It names the file and the formula, so it outlives moved lines."""
    seen: Counter[str] = Counter()
    anchors = {}
    for step in steps:
        name = repr((step.result.path, step.result.derivation, step.result.statement))
        seen[name] += 1
        anchors[id(step)] = sha256(f"{name}{seen[name]}".encode()).hexdigest()[:10]
    return lambda step: anchors[id(step)]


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
    loader=PackageLoader("verify.report"),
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
    version=__version__,
    wording=wording,
)
