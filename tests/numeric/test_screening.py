"""The quick ways in: screening variants, a quick_check, satisfiability and plots."""

import math
from fractions import Fraction

import pytest

from verify.core.claims import Settings
from verify.core.results import Counterexample
from verify.elaborate.formulas import read_formula
from verify.engine.formulas import check_formula
from verify.numeric.plots import plot
from verify.numeric.probe import Probe
from verify.numeric.sampling import quick_check, satisfiable


def claim(latex, *assume):
    return read_formula(latex, assume).steps[0]


def test_a_probe_tells_the_right_variant_from_wrong_ones():
    probe = Probe(claim(r"\int_0^a t e^t dt = (a + 1) e^a + 1"), 0)
    variants = {"(a - 1) e^a + 1": True, "(a - 1) e^a - 1": False, r"\ln(-a^2)": None}
    assert {
        right: probe.holds(claim(r"\int_0^a t e^t dt = " + right).relation) for right in variants
    } == variants


@pytest.mark.parametrize(
    ("latex", "assume", "expected"),
    [
        (r"\sqrt{s^2} = s", [], True),
        (r"\sqrt{s^2} = -s", [], True),
        (r"\int_0^b \cos t \, dt = \sin b", [], True),
        (r"(s + 1)^2 = s^2 + 1", [], False),
        (r"\binom{n}{k} = 2 \binom{n}{k}", [r"n \in \mathbb{N}"], False),
        (r"\sqrt{-s^2 - 1} = s", [], None),
    ],
)
def test_a_glance_asks_whether_a_claim_holds_anywhere(latex, assume, expected):
    assert quick_check(claim(latex, *assume), 0) is expected


@pytest.mark.parametrize(
    ("assume", "expected"),
    [(["x^2 > 10^6", "x < 0"], True), (["a < b", "b < c", "c < a"], False), (["x = 1", "x^2 = 4"], False)],
)
def test_contradictory_assumptions_are_noticed(assume, expected):
    assert satisfiable(claim("1 = 1", *assume).assumptions, 0) is expected


def test_a_plot_follows_the_variable_within_its_range():
    found = plot(
        claim(r"\ln x = x - 1", r"-1 \le x \le 2"), Counterexample({"x": "2"}, "0.693147", "1", True), 0
    )
    assert (found.variable, found.x[0], found.x[-1]) == ("x", -1, 2)
    assert (found.left[0], found.right[0]) == (None, -2)
    assert found.left[-1] == pytest.approx(math.log(2))
    assert found.x[found.marked] == 2
    assert plot(claim("1 + 1 = 3"), Counterexample({}, "2", "3", True), 0) is None


def test_a_plot_passes_through_the_counterexample_or_is_left_out():
    (result,) = check_formula(r"(x + a)^2 b = (x^2 + a^2) b", (), Settings()).results
    example, found = result.counterexample, result.plot
    assert found.x[found.marked] == float(Fraction(example.at[found.variable]))
    assert found.left[found.marked] == float(Fraction(example.left))
    assert found.right[found.marked] == float(Fraction(example.right))
    assert plot(claim("x^2 = x"), Counterexample({"x": "2"}, "9", "3", True), 0) is None
