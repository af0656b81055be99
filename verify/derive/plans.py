"""A derivation once its function has run: terms and nothing else, so that any process can check it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from verify.core.claims import Claim
from verify.core.results import Source, Verdict
from verify.core.terms import Term
from verify.derive.conditions import Condition
from verify.derive.language.calc import Slip
from verify.derive.language.places import Place
from verify.symbolic.justifications import CONVERGES, Instance, Rule

Key = tuple[str, str]  # a declaration's file and name


def for_sampling(assumptions: Iterable[Term]) -> tuple[Term, ...]:
    """The assumptions without those of convergence, which the sampler finds out for itself."""
    return tuple(term for term in assumptions if (term.op, term.name) != ("property", CONVERGES))


@dataclass(frozen=True, slots=True)
class Statement:
    shown: Term  # with notations by their names
    claim: Claim  # with their meanings, and with examples for unknowns: what numbers are tried on
    goal: Claim  # with the unknowns kept: what is proved
    undeclared: tuple[str, ...] = ()  # its free symbols that are no parameters
    has_unknowns: bool = False
    notations: tuple[str, ...] = ()  # the definitions of the notations in `shown`, as LaTeX

    @property
    def general(self) -> Claim:
        """The goal as the sampler takes it: with random functions for the unknowns."""
        return Claim(self.goal.relation, for_sampling(self.goal.assumptions))

    def assuming(self, more: Sequence[Term]) -> Statement:
        """The statement with more assumptions. With unknowns, only the goal gets them."""
        plain = () if self.has_unknowns else for_sampling(more)
        return replace(self, claim=self.claim.assuming(*plain), goal=self.goal.assuming(*more))


@dataclass(frozen=True, slots=True)
class Fault:
    """What a note says in place of a true statement. It has to be refuted."""

    printed: Statement
    hypotheses: tuple[str, ...]  # of `printed`, as a report shows them
    why: str
    omitted: tuple[str, ...] = ()  # the hypotheses that it leaves out, if that is all that is wrong


@dataclass(frozen=True, slots=True)
class Step:
    place: Place
    statement: Statement
    sources: tuple[Source, ...] = ()  # these go with the fault, if there is one
    reasons: tuple[Rule | Instance, ...] = ()
    uses: tuple[Key, ...] = ()
    fault: Fault | None = None
    concludes: bool = False  # it joins the first side to the last, and so rests on all the other steps
    is_quiet: bool = False  # a conclusion that nothing cites, which is reported only if it fails
    conditions: tuple[Condition, ...] = ()  # for its sides to have values


@dataclass(frozen=True, slots=True)
class Derivation:
    key: Key
    kind: str
    title: str
    place: Place
    sources: tuple[Source, ...]
    steps: tuple[Step, ...] = ()
    text: str | Slip | None = None  # what stands in place of steps where there is nothing to compute
    conditions: tuple[str, ...] = ()  # the hypotheses that it adds to its note's
    hypotheses: tuple[str, ...] = ()  # its domains and all its hypotheses, as a report shows them
    smoothness: tuple[str, ...] = ()  # those about unknown functions, which whatever leans on it inherits
    presupposed: tuple[Condition, ...] = ()  # side conditions that its statement has by its very form

    @property
    def name(self) -> str:
        return self.key[1]

    @property
    def quoted_title(self) -> str:
        return f"“{self.title.removesuffix('.')}”"

    @property
    def uses(self) -> tuple[Key, ...]:
        return tuple(dict.fromkeys(key for step in self.steps for key in step.uses))


@dataclass(frozen=True, slots=True)
class LemmaStatus:
    """How far a derivation's statement can be leant on, and what a result that does so inherits."""

    title: str
    verdict: Verdict  # proved or tested, or undecided if it is not confirmed
    facts: tuple[str, ...] = ()
    hypotheses: tuple[str, ...] = ()  # what definitions say of unknown functions
    conditions: tuple[str, ...] = ()  # those that are not shown where it is used
