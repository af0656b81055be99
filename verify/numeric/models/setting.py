"""A claim with its assumptions worked out: the kind and range of each variable, and what is defined."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from flint import fmpq

from verify.core.claims import Claim
from verify.core.notations import TRAITS
from verify.core.terms import (
    INFINITY,
    ONE,
    ORDERINGS,
    OVER_A_SET,
    STRICT,
    ZERO,
    Term,
    free_in,
    integer_value,
    neg,
    node,
    rewrite,
    sub,
    substitute,
    sym,
    walk,
)
from verify.elaborate.defaults import usual_length
from verify.elaborate.functions import fixed_places, inverse_functions
from verify.numeric.assumptions.equations import (
    HIDDEN,
    ROOT_CHOICE,
    Rule,
    Solutions,
    is_a_kind,
    limits,
    literal_entry,
    parameters,
    split_linear,
    zero_of,
)
from verify.numeric.assumptions.usage import Survey
from verify.numeric.assumptions.variables import PARTS, Bound, Variable
from verify.numeric.calculus.restating import RESTATED, restate
from verify.numeric.calculus.sums import UNSAID
from verify.numeric.evaluation.comparison import agreement
from verify.numeric.evaluation.logic import GRANTED, interval_bounds
from verify.numeric.evaluation.points import Models, Point
from verify.numeric.evaluation.values import NoValue, Unsupported, as_term
from verify.numeric.lowering import lowered
from verify.numeric.models.extensions import extend
from verify.numeric.models.fitting import Fit, fitted
from verify.numeric.models.functions import is_shaped
from verify.numeric.models.operators import OPERATORS

_NO_VARIABLES = ("", *parameters(9))
_ARBITRARY = fmpq(7, 29)
_OF_SEQUENCES = {
    **dict.fromkeys(("increasing", "nondecreasing"), "rising"),
    **dict.fromkeys(("decreasing", "nonincreasing"), "falling"),
    "bounded": "bounded",
}
_KINDS = {"N": "Z", "Z": "Z", "Q": "R", "R": "R", "C": "C"}


def _conjuncts(assumptions: tuple[Term, ...]) -> Iterator[Term]:
    for assumption in assumptions:
        if assumption.op == "and":
            yield from _conjuncts(assumption.args)
        elif assumption.op == "in" and assumption.args[0].op == "tuple" and assumption.args[1].op == "set":
            yield from (node("in", member, assumption.args[1]) for member in assumption.args[0].args)
        elif assumption.op == "in" and assumption.args[1].op == "interval":
            yield from interval_bounds(*assumption.args)
        elif assumption.op == "eq" and assumption.args[0] == assumption.args[1]:
            continue  # as in y(x) = y(x), which is what `y = y(x)` comes to
        elif assumption.op != "true" and not (assumption.op == "property" and assumption.name in GRANTED):
            yield assumption


def _flattened(claim: Claim, survey: Survey) -> Claim:
    """The claim with plain symbols for the entries of families that have only numbers as subscripts."""
    plain = {name for name, uses in survey.families.items() if all(map(literal_entry, uses))}
    if not plain:
        return claim

    def flatten(term: Term) -> Term:
        if term.op == "index" and term.args[0].name in plain and (name := literal_entry(term)):
            return Term("sym", (), name, term.start, term.end)
        return term

    return Claim(rewrite(claim.relation, flatten), tuple(rewrite(a, flatten) for a in claim.assumptions))


def _is_whole(term: Term, whole: set[str]) -> bool:
    if term.op in ("add", "neg", "mul"):
        return all(_is_whole(arg, whole) for arg in term.args)
    return term.name in whole if term.op == "sym" else integer_value(term) is not None


def _direction(constraint: Term) -> str:
    """Whether an assumption such as x_i < x_{i+1} makes a sequence rising or falling."""
    sides = constraint.args
    if constraint.op in ORDERINGS and all(s.op == "index" and len(s.args) == 2 for s in sides):
        lines = [split_linear(side.args[1], sym(name)) for side in sides for name in side.args[1].free]
        shifts = [integer_value(line[1]) for line in lines if line and line[0] == ONE]
        if len(shifts) == 2 and None not in shifts and sides[0].free == sides[1].free:
            return (
                "rising"
                if (shifts == sorted(shifts, key=lambda s: s or 0)) == (constraint.op[0] == "l")
                else "falling"
            )
    raise Unsupported("no model of the sequence is known to meet the assumptions")


def _name_of(subject: Term) -> str:
    return subject.name if subject.op == "sym" else subject.args[0].name if subject.op == "index" else ""


def _is_a_range(assumption: Term) -> bool:
    if is_a_kind(assumption):
        return assumption.args[1].name not in "RC"
    return assumption.op in ORDERINGS or assumption.op in ("ne", "in", "property")


def _is_general(call: Term, places: frozenset[str]) -> bool:
    """f(x) stands for every value of f, while f(1), f(a) and f(x^2) do not."""
    return all(part.op == "sym" for part in call.args) and places.isdisjoint(free_in(call.args[1:]))


def _far_value(term: Term) -> tuple[str, Term] | None:
    """The function and the end in `lim f(x)` as x goes to infinity, or to minus infinity."""
    match term:
        case Term("limit", (x, Term("call", (Term("sym", _, name), at)), end)) if at == x and _is_endless(
            end
        ):
            return name, end
    return None


def _is_endless(*ends: Term) -> bool:
    return any(INFINITY in walk(end) for end in ends)


def _complemented(relation: Term) -> Iterator[str]:
    """The functions whose values have to be below 1, as those of h do in `log(1 - h(x))`."""
    for log in (part for part in walk(relation) if part.name == "log"):
        for part in walk(log):
            match part:
                case Term("add", (Term("num", _, "1"), Term("neg", (Term("call", (function, *_)),)))):
                    yield _name_of(function)


def _moves(over_complex: bool, term: Term, name: str) -> bool:
    """False if a symbol cancels out of a term, as it may after substitution."""
    point = Point(OPERATORS, complex=over_complex)
    point.values = {symbol: _ARBITRARY + fmpq(4 * k, 29) for k, symbol in enumerate(sorted(term.free))}
    point.values[ROOT_CHOICE] = fmpq(0)
    try:
        before = point.value(term)
        point.values[name] += fmpq(3, 37)
        return agreement(before, point.value(term)) is None
    except NoValue:
        return True


class Setting:
    """Raises `Unsupported` for assumptions that no model can be made to meet."""

    def __init__(self, claim: Claim, turn: int) -> None:
        self.lowered = lowered(claim, turn) if claim.assumptions else None
        stated = claim = self.lowered.claim if self.lowered else claim
        survey = Survey((claim.relation, *claim.assumptions))
        # What the sides stand for, if not their own values.
        self.restated = next((note for op, note in RESTATED.items() if op in survey.features), "")
        if self.restated:
            claim = Claim(restate(claim.relation), claim.assumptions)
        self.models: list[Models] = list(self.lowered.models) if self.lowered else []
        if not (self.lowered and self.lowered.is_scalar):
            claim, self.models = extend(claim, survey.features)
        if not self.models:
            claim = _flattened(claim, survey)
        if claim is not stated:
            survey = Survey((claim.relation, *claim.assumptions))
        self.relation, self.survey = claim.relation, survey
        self.complex = "i" in survey.features
        self._moves = partial(_moves, self.complex)
        self.operators = OPERATORS
        for models in self.models:
            self.operators = {**self.operators, **models.operators}
        self.reserved = frozenset().union(*[models.names for models in self.models])
        self.variables: dict[str, Variable] = {}
        self.families = {name: Variable(name) for name in survey.families if name not in self.reserved}
        self.traits: dict[str, dict[str, tuple[Term, ...]]] = {}  # see `functions.Traits`
        self.fit: Fit | None = None
        self.is_open_at_infinity = False  # it has a limit far out of a function that may do anything there
        self._places = fixed_places(claim.assumptions)
        self.late: list[Term] = []  # judged once the models are drawn
        self.inferred: list[str] = []  # symbols that are taken to be whole although nothing says so
        self.whole_dummies: dict[str, bool] = {}  # declared whole or not, which matters if a limit binds them
        self.length = ""  # the variable that counts the terms of sums without bounds
        self._assumptions, self._turn = stated.assumptions, turn
        self._arrange(list(_conjuncts(claim.assumptions)), turn)
        # The scalars that the relation depends on, and whether it is about fixed numbers alone.
        self.free = [variable for name, variable in self.variables.items() if name in self.relevant]
        self.closed = not self.relevant.difference(
            self.solutions.symbols, self.solutions.functions, _NO_VARIABLES
        )

    @property
    def is_strictly_bounded(self) -> bool:
        return any(each.op in STRICT for each in _conjuncts(self._assumptions))

    def _arrange(self, assumptions: list[Term], turn: int) -> None:
        survey = self.survey
        sizes = [name for models in self.models for name in sorted(models.sizes)]
        for name in (*sizes, *survey.scalars):
            if name not in self.reserved and name not in survey.sets:
                self.variables[name] = Variable(name)
        stated = [a for a in assumptions if not self._declare(a)]
        self._infer_kinds(sizes)
        if self.complex:
            stated = [a for a in stated if not self._fixes_a_part(a)]
            # Only real numbers are greater or less than others.
            for side in (side for a in stated if a.op in ORDERINGS for side in a.args if side.op == "sym"):
                if side.name in self.variables and self.variables[side.name].kind == "C":
                    self.variables[side.name].kind = "R"
        whole = {v.name for v in (*self.variables.values(), *self.families.values()) if v.kind == "Z"}
        if not all(_is_whole(exponent, whole | bound) for exponent, bound in survey.powers):
            survey.features.add("fractional power")
        self.solutions = solutions = Solutions(survey, whole, self.reserved, turn, self._moves, self._places)
        solutions.complexes = {name for name, variable in self.variables.items() if variable.kind == "C"}
        ranges = list(filter(_is_a_range, assumptions))
        constraints = [a for a in stated if a.op != "eq"]
        if ranges and (survey.families or survey.functions):
            constraints = [self._within(constraint, ranges) for constraint in constraints]
        if survey.functions:
            self._invert(stated)
        if len(constraints) < len(stated) or solutions.functions:
            solutions.solve([a for a in stated if a.op == "eq"], ranges, self.relation.free)
            unsolved = [each for each in solutions.unsolved if each not in solutions.pointwise]
            constraints = [*map(solutions.expand, constraints + unsolved), *self._drop_defined()]
            self.relevant = solutions.reach(self.relation)
        else:
            self.relevant = set(self.relation.free)
        if not survey.features.isdisjoint(OVER_A_SET):
            self._unsaid_length()
        if survey.families:
            constraints += self._subscripts_in_range()
        if "inf" in survey.features or "integral_over" in survey.features:
            self._fade(node("and", self.relation, *stated))
        if survey.functions and "log" in survey.features:
            for name in _complemented(self.relation):
                self._grant(name, "fraction")
        if solutions.pointwise:
            self._fit()
        for name in self.relevant & self.traits.keys():
            self.relevant |= solutions.reach(
                node("and", *[x for each in self.traits[name].values() for x in each])
            )
        if len(self.variables) > 1 and constraints:
            # A variable that is bounded by others is drawn after them.
            last = {s.name for a in constraints if len(a.free) > 1 for s in a.args[:1] if s.op == "sym"}
            self.variables = dict(sorted(self.variables.items(), key=lambda item: item[0] in last))
        for constraint in constraints:
            self._place(constraint)

    def _declare(self, assumption: Term) -> bool:
        """Takes in an assumption about the kind of a symbol; returns whether nothing is left to check."""
        op, args = assumption.op, assumption.args
        if op == "in" and args[1].op == "set":
            variable = (self.families if args[0].op == "index" else self.variables).get(_name_of(args[0]))
            if variable is None:
                return args[1].name in "RC" and args[0].op == "call"
            variable.kind = max(variable.kind, _KINDS[args[1].name], key=" CRZ".find)
            if args[1].name == "N":
                variable.least, variable.is_natural = 1, True
            return args[1].name != "Q"
        if op == "property" and assumption.name in ("even", "odd", "prime"):
            for subject in args:
                name = subject.args[0].name if subject.op == "call" else subject.name
                if name in self.survey.functions:
                    self._grant(name, assumption.name)
                    self.variables.pop(name, None)
                    return True
                if name in self.variables:
                    self.variables[name].kind = "Z"
        if op == "property" and assumption.name in TRAITS:
            return self._take_trait(_name_of(args[0]), assumption.name, args[1:])
        if op == "eq" and (far := _far_value(args[0])) and args[1].free.isdisjoint(self.survey.functions):
            if INFINITY in walk(args[1]):
                raise Unsupported("no model of a function is known to grow without bound")
            self._grant(far[0], "limit", *self.traits.get(far[0], {}).get("limit", ()), far[1], args[1])
            return True
        if op == "eq" and args[0].op == "call" and len(args[0].args) == 2 and args[0].args[1].op == "neg":
            head, mirrored = args[0].args
            plain = node("call", head, mirrored.args[0])
            if args[1] in (plain, neg(plain)) and head.op == mirrored.args[0].op == "sym":
                self._grant(head.name, "even" if args[1] == plain else "odd")
                return True
        if op in ORDERINGS:
            small, large = args if op in ("lt", "le") else args[::-1]
            if small == ZERO and large.op == "call" and _is_general(large, self._places):
                self._grant(large.args[0].name, "positive")
        return False

    def _grant(self, name: str, trait: str, *constants: Term) -> None:
        self.traits.setdefault(name, {})[trait] = constants

    def _take_trait(self, name: str, trait: str, constants: tuple[Term, ...]) -> bool:
        """Returns False for a trait of a sequence that has no model."""
        if name in self.families:
            if trait not in _OF_SEQUENCES:
                return False
            self._grant(name, _OF_SEQUENCES[trait])
        else:
            self._grant(name, trait, *constants)
        if name not in self.relation.free or name in self.survey.functions:
            self.variables.pop(name, None)
        return True

    def _invert(self, assumptions: list[Term]) -> None:
        """Defines each inverse function as the one solution of an equation."""
        for inverse, name in inverse_functions([self.relation, *assumptions]).items():
            self.survey.functions[name] = None
            if not is_shaped(self.traits.get(name, {})):
                self._grant(name, "decreasing" if self._turn else "increasing")
                self.solutions.branches = 2
            unknown, value = sym(HIDDEN + "argument"), sym(parameters(1)[0])
            gap = sub(node("call", sym(name), unknown), value)
            self.solutions.functions[inverse] = Rule(parameters(1), zero_of(gap, unknown, None))

    def _fit(self) -> None:
        """Lets the unknown functions meet the conditions at single points."""
        solutions = self.solutions
        conditions = [solutions.expand(condition) for condition in solutions.pointwise]
        terms = [*conditions, *[rule.body for rule in solutions.functions.values()]]
        calls = [part for term in terms for part in walk(term) if part.op == "call"]
        names = solutions.unknown_functions(node("and", *conditions))
        arities = {name: len(call.args) - 1 for name in names for call in calls if name in call.args[0].free}
        rules, self.fit = fitted(conditions, arities, self.traits)
        solutions.functions |= rules
        self.late += conditions
        self.relevant |= solutions.reach(node("and", self.relation, *conditions))

    def _within(self, constraint: Term, ranges: list[Term]) -> Term:
        """The constraint for the subscripts that `ranges` allow: `a_n > 0` for n ≥ 2 spares a_1."""
        for use in (part for part in walk(constraint) if part.op in ("call", "index")):
            own = {at.name for at in use.args[1:] if at.op == "sym"} - self.relation.free - self._places
            about = [each for each in ranges if limits(each, own)]
            is_claimed = not use.args[0].free.isdisjoint(self.relation.free)
            if use.op == "call" and about and is_claimed and constraint.op in ORDERINGS:
                raise Unsupported("a bound on a function that holds on part of its domain is not modelled")
            if use.op == "index" and (about := Claim(self.relation, tuple(about)).limits_on(own)):
                return node("or", node("not", node("and", *about)), constraint)
        return constraint

    def _fixes_a_part(self, assumption: Term) -> bool:
        """Takes in an equation such as |z| = 1 or Re z = 1/2, as two bounds."""
        if assumption.op != "eq" or assumption.args[0].name not in PARTS or assumption.args[1].free:
            return False
        part, value = assumption.args
        variable = (
            self.variables.get(part.args[0].name) if part.op == "fn" and part.args[0].op == "sym" else None
        )
        if variable is None or variable.kind != "C":
            return False
        variable.bounds += [Bound(value, slope, True, part.name) for slope in (1, -1)]
        variable.bounding.append(assumption)
        return True

    def _infer_kinds(self, sizes: list[str]) -> None:
        survey = self.survey
        for variable in (*self.variables.values(), *self.families.values()):
            name = variable.name
            variable.is_size, variable.is_count = name in sizes, name in survey.counts
            if survey.depth > 1:
                variable.headroom = 9 if survey.depth == 2 else 2
            if variable.kind:
                self.whole_dummies[name] = variable.kind == "Z"
            needed = variable.is_size or variable.is_count or name in survey.subscripts
            if variable.is_size:
                variable.kind, variable.least = "Z", 1
            elif (needed and variable.kind != "Z" and name not in survey.continuous) or (
                not variable.kind and name in survey.discrete and name not in survey.continuous
            ):
                variable.kind, variable.least = "Z", 1
                if name not in survey.subscripts:
                    self.inferred.append(name)
            variable.kind = variable.kind or "R"

    def _drop_defined(self) -> Iterator[Term]:
        """Stop drawing the defined symbols. Yields that the definition of an integer is whole."""
        for name, definition in self.solutions.symbols.items():
            variable = self.variables.pop(name, None)
            if variable and variable.kind == "Z" and integer_value(definition) is None:
                definition = self.solutions.expand(definition)
                yield node("in", definition, Term("set", (), "Z"))
                for source in sorted(definition.free & self.variables.keys()):
                    if self.variables[source].kind != "Z" and definition.op != "fn":
                        self.variables[source].kind, self.variables[source].least = "Z", variable.least
                    self.variables[source].is_count |= variable.is_count
        rules = (*self.solutions.families.values(), *self.solutions.functions.values())
        if any(ROOT_CHOICE in t.free for t in (*self.solutions.symbols.values(), *[r.body for r in rules])):
            self.variables[ROOT_CHOICE] = choice = Variable(ROOT_CHOICE)
            choice.kind, choice.least = "Z", 0
            self.survey.features.add("roots")

    def _unsaid_length(self) -> None:
        """Sums without bounds run from 1 to a length that the claim names, or else to one of our own."""
        stated = [r.args[3] for r in self.survey.ranges if r.args[3].op == "sym" and r.args[2] == ONE]
        named = [end.name for end in stated if end.name in self.variables] + usual_length(self.variables)
        self.length = named[0] if named else UNSAID
        variable = self.variables.setdefault(self.length, Variable(UNSAID))
        variable.kind, variable.least, variable.is_count = "Z", 1, True
        self.relevant.add(self.length)
        self.solutions.symbols.update({UNSAID: sym(self.length)} if named else {})

    def _subscripts_in_range(self) -> Iterator[Term]:
        """A free subscript of a family that is summed over picks one of the terms."""
        survey = self.survey
        for name, uses in survey.families.items():
            for use in uses:
                for place, subscript in enumerate(use.args[1:], 1):
                    if subscript.name not in survey.subscripts - survey.counts or subscript.op != "sym":
                        continue
                    if subscript.name not in self.relation.free or subscript.name not in self.variables:
                        continue
                    summed = {other.args[place] for other in uses if len(other.args) == len(use.args)}
                    ends = [r.args[2:] for r in survey.ranges if r.args[0] in summed and name in r.free]
                    ends = [
                        e for e in ends if all(t.free <= self.variables.keys() - survey.subscripts for t in e)
                    ]
                    if not ends and self.length not in ("", subscript.name):
                        ends = [(ONE, sym(self.length))]
                    for low, high in ends[:1]:
                        yield from (node("ge", subscript, low), node("le", subscript, high))

    def _fade(self, claim: Term) -> None:
        """Unknowns under an improper integral or an infinite sum die away, so that it converges.

        A function need not, if its values at infinity matter: in a limit, at a bar, or as a derivative's.
        """
        unknowns = {*self.families, *self.survey.functions}
        for term in walk(claim):
            is_limit = term.op == "limit" and _is_endless(term.args[2])
            is_total = term.op in ("sum", "integral", "between") and _is_endless(*term.args[2:])
            if not (is_limit or is_total or term.op == "integral_over"):
                continue
            derivatives = [part for part in walk(term) if part.op in ("prime", "derivative")]
            far = term.free if term.op in ("limit", "between") else free_in(derivatives)
            for name in self.solutions.reach(term.args[1]) & unknowns:
                if not is_limit:
                    self._grant(name, "fading")
                if name in far and name in self.survey.functions and name not in self.solutions.functions:
                    is_known = not {"limit", "decaying", "bounded"}.isdisjoint(self.traits.get(name, ()))
                    self.is_open_at_infinity |= is_limit and not is_known
                    self._grant(name, "unsettled")

    def _place(self, constraint: Term) -> None:
        """Files an assumption under the first moment at which it can be judged."""
        parts = walk(constraint) if self.survey.families or self.survey.functions else []
        plain = not any(part.op in ("index", "call") for part in parts)
        if plain and constraint.free and constraint.free <= self.variables.keys():
            self._place_on_scalar(constraint)
            return
        calls = [
            part for part in parts if part.op == "call" and part.args[0].name not in self.solutions.functions
        ]
        if calls and any(arg.free - self._places for call in calls for arg in call.args[1:]):
            positive = all("positive" in self.traits.get(call.args[0].name, ()) for call in calls)
            if constraint.op not in ("ne", "in") and not (positive and ZERO in constraint.args):
                raise Unsupported("no model of the unknown functions is known to meet the assumptions")
        entries = [
            part
            for part in parts
            if part.op == "index"
            and part.args[0].name in self.families
            and all(s.op == "sym" and s.name in constraint.free for s in part.args[1:])
        ]
        if not entries:
            self.late.append(constraint)
            return
        entry = max(entries, key=lambda part: list(self.families).index(part.args[0].name))
        name = entry.args[0].name
        alone = all(part == entry for part in parts if part.op == "index" and part.args[0].name == name)
        if not alone:
            self._grant(name, _direction(constraint))
        met = alone and self.families[name].restrict(constraint, entry)
        (self.families[name].bounding if met else self.families[name].checks).append(
            node("every", entry, constraint)
        )

    def _place_on_scalar(self, constraint: Term) -> None:
        involved = [v for v in reversed(self.variables.values()) if v.name in constraint.free]
        if self.solutions.symbols and constraint.op in ORDERINGS:
            involved = [v for v in involved if self._moves(sub(*constraint.args), v.name)]
            if not involved:
                self.late.append(constraint)
                return
            cancelled = constraint.free - {variable.name for variable in involved}
            constraint = substitute(constraint, dict.fromkeys(cancelled, as_term(_ARBITRARY)))
        met = involved[0].restrict(constraint, sym(involved[0].name))
        (involved[0].bounding if met else involved[0].checks).append(constraint)
