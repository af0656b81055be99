"""Every row of the table of functions, against mpmath and against its own values."""

import mpmath
import pytest
from flint import acb, arb, fmpq

from verify.core.claims import Claim
from verify.core.terms import fn, node, num, sym
from verify.functions import FUNCTIONS
from verify.numeric.sampling import examine

ROWS = FUNCTIONS.values()


def rows(wanted):
    return pytest.mark.parametrize("row", [pytest.param(row, id=row.name) for row in ROWS if wanted(row)])


@rows(lambda row: row.ball and row.smooth and row.mpmath is not None and row.name not in ("root", "erfinv"))
def test_complex_values_agree_with_mpmath(row):
    others = [3] * (row.arity[0] - 1)
    ours = complex(row.ball(*map(acb, others), acb(0.75, -1.25)))
    theirs = getattr(mpmath, row.mpmath or row.name)(*others, mpmath.mpc(0.75, -1.25))
    assert ours == pytest.approx(complex(theirs), rel=1e-9)


@rows(lambda row: row.ball and row.exact)
def test_exact_values_lie_in_their_balls(row):
    choices = [[first] * (row.arity[0] - 1) + [last] for first in (1, 4, 9) for last in (0, 1, 2, 4, 7)]
    known = [(args, value) for args in choices if (value := row.exact(*map(fmpq, args))) is not None]
    assert known
    for args, value in known:
        ball = row.ball(*map(arb, args))
        assert ball.is_finite()
        assert ball.overlaps(arb(value)), args


@rows(lambda row: row.derivative)
def test_derivatives_agree_with_differences(row):
    args = [num(3)] * (row.arity[0] - 1) + [sym("x")]
    by_differences = node("slope", sym("x"), fn(row.name, *args), num(1))
    assert examine(Claim(node("eq", by_differences, row.derivative(*args))), 0, thorough=False).holds


@rows(lambda row: row.inverse)
def test_inverses_undo_each_other(row):
    x = node("div", num(3), num(2 if row.name in ("asec", "acsc", "acosh", "acoth", "exp", "log") else 5))
    there_and_back = fn(row.inverse, fn(row.name, x))
    assert examine(Claim(node("eq", there_and_back, x)), 0).holds
