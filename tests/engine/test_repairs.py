"""Each kind of typo is mended by the smallest edit, and whatever is offered checks."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import verify

MATRICES = [r"A \in \mathbb{R}^{n \times n}", r"B \in \mathbb{R}^{n \times n}"]
COUNT = [r"n \in \mathbb{Z}", r"n \ge 1"]


@pytest.mark.parametrize(
    ("printed", "assume", "corrected"),
    [
        ("(u - v)^2 = u^2 + 2uv + v^2", [], "(u - v)^2 = u^2 - 2uv + v^2"),
        ("(u − v)^2 = u^2 − 2uv − v^2", [], "(u − v)^2 = u^2 − 2uv + v^2"),
        (r"\frac{1}{e^t} = e^t", [], r"\frac{1}{e^t} = e^{-t}"),
        ("(u + 3)(u - 3) = u - 9", [], "(u + 3)(u - 3) = u^2 - 9"),
        (r"1 - \cos^2 t = \sin t", [], r"1 - \cos^2 t = \sin^2 t"),
        (r"\sin 2t = \sin t \cos t", [], r"\sin 2t = 2 \sin t \cos t"),
        (r"17 \cdot 23 + 100 = 481", [], r"17 \cdot 23 + 100 = 491"),
        (r"\sqrt{3} = 1.832", [], r"\sqrt{3} = 1.732"),
        ("p(q + r) + pq = 2pq + ps", [], "p(q + r) + pq = 2pq + pr"),
        (r"n^2 = \sum_{k=0}^{n} (2k - 1)", COUNT, r"n^2 = \sum_{k=1}^{n} (2k - 1)"),
        (r"e^t + u = e^{t + u}", [], r"e^t + u = e^{t} + u"),
        ("3u + 3v = 3 u + v", [], "3u + 3v = 3 (u + v)"),
        (r"\cosh^2 t - 1 = \sin^2 t", [], r"\cosh^2 t - 1 = \sinh^2 t"),
        (r"u^2 + v^2 \le 2uv", [], r"u^2 + v^2 \ge 2uv"),
        (r"P(A \mid B) = P(A, B) / P(B \mid A)", [], r"P(A \mid B) = P(A, B) / P(B)"),
        (r"P(A \mid B) = P(A) P(B) / P(B)", [], r"P(A \mid B) = P(A \mid B) P(B) / P(B)"),
        (
            r"\sum_{k=0}^n u^k = \frac{u^n - 1}{u - 1}",
            COUNT,
            r"\sum_{k=0}^n u^k = \frac{u^{n + 1} - 1}{u - 1}",
        ),
        (
            r"\cos(s \pm t) = \cos s \cos t \pm \sin s \sin t",
            [],
            r"\cos(s \pm t) = \cos s \cos t \mp \sin s \sin t",
        ),
        ("t + t = 2t + t - t^2 + t^2", [], "t + t = t + t - t^2 + t^2"),
        ("(1 - t)(1 + t) = t^2 - 1", [], "(1 - t)(1 + t) = 1 - t^2"),
        (
            r"\frac{p}{s^2} + \frac{q}{s^2} + s = \frac{p}{s} + \frac{q}{s} + s",
            [],
            r"\frac{p}{s^2} + \frac{q}{s^2} + s = \frac{p}{s^2} + \frac{q}{s^2} + s",
        ),
        ("(t + 1)^2 + t = u^2 + 3u + 1", [], "(t + 1)^2 + t = t^2 + 3t + 1"),
        ("(AB)^T = A^T B^T", MATRICES, "(AB)^T = B^T A^T"),
    ],
)
def test_the_smallest_repair_is_offered(printed, assume, corrected):
    result = verify.check(printed, assume)
    assert (result.verdict, result.correction) == ("refuted", corrected)


def test_a_misplaced_brace_and_a_missing_factor_are_mended_together():
    result = verify.check(r"\sinh t = \frac{e^{t - e^{-t}}}{4}")
    assert result.correction == r"\sinh t = \frac{e^{t} - e^{-t}}{2}"
    assert verify.check(result.correction).verdict == "proved"


def test_the_place_is_the_token_to_change():
    result = verify.check("(u - v)^2 =\n  u^2 + 2uv + v^2")
    assert (result.line, result.column, result.hint) == (2, 7, "did you mean `-`?")


@pytest.mark.parametrize(
    ("formula", "pointless"),
    [
        (r"\int_2^3 \frac{dt}{t} = 0", r"\int_2^2"),
        (r"\mathbf{P}\mathbf{Q} = \mathbf{Q}\mathbf{P}", "= \\mathbf{P}\\mathbf{Q}"),
    ],
)
def test_no_repair_empties_the_claim(formula, pointless):
    result = verify.check(formula)
    assert result.verdict == "refuted"
    assert pointless not in (result.correction or "")


def test_unrelated_sides_get_no_repair():
    assert verify.check(r"\tan(7u) + \log u = \sqrt{u + 5}").correction is None


@pytest.mark.parametrize(
    ("formula", "assume", "hypothesis"),
    [
        (r"\sqrt{u^2 v^2} + w = |u| v + w", [], "v > 0"),
        (r"\sum_{i=1}^n w_i (x_i + c) = c + \sum_{i=1}^n w_i x_i", COUNT, r"\sum"),
        ("A^T B = A B", MATRICES, "symmetric"),
        (r"\mathbb{E}[UV] = \mathbb{E}[U] \mathbb{E}[V]", [], "independent"),
    ],
)
def test_a_missing_hypothesis_is_named(formula, assume, hypothesis):
    result = verify.check(formula, assume)
    assert result.verdict == "refuted"
    assert [hypothesis in condition for condition in result.conditions] == [True]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(2, 30), st.integers(2, 30), st.integers(0, 3))
def test_a_planted_typo_gets_a_repair_that_checks(a, b, typo):
    right = [
        f"x^2 - {a + b}x + {a * b}",
        f"x + {a + b}x + {a * b}",
        f"x^2 + {a + b + 7}x + {a * b}",
        f"x^2 + {a + b} + {a * b}",
    ][typo]
    result = verify.check(f"(x + {a})(x + {b}) = {right}")
    assert result.verdict == "refuted"
    assert verify.check(result.correction).verdict == "proved"
