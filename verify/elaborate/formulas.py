"""A formula and its assumptions, as `check` reads them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from verify.core.claims import Claim
from verify.core.terms import ONE, RELATIONS, Term, free_in, fresh, node, rewrite, substitute, sym, walk
from verify.elaborate import declarations
from verify.elaborate.assumptions import (
    UnreadableAssumption,
    declared,
    implied,
    read_assumption,
    syntax_of,
    typed_tokens,
)
from verify.elaborate.caveats import caveats, guesses
from verify.elaborate.conventions import with_sure_meanings
from verify.elaborate.conventions.dependence import with_dependence, with_total_differentials
from verify.elaborate.memberships import as_relations
from verify.elaborate.probability.sequences import with_sequences_read
from verify.elaborate.sciences import with_subject
from verify.elaborate.sciences.complex_letters import over_complex
from verify.elaborate.shorthand import within_bounds, written_out
from verify.latex.meaning.propositions import divisibility_listed
from verify.latex.meaning.survey import D_LETTERS
from verify.latex.meaning.transposes import MAY_TRANSPOSE, transposed_names
from verify.latex.notation import Notation, Reading
from verify.latex.parser import parse_tokens
from verify.latex.printer import to_latex
from verify.latex.probability import speaks_of_chance
from verify.latex.reading import has_units, readings, statements
from verify.latex.syntax.trees import (
    EMPTY,
    core,
    fault,
    item_at,
    members,
    placed,
    scripts,
    spanning,
    symbol_name,
)

__all__ = ["Formula", "UnreadableAssumption", "read_assumption", "read_formula"]

_CHECK = Notation(standard=True, strict=True)
_MAY_HAVE_UNITS = re.compile(r"\\(?:text|mathrm|SI|si|qty|unit)\b")
_OF_CHANCE = re.compile(r"random|\\sim|Markov|densit|independent")
_RIVAL_LIMIT = 8
_NOT_CHECKED = "only equations and inequalities can be checked"


@dataclass(frozen=True, slots=True)
class Formula:
    steps: tuple[Claim, ...]
    reading: tuple[str, ...]
    notation: Notation
    syntax: Term
    assumptions: tuple[Term, ...]

    def rivals(self) -> list[Formula]:
        """The other readings that a careful reader might take."""
        others = islice(readings(self.syntax, self.notation), 1, _RIVAL_LIMIT)
        return [
            _formula(other, self.notation, self.syntax, self.assumptions) for other in others if other.close
        ]


def read_formula(latex: str, assume: Iterable[str] = ()) -> Formula:
    """The steps of a relation, a chain, or several of them. Raises `Unreadable`."""
    tokens, texts = typed_tokens(latex), tuple(assume)
    claims, conditions = _split(parse_tokens(tokens))
    chance = speaks_of_chance(tokens) or any(map(_OF_CHANCE.search, texts))
    # Conditions within the formula have spans, which the cache would not tell apart.
    setting = _setting.__wrapped__ if conditions else _setting
    notation, facts = setting(texts, tuple(conditions), replace(_CHECK, chance=True) if chance else _CHECK)
    if facts and _MAY_HAVE_UNITS.search(latex) and has_units(claims, notation):
        trees = [*syntax_of(texts), *conditions]
        if any(has_units(tree, notation) for tree in trees):
            notation, facts = setting(texts, tuple(conditions), replace(_CHECK, chance=chance, measured=True))
    if MAY_TRANSPOSE.search(latex):
        notation = replace(notation, matrices=notation.matrices | transposed_names([claims]))
    return _formula(next(readings(claims, notation)), notation, claims, facts)


@lru_cache(maxsize=256)
def _setting(
    texts: tuple[str, ...], conditions: tuple[Term, ...], base: Notation
) -> tuple[Notation, tuple[Term, ...]]:
    """The notation that the assumptions set, and what they say."""
    notation = declared([*syntax_of(texts), *conditions], base)
    facts = [fact for text in texts for fact in read_assumption(text, notation)]
    facts += [fact for tree in conditions for fact in statements(tree, notation)]
    facts = [each for fact in facts for each in declarations.with_set_read(fact)]
    return implied(facts, notation), tuple(facts)


def _formula(reading: Reading, notation: Notation, syntax: Term, facts: tuple[Term, ...]) -> Formula:
    means = _means(reading.term, facts)
    term = rewrite(reading.term, lambda part: _of_the_first(part, means)) if means else reading.term
    term = within_bounds(substitute(term, means), facts)
    terms, meanings = with_sure_meanings((term, *written_out(facts, reading.term)))
    term, *assumptions = with_dependence(terms, stands_alone=True)
    if not syntax.free.isdisjoint(D_LETTERS) and not any(fact.op == "eq" for fact in facts):
        term = with_total_differentials(term)
    steps, pending = [], [term]
    while pending:
        part = pending.pop()
        if part.op == "and":
            pending += reversed(part.args)
        elif part.op in RELATIONS:
            claim = over_complex(Claim(part, tuple(assumptions)))
            steps.append(
                with_subject(claim) or with_sequences_read(declarations.declared(claim, assumptions))
            )
        elif part.op == "in" and (relations := as_relations(part)):
            pending += reversed(relations)
        else:
            raise fault(part, _NOT_CHECKED)
    words = [*reading.choices, *[f"{name} is the mean" for name in means], *caveats(term, facts)]
    words += [f"{to_latex(symbol)} is {to_latex(meaning)}" for symbol, meaning in meanings.items()]
    words += dict.fromkeys(guess for step in steps for guess in guesses(step))
    return Formula(tuple(steps), tuple(words), notation, syntax, facts)


def _means(term: Term, facts: Sequence[Term]) -> dict[str, Term]:
    """`\\bar x` is the mean of the `x_i`, unless an assumption speaks of it."""
    if not (names := {name for name in term.free if name.startswith(r"\bar{")}):
        return {}
    names -= free_in(facts)
    means = {}
    # A sample that only the assumptions speak of has n members, or as many as the m of `X_1, \dots, X_m`.
    averaged = [part for part in walk(term) if part.op in ("expect", "var", "cov")]
    entries = [part for fact in facts for part in walk(fact) if part.op == "index"] if averaged else []
    for entry in sorted(entries, key=_is_last):
        if (name := rf"\bar{{{entry.args[0].name}}}") in names & free_in(averaged):
            count = entry.args[1] if _is_last(entry) else sym("n")
            means[name] = _mean(entry.args[0], fresh("i", term.free), count)
    for total in [part for part in walk(term) if part.op in ("sum", "sum_over")]:
        if total.args[2:3] not in ((), (ONE,)):
            continue
        variable, body = total.args[:2]
        for entry in walk(body):
            if (
                entry.op == "index"
                and entry.args[1:] == (variable,)
                and (name := rf"\bar{{{entry.args[0].name}}}") in names
            ):
                count = total.args[3] if total.op == "sum" else total.with_args((variable, ONE))
                means[name] = node("div", total.with_args((variable, entry, *total.args[2:])), count)
    return means


def _is_last(entry: Term) -> bool:
    return entry.args[1].op == "sym" and entry.args[1].name not in "ijk"


def _mean(family: Term, index: Term, count: Term) -> Term:
    return node("div", node("sum", index, node("index", family, index), ONE, count), count)


def _of_the_first(term: Term, means: dict[str, Term]) -> Term:
    """`\\bar X_m` is the mean of the first m."""
    if term.op != "index" or len(term.args) != 2 or term.args[0].name not in means:
        return term
    entry = means[term.args[0].name].args[0].args[1]
    return _mean(entry.args[0], fresh("i", term.free), term.args[1])


def _is_claim(term: Term) -> bool:
    return term.op in RELATIONS or (term.op == "and" and all(map(_is_claim, term.args)))


def _is_condition(term: Term, following: Term) -> bool:
    """After a comma, `x > 0` and `n = 1, 2, \\dots` are conditions, but `b = 4` and `b^2 > 0` are claims."""
    if not _is_claim(term):
        return term.op != "statement"
    steps = term.args if term.op == "and" else (term,)
    if steps[0].op in ("eq", "approx"):
        return following.op in ("num", "dots")
    sides = [side.args[0] if side.name == "||" else side for step in steps for side in step.args[:2]]
    return any(symbol_name(core(side)) and scripts(side)[2] is EMPTY for side in sides[:2])


def _split(tree: Term) -> tuple[Term, list[Term]]:
    """What is claimed, and the conditions that stand before it and after it."""
    conditions = []
    while tree.op == "implies" or (tree.op == "given" and tree.name == ":"):
        if not symbol_name(core(tree.args[0])):
            conditions.append(tree.args[0])
        tree = tree.args[1]
    parts = members(divisibility_listed(tree))
    if parts[0].op == "condition" and len(parts) > 1:
        conditions.append(spanning("list", parts[:-1]))
        parts = parts[-1:]
    if len(parts) > 1 and parts[0].op == "to" and parts[1].op == "condition" and parts[1].args[0].op == "to":
        parts = (_limit(parts[0], parts[1].args[0]), *parts[2:])
    ends = [at for at in range(1, len(parts)) if _is_condition(parts[at], item_at(parts, at + 1))]
    if ends:
        conditions.append(spanning("list", parts[ends[0] :]))
    claims = [
        _claim(part.args[0] if part.op == "statement" else part) for part in parts[: min(ends, default=None)]
    ]
    return (claims[0] if len(claims) == 1 else spanning("and", claims)), conditions


def _claim(term: Term) -> Term:
    if term.op == "given" and not term.name:
        # `3 \mid n^3 - n`
        divisor, multiple = term.args
        return placed(term, "eq", multiple, placed(divisor, "modulo", Term("num", (), "0"), divisor))
    if not _is_claim(term) and term.op != "in":
        is_statement = term.op in ("sim", "to", "iff", "implies", "or", "subset", "notin", "and")
        raise fault(term, _NOT_CHECKED if is_statement else "there is no relation, such as `=`, to check")
    return term


def _limit(tendency: Term, approach: Term) -> Term:
    """`f \\to L \\text{ as } x \\to a` as an equation."""
    body, value = tendency.args
    operator = placed(body, "script", placed(body, "operator", name="lim"), approach, EMPTY)
    return placed(
        tendency, "eq", placed(body, "sequence", operator, placed(body, "group", body, name="{}")), value
    )
