"""The pytest plugin's hooks, which do nothing unless a project asks.

pytest loads this file in every project, where the name `verify` may be the project's own. So it is installed
as a module apart, `pytest_derivation_verifier`, imports nothing of ours, and loads under any pytest.
"""

from __future__ import annotations

import os
import re
from collections.abc import Generator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pytest

_IMPORT = rb"(?m)^(?:\xef\xbb\xbf)?(?:(?:from|import) verify\.derive\b|from verify import .*\bderive\b)"


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("verify", "checking mathematics").addoption
    add("--verify-docs", action="store_true", help="also audit the documents in the paths")
    add("--verify-derivations", action="store_true", help="also run each file that imports verify.derive")
    add("--verify-no-cache", action="store_true", help="neither read nor write verify's cache")


def pytest_configure(config: pytest.Config) -> None:
    if config.pluginmanager.is_blocked("verify"):
        return
    is_recent = getattr(pytest, "version_tuple", (6,)) >= (7,)
    if config.getoption("verify_docs") or config.getoption("verify_derivations"):
        if not is_recent:
            raise pytest.UsageError("checking mathematics needs pytest 7 or later")
        if _is_shadowed():
            raise pytest.UsageError("a module of this project hides the package `verify`; rename it")
    if is_recent:
        config.pluginmanager.register(_Collection())


class _Collection:
    """Hooks whose arguments older versions of pytest do not have."""

    def __init__(self) -> None:
        self.documents: frozenset[Path] = frozenset()
        self.named: list[Path] = []

    def pytest_collection(self, session: pytest.Session) -> None:
        config = session.config
        self.named = [Path(os.path.abspath(argument.partition("::")[0])) for argument in config.args]
        if config.getoption("verify_docs"):
            from verify.pytest_plugin.items import selected_documents

            self.documents = selected_documents(config)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> Generator[None, Any, None]:
        outcome = yield
        is_document = file_path in self.documents
        if not is_document and file_path.suffix != ".py":
            return
        has_tests = any(map(file_path.match, parent.config.getini("python_files")))
        is_wanted = has_tests or parent.config.getoption("verify_derivations") or self._is_named(file_path)
        if is_document or (is_wanted and _has_derivations(file_path)):
            from verify.pytest_plugin.items import DerivationFile, DocumentFile

            ours = (DocumentFile if is_document else DerivationFile).from_parent(parent, path=file_path)
            # pytest would also import, in its own way, any Python file that is named on its command line.
            outcome.force_result([*(outcome.get_result() if is_document or has_tests else ()), ours])

    def _is_named(self, file: Path) -> bool:
        """Whether pytest was given the file itself, or a folder of it that is, or is in, `derivations`."""
        return any(
            file == path
            or (
                file.is_relative_to(path)
                and "derivations" in Path(os.path.relpath(path, Path.cwd().parent)).parts
            )
            for path in self.named
        )


def _has_derivations(path: Path) -> bool:
    if path.name in {"conftest.py", "__init__.py"}:
        return False
    source = path.read_bytes()
    return b"verify" in source and bool(re.search(_IMPORT, source)) and not _is_shadowed()


def _is_shadowed() -> bool:
    """Whether `import verify` would give something else than our package. It is not imported."""
    spec = find_spec("verify")
    folders = (spec and spec.submodule_search_locations) or ()
    return not any(Path(folder, "pytest_plugin", "items.py").is_file() for folder in folders)
