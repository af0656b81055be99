"""Relations, and lists of conditions."""

from __future__ import annotations

from itertools import takewhile

from verify.core.terms import RELATIONS, ZERO, Term
from verify.latex import probability
from verify.latex.meaning.calls import chance
from verify.latex.meaning.context import Context
from verify.latex.meaning.descriptions import described, description
from verify.latex.meaning.listings import enumerated
from verify.latex.syntax.trees import (
    EMPTY,
    content,
    fault,
    formal,
    is_sign,
    item_at,
    items_of,
    joined,
    members,
    moved,
    placed,
    scripts,
    spanning,
    symbol_name,
)
from verify.latex.syntax.words import is_word

STATEMENTS = RELATIONS | {"in", "notin", "sim", "perp", "succ", "succeq", "subset", "to", "related"}
_ROLES = ("condition", "statement")
_COMPLETE = STATEMENTS | {"and", "or", "not", "true"}


def relation(context: Context, term: Term) -> Term:
    left, right = term.args
    if left.op == "modulo" and right.op != "modulo" and term is context.root and context.notation.strict:
        left = placed(left, "read", placed(left, "fn", *context.read_all(left.args), name="mod"))
    left = left.args[0] if left.op == "modulo" else left
    items = items_of(right)
    if term.name == "equiv" and len(items) > 2 and is_sign(items[-2], "mod"):
        right = placed(right, "modulo", joined(items[:-2]), items[-1])
    elif (
        term.name == "equiv"
        and len(items) > 2
        and is_sign(items[-2], "space")
        and _is_bare_modulus(items[-1])
    ):
        right = placed(right, "modulo", joined(items[:-2]), content(items[-1]))
    if right.op != "modulo":
        return Term(
            term.op, (_side(context, left, right), _side(context, right, left)), "", term.start, term.end
        )
    if term.op not in ("eq", "ne"):
        raise fault(term, "only an equation can have a modulus")
    congruence = placed(term, "congruent", *context.read_all((left, *right.args)))
    return congruence if term.op == "eq" else placed(term, "not", congruence)


def _is_bare_modulus(item: Term) -> bool:
    """As the brackets of `17 \\equiv 2\\ (5)` hold."""
    return item.op == "group" and item.name == "()" and content(item).op in ("num", "sym")


def _side(context: Context, side: Term, other: Term) -> Term:
    """Dots stand for further sides. One item in braces is a set where the other side is one."""
    if side.op == "dots":
        return formal(side, r"\dots")
    value = context.read(side)
    is_set = (
        side.name == other.name == "braces" and side.op == other.op == "group" and content(other).op == "list"
    )
    return placed(side, "finite_set", value) if is_set and value.op != "finite_set" else value


def distributed(context: Context, term: Term) -> Term:
    subject, law = context.read(term.args[0]), term.args[1]
    context.law = law
    value = (chance(context, law, None, None) if symbol_name(scripts(law)[0]) else None) or context.read(law)
    context.law = None
    return placed(term, "sim", subject, probability.read_distribution(moved(value, law)), name=term.name)


def ordered(context: Context, term: Term) -> Term:
    """`A \\succ 0` and `X \\perp Y`."""
    left, right = context.read_all(term.args)
    if term.op == "perp" and any(name.startswith(r"\vec") for name in left.free):
        return placed(term, "eq", placed(term, "inner", left, right), ZERO)
    if term.op == "perp":
        return placed(term, "property", left, right, name="independent")
    if right.name not in ("0", r"\mathbf{0}"):
        context.opaque(term, "this order is not understood")
        return formal(term, rf"#1 \{term.op} #2", left, right)
    return placed(
        term, "property", left, name="positive_definite" if term.op == "succ" else "positive_semidefinite"
    )


def proposition(context: Context, term: Term) -> Term:
    facts = propositions(context, term)
    return facts[0] if len(facts) == 1 else placed(term, "and" if facts else "true", *facts)


def divisibility_listed(term: Term) -> Term:
    """Among conditions, the bar of `n > 0, 3 \\mid n` joins only its neighbours."""
    if (
        term.op != "given"
        or term.name
        or not any(side.op == "list" or side.name == ";" for side in term.args)
    ):
        return term
    (*before, divisor), (multiple, *after) = [
        side.args if side.name == ";" else members(side) for side in term.args
    ]
    divisor = divisor.args[0] if divisor.op in _ROLES else divisor
    return placed(term, "list", *before, spanning("given", (divisor, multiple)), *after)


def _parts(term: Term) -> list[Term]:
    """The items of a list, however they are parted and bracketed."""
    term = divisibility_listed(term)
    is_chain = term.op == "and" and all(step.op in STATEMENTS for step in term.args)
    is_bracketed = (term.op, term.name) == ("group", "()") and (
        content(term).op in _COMPLETE or any(part.op in _COMPLETE for part in members(content(term)))
    )
    if (
        term.op in ("list", *_ROLES)
        or term.name == ";"
        or is_bracketed
        or (term.op == "and" and not is_chain)
    ):
        return [part for member in term.args for part in _parts(member)]
    return [term]


def propositions(context: Context, term: Term) -> list[Term]:
    """What a list of conditions says, such as `x, y > 0` or `i = 1, \\dots, n`."""
    pending = _parts(term)[::-1]
    # A closing `\forall t` says nothing more, and is no further value of an equation.
    quantified = [member.args[0] for member in members(term) if member.op == "condition"]
    closing = list(takewhile(symbol_name, pending))
    if closing and closing[-1] in quantified and pending[len(closing) :]:
        del pending[: len(closing)]
    facts: list[Term] = []
    subjects: list[Term] = []
    while pending:
        part = pending.pop()
        if part.op in ("or", "not"):
            facts.append(part.with_args(tuple([proposition(context, branch) for branch in part.args])))
        elif part.op == "phrase":
            if part.name != "function":
                facts.append(Term("property", context.read_all(part.args), part.name))
        elif part.op == "true":
            facts.append(part)
        elif part.op == "given" and not part.name:
            divisor, multiple = context.read_all(part.args)
            facts.append(placed(part, "congruent", multiple, ZERO, divisor))
        elif part.op in _COMPLETE:
            facts += _stated(context, subjects, part, pending)
            subjects = []
        elif found := description(part):
            while is_word(items_of(part)[0].name) and pending and pending[-1].op == "sym":
                subjects.append(pending.pop())
            facts += described(context.read_all([*subjects, found[0]]), found[1], part)
            subjects = []
        else:
            subjects.append(part)
    # `\forall x` says nothing more.
    is_quantified = any(member.op == "condition" for member in members(term))
    are_letters = all(symbol_name(subject) and not is_word(subject.name) for subject in subjects)
    if subjects and not (is_quantified and are_letters):
        raise fault(subjects[0], "this is not a condition")
    return [step for fact in facts for step in (fact.args if fact.op == "and" else (fact,))]


def _stated(context: Context, subjects: list[Term], part: Term, pending: list[Term]) -> list[Term]:
    """A relation with the subjects before it, and with the items after it that belong to it."""
    count = next((at for at, other in enumerate(reversed(pending)) if other.op in _COMPLETE), len(pending))
    bare, closing = pending[: -count - 1 : -1], item_at(pending, len(pending) - count - 1)
    if (
        part.op == "eq"
        and bare
        and (any(item.op == "dots" for item in bare) or (closing is EMPTY and not subjects))
    ):
        del pending[-count:]
        named, values = context.read_all([*subjects, part.args[0]]), context.read_all([part.args[1], *bare])
        return [fact for subject in named for fact in enumerated(part, subject, values)]
    is_lower = part.op in ("lt", "le") and not part.args[0].free and part.args[1].op == "sym" and not subjects
    if is_lower and closing.op in ("lt", "le") and not closing.args[1].free and closing.args[0].op == "sym":
        # `0 < x, y < 1`
        del pending[-count - 1 :]
        inner = (part.args[1], *bare, closing.args[0])
        bounds = [(part.with_args((part.args[0], x)), closing.with_args((x, closing.args[1]))) for x in inner]
        return [context.read(bound) for pair in bounds for bound in pair]
    first = part.args[0] if part.op == "and" else part
    shared = [first.with_args((subject, first.args[1])) for subject in subjects if subject.op != "dots"]
    return list(context.read_all([*shared, part]))
