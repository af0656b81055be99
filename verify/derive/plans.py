"""A derivation once its function has run: terms and nothing else, so that any process can check it."""

from __future__ import annotations

from dataclasses import dataclass

from verify.core.claims import Claim
from verify.core.results import Source
from verify.core.terms import Term
from verify.derive.calc import Slip
from verify.derive.places import Place
from verify.symbolic.justifications import Instance, Rule

Key = tuple[str, str]  # a declaration's file and name


@dataclass(frozen=True, slots=True)
class Statement:
    shown: Term  # with notations by their names
    claim: Claim  # with their meanings, and with examples for unknowns: what numbers are tried on
    goal: Claim  # with the unknowns kept: what is proved
    undeclared: tuple[str, ...] = ()  # its free symbols that are no parameters


@dataclass(frozen=True, slots=True)
class Fault:
    """What a note says in place of a true statement. It has to be refuted."""

    printed: Statement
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

    @property
    def name(self) -> str:
        return self.key[1]

    @property
    def uses(self) -> tuple[Key, ...]:
        return tuple(dict.fromkeys(key for step in self.steps for key in step.uses))
