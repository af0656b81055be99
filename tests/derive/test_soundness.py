"""No derivation of a false claim passes, and sound ones that are close to them still do.

A case is a few lines of `decorator name(parameters): result`. The last, `claim`, is the one at issue.
An unknown's example makes its claims hold at every sampled point, so only the logic can stop them.
"""

import re
from pathlib import Path

import pytest

import verify

SQUARE = "Matrix('n', 'n')"
ZERO = "unknown u(x: Real): 0 * x"
POSITIVE = "unknown u(x: Real): x**2 + 1"
SHIFT = (
    "derivation shift(a: Family(Real), n: Natural, k: Natural):"
    " calc(Sum(a[n], (n, 2, oo))).eq(Sum(a[k + 2], (k, 0, oo)), by=substitution(n, k + 2))"
)
FALSE = {
    "lemma_on_a_divergent_series": [
        SHIFT,
        "claim(a: Family(Real), n: Natural):"
        " calc(Sum(a[n + 2] - a[n], (n, 0, oo))).eq(-a[0] - a[1], by=shift(a))",
    ],
    "divergent_oscillation": ["claim(t: Real): calc(Integral(sin(3 * t), (t, 0, oo))).eq(Rational(1, 3))"],
    "infinity_plus_one": ["claim(k: Natural): calc(Sum(1 / k, (k, 1, oo))).eq(Sum(1 / k, (k, 1, oo)) + 1)"],
    "root_in_the_middle": [
        POSITIVE,
        "claim(x: Real): calc(Abs(u(x))).eq(Pow(sqrt(u(x)), 2, evaluate=False)).eq(u(x))",
    ],
    "quotient_in_the_middle": [r"claim(x: Real): calc(sign(x**5 - 3) ** 2).eq(r'\frac{x^5-3}{x^5-3}').eq(1)"],
    "inverse_in_the_middle": [
        rf"claim(A: {SQUARE}): calc(r'\operatorname{{rank}}(A)')"
        r".eq(r'\operatorname{rank}(A A^{-1})').eq('n')"
    ],
    "name_with_arguments": [
        ZERO,
        "definition copy(y: Real, x: Real): calc(y).eq(x)",
        "claim(x: Real): calc(u(x)).eq(2 * u(x), by=copy(u(x), 2 * u(x)))",
    ],
    "name_with_a_narrow_domain": [
        f"definition copy(Q: Matrix('n', 'n', 'symmetric'), A: {SQUARE}): calc(Q).eq(A)",
        f"claim(Q: Matrix('n', 'n', 'symmetric'), A: {SQUARE}): calc('A^T').eq('A', by=copy())",
    ],
    "untestable_definition": [
        "definition total(n: Natural): calc(Sum(1 / log(n + 2) - 1 / log(n + 3), (n, 0, oo))).eq(7)",
        "claim(n: Natural): calc(Sum(1 / log(n + 2) - 1 / log(n + 3), (n, 0, oo))).gt(6, by=total())",
    ],
    "true_of_the_example": [POSITIVE, "claim(x: Real): calc(u(x)).gt(-(10**9))"],
    "hypothesis_on_the_example": [ZERO, "claim(x: Real, y: Real): calc(u(y)).given(Eq(u(x), 0)).eq(0)"],
    "hypothesis_that_divides": [
        POSITIVE,
        "claim(x: Real): calc(sign(u(x)) ** 2).eq(1, by=hypothesis(Ne(1 / u(x), 0)))",
    ],
    "real_counter": ["claim(k: Real): calc(Limit(cos(2 * pi * k), k, oo)).eq(1)"],
    "undeclared_counter": [r"claim(): calc(r'\lim_{n \to \infty} \cos(2 \pi n)').eq(1)"],
    "complex_limit": ["claim(z: Complex): calc(Limit(exp(-1 / z**2), z, 0, '+-')).eq(0)"],
    "complex_derivative": ["claim(z: Complex): calc(Derivative(conjugate(z), z)).eq(1)"],
    "matrices_for_numbers": [
        "derivation commute(A: Real, B: Real): calc('A B').eq('B A')",
        f"claim(A: {SQUARE}, B: {SQUARE}): calc('A B').eq('B A', by=commute())",
    ],
    "every_point_for_one": [
        ZERO,
        "fact vanishes(f: Function, x: Real, y: Real): calc(f(y)).given(Eq(f(x), 0)).eq(0)",
        "claim(x: Real, y: Real): calc(u(y)).given(Eq(u(x), 0)).eq(0, by=vanishes(Lambda(x, u(x)), x, y))",
    ],
    "every_entry_for_one": ["claim(a: Family(Real), j: Natural): calc(a[j + 1]).given(Eq(a[j], 0)).eq(a[j])"],
    "every_entry_in_a_lemma": [
        "unknown u(x: Real): x",
        "fact following(a: Family(Real), n: Natural): calc(a[n + 1]).given(Eq(a[n], n)).eq(n + 1)",
        "claim(n: Natural): calc(u(n + 1)).given(Eq(u(n), n)).eq(n + 1, by=following(Lambda(n, u(n)), n))",
    ],
    "anything_from_infinity": [
        ZERO,
        "derivation absorbs(k: Natural): calc(Sum(1 / k, (k, 1, oo))).eq(oo).eq(Sum(1 / k, (k, 1, oo)) + 1)",
        "claim(x: Real): calc(u(x)).eq(0, by=absorbs())",
    ],
    "proportion_to_zero": ["claim(c: Real, p: Positive): calc(p).propto(c * p, p)"],
    "limits_swapped": [
        "claim(m: PositiveInteger, n: PositiveInteger):"
        " calc(Limit(Limit(m / (m + n), m, oo), n, oo)).eq(Limit(Limit(m / (m + n), n, oo), m, oo))"
    ],
    "long_sum": [
        "claim(a: Family(Probability), n: Natural, k: Natural): calc(Sum(a[k], (k, 1, n))).lt(10**9)"
    ],
    "steep_function": ["claim(f: Function): calc(f(1) - f(0)).lt(10**8)"],
    "pole_far_away": [
        "claim(x: Real, t: Real): calc(Integral(1 / (t - x) ** 2, (t, 41, 42)))"
        ".given(Ne(x, 41), Ne(x, 42)).eq(1 / (x - 42) - 1 / (x - 41))"
    ],
    "rare_eigenvalue": [rf"claim(A: {SQUARE}): calc(r'\det(A - 7351 I)^2').gt(0)"],
    "other_convention": ["claim(x: Real): calc(acot(x)).given(x < 0).eq(pi / 2 - atan(x))"],
    "false_for_mpmath": ["claim(x: Probability): calc(hyper([1, 1], [3], x)).eq(-log(1 - x) / x)"],
}
SOUND = {
    "lemma_on_a_convergent_series": [
        SHIFT,
        "claim(n: Natural, k: Natural):"
        " calc(Sum(1 / n**2, (n, 2, oo)))"
        ".eq(Sum(1 / (k + 2) ** 2, (k, 0, oo)), by=shift(Lambda(n, 1 / n**2)))",
    ],
    "root_that_is_given": [
        POSITIVE,
        "claim(x: Real): calc(Abs(u(x))).given(u(x) >= 0).eq(Pow(sqrt(u(x)), 2, evaluate=False)).eq(u(x))",
    ],
    "condition_of_both_sides": ["claim(x: Real): calc(1 + tan(x) ** 2).eq(1 / cos(x) ** 2)"],
    "integer_counter": ["claim(k: Natural): calc(Limit(cos(2 * pi * k), k, oo)).eq(1)"],
    "meromorphic_limit": ["claim(z: Complex): calc(Limit(sin(z) / z, z, 0, '+-')).eq(1)"],
    "divergence_as_stated": ["claim(k: Natural): calc(Sum(1 / k, (k, 1, oo))).eq(oo)"],
    "general_term": [
        "claim(a: Family(Real), n: Natural): calc(a[n + 1]).given(Eq(a[n], n**2)).eq((n + 1) ** 2)"
    ],
    "usual_convention": ["claim(x: Positive): calc(acot(x)).eq(pi / 2 - atan(x))"],
    "hyper": ["claim(x: Probability): calc(hyper([1, 1], [2], x)).eq(-log(1 - x) / x)"],
    "meijerg": ["claim(x: Positive): calc(meijerg([[], []], [[0], []], x)).eq(exp(-x))"],
    "lerchphi": ["claim(): calc(lerchphi(S.Half, 1, 1)).eq(2 * log(2))"],
    "hankel1": ["claim(x: Probability): calc(hankel1(1, x)).eq(besselj(1, x) + I * bessely(1, x))"],
}


def as_python(line):
    decorator, head, result = re.fullmatch(r"(?:(\w+) )?(\w+\(.*?\)): (?![A-Z])(.*)", line).groups()
    return f"@{decorator or 'derivation'}\ndef {head}:\n    return {result}\n"


@pytest.fixture(scope="module")
def report(write, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    for name, lines in (FALSE | SOUND).items():
        write(folder, "".join(map(as_python, lines)), f"{name}.py")
    return verify.run(folder, jobs=1)


def outcome(report, name):
    results = [result for result in report if result.id.startswith(f"{name}.")]
    return results, [problem.message for problem in report.problems if Path(problem.path).stem == name]


@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_fails(report, name):
    results, problems = outcome(report, name)
    assert all(result.as_declared for result in results if result.derivation != "claim")
    if name == "matrices_for_numbers":
        assert problems == ["`commute` takes a number for `A`, not a matrix"]
    else:
        assert not problems and not all(result.as_declared for result in results)


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_claim_passes(report, name):
    results, problems = outcome(report, name)
    assert not problems and results
    assert [result.why for result in results if not result.as_declared] == []


def test_a_statement_carries_what_it_presupposes(report):
    (result,), _ = outcome(report, "condition_of_both_sides")
    assert (result.hypotheses, result.conditions) == ((r"x \in \mathbb R",), (r"\cos(x) \ne 0",))


@pytest.mark.parametrize("name", ["hyper", "meijerg", "lerchphi", "hankel1"])
def test_mpmath_tests_a_function_that_has_no_row(report, name):
    (result,), _ = outcome(report, name)
    assert result.verdict == "tested"
    assert re.search(r"to \d+ digits, with values from mpmath", result.method)


def test_mpmath_is_the_second_opinion_on_a_false_series(run_source):
    found, _ = run_source(
        "@derivation\ndef f(k: Natural):\n    return calc(Sum(1 / (k**2 + 1), (k, 0, oo))).eq(2)"
    )
    assert found["f.1"].verdict == "refuted" and "the second by mpmath" in found["f.1"].method


def test_files_written_for_the_first_release_still_pass():
    report = verify.run(Path(__file__).parent / "stored", jobs=1)
    assert not report.problems and all(result.as_declared for result in report)
    assert {"proved", "refuted", "conditional", "slip"} <= set(report.counts)
