"""Runs the examples in the README and the docs, each page in a scratch folder of its own.

A `console` block is a session whose `verify` commands must print what follows them, where `...` stands
for anything. A `pycon` block is a doctest, and a `python` block must not raise. A block with
`title=NAME` is written to that file instead.
"""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def run_session(session, cli):
    for command, expected in re.findall(r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", session):
        program, *words = shlex.split(command.replace("\\\n", " "), comments=True)
        assert program == "verify", f"only `verify` can be run; put `{command}` in an `sh` block"
        outcome = cli(*words)
        printed = (outcome.out + outcome.err).strip()
        if expected.strip():
            matches = doctest.OutputChecker().check_output(expected.strip(), printed, doctest.ELLIPSIS)
            assert matches, f"$ {command}\n{printed}"
        else:
            assert outcome.code != 2, f"$ {command}\n{printed}"


@each_page
def test_examples(page, cli, tmp_path, monkeypatch):
    for folder in ("examples", "derivations"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for block in (token for token in tokens(page) if token.type == "fence"):
        language = block.info.partition(" ")[0]
        if title := re.search(r'title="?([^"\s]+)', block.info):
            Path(title[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(title[1]).write_text(block.content, "utf-8")
        elif language == "console":
            run_session(block.content, cli)
        elif language == "python":
            exec(compile("\n" * (block.map[0] + 1) + block.content, page, "exec"), names)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(block.content, names, page.name, None, block.map[0])
            complaints = []
            doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(
                test, out=complaints.append, clear_globs=False
            )
            assert not complaints, "".join(complaints)
            names = test.globs


@each_page
def test_links_lead_somewhere(page):
    inline = [child for token in tokens(page) for child in token.children or []]
    targets = [child.attrGet("href") or child.attrGet("src") for child in inline if child.attrs]
    for file, _, anchor in (target.partition("#") for target in targets if target and "://" not in target):
        linked = page.parent / file if file else page
        assert linked.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
