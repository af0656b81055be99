"""After any edit, the step cache gives the results of a cold audit, and checks little again."""

import gc
import json
import os
import pickle
import re
import sys
from dataclasses import fields
from random import Random

import pytest

from verify.core.claims import Settings
from verify.core.results import Result
from verify.decide.page import Placed
from verify.documents import parts
from verify.documents.auditor import joined
from verify.documents.memory import Memory
from verify.documents.options import Options
from verify.documents.parts import Part, check_part
from verify.lsp.analysis import analyse, preview
from verify.lsp.exchange import Request
from verify.lsp.text import change_between
from verify.numeric import sampling

FILLER = "These words say nothing, and keep one section far from the next. " * 36
SECTIONS = [
    "Let $u = 2v$. Then $$u^2 + 1 = 4v^2 + 1$$ and $$w + v = 3v + 1 + v = 4v + 1.$$",
    "$$(a - b)^2 = (a - b)(a - b)$$\n\nand so\n\n$$= a^2 + 2ab + b^2$$",
    "Suppose $x > 0$. Now $$\\sqrt{x^2} + x = 2x$$ and $$2(y + 1 = 2y + 2$$",
    "$$2w = 6v + 2 = 2(3v + 1)$$ where $z = 5$, so $$z + 1 = 6$$",
]
WORDS = ["\n", "\n\n", " - 1", "2", "$", "}", "Wrongly, ", "Let $v = 3$. ", "$$u = v + v = 3v$$\n", "😀"]


def page(heading, inner="{}"):
    sections = [
        f"{heading.format(at)}\n\n{inner.format(each)}\n\n{FILLER}\n\n" for at, each in enumerate(SECTIONS)
    ]
    return f"Throughout, let $w = 3v + 1$.\n\n{FILLER}\n\n{''.join(sections)}"


def notebook(text):
    cells = [{"cell_type": "markdown", "source": each.splitlines(True)} for each in re.split("(?=## )", text)]
    return json.dumps({"cells": cells}, indent=1)


# Each is a text, how it is stored, and insertions that suit it.
FORMS = {
    "a.md": (
        page("## Part {}"),
        str,
        ["\n## New\n", "<!-- verify: ignore -->", "<!-- verify: assume a = 0 -->"],
    ),
    "crlf.md": (page("## Part {}"), lambda text: text.replace("\n", "\r\n"), ["\n# Top\n"]),
    "a.ipynb": (page("## Part {}"), notebook, ["\n## New\n"]),
    "a.tex": (
        page("\\section{{{}}}", "\\begin{{example}}{}\\end{{example}} So $\\two v = v + v$."),
        str,
        ["\\newcommand{\\two}{2}", "\\renewcommand{\\two}{3}", "% ", "\\subsection{New}"],
    ),
}


def edited(text, random, words):
    at = random.choice([found.start() for found in re.finditer(r"[-+=$#\d\n]", text)])
    return text[:at] + random.choice([*words, "", "", ""]) + text[at + random.choice([0, 0, 1, 1, 9]) :]


def request(path, text, before=None):
    options = Options(Settings(), run=os.urandom(8))
    return Request(str(path), text, None, options, before and change_between(before, text), False)


def cold(path, text):
    report, _ = joined(str(path), [check_part(Part(str(path), text, 0, 1, request(path, text).options))])
    return [*report.problems, *report.results]


@pytest.fixture
def settled(monkeypatch):
    """The chains that have been checked."""
    chains, settle = [], parts.settle
    monkeypatch.setattr(parts, "settle", lambda chain, *more: chains.append(chain) or settle(chain, *more))
    return chains


@pytest.mark.parametrize("name", FORMS)
def test_random_edits_give_the_results_of_a_cold_audit(tmp_path, settled, name):
    (text, stored, words), random = FORMS[name], Random(name)
    checked = {"warm": 0, "cold": 0}
    for _ in range(int(os.environ.get("VERIFY_TEST_EDITS", 12))):
        before, text = text, edited(text, random, WORDS + words)
        asked = request(tmp_path / name, stored(text), stored(before))
        preview(asked)
        settled.clear()
        warm = [mark.item for mark in analyse(asked).markers]
        checked["warm"] += len(settled)
        settled.clear()
        assert warm == cold(tmp_path / name, stored(text)), text.replace(FILLER, "…")
        checked["cold"] += len(settled)
    assert checked["warm"] < 0.8 * checked["cold"]


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize(("old", "new"), [("+ 2ab", "- 2ab"), ("+ 2ab", "+ 12ab"), ("4v^2", "(4v^2")])
def test_a_preview_marks_what_the_whole_check_does(tmp_path, name, old, new):
    text, stored, _ = FORMS[name]
    analyse(request(tmp_path / name, stored(text)))
    asked = request(tmp_path / name, stored(text.replace(old, new)), stored(text))
    marks, draft, (start, end) = preview(asked)
    whole = analyse(asked)

    def shown(marks):
        return sorted((*mark[1:], mark.item.verdict, mark.item.hint or "") for mark in marks)

    assert marks
    assert shown(marks) == shown(
        mark for mark in whole.markers if mark.is_step and start <= mark.start <= end
    )
    assert draft == whole.draft


def test_the_command_line_checks_only_what_an_edit_touched(tmp_path, cli, settled, monkeypatch):
    monkeypatch.setattr("verify.documents.auditor.run_tasks", lambda task, items, _: map(task, items))
    spaces, space = [], sampling.Space
    monkeypatch.setattr(sampling, "Space", lambda claim, *more: spaces.append(claim) or space(claim, *more))
    file = tmp_path / "a.md"
    file.write_text(FORMS["a.md"][0])
    cli("audit", file)
    settled.clear()
    spaces.clear()
    file.write_text(file.read_text().replace("z + 1 = 6", "z + 2 =\n7"))
    warm = cli("audit", file, "--format", "json")
    assert {chain.blocks[0].scopes[-1].title for chain in settled} == {"Part 3"}
    # Of the steps in that section, only the new one is sampled.
    assert spaces
    assert all("7" in repr(claim.relation) for claim in spaces)
    assert warm == cli("audit", file, "--format", "json", "--no-cache")


def test_memory_is_flat_over_a_thousand_edits(tmp_path):
    blocks, before = [], None
    for count in range(1001):
        text = f"$${count} + 1 = {count + 1}$$"
        asked, before = request(tmp_path / "a.md", text, before), text
        preview(asked)
        analyse(asked)
        if count in (200, 1000):
            gc.collect()
            blocks.append(sys.getallocatedblocks())
    assert blocks[1] - blocks[0] < 800  # not one object for each edit


def test_a_cache_file_cannot_run_code(tmp_path):
    class Call:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    assert Memory([pickle.dumps({1: Call()}), b"", b"\x80\x05."]).dump() == Memory().dump()
    assert not (tmp_path / "made").exists()


def test_every_number_in_a_result_is_known_to_the_cache():
    """A field that names a place has to be moved along with its step, in documents/memory.py."""
    numbers = {
        each.name for kind in (Placed, Result) for each in fields(kind) if re.search(r"\bint\b", each.type)
    }
    assert numbers == {"start", "end", "signs", "line", "end_line", "column", "cell", "uses"}
