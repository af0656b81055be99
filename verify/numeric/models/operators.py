"""The table from each operator to the function that evaluates it."""

from verify.numeric.calculus import derivatives, integrals, limits, roots, sums
from verify.numeric.calculus.memory import remembered
from verify.numeric.evaluation import arithmetic, arrays, logic
from verify.numeric.evaluation.points import Operator
from verify.numeric.models import unknowns

OPERATORS: dict[str, Operator] = {
    name: operator
    for module in (arithmetic, arrays, logic, unknowns, sums, derivatives, integrals, limits, roots)
    for name, operator in module.OPERATORS.items()
}
OPERATORS |= {
    name: remembered(OPERATORS[name])
    for name in ("integral", "limit", "solutions", "sum", "prod", "sum_over")
}
