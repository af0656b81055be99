"""Relations, sets, and conditions in signs and in words."""

from __future__ import annotations

import re

from verify.core.terms import RELATIONS, ZERO, Term
from verify.latex import probability
from verify.latex.calls import chance
from verify.latex.context import Context
from verify.latex.survey import plain_name
from verify.latex.syntax import (
    EMPTY,
    core,
    fault,
    items_of,
    joined,
    members,
    moved,
    placed,
    scripts,
    spanning,
)
from verify.latex.words import plain

STATEMENTS = RELATIONS | {"in", "notin", "sim", "perp", "succ", "succeq", "subset", "to"}
_LOGIC = frozenset({"and", "or", "not", "true"})
_SET_WORDS = {"natural": "N", "integer": "Z", "whole": "Z", "rational": "Q", "real": "R", "complex": "C"}
_SIGN_WORDS = {"positive": "gt", "negative": "lt", "nonnegative": "ge", "nonpositive": "le", "nonzero": "ne"}
_PROPERTY_WORDS = {
    **{
        word: word
        for word in "symmetric orthogonal idempotent diagonal invertible random constant independent iid even odd prime".split()
    },
    **{"positivedefinite": "positive_definite", "positivesemidefinite": "positive_semidefinite"},
    **{"nonsingular": "invertible", "orthonormal": "orthogonal", "psd": "positive_semidefinite"},
}
_FILLERS = frozenset(
    "is are a an be both all and mutually any arbitrary variable number matrix matrice scalar function".split()
)


def relation(context: Context, term: Term) -> Term:
    left, right = term.args
    if left.op == "modulo":
        left = left.args[0]
    items = items_of(right.args[-1] if right.op == "add" else right)
    if term.name == "equiv" and right.op == "sequence" and len(items) > 2 and items[-2].name == "mod":
        right = placed(right, "modulo", joined(items[:-2]), items[-1])
    if right.op != "modulo":
        sides = [_side(context, left, right), _side(context, right, left)]
        return Term(term.op, tuple(sides), "", term.start, term.end)
    if term.op not in ("eq", "ne"):
        raise fault(term, "only an equation can have a modulus")
    congruence = placed(term, "congruent", context.read(left), *[context.read(part) for part in right.args])
    return congruence if term.op == "eq" else placed(term, "not", congruence)


def _side(context: Context, side: Term, other: Term) -> Term:
    """One item in braces is a set where the other side is one."""
    value = context.read(side)
    if (
        side.name == other.name == "braces"
        and side.op == "group"
        and value.op != "finite_set"
        and other.args[0].op == "list"
    ):
        return placed(side, "finite_set", value)
    return value


def membership(context: Context, term: Term) -> Term:
    subject, place = context.read(term.args[0]), term.args[1]
    base, below, above = scripts(place)
    bound = next((mark for mark in (below, above) if mark.op == "label" or mark.name == "0"), None)
    if bound is not None and _number_set(base):
        sign = {"+": "gt", "+ +": "gt", "> 0": "gt", "-": "lt", "< 0": "lt", "*": "ne"}.get(bound.name)
        sign = sign or ("ge" if bound.name == "0" or bound.name.startswith(r"\ge") else None)
        if sign is None or (below is not EMPTY and above is not EMPTY):
            raise fault(bound, "this set is not understood")
        numbers = placed(base, "set", name="Z" if _number_set(base) == "N" else _number_set(base))
        fact = placed(term, "and", placed(term, "in", subject, numbers), placed(term, sign, subject, ZERO))
    else:
        fact = placed(term, "in", subject, as_set(context, place))
    return fact if term.op == "in" else placed(term, "not", fact)


def _number_set(term: Term) -> str:
    word = plain(term.name) if term.op == "sym" and term.name else ""
    if term.op == "sequence" and [plain(item.name) for item in term.args if item.op == "sym"] == ["I", "R"]:
        return "R"
    is_marked = term.name.startswith((r"\mathbb", r"\mathbf", r"\mathrm"))
    return word if word in ("R", "Z", "N") or (is_marked and word in ("Q", "C")) else ""


def as_set(context: Context, term: Term) -> Term:
    base, below, above = scripts(term)
    if name := _number_set(base):
        numbers = placed(base, "set", name=name)
        if term is base:
            return numbers
        if below is EMPTY and above.op != "label":
            sizes = context.read(above)
            return placed(term, "space", numbers, *(sizes.args if sizes.name == "times" else (sizes,)))
    if term.op in ("union", "intersection", "setminus"):
        return placed(term, term.op, *[as_set(context, part) for part in term.args])
    if term.op != "group":
        return context.read(term)
    values = [context.read(member) for member in members(term.args[0])]
    if term.name == "braces":
        if term.args[0].op == "given":
            raise fault(term, "a set given by a condition is not understood")
        return placed(term, "finite_set", *values)
    return (
        placed(term, "interval", *values, name=term.name)
        if len(values) == 2 and term.name[0] in "(["
        else context.read(term)
    )


def distributed(context: Context, term: Term) -> Term:
    subject, law = context.read(term.args[0]), term.args[1]
    context.law = law
    value = (chance(context, law, None, None) if plain_name(core(law)) else None) or context.read(law)
    context.law = None
    return placed(term, "sim", subject, probability.read_distribution(moved(value, law)), name=term.name)


def ordered(context: Context, term: Term) -> Term:
    """`A \\succ 0` and `X \\perp Y`."""
    left, right = [context.read(side) for side in term.args]
    if term.op == "perp":
        return placed(term, "property", left, right, name="independent")
    if right.name not in ("0", r"\mathbf{0}"):
        raise fault(term, "this order is not understood")
    return placed(
        term, "property", left, name="positive_definite" if term.op == "succ" else "positive_semidefinite"
    )


def _description(term: Term) -> tuple[Term, list[str]] | None:
    """`n \\text{ is even}`: the subject, and the words after it."""
    items = list(items_of(term))
    words: list[str] = []
    while len(items) > 1 and (
        items[-1].op == "sign"
        or (items[-1].op == "sym" and items[-1].name.startswith((r"\text{", r"\mathrm{")))
    ):
        words[:0] = [items[-1].name.partition("{")[2][:-1]] if items[-1].op == "sym" else []
        items.pop()
    text = re.sub(r"\.|-|(?<=non) |(?<=positive) (?=semi|def)|(?<=semi) ", "", " ".join(words).lower())
    return (joined(items), text.replace(",", " ").split()) if words else None


def _described(subjects: list[Term], words: list[str], place: Term) -> list[Term]:
    facts = []
    for word in words:
        word = word if word in _FILLERS or word in _PROPERTY_WORDS else word.removesuffix("s")
        if word in _PROPERTY_WORDS:
            name = _PROPERTY_WORDS[word]
            groups = (
                [subjects]
                if name in ("independent", "iid", "random")
                else [[subject] for subject in subjects]
            )
            facts += [placed(place, "property", *group, name=name) for group in groups]
        elif word in _SET_WORDS:
            facts += [placed(place, "in", subject, Term("set", (), _SET_WORDS[word])) for subject in subjects]
        elif word in _SIGN_WORDS:
            facts += [placed(place, _SIGN_WORDS[word], subject, ZERO) for subject in subjects]
        elif word not in _FILLERS:
            raise fault(place, f"the word `{word}` is not understood")
    return facts


def _has_subject(term: Term) -> Term | None:
    """The first relation of a relation or a chain."""
    first = term.args[0] if term.op == "and" else term
    return first if first.op in STATEMENTS else None


def propositions(context: Context, term: Term) -> list[Term]:
    """What a list of conditions says. In `x, y > 0` the items share a relation; `i = 1, \\dots, n` is a range."""
    parts = [part.args[0] if part.op == "condition" else part for part in members(term)]
    facts: list[Term] = []
    subjects: list[Term] = []
    place = 0
    while place < len(parts):
        part, place = parts[place], place + 1
        if part.op == "group" and part.args[0].op in STATEMENTS | _LOGIC | {"list"}:
            facts += propositions(context, part.args[0])
        elif part.op in ("or", "not") or (
            part.op == "and" and not all(step.op in STATEMENTS for step in part.args)
        ):
            if part.op == "and":
                facts += propositions(context, placed(part, "list", *subjects, *part.args))
                subjects = []
            else:
                facts.append(part.with_args(tuple([proposition(context, branch) for branch in part.args])))
        elif first := _has_subject(part):
            stop = place
            while stop < len(parts) and parts[stop].op not in STATEMENTS | _LOGIC:
                stop += 1
            if (
                stop == len(parts)
                and stop > place
                and part.op == "eq"
                or (
                    part.op == "eq"
                    and any(value.op == "dots" for value in parts[place:stop])
                    and not subjects
                )
            ):
                facts += _enumerated(context, part, parts[place:stop])
                place = stop
            elif (
                part.op in ("lt", "le")
                and stop < len(parts)
                and parts[stop].op in ("lt", "le")
                and not part.args[0].free
                and not parts[stop].args[1].free
                and part.args[1].op == "sym"
                and not subjects
                and parts[stop].args[0].op == "sym"
            ):
                # `0 < x, y < 1`
                for subject in (part.args[1], *parts[place:stop], parts[stop].args[0]):
                    facts += [
                        context.read(part.with_args((part.args[0], subject))),
                        context.read(parts[stop].with_args((subject, parts[stop].args[1]))),
                    ]
                place = stop + 1
            else:
                facts += [
                    context.read(first.with_args((subject, first.args[1])))
                    for subject in subjects
                    if subject.op != "dots"
                ]
                facts.append(context.read(part))
            subjects = []
        elif described := _description(part):
            values = [context.read(subject) for subject in (*subjects, described[0])]
            facts += _described(values, described[1], part)
            subjects = []
        elif part.op == "true":
            facts.append(part)
        else:
            subjects.append(part)
    if subjects and not (len(subjects) == 1 and term.op == "condition"):
        raise fault(subjects[0], "this is not a condition")
    return [step for fact in facts for step in (fact.args if fact.op == "and" else (fact,))]


def _enumerated(context: Context, first: Term, more: list[Term]) -> list[Term]:
    """`k = 1, 2, \\dots, n` and `x = 1, 2`."""
    subject, start = context.read(first).args
    values = [start, *[context.read(value) for value in more]]
    steps = [int(value.name) for value in values[:2] if value.op == "num" and value.name.isdigit()]
    if not any(value.op == "dots" for value in values) or (len(steps) == 2 and steps[1] != steps[0] + 1):
        return [placed(first, "in", subject, spanning("finite_set", values))]
    facts = [placed(first, "in", subject, Term("set", (), "Z")), placed(first, "ge", subject, start)]
    return facts if values[-1].op == "dots" else [*facts, placed(first, "le", subject, values[-1])]


def proposition(context: Context, term: Term) -> Term:
    facts = propositions(context, term)
    return facts[0] if len(facts) == 1 else placed(term, "and", *facts) if facts else placed(term, "true")
