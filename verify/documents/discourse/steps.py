"""The chains of a document, parsed, and the steps that they are made of."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from verify.core.terms import ORDERINGS, Term, const, num, operators, sym, walk
from verify.documents.discourse.scopes import ScopePath
from verify.documents.layout.statements import Link, Side, Statement
from verify.documents.readers.blocks import Math
from verify.elaborate.memberships import as_one_relation, stated_range
from verify.latex.parser import parse_tokens
from verify.latex.reading import Notation, Reading, interpret, readings
from verify.latex.tokens import Token, Unreadable

Parsed = Term | Unreadable

EQUALITIES = frozenset({"eq", "define", "equiv"})
CHECKED = EQUALITIES | ORDERINGS | {"approx", "propto", "congruent", "sim"}
_BASES = {
    "e": r"\bnatural log|\bnats?\b|\bbase[- ]\$?e\b|自然对数",
    "2": r"\bin bits\b|\bbinary log|\bbase[- ]\$?(?:2|two)\b|以 ?\$?2\$? ?为底",
    "10": r"\b(?:common|decimal) log|\bbase[- ]\$?(?:10|ten)\b|常用对数|以 ?\$?10\$? ?为底",
}
_WORKED_OUT = frozenset({"add", "mul", "div", "pow", "fn"})
_ELEMENTARY = _WORKED_OUT | {"neg", "num", "const", "sym"}


@dataclass(eq=False, slots=True)
class Chain:
    """`sides[0] links[0] sides[1] …`, through as many rows and displays as it runs."""

    statement: Statement  # its opening
    realm: ScopePath
    notation: Notation
    sides: list[Side]
    blocks: list[Math]  # the formula that each side stands in
    syntax: list[Parsed]
    links: list[Link] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    previous: Chain | None = None  # the last chain before it that has a step
    explains: Link | None = None  # the sign in whose reason it stands
    terms: list[Term | None] = field(default_factory=list)  # the likeliest reading of each side

    @property
    def start(self) -> int:
        return self.sides[0].start

    def interpret(self, notation: Notation) -> None:
        self.notation = notation
        self.terms = [likeliest(side, notation) for side in self.syntax]
        if any(term and "i" in term.free for term in self.terms[:1]) and "i" not in notation.indices:
            # In `F_i = a^i`, the left side shows that the right side has no imaginary unit.
            counted = replace(notation, indices=notation.indices | {"i"})
            self.terms[1:] = [
                likeliest(side, counted) if term and const("i") in walk(term) else term
                for side, term in zip(self.syntax[1:], self.terms[1:], strict=True)
            ]
        for at, link in enumerate(self.links):
            # Only after its sign is N(0, 1) a distribution, and R^{m × n} a space.
            if link.op in ("sim", "in") and isinstance(right := self.syntax[at + 1], Term):
                said = likeliest(Term(link.op, (sym("x"), right)), notation)
                self.terms[at + 1] = said.args[1] if said and said.op == link.op else None

    def relation(self, at: int) -> Term | None:
        """The likeliest reading of a link and its two sides. In `Y = cX ~ D`, the law is that of Y."""
        link = self.links[at]
        left, right = (
            self.terms[0 if link.op in ("sim", "in") and self.links[0].op == "eq" else at],
            self.terms[at + 1],
        )
        if left is None or right is None or link.op in ("to", "other") or link.modulus:
            return None
        return Term("eq" if link.op in EQUALITIES else link.op, (left, right))

    @property
    def steps(self) -> list[Step]:
        places = [at for at, link in enumerate(self.links) if link.op in CHECKED or self._bounds_a_result(at)]
        return [Step(self, at, at + 1) for at in places]

    def _bounds_a_result(self, at: int) -> bool:
        """As `… = (x + 1)^2 + 1 ≠ 0` and `3/4 ∈ [0, 1]` do. `x ≠ 0` only states a condition."""
        if self.links[at].op == "to":
            return stated_range(self.syntax[at], self.syntax[at + 1], self.notation) is not None
        if self.links[at].op not in ("ne", "in") or len(self.terms) <= at + 1:
            return False
        value, bound = self.terms[at : at + 2]
        if value is None or bound is None or bound.free or value.op not in _WORKED_OUT:
            return False
        is_numeric = bound.op == "interval" if self.links[at].op == "in" else bound.op in ("num", "neg")
        is_result = at > 0 and self.links[at - 1].op in EQUALITIES and operators(value) <= _ELEMENTARY
        return is_numeric and (is_result or not value.free)


@dataclass(frozen=True, slots=True)
class Step:
    """The relation between two sides of a chain, usually neighbours."""

    chain: Chain
    left: int
    right: int

    @property
    def link(self) -> Link:
        return self.chain.links[self.right - 1]

    @property
    def block(self) -> Math:
        return self.chain.blocks[self.right]

    @property
    def syntax(self) -> tuple[Parsed, Parsed]:
        return self.chain.syntax[self.left], self.chain.syntax[self.right]

    @property
    def broken(self) -> bool:
        return self.chain.sides[self.left].broken or self.chain.sides[self.right].broken

    @property
    def unknown_macros(self) -> tuple[str, ...]:
        return tuple(
            dict.fromkeys((*self.chain.sides[self.left].unknown, *self.chain.sides[self.right].unknown))
        )

    def readings(self, syntax: Sequence[Parsed] = ()) -> Iterator[Reading]:
        """The plausible readings of its sides, or of those given, likeliest first. Raises `Unreadable`."""
        link, operands = self.link, []
        for operand in (*(syntax or self.syntax), *([parsed(link.modulus)] if link.modulus else [])):
            if isinstance(operand, Unreadable):
                raise operand
            operands.append(operand)
        left, right, *modulus = operands
        if link.op == "to" and (bounded := stated_range(left, right, self.chain.notation)):
            yield Reading(bounded, ())
            return
        if modulus:
            right = Term("modulo", (right, *modulus), "", right.start, right.end)
        op = "eq" if link.op in EQUALITIES else link.op
        sign = "equiv" if link.op == "equiv" else ""  # after ≡, a number in brackets is a modulus
        relation, notation = Term(op, (left, right), sign, link.start, link.end), self.chain.notation
        found = readings(relation, notation)
        if op == "in":
            found = (replace(each, term=as_one_relation(each.term)) for each in found)
        first = next(found)
        is_open = notation.log_base is None and any(
            part.name == "log" and not part.free for part in walk(first.term)
        )
        stated = stated_base(self.block) if is_open else None
        if stated and stated != "e":
            found = readings(relation, replace(notation, log_base=num(int(stated))))
            first = next(found)
        yield first
        if is_open and not stated:
            for base in (2, 10):
                other = next(readings(relation, replace(notation, log_base=num(base))))
                if other.term != first.term:
                    yield replace(other, choices=(*other.choices, f"log is to base {base}"))
        yield from found


def stated_base(block: Math) -> str | None:
    """The base of logarithms that the words at a formula name, if they name just one."""
    words = f"{block.before} {block.after}"
    named = [base for base, pattern in _BASES.items() if re.search(pattern, words, re.IGNORECASE)]
    return named[0] if len(named) == 1 else None


def parsed(tokens: Sequence[Token]) -> Parsed:
    try:
        return parse_tokens(tokens, on_page=True)
    except Unreadable as error:
        return error.with_traceback(None)


def likeliest(syntax: Parsed, notation: Notation) -> Term | None:
    try:
        return None if isinstance(syntax, Unreadable) else interpret(syntax, notation)
    except Unreadable:
        return None


def read_chains(formulas: Iterable[tuple[Math, ScopePath]], notation: Notation) -> list[Chain]:
    """In the order in which they open."""
    chains: list[Chain] = []
    opened: dict[Statement, Chain] = {}
    latest: dict[ScopePath, Chain] = {}

    statements = [
        (*found, block, realm)
        for block, realm in formulas
        for statement in block.statements
        for found in _with_asides(statement, None)
    ]
    for statement, explains, block, realm in statements:
        chain = opened.pop(statement.continues, None) if statement.continues else None
        if chain is None or chain.realm != realm:
            first = statement.sides[0]
            chain = Chain(statement, realm, notation, [first], [block], [parsed(first.tokens)])
            chain.previous, chain.explains = latest.get(realm), explains
            chains.append(chain)
        if statement.links and explains is None:
            latest[realm] = chain
        opened[statement] = chain
        chain.links += statement.links
        chain.labels += statement.labels
        for side in statement.sides[1:]:
            chain.sides.append(side)
            chain.blocks.append(block)
            chain.syntax.append(parsed(side.tokens))
    return chains


def _with_asides(statement: Statement, explains: Link | None) -> Iterator[tuple[Statement, Link | None]]:
    """The statement, then those in its remarks, each with the sign that it explains."""
    yield statement, explains
    # A remark belongs to every sign of its row, and reaches back to the first.
    first_signs: dict[Statement, Link] = {}
    for link in statement.links:
        for aside in link.asides:
            first_signs.setdefault(aside, link)
    for aside, link in first_signs.items():
        yield from _with_asides(aside, link)
