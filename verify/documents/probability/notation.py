"""Notation that statistics uses without defining it: f_X, F_X, M_X, and p and q for named laws."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import combinations

from verify.core.terms import (
    INFINITY,
    ONE,
    OPERATORS_IN_A_VARIABLE,
    TWO,
    ZERO,
    Term,
    free_in,
    node,
    num,
    rewrite,
    sub,
    substitute,
    sym,
    walk,
)
from verify.documents.probability.stated import parts_of, subject
from verify.documents.probability.statistics import extent_of
from verify.elaborate.conventions.statistics import function_of
from verify.elaborate.probability.definitions import (
    given,
    letter,
    listed,
    measure_name,
    root,
    split,
    subscripts,
)
from verify.elaborate.probability.roles import events, named_variables
from verify.elaborate.surroundings import Surroundings
from verify.numeric.calculus.sums import UNSAID

_STANDARDISED = {"Skew": 3, "Kurt": 4}


def written_out(relation: Term, laws: Sequence[Term], surroundings: Surroundings) -> Term:
    """With the functions of a random variable defined, and p and q standing for its first and second law."""
    by_subject: dict[str, list[Term]] = {}
    for law in laws:
        by_subject.setdefault(subject(law).name, []).append(law)
    rivals = next((found for found in by_subject.values() if len(found) > 1), [])

    measures = _measures((relation,)) | _measures(surroundings.terms)
    if (
        not measures
        and not laws
        and not any(part.op == "call" and _is_of_a_variable(part.args[0]) for part in walk(relation))
    ):
        return relation

    def named(variable: Term, measure: str, at: Term) -> Term | None:
        found = by_subject.get(variable.name) or by_subject.get(variable.name.upper(), [])
        place = {"p": 0, "q": 1}.get(measure, len(found))
        if place >= len(found):
            return None
        entry, law = split(found[place].args[0])[0], found[place].args[1]
        if entry.op == "sym":
            return node("density", law, at)
        # The likelihood of a sample; that it is a product is what a law for each entry means.
        extent = extent_of(variable.name, (relation, *surroundings.terms))
        if extent is None or len(entry.args) != 2 or at != variable:
            return None
        each = node("density", substitute(law, {entry.args[1].name: extent[0]}), node("index", at, extent[0]))
        return node("prod", extent[0], each, ONE, extent[1])

    def meaning(term: Term) -> Term | None:
        match term.op, term.args:
            case "call", (head, Term("sym") as at) if head in measures:
                return node("prob", head, at)
            case "call", (head, at) if len(below := named_variables(head)) == 1 and head.op == "sym":
                if letter(head) == "f" and (density := named(below[0], "p", at)):
                    return density
                return function_of(letter(head), below[0], at)
            case "call", (head, *places) if letter(head) == "f" and len(named_variables(head)) == len(places):
                return node("prob", head, listed(tuple(places)))
            case "call", (head, variable) if letter(head) in _STANDARDISED:
                order = num(_STANDARDISED[letter(head)])
                central = node("expect", node("pow", sub(variable, node("expect", variable)), order))
                return node("div", central, node("pow", node("var", variable), node("div", order, TWO)))
            case "prob", (head, operand) if head.op == "sym" and "_" not in head.name:
                at, conditions = split(operand)
                density = named(at, measure_name(head), at) if at.op == "sym" else None
                if density and conditions:
                    # p(θ | y) is not the law that the page gave θ.
                    needed = free_in(conditions)
                    return density if needed - {"m"} <= density.free and needed - {"m"} else None
                return density if density and len(density.free & by_subject.keys() - at.free) == 0 else None
            case "kl", (first, second) if rivals and (letter(first).lower(), letter(second).lower()) == (
                "p",
                "q",
            ):
                at = sym(root(rivals[0].args[0]).name.lower())
                return node("kl", *[node("density", law.args[1], at) for law in rivals[:2]])
        return None

    def rule(term: Term) -> Term:
        meant = meaning(term)
        return term if meant is None else Term(meant.op, meant.args, meant.name, term.start, term.end)

    return rewrite(relation, rule)


@lru_cache(maxsize=32)
def _measures(terms: tuple[Term, ...]) -> frozenset[Term]:
    """The f and g of KL(f || g) are densities."""
    return frozenset([operand for divergence in parts_of(terms, "kl") for operand in divergence.args])


def _is_of_a_variable(head: Term) -> bool:
    return bool(named_variables(head)) or letter(head) in _STANDARDISED


def exhaustive(relation: Term) -> list[Term]:
    """A step that adds up the cases of a variable takes them to be all: p(m_i) over i, or X = 0 and X = 1."""
    found: list[Term] = []
    named: dict[Term, list[Term]] = {}
    subscripts = {index for entry in parts_of([relation], "index") for index in entry.args[1:]}
    for part in walk(relation):
        if part.op == "prob":
            for event in (e for e in events(part.args[1]) if e.op == "eq" and not e.args[1].free):
                named.setdefault(event.args[0], []).append(event.args[1])
        elif part.op == "sum" and {part, ONE} == set(relation.args):
            continue  # that the cases are all is just what it claims
        elif part.op in ("sum", "sum_over"):
            index = part.args[0]
            for case in (
                e for p in walk(part.args[1]) if p.op == "prob" for e in events(split(p.args[1])[0])
            ):
                if case.op == "index" and case.args[1:] == (index,):
                    found.append(Term("property", (case,), "partition"))
                elif case.op == "eq" and case.args[1] == index and (part.op == "sum" or index in subscripts):
                    variable, (low, high) = (
                        case.args[0],
                        part.args[2:] if part.op == "sum" else (ONE, sym(UNSAID)),
                    )
                    found += [node("in", variable, Term("set", (), "Z")), node("ge", variable, low)]
                    found += [node("le", variable, high)] if high != INFINITY else []
    for variable in (part.args[0] for part in walk(relation) if part.op == "expect"):
        if letter(variable) == "I":  # an indicator
            named[variable] = [ZERO, ONE]
    for variable, values in named.items():
        if len(distinct := tuple(dict.fromkeys(values))) > 1:
            found.append(node("in", variable, Term("finite_set", distinct)))
    return list(dict.fromkeys(found))


def without_settings(relation: Term) -> Term:
    """Authors drop a model or a parameter from some probabilities of a formula and keep it in others."""
    probabilities = [part for part in walk(relation) if part.op == "prob"]
    varying = frozenset().union(*[split(prob.args[1])[0].free for prob in probabilities])
    varying |= free_in(part.args[0] for part in walk(relation) if part.op in OPERATORS_IN_A_VARIABLE)

    settings: dict[Hashable, set[frozenset[Term]]] = {}
    for prob in probabilities:
        before, conditions = split(prob.args[1])
        own = {each for each in conditions if _is_setting(each, varying)}
        labels = () if named_variables(prob.args[0]) else subscripts(prob.args[0])
        rest = letter(prob.args[0]), before, frozenset(conditions) - own
        settings.setdefault(rest, set()).add(frozenset([*own, *labels]))
    # But p_θ(x) beside p_φ(x), or p(x | θ) beside p(x | θ'), compares two models.
    if any(not (a <= b or b <= a) for each in settings.values() for a, b in combinations(each, 2)):
        return relation

    def rule(term: Term) -> Term:
        if term.op != "prob":
            return term
        before, conditions = split(term.args[1])
        kept = tuple([condition for condition in conditions if not _is_setting(condition, varying)])
        head = term.args[0] if named_variables(term.args[0]) else sym(letter(term.args[0]))
        return term.with_args((head, given(before, kept)))

    return rewrite(relation, rule)


def _is_setting(condition: Term, varying: frozenset[str]) -> bool:
    """Whether a condition is a parameter or a model, as opposed to an observation."""
    names = [letter(sym(name)) for name in condition.free]
    return condition.free.isdisjoint(varying) and all(
        name.startswith("\\") or name in "mMHI" for name in names
    )
