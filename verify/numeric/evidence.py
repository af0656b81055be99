"""What sampling has to say about a claim."""

from dataclasses import dataclass

from verify.core.claims import Claim
from verify.core.results import Counterexample


@dataclass(frozen=True, slots=True)
class Evidence:
    """`holds` is True after enough decisive points, False with a counterexample, and otherwise None."""

    holds: bool | None
    summary: str  # "held at 24 points to 30 digits", or why nothing was settled
    counterexample: Counterexample | None = None
    conditions: tuple[str, ...] = ()  # the narrower domain on which both sides are defined
    conclusive: bool = False  # nothing was left free, and exact arithmetic or disjoint balls settled it
    suspect: bool = False  # an estimate disagreed, with no second method to back it; see `counterexample`
    vacuous: bool = False  # no point was found that meets the assumptions with both sides defined
    equality: Claim | None = None  # between fixed numbers; proving it would certify `counterexample`
