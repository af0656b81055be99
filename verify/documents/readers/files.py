"""From a path to its text."""

from __future__ import annotations

import os
import re
import sys
from contextlib import suppress

from verify.core.edits import Edit
from verify.core.results import Problem
from verify.documents.readers.formats import MARKDOWN, format_of_file
from verify.documents.readers.source import Source

_PLAIN = {"\r\n": "\n", "\r": "\n", "\ufeff": ""}


class BadInput(Exception):
    def __init__(self, path: str, message: str, line: int = 1, column: int = 1) -> None:
        super().__init__(path, message, line, column)
        self.problem = Problem(path, line, message, column, fatal=True)


def read_text(path: str) -> str:
    """A file as it is stored, or standard input for `-`."""
    return decode(read_bytes(path), path)[0]


def read_bytes(path: str) -> bytes:
    limit = (format_of_file(path) or MARKDOWN).max_bytes
    try:
        if path == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with open(path, "rb") as file:
                # Asking for the limit at once would set that much memory aside for every small file.
                data = file.read((min(os.fstat(file.fileno()).st_size, limit) or limit) + 1)
    except OSError as error:
        raise BadInput(path, f"cannot be read: {error.strerror or error}") from error
    if len(data) > limit:
        raise BadInput(
            path, f"is larger than the limit of {limit // 1_000_000} MB; split it into several files"
        )
    return data


def decode(data: bytes, path: str) -> tuple[str, str]:
    """The text of a file, with any byte-order mark, and its encoding."""
    if b"\0" not in data:
        with suppress(UnicodeDecodeError):
            return data.decode(), "utf-8"
    from charset_normalizer import from_bytes

    # By default it takes a page full of LaTeX's signs for a wrong decoding, and gives up.
    guess = from_bytes(data, threshold=1.0).best()
    if guess:
        encoding = guess.encoding
        if encoding in ("utf_16", "utf_32"):  # these would drop the mark, and write in this machine's order
            encoding += "_le" if data.startswith(b"\xff\xfe") else "_be"
        with suppress(UnicodeError):
            if "\0" not in (text := data.decode(encoding)):
                return text, encoding
    raise BadInput(path, "is not text in any known encoding; save the file as UTF-8")


def normalise(source: Source) -> Source:
    """Drop the byte-order mark, and make line ends and no-break spaces plain."""
    odd = re.finditer("\r\n?|[\ufeff\u00a0\u202f]", source.text)
    source.rewrite(Edit(*match.span(), _PLAIN.get(match[0], " ")) for match in odd)
    return source
