"""The pytest plugin's hooks. Nothing else is imported until there is something to check."""

from __future__ import annotations

import re
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

_DOCUMENTS = pytest.StashKey[frozenset[Path]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("verify", "checking mathematics").addoption
    add("--verify-docs", action="store_true", help="also audit Markdown, LaTeX and notebooks")
    add("--verify-no-cache", action="store_true", help="neither read nor write verify's cache")


def pytest_collection(session: pytest.Session) -> None:
    if session.config.getoption("verify_docs"):
        from verify.pytest_plugin.items import selected_documents

        session.stash[_DOCUMENTS] = selected_documents(session.config)


@pytest.hookimpl(hookwrapper=True)
def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Generator[None, Any, None]:
    outcome = yield
    is_document = file_path in parent.session.stash.get(_DOCUMENTS, ())
    if is_document or _imports_the_language(file_path):
        from verify.pytest_plugin.items import DerivationFile, DocumentFile

        ours = (DocumentFile if is_document else DerivationFile).from_parent(parent, path=file_path)
        # pytest would also import, in its own way, any Python file that is named on its command line.
        has_tests = is_document or any(map(file_path.match, parent.config.getini("python_files")))
        outcome.force_result([*(outcome.get_result() if has_tests else ()), ours])


def _imports_the_language(path: Path) -> bool:
    if path.suffix != ".py" or path.name in {"conftest.py", "__init__.py"}:
        return False
    source = path.read_bytes()
    pattern = rb"(?m)^(?:\xef\xbb\xbf)?(?:(?:from|import) verify\.derive\b|from verify import .*\bderive\b)"
    return b"verify" in source and bool(re.search(pattern, source))
