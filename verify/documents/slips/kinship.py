"""Which letters an author is likely to type for which."""

from __future__ import annotations

from verify.letters import ALIKE_IN_USE, LOOK_ALIKES


def are_kin(one: str, other: str) -> bool:
    """Whether two letters usually play the same part, as two indices or two variables do."""
    return any(one in family and other in family for family in ALIKE_IN_USE)


def are_twins(one: str, other: str) -> bool:
    """Whether two letters look alike, or differ only in case."""
    return one != other and (one.lower() == other.lower() or {one, other} in LOOK_ALIKES)
