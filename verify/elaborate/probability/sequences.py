r"""Notation for sequences of random variables, rewritten for models that have only a few variables.

A run such as `x_1, \dots, x_n` or `x_{1:n}` is cut wherever another run or a single entry of the claim begins
or ends, and each piece becomes one variable. In `p(x_{1:n}) = p(x_n \mid x_{1:n-1}) p(x_{1:n-1})` the pieces
are `x_{1:n-1}` and `x_n`, so the claim is checked for every n at once. Numbers come before a small letter,
and that before a capital: 1 < t < T. A family that a sum or product runs through is left as it is.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from verify.core.claims import Claim
from verify.core.terms import (
    INFINITY,
    ONE,
    PROBABILITY_OPERATORS,
    Term,
    add,
    integer_value,
    node,
    num,
    operators,
    rewrite,
    sub,
    substitute,
    sym,
    walk,
)
from verify.elaborate.probability.definitions import given, listed, split
from verify.elaborate.probability.roles import roles
from verify.latex.printer import to_latex
from verify.latex.syntax.trees import moved
from verify.latex.vocabulary import SLOT
from verify.letters import name_of

Place = tuple[int, str, int]  # 1, t - 1 and T are (0, "", 1), (1, "t", -1) and (2, "T", 0), in that order

_RUN = "run"  # of a family, from a first to a last subscript; it does not leave this module


def with_sequences_read(claim: Claim) -> Claim:
    """The claim with runs of variables in pieces, and with means of infinite series taken pointwise."""
    found = operators(claim.relation)
    if found.isdisjoint(PROBABILITY_OPERATORS) or "index" not in found:
        return claim
    return _pointwise(_in_pieces(_with_values_apart(claim)))


def _with_values_apart(claim: Claim) -> Claim:
    """In `s_t = s` the second s is a value, and not the whole family."""
    events = [part.args for part in walk(claim.relation) if part.op == "eq" and part.args[0].op == "index"]
    values = {value for entry, value in events if value == entry.args[0] and value.op == "sym"}

    def apart(term: Term) -> Term:
        if term in values:
            return moved(sym(rf"\mathit{{{term.name}}}"), term)
        kept = term.args[:1] if term.op == "index" else ()
        return term.with_args((*kept, *map(apart, term.args[len(kept) :])))

    return Claim(apart(claim.relation), claim.assumptions, claim.opaque) if values else claim


def _in_pieces(claim: Claim) -> Claim:
    relation, assumptions = rewrite(claim.relation, _as_run), list(claim.assumptions)
    families = dict.fromkeys(part.args[0] for part in walk(relation) if part.op == _RUN)
    for family in families:
        # The T of x_T is read as a label, until a run shows that it counts.
        entries = {f"{family.name}_{{{name}}}": node("index", family, sym(name)) for name in relation.free}
        relation = substitute(relation, entries)
        uses = [part for part in walk(relation) if part.op in (_RUN, "index") and part.args[0] == family]
        spans = {use: _span(use) for use in uses}
        cuts = sorted({cut for span in spans.values() for cut in span})
        anchors = {cut[:2] for cut in cuts}
        is_ordered = len(dict(anchors)) == len(anchors) and all(spans.values())
        said = [fact for fact in assumptions if family.name in fact.free and fact.name != "random"]
        is_free = all(use.free <= relation.free for use in uses) and walk(relation).count(family) == len(uses)
        if not (is_ordered and is_free) or any(fact.name != "markov" for fact in said):
            return claim
        pieces = [_piece(family, *ends) for ends in pairwise(cuts)]
        runs = {u: pieces[cuts.index(s[0]) : cuts.index(s[1])] for u, s in spans.items() if u.op == _RUN}
        relation = _replaced(relation, runs)
        assumptions = [fact for fact in assumptions if fact not in said]
        assumptions += _chain(pieces) if said else ()
    return Claim(relation, tuple(assumptions), claim.opaque) if families else claim


def _as_run(term: Term) -> Term:
    """`x_{1:n}`, `x_{<n}` and the dots of a list as runs."""
    if term.op == "tuple":
        for at in range(1, len(term.args) - 1):
            first, dots, last = term.args[at - 1 : at + 2]
            are_entries = first.op == last.op == "index" and len(first.args) == len(last.args) == 2
            if dots.op == "dots" and are_entries and first.args[0] == last.args[0]:
                run = moved(node(_RUN, *first.args, last.args[1]), dots)
                return _as_run(term.with_args((*term.args[: at - 1], run, *term.args[at + 2 :])))
    if term.op != "index" or term.args[0].op != "sym":
        return term
    spelling, subscripts = term.args[0].name, iter(term.args[1:])
    family, label = sym(spelling.rpartition("_{")[0]), name_of(spelling).label.split(",")
    if label == ["<", SLOT]:
        return moved(node(_RUN, family, ONE, sub(term.args[1], ONE)), term)
    if label[1:2] == [":"] and len(label) == 3:
        ends = [next(subscripts) if end == SLOT else sym(end) for end in label[::2]]
        return moved(node(_RUN, family, *ends), term)
    return term


def _span(use: Term) -> tuple[Place, ...]:
    """Where a run or an entry begins, and the place after its end. Empty if that is not plain."""
    places = sorted(filter(None, map(_place, use.args[1:])))
    if len(places) != (2 if use.op == _RUN else 1) or len(places) < len(use.args) - 1:
        return ()
    rank, letter, offset = places[-1]
    return places[0], (rank, letter, offset + 1)


def _place(subscript: Term) -> Place | None:
    first, *rest = subscript.args if subscript.op == "add" else (subscript,)
    if first.op == "add":
        first, *rest = *first.args, *rest
    numbers = [integer_value(each) for each in (rest if first.op == "sym" else (first, *rest))]
    if None in numbers:
        return None
    offset = sum(filter(None, numbers))
    return (1 + name_of(first.name).is_capital, first.name, offset) if first.op == "sym" else (0, "", offset)


def _subscript(letter: str, offset: int) -> Term:
    return add(sym(letter), num(offset)) if letter and offset else sym(letter) if letter else num(offset)


def _piece(family: Term, start: Place, stop: Place) -> Term:
    first, last = _subscript(*start[1:]), _subscript(stop[1], stop[2] - 1)
    if first == last:
        return node("index", family, first)
    return sym(f"{family.name}_{{{to_latex(first)}:{to_latex(last)}}}")


def _replaced(relation: Term, runs: dict[Term, list[Term]]) -> Term:
    def rule(term: Term) -> Term:
        if term in runs:
            return moved(listed(tuple(runs[term])), term)
        if term.op == "tuple":
            members = [each for part in term.args for each in (part.args if part.op == "tuple" else (part,))]
            return term.with_args(tuple(members)) if members[1:] else members[0]
        return term

    return rewrite(relation, rule)


def _chain(pieces: list[Term]) -> Iterator[Term]:
    """That consecutive pieces form a Markov chain."""
    for k in range(2, len(pieces)):
        past = listed(tuple(pieces[: k - 1]))
        yield Term("property", (past, given(pieces[k], (pieces[k - 1],))), "independent")


def _pointwise(claim: Claim) -> Claim:
    """An equation between sums of means holds for every distribution just if it holds at every outcome.

    No finite model has all the rewards of a discounted return, so such a claim is checked without its means.
    """
    means = [part for part in walk(claim.relation) if part.op == "expect"]
    series = [part for mean in means for part in walk(mean) if part.op == "dots" or part == INFINITY]
    if not series or claim.relation.op != "eq":
        return claim
    random = roles(claim).varying | {
        part.args[0].name for m in means for part in walk(m) if part.op == "index"
    }
    conditions = {(split(mean.args[0])[1], mean.args[1:]) for mean in means}
    facts = [fact for fact in claim.assumptions if fact.name not in ("random", "constant")]
    if len(conditions) > 1 or any(fact.free & random for fact in facts):
        return claim
    known = {event.args[0]: event.args[1] for event in conditions.pop()[0] if event.op == "eq"}
    fixed = {name for event in known.values() for name in event.free}

    def inside(term: Term) -> Term | None:
        """None unless the term is linear in the means, with nothing random outside them."""
        if term.op == "expect":
            return rewrite(split(term.args[0])[0], lambda part: known.get(part, part))
        if "expect" not in operators(term):
            return term if term.free.isdisjoint(random - fixed) else None
        carriers = [part for part in term.args if "expect" in operators(part)]
        if term.op not in ("eq", "add", "neg") and (term.op != "mul" or carriers[1:]):
            return None
        parts = tuple(filter(None, map(inside, term.args)))
        return term.with_args(parts) if len(parts) == len(term.args) else None

    relation = inside(claim.relation)
    if relation is None or not operators(relation).isdisjoint(PROBABILITY_OPERATORS):
        return claim
    return Claim(relation, tuple(facts), claim.opaque)
