"""The distributions of a counterexample, as tables that a reader can recompute from."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import product
from math import prod

from verify.numeric.evaluation.values import Value, show
from verify.numeric.probability.marginals import Marginal
from verify.numeric.probability.space import Outcome, Space
from verify.numeric.probability.variables import Atom, Measure, fingerprint

MAX_ROWS = 16


def describe(space: Space) -> dict[str, str]:
    """The joint table of each measure, and the values observed outside expectations. "" hides a symbol."""
    shown = dict.fromkeys(sorted(space.facts.roles.varying), "")
    shown |= {
        _name(atom): show(value) for atom, value in space.observed.items() if not _is_event(atom, space)
    }
    room = MAX_ROWS
    for measure, marginals in space.used.values():
        atoms = sorted(atom for atom, marginal in marginals.items() if not marginal.is_rule)
        size = prod([len(marginals[atom].values) for atom in atoms])
        if atoms and size <= room:
            shown[_label(measure, atoms)] = _table(measure, {atom: marginals[atom] for atom in atoms}, space)
            room -= size
        elif atoms:
            shown[measure.name] = "a table too long to show"
    return shown


def _table(measure: Measure, marginals: Mapping[Atom, Marginal], space: Space) -> str:
    rows: dict[str, Value] = {}
    for choices in product(*[range(len(marginal.values)) for marginal in marginals.values()]):
        chosen = dict(zip(marginals, choices, strict=True))
        cells = [_cell(atom, marginals[atom].values[choice], space) for atom, choice in chosen.items()]
        row = f"({', '.join(cells)})" if cells[1:] else cells[0]
        rows[row] = (
            rows.get(row, 0) + Outcome(measure, chosen, dict(marginals), {}, space.network(measure)).weight
        )
    return "{" + "; ".join(f"{row}: {show(weight)}" for row, weight in rows.items()) + "}"


def _cell(atom: Atom, value: Value, space: Space) -> str:
    if not _is_event(atom, space):
        return show(value)
    return _name(atom) if fingerprint(value) == fingerprint(space.observed[atom]) else f"not {_name(atom)}"


def _is_event(atom: Atom, space: Space) -> bool:
    """The event A is modelled as a variable having its observed value; the reader need not know."""
    return atom[0] in space.facts.events and atom in space.observed


def _name(atom: Atom) -> str:
    return f"{atom[0]}_{{{','.join(map(str, atom[1]))}}}" if atom[1] else atom[0]


def _label(measure: Measure, atoms: list[Atom]) -> str:
    parameters = ", ".join(show(value) for _, value in measure.parameters)
    return f"{measure.name}({', '.join(map(_name, atoms))}{'; ' if parameters else ''}{parameters})"
