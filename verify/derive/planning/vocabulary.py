"""Turns what a function wrote, in SymPy or LaTeX, into terms, and knows the notations among them."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import sympy

from verify.core.claims import Claim
from verify.core.properties import property_of
from verify.core.terms import RELATIONS, Term, free_in, node, rewrite, sym, walk
from verify.derive.language.calc import Convergence
from verify.derive.language.declarations import Declaration
from verify.derive.language.domains import size_term
from verify.derive.language.places import Misuse, Place
from verify.derive.planning.signatures import Signature
from verify.derive.plans import Statement, for_sampling
from verify.functions.numbers import literal
from verify.latex.printer import to_latex
from verify.latex.tokens import Unreadable
from verify.numeric.evaluation.values import as_term
from verify.symbolic.expressions.lift import Unliftable, lift, symbol_name
from verify.symbolic.justifications import CONVERGES, universal_indices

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
        if isinstance(written, Convergence):
            subject = self.side(written.subject, place)
            if self.unfold(subject).op not in ("sum", "prod", "integral", "limit"):
                raise Misuse("`converges` takes one integral, series, product or limit", place)
            return (property_of(CONVERGES, subject),)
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
        if not isinstance(written, sympy.Basic):
            return term
        for part in sympy.preorder_traversal(written):
            if declaration := getattr(part, "declaration", None):
                within, _ = self.meaning_of(declaration, place)
                self.adopt({declaration.symbol: declaration, **within.unknowns}, place)
        return term

    @property
    def unknowns(self) -> dict[str, Declaration]:
        """The unknown functions in use. They keep their names in every statement, so no two may share one."""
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
        """`term` with each notation's meaning for its name and, if `examples`, each unknown's example."""
        if term.free.isdisjoint(self.notations):
            return term
        is_call = term.op == "call"
        name, *operands = term.args if is_call else (term, *term.args)
        arguments = tuple(self.unfold(operand, examples) for operand in operands)
        declaration = self.notations.get(name.name) if name.op == "sym" else None
        if declaration is None or (declaration.kind == "unknown" and not examples):
            return term.with_args((name, *arguments) if is_call else arguments)
        within, body = self.meaning_of(declaration, declaration.place)
        values = dict(zip(within.signature.domains, arguments, strict=False))
        return within.signature.instance(within.unfold(body, examples), values, self.signature)

    def statement(self, relation: Term, hypotheses: Sequence[Term], beside: Sequence[Term] = ()) -> Statement:
        """The relation under the hypotheses, and the domains of the parameters in it or `beside` it."""
        scope = Claim(self.unfold(node("and", relation, *beside)), tuple(map(self.unfold, hypotheses)))
        domains = self.signature.assumptions([scope.relation, *scope.assumptions], universal_indices(scope))
        assumptions = tuple(dict.fromkeys([*domains, *hypotheses]))
        # Only `approx` rounds.
        exact = relation if relation.op == "approx" else rewrite(relation, _as_fraction)
        claim, goal = (
            Claim(self.unfold(exact, examples), tuple(self.unfold(term, examples) for term in assumptions))
            for examples in (True, False)
        )
        sampled = Claim(claim.relation, for_sampling(claim.assumptions))
        shown, undeclared = self.printable(relation), self._undeclared(relation)
        definitions = tuple(dict.fromkeys(self._definitions(relation)))
        return Statement(shown, sampled, goal, undeclared, claim != goal, definitions)

    def describe(self, relations: Sequence[Term], hypotheses: Sequence[Term]) -> tuple[str, ...]:
        """All that is assumed of these relations, as LaTeX: the domains, then the hypotheses."""
        scope = Claim(self.unfold(node("and", *relations)), tuple(map(self.unfold, hypotheses)))
        universal = universal_indices(scope)
        said = self.signature.describe([scope.relation, *scope.assumptions], universal)
        said += self.smoothness(relations)
        for term in hypotheses:
            everywhere = ", ".join(
                sorted(term.free & universal | self.signature.places_in(term, scope.relation))
            )
            suffix = rf" \text{{ for all }} {everywhere}" if everywhere else ""
            said.append(to_latex(self.printable(term)) + suffix)
        return tuple(dict.fromkeys(said))

    def smoothness(self, relations: Sequence[Term]) -> tuple[str, ...]:
        """That the unknown functions under a derivative, an integral or a limit are smooth, as LaTeX."""
        parts = walk(self.unfold(node("and", *relations)))
        calculus = [part for part in parts if part.op in ("derivative", "integral", "limit")]
        names = sorted(free_in(calculus) & self.unknowns.keys())
        return tuple(_function_name(self.unknowns[name]) + r" \text{ smooth}" for name in names)

    def _definitions(self, term: Term) -> Iterator[str]:
        """What each notation in `term` stands for, with the arguments that its template hides, as LaTeX."""
        name, *arguments = term.args if term.op == "call" else (term,)
        notation = self.notations.get(name.name) if name.op == "sym" else None
        if notation and notation.kind == "notation":
            within, body = self.meaning_of(notation, notation.place)
            passed = enumerate(zip(within.signature.domains, arguments, strict=False), 1)
            hidden = [
                to_latex(node("eq", sym(parameter), self.printable(value)))
                for position, (parameter, value) in passed
                if notation.template and f"#{position}" not in notation.template and value != sym(parameter)
            ]
            yield within.equation(notation, body) + (r" \text{ with } " + ", ".join(hidden) if hidden else "")
            yield from within._definitions(body)
        for part in arguments if term.op == "call" else term.args:
            yield from self._definitions(part)

    def equation(self, notation: Declaration, body: Term) -> str:
        """`notation = body` as LaTeX, for the notation or unknown whose vocabulary this is."""
        name = sym(notation.symbol)
        used = self.signature.domains if notation.kind == "unknown" else body.free
        inputs = [sym(parameter) for parameter in self.signature.domains if parameter in used]
        call = node("call", name, *inputs) if inputs else name
        return to_latex(
            node("eq", written(notation, ()) if notation.template else call, self.printable(body))
        )

    def _undeclared(self, relation: Term) -> tuple[str, ...]:
        sizes = [size_term(size).name for domain in self.signature.domains.values() for size in domain.sizes]
        names = relation.free.difference(self.signature.domains, self.notations, sizes)
        return (
            () if self.signature.has_probability else tuple(sorted(name for name in names if name[0] != "#"))
        )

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


def _as_fraction(term: Term) -> Term:
    is_decimal = term.op == "num" and not term.name.isdigit()
    return as_term(literal(term.name)) if is_decimal else term


def _function_name(unknown: Declaration) -> str:
    return to_latex(written(unknown, ())) if unknown.template else unknown.symbol


def written(notation: Declaration, arguments: Sequence[Term]) -> Term:
    """A notation's template, filled in. A parameter that is left out keeps its name."""
    names = [sym(symbol_name(name)) for name in inspect.signature(notation.function).parameters]
    return Term("formal", (*arguments, *names[len(arguments) :]), notation.template)
