"""What is kept between runs: each file's report, and the steps of each document for when it has changed.

Entries are compressed files in the user's own cache folder: nothing in a checkout is read as one,
and zlib's checksum turns a damaged one into a miss.
"""

from __future__ import annotations

import json
import os
import sys
import time
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from verify.core.edits import Edit
from verify.core.results import Counterexample, Excerpt, Plot, Problem, Report, Result, Source, Verdict
from verify.engine.limits import CRASHED
from verify.project.files import fingerprint, replacing
from verify.report.formats.json import encode

Checked = Iterable[tuple[Report, Sequence[str]]]  # each report with the files that it depends on
Checker = Callable[[Sequence[str]], Checked]
_LIFETIME = 30 * 24 * 3600  # seconds since an entry was last used


def cache_folder() -> Path:
    if chosen := os.environ.get("VERIFY_CACHE_DIR"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("derivation-verifier")


def cached_reports(paths: Sequence[str], options: object, check: Checker) -> Iterator[Report]:
    """A report for each path in order. `check` is given only the files that have no valid entry."""
    started = time.time_ns()
    folder = cache_folder()
    digest = cache(fingerprint)
    common = f"{_installation()}\n{os.getcwd()}\n{options!r}\n"
    entries = [folder / f"{sha256(os.fsencode(common + path)).hexdigest()}.report" for path in paths]
    stored = [_load(entry, digest) for entry in entries]
    missing = [path for path, body in zip(paths, stored, strict=True) if body is None]
    fresh = iter(check(missing) if missing else ())
    for path, entry, body in zip(paths, entries, stored, strict=True):
        if body is not None:
            yield _decode(body)
            continue
        report, depends = next(fresh)
        files = {file: digest(file) for file in (path, *depends)}
        if path != "-" and files[path] and _is_repeatable(report) and not _touched(files, started):
            with suppress(OSError), replacing(str(entry)) as stream:
                stream.write(zlib.compress(f"{encode(files)}\n{encode(report)}".encode(), 1))
        yield report
    if missing:
        prune()


class StepStore:
    """The step caches of documents, which the command line and the language server share."""

    def load(self, path: str) -> list[bytes]:
        try:
            return list(map(b64decode, zlib.decompress(self._entry(path).read_bytes()).split()))
        except (OSError, ValueError, zlib.error):
            return []

    def save(self, path: str, dumps: Sequence[bytes]) -> None:
        with suppress(OSError), replacing(str(self._entry(path))) as stream:
            stream.write(zlib.compress(b" ".join(map(b64encode, dumps)), 1))

    def _entry(self, path: str) -> Path:
        name = sha256(os.fsencode(f"{_installation()}\n{os.path.realpath(path)}")).hexdigest()
        return cache_folder() / f"{name}.steps"


@cache
def _installation() -> str:
    """Changes with our own source, with Python, and with any library that verdicts rest on."""
    digest = sha256(sys.version.encode())
    for folder, folders, names in os.walk(Path(__file__).parent.parent):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(names):  # weights and tables too
            with open(os.path.join(folder, name), "rb", buffering=0) as file:
                digest.update(file.read())
    for library in ("flint", "mpmath", "numpy", "sympy"):
        # The folders beside a library name its version; importlib.metadata would double a cached run's time.
        if (spec := find_spec(library)) and spec.origin:
            beside = os.listdir(Path(spec.origin).parent.parent)
            digest.update(os.fsencode(" ".join(sorted(name for name in beside if library in name))))
    return digest.hexdigest()


def _load(entry: Path, digest: Callable[[str], str | None]) -> bytes | None:
    """The entry's report, still encoded, if every file that it depends on is as it was."""
    try:
        header, body = zlib.decompress(entry.read_bytes()).split(b"\n")
        if any(digest(file) != recorded for file, recorded in json.loads(header).items()):
            return None
    except (OSError, ValueError, zlib.error):
        return None
    with suppress(OSError):
        os.utime(entry)
    return body


def _is_repeatable(report: Report) -> bool:
    """A file that could not be read, or a worker that was killed, may fare better the next time."""
    crashed = any(CRASHED in result.method for result in report.results)
    return not crashed and not any(problem.fatal or CRASHED in problem.message for problem in report.problems)


def _touched(files: Iterable[str], since: int) -> bool:
    """Whether a file changed during the run, so that its digest may not be of the text that was checked."""
    now = time.time_ns()
    for file in files:
        with suppress(OSError):
            status = os.stat(file)
            if since <= status.st_mtime_ns <= now or since <= status.st_ctime_ns <= now:
                return True
    return False


def prune() -> None:
    """Remove the entries that have long been unused."""
    folder = cache_folder()
    for entry in (*folder.glob("*.report"), *folder.glob("*.steps")):
        with suppress(OSError):
            if entry.stat().st_mtime < time.time() - _LIFETIME:
                entry.unlink()


def _decode(body: bytes) -> Report:
    stored = json.loads(body)
    return Report(tuple(map(_result, stored["results"])), tuple(Problem(**p) for p in stored["problems"]))


def _result(stored: dict[str, Any]) -> Result:
    values = _with_tuples(stored)
    values["verdict"] = Verdict(values["verdict"])
    for name, kind in (("counterexample", Counterexample), ("excerpt", Excerpt), ("plot", Plot)):
        if values[name]:
            values[name] = kind(**_with_tuples(values[name]))
    values["sources"] = tuple(Source(**source) for source in values["sources"])
    values["edits"] = tuple(Edit(**edit) for edit in values["edits"])
    return Result(**values)


def _with_tuples(stored: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if type(value) is list else value for name, value in stored.items()}
