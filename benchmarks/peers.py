"""Installs the peers in a throw-away folder. They are never dependencies of the project."""

from __future__ import annotations

import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.measuring import Unavailable

ADAPTERS = Path(__file__).resolve().parent / "adapters"
# SymPy's parser needs this version of ANTLR's runtime, and Math-Verify accepts it.
_PYTHON_PEERS = ("math-verify==0.9.*", "sympy==1.14.*", "antlr4-python3-runtime==4.11.*")
_COMPUTE_ENGINE = "@cortex-js/compute-engine@0.140"
_NODE_VERSION = 22


def _run(*command: object) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode:
        raise Unavailable(f"`{' '.join(map(str, command))}` failed: {done.stderr[-600:]}")
    return done.stdout


def _python(folder: Path) -> Path:
    python = folder / "python/bin/python"
    if not any(folder.glob("python/lib/*/site-packages/math_verify")):
        _run(sys.executable, "-m", "venv", folder / "python")
        _run(python, "-m", "pip", "install", *_PYTHON_PEERS)
    return python


def _node(folder: Path) -> Path:
    own, found = folder / "node/bin/node", shutil.which("node")
    if found and int(_run(found, "--version")[1:].split(".")[0]) >= _NODE_VERSION:
        return Path(found)
    if not own.exists():
        if not shutil.which("micromamba"):
            raise Unavailable(
                f"Compute Engine needs Node {_NODE_VERSION} or later, or micromamba to fetch it"
            )
        _run(
            "micromamba",
            "create",
            "-y",
            "-p",
            folder / "node",
            "-c",
            "conda-forge",
            f"nodejs>={_NODE_VERSION}",
        )
    return own


def commands(folder: Path) -> dict[str, tuple[object, ...]]:
    """The command of each peer's adapter; what is missing is installed first."""
    python, node = _python(folder), _node(folder)
    if not (folder / "js/node_modules/@cortex-js").exists():
        _run(
            node,
            node.with_name("npm"),
            "install",
            "--no-package-lock",
            "--prefix",
            folder / "js",
            _COMPUTE_ENGINE,
        )
    return {
        "Math-Verify": (python, ADAPTERS / "with_math_verify.py"),
        "SymPy": (python, ADAPTERS / "with_sympy.py"),
        "Compute Engine": (node, ADAPTERS / "with_compute_engine.mjs", folder / "js"),
    }
