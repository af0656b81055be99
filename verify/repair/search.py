"""Finds the smallest edits of its source that make a false relation true.

Candidates are made on the tree and screened at one remembered point, which takes microseconds. Only the few
that pass are written into the text, read again and checked at fresh points.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from operator import attrgetter

from verify.core.claims import Claim
from verify.core.edits import Edit, apply_edits
from verify.core.memo import Note
from verify.core.terms import Term, const, size, walk
from verify.elaborate.arrays.detection import has_arrays
from verify.numeric.evaluation.points import Effort
from verify.numeric.evaluation.values import NoValue, show
from verify.numeric.probe import Probe
from verify.numeric.pruning import Leverage
from verify.numeric.sampling import examine
from verify.repair.brackets import brackets
from verify.repair.fitting import blows_up, fitted_factors, fitted_numbers, known_values
from verify.repair.miscounted import conditions, factors, inner_factors, shifts, surplus
from verify.repair.misordered import orders
from verify.repair.mistyped import exponents, functions, numbers, signs, symbols
from verify.repair.mutations import Materials, Mutation
from verify.repair.plausibility import is_degenerate
from verify.repair.relations import relation_edits
from verify.repair.repetitions import repeated, spellings
from verify.repair.sites import Edits, Site, applied, find_sites

Reread = Callable[[Edits], Claim | None]
Change = tuple[Mutation, ...]

# By the least that their edits cost. Most searches end before they need the dearer kinds.
KINDS = {
    1.0: (signs, orders),
    1.3: (numbers, exponents, surplus, functions),
    1.6: (symbols, shifts, factors, inner_factors, conditions, brackets),
}

LARGEST_RELATION = 600  # nodes
MAX_SYMBOLS = 10
MAX_CHECKS = 10
SCREENINGS = 2500  # of one edit, and as many again of two
UNAIDED = 40  # screenings, after which it pays to find out which terms cannot be at fault
ANALYSIS_WEIGHT = 25  # screenings that one costs if it has to integrate, sum or take a limit afresh
LAST_SIGN = 1.41  # the rank by which the usual slips of a sign have been tried, on both sides
FITTED_FROM = 1.9  # solving takes several evaluations a site, so it waits until cheaper guesses have failed
LONGEST_HINT = 40

_ANALYSIS = frozenset({"integral", "integral_over", "limit", "sum", "prod", "max_over", "min_over"})


@dataclass(frozen=True, slots=True)
class Repair:
    edits: Edits
    claim: Claim  # as read from the edited text
    cost: float  # about 1 for a sign, 2 for a symbol, and the sum for two edits
    hint: str
    kind: str  # sign, number, exponent, factor, symbol, index, bound, bracket…; two are joined by "+"


def find_repairs(
    claim: Claim,
    source: str,
    reread: Reread,
    seed: int,
    sides: Collection[int] = (0, 1),
    most_edits: int = 2,
    most: int = 3,
    max_cost: float = math.inf,
    effort: int = 60_000,
    effort_past_signs: int = 60_000,
) -> list[Repair]:
    """Up to `most` repairs of different effect, smallest first; no single edit costs over `max_cost`.

    The claim's spans are offsets into `source`, and `reread` gives the claim that edits of it would make.
    Only `sides` are edited. `effort` bounds the steps of evaluation that screening may take, and
    `effort_past_signs` those that are left once the signs have been tried.
    """
    if size(claim.relation) > LARGEST_RELATION:
        return []
    search = _Search(claim, source, reread, seed, sides, effort)
    repairs: list[Repair] = []
    # Most searches screen out every edit, and until one passes they depend on these values alone.
    bounds = most_edits, max_cost, effort, effort_past_signs
    in_vain = Note(lambda: (claim, _spelling(claim, source), seed, *sides, *bounds))
    if not in_vain.recall():
        repairs += islice(search.verified(search.single_edits(max_cost, effort_past_signs)), most)
        if not repairs and most_edits > 1:
            repairs += islice(search.verified(search.double_edits()), 1)
        if not search.has_candidate:
            in_vain.make()
    search.probe.close()
    repairs += search.reversed_relation()
    return sorted(repairs, key=attrgetter("cost"))[:most]


def _spelling(claim: Claim, source: str) -> object:
    """The text of a claim, and where in it each subterm stands."""
    parts = walk(claim.relation)
    start = min([part.start for part in parts if part.start >= 0], default=0)
    spans = [(part.start - start, part.end - start) if part.start >= 0 else None for part in parts]
    return source[start : max(start, *[part.end for part in parts])], spans


class _Search:
    def __init__(
        self,
        claim: Claim,
        source: str,
        reread: Reread,
        seed: int,
        sides: Collection[int],
        effort: int,
    ) -> None:
        self.claim, self.source, self.reread, self.seed = claim, source, reread, seed
        self.probe = Probe(claim, seed, Effort(effort))
        self.leverage = Leverage(self.probe, claim.relation)
        roots = frozenset(part for part in walk(claim.relation) if part.name == "sqrt")
        self.materials = Materials(source, claim.relation, _symbols(claim.relation), has_arrays(claim), roots)
        self.sites = [site for site in find_sites(claim.relation, sides) if site.written]
        self.checks, self.has_candidate = 0, False
        self.has_limits = any(side.op == "limit" for side in claim.relation.args)

    def guesses(self, sites: Sequence[Site], max_cost: float, together: bool = False) -> Iterator[Mutation]:
        """Best first. `together`: with the same edit in several places too."""
        waiting: list[Mutation] = []
        for least, following in pairwise([*KINDS, math.inf]):
            kinds = KINDS[least] if least <= max_cost else ()
            made = [found for site in sites for kind in kinds for found in kind(site, self.materials)]
            made += list(repeated(made, self.claim.relation)) if together else []
            waiting = sorted([*waiting, *[guess for guess in made if guess.cost <= max_cost]], key=_rank)
            ready = bisect_left(waiting, following, key=_rank)
            yield from waiting[:ready]
            del waiting[:ready]

    def single_edits(self, max_cost: float, effort_past_signs: int) -> Iterator[Change]:
        relation, later, effort = self.claim.relation, [], self.probe.effort
        for guess in self.guesses(self.sites, max_cost, together=True):
            if _rank(guess) > LAST_SIGN:
                effort.steps = min(effort.steps, effort_past_signs)
            if guess.cost < FITTED_FROM:
                yield (guess,)
            else:
                later.append(guess)
        if max_cost < FITTED_FROM:
            return
        if relation.op in ("eq", "approx"):
            known = known_values(relation, self.probe, self.materials.symbols)
            for site in (site for site in self.sites if _weight(site) == 1):
                later += fitted_numbers(relation, self.probe, site, self.source)
                later += fitted_factors(relation, self.probe, site, self.source, known)
        yield from ((guess,) for guess in sorted(later, key=_rank) if guess.cost <= max_cost)

    def double_edits(self) -> Iterator[Change]:
        """A bracket or a sign, and then any of the likelier edits."""
        firsts = list(self.guesses(self.sites, 1.6))
        for kind, max_cost in (("bracket", 1.74), ("sign", 1.44)):
            for first in (guess for guess in firsts if guess.kind == kind):
                relation = applied(self.claim.relation, first.site, first.new)
                sites = [site for site in find_sites(relation, (first.site.side,)) if site.written]
                yield from ((first, second) for second in self.guesses(sites, max_cost))

    def verified(self, changes: Iterable[Change]) -> Iterator[Repair]:
        budget, found = SCREENINGS, set[object]()
        for change in changes:
            if budget < SCREENINGS - UNAIDED and len(change) == 1 and self.is_hopeless(change[0]):
                continue
            budget -= max(_weight(mutation.site) for mutation in change)
            if budget < 0 or self.probe.effort.steps <= 0 or self.checks >= MAX_CHECKS:
                return
            relation = self.claim.relation
            for mutation in change:
                relation = applied(relation, mutation.site, mutation.new)
            if self.has_limits and blows_up(relation, self.probe):
                continue
            if not self.probe.holds(relation) or is_degenerate(relation, self.claim.relation, change[0].kind):
                continue
            effect = self.effect(relation)
            # Edits of one product that have one effect are one repair; in different terms they compete.
            identity = (effect, _summand(change[0].site).term.start)
            if identity in found or self.vanishes(relation, effect):
                continue
            self.has_candidate = True
            if repair := self.written(change, relation):
                found.add(identity)
                yield repair

    def is_hopeless(self, mutation: Mutation) -> bool:
        if len(mutation.site.paths) > 1:
            return False
        side, *path = mutation.site.paths[0]
        summand = self.claim.relation.args[side]
        for position in path:
            if summand.op not in ("add", "neg"):
                break
            summand = summand.args[position]
        return not self.leverage.may_close(summand, mutation.new)

    def effect(self, relation: Term) -> tuple[str, ...]:
        try:
            return tuple(show(self.probe.value(side), 12) for side in relation.args[:2])
        except NoValue:
            return tuple(map(repr, relation.args[:2]))

    def vanishes(self, relation: Term, effect: tuple[str, ...]) -> bool:
        """Making both sides 0 mends nothing, unless one of them was 0 all along."""
        return relation.op == "eq" and effect == ("0", "0") and "0" not in self.effect(self.claim.relation)

    def written(self, change: Change, relation: Term) -> Repair | None:
        for edits in spellings(change):
            claim = self.reread(edits)
            if claim is None or not (claim.relation == relation or self.probe.holds(claim.relation)):
                continue
            self.checks += 1
            if not examine(claim, self.seed + 1).holds:
                return None
            cost, kind = sum(m.cost for m in change), "+".join(m.kind for m in change)
            return Repair(edits, claim, cost, hint(self.source, edits, change), kind)
        return None

    def reversed_relation(self) -> Iterator[Repair]:
        for edits, cost in relation_edits(self.claim.relation, self.source):
            claim = self.reread(edits)
            if claim and examine(claim, self.seed + 1).holds:
                yield Repair(edits, claim, cost, f"did you mean `{edits[0].text.strip()}`?", "relation")
                return


def _symbols(relation: Term) -> tuple[Term, ...]:
    """What may have been mistyped or left out: the relation's own letters, and π."""
    own = [
        term
        for term in walk(relation)
        if (term.op == "sym" and term.name in relation.free)
        or (term.op == "const" and term.name != "inf")
        or (term.op == "index" and term.free <= relation.free)
    ]
    heads = {term.args[0] for term in walk(relation) if term.op in ("index", "call", "prime", "prob")}
    found = [term for term in dict.fromkeys(own) if term not in heads][:MAX_SYMBOLS]
    return tuple(dict.fromkeys([*found, const("pi")]))


def _rank(mutation: Mutation) -> float:
    """The right side is the newer one, so it is a little likelier to be wrong."""
    return mutation.cost + (0.2 if mutation.site.side == 0 else 0)


def _summand(site: Site) -> Site:
    while site.parent and site.parent.term.op != "add":
        site = site.parent
    return site


def _weight(site: Site | None) -> int:
    while site := site and site.parent:
        if site.term.op in _ANALYSIS and (
            site.term.op not in ("sum", "prod") or const("inf") in site.term.args
        ):
            return ANALYSIS_WEIGHT
    return 1


def hint(source: str, edits: Sequence[Edit], change: Change) -> str:
    first = edits[0]
    old, new = source[first.start : first.end].strip(), first.text.strip()
    if all((source[e.start : e.end].strip(), e.text.strip()) == (old, new) for e in edits):
        places = f" in {len(edits)} places" if len(edits) > 1 else ""
        if old:
            return f"did you mean `{new}`{places}?" if new else f"remove `{old}`{places}?"
        if places and change[0].kind == "exponent":
            return f"insert `{new}`{places}?"
    site = change[0].site
    while (
        site.parent
        and site.parent.written
        and not site.term.start <= first.start <= edits[-1].end <= site.term.end
    ):
        site = site.parent
    start = min(first.start, site.term.start) if site.written else first.start
    end = max(edits[-1].end, site.term.end)
    text = " ".join(apply_edits(source, edits, start, end).split())
    if len(text) <= LONGEST_HINT or len(change) > 1:
        return f"did you mean `{text}`?"
    if change[0].kind == "bracket":
        return "is a bracket misplaced or missing?"
    if any(edit.start < edit.end for edit in edits):
        return f"did you mean `{text}`?"
    return f"insert `{'…'.join(e.text.strip() for e in edits)}`?"
