"""Expectations: exact sums over outcomes, or integrals where a named law needs more than its moments."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from flint import fmpq

from verify.core.terms import BINDERS, PROBABILITY_OPERATORS, Term, flattened, mul, sym, walk
from verify.elaborate.probability.definitions import (
    JOINT_MEASURE,
    is_measure,
    items,
    measure_name,
    root,
    split,
    subscripts,
)
from verify.numeric.evaluation.values import Imprecise, NoValue, Unsupported, Value
from verify.numeric.probability.densities import VARIABLE, accumulate
from verify.numeric.probability.events import ALWAYS, conditioned, measure_of
from verify.numeric.probability.facts import Statement
from verify.numeric.probability.marginals import ratio, total
from verify.numeric.probability.named import as_density, distribution_of
from verify.numeric.probability.space import Outcome, Space, Varying
from verify.numeric.probability.variables import Measure, alike

DEGREES = (2, 4, 8)
_UNSTATED = "the expectation is not one that the stated distributions determine here"
# A rule cannot tell these from polynomials, if all its points lie on one piece.
_PIECEWISE = frozenset(
    {"cases", "indicator", "norm", "abs", "sqrt", "max", "min", "floor", "ceiling", "sign"}
)


def expectation(term: Term, space: Space) -> Value:
    body, conditions = split(term.args[0])
    facts, point = space.facts, space.point
    measure, averaged, more = _subscript(term.args[1], body, space) if term.args[1:] else (Measure(), (), ())
    measure, holds, key = conditioned(measure, conditions + more, space)
    names = sorted(body.free & facts.roles.varying - facts.roles.definitions.keys())
    if averaged:
        chosen = {facts.variable(root(variable).name) for variable in averaged}
    else:
        # Beside a variable proper, a letter for a value is fixed; alone, it stands for its variable.
        chosen = {facts.variable(name) for name in facts.roles.random.intersection(names) or names}
    is_held = {
        name: facts.variable(name) not in chosen or facts.variable(name) in body.free - {name}
        for name in names
    }
    bindings = {name: point.value(sym(name)) if held else Varying(name) for name, held in is_held.items()}
    bindings |= {root(variable).name: Varying(root(variable).name) for variable in averaged}
    with space.point.bindings(bindings):
        # Term by term, the outcomes of unrelated variables need not be multiplied out.
        return total(
            [
                space.remember((part, measure.key, key), partial(_mean, part, measure, holds, space))
                for part in flattened(body, "add")
            ]
        )


def _subscript(subscript: Term, body: Term, space: Space) -> tuple[Measure, Sequence[Term], tuple[Term, ...]]:
    """The measure, the variables that are averaged over (none for all), and the conditions."""
    random = space.facts.roles.varying
    match subscript.op, subscript.args:
        case "sim", (variable, law) if law.op != "distribution":
            measure, _, conditions = _subscript(law, body, space)
            return measure, items(variable), conditions
        case ("sim", (variable, law)) | ("density", (law, variable)):
            return Measure(laws=(Statement(variable, law),)), [variable], ()
        case "distribution", _:
            variables = [sym(name) for name in sorted(body.free & random - subscript.free)]
            if len(variables) != 1:
                raise Unsupported("it is not clear which variable has the distribution")
            return Measure(laws=(Statement(variables[0], subscript),)), variables, ()
        case "prob", (head, operand):
            before, conditions = split(operand)
            return measure_of(head, space), items(before), conditions
    if is_measure(subscript):
        # The q of E_q is a distribution of whatever q is applied to; p has a joint table of everything.
        name = measure_name(subscript)
        spelt = space.facts.spelt.get(name) if name != JOINT_MEASURE else None
        before, conditions = split(spelt.args[1]) if spelt else (Term("tuple"), ())
        return (
            measure_of(spelt.args[0] if spelt and not subscripts(subscript) else subscript, space),
            items(before),
            conditions,
        )
    before, conditions = split(subscript)
    return Measure(), [item for item in items(before) if root(item).name in random], conditions


def _mean(body: Term, measure: Measure, holds: Callable[[], bool], space: Space) -> Value:
    def by_rule(degree: int, number: int) -> tuple[Value, Outcome]:
        found = space.outcomes(
            replace(measure, rule=(degree, number)), lambda: space.point.value(body) if holds() else None
        )
        kept = [(value, outcome.weight) for value, outcome in found if value is not None]
        chance = total([fmpq(0), *[weight for _, weight in kept]])
        widest = max([outcome for _, outcome in found], key=lambda outcome: len(outcome.marginals))
        return ratio(total([fmpq(0), *[weight * value for value, weight in kept]]), chance), widest

    named = [law for law in measure.laws + space.facts.laws if not _is_finite(law, space)]
    if not named:
        return by_rule(DEGREES[0], 0)[0]
    piecewise = any(_is_piecewise(part, space) for part in walk(body))
    failure: NoValue | None = None
    try:
        for degree in DEGREES:
            value, outcome = by_rule(degree, 0)
            if not any(marginal.is_rule for marginal in outcome.marginals.values()):
                return value
            # Only a polynomial gets the same mean from two unrelated rules.
            if not piecewise and alike(value, by_rule(degree, 1)[0]):
                return value
            coins = [
                (m.coin, k) for m in outcome.marginals.values() for k, tilt in enumerate(m.tilts) if tilt
            ]
            if piecewise or len(set(coins)) < len(coins):
                break
    except Imprecise:
        raise
    except NoValue as error:
        failure = error
    try:
        return _by_integral(body, measure, holds, space)
    except Unsupported as error:
        # What stopped the rules may have been this point alone.
        raise (failure or error) from None


def _is_finite(statement: Statement, space: Space) -> bool:
    return space.variables.law(statement.value, (root(statement.subject).name, ())).finite


def _is_piecewise(term: Term, space: Space) -> bool:
    if (term.name if term.op == "fn" else term.op) not in _PIECEWISE:
        return False
    return _varies(term, space)


def _varies(term: Term, space: Space) -> bool:
    if term.op in PROBABILITY_OPERATORS - {"prob"}:
        return False
    return (
        term.name in space.facts.roles.varying
        if term.op == "sym"
        else any(_varies(a, space) for a in term.args)
    )


def _by_integral(body: Term, measure: Measure, holds: Callable[[], bool], space: Space) -> Value:
    """The mean of a function of one variable."""
    facts, point = space.facts, space.point
    fixed: dict[str, Value] = {}
    variables: list[Term] = []

    def plain(term: Term) -> Term:
        if term.op == "prob" and (density := as_density(term, space)) is not None:
            return plain(density)
        if term.op in PROBABILITY_OPERATORS:
            if any(part.op in ("given", "prob") for part in walk(term)):
                raise Unsupported("this expectation has no closed form here")
            fixed[f"#{len(fixed)}"] = point.value(term)
            return sym(f"#{len(fixed) - 1}")
        if term.op == "sym" and term.name in facts.roles.definitions:
            return plain(facts.roles.definitions[term.name])
        if point.values.get(root(term).name) == Varying(root(term).name):
            variables.append(term)
            return VARIABLE
        return term.with_args(tuple(map(plain, term.args)))

    integrand = plain(body)
    distinct = {(facts.variable(root(variable).name), variable.args[1:]) for variable in variables}
    running = frozenset().union(*[part.args[0].free for part in walk(body) if part.op in BINDERS])
    single = len(distinct) == 1 and variables[0].free.isdisjoint(running)
    distribution = distribution_of(variables[0], facts, measure.laws) if single else None
    if distribution is None or holds is not ALWAYS or _varies(distribution, space):
        raise Unsupported(_UNSTATED)
    law = space.variables.law(distribution, (facts.variable(root(variables[0]).name), ()))
    if law.family.multivariate:
        raise Unsupported("an integral over vectors is not evaluated")
    with point.bindings(fixed):
        return accumulate(law, VARIABLE, mul(integrand, law.density(VARIABLE)), point)
