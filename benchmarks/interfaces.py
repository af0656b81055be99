"""Every way to call verify, on a small input and a large one, beside the plainest way to do the same work.

The inputs of one table hold the same steps. So a ratio far above 1 is a cost of the interface itself.
"""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

from benchmarks import editing, samples
from benchmarks.measuring import VERIFY, Goal, Unavailable, duration, measure, table

SMALL, LARGE = 6, 600  # steps
REPORTS = ("json", "markdown", "html", "sarif", "junit", "github")
WORST_RATIO = 2

_PYTHON = (sys.executable, "-c")
# Naming the plugin makes this the same whether or not the project is installed.
_PYTEST = (sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--disable-plugin-autoload")
_PLUGIN = (*_PYTEST, "-p", "verify.pytest_plugin.hooks", "--verify-no-cache")
_COLD = ("--no-cache", "--jobs", 1)
_EACH_LINE = "import json, sys, verify\nfor line in open(sys.argv[1]): verify.{}"

Way = Callable[[Path, int], tuple[float, float]]  # for a folder and a size, CPU seconds and peak MB


def _sections(steps: int) -> list[str]:
    return re.split(r"(?=## )", samples.chapter(steps))[1:]


def _converted(heading: str, display: str, inline: str, steps: int) -> str:
    """The chapter with other markup; `{}` stands for the title or the formula."""

    def convert(found: re.Match[str]) -> str:
        form = (heading, display, inline)[found.lastindex - 1]
        return form.replace("{}", " ".join(found[found.lastindex].split()))

    return re.sub(r"## ([^\n]*)|\$\$(.*?)\$\$|\$(.*?)\$", convert, samples.chapter(steps), flags=re.DOTALL)


def _notebook(steps: int) -> str:
    cells = [{"cell_type": "markdown", "source": each.splitlines(True)} for each in _sections(steps)]
    return json.dumps({"cells": cells, "nbformat": 4}, indent=1)


def _pretext(steps: int) -> str:
    body = _converted("</p></section><section><title>{}</title><p>", "<me>{}</me>", "<m>{}</m>", steps)
    return f"<pretext><section><p>{body.replace('&', '&amp;')}</p></section></pretext>"


def _typst(steps: int) -> str:
    text = _converted("== {}", "$ {} $", "${}$", steps)
    text = re.sub(r"\\frac\{((?:[^{}]|\{\d+\})*)\}\{(\d+)\}", r"(\1)/\2", text)
    text = re.sub(r"\\(?:begin|end)\{aligned\}|\\left|\\right|\\,", "", text)
    for old, new in ((r"\int", "integral"), ("dx", "dif x"), ("\\\\", "\\"), ("{", "("), ("}", ")")):
        text = text.replace(old, new)
    return text


def _texts(steps: int) -> str:
    return "".join(json.dumps({"text": each}) + "\n" for each in _sections(steps))


def _derivations(steps: int) -> str:
    def one(number: int) -> str:
        right = f"x**2 + {2 * number} * x + {number * number}"
        head = f'@derivation\ndef square_{number}(x: Real):\n    """A square."""'
        return f"{head}\n    return calc((x + {number}) ** 2).eq({right})\n"

    return "\n".join(["from verify.derive import Real, calc, derivation", *map(one, range(1, steps + 1))])


_MARKDOWN = samples.written(samples.chapter, ".md")
_DOCUMENTS = {
    "LaTeX": samples.written(partial(_converted, r"\section{{}}", r"\[{}\]", "${}$"), ".tex"),
    "a notebook": samples.written(_notebook, ".ipynb"),
    "reStructuredText": samples.written(
        partial(_converted, "{}\n==========", ".. math::\n\n   {}", ":math:`{}`"), ".rst"
    ),
    "Typst": samples.written(_typst, ".typ"),
    "PreTeXt": samples.written(_pretext, ".ptx"),
    "plain text": samples.written(samples.chapter, ".txt"),
}


def _way(write: Callable[[Path, int], Path], *command: object) -> Way:
    """The command, with the input's name at its end."""

    def cost(folder: Path, size: int) -> tuple[float, float]:
        spent = measure([*command, write(folder / "input", size)], folder)
        if spent.status:  # every step is true
            raise Unavailable(f"`{command}` failed: {spent.lines()[-5:]}")
        return spent.cpu, spent.megabytes

    return cost


def _opening(folder: Path, size: int) -> tuple[float, float]:
    with editing.editing(_MARKDOWN(folder / "input", size)) as editor:
        return editor.clocks()[1], editor.megabytes()


def _ways() -> dict[str, dict[str, Way]]:
    """The first of each table is the one that the others are set against."""
    formulas, texts = samples.written(samples.batch, ".jsonl"), samples.written(_texts, ".jsonl")
    proofs, audit = samples.written(_derivations, ".py"), (*VERIFY, "audit", *_COLD)
    call = "import sys, verify; verify.{}(sys.argv[1], jobs=1)"
    return {
        "Formulas": {
            "`check --batch`": _way(formulas, *VERIFY, "check", *_COLD, "--batch"),
            "`verify.check()`": _way(
                formulas, *_PYTHON, _EACH_LINE.format("check(json.loads(line)['latex'])")
            ),
        },
        "Documents": {
            "`audit`, of Markdown": _way(_MARKDOWN, *audit),
            **{f"… of {name}": _way(write, *audit) for name, write in _DOCUMENTS.items()},
            "… filling the cache": _way(_MARKDOWN, *VERIFY, "audit", "--jobs", 1),
            **{f"… as `{name}`": _way(_MARKDOWN, *audit, "--format", name) for name in REPORTS},
            "`audit --batch`": _way(texts, *audit, "--batch"),
            "`verify.audit()`": _way(_MARKDOWN, *_PYTHON, call.format("audit")),
            "`verify.audit_text()`": _way(
                texts, *_PYTHON, _EACH_LINE.format("audit_text(json.loads(line)['text'])")
            ),
            "`pytest --verify-docs`": _way(_MARKDOWN, *_PLUGIN, "--verify-docs"),
            "`lsp`, opening the page": _opening,
        },
        "Derivations": {
            "`run`": _way(proofs, *VERIFY, "run", *_COLD),
            "`verify.run()`": _way(proofs, *_PYTHON, call.format("run")),
            "`pytest`": _way(proofs, *_PLUGIN),
        },
    }


def compare(scratch: Path, sizes: Sequence[int] = (SMALL, LARGE)) -> list[Goal]:
    ratios: dict[str, float] = {}
    peaks = []

    def rows(ways: dict[str, Way]) -> Iterator[tuple[object, ...]]:
        plain = None
        for name, way in ways.items():
            (small, _), (large, megabytes) = (way(Path(mkdtemp(dir=scratch)), size) for size in sizes)
            # Start-up cancels in the difference.
            costs = small, (large - small) / (sizes[1] - sizes[0])
            plain = plain or costs
            ratios[name] = costs[1] / plain[1]
            peaks.append(megabytes)
            times = map(duration, (small, large, costs[1]))
            yield name, *times, f"{costs[0] / plain[0]:.1f}", f"{ratios[name]:.1f}", round(megabytes)

    header = (
        "Interface",
        *[f"{size} steps" for size in sizes],
        "Each further step",
        "Ratio, small",
        "Ratio, a step",
        "MB",
    )
    for title, ways in _ways().items():
        table(f"{title}, in CPU time", header, rows(ways))
    worst = max(ratios, key=ratios.__getitem__)
    return [
        Goal(f"interfaces: the worst ratio for a step, {worst}", ratios[worst], WORST_RATIO, at_most=True),
        Goal("interfaces: peak MB", max(peaks), 500, at_most=True),
    ]
