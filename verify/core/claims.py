"""What the engine is asked, and under which settings."""

from __future__ import annotations

from dataclasses import dataclass

from verify.core.terms import Term, walk


@dataclass(frozen=True, slots=True)
class Claim:
    """A relation that is said to hold wherever the assumptions do and both sides are defined."""

    relation: Term
    assumptions: tuple[Term, ...] = ()

    @property
    def left(self) -> Term:
        return self.relation.args[0]

    @property
    def right(self) -> Term:
        return self.relation.args[1]

    @property
    def parts(self) -> list[Term]:
        """Every subterm, those of the assumptions included."""
        return [part for term in (self.relation, *self.assumptions) for part in walk(term)]

    def assuming(self, *more: Term) -> Claim:
        return Claim(self.relation, self.assumptions + more)


@dataclass(frozen=True, slots=True)
class Proof:
    """How a claim was proved, the cited facts that the proof leans on, and what it needed besides."""

    method: str
    facts: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Settings:
    seed: int = 0
    timeout: float = 10.0  # CPU seconds for one step
    jobs: int = 0  # 0: one process for each core
    prove: bool = False  # climb the whole proof ladder instead of stopping at cheap proofs
