"""Audits JSON Lines of {id, text, format} on a Dask cluster, and writes a line for each text.

    pip install "dask[distributed]"
    python audit_with_dask.py 'solutions/*.jsonl' audited/ [SCHEDULER_ADDRESS]

Without an address it starts a cluster on this machine. Every worker needs `verify` installed.
"""

import json
import sys

import dask.bag
from dask.distributed import Client

import verify


def audit_line(line: str) -> str:
    entry = json.loads(line)
    report = verify.audit_text(entry["text"], format=entry.get("format", "markdown"))
    findings = [
        {"line": found.line, "statement": found.statement, "correction": found.correction}
        for found in report.findings
    ]
    # The counts tell a text that was checked from one in which nothing could be.
    problems = [problem.message for problem in report.problems]
    return json.dumps(
        {"id": entry["id"], "findings": findings, "counts": report.counts, "problems": problems}
    )


def audit_all(pattern: str, folder: str) -> None:
    # A megabyte is about a minute's work, so that the workers end together.
    lines = dask.bag.read_text(pattern, blocksize="1MB").filter(str.strip)
    lines.map(audit_line).to_textfiles(f"{folder}/*.jsonl")


if __name__ == "__main__":
    pattern, folder, *address = sys.argv[1:]
    with Client(*address):
        audit_all(pattern, folder)
