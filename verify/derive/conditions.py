"""The side conditions of a term: what must hold for it to have a value.

`Σₖ log(aₖ) / x` needs x ≠ 0, and aₖ > 0 for each k of the sum. They are read off the term as it is written,
with unknown functions kept, so they do not depend on what sampling happens to find. `obligations.py` shows
that a derivation's hypotheses imply them.

Within an integral or a limit, single points do not matter, so it needs only to converge as a whole.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, replace

from verify.core.properties import property_of
from verify.core.terms import (
    BINDERS,
    INFINITIES,
    ONE,
    PROBABILITY_OPERATORS,
    ZERO,
    Term,
    const,
    free_in,
    fresh,
    integer_value,
    node,
    rewrite,
    sub,
    substitute,
    walk,
)
from verify.functions import FUNCTIONS
from verify.latex.printer import to_latex
from verify.numeric.calculus.zeros import factors, switches
from verify.symbolic.justifications import CONVERGES, INVERTIBLE, SMOOTH

POSITIVE_PROBABILITIES = property_of("positive")
DEFINED = "defined"  # the property of a term whose domain only sampling can find
ANALYTIC = "analytic"  # a property that is asked only of terms that do not plainly have it

_NOT_ANALYTIC = frozenset({"abs", "arg", "conjugate", "re", "im", "sign", "floor", "ceiling"})
_MEROMORPHIC = frozenset({"exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "erf", "gamma"})
_INTEGERS = Term("set", (), "Z")
# Operators that make a number of arrays.
_SCALAR_VALUED = PROBABILITY_OPERATORS | {"index", "det", "trace", "rank", "norm", "inner"}
_ARRAYS = frozenset({"matrix", "identity", "zeros", "ones"})


@dataclass(frozen=True, slots=True)
class Condition:
    proposition: Term
    guards: tuple[Term, ...] = ()  # where it must hold: the range of a sum, or one case of several
    without: str = ""  # a name that it is part of the definition of, so that nothing about it may be assumed
    is_subscript: bool = False  # it says that a subscript lies within a matrix's size

    @property
    def kind(self) -> str:
        """The name of the property that it states, or "" for a relation between numbers."""
        return self.proposition.name if self.proposition.op == "property" else ""

    def __str__(self) -> str:
        if self.proposition == POSITIVE_PROBABILITIES:
            return "no probability that is conditioned on, divided by or under a logarithm is 0"
        term = property_of(SMOOTH, self.proposition.args[0]) if self.kind == SMOOTH else self.proposition
        where = r" \text{ where } " + ", ".join(map(to_latex, self.guards)) if self.guards else ""
        return to_latex(term) + where


def _nonzero(term: Term) -> Term:
    return node("ne", term, ZERO)


def has_arbitrary_terms(binder: Term) -> bool:
    """Whether the variable of a sum, integral or limit runs through a family or an unknown function."""
    variable = binder.args[0].free
    return any(part.op in ("index", "call") and variable & free_in(part.args[1:]) for part in walk(binder))


def is_general_term(hypothesis: Term) -> bool:
    """Whether it gives an entry by a formula in its subscripts, as aₙ = n² does, and so defines them all."""
    if hypothesis.op != "eq" or hypothesis.args[0].op != "index":
        return False
    entry, formula = hypothesis.args
    is_explicit = all(part.op != "index" for part in walk(formula))
    return is_explicit and all(each.op == "sym" and each.name in formula.free for each in entry.args[1:])


def is_endless(term: Term) -> bool:
    return term.op in BINDERS and any(end in INFINITIES for end in term.args[2:])


def _is_probability(term: Term) -> bool:
    return (
        all(map(_is_probability, term.args)) if term.op in ("mul", "div") else term.op in ("prob", "density")
    )


@dataclass(frozen=True, slots=True)
class Domains:
    """Reads side conditions off the terms of one step."""

    matrices: Mapping[str, tuple[Term, ...]]  # with their sizes
    complexes: frozenset[str]
    over_reals: bool
    taken: frozenset[str]  # names that a bound variable may not be given
    is_nested: bool = False

    def of(self, term: Term) -> Iterator[Condition]:
        """The conditions of the parts of `term`, then its own."""
        if term.op == "cases":
            yield from self._of_cases(term)
        elif term.op in BINDERS and term.args[0].op == "sym":
            for end in term.args[2:]:
                yield from self.of(end)
            yield from self._of_binder(term)
        else:
            for argument in term.args:
                yield from self.of(argument)
            for needed in self._own(term):
                if needed.op in ("ne", "gt") and _is_probability(needed.args[0]):
                    yield Condition(POSITIVE_PROBABILITIES)
                elif not _is_plain(needed):
                    yield Condition(needed, is_subscript=term.op == "index")

    def _own(self, term: Term) -> Iterator[Term]:
        match term.op:
            case "div":
                yield from map(_nonzero, factors(term.args[1]))
            case "pow":
                yield from self._of_power(*term.args)
            case "fn" if not any(map(self._is_array, term.args)):
                yield from self._of_function(term.name, term.args)
            case "special" if term.args:
                yield property_of(DEFINED, term)
            case "index" if len(sizes := self._sizes(term.args[0])) == len(term.args) - 1:
                for subscript, size in zip(term.args[1:], sizes, strict=True):
                    yield from (node("ge", subscript, ONE), node("le", subscript, size))
            case "given":
                yield POSITIVE_PROBABILITIES
            case "derivative" if term.args[0].free & self.complexes:
                moving = [part for part in walk(term.args[1]) if part.free & term.args[0].free]
                if any(part.op == "cases" or part.name in _NOT_ANALYTIC for part in moving):
                    yield property_of(ANALYTIC, term.args[1])
            case "derivative" if kinks(term.args[1], term.args[0]):
                yield property_of(SMOOTH, term.args[1], term.args[0])

    def _of_power(self, base: Term, exponent: Term) -> Iterator[Term]:
        whole, is_negative = integer_value(exponent), exponent.op == "neg"
        size = exponent.args[0] if is_negative else exponent
        is_fraction = size.op == "div" and all(part.op == "num" for part in size.args)
        if self._is_array(base):
            if is_negative:
                yield property_of(INVERTIBLE, base)
        elif base == const("e") or (integer_value(base) or 0) > 0 or self._is_array(exponent):
            return
        elif whole is not None or (is_fraction and not self.over_reals):
            if is_negative:
                yield from map(_nonzero, factors(base))
        elif is_fraction:
            yield node("gt" if is_negative else "ge", base, ZERO)
        else:
            finite = node("or", _nonzero(base), node("ge", exponent, ZERO))
            from_zero = node("and", node("ge", base, ZERO), node("ge", exponent, ZERO))
            real = node(
                "or", node("gt", base, ZERO), from_zero, node("and", node("in", exponent, _INTEGERS), finite)
            )
            yield real if self.over_reals else finite

    def _of_function(self, name: str, arguments: tuple[Term, ...]) -> Iterator[Term]:
        row = FUNCTIONS[name]
        is_odd_root = name == "root" and (integer_value(arguments[1]) or 0) % 2 == 1
        if row.domain and self.over_reals and not is_odd_root:
            yield row.domain(*arguments)
            if name == "log":
                for base in arguments[1:]:
                    yield from (node("gt", base, ZERO), node("ne", base, ONE))
                return
        if row.regular:
            yield from row.regular(*arguments)
        if row.ball is None and name != "kronecker":
            yield from (node("in", argument, _INTEGERS) for argument in arguments)

    def _of_cases(self, term: Term) -> Iterator[Condition]:
        passed: tuple[Term, ...] = ()
        for value, case in zip(term.args[::2], term.args[1::2], strict=True):
            yield from _guarded(self.of(case), passed)
            yield from _guarded(self.of(value), passed if case.op == "true" else (*passed, case))
            passed += (node("not", case),)
        if term.args[-1].op != "true":
            yield Condition(node("or", *term.args[1::2]))

    def _of_binder(self, term: Term) -> Iterator[Condition]:
        variable, body, *ends = term.args
        others = frozenset(part.name for part in walk(body) if part.op == "sym" and part != variable)
        dummy = fresh(variable.name, self.taken | term.free | others)
        inner = replace(self, taken=self.taken | {dummy.name}, is_nested=True)
        inside = list(inner.of(rewrite(body, lambda part: dummy if part == variable else part)))
        moving = [each for each in inside if dummy.name in free_in((each.proposition, *each.guards))]
        yield from (each for each in inside if each not in moving)
        if term.op in ("at", "between") and not is_endless(term):
            yield from (_at(each, {dummy.name: end}) for end in ends for each in moving)
        elif term.op in ("sum", "prod"):
            limits = [(op, end) for op, end in zip(("ge", "le"), ends, strict=True) if end not in INFINITIES]
            needs = [node("in", end, _INTEGERS) for _, end in limits]
            if len(limits) == 2 and not self.is_nested:
                # Conventions differ on a range that runs backwards, but inner sums are empty on purpose.
                needs.append(node("ge", ends[1], sub(ends[0], ONE)))
            yield from (Condition(needed) for needed in needs if not _is_plain(needed))
            reach = (node("in", dummy, _INTEGERS), *[node(op, dummy, end) for op, end in limits])
            yield from _guarded(iter(moving), reach)
        elif term.op not in ("integral", "limit", "between"):
            yield from _guarded(iter(moving), tuple(node("in", dummy, members) for members in ends))
        is_in_the_plane = term.op == "limit" and variable.name in self.complexes and not term.name
        if is_in_the_plane and not is_endless(term) and not _is_meromorphic(body, variable.name):
            # Limits are taken along the real line, which says nothing of the other directions.
            yield Condition(property_of(ANALYTIC, body))
        if term.op in ("integral", "limit") or is_endless(term):
            yield Condition(property_of(CONVERGES, term))

    def _sizes(self, array: Term) -> tuple[Term, ...]:
        """Its rows and columns, or the length of a vector; () unless the declared sizes show them at once."""
        if array.op == "sym":
            return self.matrices.get(array.name, ())
        sizes = [self._sizes(part) for part in array.args if self._is_array(part)]
        if not sizes or any(len(each) != 2 for each in sizes):
            return ()
        by_operator = {"transpose": sizes[0][::-1], "mul": (sizes[0][0], sizes[-1][1])}
        return sizes[0] if array.op in ("add", "neg", "pow", "hadamard") else by_operator.get(array.op, ())

    def _is_array(self, term: Term) -> bool:
        return is_array(term, self.matrices)


def is_array(term: Term, matrices: Container[str]) -> bool:
    """Whether the value of `term` is a matrix or vector, given the names of those."""
    if term.op == "sym":
        return term.name in matrices
    if term.op in _SCALAR_VALUED or (term.op, term.name) == ("fn", "abs"):
        return False
    return term.op in _ARRAYS or any(is_array(argument, matrices) for argument in term.args)


def _is_meromorphic(term: Term, name: str, may_divide: bool = True) -> bool:
    """Whether its form shows that it has nothing worse than poles in the variable `name`."""
    if name not in term.free or term.op == "sym":
        return True
    if term.op == "pow" and name not in term.args[0].free:
        return _is_meromorphic(term.args[1], name, may_divide=False)
    if term.op == "fn":
        return term.name in _MEROMORPHIC and _is_meromorphic(term.args[0], name, may_divide=False)
    if term.op == "pow":
        exponent = integer_value(term.args[1])
        is_allowed = exponent is not None and (may_divide or exponent >= 0)
    elif term.op == "div":
        is_allowed = may_divide or name not in term.args[1].free
    else:
        is_allowed = term.op in ("add", "neg", "mul")
    return is_allowed and all(_is_meromorphic(argument, name, may_divide) for argument in term.args)


def constant_factors_are_nonzero(side: Term, varying: tuple[Term, ...]) -> list[Condition]:
    """What a proportion needs of its right side, for the ratio to exist."""
    moving = free_in(varying) or side.free
    needs = [_nonzero(factor) for factor in factors(side) if factor.free.isdisjoint(moving)]
    return [Condition(needed) for needed in needs if not _is_plain(needed)]


def kinks(body: Term, variable: Term) -> list[Term]:
    """Terms at whose zeros `body` may have no derivative in `variable`, a symbol or an entry of a family."""
    name = variable.name or variable.args[0].name
    return [switch for switch, is_sharp in switches(body, name).items() if is_sharp]


def _guarded(conditions: Iterator[Condition], guards: tuple[Term, ...]) -> Iterator[Condition]:
    for each in conditions:
        is_general = each.proposition == POSITIVE_PROBABILITIES
        yield each if is_general else replace(each, guards=(*guards, *each.guards))


def _at(condition: Condition, values: dict[str, Term]) -> Condition:
    if condition.kind == SMOOTH and condition.proposition.args[1].name in values:
        # The variable of a derivative must stay a variable.
        (value,) = values.values()
        return Condition(
            condition.proposition, (*condition.guards, node("eq", condition.proposition.args[1], value))
        )
    proposition, *guards = (substitute(term, values) for term in (condition.proposition, *condition.guards))
    return Condition(proposition, tuple(guards))


def _is_plain(needed: Term) -> bool:
    """Whether it is true of a literal, as 2 ≠ 0 is, and so not worth a proof."""
    if needed.op not in ("in", "ne", "gt", "ge"):
        return False
    value = integer_value(needed.args[0])
    if needed.op == "in":
        return value is not None
    return needed.args[1] == ZERO and (needed.args[0] == const("pi") or (value or 0) > 0)
