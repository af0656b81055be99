"""Markov chains, conditional independence, densities with parameters, returns, softmax and maximisers."""

import pytest

import verify
from verify.core.results import CONFIRMED

CHAIN = ["x_t is a Markov chain"]
RETURN = r"G_t = \sum_{k=0}^\infty \gamma^k R_{t+k} for all t"
REWARDS = r"E[\sum_{k=0}^\infty \gamma^k r_{t+k+%d} \mid s_t = s]"

# A true claim, its assumptions, and an edit of its last occurrence that makes it false.
CASES = [
    (r"G_t = R_t + \gamma G_{t+1}", [RETURN, r"0 < \gamma < 1", "the rewards are bounded"], r"\gamma", ""),
    (r"p(x_4 \mid x_2) = \sum_{x_3} p(x_4 \mid x_3) p(x_3 \mid x_2)", CHAIN, r"x_3 \mid x_2", "x_3"),
    (r"p(x_t \mid x_{t+1}, x_{t+2}) = p(x_t \mid x_{t+1})", CHAIN, "t+1", "t+2"),
    (r"p(x_{0:T}) = p(x_T \mid x_{T-1}) p(x_{0:T-1})", CHAIN, "x_{T-1}", "x_0"),
    (
        r"P(X_2=j \mid X_0=i) = \sum_k P(X_2=j \mid X_1=k) P(X_1=k \mid X_0=i)",
        ["X_n is a Markov chain"],
        "=k",
        "=j",
    ),
    (r"p(y_1, \dots, y_n) = p(y_n \mid y_{<n}) p(y_{1:n-1})", [], "y_{<n}", "y_{n-1}"),
    (r"p(a, b \mid c) p(w \mid a, b, c) = p(a \mid c) p(w, b \mid a, c)", [r"a \perp b \mid c"], "a, c", "c"),
    (
        r"p(a, b \mid c, d) = p(a \mid c, d) p(b \mid c, d)",
        ["a is independent of b given c and d"],
        "c, d",
        "c",
    ),
    (r"I(X; Z) \le I(X; Y)", [r"X \perp Z \mid Y"], r"\le", r"\ge"),
    (r"p(s', s) = p(s' \mid s) p(s)", [], "p(s)", "p(s')"),
    (r"E[g(S_t) + G_t \mid S_t = s] = E[G_t \mid S_t = s] + g(s)", [], "+", "-"),
    (rf"{REWARDS % 1} = E[r_{{t+1}} \mid s_t = s] + \gamma {REWARDS % 2}", [r"0 < \gamma < 1"], "k+2", "k+1"),
    (
        r"E_{x \sim q_\phi}[f(x) \nabla_\phi \log q_\phi(x)] = \nabla_\phi E_{x \sim q_\phi}[f(x)]",
        [],
        "[f",
        "[2f",
    ),
    (r"\sum_a \pi_\theta(a \mid s) \nabla_\theta \log \pi_\theta(a \mid s) = 0", [], r"\log", ""),
    (r"\mathrm{softmax}(z)_i = \frac{e^{z_i}}{\sum_j e^{z_j}}", [], "z_j", "-z_j"),
]


@pytest.mark.parametrize(("formula", "assume", "old", "new"), CASES)
def test_a_claim_holds_and_its_near_miss_does_not(formula, assume, old, new):
    assert verify.check(formula, assume=assume).verdict in CONFIRMED
    head, _, tail = formula.rpartition(old)
    assert verify.check(head + new + tail, assume=assume).verdict == "refuted"


@pytest.mark.parametrize(
    ("words", "is_confirmed"),
    [
        ("The states form a Markov chain.", True),
        ("由马尔可夫性,", True),
        ("The states do not form a Markov chain.", False),
        ("These are the outputs of a hidden Markov chain.", False),
    ],
)
def test_a_page_may_say_that_its_sequence_is_a_markov_chain(words, is_confirmed):
    (result,) = verify.audit_text(words + r" $$p(z_{n+1} \mid z_n, z_0) = p(z_{n+1} \mid z_n)$$", jobs=1)
    assert (result.verdict in CONFIRMED) == is_confirmed


def test_independence_given_a_variable_is_not_independence():
    text = r"Let $a$ and $b$ be independent given $c$. "
    text += r"$$p(a, b \mid c) = p(a \mid c) p(b \mid c)$$ $$p(a \mid b) = p(a)$$"
    assert [result.verdict in CONFIRMED for result in verify.audit_text(text, jobs=1)] == [True, False]


@pytest.mark.parametrize(
    ("right", "is_confirmed"),
    [
        (r"\arg\max_w \left( \log f(w) + \log g(w) \right)", True),
        (r"\arg\min_w \left( -\frac{1}{2} \log f(w) - \frac{1}{2} \log g(w) + c \right)", True),
        (r"\arg\min_w \left( \log f(w) + \log g(w) \right)", False),
        (r"\arg\max_w \left( \log f(w) + 2 \log g(w) \right)", False),
    ],
)
def test_maximisers_agree_if_one_objective_rises_with_the_other(right, is_confirmed):
    (result,) = verify.audit_text(rf"$$\arg\max_w f(w) g(w) = {right}$$", jobs=1)
    assert (result.verdict in CONFIRMED) == is_confirmed
