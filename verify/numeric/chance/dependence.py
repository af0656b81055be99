"""How much a variable may depend on the others.

The joint distribution is a mixture of layers with the same marginals. In each layer one member of an
independent group leans on the coin: the members stay independent, while an outsider depends on them all.
"""

from __future__ import annotations

from dataclasses import replace

from flint import fmpq

from verify.core.terms import Term, integer_value
from verify.numeric.chance import marginals
from verify.numeric.chance.definitions import root
from verify.numeric.chance.marginals import Marginal
from verify.numeric.chance.variables import Atom, Measure, Temper, Variables, fits

LAYERS = 2  # one alone would also give every covariance matrix rank one off its diagonal


def dependent(variables: Variables, atom: Atom, marginal: Marginal, measure: Measure) -> Marginal:
    """With as much dependence on the other variables as the facts allow."""
    facts, point, temper = variables.facts, variables.point, variables.temper
    if atom[0] == facts.separator:
        return replace(marginal, tilts=[marginals.FULL_TILT])
    if temper is Temper.UNRELATED:
        return marginal
    if marginal.is_rule:
        # No joint law is stated, so a result that needs one must differ from rule to rule.
        random = point.random(f"tilt {atom} {measure.rule}")
    else:
        name = "p" if temper is Temper.ONE_MEASURE else measure.name
        random = variables.random(atom, f"tilt {name} {len(measure.parameters)}")
    groups = [
        g for g in facts.groups if variables.is_member(atom, g) and all(s.op != "given" for s in g.args)
    ]
    apart = [group for group in groups if group.name in ("independent", "iid")]
    uncorrelated = [group for group in groups if group.name == "uncorrelated"]
    strength = fmpq(1, 2) if point.simple else fmpq(63, 64)
    tilts = []
    for turn in range(
        point.number, point.number + (1 if facts.separator or temper is Temper.TIGHT else LAYERS)
    ):
        held_back = any(
            not _leads(variables, atom, g, turn) or _is_later_entry(atom, g) for g in uncorrelated
        )
        tilt = marginals.tilt(marginal, random, held_back, strength)
        tilts.append(tilt if all(_leads(variables, atom, group, turn) for group in apart) else [])
    # Independent entries have a coin each, which they share with the same entries of other such families.
    coin = atom[1] if any(_is_later_entry(atom, group) for group in apart) else None
    return replace(marginal, tilts=tilts, coin=coin)


def _leads(variables: Variables, atom: Atom, group: Term, turn: int) -> bool:
    if group.args:
        return fits(group.args[turn % len(group.args)], atom, variables.facts)
    names = sorted(variables.facts.roles.random)
    return names[turn % len(names)] == atom[0]


def _is_later_entry(atom: Atom, group: Term) -> bool:
    """Whether the group holds a whole family, and this is an entry of it other than the first."""
    own = [subject for subject in group.args if root(subject).name == atom[0]]
    single = own and all(s.args and None not in map(integer_value, s.args[1:]) for s in own)
    return not single and bool(set(atom[1]) - {1})
