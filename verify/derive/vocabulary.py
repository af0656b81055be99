"""Turns what a function wrote, in SymPy or LaTeX, into terms, and knows the notations among them."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import sympy

from verify.core.claims import Claim
from verify.core.terms import RELATIONS, Term, node, rewrite, sym
from verify.derive.declarations import Declaration
from verify.derive.places import Misuse, Place
from verify.derive.plans import Statement
from verify.derive.signatures import Signature, size_term
from verify.latex.tokens import Unreadable
from verify.symbolic.justifications import universal_indices
from verify.symbolic.lift import Unliftable, lift, symbol_name

_PROPOSITIONS = RELATIONS | {"and", "or", "not", "true", "in"}


class Vocabulary:
    def __init__(
        self, signature: Signature, meaning_of: Callable[[Declaration, Place], tuple[Vocabulary, Term]]
    ) -> None:
        self.signature = signature
        self.meaning_of = meaning_of  # a notation's own vocabulary, and what it stands for
        self.notations: dict[str, Declaration] = {}

    def side(self, written: Any, place: Place) -> Term:
        term = self.term(written, place)
        if term.op in _PROPOSITIONS:
            raise Misuse("a side must be an expression, not a relation", place)
        return term

    def hypotheses(self, written: Any, place: Place) -> tuple[Term, ...]:
        if isinstance(written, str):
            try:
                return self.signature.read_hypothesis(written)
            except Unreadable as error:
                raise Misuse(str(error), place) from None
        if isinstance(written, bool):
            raise Misuse(f"this hypothesis is Python's `{written}`: write `Eq(a, b)` or `Ne(a, b)`", place)
        term = self.term(written, place)
        if term.op not in _PROPOSITIONS:
            raise Misuse("a hypothesis must be a relation", place)
        return term.args if term.op == "and" else (term,)

    def term(self, written: Any, place: Place) -> Term:
        try:
            term = self.signature.read(written) if isinstance(written, str) else lift(written)
        except (Unliftable, Unreadable) as error:
            raise Misuse(str(error), place) from None
        for part in sympy.preorder_traversal(written) if isinstance(written, sympy.Basic) else ():
            if declaration := getattr(part, "declaration", None):
                within, _ = self.meaning_of(declaration, place)
                self.adopt({declaration.symbol: declaration, **within.unknowns}, place)
        return term

    @property
    def unknowns(self) -> dict[str, Declaration]:
        """These keep their names wherever a statement goes, so no two may share one."""
        return {
            name: declaration for name, declaration in self.notations.items() if declaration.kind == "unknown"
        }

    def adopt(self, notations: Mapping[str, Declaration], place: Place) -> None:
        for name, declaration in notations.items():
            if (
                name in self.signature.domains
                or self.notations.setdefault(name, declaration).key != declaration.key
            ):
                raise Misuse(f"two different things are written `{name}`", place)

    def unfold(self, term: Term, examples: bool = False) -> Term:
        """With each notation's meaning for its name and, if `examples`, each unknown's example."""
        if term.free.isdisjoint(self.notations):
            return term
        is_call = term.op == "call"
        name = term.args[0] if is_call else term
        arguments = tuple(self.unfold(argument, examples) for argument in term.args[is_call:])
        declaration = self.notations.get(name.name) if name.op == "sym" else None
        if declaration is None or (declaration.kind == "unknown" and not examples):
            return term.with_args((name, *arguments) if is_call else arguments)
        within, body = self.meaning_of(declaration, declaration.place)
        values = dict(zip(within.signature.domains, arguments, strict=False))
        return within.signature.instance(within.unfold(body, examples), values, self.signature)

    def statement(self, relation: Term, hypotheses: Sequence[Term], beside: Sequence[Term] = ()) -> Statement:
        """The domains of the parameters are assumed too, for those in it or `beside` it."""
        scope = Claim(self.unfold(node("and", relation, *beside)), tuple(map(self.unfold, hypotheses)))
        domains = self.signature.assumptions([scope.relation, *scope.assumptions], universal_indices(scope))
        assumptions = tuple(dict.fromkeys([*domains, *hypotheses]))
        claim, goal = (
            Claim(self.unfold(relation, examples), tuple(self.unfold(term, examples) for term in assumptions))
            for examples in (True, False)
        )
        return Statement(self.printable(relation), claim, goal, self._undeclared(relation))

    def _undeclared(self, relation: Term) -> tuple[str, ...]:
        sizes = [size_term(size).name for domain in self.signature.domains.values() for size in domain.sizes]
        names = relation.free.difference(self.signature.domains, self.notations, sizes)
        return () if self.signature.chance else tuple(sorted(name for name in names if name[0] != "#"))

    def printable(self, term: Term) -> Term:
        """Notations follow their templates, and a function that is an argument has a dot for its variable."""

        def shown(part: Term) -> Term:
            if part.op == "sym" and part.name.startswith("#"):
                return sym(r"\cdot")
            declaration = self.notations.get(part.args[0].name) if part.op == "call" else None
            if declaration and declaration.template:
                return written(declaration, part.args[1:])
            return part.args[0] if part.op == "lambda" else part

        return rewrite(term, shown)


def written(notation: Declaration, arguments: Sequence[Term]) -> Term:
    """A notation's template, filled in. A parameter that is left out keeps its name."""
    names = [sym(symbol_name(name)) for name in inspect.signature(notation.function).parameters]
    return Term("formal", (*arguments, *names[len(arguments) :]), notation.template)
