"""The table from each operator to the function that evaluates it."""

from verify.numeric import arithmetic, derivatives, integrals, limits, logic, roots, sums, unknowns
from verify.numeric.memory import remembered
from verify.numeric.points import Operator

OPERATORS: dict[str, Operator] = {
    name: operator
    for module in (arithmetic, logic, unknowns, sums, derivatives, integrals, limits, roots)
    for name, operator in module.OPERATORS.items()
}
OPERATORS |= {
    name: remembered(OPERATORS[name])
    for name in ("integral", "limit", "solutions", "sum", "prod", "sum_over")
}
