"""How much a variable may depend on the others.

The joint distribution is a mixture of layers with the same marginals. In each layer one member of an
independent group leans on the coin: the members stay independent, while an outsider depends on them all.
"""

from __future__ import annotations

from dataclasses import replace

from flint import fmpq

from verify.core.terms import Term, integer_value, sym
from verify.elaborate.probability.definitions import JOINT_MEASURE, root
from verify.numeric.probability import marginals
from verify.numeric.probability.marginals import Marginal
from verify.numeric.probability.variables import Atom, Measure, Temper, Variables, fits

LAYERS = 2  # one alone would also give every covariance matrix rank one off its diagonal


def dependent(variables: Variables, atom: Atom, marginal: Marginal, measure: Measure) -> Marginal:
    """With as much dependence on the other variables as the facts allow."""
    facts, point, temper = variables.facts, variables.point, variables.temper
    if temper is Temper.UNRELATED or facts.is_network:
        return marginal
    if marginal.is_rule:
        # No joint law is stated, so a result that needs one must differ from rule to rule.
        random = point.random(f"tilt {atom} {measure.rule}")
    else:
        name = JOINT_MEASURE if temper is Temper.ONE_MEASURE else measure.name
        random = variables.random(atom, f"tilt {name} {len(measure.parameters)}")
    groups = facts.groups
    apart = [
        g for g in groups if g.name in ("independent", "iid") and (g.args or variables.is_member(atom, g))
    ]
    uncorrelated = [group for group in groups if group.name == "uncorrelated"]

    def is_later_entry(among: list[Term]) -> bool:
        return any(variables.is_member(atom, group) and _is_later_entry(atom, group) for group in among)

    # A vector's own covariance differs from layer to layer, so two that took turns would vary together.
    vectors = any(variables.is_family(s.name) for g in apart if g.args[1:] for s in g.args if s.op == "sym")
    strength = fmpq(1, 2) if point.simple else fmpq(63, 64)
    tilts = []
    for turn in range(point.number, point.number + (1 if temper is Temper.TIGHT else LAYERS)):
        held_back = not _leads(variables, atom, uncorrelated, turn) or is_later_entry(uncorrelated)
        tilt = marginals.tilt(marginal, random, held_back, strength)
        tilts.append(tilt if _leads(variables, atom, apart, point.number if vectors else turn) else [])
    # Independent entries have a coin each, which they share with the same entries of other such families.
    coin = atom[1] if is_later_entry(apart) else None
    return replace(marginal, tilts=tilts, coin=coin)


def _leads(variables: Variables, atom: Atom, groups: list[Term], turn: int) -> bool:
    """Whether a variable may depend freely on others this turn. At most one of each group may."""
    facts = variables.facts
    everyone = tuple(map(sym, sorted(facts.roles.random)))
    members = [group.args or everyone for group in groups]
    own = [member for group in members for member in group if fits(member, atom, facts)]
    if not own:
        return True
    order = list(dict.fromkeys(member for group in members for member in group))
    leaders = [order.pop(turn % len(order))]
    if len(order) > 1:
        variables.point.random(f"leaders {turn}").shuffle(order)
    for member in order:
        if not any(member in group and leader in group for group in members for leader in leaders):
            leaders.append(member)
    return all(member in leaders for member in own)


def _is_later_entry(atom: Atom, group: Term) -> bool:
    """Whether the group holds a whole family, and this is an entry of it other than the first."""
    own = [subject for subject in group.args if root(subject).name == atom[0]]
    single = own and all(s.args and None not in map(integer_value, s.args[1:]) for s in own)
    as_a_whole = own and len(group.args) > 1 and not any(s.args for s in own)  # X ⊥ Y, of vectors
    return not (single or as_a_whole) and bool(set(atom[1]) - {1})
