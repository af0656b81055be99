"""Assumptions that say more than they spell: `x \\ne \\pm 1`, `x \\ne k\\pi`, `f > 0`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from verify.core.terms import (
    INFINITY,
    ONE,
    ORDERINGS,
    TWO,
    ZERO,
    Term,
    add,
    conjuncts,
    free_in,
    fresh,
    integer_value,
    mul,
    neg,
    node,
    operators,
    rewrite,
    sub,
    substitute,
    sym,
    walk,
)
from verify.latex.syntax.trees import formal
from verify.letters import VARIANTS

_SEARCHES = frozenset({"max_over", "min_over", "argmax", "argmin", "limit"})
_SIGNS = frozenset({"pm", "mp"})
_INTEGERS = Term("set", (), "Z")


def written_out(facts: Sequence[Term], claim: Term) -> tuple[Term, ...]:
    if not facts:
        return ()
    facts = [substitute(fact, _other_shapes(claim.free, free_in(facts))) for fact in facts]
    whole = node("and", claim, *facts)
    calls = [part for part in walk(claim) if part.op == "call"]
    heads = [(call.args[0].args[0] if call.args[0].op == "prime" else call.args[0], call) for call in calls]
    arities = {head.name: len(call.args) - 1 for head, call in heads if head.op == "sym"}
    counters = [f.args[0] for f in facts if f.op == "in" and f.args[1] == _INTEGERS and f.args[0].op == "sym"]
    counters = [k for k in counters if k.name not in claim.free and sum(k.name in f.free for f in facts) == 2]
    facts = [_for_every_multiple(_of_values(fact, arities, whole.free), counters) for fact in facts]
    if any(part.op == "index" for part in walk(claim)):
        facts = [_as_recurrence(_over_the_range(_of_entries(fact, claim, facts), claim)) for fact in facts]
        facts = [_for_each_entry(fact, claim) for fact in facts]
        facts += _long_enough(facts, claim)
    return _with_both_signs(facts, linked=not _SIGNS.isdisjoint(operators(claim)))


def _other_shapes(claimed: frozenset[str], stated: frozenset[str]) -> dict[str, Term]:
    """Match ϵ in the assumptions with the ε of the claim, and the like, unless either has both shapes."""
    pairs = [*VARIANTS.items(), *[(plain, variant) for variant, plain in VARIANTS.items()]]
    return {one: sym(other) for one, other in pairs if one in stated - claimed and other in claimed - stated}


def _long_enough(facts: Sequence[Term], claim: Term) -> list[Term]:
    """The bounds such as n ≥ 3 that let an assumed sum of p_1 to p_n include the claim's p_3."""
    entries = [part for part in walk(claim) if part.op == "index" and len(part.args) == 2]
    sums = [part for fact in facts for part in walk(fact) if part.op == "sum" and part.args[3].op == "sym"]
    return [
        node("ge", total.args[3], entry.args[1])
        for total in sums
        for entry in entries
        if (integer_value(entry.args[1]) or 0) > 1 and (entry.args[0], 1) in _places(*total.args[:2])
    ]


def within_bounds(term: Term, facts: Sequence[Term]) -> Term:
    """What is assumed of the x of `\\min_x` is its range, and `x > 0` gives `\\lim_{x \\to 0}` a side."""
    if not facts or operators(term).isdisjoint(_SEARCHES):
        return term
    said = conjuncts(facts)

    def rule(part: Term) -> Term:
        if part.op not in _SEARCHES or part.args[0].op != "sym" or part.args[0].name in term.free:
            return part
        variable = part.args[0]
        about = [f for f in said if f.op != "eq" and variable in f.args and f.args[-1].name != "R"]
        if not about:
            return part
        region = _region(variable, about)
        if part.op == "limit":
            ends = region.args if region and region.op == "interval" and not part.name else ()
            side = (
                "+-"[ends.index(part.args[2])]
                if part.args[2] in ends and part.args[2].name != "inf" and part.args[2] != neg(INFINITY)
                else part.name
            )
            return Term("limit", part.args, side, part.start, part.end)
        if len(part.args) > 2:
            return part
        return part.with_args((*part.args, region)) if region else formal(part, "#1", part)

    return rewrite(term, rule)


def _region(variable: Term, facts: Sequence[Term]) -> Term | None:
    """The set that one membership, or a bound on each side, leaves to a variable."""
    if len(facts) == 1 and facts[0].op == "in":
        return facts[0].args[1]
    ends, brackets = [neg(INFINITY), INFINITY], ["(", ")"]
    sides = [(fact.op in ("lt", "le")) == (fact.args[0] == variable) for fact in facts]
    if len(set(sides)) < len(sides) or any(fact.op not in ORDERINGS for fact in facts):
        return None
    for is_upper, fact in zip(sides, facts, strict=True):
        ends[is_upper] = fact.args[fact.args[0] == variable]
        brackets[is_upper] = ("[]" if fact.op in ("le", "ge") else "()")[is_upper]
    return Term("interval", tuple(ends), "".join(brackets))


def _of_values(fact: Term, arities: dict[str, int], taken: frozenset[str]) -> Term:
    """What is said of a function is said of all its values."""
    names = fact.free & arities.keys()
    if not names or not operators(fact).isdisjoint(("call", "prime", "derivative", "space")):
        return fact
    points = [sym(letter) for letter in "tsuvwxyz" if letter not in taken]
    values = {name: node("call", sym(name), *points[: arities[name]]) for name in names}
    if fact.op in ORDERINGS:
        return substitute(fact, values)
    if fact.op == "property" and (value := values.get(fact.args[0].name)):
        mirrored = substitute(value, {point.name: neg(point) for point in points})
        constant = fresh(fact.args[0].name + "_{0}", taken)
        sides = {"constant": (value, constant), "even": (mirrored, value), "odd": (mirrored, neg(value))}
        return node("eq", *sides[fact.name]) if fact.name in sides else fact
    return fact


def _of_entries(fact: Term, claim: Term, facts: Sequence[Term]) -> Term:
    """`x ≥ 0` is about each x_i, where x itself occurs nowhere else."""
    is_a_range = fact.op in ORDERINGS or (fact.op == "in" and fact.args[1].op != "space")
    if not is_a_range or len(fact.free) != 1 or not (subjects := [s for s in fact.args if s.op == "sym"]):
        return fact
    others = [other for other in facts if other.op not in ORDERINGS and other is not fact]
    parts = [part for term in (claim, *others) for part in walk(term)]
    entries = [part for part in parts if part.op == "index" and part.args[0] == subjects[0]]
    is_general = any(entry.args[1].free for entry in entries)  # v and v_0 are two things
    if (
        not is_general
        or {len(entry.args) for entry in entries} != {2}
        or len(entries) != parts.count(subjects[0])
    ):
        return fact
    each = node("index", subjects[0], fresh("i", free_in((claim, *facts))))
    return substitute(fact, {subjects[0].name: each})


def _over_the_range(fact: Term, claim: Term) -> Term:
    """A sum with no range is over the entries that the claim sums."""

    def rule(part: Term) -> Term:
        if part.op != "sum_over" or len(part.args) > 2:
            return part
        if not (places := _places(*part.args)):
            return part
        sums = [total for total in walk(claim) if total.op in ("sum", "sum_over")]
        alike = {total.args[2:] for total in sums if places & _places(*total.args[:2])}
        ends = alike.pop() if len(alike) == 1 else ()
        is_usable = len(ends) == 2 and free_in(ends) <= claim.free
        return Term("sum", part.args + ends, "", part.start, part.end) if is_usable else part

    return rewrite(fact, rule)


def _places(variable: Term, body: Term) -> set[tuple[Term, int]]:
    """The families that have this subscript, and where."""
    uses = [part for part in walk(body) if part.op == "index"]
    return {
        (use.args[0], place) for use in uses for place, at in enumerate(use.args) if place and at == variable
    }


def _for_each_entry(fact: Term, claim: Term) -> Term:
    """`a_i / b_i = k`, for an i that the claim does not have, gives each a_i rather than k."""
    for name, value in (fact.args, fact.args[::-1]) if fact.op == "eq" else ():
        entry, *divisor = value.args if value.op == "div" else (value,)
        if name.op != "sym" or entry.op != "index" or entry.args[0].name not in claim.free - free_in(divisor):
            continue
        if all(at.op == "sym" and at.name not in claim.free for at in entry.args[1:]):
            return fact.with_args((entry, mul(name, *divisor)))
    return fact


def _as_recurrence(fact: Term) -> Term:
    """`a_{n+1} - a_n = d` gives each entry, and is no mere definition of d."""
    match fact:
        case Term("eq", (Term("add", (later, Term("neg", (earlier,)))), step)):
            value = add(earlier, step)
        case Term("eq", (Term("div", (later, earlier)), step)):
            value = mul(step, earlier)
        case _:
            return fact
    are_entries = later.op == earlier.op == "index" and len(later.args) == len(earlier.args) == 2
    if not are_entries or later.free != earlier.free or len(later.free) != 2:
        return fact
    is_forward = (
        later.args[1].op == "add" and later.args[1].args[-1].op == "num" and earlier.args[1].op == "sym"
    )
    is_backward = (
        later.args[1].op == "sym" and earlier.args[1].op == "add" and earlier.args[1].args[-1].op == "neg"
    )
    return fact.with_args((later, value)) if is_forward or is_backward else fact


def _for_every_multiple(fact: Term, counters: Sequence[Term]) -> Term:
    """`x ≠ a + kb`, for a whole k that nothing else mentions, excludes every such point."""
    for counter in counters if fact.op == "ne" else ():
        subject, points = fact.args
        if counter.name not in subject.free and degree_in(points, counter) == 1:
            first, second = (substitute(points, {counter.name: value}) for value in (ZERO, ONE))
            return node("not", node("in", node("div", sub(subject, first), sub(second, first)), _INTEGERS))
    return fact


def degree_in(term: Term, variable: Term) -> int | None:
    """The k of a term such as a x^k + b, in which the variable stands once. None for any other."""
    if term == variable:
        return 1
    if term.op == "pow":
        return integer_value(term.args[1]) if term.args[0] == variable else None
    inner = [part for part in term.args if variable.name in part.free]
    passes = term.op in ("add", "mul", "neg") or (term.op == "div" and inner == [term.args[0]])
    return degree_in(inner[0], variable) if passes and len(inner) == 1 else None


def _with_both_signs(facts: Sequence[Term], linked: bool) -> tuple[Term, ...]:
    """An equation with ± offers a choice, unless the claim's ± follows it. Other facts hold with both."""
    kept: list[Term] = []
    choices: list[Term] = []
    for fact in [rewrite(fact, _both_members) for fact in facts]:
        if fact.op == "eq" and (pair := _pair(fact.args[0])) and not _SIGNS.isdisjoint(operators(fact)):
            kept += [node("eq", *sides) for sides in zip(pair, _signed(fact.args[1]), strict=True)]
        elif _SIGNS.isdisjoint(operators(fact)) or (linked and fact.op == "eq"):
            kept.append(fact)
        elif fact.op == "eq":
            choices.append(fact)
        else:
            kept += _signed(fact)
    either = [node("or", *_signed(node("and", *choices) if choices[1:] else choices[0]))] if choices else []
    return (*kept, *either)


def _pair(name: Term) -> list[Term]:
    """The two roots that `x_{1,2}` and `x_\\pm` name."""
    if name.op == "index" and name.args[1:] == (ONE, TWO):
        return [node("index", name.args[0], place) for place in (ONE, TWO)]
    return [sym(name.name.replace(r"\pm", sign)) for sign in "+-" if name.name.endswith(r"_{\pm}")]


def _both_members(term: Term) -> Term:
    if term.op != "finite_set":
        return term
    return term.with_args(tuple(dict.fromkeys(each for member in term.args for each in _signed(member))))


def _signed(term: Term) -> list[Term]:
    """The term with the upper sign of each ± and ∓, and the term with the lower."""

    def chosen(plus: str, part: Term) -> Term:
        return part if part.op not in _SIGNS else part.args[0] if part.op == plus else neg(part.args[0])

    return [rewrite(term, partial(chosen, plus)) for plus in ("pm", "mp")]
