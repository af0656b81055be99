"""What a page of statistics takes for granted about its steps."""

from verify.notes.chance.evidence import imbalance, is_informed, known, may_be_assumed
from verify.notes.chance.meanings import modelled
from verify.notes.chance.statistics import usual_meanings

__all__ = ["imbalance", "is_informed", "known", "may_be_assumed", "modelled", "usual_meanings"]
