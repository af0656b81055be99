"""Recognises the files that we wrote, in any release, so that no other file is ever overwritten."""

from __future__ import annotations

import os
import re

from verify.core.results import Verdict
from verify.report import IGNORE_FILE

_REACH = 8192  # bytes read at either end
# Spacing is free in JSON and XML, since a repository's formatter may have been over the file.
_OPENINGS = {
    "baseline": (r'\{\s*"schema":\s*\d+,\s*"findings":\s*\[',),
    "report": (
        r'\{\s*"schema":\s*\d+,\s*"results":\s*\[',
        r'\{\s*"\$schema":\s*"[^"]*sarif[^"]*",.*?"driver":\s*\{\s*"name":\s*"verify"',
        r'<\?xml[^>]*>\s*<testsuites\s+name="verify \w+"',
        r"<!doctype html>.*?<title>Verification report:",
        rf"{re.escape(IGNORE_FILE)}\s+# Verification report",
    ),
}
# The formats `text` and `github` have no opening, but end with the counts.
_COUNTS = (
    rf"(?:\A|\n)(?:0 steps|\d+ steps?: \d+ (?:{'|'.join(Verdict)}))[^\n]*"
    r"(?:\s+(?:all|\d+ not) as declared)?\s*\Z"
)
_FIRST_LINE = (
    rf"::(?:error|warning) |\d+ steps?\b|Not as declared:|(?:[^\n]*: )?(?:{'|'.join(Verdict)}|suspect)\b"
)


def is_ours(path: str, kind: str) -> bool:
    """Whether a file is a "report", in any format, or a "baseline"."""
    with open(path, "rb") as stream:
        head = stream.read(_REACH).decode("utf-8-sig", "replace").lstrip()
        stream.seek(max(0, os.path.getsize(path) - _REACH))
        tail = stream.read().decode("utf-8-sig", "replace")
    if any(re.match(opening, head, re.DOTALL) for opening in _OPENINGS[kind]):
        return True
    # A page that ends by quoting a report is still somebody's page.
    return kind == "report" and bool(re.search(_COUNTS, tail) and re.match(_FIRST_LINE, head))
