"""Notation that only a page gives a meaning to."""

import pytest

from verify.core.results import CONFIRMED


def last_step(audited, formula):
    return list(audited(f"Hence\n\n$${formula}$$\n"))[-1]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        (r"\log g(t) - \log(1 - g(t)) = \log \frac{g(t)}{1 - g(t)}", r"- \log|+ \log"),
        (r"k \log \pi - k \log(1 - \pi) = k \log \frac{\pi}{1 - \pi}", r"\pi - k|\pi + k"),
        (r"\frac{d e^{3t}}{dt} = 3 e^{3t}", "= 3|= 2"),
        (r"\sum_1^m (a_k + 2) = 2m + \sum_1^m a_k", "_1|_0"),
        (r"p(x \mid z) \nabla_z \log p(x \mid z) r(x) = r(x) \nabla_z p(x \mid z)", "= r|= 2 r"),
        (
            r"B (\mathbf{u}^{k+1} - \mathbf{u}^k) = B \mathbf{u}^{k+1} - B \mathbf{u}^k",
            "- B|+ B",
        ),
        (r"\mathbf{u}^t \mathbf{v} = \mathbf{v}^t \mathbf{u}", "=|= -"),
        (r"\nabla \|Bw - c\|^2 = 2 B^T (Bw - c)", "= 2|="),
        (r"\int_0^2 \sqrt{t^2} g(t) \, dt = \int_0^2 t g(t) \, dt", "_0|_{-2}"),
        (
            r"\lim_{t \to \infty} \frac{\sqrt{t^2 + 4}}{t} = \lim_{t \to \infty} \sqrt{1 + 4 / t^2}",
            r"\infty|-\infty",
        ),
    ],
)
def test_the_right_step_is_confirmed_and_the_wrong_one_is_not(audited, right, wrong):
    assert last_step(audited, right).verdict in CONFIRMED
    assert last_step(audited, right.replace(*wrong.split("|"))).verdict not in CONFIRMED


@pytest.mark.parametrize("formula", [r"k = 1, \dots, m", r"\forall \delta > 0"])
def test_a_range_is_a_condition_even_after_words_of_deduction(audited, formula):
    assert last_step(audited, formula).verdict == "premise"


@pytest.mark.parametrize(
    ("prose", "formula"),
    [
        ("", r"\nabla_w J = 0"),
        ("", r"\sum_{y \in B} P(Y = y) + 1 = 2"),
        (r"Let $a, b \in \mathbb{C}^m$.", r"2 \langle a, b \rangle = 2 \langle b, a \rangle"),
        ("", r"\mathbb{E}_{\mu}[2G] = 2 \mathbb{E}_{\nu}[G]"),
        ("", r"\mathbb{E}[Y] q_\alpha(z) = \mathbb{E}[Y] q_\beta(z)"),
        ("", r"\frac{d}{dt} \sum_k m_k u_k = 0"),
        ("", r"\phi_1(t = 0) = \phi_2(t = 0)"),
        ("", r"\frac{\partial}{\partial \theta_j} (t - \hat t)^2 = 0"),
        ("", r"\lceil 3y \rceil = 3 \lceil y \rceil"),
        (r"Let $t \in \mathbb{R}$.", r"(t^4)^{1/4} + 2 = t + 2"),
        ("Let $k$ be a real parameter.", r"\cos(2 \pi k) + 1 = 2"),
    ],
)
def test_nothing_is_confirmed_on_a_guess_that_empties_it(audited, prose, formula):
    assert list(audited(f"{prose}\n\n$${formula}$$\n"))[-1].verdict not in CONFIRMED


@pytest.mark.parametrize(
    ("prose", "right", "wrong"),
    [
        ("Let $Q$ be a projection matrix and $E$ the identity matrix.", "(E-Q)^2 = E - 2Q + Q^2", "- 2|+ 2"),
        ("Let $S$ be a linear map.", "(I+S)(I-S) = I - S^2", "I - S|I + S"),
        ("", "(I+S)(I-S) = I - S^2", "I - S|I + S"),
        ("Here $E$ denotes the identity.", "(E+S)(E-S) = E - S^2", "E - S|E + S"),
        (r"Let $X \sim N(0, 3)$ have variance $3$.", "E[X^2] = 3", "3|9"),
        (r"Let $X \sim N(0, 3)$.", "E[X^2] = 3", "3|1/3"),
        (r"Let $X \sim \mathrm{Exp}(3)$, with rate $3$.", "E[X] = 1/3", "1/3|3"),
        (r"Let $X \sim \mathrm{Gamma}(a, c)$, where $c$ is the scale.", "E[X] = a c", "a c|a / c"),
        (r"$X \sim \mathrm{Geom}(p)$ counts the trials.", "E[X] = 1/p", "1/|(1-p)/"),
        ("", r"\Delta T = 15^\circ\mathrm{C} = 15\,\mathrm{K}", r"\Delta T|T"),
        ("", "2 (w^{(old)} + w^{(new)}) = 2 w^{(old)} + 2 w^{(new)}", "2 w^{(old)}|2 w^{(dol)}"),
    ],
)
def test_the_words_of_a_page_settle_a_convention(audited, prose, right, wrong):
    steps = [
        list(audited(f"{prose}\n\nHence\n\n$${f}$$\n"))[-1] for f in (right, right.replace(*wrong.split("|")))
    ]
    assert [step.verdict in CONFIRMED for step in steps] == [True, False]


def test_an_unusual_parametrisation_is_named(audited):
    step = list(audited("Let $X \\sim \\mathrm{Geom}(p)$. Hence\n\n$$E[X] = (1-p)/p$$\n"))[-1]
    assert "Geom counts failures" in step.conditions
