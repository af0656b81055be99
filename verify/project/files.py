"""Writing and recognising files, and the error for one that cannot be used."""

from __future__ import annotations

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from verify.core.results import Problem

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_LATEX_ENDINGS = (".tex", ".sty", ".cls")


class Refusal(Exception):
    """Misuse, or a file that the command cannot do without."""

    def __init__(self, message: str, path: str = "", line: int = 1) -> None:
        super().__init__(message)
        self.problem = Problem(path, line, message, fatal=True)


@contextmanager
def replacing(path: str) -> Iterator[BinaryIO]:
    """A stream whose bytes replace `path` all at once, or not at all. Links, owner and mode stay."""
    existing = os.stat(path) if os.path.exists(path) else None
    if existing and not stat.S_ISREG(existing.st_mode):
        with open(path, "wb") as device:
            yield device
        return
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".verify-{os.urandom(6).hex()}.tmp")
    try:
        os.makedirs(os.path.dirname(target), exist_ok=True)
        with open(draft, "xb") as stream:
            if existing:
                with suppress(OSError, AttributeError):  # not everyone may, and Windows cannot
                    os.chown(draft, existing.st_uid, existing.st_gid)
                os.chmod(draft, stat.S_IMODE(existing.st_mode))
            yield stream
        os.replace(draft, target)
    except OSError as error:
        if error.filename == draft or (error.filename is None and error.errno in _NO_ROOM):
            error.filename = path
        raise
    finally:
        with suppress(OSError):
            os.unlink(draft)


def fingerprint(path: str) -> str | None:
    """A digest of a file's bytes or of the names of a folder's LaTeX files; None if it is neither."""
    from hashlib import file_digest, sha256

    with suppress(OSError):
        if os.path.isdir(path):
            names = sorted(name for name in os.listdir(path) if name.lower().endswith(_LATEX_ENDINGS))
            return sha256(os.fsencode("/".join(names))).hexdigest()
        if os.path.isfile(path):
            with open(path, "rb") as stream:
                return file_digest(stream, sha256).hexdigest()
    return None
