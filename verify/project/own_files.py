"""Recognises the files that we wrote, in any release, so that no other file is ever overwritten."""

from __future__ import annotations

import os
import re

from verify.core.results import Verdict
from verify.report.formats import FORMATS

_REACH = 8192  # bytes read at either end
_BASELINE = r'\{\s*"schema":\s*\d+,\s*"findings":\s*\['
_COUNTS = (
    rf"(?:\A|\n)(?:0 steps|\d+ steps?: \d+ (?:{'|'.join(Verdict)}))[^\n]*"
    r"(?:\s+(?:all|\d+ not) as declared)?\s*\Z"
)


def is_ours(path: str, kind: str) -> bool:
    """Whether a file is a "report", in any format, or a "baseline"."""
    with open(path, "rb") as stream:
        head = stream.read(_REACH).decode("utf-8-sig", "replace").lstrip()
        stream.seek(max(0, os.path.getsize(path) - _REACH))
        tail = stream.read().decode("utf-8-sig", "replace")
    if kind == "baseline":
        return bool(re.match(_BASELINE, head))
    # A page that ends by quoting a report is still somebody's page.
    return any(
        re.match(form.opening, head, re.DOTALL) and (not form.ends_with_counts or re.search(_COUNTS, tail))
        for form in FORMATS.values()
    )
