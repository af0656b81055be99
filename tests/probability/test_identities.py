"""Identities of probability, and their near misses, through `verify.check`."""

import re
from fractions import Fraction

import pytest

import verify
from verify.core.results import CONFIRMED, Verdict
from verify.elaborate.formulas import read_formula
from verify.symbolic.probability import prove_probability_claim

NORMAL = r"X \sim \mathcal{N}(\mu, \sigma^2)"
IID = [r"X_i \text{ i.i.d.}", r"E[X_i] = \mu", r"\mathrm{Var}(X_i) = \sigma^2"]
MEAN = r"\frac1n \sum_{i=1}^n X_i"
VECTOR = [r"x \in \mathbb{R}^n", r"x \sim \mathcal{N}(\mu, \Sigma)"]

# A true formula, the assumptions, and a change to its text that makes it false.
CASES = [
    (r"\mathrm{Var}(X) = E[X^2] - E[X]^2", [], "- E", "+ E"),
    (r"\mathrm{Var}(aX + b) = a^2 \mathrm{Var}(X)", [], "a^2", "a"),
    (r"\mathrm{Cov}(X + Y, Z) = \mathrm{Cov}(X, Z) + \mathrm{Cov}(Y, Z)", [], "(Y, Z)", "(Y, X)"),
    (r"E[E[X \mid Y]] = E[X]", [], "= E[X]", "= E[Y]"),
    (r"E[XY \mid Y] = Y E[X \mid Y]", [], r"Y E[X \mid Y]", "Y E[X]"),
    (r"\mathrm{Var}(X) = E[\mathrm{Var}(X|Y)] + \mathrm{Var}(E[X|Y])", [], "+", "-"),
    (r"E[XY]^2 \le E[X^2] E[Y^2]", [], r"\le", r"\le \frac12"),
    (r"|\mathrm{Corr}(X, Y)| \le 1", [], "1", "0.8"),
    (r"E[e^X] \ge e^{E[X]}", [], r"\ge", r"\le"),
    (r"E[XY] = E[X] E[Y]", [r"X, Y \text{ independent}"], "XY] = E[X] E[Y]", "XZ] = E[X] E[Z]"),
    (r"E[XY] = E[X] E[Y]", [r"\mathrm{Cov}(X, Y) = 0"], "XY] = E[X]", "X^2 Y] = E[X^2]"),
    (
        r"\mathrm{Var}(X + Y) = \mathrm{Var}(X) + \mathrm{Var}(Y)",
        [r"E[XY] = E[X] E[Y]", r"\mathrm{Cov}(Y, Z) = 0"],
        r"Y) = \mathrm{Var}(X) + \mathrm{Var}(Y)",
        r"Z) = \mathrm{Var}(X) + \mathrm{Var}(Z)",
    ),
    (r"E[(X - \mu)^2] = E[X^2] - \mu^2", [r"E[X] = \mu"], r"- \mu^2", r"- \mu"),
    (r"\mathrm{Var}(Z) = \mathrm{Var}(X) + \mathrm{Var}(Y)", ["Z = X - Y", r"X \perp Y"], "+", "-"),
    (rf"\mathrm{{Var}}({MEAN}) = \frac{{\sigma^2}}{{n}}", IID, "{n}", "{n^2}"),
    (rf"E[\sum_{{j=1}}^n (X_j - {MEAN})^2] = (n - 1) \sigma^2", IID, "(n - 1)", "n"),
    (r"E[\sum_{i=1}^n a_i X_i] = \sum_{i=1}^n a_i E[X_i]", [], "a_i E", "a_i^2 E"),
    (r"p(a, b) = p(a \mid b) p(b)", [], "p(b)", "p(a)"),
    (r"p(\theta|y,m) = \frac{p(y|\theta,m) p(\theta|m)}{p(y|m)}", [], r"p(y|\theta,m)", "p(y|m)"),
    (r"p(x) = \int p(x|z) p(z) dz", [], "p(z) dz", "p(x|z) dz"),
    (r"\sum_x p(x \mid y) = 1", [], r"x \mid y", "x, y"),
    (r"P(A) = P(A \mid B) P(B) + P(A \mid \bar B) P(\bar B)", [], r"P(\bar B)", "P(B)"),
    (r"E[X] = E[X \mid B] P(B) + E[X \mid \bar B] P(\bar B)", [], r"\mid \bar B", r"\mid B"),
    (r"\mathrm{Var}(\bar X) = s/n", [r"X_i \text{ iid}", r"\mathrm{Var}(X_i) = s"], "s/n", "s"),
    (r"E[\bar X_m] = a", ["E[X_i] = a"], "a", "ma"),
    (r"P(A \mid B_i) P(B_i) = P(A, B_i)", [], "P(A, B_i)", "P(A)"),
    (r"E[E[y \mid t]] = E[y]", [], "E[y]", r"E[y \mid t]"),
    (r"E[X_1 X_2 Y_1 Y_2] = E[X_1 X_2] E[Y_1 Y_2]", [r"X \perp Y"], "Y_1 Y_2", "Y_1] E[Y_2"),
    (r"p(x \mid y, z) = p(x \mid z)", [r"x \perp y \mid z"], r"x \mid z)", "x)"),
    (
        r"p(a, b, c) = p(a) p(b) p(c \mid a, b)",
        [r"a \perp b"],
        "p(a) p(b) p(c \\mid a, b)",
        "p(a|c) p(b|c) p(c)",
    ),
    (r"P(A \cup B) = P(A) + P(B) - P(A \cap B)", [], r"P(A \cap B)", "P(A) P(B)"),
    (r"P(A) = P(A|B) P(B) + P(A|B^c) P(B^c)", [], "P(B^c)", "P(B)"),
    (r"E[X] = \sum_x x \Pr(X = x)", [], "x x", "x x^2"),
    (r"\Pr(X > a) = 1 - \Pr(X \le a)", [], r"\le", "<"),
    (r"H(X, Y) = H(X) + H(Y|X)", [], "Y|X", "X|Y"),
    (r"I(X; Y) = H(X) + H(Y) - H(X, Y)", [], "-", "+"),
    (r"I(X;Y) = \sum_x \sum_y p(x,y) \log\frac{p(x,y)}{p(x) p(y)}", [], "p(x) p(y)", "p(x)"),
    (r"D_{KL}(p \| q) = \sum_x p(x) \log\frac{p(x)}{q(x)}", [], r"p \| q", r"q \| p"),
    (r"D_{KL}(p \| q) \ge 0", [], r"\ge", r"\le"),
    (
        r"\log p(x) = \mathbb{E}_{q(z|x)}[\log p(x,z) - \log q(z|x)] + D_{KL}(q(z|x) \| p(z|x))",
        [],
        r"\| p(z|x)",
        r"\| p(z)",
    ),
    (
        r"\frac{d}{d\theta} \mathbb{E}_{p_\theta(z)}[f(z)]"
        r" = \mathbb{E}_{p_\theta(z)}[f(z) \frac{d}{d\theta} \log p_\theta(z)]",
        [],
        r"\log",
        "",
    ),
    (r"E[X^2] = \mu^2 + \sigma^2", [NORMAL], "+", "-"),
    (r"E[(X - \mu)^4] = 3 \sigma^4", [NORMAL], "3", "2"),
    (r"E[e^{tX}] = e^{\mu t + \sigma^2 t^2 / 2}", [NORMAL], " / 2", ""),
    (r"\mathrm{Var}(X) = n p - n p^2", [r"X \sim \mathrm{Bin}(n, p)"], "p^2", "p^3"),
    (r"E[\ln X] = \psi(a) - \ln b", [r"X \sim \mathrm{Gam}(a, b)"], "-", "+"),
    (r"\Pr(X > t) = e^{-\lambda t}", [r"X \sim \mathrm{Exp}(\lambda)", "t > 0"], "X > t", "X < t"),
    (
        r"\mathrm{Var}(X) = 1 + s^2",
        [r"X | Y \sim \mathcal{N}(Y, 1)", r"Y \sim \mathcal{N}(0, s^2)"],
        "1 + ",
        "",
    ),
    (r"p(y \mid \lambda) = \frac{\lambda^y e^{-\lambda}}{y!}", [r"y \sim \mathrm{Poiss}(\lambda)"], "-", ""),
    (r"\int x \mathrm{Bet}(x; a, b) dx = \frac{a}{a + b}", [], "{a}", "{b}"),
    (
        r"D_{KL}(\mathcal{N}(m, s^2) \| \mathcal{N}(0, 1)) = \frac{m^2 + s^2 - 1}{2} - \ln s",
        [],
        "- 1",
        "+ 1",
    ),
    (
        r"\mathrm{Cov}(Ax) = A \mathrm{Cov}(x) A^\top",
        [r"x \in \mathbb{R}^n", r"A \in \mathbb{R}^{n \times n}"],
        r"A^\top",
        "A",
    ),
    (r"E[x^\top A x] = \mu^\top A \mu + \mathrm{tr}(A \Sigma)", VECTOR, "+", "-"),
]


@pytest.mark.parametrize(("formula", "assume", "old", "new"), CASES)
def test_an_identity_holds_and_its_near_miss_does_not(formula, assume, old, new):
    result = verify.check(formula, assume=assume)
    assert result.verdict in CONFIRMED, result.method
    head, _, tail = formula.rpartition(old)
    result = verify.check(head + new + tail, assume=assume)
    assert result.verdict is Verdict.REFUTED, result.method


@pytest.mark.parametrize(
    "formula",
    [
        r"\mathrm{Var}(X) \le 1000",
        r"\mathrm{Var}(X) > 0",
        r"D_{KL}(p \| q) \le 10",
        r"D_{KL}(p \| q) > 0",
        r"\mathrm{Cov}(X, Y) \mathrm{Cov}(Z, W) = \mathrm{Cov}(X, Z) \mathrm{Cov}(Y, W)",
        r"E[XY] = X E[Y]",
    ],
)
def test_what_only_an_unusual_distribution_breaks(formula):
    assert verify.check(formula).verdict is Verdict.REFUTED


@pytest.mark.parametrize(
    ("formula", "assume"),
    [
        (r"E[XYZ] = E[X] E[Y] E[Z]", [r"X \perp Y", r"Y \perp Z", r"X \perp Z"]),
        (r"E[XY] = 0", [r"X \sim \mathcal{N}(0, 1)", r"Y \sim \mathcal{N}(0, 1)"]),
        (r"E[(\sum_{i=1}^n X_i)^2] = n^2", [r"X_i \sim \mathcal{N}(0, 1)"]),
        (r"E[XYZ] = E[X] E[Y] E[Z]", [r"X, Y, Z \text{ uncorrelated}"]),
        (r"H(X) \le 5", []),
        (r"P(A \cup B) > 0", []),
        ("E[X^4] > 0", []),
        (r"E[X] \le 10^{12}", []),
        ("E[X_1] = m", ["E[X_k] = m", "k > 1"]),
        (r"E[XYZ] = E[X] E[Y] E[Z]", ["X, Y, Z pairwise independent"]),
        (r"p(x, w \mid z) = p(x \mid z) p(w \mid z)", [r"x \perp y \mid z", r"x \perp w \mid y"]),
        (r"\frac{d}{dx} \Pr(X \le x) = p(x)", []),
        (r"\mathrm{h}(2X) = \mathrm{h}(X) + \log 2", [r"X \text{ random}"]),
    ],
)
def test_what_finite_models_cannot_settle_is_left_open(formula, assume):
    assert verify.check(formula, assume=assume).verdict is Verdict.UNDECIDED


@pytest.mark.parametrize(
    ("formula", "assume"),
    [
        (r"\mathrm{Var}(aX + bY) = a^2 \mathrm{Var}(X) + b^2 \mathrm{Var}(Y)", [r"X \perp Y"]),
        (r"E[Y E[X \mid Y]] = E[XY]", []),
        (r"\log p(a \mid b) = \log p(b \mid a) + \log p(a) - \log p(b)", []),
        (r"P(A^c \cap B^c) = 1 - P(A \cup B)", []),
        (r"I(X; Y) = H(Y) - H(Y \mid X)", []),
    ],
)
def test_linearity_and_the_rules_of_probability_give_proofs(formula, assume):
    assert verify.check(formula, assume=assume).verdict is Verdict.PROVED


@pytest.mark.parametrize(("formula", "assume", "old", "new"), CASES)
def test_no_near_miss_is_proved_even_without_the_numeric_veto(formula, assume, old, new):
    head, _, tail = formula.rpartition(old)
    assert prove_probability_claim(read_formula(head + new + tail, assume).steps[0]) is None


@pytest.mark.parametrize(
    ("formula", "pair", "condition"),
    [
        (r"P(A \cap B \mid C) = P(A \mid C) P(B \mid C)", r"A \perp B", "C"),
        (r"p(u \mid v, w) = p(u \mid w)", r"u \perp v", "w"),
    ],
)
def test_independence_does_not_outlast_a_condition(formula, pair, condition):
    assert verify.check(formula, [pair]).verdict is Verdict.REFUTED
    assert verify.check(formula, [rf"{pair} \mid {condition}"]).verdict is Verdict.PROVED
    assert verify.check(formula, [rf"{pair} \mid {condition}, t"]).verdict not in CONFIRMED


def test_a_counterexample_can_be_recomputed_from_its_table():
    example = verify.check("E[XY] = E[X] E[Y]").counterexample
    rows = re.findall(r"\((\S+), (\S+)\): ([\d/]+)", example.at["p(X, Y)"])
    table = [tuple(map(Fraction, row)) for row in rows]
    assert sum(chance for _, _, chance in table) == 1
    assert sum(x * y * chance for x, y, chance in table) == Fraction(example.left)
    means = [sum(row[k] * row[2] for row in table) for k in (0, 1)]
    assert means[0] * means[1] == Fraction(example.right)


@pytest.mark.parametrize(
    ("latex", "assume", "constants"),
    [
        ("E[uv] = u E[v]", [], "u"),
        (r"\mathrm{Var}(X + N) = \mathrm{Var}(X)", [], "N"),
        ("E[aX + b] = a E[X] + b", [r"a \text{ constant}"], "b"),
        (r"E[(X - m)^2] = E[X^2] - m^2", ["E[X] = m"], ""),
        (r"E[u v \mid u] = u E[v \mid u]", [], ""),
        (r"E[\sqrt{u^2 X^2}] = |u| E[|X|]", [], "u"),
        (r"p(u \mid v, M) = p(u \mid M)", [r"u \perp v"], "M"),
    ],
)
def test_a_verdict_names_the_letters_that_it_takes_as_constants(latex, assume, constants):
    result = verify.check(latex, assume)
    assert result.verdict in CONFIRMED
    assert "".join(condition[0] for condition in result.conditions) == constants
    assert verify.check(latex, [*assume, *result.conditions]).conditions == ()


@pytest.mark.parametrize(
    ("formula", "right", "wrong", "givens"),
    [
        (r"P(A \cup B) = ", "0.44", "0.5", ["P(A) = 0.2", "P(B) = 0.3", "A, B independent"]),
        (r"P(A \cup B) = ", "0.5", "0.44", ["P(A) = 0.2", "P(B) = 0.3", "A, B disjoint"]),
        (
            r"P(S \mid T) = ",
            r"\frac13",
            r"\frac12",
            ["P(S) = 0.1", r"P(T \mid S) = 0.9", r"P(T \mid S^c) = 0.2"],
        ),
        (r"P(A \cap B) \ge ", "0.5", "0.501", ["P(A) = 0.9", "P(B) = 0.6"]),
        (r"P(A \cap \bar B) \le ", "0.35", "0.349", ["P(A) = 0.35"]),
        (r"P(B \mid A) = ", "P(B)", "P(A)", [r"P(A \mid B) = P(A)"]),
    ],
)
def test_probabilities_of_events_may_be_given(formula, right, wrong, givens):
    assert verify.check(formula + right, assume=givens).verdict in CONFIRMED
    assert verify.check(formula + wrong, assume=givens).verdict is Verdict.REFUTED


def test_a_bound_that_fails_in_a_corner_is_not_confirmed_by_samples():
    givens = ["P(A) = 0.8", "P(B) = 0.8", "P(C) = 0.8"]
    assert verify.check(r"P(A \cap B \cap C) \ge 0.42", assume=givens).verdict not in CONFIRMED
    assert verify.check(r"P(A) \le 0.99", assume=[r"P(A \mid B) = 0.5"]).verdict not in CONFIRMED
