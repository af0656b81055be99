"""Picks from what a page has said the statements that bear on one step."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from verify.core.terms import ZERO, Term, free_in, node, walk
from verify.elaborate.arrays.atoms import is_capital
from verify.elaborate.defaults import symbolic_factors
from verify.elaborate.probability.definitions import MOMENTS, items, root, split
from verify.elaborate.probability.roles import PROPERTIES, is_conditional
from verify.elaborate.surroundings import Surroundings
from verify.numeric.probability.laws import law_of

RELATING = PROPERTIES - {"random", "constant", "event"}
DEEPEST_DEFINITION = 2


def subject(sim: Term) -> Term:
    """The symbol that a statement with `~` is about."""
    return root(split(sim.args[0])[0])


def is_law(fact: Term) -> bool:
    return fact.op == "sim" and subject(fact).op == "sym" and law_of(fact.args[1]) is not None


def kinds(stated: Sequence[Term]) -> list[Term]:
    """Which symbols are random and which constant, and which of the random ones are positive."""
    declared = [fact for fact in stated if fact.op == "property" and fact.name in PROPERTIES - RELATING]
    sims = [fact for fact in stated if fact.op == "sim" and subject(fact).op == "sym"]
    random = free_in(fact for fact in declared if fact.name == "random")
    declared += [f for f in stated if f.op in ("gt", "ge") and f.args[0].name in random and f.args[1] == ZERO]
    return declared + [Term("property", items(split(fact.args[0])[0]), "random") for fact in sims]


def relations(stated: Sequence[Term]) -> list[Term]:
    """Independence and the like, but for what is conditional."""
    return [f for f in stated if f.op == "property" and f.name in RELATING and not is_conditional(f)]


def conditional(relation: Term, stated: Sequence[Term]) -> Iterator[Term]:
    """The statements of conditional independence, latest first.

    A Markov chain that the page does not name is the one family whose probabilities a step has.
    """
    entries = [e for prob in parts_of([relation], "prob") for e in items(prob.args[1]) if e.op == "index"]
    entries += [e.args[0] for e in parts_of(parts_of([relation], "prob"), "eq") if e.args[0].op == "index"]
    for fact in filter(is_conditional, reversed(stated)):
        if fact.args:
            yield fact
        elif len(set(map(root, entries))) == 1:
            yield fact.with_args((entries[0],))


def laws(term: Term, stated: Sequence[Term]) -> list[tuple[Term, ...]]:
    """The laws of a term's variables, in two orders: of several, a page may mean its first or its last."""
    names = {name for free in term.free for name in (free, free.upper())}
    between_measures = any(part.op == "kl" for part in walk(term))
    found = tuple(
        [f for f in dict.fromkeys(stated) if is_law(f) and (between_measures or subject(f).name in names)]
    )
    return list(dict.fromkeys([found, found[::-1]])) if found else []


def one_each(laws: Sequence[Term]) -> list[Term]:
    return list({subject(law): law for law in reversed(laws)}.values())


def definitions(relation: Term, stated: Sequence[Term]) -> list[Term]:
    """The latest equations that make the variables under an expectation out of ones with a law."""
    equations = {f.args[0].name: f for f in stated if f.op == "eq" and f.args[0].op == "sym"}
    lawful = {subject(fact).name for fact in stated if is_law(fact)}

    def leading_to_a_law(name: str, path: tuple[str, ...]) -> list[Term]:
        if name in lawful or name in path or name not in equations or len(path) > DEEPEST_DEFINITION:
            return []
        sources = sorted(equations[name].args[1].free)
        below = [equation for source in sources for equation in leading_to_a_law(source, (*path, name))]
        return [equations[name], *below] if below or not lawful.isdisjoint(sources) else []

    averaged = free_in(part for part in walk(relation) if part.op in MOMENTS)
    return [equation for name in sorted(averaged) for equation in leading_to_a_law(name, ())]


def case(relation: Term, stated: Sequence[Term]) -> list[Term]:
    """The latest bounds on the point of a density or the threshold of an event, as in "if a ≤ x ≤ b"."""
    places = [part.args[1].free for part in walk(relation) if part.op in ("prob", "density")]
    points = frozenset().union(*places) - {subject(fact).name for fact in stated if fact.op == "sim"}
    bounds = [f for f in stated if f.op in ("lt", "le", "gt", "ge") and any(s.name in points for s in f.args)]
    return bounds[-2:] if bounds[1:] and bounds[-2].args[1] == bounds[-1].args[0] else bounds[-1:]


def interior(relation: Term) -> list[Term]:
    """Counts at which a density is taken are kept off 0 and n, where typos in an exponent do not show."""
    found = []
    for distribution, at in (density.args for density in parts_of([relation], "density")):
        law = law_of(distribution)
        if (
            law
            and law.family.discrete
            and not law.family.multivariate
            and at.op == "sym"
            and at.name in relation.free
        ):
            low, high = law.support
            found += [node("gt", at, low), *[node("lt", at, high)] * law.finite] if high.op != "num" else []
    return list(dict.fromkeys(found))


def relevant(term: Term, facts: Sequence[Term]) -> list[Term]:
    """The facts about a term's symbols, and about those that they lead to. A declaration keeps only those."""
    names = {name for part in walk(term) if part.op == "sym" for name in (part.name, part.name.upper())}
    for fact in facts:
        if fact.op in ("eq", "sim") and subject(fact).name in names:
            names |= fact.free
    kept = []
    for fact in facts:
        if is_conditional(fact):
            kept += [fact] if fact.args[0].free & names else []
        elif fact.op == "property" and fact.args:
            subjects = tuple([s for s in fact.args if s.op == "dots" or root(split(s)[0]).name in names])
            several = len(subjects) > 1 or any(s.op == "index" for s in subjects)
            if any(s.op != "dots" for s in subjects) and (several or fact.name not in RELATING):
                kept.append(fact.with_args(subjects))
        elif fact.op == "property" or not (subject(fact) if fact.op == "sim" else fact).free.isdisjoint(
            names
        ):
            kept.append(fact)
    return kept


def ranges(relation: Term, surroundings: Surroundings) -> list[Term]:
    """What the page's distributions say of their parameters, in steps that no longer name them."""
    sims = tuple([fact for fact in surroundings.stated if fact.op == "sim"])
    conditions = dict.fromkeys(_ranges(sims) + _ranges(surroundings.terms))
    own = set(walk(relation)) if conditions else set()
    return [c for c in conditions if c.free and all(side in own or not side.free for side in c.args)]


@lru_cache(maxsize=32)
def _ranges(terms: tuple[Term, ...]) -> list[Term]:
    found = []
    for law in filter(None, map(law_of, parts_of(terms, "distribution"))):
        for factor in (factor for spread in law.spreads(ZERO) for factor in symbolic_factors(spread)):
            is_matrix = is_capital(factor)
            found.append(
                Term("property", (factor,), "positive_definite") if is_matrix else node("gt", factor, ZERO)
            )
        # Whole numbers are left out: they make too many steps hold trivially.
        bounds = [condition for condition in law.domain(ZERO) if condition.op in ("lt", "gt")]
        found += [bound for bound in bounds if all(root(side).op in ("sym", "num") for side in bound.args)]
    return found


def parts_of(terms: Iterable[Term], op: str) -> list[Term]:
    return [part for term in terms for part in walk(term) if part.op == op]
