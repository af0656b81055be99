"""Repairs carried back to their files, as a patch or in place."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from difflib import unified_diff
from hashlib import sha256
from pathlib import Path

from verify.core.edits import Edit, apply_edits
from verify.core.results import Result
from verify.documents.readers.files import decode
from verify.project.files import Refusal, fingerprint, replacing
from verify.report.wording import relative

_CONTEXT = 8  # characters shown on either side of a change
_PREVIEW = 60  # likewise, when the change is still to be judged
_CHANGED = "the file changed while it was being checked"


def compatible(results: Iterable[Result]) -> list[Result]:
    """The results that have a repair, less those whose repair collides with an earlier one."""
    chosen: list[Result] = []
    taken: set[Edit] = set()
    for result in results:
        if result.edits and not any(
            edit != other and edit.start <= other.end and other.start <= edit.end
            for edit in result.edits
            for other in taken
        ):
            chosen.append(result)
            taken.update(result.edits)
    return chosen


def certain(results: Sequence[Result]) -> list[Result]:
    """The repairs that `--fix` applies. Each was verified alone, so only the first on a line counts."""
    first_on_line: dict[int, Result] = {}
    for result in results:
        first_on_line.setdefault(result.line, result)
    return compatible(result for result in first_on_line.values() if result.fixable)


def patch(path: str, checked: str | None, repairs: Sequence[Result]) -> Iterator[str]:
    """Lines for `git apply` or `patch -p1`. `checked` is the file's fingerprint from before the check."""
    *_, stored, repaired = _repaired(path, checked, repairs)
    before, after = (data.decode(errors="surrogateescape") for data in (stored, repaired))
    name = relative(path, ".")
    if re.search(r'["\\\x00-\x1f]', name):
        name = "".join(f"\\{byte:03o}" for byte in os.fsencode(name))
        names = f'"a/{name}"', f'"b/{name}"'
    else:
        end = "\t" if " " in name else ""
        names = f"a/{name}{end}", f"b/{name}{end}"
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (before, after))
    for line in unified_diff(old, new, *names):
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def fix(path: str, checked: str | None, repairs: Sequence[Result]) -> list[str]:
    """Apply the repairs, and say what each one changed."""
    before, _, after = _repaired(path, checked, repairs)
    if not os.access(path, os.W_OK):
        raise Refusal("the file is read-only", path)
    with replacing(path) as stream:
        stream.write(after)
        stream.flush()
        os.fsync(stream.fileno())
        if fingerprint(path) != checked:
            raise Refusal(_CHANGED, path)
    return [_change(before, result.edits) for result in repairs]


def preview(path: str, checked: str | None, repair: Result) -> tuple[str, str]:
    """The line that a repair changes, before and after."""
    return _around(_repaired(path, checked, [])[0], repair.edits, _PREVIEW)


def _change(text: str, edits: Sequence[Edit]) -> str:
    return "`{}` is now `{}`".format(*_around(text, edits, _CONTEXT))


def _around(text: str, edits: Sequence[Edit], reach: int) -> tuple[str, str]:
    start, end = min(edits).start, max(edits).end
    before = text[max(0, start - 2 * reach) : start].rpartition("\n")[2]
    after = text[end : end + 2 * reach].partition("\n")[0]
    start, end = start - _to_a_space(before[::-1], reach), end + _to_a_space(after, reach)
    return text[start:end].strip(), apply_edits(text, edits, start, end).strip()


def _to_a_space(text: str, least: int) -> int:
    """The length up to the first space from `least` on, so that an excerpt cuts no command in half."""
    found = text.find(" ", least)
    return len(text) if found < 0 else found


def _repaired(path: str, checked: str | None, repairs: Sequence[Result]) -> tuple[str, bytes, bytes]:
    """The file's text, and its bytes before and after the repairs, in the encoding that it has."""
    stored = Path(path).read_bytes()
    if sha256(stored).hexdigest() != checked:
        raise Refusal(_CHANGED, path)
    text, encoding = decode(stored, path)
    repaired = apply_edits(text, {edit for result in repairs for edit in result.edits})
    with suppress(UnicodeEncodeError):
        if text.encode(encoding) == stored:
            return text, stored, repaired.encode(encoding)
    raise Refusal(f"the repair cannot be written in the file's encoding, {encoding}", path)
