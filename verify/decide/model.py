"""The one score: the chance that a doubt is a real mistake.

It is a logistic function of a weighted sum of features. `weights.json` holds the fitted weights; a feature
that is not there has its prior weight.
"""

from __future__ import annotations

import json
import math
from functools import cache
from pathlib import Path

from verify.decide.evidence import Evidence

WEIGHTS = Path(__file__).with_name("weights.json")
THRESHOLD = 0.7  # the confidence from which a doubt is a finding
WITNESSES = 2  # independent things that must agree on an edit before `--fix` makes it


@cache
def _weights() -> dict[str, float]:
    return json.loads(WEIGHTS.read_text("utf-8"))


def confidence(evidence: Evidence) -> float:
    weights = _weights()
    score = sum(weights.get(name, prior) * value for name, prior, value in evidence.terms())
    return round((1 + math.tanh(score / 2)) / 2, 3)


def is_fixable(evidence: Evidence) -> bool:
    return len(set(evidence.witnesses)) >= WITNESSES and confidence(evidence) >= THRESHOLD
