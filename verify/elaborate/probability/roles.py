"""Which symbols of a claim are random, and what its assumptions say about them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from verify.core.claims import Claim
from verify.core.terms import BINDERS, PROBABILITY_OPERATORS, RELATIONS, ZERO, Term, free_in, node, sym, walk
from verify.elaborate.probability.definitions import (
    INDEXED,
    INFORMATION,
    MOMENTS,
    is_measure,
    items,
    letter,
    listed,
    root,
    split,
    subscripts,
)
from verify.letters import NOISE, RANDOM_IF_AVERAGED, name_of

PROPERTIES = frozenset(
    {"random", "constant", "independent", "iid", "uncorrelated", "markov", "event", "disjoint", "partition"}
)
SET_OPERATIONS = frozenset({"and", "or", "not", "union", "intersection", "setminus"})
ANY_VARIABLE = sym(r"\omega")  # what the P of H(P) is a distribution of, where nothing says
WHOLE_SPACE = frozenset({r"\Omega", r"\mathcal{S}"})


@dataclass(frozen=True)
class Roles:
    random: frozenset[str]
    values_of: dict[str, str]  # symbols that stand for a value of a random variable, as x does in P(X = x)
    definitions: dict[str, Term]  # of symbols, in terms of random ones
    guessed: frozenset[str]  # those of the random symbols that only their letters or places show to be so

    @cached_property
    def varying(self) -> frozenset[str]:
        return self.random.union(self.values_of, self.definitions)


@lru_cache(maxsize=256)
def roles(claim: Claim) -> Roles:
    """Declarations come first. Beyond them, a symbol is random where the notation treats it so."""
    whole = Term("and", (claim.relation, *claim.assumptions))
    constant = _names(subject for fact in properties(claim, "constant") for subject in fact.args)
    equations = {
        a.args[0].name: a.args[1]
        for a in claim.assumptions
        if a.op == "eq" and a.args[0].op == "sym" and a.args[0].name not in a.args[1].free
    }
    random = _names(variable for part in walk(whole) for variable in _variables(part, claim)) - constant
    random |= _may_tie(claim) - constant
    bodies = [body for part in walk(whole) for body in _bodies(part)]
    outside = constant | _outside(claim.relation)
    random |= {name for part in walk(whole) for name in _averaged_conditions(part)} - outside
    random |= {name for part in walk(whole) for name in _centred(part)} - constant
    random |= _given_one_value(claim.relation) - constant
    shown = frozenset(random)
    random |= _guessed(bodies, equations, outside, random, whole) - constant
    random |= {
        name
        for body in bodies
        for name in _outside(body) - outside
        if name.upper() in random - body.free and any(part.op in MOMENTS for part in walk(whole))
    }
    definitions: dict[str, Term] = {}
    for _ in equations:
        definitions |= {
            name: value
            for name, value in equations.items()
            if not _outside(value).isdisjoint(random.union(definitions)) and _is_well_founded(name, equations)
        }
    values_of = _values_of(random, claim)
    variables = frozenset(random.difference(values_of, definitions))
    return Roles(variables, values_of, definitions, variables - shown)


def taken_as_constant(claim: Claim) -> tuple[Term, ...]:
    """The conditions "c is constant", for the letters that only convention makes constants."""
    facts = claim.assumptions
    stated = [subject for fact in properties(claim, "constant") for subject in fact.args]
    stated += [fact.args[fact.op == "sim"] for fact in facts if fact.op in ("in", "sim")]
    stated += [value for _, value in filter(None, map(stated_moment, facts))]
    names = _conditions(claim.relation) if properties(claim, "independent", "iid") else set()
    for moment in (part for part in walk(claim.relation) if part.op in MOMENTS):
        names |= {name for body in _bodies(moment) for name in _outside(body)} - _names(_given(moment))
    names = names.difference(roles(claim).varying, _counters(claim.relation), *[term.free for term in stated])
    return tuple(Term("property", (sym(name),), "constant") for name in sorted(names & claim.relation.free))


def _may_tie(claim: Claim) -> set[str]:
    """The conditions that may be random: those in the same alphabet as some independent variables.

    Independent A and B need not be independent given C, but they are given a parameter θ.
    """
    members = [m for fact in properties(claim, "independent", "iid") for m in items(listed(fact.args))]
    return {
        name
        for alphabet in ("[A-Z]", "[a-z]")
        if any(member.op == "sym" and re.fullmatch(alphabet, letter(member)) for member in members)
        for name in _conditions(claim.relation)
        if re.fullmatch(alphabet, letter(sym(name)))
    }


def _averaged_conditions(moment: Term) -> set[str]:
    """The conditions that an outer mean averages over, as the N of `E[E[X | N]]`. They are random."""
    if moment.op not in MOMENTS:
        return set()
    inner = [part for body in _bodies(moment) for part in walk(body) if part.op in MOMENTS]
    return _names(c for part in inner for c in _given(part)) - _names(_given(moment))


def _given_one_value(relation: Term) -> set[str]:
    """The V and W of `E[Z | V = w]` and `E[Z | W = w]`. As mere parameters they would not be told apart."""
    conditions = [c for part in walk(relation) if part.op == "given" for c in split(part)[1] if c.op == "eq"]
    subjects: dict[Term, set[str]] = {}
    for condition in conditions:
        subjects.setdefault(condition.args[1], set()).add(root(condition.args[0]).name)
    return {name for names in subjects.values() if len(names) > 1 for name in names if name}


def _centred(term: Term) -> set[str]:
    """The letters from which their own mean is taken, as in `t - E[t | x]`. They are random."""
    summands = [part.args[0] if part.op == "neg" else part for part in term.args if term.op == "add"]
    return _names({split(part.args[0])[0] for part in summands if part.op == "expect"}.intersection(summands))


def _given(moment: Term) -> list[Term]:
    return [condition for operand in moment.args for condition in split(operand)[1]]


def _conditions(term: Term) -> set[str]:
    """The symbols that stand after a bar."""
    return _names(event for part in walk(term) if part.op == "given" for event in events(part.args[1]))


def _values_of(random: set[str], claim: Claim) -> dict[str, str]:
    """x and x' are values of X, and so is the k of P(X = k) unless something else decides it.

    The opposite of an event is its other value.
    """
    whole = Term("and", (claim.relation, *claim.assumptions))
    values_of = {name: name.upper() for name in sorted(random) if name.islower() and name.upper() in random}
    together = [part.args[1].free for part in walk(whole) if part.op == "prob"]
    for name in sorted(random):
        # The s' of p(s' | s) is a variable of its own.
        plain = name.rstrip("'")
        if plain != name and plain in random and not any({name, plain} <= names for names in together):
            values_of[name] = values_of.get(plain, plain)
    for bar in (part for part in walk(whole) if part.op == "given"):
        for condition in items(bar.args[1]):
            opposite = complement_of(condition) if root(condition).op == "sym" else None
            if opposite and root(opposite).name in random and _stands_as_event(opposite, whole):
                values_of[root(condition).name] = root(opposite).name
    pinned = free_in(a for a in claim.assumptions if a.op not in ("property", "sim"))
    for event in (part for prob in walk(whole) if prob.op in PROBABILITY_OPERATORS for part in walk(prob)):
        if event.op == "eq" and event.args[1].op == "sym" and root(event.args[0]).name in random:
            value = event.args[1].name
            if value not in random and value not in pinned and value not in _counters(whole):
                values_of.setdefault(value, root(event.args[0]).name)
    return values_of


def _stands_as_event(symbol: Term, whole: Term) -> bool:
    """Whether the symbol is a whole event under some P, so that a bar on it is no sample mean."""
    return any(part.op == "prob" and symbol in events(part.args[1]) for part in walk(whole))


def properties(claim: Claim, *names: str) -> list[Term]:
    return [fact for fact in claim.assumptions if fact.op == "property" and fact.name in names]


def is_conditional(fact: Term) -> bool:
    """Whether it states independence given something, as a Markov chain does."""
    return fact.op == "property" and (fact.name == "markov" or any(s.op == "given" for s in fact.args))


def stated_moment(fact: Term) -> tuple[Term, Term] | None:
    """(moment, value), if a fact gives a mean or a variance, or says that a covariance is 0."""
    if fact.op == "eq":
        for moment, value in (fact.args, fact.args[::-1]):
            match moment, value:
                case Term("expect", (Term("mul", (Term("sym"), Term("sym")) as pair),)), Term("mul", means):
                    if len(set(pair)) == len(means) and set(means) == {node("expect", part) for part in pair}:
                        return Term("cov", pair), ZERO
            plain = moment.op in MOMENTS and all(root(arg).op == "sym" for arg in moment.args)
            if plain and not any(part.op in PROBABILITY_OPERATORS for part in walk(value)):
                vanishes = moment.op in ("cov", "corr") and value == ZERO
                if vanishes or (len(moment.args) == 1 and moment.op != "corr"):
                    return moment, value
    return None


def events(term: Term) -> Iterator[Term]:
    """The simplest parts of what a probability is taken of."""
    for item in items(term):
        if item.op in SET_OPERATIONS:
            for part in item.args:
                yield from events(part)
        elif (opposite := complement_of(item)) is not None:
            yield from events(opposite)
        elif item.name not in WHOLE_SPACE:
            yield item


def named_variables(head: Term) -> tuple[Term, ...]:
    """X and Y in p_{X|Y}(x|y)."""
    below = subscripts(head)
    return below if all(re.fullmatch("[A-Z]", root(s).name) for s in below) else ()


def complement_of(term: Term) -> Term | None:
    r"""`A` for `A^c`, `A'` and `\bar A`."""
    if term.op == "pow" and letter(term.args[1]) in ("c", "C", r"\complement"):
        return term.args[0]
    if term.op == "prime" and letter(term.args[0]).isupper():
        return term.args[0]
    if term.op == "sym" and term.name.endswith("'") and letter(sym(term.name[:-1])).isupper():
        return sym(term.name[:-1])
    if term.op == "index" and (family := complement_of(term.args[0])):
        return term.with_args((family, *term.args[1:]))
    for accent in (r"\bar{", r"\overline{"):
        if term.op == "sym" and term.name.startswith(accent) and term.name[len(accent) : -1].isupper():
            return sym(term.name[len(accent) : -1])
    return term.args[0] if term.op == "not" or term.name == "conjugate" else None


def _names(terms: Iterable[Term]) -> set[str]:
    return {root(term).name for term in terms if root(term).op == "sym"}


def _variables(term: Term, claim: Claim) -> Iterable[Term]:
    """The variables that a term shows to be random."""
    match term.op, term.args:
        case "property", subjects if term.name == "markov":
            return subjects[:1]  # the second is the measure under which it is a chain
        case "property", subjects if term.name in PROPERTIES - {"constant"}:
            return [item for subject in subjects for item in items(subject)]
        case "sim", (subject, _):
            return items(split(subject)[0])
        case "eq", _ if term in claim.assumptions and (stated := stated_moment(term)):
            return stated[0].args
        case "eq", (Term("intersection") as both, Term("finite_set", ())):
            return events(both)
        case "prob", (head, operand):
            before, conditions = split(operand)
            combined = [event for c in conditions for event in events(c) if event != c]
            return [*events(before), *combined, *named_variables(head)]
        case "sum_over" | "integral_over" | "antiderivative", (variable, body, *_):
            operands = [item for part in walk(body) if part.op == "prob" for item in items(part.args[1])]
            return [item for item in items(variable) if item in operands]
        case "density", (_, variable):
            return [variable] if any(_is_mean_over(part, term) for part in walk(claim.relation)) else []
        case op, operands if op in INFORMATION - {"kl"} and not is_measure(operands[0]):
            return [item for operand in operands for item in items(operand)]
        case op, operands if op in INFORMATION and all(part.op != "prob" for part in walk(claim.relation)):
            return [ANY_VARIABLE]
        case op, (*_, last) if op in MOMENTS and last.op == "given":
            body, conditions = split(last)
            fixed = [c.args[0] for c in conditions if c.op == "eq" and root(c.args[0]).name in body.free]
            return [*fixed, *[item for item in conditions if letter(item) in RANDOM_IF_AVERAGED]]
        case "expect" | "var", (body, subscript) if not is_measure(subscript):
            return [item for item in items(split(subscript)[0]) if item.free <= body.free]
    return []


def _is_mean_over(term: Term, density: Term) -> bool:
    return term.op in PROBABILITY_OPERATORS and density in term.args


def _bodies(term: Term) -> list[Term]:
    """The expressions under an operator that should have something random in them."""
    if term.op in MOMENTS:
        return [split(operand)[0] for operand in term.args[: 2 if term.op in ("cov", "corr") else 1]]
    if term.op in PROBABILITY_OPERATORS:
        found = [event for operand in term.args[term.op == "prob" :] for event in events(operand)]
        found = [event for event in found if _is_event(event) or term.op != "prob"]
        return [
            e.args[0] if e.op in ("eq", "in") or _has_a_tolerance(e) else e
            for e in found
            if not is_measure(e) and e.op != "density"
        ]
    return []


def _has_a_tolerance(event: Term) -> bool:
    """Whether the event compares something with a fixed ε, as `|X| > ε` does."""
    return (
        event.op in RELATIONS
        and bool(event.args[1].free & NOISE)
        and event.args[1].free.isdisjoint(RANDOM_IF_AVERAGED - NOISE)
    )


def _is_event(term: Term) -> bool:
    return term.op in RELATIONS or term.op == "in"


def _is_an_estimator(spelling: str) -> bool:
    """Whether it is a Greek letter with a hat."""
    return "hat" in name_of(spelling).accents and name_of(spelling).letter.startswith("\\")


def _guessed(
    bodies: list[Term], equations: dict[str, Term], outside: set[str], known: set[str], whole: Term
) -> set[str]:
    """The letters under an expectation that convention makes random: the X of `E[aX]`, and not the a."""
    with_matrices = any(part.op in ("transpose", "trace", "space", "product") for part in walk(whole))
    inside = {name for body in bodies for name in _outside(body)}
    bodies = bodies + [value for name, value in equations.items() if name in inside]
    guessed = set()
    for body in bodies:
        # Beside a random factor, an estimate is a fitted coefficient.
        has_other = any(name in known or letter(sym(name)) in RANDOM_IF_AVERAGED for name in body.free)
        for name in _outside(body):
            usual = letter(sym(name)) in RANDOM_IF_AVERAGED or (_is_an_estimator(name) and not has_other)
            alone = root(body).name == name and not (known and name.startswith(("\\mu", "\\sigma")))
            if (usual and (alone or not with_matrices)) or ((usual or alone) and name not in outside):
                guessed.add(name)
    if not known and not guessed:
        guessed = inside - outside
    return guessed - _counters(whole)


def _outside(term: Term) -> set[str]:
    """The symbols that occur as values, outside every operator of probability."""
    if term.op == "sym":
        return {term.name}
    if term.op in PROBABILITY_OPERATORS or term.op == "distribution":
        return set()
    parts = term.args[:1] if term.op in INDEXED else term.args[1:] if term.op == "call" else term.args
    names = {name for part in parts for name in _outside(part)}
    return names - {term.args[0].name} if term.op in BINDERS else names


def _counters(term: Term) -> set[str]:
    """Subscripts, and the indices and limits of sums and products."""
    counting = [(part.args[0], *part.args[2:]) for part in walk(term) if part.op in ("sum", "prod")]
    counting += [part.args[1:] for part in walk(term) if part.op in INDEXED]
    return {name for parts in counting for part in parts for name in part.free}


def _is_well_founded(name: str, equations: dict[str, Term], path: tuple[str, ...] = ()) -> bool:
    used = equations[name].free if name in equations else ()
    return name not in path and all(_is_well_founded(other, equations, (*path, name)) for other in used)
