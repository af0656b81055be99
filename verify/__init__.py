"""A spell checker for mathematics."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"
__all__ = ["audit", "audit_text", "check", "run"]

if TYPE_CHECKING:
    from verify.derive.runner import run
    from verify.documents.auditor import audit
    from verify.documents.texts import audit_text
    from verify.engine.formulas import check

_HOMES = {
    "audit": "verify.documents.auditor",
    "audit_text": "verify.documents.texts",
    "check": "verify.engine.formulas",
    "run": "verify.derive.runner",
}


def _in_notebook(shown: object) -> str:
    return import_module("verify.report.web.jupyter").render(shown)


def __getattr__(name: str) -> object:
    # Loaded on first use, so that checking a formula never pays for importing SymPy.
    if name not in _HOMES:
        raise AttributeError(f"module 'verify' has no attribute {name!r}")
    # Jupyter looks for this method on the object itself. It is added here, as `core` knows no views.
    results = import_module("verify.core.results")
    results.Report._repr_html_ = results.Result._repr_html_ = _in_notebook
    return globals().setdefault(name, getattr(import_module(_HOMES[name]), name))
