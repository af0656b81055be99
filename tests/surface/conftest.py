import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent.parent

SQUARE = r"""# Squares

$$
\begin{aligned}
(a - b)^2 &= (a - b)(a - b) \\
          &= a^2 + 2ab + b^2
\end{aligned}
$$
"""
SOUND = r"""# Sums

$$
\begin{aligned}
(x + 1)^2 - 1 &= x^2 + 2x \\
              &= x(x + 2)
\end{aligned}
$$
"""
DERIVATIONS = '''\
from verify.derive import Real, calc, derivation


@derivation
def square_of_sum(a: Real, b: Real):
    """The square of a sum."""
    return calc((a + b) ** 2).eq(a**2 + 2 * a * b + b**2)


@derivation
def careless_cube(a: Real):
    """A cube, expanded wrongly."""
    return calc((a + 1) ** 3).eq(a**3 + 1)
'''


@pytest.fixture
def book(tmp_path, monkeypatch):
    """The current folder: `square.md` has one wrong sign, at 6:18, and `sound.md` has none."""
    (tmp_path / "square.md").write_text(SQUARE)
    (tmp_path / "sound.md").write_text(SOUND)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    return tmp_path


@pytest.fixture
def derivations(book):
    """A file of two derivations, of which `careless_cube` is false."""
    (book / "derivations").mkdir()
    (book / "derivations" / "powers.py").write_text(DERIVATIONS)
    return book / "derivations" / "powers.py"


@pytest.fixture
def start(monkeypatch):
    """Starts `python -m verify` as a process of its own."""
    monkeypatch.setenv("PYTHONPATH", str(ROOT))

    def popen(*words, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen([sys.executable, "-m", "verify", *map(str, words)], **pipes | options)

    return popen
