"""`verify lsp` while an author types: how soon an edit is answered, and whether memory grows.

Each edit makes a step false, by typing `1 +` after an equals sign. It is *answered* when the diagnostics for
the new text arrive, with the edited formula checked. It is *settled* when the whole page has been.
"""

from __future__ import annotations

import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from random import Random
from statistics import median, quantiles
from typing import Any

from benchmarks import samples
from benchmarks.measuring import ROOT, VERIFY, Goal, Unavailable, duration, measure, quickest, table

EDITS = 21
MANY_EDITS = 1000
Message = dict[str, Any]


class Editor:
    """The least of a client, with one open document."""

    def __init__(self, server: subprocess.Popen[bytes], page: Path) -> None:
        self.server, self.uri, self.version = server, page.resolve().as_uri(), 0
        self._send("initialize", id=0, capabilities={"general": {"positionEncodings": ["utf-32"]}})
        opened = {"uri": self.uri, "languageId": "", "version": 0, "text": page.read_bytes().decode()}
        self._send("textDocument/didOpen", textDocument=opened)
        self.settle()

    def type(self, line: int, column: int, text: str, replacing: int = 0) -> None:
        """Returns when the edit is answered."""
        self.version += 1
        start, end = ({"line": line, "character": at} for at in (column, column + replacing))
        self._send(
            "textDocument/didChange",
            textDocument={"uri": self.uri, "version": self.version},
            contentChanges=[{"range": {"start": start, "end": end}, "text": text}],
        )
        self._await(lambda message: message.get("params", {}).get("version") == self.version)

    def settle(self) -> None:
        """A hover is answered once the whole page is checked."""
        position = {"line": 0, "character": 0}
        self._send("textDocument/hover", id=1, textDocument={"uri": self.uri}, position=position)
        self._await(lambda message: message.get("id") == 1)

    def processes(self) -> list[Path]:
        own = Path(f"/proc/{self.server.pid}")
        if not own.exists():
            raise Unavailable("the language server is measured through /proc")
        workers = [pid for file in own.glob("task/*/children") for pid in file.read_text().split()]
        return [own, *[Path("/proc", pid) for pid in workers]]

    def clocks(self) -> tuple[float, float]:
        """Elapsed seconds, and the CPU seconds of the server and its worker."""
        elapsed, nanoseconds = time.perf_counter(), 0
        for file in (file for each in self.processes() for file in each.glob("task/*/schedstat")):
            with suppress(OSError):
                nanoseconds += int(file.read_text().split()[0])
        return elapsed, nanoseconds / 1e9

    def megabytes(self) -> float:
        pages = sum(int((each / "statm").read_text().split()[1]) for each in self.processes())
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20

    def _send(self, method: str, id: int | None = None, **params: object) -> None:
        message = {"jsonrpc": "2.0", "method": method, "params": params} | ({} if id is None else {"id": id})
        body = json.dumps(message).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def _await(self, is_wanted: Callable[[Message], bool]) -> None:
        stream = self.server.stdout
        while header := stream.readline():
            while stream.readline().strip():
                pass
            if is_wanted(json.loads(stream.read(int(header.split(b":")[1])))):
                return
        raise Unavailable("the language server ended")


@contextmanager
def editing(page: Path) -> Iterator[Editor]:
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*VERIFY, "lsp", "--no-cache"], env=environment, **pipes) as server:
        yield Editor(server, page)


def edit_times(
    page: Path, results: list[Message], count: int = EDITS
) -> dict[str, list[tuple[float, float]]]:
    """The elapsed and CPU seconds until each edit is answered, and until it is settled."""
    lines = page.read_text("utf-8").split("\n")
    signs = {
        each["line"] - 1: each["column"]
        for each in results
        if lines[each["line"] - 1][each["column"] - 1 :].startswith("=")
    }
    if not signs:
        raise Unavailable(f"{page} has no equation to edit")
    times: dict[str, list[tuple[float, float]]] = {"answered": [], "settled": []}
    with editing(page) as editor:
        for line in Random(0).sample(sorted(signs), min(count, len(signs))):
            start = editor.clocks()
            editor.type(line, signs[line], " 1 +")
            answered = editor.clocks()
            editor.settle()
            for name, end in (("answered", answered), ("settled", editor.clocks())):
                times[name].append((end[0] - start[0], end[1] - start[1]))
    return times


def latency(page: Path, scratch: Path) -> list[Goal]:
    cold = quickest((*VERIFY, "audit", page, "--no-cache", "--jobs", 1, "--format", "json"), scratch, times=2)
    times = edit_times(page, json.loads(cold.output.read_text("utf-8"))["results"])
    rows = [("a cold audit", duration(cold.elapsed), duration(cold.cpu), "")]
    for name, pairs in times.items():
        elapsed, cpu = zip(*pairs, strict=True)
        slow = quantiles(elapsed, n=10)[-1] if len(elapsed) > 1 else elapsed[0]
        rows.append((f"an edit is {name}", *map(duration, (median(elapsed), median(cpu), slow))))
    table(f"Editing {page.name}", ("Until", "Median, elapsed", "Median, CPU", "9 in 10 within"), rows)
    answered = median(elapsed for elapsed, _ in times["answered"])
    return [Goal("editing: a cold audit over the median edit", cold.elapsed / answered, 20)]


def after_an_edit(page: Path, scratch: Path) -> None:
    """The command line with the step cache. The page is copied, without any files that it inputs."""
    copy, text = scratch / f"edited{page.suffix}", page.read_bytes()
    middle = text.index(b"=", len(text) // 2) + 1
    rows = []
    for name, version in (("cold", text), ("after one edit", text[:middle] + b" 1 +" + text[middle:])):
        copy.write_bytes(version)
        cost = measure((*VERIFY, "audit", copy, "--jobs", 1), scratch)
        rows.append((name, duration(cost.elapsed), duration(cost.cpu)))
    table("`verify audit` on that page", ("Run", "Elapsed", "CPU"), rows)


def growth(scratch: Path) -> list[Goal]:
    """Each edit gives the page a formula that it never had."""
    page, sizes = scratch / "typed.md", {}
    page.write_text("$$2(x + 0000) = 2x + 2$$\n" + samples.chapter(12), "utf-8")
    with editing(page) as editor:
        for count in range(1, MANY_EDITS + 1):
            editor.type(0, len("$$2(x + "), f"{1000 + count}", replacing=4)
            editor.settle()
            if count in (10, MANY_EDITS // 2, MANY_EDITS):
                sizes[count] = editor.megabytes()
    table(
        "The server and its worker",
        ("Edits", "MB"),
        ((count, f"{size:.1f}") for count, size in sizes.items()),
    )
    more = 100 * (sizes[MANY_EDITS] / sizes[10] - 1)
    return [Goal(f"editing: growth of memory over {MANY_EDITS:,} edits, in %", more, 5, at_most=True)]


def compare(page: Path, scratch: Path) -> list[Goal]:
    goals = latency(page, scratch)
    after_an_edit(page, scratch)
    return goals + growth(scratch)
