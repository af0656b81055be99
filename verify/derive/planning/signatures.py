"""A declaration's parameters: the SymPy objects that stand for them, and what is assumed of each."""

from __future__ import annotations

import inspect
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import sympy

from verify.core.terms import Term, free_in, fresh, node, rewrite, substitute, sym, walk
from verify.derive.conditions import is_general_term
from verify.derive.language.declarations import Declaration
from verify.derive.language.domains import Domain, Integer, PositiveInteger, Real, size_term
from verify.derive.language.places import Misuse, users_code
from verify.elaborate.formulas import read_assumption
from verify.latex.notation import Notation
from verify.latex.parser import parse
from verify.latex.printer import to_latex
from verify.latex.probability import speaks_of_chance
from verify.latex.reading import interpret
from verify.latex.tokens import tokenize
from verify.symbolic.algebra.abstraction import ARITHMETIC
from verify.symbolic.expressions.lift import symbol_name

REALS = Term("set", (), "R")


@dataclass(frozen=True, slots=True)
class Signature:
    parameters: dict[str, Domain]  # by Python name
    domains: dict[str, Domain]  # by the name that terms have
    has_probability: bool = False  # some LaTeX of the declaration speaks of probability

    def arguments(self) -> dict[str, Any]:
        """The SymPy objects to call the function with. They carry no assumptions that SymPy could use."""
        return {name: _stand_in(name, domain) for name, domain in self.parameters.items()}

    def named(self, kind: str) -> frozenset[str]:
        return frozenset(name for name, domain in self.domains.items() if domain.kind == kind)

    @property
    def complexes(self) -> frozenset[str]:
        return frozenset(name for name, domain in self.domains.items() if domain.numbers == "C")

    def assumptions(self, terms: list[Term], universal: frozenset[str]) -> Iterator[Term]:
        """The domains, as propositions, of the symbols that are free in `terms` or tend to a limit there."""
        parts = [part for term in terms for part in walk(term)]
        wanted = free_in(terms) - universal
        taken = frozenset(part.name for part in parts) | frozenset(self.domains)
        for name, domain in self._with_undeclared(parts, wanted).items():
            subject = sym(name)
            if subject.name not in wanted:
                if any(part.op == "limit" and part.args[0] == subject for part in parts):
                    yield node("in", subject, Term("set", (), "Z" if domain.numbers == "Z" else "R"))
                continue
            yield from domain.qualities(subject)
            if domain.kind == "number":
                if domain.numbers == "R" and not domain.properties:
                    # Said outright, so that neither its letter nor its place makes it anything else.
                    yield node("in", subject, REALS)
                yield from domain.membership(subject)
            elif domain.kind == "family":
                entries = [part for part in parts if part.op == "index" and part.args[0] == subject]
                for count in sorted({len(entry.args) - 1 for entry in entries}):
                    indices = [fresh("ijkl"[n % 4] + "'" * (n // 4), taken) for n in range(count)]
                    yield from domain.membership(node("index", subject, *indices))
            elif domain.kind == "matrix":
                sizes = [size_term(size) for size in domain.sizes]
                yield from (fact for size in sizes if size.free for fact in PositiveInteger.membership(size))
                yield node("in", subject, node("space", Term("set", (), "R"), *sizes))

    def describe(self, terms: list[Term], universal: frozenset[str]) -> list[str]:
        """The domains of the same parameters, as LaTeX. Those that share a domain are listed together."""
        parts = [part for term in terms for part in walk(term)]
        wanted = free_in(terms) - universal
        sequences = {part.args[0].name for part in parts if part.op == "limit"}
        groups: dict[Domain, list[str]] = {}
        for name, domain in self._with_undeclared(parts, wanted).items():
            if name in wanted or (name in sequences and domain.numbers == "Z"):
                entry = rf"{{{name}}}_\bullet" if "_" in name else rf"{name}_\bullet"
                groups.setdefault(domain, []).append(entry if domain.kind == "family" else name)
        return [domain.describe(", ".join(names)) for domain, names in groups.items()]

    def _with_undeclared(self, parts: list[Term], free: frozenset[str]) -> dict[str, Domain]:
        """The domains, and those of the other symbols: a subscript is an integer, and a limit is real."""
        if self.has_probability:
            return self.domains
        limits = {part.args[0].name: Real for part in parts if part.op == "limit"}
        subscripts = [each for part in parts if part.op == "index" for each in part.args[1:]]
        others = limits | {
            each.name: Integer for each in subscripts if each.op == "sym" and each.name in free
        }
        return self.domains | {name: domain for name, domain in others.items() if name not in self.domains}

    def calls_in(self, term: Term) -> set[Term]:
        functions = self.named("function")
        return {part for part in walk(term) if part.op == "call" and part.args[0].name in functions}

    def places_in(self, hypothesis: Term, relation: Term) -> set[str]:
        """The symbols for all of whose values a hypothesis of `relation` holds.

        They are the x of f(x), and the j of aⱼ unless it is about one entry that `relation` names.
        """
        families = self.named("family")
        entries = [part for part in walk(hypothesis) if part.op == "index" and part.args[0].name in families]
        arguments, subscripts = (
            {x.name for use in uses for x in use.args[1:] if x.op == "sym"}
            for uses in (self.calls_in(hypothesis), entries)
        )
        particular = frozenset() if is_general_term(hypothesis) else relation.free
        return (arguments | subscripts - particular) & hypothesis.free

    def for_reading(self, texts: Iterable[str]) -> Signature:
        return replace(self, has_probability=any(speaks_of_chance(tokenize(text)) for text in texts))

    def read(self, latex: str) -> Term:
        return self._with_own_names(interpret(parse(latex), self._notation()))

    def read_hypothesis(self, text: str) -> tuple[Term, ...]:
        return tuple(map(self._with_own_names, read_assumption(text, self._notation())))

    def _notation(self) -> Notation:
        domains = self.domains
        return Notation(
            functions=self.named("function"),
            variables=frozenset(domains) - self.named("function"),
            indices=frozenset(name for name, domain in domains.items() if domain.numbers == "Z"),
            matrices=self.named("matrix"),
            complexes=self.complexes,
            standard=True,
            chance=self.has_probability or any("random" in d.properties for d in domains.values()),
        )

    def _with_own_names(self, term: Term) -> Term:
        """`k_1` is the parameter `k1`, if there is one, and no entry of `k`."""
        names = {_bare(name): sym(name) for name in self.domains}
        return rewrite(term, lambda t: names.get(_bare(to_latex(t)), t) if t.op in ("index", "sym") else t)

    def instance(self, term: Term, values: Mapping[str, Term], user: Signature) -> Term:
        """`term` with `values` for its symbols. They are in the parameters of `user`."""
        applied = self.named("family") | self.named("function")
        marked = {
            name: node("argument", value) if name in applied else value for name, value in values.items()
        }

        def apply(part: Term) -> Term:
            if part.op not in ("index", "call") or part.args[0].op != "argument":
                return part
            (value,), inputs = part.args[0].args, part.args[1:]
            slots = [sym(f"#{n}") for n in range(len(inputs))]
            if value.op == "lambda":
                body = value.args[0]
            elif part.op == "call":
                body = node("call", value, *slots)
            else:
                body = (
                    node("index", *value.args, *slots)
                    if value.op == "index"
                    else _entry(value, slots, user.named("family"))
                )
            return substitute(body, {slot.name: given for slot, given in zip(slots, inputs, strict=True)})

        return rewrite(
            rewrite(substitute(term, marked), apply), lambda t: t.args[0] if t.op == "argument" else t
        )


def _entry(value: Term, subscripts: list[Term], families: frozenset[str]) -> Term:
    """One entry of an expression that works entry by entry."""
    if value.op == "sym":
        return node("index", value, *subscripts) if value.name in families else value
    if value.op in ARITHMETIC:
        return value.with_args(tuple(_entry(argument, subscripts, families) for argument in value.args))
    return value


def _bare(latex: str) -> str:
    return latex.replace("{", "").replace("}", "")


def _stand_in(name: str, domain: Domain) -> Any:
    if domain.kind == "matrix":
        rows, columns = [
            sympy.Symbol(size) if isinstance(size, str) else size for size in (*domain.sizes, 1)[:2]
        ]
        return sympy.MatrixSymbol(name, rows, columns)
    return {"number": sympy.Symbol, "family": sympy.IndexedBase, "function": sympy.Function}[domain.kind](
        name
    )


def signature_of(declaration: Declaration) -> Signature:
    with users_code(declaration.place):
        parameters = inspect.signature(declaration.function, eval_str=True).parameters
    for name, parameter in parameters.items():
        if not isinstance(parameter.annotation, Domain):
            raise Misuse(f"the parameter `{name}` needs a domain, as in `{name}: Real`", declaration.place)
    domains = {symbol_name(name): parameter.annotation for name, parameter in parameters.items()}
    if len(domains) < len(parameters):
        raise Misuse("two parameters would be written alike in LaTeX", declaration.place)
    return Signature(dict(zip(parameters, domains.values(), strict=True)), domains)
