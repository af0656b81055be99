"""`verify lsp`, as an editor sees it."""

import asyncio
import json
import os
import signal
import sys
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from verify.documents.readers.formats import FORMATS, format_of_file

pytestmark = pytest.mark.asyncio(loop_scope="module")

WRONG = "(a - b)^2 = (a - b)(a - b) = a^2 + 2ab + b^2"
ROWS = "(a - b)^2 &= (a - b)(a - b) \\\\\n  &= a^2 + 2ab + b^2"
PAGE = f"# Squares\n\n$$\n\\begin{{aligned}}\n{ROWS}\n\\end{{aligned}}\n$$\n"
SOUND = PAGE.replace("+ 2ab", "- 2ab")
CELLS = [{"cell_type": "markdown", "source": f'"平方"\n\n{PAGE}'.splitlines(keepends=True)}]
PAGES = {
    "a.md": PAGE,
    "inline.md": f"Some words\nand $x$, then ${WRONG}$, and more.\n",
    "quoted.md": f"> A quote:\n>\n> $${WRONG}$$\n",
    "crlf.md": f"\ufeff平方 😀\x0c\u2028.\n\n😀 平方 $${WRONG}$$\n".replace("\n", "\r\n"),
    "a.txt": f"$${WRONG}$$",
    "a.tex": f"\\section{{A}}\n\\begin{{align}}\n{ROWS}\n\\end{{align}}\n",
    "a.ipynb": json.dumps({"cells": CELLS, "nbformat": 4}, indent=1),
    "a.rst": f"Words.\n\n.. math::\n\n   {WRONG}\n",
    "inline.rst": f"Words, and\n:math:`{WRONG}` too.\n",
    "a.typ": "Words.\n\n$ (a - b)^2 = (a - b)(a - b) = a^2 + 2 a b + b^2 $\n",
    "a.ptx": f"<section>\n  <p>\n    <me>\n      {WRONG}\n    </me>\n  </p>\n</section>\n",
}


async def test_the_pages_cover_every_format():
    assert set(map(format_of_file, PAGES)) == set(FORMATS)


@pytest.mark.parametrize("name", PAGES)
async def test_the_wrong_token_is_underlined_and_repaired(editor, tmp_path, name):
    uri = await editor.open(tmp_path / name, PAGES[name])
    (found,) = editor.client.diagnostics[uri]
    assert (found.code, found.severity) == ("refuted", types.DiagnosticSeverity.Error)
    at = PAGES[name].index("+ 2")
    assert editor.offsets(uri, found.range) == (at, at + 1)
    repair = (await editor.actions(uri, found.range))[0]
    assert repair.title == "Replace `+` with `-`"
    assert await editor.apply(uri, repair) == []
    assert editor.texts[uri] == PAGES[name].replace("+ 2", "- 2")
    assert not (tmp_path / name).exists()


@pytest.mark.parametrize("name", PAGES)
async def test_a_step_can_be_ignored(editor, tmp_path, name):
    uri = await editor.open(tmp_path / name, PAGES[name])
    ignore = (await editor.actions(uri, editor.client.diagnostics[uri][0].range))[-1]
    assert ignore.title == "Ignore this step"
    assert await editor.apply(uri, ignore) == []
    assert "ignored" in (await editor.hover_at(uri, editor.texts[uri].index("+ 2"))).contents.value


@pytest.mark.parametrize(
    "page",
    [
        "Let $X$ and $Y$ be random variables. Then\n$$E[(X + 1) Y] = E[XY] + E[Y] = E[X] E[Y] + E[Y]$$\n",
        "Let $A$ and $B$ be matrices.\n\n$$(AB)^T + B = B^T A^T + B = B^T A + B$$\n",
    ],
)
async def test_the_missing_assumption_can_be_added(editor, tmp_path, page):
    uri = await editor.open(tmp_path / "a.md", page)
    (found,) = editor.client.diagnostics[uri]
    assert (found.code, found.severity) == ("conditional", types.DiagnosticSeverity.Warning)
    (assume,) = [each for each in await editor.actions(uri, found.range) if each.title.startswith("Assume")]
    assert await editor.apply(uri, assume) == []
    hover = await editor.hover_at(uri, editor.texts[uri].rindex("="))
    assert hover.contents.value.startswith(("**proved**", "**tested**"))


async def test_an_undecided_step_offers_the_assumption_that_settles_it(editor, tmp_path):
    uri = await editor.open(tmp_path / "a.md", "So\n\n$$w^3 + \\cos w = (s - 4)^3 + \\cos(s - 4)$$\n")
    assert not editor.client.diagnostics[uri]
    at = types.Position(2, 15)
    (assume,) = [each for each in await editor.actions(uri, types.Range(at, at)) if "Assume" in each.title]
    await editor.apply(uri, assume)
    hover = await editor.hover_at(uri, editor.texts[uri].rindex("="))
    assert hover.contents.value.startswith("**proved**")


async def test_hovering_over_a_relation_gives_its_verdict(editor, tmp_path):
    page = PAGE + "\n$$\\sqrt{x^2} + x = 2x$$\n"
    uri = await editor.open(tmp_path / "a.md", page)
    first, second, last = [
        (await editor.hover_at(uri, at)).contents.value for at, sign in enumerate(page) if sign == "="
    ]
    assert first.startswith("**proved**")
    assert second.startswith("**refuted**")
    assert "the left side is" in second
    assert "needs: x" in last
    assert await editor.hover_at(uri, 3) is None


async def test_a_text_with_no_file_is_read_as_its_language(editor):
    uri = await editor.open("untitled:1", f"% $1 + 1 = 2 = 3$\n\\[{WRONG}\\]", "latex")
    assert editor.underlined(uri) == ["+"]


async def test_an_edit_after_odd_characters_lands_in_its_place(editor, tmp_path):
    uri = await editor.open(tmp_path / "a.md", PAGES["crlf.md"])
    assert await editor.replace(uri, "+ 2", "- 2") == []
    await editor.replace(uri, "- 2", "+ 2")
    assert editor.underlined(uri) == ["+"]


async def test_the_configuration_and_the_baseline_apply(editor, tmp_path, cli):
    (tmp_path / "a.md").write_text(PAGE)
    uri = await editor.open(tmp_path / "a.md", PAGE)
    cli("audit", tmp_path, "--write-baseline", tmp_path / "known.json")
    for setting, levels in (
        ('fail-on = "never"', ["Warning"]),
        ('baseline = "known.json"', []),
        ("nonsense = 1", ["Error"]),
        ('exclude = ["a.md"]', []),
    ):
        (tmp_path / "verify.toml").write_text(setting)
        assert [types.DiagnosticSeverity(each.severity).name for each in await editor.save(uri)] == levels


async def test_a_changed_macro_file_is_noticed(editor, tmp_path):
    (tmp_path / "macros.sty").write_text(r"\newcommand{\mixed}{2ab}")
    uri = await editor.open(tmp_path / "a.tex", PAGES["a.tex"].replace("+ 2ab", r"- \mixed"), "latex")
    assert editor.underlined(uri) == []
    (tmp_path / "macros.sty").write_text(r"\newcommand{\mixed}{(-2ab)}")
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([]))
    assert len(await editor.settled(uri)) == 1


@pytest.mark.parametrize(
    ("before", "typed", "after"),
    [
        ("$$\n(a - b)^2 = (a - b)(a - b) ", r"= a^2 - \frac{4ab}{2} + b^2", "\n$$\n"),
        ("So ", r"$$2(x + 1) = 2x + 2 = \left(x + 1\right) 2$$", "\n\nMore $x$.\n"),
    ],
)
async def test_a_formula_that_is_being_typed_raises_no_alarm(editor, tmp_path, before, typed, after):
    uri = await editor.open(tmp_path / "a.md", f"{PAGE}\n# Next\n\n{before}{after}")
    for character in typed:
        await editor.replace(uri, after, character + after)
        assert editor.underlined(uri) == ["+"], editor.texts[uri]


async def test_a_finished_mistake_is_shown_after_a_pause(editor, tmp_path):
    uri = await editor.open(tmp_path / "a.md", SOUND)
    editor.type(uri, "b^2", "b^3")
    while not editor.client.diagnostics[uri]:
        await asyncio.wait_for(
            editor.client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS), 60
        )
    assert editor.underlined(uri) == ["3"]


async def test_an_unclosed_bracket_is_shown_once_the_author_moves_on(editor, tmp_path):
    uri = await editor.open(tmp_path / "a.md", SOUND)
    assert await editor.replace(uri, "- 2ab", "- (2ab") == []
    assert [each.code for each in await editor.replace(uri, "Squares", "A square")] == ["slip"]


async def test_a_notebook_is_checked_across_its_cells(editor, tmp_path):
    uri = (tmp_path / "a.ipynb").as_uri()
    texts = {
        "cell:1": "Let $u = 2v$.",
        "cell:2": "x = '$1 + 1 = 2 = 3$'",
        "cell:3": f'"😀" \\ ${WRONG}$, $u^2 = 4v^2$',
    }
    kinds = {True: types.NotebookCellKind.Code, False: types.NotebookCellKind.Markup}
    cells = [types.NotebookCell(kinds[name == "cell:2"], name) for name in texts]
    items = [types.TextDocumentItem(name, "markdown", 0, text) for name, text in texts.items()]
    notebook = types.NotebookDocument(uri, "jupyter-notebook", 0, cells)
    editor.texts.update(texts)
    editor.client.notebook_document_did_open(types.DidOpenNotebookDocumentParams(notebook, items))
    (found,) = await editor.settled("cell:3")
    at = texts["cell:3"].index("+ 2")
    assert editor.offsets("cell:3", found.range) == (at, at + 1)
    assert "**proved**" in (await editor.hover_at("cell:3", texts["cell:3"].rindex("="))).contents.value

    (edit,) = (await editor.actions("cell:3", found.range))[0].edit.changes["cell:3"]
    change = types.TextDocumentContentChangePartial(edit.range, edit.new_text)
    content = types.NotebookDocumentCellContentChanges(
        types.VersionedTextDocumentIdentifier(1, "cell:3"), [change]
    )
    event = types.NotebookDocumentChangeEvent(cells=types.NotebookDocumentCellChanges(text_content=[content]))
    name = types.VersionedNotebookDocumentIdentifier(1, uri)
    editor.client.notebook_document_did_change(types.DidChangeNotebookDocumentParams(name, event))
    assert await editor.settled("cell:3") == []


async def test_closing_a_document_clears_its_diagnostics(editor, tmp_path):
    uri = await editor.open(tmp_path / "a.md", PAGE)
    editor.client.text_document_did_close(types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri)))
    assert await editor.settled(uri) == []


def workers(client):
    tasks = Path(f"/proc/{client._server.pid}/task")
    return [int(pid) for file in tasks.glob("*/children") for pid in file.read_text().split()]


@pytest.mark.skipif(sys.platform != "linux", reason="finds the worker in /proc")
async def test_new_input_cancels_old_work_and_the_worker_lives_on(editor, tmp_path):
    # Minutes of work, were it not cancelled.
    slow = "".join(
        rf"$$\int_0^{{{n}}} \sin(x^3 + y) dx + y = y + \int_0^{{{n}}} \sin(y + x^3) dx + 1$$" "\n\n"
        for n in range(2, 5000)
    )
    uri = await editor.open(tmp_path / "a.md", PAGE)
    before = workers(editor.client)
    editor.type(uri, "# Squares", slow + "# Squares")
    waiting = asyncio.ensure_future(editor.hover_at(uri, 0))
    await asyncio.sleep(1)
    assert len(await editor.replace(uri, slow, "")) == 1
    with pytest.raises(JsonRpcException, match="Content Modified"):
        await waiting
    assert workers(editor.client) == before


@pytest.mark.skipif(sys.platform != "linux", reason="finds the worker in /proc")
@pytest.mark.parametrize("number", ["SIGKILL", "SIGSTOP"])
async def test_a_dead_or_stuck_worker_is_replaced(editor, tmp_path, number):
    uri = await editor.open(tmp_path / "a.md", SOUND)
    (worker,) = workers(editor.client)
    os.kill(worker, getattr(signal, number))
    editor.type(uri, "Squares", "Square")
    await asyncio.sleep(0.2)
    assert len(await editor.replace(uri, "- 2ab", "+ 2ab")) == 1
