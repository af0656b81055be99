"""Plain SymPy on each equation of a folder of derivations that SymPy has the classes to state."""

import sys
from pathlib import Path

from protocol import answer, facts
from sympy import Symbol, simplify

from verify.derive.planning.loading import load
from verify.latex.printer import to_latex
from verify.symbolic.expressions.lower import OutOfReach, lower, native

TIME_LIMIT = 10


def decide(claim):
    assumptions = [to_latex(assumption) for assumption in claim.assumptions]
    names = sorted(claim.relation.free.union(*[assumption.free for assumption in claim.assumptions]))
    symbols = {name: Symbol(name, **facts(name.lstrip("\\"), assumptions)) for name in names}

    def sides(relation):
        return [native(lower(side), symbols) for side in relation.args]

    left, right = sides(claim.relation)
    # Its symbols cannot carry a hypothesis such as `y = 2x`, so those are put in for it.
    values = [sides(known) for known in claim.assumptions if known.op == "eq" and known.args[0].op == "sym"]
    return simplify((left - right).subs(values).doit()) == 0


def can_be_stated(claim):
    try:
        lower(claim.left), lower(claim.right)
    except OutOfReach:
        return False
    return claim.relation.op == "eq"


for file in sorted(Path(sys.argv[1]).glob("*.py")):
    loaded = load((str(file), None, TIME_LIMIT))
    for derivation in loaded.derivations:
        if derivation.key in loaded.selected and derivation.kind == "derivation":
            for step in derivation.steps:
                if can_be_stated(step.statement.claim):
                    answer(f"{file.name}:{step.place.line}", decide, step.statement.claim, TIME_LIMIT)
