"""How much a variable may depend on the others."""

from __future__ import annotations

from dataclasses import replace

from flint import fmpq

from verify.core.terms import integer_value, sym
from verify.numeric.chance import marginals
from verify.numeric.chance.definitions import root
from verify.numeric.chance.marginals import Marginal
from verify.numeric.chance.variables import (
    Atom,
    Measure,
    Temper,
    Variables,
    fits,
)

LAYERS = 2


def dependent(variables: Variables, atom: Atom, marginal: Marginal, measure: Measure) -> Marginal:
    """With as much dependence on the other variables as the facts allow."""
    if atom[0] == variables.facts.separator:
        return replace(marginal, tilts=[marginals.FULL_TILT])
    if variables.temper is Temper.UNRELATED:
        return marginal
    coin, uncorrelated = None, False
    for group in variables.facts.groups:
        conditional = any(subject.op == "given" for subject in group.args)
        if group.name in ("disjoint", "partition") or conditional or not variables.is_member(atom, group):
            continue
        # One member, a different one at each point, may still depend on variables outside the group.
        names = [root(subject).name for subject in group.args] or sorted(variables.facts.roles.random)
        subject = group.args[variables.point.number % len(names)] if group.args else sym(atom[0])
        chosen = names[variables.point.number % len(names)] == atom[0] and fits(
            subject, atom, variables.facts
        )
        several = bool(atom[1]) and any(integer_value(i) is None for i in subject.args[1:] or [subject])
        if group.name == "uncorrelated":
            uncorrelated |= not chosen or (several and set(atom[1]) != {1})
        elif not chosen:
            return marginal
        elif several and set(atom[1]) != {1}:
            coin = atom[1]
    if marginal.is_rule:
        # No joint law is stated, so a result that needs one must differ from rule to rule.
        random = variables.point.random(f"tilt {atom} {measure.rule}")
    else:
        name = "p" if variables.temper is Temper.ONE_MEASURE else measure.name
        random = variables.random(atom, f"tilt {name} {len(measure.parameters)}")
    # One coin alone would give every covariance matrix rank one off its diagonal.
    layers = 1 if variables.facts.separator or variables.temper is Temper.TIGHT else LAYERS
    strength = fmpq(1, 2) if variables.point.simple else fmpq(63, 64)
    tilts = [marginals.tilt(marginal, random, uncorrelated, strength) for _ in range(layers)]
    return replace(marginal, tilts=tilts, coin=coin)
