"""Meeting equations among the assumptions: each becomes the definition of one unknown."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Set
from typing import NamedTuple

from verify.core.terms import (
    ONE,
    ZERO,
    Term,
    add,
    integer_value,
    mul,
    neg,
    node,
    rewrite,
    sub,
    substitute,
    sym,
    walk,
)
from verify.numeric.points import entry_name
from verify.numeric.survey import Survey

# Symbols of our own start with this, which no LaTeX name does; they are never shown.
HIDDEN = "#"
ROOT_CHOICE = HIDDEN + "root"


class Rule(NamedTuple):
    """The entries of a family, or the values of a function, in terms of its parameters."""

    parameters: tuple[str, ...]
    body: Term


def parameters(count: int) -> tuple[str, ...]:
    return tuple(f"{HIDDEN}{place}" for place in range(1, count + 1))


def literal_entry(term: Term) -> str | None:
    """The name of an entry such as x_1."""
    if term.op != "index" or term.args[0].op != "sym":
        return None
    subscripts = [integer_value(arg) for arg in term.args[1:]]
    return None if None in subscripts else entry_name(term.args[0].name, ",".join(map(str, subscripts)))


def split_linear(term: Term, target: Term) -> tuple[Term, Term] | None:
    """(a, b) such that the term is a * target + b, where that is plain from its form."""
    if term == target:
        return ONE, ZERO
    name = target.name or target.args[0].name
    if name not in term.free or (target.op != "sym" and target not in walk(term)):
        return ZERO, term
    places = {"add": range(len(term.args)), "neg": (0,), "div": (0,), "sum": (1,), "sum_over": (1,)}
    holding = [k for k, arg in enumerate(term.args) if name in arg.free]
    if term.op == "mul" and len(holding) == 1:
        places["mul"] = holding
    if not set(holding) <= set(places.get(term.op, ())):
        return None
    slopes, rests = list(term.args), list(term.args)
    for place in places[term.op]:
        if (pair := split_linear(term.args[place], target)) is None:
            return None
        slopes[place], rests[place] = pair
    if term.op == "add":
        return add(*[a for a in slopes if a != ZERO]), add(*[b for b in rests if b != ZERO])
    vanishes = rests[places[term.op][0]] == ZERO
    return term.with_args(tuple(slopes)), ZERO if vanishes else term.with_args(tuple(rests))


def _pattern(term: Term) -> tuple[str, dict[str, Term]] | None:
    """The head of f(x, y) or a_{n+1}, and its variables in terms of the parameters."""
    if term.op not in ("index", "call") or term.args[0].op != "sym":
        return None
    variables: dict[str, Term] = {}
    for parameter, arg in zip(parameters(len(term.args) - 1), term.args[1:], strict=True):
        variable, shift = arg.args if arg.op == "add" and len(arg.args) == 2 else (arg, ZERO)
        if variable.op != "sym" or variable.name in variables or integer_value(shift) is None:
            return None
        variables[variable.name] = sym(parameter) if shift is ZERO else sub(sym(parameter), shift)
    return term.args[0].name, variables


class Solutions:
    """Definitions that meet the equations. `turn` picks among the unknowns that an equation could fix."""

    def __init__(
        self,
        survey: Survey,
        whole: Set[str],
        reserved: Set[str],
        turn: int,
        moves: Callable[[Term, str], bool],
    ) -> None:
        self.symbols: dict[str, Term] = {}
        self.families: dict[str, Rule] = {}
        self.functions: dict[str, Rule] = {}
        self.unsolved: list[Term] = []
        self._sources: dict[Term, tuple[list[str], bool]] = {}
        self.implicit: list[str] = []  # the symbols that an equation was solved for
        self._moves = moves  # whether a term really depends on a symbol
        self.complexes: Set[str] = frozenset()
        self.branches = 1  # how many turns it takes to reach every kind of solution
        self.survey, self._whole, self._reserved, self._turn = survey, whole, reserved, turn

    def solve(self, equations: list[Term]) -> None:
        implicit = [equation for equation in equations if not self._define(equation)]
        self.unsolved = [equation for equation in implicit if not self._solve(equation)]

    def expand(self, term: Term) -> Term:
        while not term.free.isdisjoint(self.symbols):
            term = substitute(term, self.symbols)
        return term

    def reach(self, term: Term) -> set[str]:
        """Every name that the term's value depends on."""
        names: set[str] = set()
        pending = [term]
        while pending:
            current = pending.pop()
            entries = {literal_entry(part) or "" for part in walk(current)} if self.survey.families else ()
            for name in current.free.union(entries) - names:
                names.add(name)
                pending += [self.symbols[name]] if name in self.symbols else []
                pending += [rules[name].body for rules in (self.families, self.functions) if name in rules]
        return names

    def sources(self, term: Term) -> tuple[list[str], bool]:
        """The names that a term rests on, in order, and whether none is a family or a function."""
        if term not in self._sources:
            names = term.free | self.reach(term).difference([""], parameters(9))
            plain = names.isdisjoint(self.survey.families) and names.isdisjoint(self.survey.functions)
            self._sources[term] = sorted(names), plain
        return self._sources[term]

    def _define(self, equation: Term) -> bool:
        for target, value in (equation.args[:2], equation.args[1::-1]):
            name = target.name if target.op == "sym" else literal_entry(target)
            if name and name not in self._reserved:
                if name not in self.symbols and name not in self.reach(value):
                    self.symbols[name] = value
                    return True
            elif pattern := _pattern(target):
                head, variables = pattern
                rules = self.families if target.op == "index" else self.functions
                body = substitute(value, variables)
                # A sequence may lean on its own earlier entries; nothing else may be circular.
                recurs = len(variables) == 1 and target.op == "index" and target not in walk(value)
                others = rewrite(body, lambda t, head=head: ZERO if t == sym(head) else t) if recurs else body  # type: ignore[misc]
                if head not in rules and head not in self._reserved and head not in self.reach(others):
                    rules[head] = Rule(parameters(len(variables)), body)
                    return True
        return False

    def _solve(self, equation: Term) -> bool:
        gap = self.expand(sub(*equation.args[:2]))
        survey = Survey([gap])
        if not self._reserved.isdisjoint(gap.free) or survey.features & {"derivative", "antiderivative"}:
            return False
        if survey.functions:
            return self._shift_function(gap)
        if survey.families:
            return self._scale_family(gap, survey)
        names = [n for n in reversed(survey.scalars) if n != ROOT_CHOICE and self._moves(gap, n)]
        options = [(name, split_linear(gap, sym(name))) for name in names]
        options.sort(key=lambda o: (o[0] in self._whole, o[1] is None, bool(o[1] and o[1][0].free)))
        options = [(name, line) for name, line in options if name not in self.reach(_without(gap, name))]
        if not options or (options[0][1] is None and survey.features & {"integral", "limit", "inf"}):
            return False
        if options[0][1] is None or options[0][1][0].free:
            self.branches = max(self.branches, len(options))
            options = options[self._turn % len(options) :]
        self.implicit.append(options[0][0])
        self.symbols[options[0][0]] = _solution(
            gap, sym(options[0][0]), "C" * (options[0][0] in self.complexes)
        )
        return True

    def _shift_function(self, gap: Term) -> bool:
        """Meets f(0) = 1 or f'(2) = 3 by adding a multiple of a power to the model."""
        calls = [part for part in walk(gap) if part.op == "call"]
        head = calls[0].args[0]
        if len(calls) > 1 or head.op != "sym" or head.name in self.functions:
            return False
        where = calls[0].args[1:]
        line = split_linear(gap, calls[0])
        if line is None or any(arg.free for arg in where):
            return False
        free, names = sym(HIDDEN + head.name), parameters(len(where))
        offset = sub(_root_of(line), node("call", free, *where))
        self.functions[head.name] = Rule(names, add(node("call", free, *map(sym, names)), offset))
        return True

    def _scale_family(self, gap: Term, survey: Survey) -> bool:
        """Meets an equation about a sum of entries by scaling them all, or shifting them if that fails."""
        for name, uses in survey.families.items():
            if name in self.families or name in self._whole or len(set(uses)) > 1:
                continue
            use, names = uses[0], parameters(len(uses[0].args) - 1)
            # An equation that holds for every i has a factor of its own for each i.
            outer = [
                (parameter, arg)
                for parameter, arg in zip(names, use.args[1:], strict=True)
                if arg.op == "sym" and arg.name in gap.free
            ]
            if len(outer) == len(names):
                continue
            factor, free = sym(f"{HIDDEN}scale {name}"), sym(HIDDEN + name)
            for combine in (mul, add):
                scaled = combine(factor, use.with_args((free, *use.args[1:])))
                changed = rewrite(gap, lambda t, use=use, scaled=scaled: scaled if t == use else t)  # type: ignore[misc]
                line = split_linear(changed, factor)
                if combine is add or not line or any(t.op == "num" and t != ZERO for t in _summands(line[1])):
                    break
                if line[1].free - {name} - survey.counts:
                    break
            amount = substitute(_solution(changed, factor), {arg.name: sym(p) for p, arg in outer})
            if not outer:
                self.symbols[factor.name], amount = amount, factor
            self.families[name] = Rule(names, combine(amount, node("index", free, *map(sym, names))))
            return True
        return False


def _summands(term: Term) -> Iterator[Term]:
    if term.op in ("add", "neg"):
        for arg in term.args:
            yield from _summands(arg)
    else:
        yield term


def _without(term: Term, name: str) -> Term:
    return substitute(term, {name: ZERO})


def _root_of(line: tuple[Term, Term]) -> Term:
    return node("div", neg(line[1]), line[0])


def _solution(gap: Term, unknown: Term, field: str = "") -> Term:
    if line := split_linear(gap, unknown):
        return _root_of(line)
    return zero_of(gap, unknown, sym(ROOT_CHOICE), field)


def zero_of(term: Term, unknown: Term, choice: Term, field: str = "") -> Term:
    """One of the term's zeros, real unless `field` is C. `at` hides the unknown, as any binder does."""
    return node("one_of", Term("solutions", (node("at", unknown, term, ZERO),), field), choice)
