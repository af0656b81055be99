"""The one score: the chance that a doubt is a real mistake.

It is a logistic function of a weighted sum of features. `weights.json` holds the weights that
`python -m benchmarks.fit` fitted; a feature that is not there has its prior weight.
"""

from __future__ import annotations

import json
import math
from functools import cache
from pathlib import Path

from verify.decide.evidence import Evidence

WEIGHTS = Path(__file__).with_name("weights.json")
THRESHOLD = 0.7  # the confidence from which a doubt is a finding; docs/accuracy.md has the calibration
CERTAIN = 0.9  # the confidence from which `--fix` may make an edit
WITNESSES = 2  # independent things that must agree on an edit before `--fix` makes it
BASE_RATE = 0.005  # of mistakes among the steps that are neither confirmed nor doubted
FLOOR = -1.6  # log-odds below which a doubt is not pursued: a little under a suspect's


@cache
def _weights() -> dict[str, float]:
    return json.loads(WEIGHTS.read_text("utf-8"))


def log_odds(evidence: Evidence) -> float:
    weights = _weights()
    return sum(weights.get(name, prior) * value for name, prior, value in evidence.terms())


def confidence(evidence: Evidence) -> float:
    return round((1 + math.tanh(log_odds(evidence) / 2)) / 2, 3)


def headroom(evidence: Evidence) -> float:
    """The log-odds that a doubt can lose and still be worth pursuing; negative if it is not worth it now."""
    return log_odds(evidence) - FLOOR


def is_finding(evidence: Evidence) -> bool:
    return confidence(evidence) >= THRESHOLD


def is_fixable(evidence: Evidence) -> bool:
    return len(set(evidence.witnesses)) >= WITNESSES and confidence(evidence) >= CERTAIN
