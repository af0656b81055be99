"""Steps that hold up to a constant factor or term: `∝`, "+ const", and those between maximisers."""

from __future__ import annotations

from collections.abc import Iterator

from verify.core.claims import Claim
from verify.core.terms import ZERO, Term, fn, free_in, fresh, mul, node, rewrite, sub, substitute, walk
from verify.documents.probability.stated import RELATING
from verify.elaborate.probability.definitions import items, letter, listed, root, split
from verify.elaborate.surroundings import Surroundings
from verify.letters import name_of

MAX_GUESSES = 3


def up_to_a_constant(claim: Claim, printed: Term, surroundings: Surroundings) -> Iterator[Claim]:
    """A constant is one in the variables of the density that the chain is about.

    So the sides must change alike when those variables do. Any other claim is yielded as it is.
    """
    relation = claim.relation
    additive = relation.op == "eq" and any(map(_is_constant, walk(relation)))
    if not additive and relation.op != "propto":
        yield claim
        return
    left, right = (rewrite(side, lambda t: ZERO if _is_constant(t) else t) for side in relation.args[:2])
    present = left.free | right.free
    for names in _variables(printed, surroundings, present):
        moved = {name: fresh(name, relation.free) for name in names}
        sides = [
            sub(side, substitute(side, moved)) if additive else node("div", side, substitute(side, moved))
            for side in (left, right)
        ]
        ranges = [fact for fact in claim.assumptions if fact.op != "sim" and fact.name not in RELATING]
        alike = [substitute(fact, moved) for fact in ranges if not fact.free.isdisjoint(names)]
        yield Claim(Term("eq", tuple(sides), "", relation.start, relation.end), (*claim.assumptions, *alike))


def same_optimum(claim: Claim) -> Iterator[Claim]:
    """Claims, any of which shows that `argmax F = argmax G`. Their failure shows nothing.

    It is enough that G = aF + b with a > 0, or that this holds with a logarithm of either. Then at any three
    points the differences of F and those of G are in one ratio.
    """
    (ranges, left), (others, right) = map(_objective, claim.relation.args[:2])
    names = free_in(each[0] for each in ranges)
    if claim.relation.op != "eq" or not ranges or ranges != others or not names <= left.free & right.free:
        return
    if any(names.intersection(name_of(name).label.split(",")) for name in left.free | right.free):
        return  # p_θ would not move with θ
    taken = left.free | right.free
    second = {name: fresh(name, taken) for name in sorted(names)}
    third = {name: fresh(name, taken | free_in(second.values())) for name in sorted(names)}
    about = [fact for fact in claim.assumptions if fact.free & names and fact.op != "sim"]
    facts = (*claim.assumptions, *[substitute(fact, at) for at in (second, third) for fact in about])

    def rise(objective: Term, at: dict[str, Term]) -> Term:
        return sub(substitute(objective, at), objective)

    for f, g in ((left, right), (_logarithm(left), right), (left, _logarithm(right))):
        sides = [mul(rise(one, second), fn("abs", rise(other, third))) for one, other in ((f, g), (g, f))]
        yield Claim(claim.relation.with_args(tuple(sides)), facts)


def _objective(term: Term) -> tuple[list[tuple[Term, ...]], Term]:
    """The variables of a maximiser or minimiser with their ranges, and what they maximise."""
    ranges, op = [], term.op
    while term.op == op and op in ("argmax", "argmin") and root(term.args[0]) == term.args[0]:
        ranges.append((term.args[0], *term.args[2:]))
        term = term.args[1]
    return ranges, node("neg", term) if op == "argmin" else term


def _logarithm(objective: Term) -> Term:
    """A function of it that rises with it."""
    return node("neg", fn("log", objective.args[0])) if objective.op == "neg" else fn("log", objective)


def _is_constant(term: Term) -> bool:
    return term.op == "sym" and letter(term).rstrip(".") in ("const", "constant", "Const", "cst")


def _variables(relation: Term, surroundings: Surroundings, present: frozenset[str]) -> list[list[str]]:
    """Those before the bar of the latest density or, if it is a likelihood, those after it."""
    sides = [term.args[0] for term in surroundings.terms if term.op in ("eq", "propto")]
    earlier = [side for side in reversed(sides) if side.start < relation.start]
    for side in (relation.args[0], *earlier, *sides):
        while side.op in ("fn", "neg"):
            side = side.args[0]
        if side.op in ("prob", "call"):
            before, conditions = split(side.args[1] if side.op == "prob" else listed(side.args[1:]))
            choices = [Term("tuple", part).free & present for part in (items(before), conditions)]
            if choices[0]:
                # Only Greek letters after the bar of Latin ones may be what varies.
                greek = [
                    any(name.startswith("\\") for name in Term("tuple", part).free)
                    for part in (items(before), conditions)
                ]
                return [sorted(names) for names in choices[: 2 if greek == [False, True] else 1] if names]
    return [[name] for name in sorted(relation.args[0].free & relation.args[1].free)[:MAX_GUESSES]]
