"""Sums and integrals over all values of a variable, which marginalise it."""

from __future__ import annotations

from verify.core.terms import INFINITY, PROBABILITY_OPERATORS, Term, flattened, mul, neg, node, walk
from verify.elaborate.defaults import is_a_part
from verify.elaborate.probability.definitions import INDEXED, items, listed, root
from verify.numeric.evaluation.values import Unsupported, Value, whole
from verify.numeric.models import operators as evaluation
from verify.numeric.probability.densities import accumulate
from verify.numeric.probability.laws import Law, law_of
from verify.numeric.probability.marginals import total
from verify.numeric.probability.named import as_density
from verify.numeric.probability.space import Entries, Space
from verify.numeric.probability.variables import Atom, Measure

OVER_ALL_VALUES = frozenset({"sum_over", "integral_over", "antiderivative"})


def over_values(term: Term, space: Space) -> Value:
    variable, body, *bounds = term.args
    if variable.op == "tuple":
        first, *rest = items(variable)
        return over_values(
            node(term.op, first, node(term.op, listed(tuple(rest)), body) if rest else body), space
        )
    facts, point = space.facts, space.point
    if variable.op in INDEXED and root(variable).name in facts.roles.varying and is_whole_range(term):
        return _over_entry(variable, body, space)
    if variable.op != "sym" or not (is_whole_range(term) or term.op == "integral"):
        return _ordinary(term, space)
    factors = [(f.op == "prob" and as_density(f, space)) or f for f in flattened(body, "mul")]
    factors = [part for factor in factors for part in flattened(factor, "mul")]
    for k, factor in enumerate(factors):
        law = _law_in(factor, variable)
        if law and (is_whole_range(term) or tuple(bounds) == law.support):
            if term.op == "sum_over" and not law.family.discrete:
                break
            fixed = {
                n: point.value(Term("sym", (), n))
                for n in sorted(term.free & facts.roles.varying - {variable.name})
            }
            with space.point.bindings(fixed):
                return point.value(node("expect", mul(*factors[:k], *factors[k + 1 :]), factor))
        if law and not law.family.discrete and not law.family.multivariate:
            # The density jumps at the ends of its support, so the integral stops there.
            if not point.value(node("le", *bounds)):
                raise Unsupported("a density is integrated backwards")
            return accumulate(law, variable, mul(*factors), point, bounds[:1], bounds[1:])
    if not is_whole_range(term):
        return _ordinary(term, space)
    atom: Atom = facts.variable(variable.name), ()
    stated = space.variables.find(facts.laws, atom)
    law = space.variables.law(stated.value, atom) if stated else facts.supports.get(variable.name)
    if law is not None and not law.family.multivariate:
        return accumulate(law, variable, body, point)
    if variable.name in facts.values_of_entries:
        atom = atom[0], (1,)
    elif law is not None or variable.name not in facts.roles.varying or space.variables.is_family(atom[0]):
        return _ordinary(term, space)
    if term.op != "sum_over" and not any(part.op in PROBABILITY_OPERATORS for part in walk(body)):
        raise Unsupported("an integral with no probability in it has no finite model")
    terms = []
    for value in space.marginal(atom, Measure()).values:
        with point.binding(variable.name, value):
            terms.append(point.value(body))
    return total(terms)


def _over_entry(entry: Term, body: Term, space: Space) -> Value:
    """A sum over the values of one variable of a family, such as x_2."""
    name, point = root(entry).name, space.point
    indices = tuple([whole(point.value(index)) for index in entry.args[1:]])
    marginal = space.marginal((space.facts.variable(name), indices), Measure())
    family = point.value(root(entry))
    if marginal.is_rule or not isinstance(family, Entries):
        raise Unsupported("the range of a sum or integral is not known")
    terms = []
    for value in marginal.values:
        with point.binding(name, Entries(space, name, family.outcome, {**family.fixed, indices: value})):
            terms.append(point.value(body))
    return total(terms)


def is_whole_range(term: Term) -> bool:
    r"""Whether a sum or integral has no range, or one such as `\mathcal{X}` or ℝ."""
    bounds = term.args[2:]
    if term.op == "integral":
        return bounds == (neg(INFINITY), INFINITY)
    if any(is_a_part(bound, term.args[0]) for bound in bounds):
        return False
    return all(root(bound).op in ("sym", "space") or bound == Term("set", (), "R") for bound in bounds)


def _law_in(factor: Term, variable: Term) -> Law | None:
    if factor.op == "density" and factor.args[1] == variable and variable.name not in factor.args[0].free:
        return law_of(factor.args[0])
    return None


def _ordinary(term: Term, space: Space) -> Value:
    if term.op not in evaluation.OPERATORS:
        raise Unsupported("the range of a sum or integral is not known")
    return evaluation.OPERATORS[term.op](term, space.point)
