"""Families such as x_i, and unknown functions. Their values are drawn when they are first asked for."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property, lru_cache
from random import Random

from flint import ctx, fmpq

from verify.core.terms import (
    BINDERS,
    Term,
    rewrite,
    substitute,
    sym,
    walk,
)
from verify.numeric.assumptions.equations import HIDDEN, Rule, Solutions, parameters
from verify.numeric.assumptions.ranges import Style
from verify.numeric.assumptions.variables import Variable
from verify.numeric.calculus.derivatives import differentiate
from verify.numeric.evaluation.arithmetic import power
from verify.numeric.evaluation.points import Operator, Point, entry_name
from verify.numeric.evaluation.values import (
    Structure,
    Undefined,
    Unsettled,
    Unsupported,
    Value,
    as_term,
    exact_key,
    show,
    tidy,
    whole,
)
from verify.numeric.models.functions import Traits, model

_DEEPEST_RECURRENCE = 45
_HIGHEST_PRIME = 12
_EXACT = frozenset({fmpq})
# Under an infinite sum, the entries of a family fall by this factor from some subscript on.
_FADING = fmpq(1, 256)


class Unknowns:
    def __init__(
        self,
        solutions: Solutions,
        families: Mapping[str, Variable],
        traits: Mapping[str, Traits],
        style: Style,
        random: Random,
    ) -> None:
        self.solutions = solutions
        self.families = families
        self.traits = traits  # of families and functions: "fading", "positive", "even", "odd", "rising"…
        self.style = style
        self.random = random
        self.drawn: dict[str, Value] = {}  # every number that was freely chosen, scalars included
        self.used: dict[str, dict[str, tuple[Value, ...]]] = {}  # the subscripts that each family was given
        self.functions: dict[tuple[str, int], Term] = {}
        self.common: Value = None  # what every variable is, in the style that makes them equal
        self._depth = 0

    def entry(self, family: str, indices: tuple[Value, ...], point: Point) -> Value:
        name = _name_of_entry(family, *map(exact_key, indices))
        value = point.values.get(name)
        if type(value) is fmpq and name in self.used.get(family, ()):
            return value
        rule = self.solutions.families.get(family)
        defined = rule and len(rule.parameters) == len(indices)
        if value is None and rule and defined:
            value = self._follow(family, rule, indices, point)
        self.used.setdefault(family, {})[name] = indices
        traits = self.traits.get(family, ())
        if value is None and "fading" in traits and (beyond := self._beyond(indices)):
            del self.used[family][name]
            nearest = tuple([max(-self._reach, min(self._reach, index)) for index in indices])
            return self.entry(family, nearest, point) * power(_FADING, beyond, point)
        if value is None:
            point.spend(4)
            variable = self.families.get(family) or self.families.get(family[1:]) or Variable(family)
            value = point.values[name] = self.draw(variable, point, indices)
            if side := ("rising" in traits) - ("falling" in traits):
                # In order by construction, so not free to be moved.
                start = point.models.setdefault((family, "start"), point.value(as_term(value)))
                step = indices[0] + fmpq(self.random.randrange(4), 8)
                value = point.values[name] = start + side * step * start**2 / 256
            else:
                self.drawn[name] = value
        return point.value(value) if type(value) is Term else value

    @cached_property
    def _reach(self) -> fmpq:
        """The subscript from which a sequence may fade: beyond any that the claim names."""
        return fmpq(4) + max(
            [int(text) for text in self.solutions.survey.numbers if text.isdigit() and len(text) < 3],
            default=0,
        )

    def _beyond(self, indices: tuple[Value, ...]) -> fmpq:
        total = fmpq(0)
        for index in indices:
            if (excess := abs(index) - self._reach) > 0:
                total += excess
        return total

    def draw(self, variable: Variable, point: Point, indices: tuple[Value, ...] = ()) -> Value:
        if self.style is not Style.EQUAL or variable.kind == "Z" or variable.choices:
            style = Style.UNIT if indices and self.style is Style.EQUAL else self.style
            return variable.draw(style, self.random, point, indices)
        if (
            self.common is None
            or type(self.common) is not fmpq
            or not _fits(variable, self.common, point, indices)
        ):
            self.common = variable.draw(self.style, self.random, point, indices)
        return self.common

    def _follow(self, family: str, rule: Rule, indices: tuple[Value, ...], point: Point) -> Value | None:
        """An entry by its rule; None for those that a recurrence starts from."""
        if family not in rule.body.free:
            return apply_rule(rule, indices, point)
        given = [
            int(name[len(family) + 2 : -1])
            for name in self.solutions.symbols
            if name.startswith(family + "_{") and name[len(family) + 2 : -1].lstrip("-").isdigit()
        ]
        if whole(indices[0]) < min(given, default=0):
            raise Undefined()
        if self._depth > _DEEPEST_RECURRENCE:
            raise Unsettled("a recurrence goes too deep")
        key = (family, indices, point.bits, point.second_opinion, ctx.prec)
        if key not in point.models:
            self._depth += 1
            try:
                point.models[key] = apply_rule(rule, indices, point)
            except Undefined:
                if whole(indices[0]) > max(given, default=0) + 3:
                    raise
                return None
            finally:
                self._depth -= 1
        return point.models[key]

    def function(self, head: Term, arity: int, point: Point) -> Term:
        """The body of an unknown function, in terms of `parameters(arity)`."""
        if head.op == "prime":
            order = whole(point.value(head.args[1]))
            slot = int(head.args[2].name) if head.args[2:] else 0
            if arity != 1 and not head.args[2:]:
                raise Unsupported("a prime on a function of several variables")
            if not 0 <= order <= _HIGHEST_PRIME:
                raise Unsettled("the order of a derivative is out of range")
            body = self.function(head.args[0], arity, point)
            is_explicit = (
                body.free <= set(parameters(arity)) or head.args[0].name not in self.solutions.functions
            )
            return differentiate(
                body if is_explicit else point.expand(body), sym(parameters(arity)[slot]), order
            )
        root = head.args[0] if head.op == "index" else head
        if root.op != "sym":
            raise Unsupported("arguments after something that is not a function")
        name = root.name
        if head.op == "index":
            name = entry_name(name, ",".join(show(point.value(arg)) for arg in head.args[1:]))
        elif rule := self.solutions.functions.get(name):
            if len(rule.parameters) != arity:
                raise Unsupported(f"`{name}` is defined with another number of arguments")
            return rule.body
        if (name, arity) not in self.functions:
            point.spend(40)
            traits = self.traits.get(root.name.lstrip(HIDDEN), {})
            self.functions[name, arity] = model(name, arity, traits, point)
        return self.functions[name, arity]

    def inline(self, term: Term, point: Point) -> Term:
        """The term with its functions, and its families that have rules, written out."""
        families = self.solutions.families
        if term.free.isdisjoint(families) and term.free.isdisjoint(self.solutions.survey.functions):
            return term

        # An order or a subscript on a function may be read now, unless it is about to vary.
        varying = {part.args[0].name for part in walk(term) if part.op in BINDERS}.union(point.bound[-1:])

        def is_fixed(head: Term) -> bool:
            valued = head.free.intersection(point.values)
            functions = head.free.intersection(self.solutions.survey.functions)
            return (
                len(head.free - valued) == 1
                and valued.isdisjoint(functions)
                and head.free.isdisjoint(varying)
            )

        def written_out(part: Term) -> Term:
            if part.op not in ("call", "index"):
                return part
            head, *args = part.args
            rule = families.get(head.name) if part.op == "index" else None
            if part.op == "call" and "extended" not in point.models and is_fixed(head):
                rule = Rule(parameters(len(args)), self.function(head, len(args), point))
            if not rule or len(rule.parameters) != len(args) or head.name in rule.body.free:
                return part
            return point.expand(substitute(rule.body, dict(zip(rule.parameters, args, strict=True))))

        return rewrite(term, written_out)


@lru_cache(maxsize=4096)
def _name_of_entry(family: str, *keys: Hashable) -> str:
    """`keys` are the `exact_key` of each subscript."""
    return entry_name(family, ",".join([str(fmpq(*key) if isinstance(key, tuple) else key) for key in keys]))


def _fits(variable: Variable, value: fmpq, point: Point, indices: tuple[Value, ...]) -> bool:
    low, high = variable.ends(point, "", indices)
    return (low is None or value > low.inner) and (high is None or value < high.inner)


def apply_rule(rule: Rule, arguments: Sequence[Value], point: Point) -> Value:
    point.spend(1)
    with point.bindings(dict(zip(rule.parameters, arguments, strict=True))):
        return point.value(rule.body)


def _index(term: Term, point: Point) -> Value:
    base, indices = term.args[0], tuple(map(point.value, term.args[1:]))
    if not _EXACT.issuperset(map(type, indices)):
        indices = tuple(map(tidy, indices))
        if not _EXACT.issuperset(map(type, indices)):
            raise Unsupported("a subscript is not a whole number")
    if base.op == "index" and base.args[0].op == "sym" and base.args[0].name not in point.values:
        return _index(base.with_args(base.args + term.args[1:]), point)
    if base.op != "sym":
        holder = point.value(base)
        if not isinstance(holder, Structure):
            raise Unsupported("a subscript on something that has no entries")
        return holder.entry(indices)
    holder = point.values.get(base.name)
    if holder is not None and type(holder) is not fmpq and point.key(term) not in point.values:
        if type(holder) is Term and base.name not in point.unknowns.families:
            holder = point.value(holder)
        if isinstance(holder, Structure):
            return holder.entry(indices)
    return point.unknowns.entry(base.name, indices, point)


def _call(term: Term, point: Point) -> Value:
    head, *args = term.args
    arguments = [point.value(arg) for arg in args]
    holder = point.values.get(head.name)
    if isinstance(holder, Structure):
        return holder.call(arguments)
    if any(isinstance(argument, Structure) for argument in arguments):
        raise Unsupported("an unknown function of something that is not a number")
    body = point.unknowns.function(head, len(args), point)
    return apply_rule(Rule(parameters(len(args)), body), arguments, point)


OPERATORS: dict[str, Operator] = {"index": _index, "call": _call}
