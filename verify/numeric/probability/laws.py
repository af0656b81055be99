"""The table of distributions as terms: densities, supports and the conditions on parameters."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cache, lru_cache

from verify.core.terms import INFINITY, ONE, TWO, Term, neg, node, substitute, sym, unplaced
from verify.distributions import FAMILIES, VARIANTS, Family, parameters
from verify.latex.notation import Notation
from verify.latex.parser import parse
from verify.latex.reading import interpret

_ENTRY = sym("j'")


@dataclass(frozen=True, slots=True)
class Law:
    """A family, with terms for its parameters."""

    family: Family
    arguments: tuple[Term, ...]
    _formulas: dict[Hashable, Term] = field(default_factory=dict, compare=False)

    def formula(self, text: str, at: Term | None = None, **others: Term) -> Term:
        key = text, at, *others.items()
        if key not in self._formulas:
            values = dict(zip(self.family.parameters.split(), self.arguments, strict=True)) | others
            if at is not None:
                values |= {"x": at, "d": node("size", at, ONE), "k": node("size", at, TWO)}
            self._formulas[key] = substitute(_parsed(text), values)
        return self._formulas[key]

    @property
    def support(self) -> tuple[Term, Term]:
        return self.formula(self.family.support[0]), self.formula(self.family.support[1])

    @property
    def finite(self) -> bool:
        return self.family.discrete and not self.family.multivariate and self.support[1] != INFINITY

    def density(self, at: Term) -> Term:
        return self.formula(self.family.density, at)

    def domain(self, at: Term) -> list[Term]:
        """What the parameters must satisfy, for points like `at`."""
        conditions = [self.formula(text, at, j=_ENTRY) for text in self.family.domain.split(";") if text]
        return [part for c in conditions for part in (c.args if c.op == "and" else (c,))]

    def spreads(self, at: Term) -> list[Term]:
        """What must be positive if it is a number, and positive definite if it is a matrix."""
        return [self.formula(name, at) for name in self.family.definite.split()]

    def contains(self, at: Term, ends: bool = True) -> list[Term]:
        """The conditions for a point to lie in the support, with or without the ends of a continuous one."""
        family, (low, high) = self.family, self.support
        entry = node("index", at, _ENTRY) if family.multivariate else at
        conditions = [node("in", entry, Term("set", (), "Z"))] if family.discrete else []
        if low != neg(INFINITY):
            conditions.append(node("ge" if ends or family.discrete else "gt", entry, low))
        if high != INFINITY and not family.total:
            conditions.append(node("le" if ends or family.discrete else "lt", entry, high))
        if family.total:
            conditions.append(self.formula(rf"\sum_{{j=1}}^d x_j = {family.total}", at))
        return conditions


@lru_cache(maxsize=256)
def law_of(distribution: Term, of_vectors: bool = False) -> Law | None:
    """None for what is not in the table."""
    name, arguments = distribution.name, distribution.args
    known = distribution.op == "distribution" and (name in FAMILIES or name in VARIANTS)
    if not known or len(arguments) != len(parameters(name)):
        return None
    if name in VARIANTS:
        values = dict(zip(parameters(name), arguments, strict=True))
        arguments = tuple([substitute(_parsed(text), values) for text in VARIANTS[name].arguments])
        name = VARIANTS[name].family
    family = FAMILIES[name]
    return Law(FAMILIES[family.joint] if of_vectors and family.joint else family, arguments)


@cache
def _parsed(text: str) -> Term:
    notation = Notation(variables=frozenset("abdgkmnprstuvxMUV"), standard=False)
    term = interpret(parse(text), notation)
    return unplaced(term)
