"""The output formats. Each is a row here, and a module of its name with `render(events, view)`."""

from typing import NamedTuple

from verify.core.results import Verdict

# Opens a Markdown report, so that an audit of its folder passes over the wrong formulas that it quotes.
IGNORE_FILE = "<!-- verify: ignore-file -->"


class Format(NamedTuple):
    endings: tuple[str, ...]  # of the files that can hold it; an ending implies the first format that has it
    # A pattern for the beginning of its reports, of any release. Only such a file is ever overwritten.
    opening: str
    ends_with_counts: bool = False  # which must be there too, as its opening could be anyone's


_VERDICTS = "|".join(Verdict)
_TEXT = rf"\d+ steps?\b|Not as declared:|Undefined macros:|Suspects,|(?:[^\n]*: )?(?:{_VERDICTS})\b"
# Spacing is free in JSON and XML, since a repository's formatter may have been over the file.
FORMATS = {
    "text": Format((".txt",), _TEXT, True),
    "json": Format((".json",), r'\{\s*"schema":\s*\d+,\s*"results":\s*\['),
    "markdown": Format((".md", ".markdown"), rf"{IGNORE_FILE}\s+# Verification report"),
    "html": Format((".html", ".htm"), r"<!doctype html>.*?<title>Verification report:"),
    "sarif": Format(
        (".sarif", ".json"), r'\{\s*"\$schema":\s*"[^"]*sarif[^"]*",.*?"driver":\s*\{\s*"name":\s*"verify"'
    ),
    "junit": Format((".xml",), r'<\?xml[^>]*>\s*<testsuites\s+name="verify \w+"'),
    "github": Format((".txt",), r"::(?:error|warning) |\d+ steps?\b", True),
}
