"""From syntax to meaning: the readings of a syntax tree, as terms of `docs/terms.md`."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

from verify.core.terms import RELATIONS, Term
from verify.latex import brackets, names, powers, products, propositions, sums, units
from verify.latex.context import Choice, Context, Rule
from verify.latex.notation import Notation, Reading
from verify.latex.survey import survey
from verify.latex.syntax import fault, placed
from verify.latex.tokens import Unreadable

__all__ = ["Notation", "Reading", "interpret", "learn", "readings", "statements"]

# At most this many combinations of choices are tried.
READING_LIMIT = 24


def _same(context: Context, term: Term) -> Term:
    return Term(term.op, tuple([context.read(arg) for arg in term.args]), term.name, term.start, term.end)


def _list(context: Context, term: Term) -> Term:
    if term is context.root and any(
        part.op in propositions.STATEMENTS | {"and", "condition"} for part in term.args
    ):
        return propositions.proposition(context, term)
    return placed(term, "tuple", *[context.read(member) for member in term.args])


def _given(context: Context, term: Term) -> Term:
    if term.name == ":" and term.args[1].op == "sim" and term.args[0].op == "sym":
        return placed(term.args[1], "sim", *context.read(term.args[1]).args, name=term.args[0].name)
    if term.name == ":":
        raise fault(term, "a colon is not understood here")
    return _same(context, term)


def _refuse(message: str) -> Rule:
    def rule(_context: Context, term: Term) -> Term:
        raise fault(term, message)

    return rule


_RULES: dict[str, Rule] = {
    **dict.fromkeys(("neg", "pm", "mp", "and", "or", "not", "true", "differential", "stack"), _same),
    **dict.fromkeys(("union", "intersection", "setminus"), _same),
    **dict.fromkeys(RELATIONS, propositions.relation),
    **dict.fromkeys(("in", "notin"), propositions.membership),
    **dict.fromkeys(("perp", "succ", "succeq"), propositions.ordered),
    **dict.fromkeys(("sqrt", "root"), brackets.root),
    "sym": names.symbol,
    "accent": names.accented,
    "script": powers.script,
    "postfix": powers.postfix,
    "sequence": products.sequence,
    "add": sums.add,
    "group": brackets.group,
    "frac": brackets.fraction,
    "binom": brackets.binomial,
    "grid": brackets.grid,
    "sim": propositions.distributed,
    "list": _list,
    "given": _given,
    "read": lambda _context, term: term.args[0],
    "dots": lambda _context, term: placed(term, "dots"),
    "emptyset": lambda _context, term: placed(term, "finite_set"),
    "operator": _refuse("this operator has nothing to act on"),
    "modulo": _refuse("a modulus belongs at the end of an equation"),
    "to": _refuse("an arrow is not understood outside a limit"),
    "unit": _refuse("a unit needs an amount before it"),
    "sign": _refuse("this sign is not expected here"),
}


def readings(term: Term, notation: Notation) -> Iterator[Reading]:
    """Every plausible reading, likeliest first. Raises `Unreadable` if there is none."""
    queue: deque[tuple[frozenset[Choice], bool]] = deque([(frozenset(), False)])
    tried, seen = {queue[0][0]}, []
    failure = None
    for _ in range(READING_LIMIT):
        if not queue:
            break
        overruled, close = queue.popleft()
        context = Context(term, notation, _RULES, overruled)
        try:
            meaning = context.read(term)
            if context.has_units:
                meaning = units.resolved(context, meaning)
        except Unreadable as error:
            if notation.strict and not overruled:
                raise
            failure = failure or error
        else:
            if meaning not in seen:
                seen.append(meaning)
                yield Reading(meaning, tuple(context.notes), close)
        for choice, is_close in sorted(context.choices.items(), key=lambda item: not item[1]):
            if (more := overruled | {choice}) not in tried and (seen or is_close):
                tried.add(more)
                queue.append((more, is_close and (close or not overruled)))
    if failure and not seen:
        raise failure


def interpret(term: Term, notation: Notation) -> Term:
    """The likeliest reading."""
    return next(readings(term, notation)).term


def statements(term: Term, notation: Notation) -> tuple[Term, ...]:
    """The separate propositions of a condition such as `x, y > 0` or `n \\text{ even}`."""
    context = Context(term, notation, _RULES, frozenset())
    facts = propositions.propositions(context, term)
    return tuple([units.resolved(context, fact) for fact in facts] if context.has_units else facts)


def learn(terms: Iterable[Term], notation: Notation) -> Notation:
    """`notation`, and what these syntax trees show: which names are functions, and which are indices."""
    found = survey(terms)
    called = {name.removesuffix("_") for name in found.called}
    values = {name for name in found.bare - found.called if not name.endswith("_")} - names.SPECIAL_LETTERS
    return replace(
        notation,
        functions=notation.functions | (called - notation.variables),
        variables=notation.variables | (values - notation.functions - called),
        indices=notation.indices | found.bound - {"i"},
    )
