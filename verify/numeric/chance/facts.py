"""What the assumptions of one claim require of its random variables, arranged for look-up."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations

from verify.core.claims import Claim
from verify.core.terms import CHANCE, INFINITY, OPERATORS_IN_A_VARIABLE, RELATIONS, Term, sym, walk
from verify.numeric.chance.definitions import INDEXED, items, measure_name, root, split
from verify.numeric.chance.laws import Law, law_of
from verify.numeric.chance.roles import PROPERTIES, Roles, properties, stated_moment


@dataclass(frozen=True, slots=True)
class Statement:
    """Of a variable, or of the entries of a family that fit `subject`."""

    subject: Term
    value: Term


@dataclass(frozen=True, slots=True)
class Facts:
    roles: Roles
    laws: tuple[Statement, ...]
    means: tuple[Statement, ...]
    variances: tuple[Statement, ...]
    ranges: tuple[Statement, ...]  # propositions that every value satisfies
    mentioned: tuple[Statement, ...]  # values that events compare a variable with
    groups: tuple[Term, ...]  # properties that hold between variables, such as independence
    separator: str | None  # the variable given which others are independent
    families: frozenset[str]
    lengths: dict[str, Term]  # the last index of each family, where a sum or product shows it
    supports: dict[str, Law]  # for symbols at which a named density is taken
    spelt: dict[str, Term]  # the first probability under each measure: it says what a bare q is a law of
    base: Term | None  # of the logarithms in entropies
    unmet: str | None  # why no model can be built

    def variable(self, name: str) -> str:
        return self.roles.values_of.get(name, name)


def gather(claim: Claim, roles: Roles) -> Facts:
    parts = [part for term in (claim.relation, *claim.assumptions) for part in walk(term)]
    sims = [fact for fact in claim.assumptions if fact.op == "sim"]
    moments = [stated for fact in claim.assumptions if (stated := stated_moment(fact))]
    groups = properties(claim, "independent", "iid", "uncorrelated", "disjoint", "partition")
    groups += [Term("property", items(fact.args[0]), "iid") for fact in sims if fact.name == "iid"]
    groups += [Term("property", m.args, "uncorrelated") for m, _ in moments if _is_between_two(m)]
    groups = [_without_dots(group) for group in groups]
    separators = {c for group in groups for subject in group.args for c in split(subject)[1]}
    ranges = [fact for fact in claim.assumptions if _is_range(fact, roles)]
    laws = [Statement(split(fact.args[0])[0], fact.args[1]) for fact in sims if fact.args[1].op != "prob"]
    unmet = None
    if len(separators) > 1 or any(c.op != "sym" for c in separators):
        unmet = "independence is modelled given one variable only"
    elif any(fact.op == "eq" or len(fact.free & roles.varying) > 1 for fact in ranges):
        unmet = "a condition that ties random variables together is not modelled"
    elif any(root(law.subject).name not in roles.random for law in laws):
        unmet = "the distribution of an expression is not modelled"
    elif not laws and any(_moves_an_event(part) for part in parts):
        unmet = "a probability has a derivative only under a named distribution"
    bases = {part.args[1:] for part in parts if part.op == "fn" and part.name == "log"}
    return Facts(
        roles,
        tuple(laws),
        tuple([Statement(m.args[0], value) for m, value in moments if m.op == "expect"]),
        tuple([Statement(m.args[0], v) for m, v in moments if m.op != "expect" and not _is_between_two(m)]),
        tuple([Statement(_subject(fact, roles), fact) for fact in ranges]),
        tuple(dict.fromkeys(_mentioned(parts, roles))),
        tuple(groups),
        next((c.name for c in separators), None),
        frozenset([root(part).name for part in parts if part.op in INDEXED]),
        {
            root(entry).name: part.args[3]
            for part in parts
            if part.op in ("sum", "prod")
            for entry in walk(part.args[1])
            if entry.op in INDEXED and part.args[0] in entry.args[1:]
        },
        {
            part.args[1].name: law
            for part in parts
            if part.op == "density" and part.args[1].op == "sym" and (law := law_of(part.args[0]))
        },
        {measure_name(part.args[0]): part for part in reversed(parts) if part.op == "prob"},
        next((base[0] for base in bases if base and len(bases) == 1), None),
        unmet,
    )


def is_met(fact: Term, roles: Roles) -> bool:
    """Whether the model satisfies an assumption by construction."""
    defines = fact.op == "eq" and roles.definitions.get(fact.args[0].name) == fact.args[1]
    declares = fact.op == "sim" or (fact.op == "property" and fact.name in PROPERTIES)
    return defines or declares or stated_moment(fact) is not None


def _without_dots(group: Term) -> Term:
    """X_1, …, X_n is the whole family."""
    if all(subject.op != "dots" for subject in group.args):
        return group
    families = [root(subject) for subject in group.args if subject.op in INDEXED]
    return group.with_args(tuple([Term("index", (family, sym("#i"))) for family in dict.fromkeys(families)]))


def _moves_an_event(term: Term) -> bool:
    if term.op not in OPERATORS_IN_A_VARIABLE:
        return False
    events = [split(part.args[1])[0] for part in walk(term.args[1]) if part.op == "prob"]
    return any(term.args[0].free & event.free for event in events)


def _is_between_two(moment: Term) -> bool:
    return len(moment.args) == 2


def _is_range(fact: Term, roles: Roles) -> bool:
    """A condition on the values of random variables, not on their shape or their distribution."""
    ignored = any(part.op in CHANCE or part.op == "space" for part in walk(fact))
    return not ignored and not is_met(fact, roles) and not fact.free.isdisjoint(roles.random)


def _subject(fact: Term, roles: Roles) -> Term:
    return next(part for part in walk(fact) if root(part).op == "sym" and root(part).name in roles.random)


def _mentioned(parts: list[Term], roles: Roles) -> Iterator[Statement]:
    for part in parts:
        for subject, other in permutations(part.args, 2) if part.op in RELATIONS or part.op == "in" else ():
            values = other.args if other.op in ("finite_set", "interval") else (other,)
            plain = [v for v in values if v.free.isdisjoint(roles.varying) and v.op not in ("set", "space")]
            if root(subject).name in roles.random:
                yield from (Statement(subject, value) for value in plain if INFINITY not in walk(value))
