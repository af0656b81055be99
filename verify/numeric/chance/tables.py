"""The distributions of a counterexample, as tables that a reader can recompute from."""

from __future__ import annotations

from itertools import product
from math import prod

from verify.numeric.chance.space import Outcome, Space
from verify.numeric.chance.variables import Atom, Measure
from verify.numeric.values import show

LONGEST_TABLE = 32


def describe(space: Space) -> dict[str, str]:
    """The joint table of each measure that was used, and the values observed outside expectations."""
    shown = {_name(atom): show(value) for atom, value in space.observed.items()}
    for measure, marginals in space.used.values():
        atoms = sorted(atom for atom, marginal in marginals.items() if not marginal.is_rule)
        if not atoms:
            continue
        sizes = [len(marginals[atom].values) for atom in atoms]
        for group in [atoms] if prod(sizes) <= LONGEST_TABLE else [[atom] for atom in atoms]:
            rows = []
            for choices in product(*[range(len(marginals[atom].values)) for atom in group]):
                chosen = dict(zip(group, choices, strict=True))
                weight = Outcome(measure, chosen, {atom: marginals[atom] for atom in group}).weight
                values = ", ".join(show(marginals[atom].values[k]) for atom, k in chosen.items())
                rows.append(f"{f'({values})' if group[1:] else values}: {show(weight)}")
            shown[_label(measure, group)] = "{" + "; ".join(rows) + "}"
    return shown


def _name(atom: Atom) -> str:
    return f"{atom[0]}_{{{','.join(map(str, atom[1]))}}}" if atom[1] else atom[0]


def _label(measure: Measure, atoms: list[Atom]) -> str:
    parameters = ", ".join(show(value) for _, value in measure.parameters)
    return f"{measure.name}({', '.join(map(_name, atoms))}{'; ' if parameters else ''}{parameters})"
