"""A formula and its assumptions, as `check` reads them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from verify.core.claims import Claim
from verify.core.terms import OPERATORS_IN_A_VARIABLE, RELATIONS, Term, sym, walk
from verify.latex.macros import expand
from verify.latex.notation import Notation
from verify.latex.parser import parse_tokens
from verify.latex.probability import speaks_of_chance
from verify.latex.reading import readings, statements
from verify.latex.survey import plain_name
from verify.latex.syntax import core, fault, members, spanning
from verify.latex.tokens import Token, Unreadable, tokenize

_DELIMITERS = re.compile(r"\s*(?:\$\$?(?P<a>.*?)\$\$?|\\[\[(](?P<b>.*)\\[\])])[\s.,]*", re.DOTALL)
_WORDS = re.compile(r"(?<=[\s$}])(?:(?:is|are) |an? )*(?:[a-z][a-z.-]{2,}\b[ ,.]*(?:an? )?)+$")
_CHECK = Notation(standard=True, strict=True)


class UnreadableAssumption(Unreadable):
    """Its offsets are into `text`, the assumption at fault."""

    text = ""


@dataclass(frozen=True, slots=True)
class Formula:
    steps: tuple[Claim, ...]
    reading: tuple[str, ...]
    notation: Notation
    syntax: Term

    def rivals(self) -> list[Formula]:
        """The other readings that a careful reader might take."""
        others = islice(readings(self.syntax, self.notation), 1, 8)
        assumptions = self.steps[0].assumptions
        return [
            replace(self, steps=_steps(other.term, assumptions), reading=other.choices)
            for other in others
            if other.close
        ]


def read_formula(latex: str, assume: Iterable[str] = ()) -> Formula:
    """The steps of a relation, a chain, or several of them. Raises `Unreadable`."""
    tokens = _tokens(latex)
    claims, conditions = _split(parse_tokens(tokens))
    texts = list(assume)
    chance = speaks_of_chance(tokens) or any("random" in text or r"\sim" in text for text in texts)
    notation = replace(_CHECK, chance=True) if chance else _CHECK
    facts: tuple[Term, ...] = ()
    if conditions or texts:
        trees = [(text, _guarded(text)) for text in texts] + [("", tree) for tree in conditions]
        notation = _declared([tree for _, tree in trees], notation)
        facts = tuple(fact for text, tree in trees for fact in _facts(text, tree, notation))
        notation = _implied(facts, notation)
    reading = next(readings(claims, notation))
    return Formula(_steps(reading.term, facts), reading.choices, notation, claims)


def read_assumption(text: str, notation: Notation) -> tuple[Term, ...]:
    """What an assumption says, in LaTeX (`0 < p < 1`) or in words (`A symmetric`)."""
    return _facts(text, _guarded(text), notation)


def _tokens(latex: str) -> list[Token]:
    if percent := re.search(r"\d ?%", latex):
        raise Unreadable("`%` starts a comment: write `\\%`", percent.end() - 1, percent.end())
    wrapped = _DELIMITERS.fullmatch(latex)
    tokens = expand(tokenize(latex, *wrapped.span(wrapped.lastindex or 0)) if wrapped else tokenize(latex))
    if not tokens:
        raise Unreadable("there is no formula", 0, len(latex))
    return tokens


def _guarded(text: str) -> Term:
    try:
        words = _WORDS.search(text) if text[-2:].replace(".", "").isalpha() else None
        if words is None:
            return parse_tokens(_tokens(text))
        start = words.start()
        subjects = [token for token in tokenize(text, 0, start) if token.text != "$"]
        wrapper = [Token(word, start, start) for word in (r"\text", "{")]
        return parse_tokens(
            expand([*subjects, *wrapper, *tokenize(text, start), Token("}", len(text), len(text))])
        )
    except Unreadable as error:
        raise _in_assumption(error, text) from None


def _facts(text: str, tree: Term, notation: Notation) -> tuple[Term, ...]:
    try:
        return statements(tree, notation)
    except Unreadable as error:
        raise (_in_assumption(error, text) if text else error) from None


def _in_assumption(error: Unreadable, text: str) -> UnreadableAssumption:
    failure = UnreadableAssumption(f"in the assumption `{text}`: {error.message}", error.start, error.end)
    failure.text = text
    return failure


def _is_claim(term: Term) -> bool:
    return term.op in RELATIONS or (term.op == "and" and all(map(_is_claim, term.args)))


def _is_condition(term: Term) -> bool:
    """After a comma, `x > 0` is a condition, but `b^2 = 4` is one more claim."""
    if not _is_claim(term):
        return True
    steps = term.args if term.op == "and" else (term,)
    subjects = [side.args[0] if side.name == "||" else side for step in steps for side in step.args]
    return any(
        plain_name(core(side)) and (side.op != "script" or side.args[2].op == "empty")
        for side in subjects[: 2 if steps[0].op != "eq" else 1]
    )


def _split(tree: Term) -> tuple[Term, list[Term]]:
    """What is claimed, and the conditions that stand with it."""
    conditions = []
    if tree.op == "implies":
        conditions.append(tree.args[0])
        tree = tree.args[1]
    if (
        tree.op == "given"
        and tree.name == ":"
        and not _is_claim(tree.args[0])
        or (tree.op == "given" and tree.name == ":")
    ):
        conditions.append(tree.args[0])
        tree = tree.args[1]
    parts = members(tree)
    count = next(
        (at for at in range(1, len(parts)) if parts[at].name != "row" and _is_condition(parts[at])),
        len(parts),
    )
    if count < len(parts):
        conditions.append(spanning("list", parts[count:]))
    claims = [part.args[0] if part.op == "statement" else part for part in parts[:count]]
    for claim in claims:
        if not _is_claim(claim):
            is_statement = claim.op in ("in", "sim", "to", "iff", "implies", "or", "subset", "notin")
            raise fault(
                claim,
                "only equations and inequalities can be checked"
                if is_statement
                else "there is no relation, such as `=`, to check",
            )
    return (claims[0] if len(claims) == 1 else spanning("and", claims)), conditions


def _declared(trees: Sequence[Term], notation: Notation) -> Notation:
    """A letter that an assumption is about has no standard meaning."""
    names, functions = set(), set()
    for tree in trees:
        for part in members(tree):
            for step in part.args if part.op == "and" else (part,):
                sides = (
                    step.args[: 1 if step.op in ("eq", "in", "ne") else 2]
                    if step.op in RELATIONS | {"in", "sim"}
                    else (step,)
                )
                for side in sides:
                    first, *rest = side.args if side.op == "sequence" else (side,)
                    name = plain_name(core(first))
                    if rest and core(rest[0]).name == "()" and len(rest) == 1 and step.op == "eq":
                        functions.add(name)
                    elif not rest or rest[-1].name.startswith((r"\text", r"\mathrm")):
                        is_constant = name in ("e", r"\pi", r"\infty") and (
                            side is not step.args[0]
                            or step.op not in ("in", "eq")
                            and name != "e"
                            or first.op == "script"
                        )
                        names.add("" if is_constant else name)
    return replace(notation, variables=frozenset(names - {""}), functions=frozenset(functions - {""}))


def _implied(facts: Sequence[Term], notation: Notation) -> Notation:
    """The matrices and complex numbers that the assumptions bring in."""
    matrices, complexes = set(), set()
    for fact in facts:
        if fact.op == "in":
            subject, place = fact.args
            names = {(subject.args[0] if subject.op == "index" else subject).name}
            if place.op == "space":
                matrices |= names
            elif place.name == "C":
                complexes |= names
        elif fact.op == "property" and fact.name in _MATRIX_PROPERTIES:
            matrices |= fact.free
    if not matrices and not complexes:
        return notation
    return replace(notation, matrices=frozenset(matrices), complexes=frozenset(complexes))


_MATRIX_PROPERTIES = frozenset(
    {
        "symmetric",
        "orthogonal",
        "idempotent",
        "diagonal",
        "invertible",
        "positive_definite",
        "positive_semidefinite",
    }
)


def _steps(term: Term, facts: tuple[Term, ...]) -> tuple[Claim, ...]:
    term, *assumptions = with_dependence((term, *facts))
    relations, pending = [], [term]
    while pending:
        part = pending.pop()
        if part.op == "and":
            pending += reversed(part.args)
        elif part.op in RELATIONS:
            relations.append(part)
        else:
            raise fault(part, "only equations and inequalities can be checked")
    return tuple([Claim(relation, tuple(assumptions)) for relation in relations])


def with_dependence(terms: Sequence[Term]) -> Sequence[Term]:
    """The terms with `y` as `y(x)` throughout, if they speak of `dy/dx` or of `y'`."""
    depends: dict[str, dict[Term, None]] = {}
    primed: dict[str, None] = {}
    variables: dict[Term, None] = {}
    for term in terms:
        for part in walk(term):
            if part.op == "derivative":
                variable, body = part.args[:2]
                variables[variable] = None
                while body.op == "derivative":
                    body = body.args[1]
                if body.op == "sym" and body != variable:
                    depends.setdefault(body.name, {})[variable] = None
            elif part.op == "prime" and part.args[0].op == "sym":
                primed[part.args[0].name] = None
    for name in primed:
        depends.setdefault(name, dict.fromkeys(list(variables)[:1] or [sym("x")]))
    if not depends:
        return terms

    def visit(term: Term, open_names: frozenset[str]) -> Term:
        head = term.args[0] if term.op == "prime" else term
        if head.op == "sym":
            if head.name not in open_names:
                return term
            inputs = [visit(variable, open_names - {head.name}) for variable in depends[head.name]]
            return Term("call", (term, *inputs), "", term.start, term.end)
        if term.op in OPERATORS_IN_A_VARIABLE and term.args[0].name in open_names and term.op == "derivative":
            # dy/du, where u itself depends on x, is a quotient of derivatives in x.
            inner = next(iter(depends[term.args[0].name]))
            if term.args[2].name != "1" or inner.name in depends:
                raise fault(term, "it is not clear what depends on what")
            rates = [
                Term("derivative", (inner, visit(part, open_names), term.args[2]), term.name)
                for part in term.args[1::-1]
            ]
            return Term("div", tuple(rates), "", term.start, term.end)
        kept = 1 if term.op in ("call", "index") else 0
        return term.with_args((*term.args[:kept], *[visit(arg, open_names) for arg in term.args[kept:]]))

    return [visit(term, frozenset(depends)) for term in terms]
