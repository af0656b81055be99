"""What the engine is asked, and under which settings."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import dataclass

from verify.core.terms import ONE, ZERO, Term, conjuncts, operators, walk


@dataclass(frozen=True, slots=True)
class Claim:
    """A relation that is said to hold wherever the assumptions do and both sides are defined."""

    relation: Term
    assumptions: tuple[Term, ...] = ()
    opaque: frozenset[str] = frozenset()  # the symbols whose declarations were not understood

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

    def limits_on(self, counters: Set[str], sizes: Set[Term] = frozenset()) -> list[Term]:
        """The assumptions that make a statement about `x_k` one about fewer than all of them.

        Where no `sizes` are known, any last subscript is taken for the end of the family.
        """
        facts = conjuncts(self.assumptions)
        about = [fact for fact in facts if fact.free & counters and fact.name != "scalar"]
        about = [fact for fact in about if operators(fact).isdisjoint(("index", "space"))]
        return [fact for fact in about if not _spans_a_family(fact, counters, sizes)]

    def assuming(self, *more: Term) -> Claim:
        return Claim(self.relation, self.assumptions + more, self.opaque)


def _spans_a_family(fact: Term, counters: Set[str], sizes: Set[Term]) -> bool:
    """As `1 ≤ k`, `k ≤ n` and `k ∈ Z` do."""
    if fact.op in ("le", "ge"):
        low, high = fact.args if fact.op == "le" else fact.args[::-1]
        is_last = high in sizes if sizes else high.free.isdisjoint(counters)
        return low in (ZERO, ONE) or (low.name in counters and is_last)
    return fact.op == "in" and (fact.args[1].op == "set" or (not sizes and ONE in fact.args[1].args[:1]))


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
