"""Claims about a few events, whose probabilities are given or tied by equations.

The probabilities of the events and of their intersections become plain unknowns, which the givens are solved
for. Every other probability follows by inclusion and exclusion, and no region of the diagram is negative.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from verify.core.claims import Claim
from verify.core.terms import (
    ONE,
    PROBABILITY_OPERATORS,
    ZERO,
    Term,
    add,
    conjuncts,
    free_in,
    mul,
    neg,
    node,
    num,
    operators,
    rewrite,
    sym,
)
from verify.elaborate.defaults import is_event
from verify.elaborate.probability.definitions import measure_name, split
from verify.elaborate.probability.roles import SET_OPERATIONS, WHOLE_SPACE, complement_of
from verify.latex.printer import to_latex
from verify.numeric.evaluation.points import Models
from verify.numeric.evaluation.values import Unsupported

MAX_EVENTS = 4

Region = frozenset[Term]  # the events that happen there, and no others
_NOTHING = node("finite_set")


def models(claim: Claim) -> Models | None:
    facts = conjuncts(claim.assumptions)
    chances = [part for part in claim.parts if part.op in PROBABILITY_OPERATORS]
    heads = {
        measure_name(part.args[0]) if part.op == "prob" and not part.args[0].args else "" for part in chances
    }
    if heads != {"p"} or not any(fact.op == "eq" and "prob" in operators(fact) for fact in facts):
        return None
    try:
        diagram = _Diagram([part.args[1] for part in chances], facts)
        if claim.relation.op not in ("eq", "approx") and not _has_plain_corners(claim, len(diagram.events)):
            return None
        said = [each for fact in facts for each in diagram.restated(fact)]
        plain = Claim(diagram.translate(claim.relation), (*said, *diagram.bounds()))
    except Unsupported:
        return None
    return Models(plain, {}, frozenset(), lambda _: None, translate=diagram.translate)


def _has_plain_corners(claim: Claim, events: int) -> bool:
    """Whether it is linear in two events. Otherwise samples may miss where an inequality fails."""
    nonlinear = ("mul", "div", "pow", "fn")
    is_curved = any(part.op in nonlinear and "prob" in operators(part) for part in claim.parts)
    return events <= 2 and not is_curved and all(part.op != "given" for part in claim.parts)


def _events(term: Term) -> Iterator[Term]:
    if (other := complement_of(term)) is not None:
        yield from _events(other)
    elif term.op in SET_OPERATIONS or term.op in ("given", "tuple"):
        for arg in term.args:
            yield from _events(arg)
    elif term != _NOTHING and term.name not in WHOLE_SPACE:
        is_single = term.op == "sym" or (term.op == "index" and all(at.op == "num" for at in term.args[1:]))
        if not (is_single and is_event(term)):
            raise Unsupported("it is no plain event")
        yield term


def _exclusive(fact: Term) -> list[Region]:
    """The sets of events that it says cannot happen together."""
    if fact.op == "property" and fact.name == "disjoint":
        return [frozenset(pair) for pair in combinations(fact.args, 2)]
    is_empty = fact.op == "eq" and fact.args[0].op == "intersection" and fact.args[1] == _NOTHING
    return [frozenset(fact.args[0].args)] if is_empty else []


class _Diagram:
    def __init__(self, operands: list[Term], facts: list[Term]) -> None:
        self.events = list(dict.fromkeys(event for operand in operands for event in _events(operand)))
        if not 0 < len(self.events) <= MAX_EVENTS:
            raise Unsupported("there are too many events to go through")
        self.names = free_in(self.events)
        apart = [group for fact in facts for group in _exclusive(fact)]
        every = (group for size in range(len(self.events) + 1) for group in combinations(self.events, size))
        self.regions = [frozenset(group) for group in every if not any(each <= {*group} for each in apart)]

    def translate(self, term: Term) -> Term:
        plain = rewrite(term, lambda part: self._conditional(part.args[1]) if part.op == "prob" else part)
        if not self.names.isdisjoint(plain.free):
            raise Unsupported("an event stands outside a probability")
        return plain

    def restated(self, fact: Term) -> Iterator[Term]:
        groups = _exclusive(fact) or [frozenset(fact.args)]
        is_about_events = all(group and group <= {*self.events} for group in groups)
        if is_about_events and fact.op == "property" and fact.name == "independent":
            for group in (region for region in self.regions if len(region) > 1 and region <= groups[0]):
                singles = [self._all_of(frozenset([event])) for event in self.events if event in group]
                yield node("eq", self._all_of(group), mul(*singles))
            if groups[0] not in self.regions:
                raise Unsupported("events are both independent and exclusive")
        elif fact.op == "property" and not fact.args:
            raise Unsupported("it is not said which events are meant")
        elif not (is_about_events and (_exclusive(fact) or fact.name == "event")):
            yield self.translate(fact)

    def bounds(self) -> Iterator[Term]:
        for region in self.regions:
            if region:
                yield node("ge", self._all_of(region), ZERO)
                yield node("le", self._all_of(region), ONE)
            yield node("ge", self._chance([region]), ZERO)

    def _conditional(self, operand: Term) -> Term:
        event, conditions = split(operand)
        given = [region for region in self.regions if all(self._happens(each, region) for each in conditions)]
        both = self._chance([region for region in given if self._happens(event, region)])
        return node("div", both, self._chance(given)) if conditions else both

    def _happens(self, event: Term, region: Region) -> bool:
        if (other := complement_of(event)) is not None:
            return not self._happens(other, region)
        if event in self.events or event == _NOTHING or event.name in WHOLE_SPACE:
            return event in region or event.name in WHOLE_SPACE
        if event.op not in SET_OPERATIONS and event.op != "tuple":
            raise Unsupported("it is no plain event")
        first, *rest = (self._happens(arg, region) for arg in event.args)
        if event.op == "setminus":
            return first and not any(rest)
        return first or any(rest) if event.op in ("or", "union") else first and all(rest)

    def _chance(self, regions: list[Region]) -> Term:
        weights: Counter[Region] = Counter()
        for region in regions:
            for larger in (each for each in self.regions if region <= each):
                weights[larger] += (-1) ** len(larger - region)
        terms = [_times(weights[each], self._all_of(each)) for each in self.regions if weights[each]]
        return add(*terms) if terms else ZERO

    def _all_of(self, group: Region) -> Term:
        names = r" \cap ".join(to_latex(event) for event in self.events if event in group)
        return sym(f"P({names})") if group else ONE


def _times(count: int, term: Term) -> Term:
    multiple = term if abs(count) == 1 else mul(num(abs(count)), term)
    return neg(multiple) if count < 0 else multiple
