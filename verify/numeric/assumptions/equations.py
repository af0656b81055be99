"""Meeting equations among the assumptions: each becomes the definition of one unknown."""

from __future__ import annotations

from collections.abc import Callable, Set
from functools import cache
from typing import NamedTuple

from verify.core.terms import (
    BINDERS,
    ONE,
    OPERATORS_IN_A_VARIABLE,
    ZERO,
    Term,
    add,
    free_in,
    integer_value,
    mul,
    neg,
    node,
    operators,
    rewrite,
    sub,
    substitute,
    sym,
    walk,
)
from verify.numeric.assumptions.usage import Survey
from verify.numeric.evaluation.points import entry_name

# Symbols of our own start with this, which no LaTeX name does; they are never shown.
HIDDEN = "#"
ROOT_CHOICE = HIDDEN + "root"


class Rule(NamedTuple):
    """The entries of a family, or the values of a function, in terms of its parameters."""

    parameters: tuple[str, ...]
    body: Term


@cache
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
        return ZERO, ZERO if term == neg(ZERO) else term
    holding = [k for k, arg in enumerate(term.args) if name in arg.free]
    places = {"add": range(len(term.args)), "mul": holding[:1], "neg": (0,), "div": (0,)}
    places |= dict.fromkeys(("sum", "sum_over", "integral", "integral_over"), (1,))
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


def _is_a_formula_in(value: Term, variables: Set[str]) -> bool:
    """True of the right side of `f(a) = a^2`, but not of `f(a) = a` or of `f(a) = g(a)`."""
    explicit = rewrite(value, lambda part: ZERO if part.op == "call" else part)
    return value.op != "sym" and not explicit.free.isdisjoint(variables)


def _is_of_divisors(term: Term) -> bool:
    return term.op == "fn" and term.name in ("gcd", "lcm", "mod")


def limits(condition: Term, names: Set[str]) -> bool:
    """Whether it is about one of these variables itself, and not about the values of something at it."""
    return not condition.free.isdisjoint(names) and operators(condition).isdisjoint(("call", "index"))


def is_a_kind(condition: Term) -> bool:
    return condition.op == "in" and condition.args[1].op == "set"


class Solutions:
    """Definitions that meet the equations. `turn` picks among the unknowns that an equation could fix."""

    def __init__(
        self,
        survey: Survey,
        whole: Set[str],
        reserved: Set[str],
        turn: int,
        moves: Callable[[Term, str], bool],
        places: Set[str],
    ) -> None:
        self.symbols: dict[str, Term] = {}
        self.families: dict[str, Rule] = {}
        self.functions: dict[str, Rule] = {}
        self.unsolved: list[Term] = []
        self.pointwise: list[Term] = []  # those of them that are about functions at fixed places
        self._places = places
        self._sources: dict[Term, tuple[list[str], bool]] = {}
        self.implicit: list[str] = []  # the symbols that an equation was solved for
        self._moves = moves  # whether a term really depends on a symbol
        self.complexes: Set[str] = frozenset()
        self.branches = 1  # how many turns it takes to reach every kind of solution
        self.survey, self._whole, self._reserved, self._turn = survey, whole, reserved, turn

    def solve(self, equations: list[Term], ranges: list[Term], claimed: Set[str]) -> None:
        """A rule holds only within those `ranges` of its variables that are not about `claimed` symbols."""
        equations = [self._for_the_function(equation, claimed) for equation in equations]
        implicit = [equation for equation in equations if not self._define(equation, ranges, claimed)]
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

    def is_explicit(self, use: Term) -> bool:
        """Whether an entry or a value is given by a formula, with no unknown sequence or function in it."""
        ruled = self.families.keys() | self.functions.keys()
        if use.args[0].name not in ruled:
            return False
        names = self.sources(use.args[0])[0]
        unknown = (self.survey.families.keys() | self.survey.functions.keys()) - ruled
        return not any(name in unknown or name.lstrip(HIDDEN) in ruled - {name} for name in names)

    def sources(self, term: Term) -> tuple[list[str], bool]:
        """The names that a term rests on, in order, and whether none is a family or a function."""
        if term not in self._sources:
            names = term.free | self.reach(term).difference([""], parameters(9))
            plain = names.isdisjoint(self.survey.families) and names.isdisjoint(self.survey.functions)
            self._sources[term] = sorted(names), plain
        return self._sources[term]

    def _for_the_function(self, equation: Term, claimed: Set[str]) -> Term:
        """`f(x) / x = k` solved for f(x), if x is nowhere else: it holds for every x, and so defines no k."""
        calls = {part for part in walk(equation) if part.op == "call"}
        if len(calls) != 1 or (call := calls.pop()) in equation.args or not (pattern := _pattern(call)):
            return equation
        variables, unknown = pattern[1].keys(), sym(HIDDEN + "value")
        gap = rewrite(sub(*equation.args), lambda part: unknown if part == call else part)
        # Whoever differentiates in x takes an equation in x and y(x) to hold all along a curve.
        is_a_curve = variables <= gap.free & self.survey.continuous or (
            variables <= gap.free and "primed" in self.survey.features
        )
        is_general = (is_a_curve or claimed.isdisjoint(variables)) and self._places.isdisjoint(variables)
        if not is_general or not operators(equation).isdisjoint(BINDERS | OPERATORS_IN_A_VARIABLE):
            return equation
        is_solved = is_a_curve or split_linear(gap, unknown)
        return node("eq", call, _solution(gap, unknown)) if is_solved else equation

    def _define(self, equation: Term, ranges: list[Term], claimed: Set[str]) -> bool:
        for target, value in (equation.args[:2], equation.args[1::-1]):
            name = target.name if target.op == "sym" else literal_entry(target)
            if name and name not in self._reserved:
                # a_1 = a_n would be circular at n = 1.
                loose = any(
                    t.op == "index" and t.args[0] in target.args and not literal_entry(t) for t in walk(value)
                )
                if name not in self.symbols and name not in self.reach(value) and not loose:
                    self.symbols[name] = value
                    return True
            elif pattern := _pattern(target):
                head, variables = pattern
                rules = self.families if target.op == "index" else self.functions
                body = substitute(value, variables)
                # A sequence may lean on its own earlier entries; nothing else may be circular.
                recurs = len(variables) == 1 and target.op == "index" and target not in walk(value)
                others = _without(body, head) if recurs else body
                is_at_places = target.op == "call" and variables.keys() <= self._places
                if is_at_places and not _is_a_formula_in(value, variables.keys()):
                    continue
                if not value.free and not self._places.isdisjoint(variables):
                    continue  # a condition at a boundary, as in u(L, t) = 0 and a_N = 0
                if head not in rules and head not in self._reserved and head not in self.reach(others):
                    own = variables.keys() - claimed
                    # Subscripts are whole anyway.
                    about = [each for each in ranges if target.op == "call" or not is_a_kind(each)]
                    within = [substitute(each, variables) for each in about if limits(each, own)]
                    body = node("cases", body, node("and", *within)) if within else body
                    rules[head] = Rule(parameters(len(variables)), body)
                    return True
        return False

    def _solve(self, equation: Term) -> bool:
        gap = self.expand(sub(*equation.args[:2]))
        survey = Survey([gap])
        if not self._reserved.isdisjoint(gap.free) or survey.features & {"derivative", "antiderivative"}:
            return False
        if self.unknown_functions(gap):
            arguments = [arg for part in walk(gap) if part.op == "call" for arg in part.args[1:]]
            if (free_in(arguments) & gap.free) - self._places - self.survey.functions.keys():
                return False
            self.pointwise.append(equation)
            return False
        if survey.scalars.keys() <= self._whole and any(map(_is_of_divisors, walk(gap))):
            return False  # whole numbers are drawn until they meet it
        if survey.functions:
            return False
        if survey.families:
            return any(self._adjust(gap, name) for name in survey.families)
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

    def unknown_functions(self, term: Term) -> list[str]:
        """The functions that a term rests on and that no equation defines."""
        reached = self.reach(term) if self.survey.functions else set()
        return [name for name in self.survey.functions if name in reached and name not in self.functions]

    def _adjust(self, gap: Term, name: str) -> bool:
        """Meets an equation about a family by scaling it or, where that cannot, shifting it."""
        rules = self.families
        uses = [part for part in walk(gap) if part.op == "index" and part.args[0].free == {name}]
        if not uses or name in rules or name in self._whole or any(use.args[0].op != "sym" for use in uses):
            return False
        names = parameters(len(uses[0].args) - 1)
        # An equation that holds for every i has an amount of its own for each i.
        outer = {a.name: sym(p) for p, a in zip(names, uses[0].args[1:], strict=True) if a.free & gap.free}
        if outer and (len(outer) == len(names) or len(set(uses)) > 1 or "" in outer):
            return False
        amount, free = sym(f"{HIDDEN}amount {name}"), sym(HIDDEN + name)
        # Scaling keeps signs, but if zero meets the equation it would make everything zero.
        line = split_linear(_adjusted(gap, uses, mul, amount, free), amount)
        combine = add if line and line[1] == ZERO else mul
        solved = substitute(_solution(_adjusted(gap, uses, combine, amount, free), amount), outer)
        if not outer:
            self.symbols[amount.name], solved = solved, amount
            self.implicit.append(amount.name)
        rules[name] = Rule(names, combine(solved, node("index", free, *map(sym, names))))
        return True


def _adjusted(term: Term, uses: list[Term], combine: Callable[..., Term], amount: Term, free: Term) -> Term:
    return rewrite(term, lambda t: combine(amount, t.with_args((free, *t.args[1:]))) if t in uses else t)


def _without(term: Term, name: str) -> Term:
    return substitute(term, {name: ZERO})


def _root_of(line: tuple[Term, Term]) -> Term:
    return node("div", neg(line[1]), line[0])


def _solution(gap: Term, unknown: Term, field: str = "") -> Term:
    if line := split_linear(gap, unknown):
        return _root_of(line)
    return zero_of(gap, unknown, sym(ROOT_CHOICE), field)


def zero_of(term: Term, unknown: Term, choice: Term | None, field: str = "") -> Term:
    """One of the term's zeros, real unless `field` is C; with no `choice`, its only one.

    `at` hides the unknown, as any binder does.
    """
    solutions = Term("solutions", (node("at", unknown, term, ZERO),), field)
    return Term("one_of", (solutions, choice or ZERO), "" if choice else "only")
