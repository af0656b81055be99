"""Math-Verify: `parse` each side, then `verify`."""

import logging

from math_verify import LatexExtractionConfig, parse, verify
from protocol import plain, serve, with_meanings


def read(latex, assumptions):
    found = parse(f"${plain(latex)}$", [LatexExtractionConfig()], "no_fallback", parsing_timeout=None)
    return with_meanings(found[0], assumptions)


def decide(case):
    left, right = (read(case[side], case["assume"]) for side in ("left", "right"))
    return verify(left, right, timeout_seconds=None)


logging.disable(logging.WARNING)  # it warns that the time limit is the caller's
serve(decide)
