"""Proofs by the linearity of expectation and the rules of probability.

Each side becomes a rational function of mixed moments, joint probabilities and joint entropies.
Var(X + Y) becomes E[X²] + 2E[XY] + E[Y²] - (E[X] + E[Y])², and independence splits E[XY] into E[X] E[Y].
Only equations are proved.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from typing import TypeAlias

from verify.core.claims import Claim, Proof
from verify.core.terms import (
    ONE,
    PROBABILITY_OPERATORS,
    ZERO,
    Term,
    add,
    fn,
    free_in,
    integer_value,
    mul,
    neg,
    node,
    rewrite,
    sub,
    sym,
    walk,
)
from verify.elaborate.arrays.detection import has_arrays
from verify.elaborate.probability.definitions import (
    MOMENTS,
    given,
    is_measure,
    items,
    measure_name,
    root,
    split,
    subscripts,
    unfold,
)
from verify.elaborate.probability.roles import (
    WHOLE_SPACE,
    complement_of,
    named_variables,
    properties,
    roles,
    taken_as_constant,
)
from verify.latex.printer import to_latex
from verify.symbolic.algebra.abstraction import ARITHMETIC, follows_by_algebra
from verify.symbolic.algebra.field import OutOfReach
from verify.symbolic.algebra.rational import NOT_ONE_VALUE

MAX_MONOMIALS = 400
DEEPEST_EVENT = 30
MAX_INTERSECTIONS = 2000

# Products of random factors, each with its constant coefficient.
Polynomial: TypeAlias = dict[tuple[Term, ...], Term]


def prove_probability_claim(claim: Claim) -> Proof | None:
    """A proof of an equation between expectations, probabilities or entropies, or None."""
    parts = claim.parts
    if claim.relation.op != "eq" or has_arrays(claim) or any(part.op in NOT_ONE_VALUE for part in parts):
        return None
    algebra = _Algebra(claim)
    equations = [fact for fact in claim.assumptions if fact.op == "eq"]
    for fact in properties(claim, "uncorrelated"):
        equations += [node("eq", node("cov", *fact.args), ZERO)] if len(fact.args) == 2 else []
    try:
        relation, *hypotheses = (
            node("eq", *map(algebra.normal, equation.args)) for equation in (claim.relation, *equations)
        )
    except OutOfReach:
        return None
    if not follows_by_algebra(relation, hypotheses):
        return None
    has_moments = any(part.op in MOMENTS for part in parts)
    method = "by the linearity of expectation" if has_moments else "by the rules of probability"
    return Proof(method, conditions=tuple(map(to_latex, taken_as_constant(claim))))


class _Algebra:
    def __init__(self, claim: Claim) -> None:
        self.roles = roles(claim)
        # The names of each independent group, and what it is independent given.
        self.independent: list[tuple[set[str], tuple[Term, ...]]] = []
        for fact in properties(claim, "independent", "iid"):
            if fact.args:
                last, conditions = split(fact.args[-1])
                members = (*fact.args[:-1], last)
                if all(part.op == "sym" for part in (*members, *conditions)):
                    self.independent.append(({member.name for member in members}, _ordered(conditions)))
        self.intersections = 0

    def normal(self, term: Term) -> Term:
        match term.op, term.args:
            case "sym", _ if term.name in self.roles.definitions:
                return self.normal(self.roles.definitions[term.name])
            case "expect", (operand, *subscript):
                body, conditions = split(operand)
                return self.mean(self.normal(body), _ordered(conditions), tuple(subscript))
            case "prob", (head, operand) if not named_variables(head) and all(map(_is_event, items(operand))):
                before, conditions = split(operand)
                fixed = [c for c in conditions if c.free.isdisjoint(self.roles.varying) and c.op == "sym"]
                conditions = tuple([c for c in conditions if c not in fixed or c.name in WHOLE_SPACE])
                head = node(
                    "tuple", sym(measure_name(head)), *subscripts(head), node("tuple", *_ordered(fixed))
                )
                joint = self.joint(head, (before, *conditions))
                return node("div", joint, self.joint(head, conditions)) if conditions else joint
            case "fn", (argument, *base) if term.name == "log":
                return _logarithm(self.normal(argument), tuple(map(self.normal, base)))
            case "kl", (first, second) if first.op == second.op == "prob":
                return self.normal(unfold(term, ZERO))
            case "entropy", operands if not is_measure(operands[0]) and all(
                root(v).op == "sym" for v in split(operands[0])[1]
            ):
                everything = _ordered(items(Term("tuple", operands)))
                joint, conditions = Term("entropy", everything, term.name), split(operands[0])[1]
                return sub(joint, Term("entropy", _ordered(conditions), term.name)) if conditions else joint
            case "var" | "cov" | "corr" | "mutual_information", _ if (meaning := unfold(term, ZERO)) != term:
                return self.normal(rewrite(meaning, lambda t: t.args[0] if t.op == "turned" else t))
        return term.with_args(tuple(map(self.normal, term.args))) if term.op in ARITHMETIC else term

    def joint(self, head: Term, events: tuple[Term, ...], depth: int = 0) -> Term:
        """The probability that all events happen, in terms of intersections of the simplest ones."""
        self.intersections += 1
        if depth > DEEPEST_EVENT or self.intersections > MAX_INTERSECTIONS:
            raise OutOfReach
        for k, event in enumerate(events):

            def instead(*others: Term, k: int = k) -> Term:
                return self.joint(head, (*events[:k], *others, *events[k + 1 :]), depth + 1)

            if event.op in ("tuple", "and", "intersection") or event.name in WHOLE_SPACE:
                return instead(*event.args)
            if (simpler := _in_terms_of_le(event)) is not None:
                return instead(simpler)
            if event.op == "setminus":
                return sub(instead(event.args[0]), instead(*event.args))
            if event.op in ("or", "union"):
                first, rest = (
                    event.args[0],
                    event.with_args(event.args[1:]) if event.args[2:] else event.args[1],
                )
                return add(instead(first), instead(rest), neg(instead(first, rest)))
            if (opposite := complement_of(event)) is not None:
                return sub(instead(), instead(opposite))
            if event == Term("finite_set"):
                return ZERO
        return self.factorised(head, _ordered(events))

    def factorised(self, head: Term, events: tuple[Term, ...]) -> Term:
        for _, conditions in self.independent:
            rest = tuple([event for event in events if event not in conditions])
            groups = self.apart(rest, conditions)
            if conditions and set(conditions) <= set(events) and len(groups) > 1:
                prior = self.factorised(head, conditions)
                joints = [self.factorised(head, _ordered((*group, *conditions))) for group in groups]
                return mul(prior, *[node("div", joint, prior) for joint in joints])
        return mul(*[node("prob", head, *group) for group in self.apart(events)])

    def apart(self, parts: tuple[Term, ...], conditions: tuple[Term, ...] = ()) -> list[tuple[Term, ...]]:
        """The parts, grouped by variable if their variables are independent given just these conditions."""
        variables = [self.variables(part) for part in parts]
        everything = frozenset().union(*variables)
        independent = any(everything <= names and conditions == known for names, known in self.independent)
        if independent and all(len(v) == 1 for v in variables):
            return [
                tuple([p for p, v in zip(parts, variables, strict=True) if name in v])
                for name in sorted(everything)
            ]
        return [parts] if parts else []

    def variables(self, term: Term) -> frozenset[str]:
        """The random symbols on which a normal term depends; an unconditional expectation has none."""
        if term.op == "expect" and len(term.args) == 1 and term.args[0].free.isdisjoint(self.roles.values_of):
            return frozenset().union(*map(self.variables, split(term.args[0])[1]))
        if term.op in ARITHMETIC:
            return frozenset().union(*map(self.variables, term.args))
        return term.free & self.roles.varying

    def mean(self, body: Term, conditions: tuple[Term, ...], subscript: tuple[Term, ...]) -> Term:
        # A subscript or a condition that is an event hides which letters are averaged over.
        plain = not subscript and all(c.op == "sym" and c.name in self.roles.random for c in conditions)
        known = frozenset([c.name for c in conditions]) if plain else frozenset()
        hidden = free_in(subscript)
        terms = []
        for factors, coefficient in self.expanded(body, known, hidden).items():
            inner = [f for f in factors if f.op == "expect" and len(f.args) == 1 and split(f.args[0])[1]]
            if plain and inner and self.is_tower(inner[0], factors, known):
                rest = list(factors)
                rest.remove(inner[0])
                value = self.mean(mul(*rest, split(inner[0].args[0])[0]), conditions, ())
            else:
                groups = self.apart(factors) if plain and not conditions else [factors] if factors else []
                value = mul(*[node("expect", given(mul(*group), conditions), *subscript) for group in groups])
            terms.append(mul(coefficient, value))
        return add(*terms)

    def is_tower(self, inner: Term, factors: tuple[Term, ...], known: frozenset[str]) -> bool:
        """Whether E[g E[X | Y]] is E[g X]: g and the outer conditions are functions of Y."""
        conditions = split(inner.args[0])[1]
        rest = list(factors)
        rest.remove(inner)
        needed = known.union(*map(self.variables, rest))
        return all(c.op == "sym" for c in conditions) and needed <= self.roles.random & {
            c.name for c in conditions
        }

    def expanded(self, term: Term, known: frozenset[str], hidden: frozenset[str]) -> Polynomial:
        def expand(part: Term) -> Polynomial:
            return self.expanded(part, known, hidden)

        def is_constant(part: Term) -> bool:
            opaque = hidden and any(t.op in PROBABILITY_OPERATORS for t in walk(part))
            return self.variables(part) <= known and part.free.isdisjoint(hidden) and not opaque

        if is_constant(term):
            return {(): term}
        match term.op, term.args:
            case "add", parts:
                return _collected(item for part in parts for item in expand(part).items())
            case "neg", (part,):
                return {factors: neg(coefficient) for factors, coefficient in expand(part).items()}
            case "mul", parts:
                return reduce(_product, map(expand, parts))
            case "div", (top, bottom) if is_constant(bottom):
                return {factors: node("div", c, bottom) for factors, c in expand(top).items()}
            case "pow", (base, exponent) if 0 < (times := integer_value(exponent) or 0) <= 8:
                return reduce(_product, [expand(base)] * times)
        return {(term,): ONE}


def _logarithm(term: Term, base: tuple[Term, ...]) -> Term:
    """The logarithm of `term`, split into a sum if `term` is a product of probabilities."""
    if term.op in ("mul", "div") and _is_product_of_probabilities(term):
        parts = [_logarithm(part, base) for part in term.args]
        return add(*parts) if term.op == "mul" else sub(*parts)
    return fn("log", term, *base)


def _is_product_of_probabilities(term: Term) -> bool:
    return term.op == "prob" or (
        term.op in ("mul", "div") and all(map(_is_product_of_probabilities, term.args))
    )


def _product(left: Polynomial, right: Polynomial) -> Polynomial:
    if len(left) * len(right) > MAX_MONOMIALS:
        raise OutOfReach
    return _collected(
        (tuple(sorted(f + g, key=repr)), mul(a, b)) for f, a in left.items() for g, b in right.items()
    )


def _collected(monomials: Iterable[tuple[tuple[Term, ...], Term]]) -> Polynomial:
    result: Polynomial = {}
    for factors, coefficient in monomials:
        result[factors] = add(result[factors], coefficient) if factors in result else coefficient
    return result


def _in_terms_of_le(event: Term) -> Term | None:
    """The event written with ≤, = and negation only, or None if it needs no rewriting."""
    match event.op, event.args:
        case "ge", (left, right):
            return node("le", right, left)
        case "gt", (left, right):
            return node("not", node("le", left, right))
        case "lt", (left, right):
            return node("not", node("le", right, left))
        case "ne", sides:
            return node("not", node("eq", *sides))
        case "in", (member, Term("interval", (low, high), ends)):
            above, below = ("le" if end in "[]" else "lt" for end in ends)
            return node("and", node(above, low, member), node(below, member, high))
    return None


def _ordered(terms: Iterable[Term]) -> tuple[Term, ...]:
    return tuple(sorted(set(terms), key=repr))


def _is_event(term: Term) -> bool:
    """False for an argument of a density, such as the 1 of p(1, 2), whose position matters."""
    return term.op not in ("num", "add", "mul", "neg", "div", "call")
