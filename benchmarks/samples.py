"""Documents and batches of any size, made afresh from a seed. Every step in them is true."""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path
from random import Random

STEPS_IN_A_SECTION = 6


def _section(number: int, random: Random) -> str:
    a, b, c = (random.randint(2, 60) for _ in range(3))
    return rf"""
## Part {number}

Multiplying out,

$$\begin{{aligned}}
(x + {a})(x - {b}) + {c}x &= x^2 - {b}x + {a}x - {a * b} + {c}x \\
  &= x^2 + {a + c}x - {b}x - {a * b}
\end{{aligned}}$$

Let $u = {a}t + {b}$. Then $u^2 = {a * a}t^2 + {2 * a * b}t + {b * b}$, and

$$\int_0^1 {c}x^{{{a}}} \, dx = \left[ \frac{{{c}x^{{{a + 1}}}}}{{{a + 1}}} \right]_0^1
  = \frac{{{c}}}{{{a + 1}}}.$$
"""


def chapter(steps: int, seed: int = 0) -> str:
    random = Random(seed)
    return "".join(_section(number, random) for number in range(steps // STEPS_IN_A_SECTION))


def book(folder: Path, files: int, steps: int = 30) -> Path:
    folder.mkdir()
    for number in range(files):
        (folder / f"page-{number}.md").write_text(chapter(steps, number), "utf-8")
    return folder


def definitions(count: int) -> str:
    lines = [f"Let $a_{{{k}}} = x + {k}$. Then $2a_{{{k}}} = 2x + {2 * k}$.\n\n" for k in range(1, count + 1)]
    return "".join(lines)


def batch(lines: int, terms: int = 2) -> str:
    random = Random(0)

    def line(number: int) -> str:
        factors = [random.randint(2, 999) for _ in range(terms)]
        left = " + ".join(f"{factor}(x + {place})" for place, factor in enumerate(factors))
        constant = sum(place * factor for place, factor in enumerate(factors))
        return json.dumps({"id": str(number), "latex": f"{left} = {sum(factors)}x + {constant}"}) + "\n"

    return "".join(map(line, range(lines)))


def written(make: Callable[[int], str], suffix: str) -> Callable[[Path, int], Path]:
    """A maker of text as a maker of files."""

    def write(path: Path, size: int) -> Path:
        path.with_suffix(suffix).write_text(make(size), "utf-8")
        return path.with_suffix(suffix)

    return write
