"""Beta–Binomial conjugacy. The notes' `Beta + BinomCount` is an update by Bayes' rule, not a sum."""

from sympy import Integral, gamma

from verify.derive import (
    Calc,
    Natural,
    Positive,
    PositiveInteger,
    Probability,
    calc,
    definition,
    derivation,
    fact,
    notation,
    slip,
)

from .beta_order_statistic import beta_density, binomial_mass
from .gamma import gamma_of_one, gamma_recurrence
from .notes import math_knowledge, topic_models


@definition(topic_models.at(118, "我们要猜测 $p = X_{(k)}$"))
def the_problem() -> str:
    """p is the k-th smallest of n uniform numbers, and m₁ of m more fall below it."""
    return r"p = X_{(k)},\quad m_1 = \#\{i : Y_i < p\},\quad m_2 = m - m_1"


@derivation(
    *[
        topic_models.at(line, quote, fix=fix)
        for line in (118, 168)
        for quote, fix in [
            ("X1,X_2", "X_1,X_2"),
            ("X{(1)}, X{(2)}, … ， X{(n)}", "X_{(1)}, X_{(2)}, … ， X_{(n)}"),
        ]
    ]
)
def lost_underscores_in_the_sample():
    """The names of the numbers and of their order statistics."""
    return slip(why="The underscores of the subscripts are lost, as Markdown does to pairs of them.")


@derivation(topic_models.at(120, "Y_1, Y2"))
def lost_underscore_in_the_data():
    """The name of the second datum."""
    return slip(printed="Y2", corrected="Y_2", why="The underscore of the subscript is lost.")


@fact
def beta_integral(a: Positive, b: Positive, q: Probability) -> Calc:
    """Euler's Beta integral."""
    return calc(Integral(q ** (a - 1) * (1 - q) ** (b - 1), (q, 0, 1))).eq(gamma(a) * gamma(b) / gamma(a + b))


@notation(
    math_knowledge.at(327, "先验分布+数据的知识=后验分布"),
    latex=r"[\mathrm{Beta}(#1 \mid #2, #3) + \mathrm{BinomCount}(#4, #5)]",
)
def posterior(p: Probability, alpha: Positive, beta: Positive, m1: Natural, m2: Natural, q: Probability):
    """The prior Beta(α, β), updated by Bayes' rule with the counts m₁ and m₂."""

    def joint(value):
        return beta_density(value, alpha, beta) * binomial_mass(m1, m1 + m2, value)

    return joint(p) / Integral(joint(q), (q, 0, 1))


@derivation(
    math_knowledge.at(
        339, r"Beta(p\vert \alpha, \beta)+BinomCount(m_1,m_2)=Beta(p\vert \alpha+m_1,\beta+m_2)"
    ),
    topic_models.at(138, r"Beta(p|\alpha, \beta) + BinomCount(m_1,m_2) = Beta(p|\alpha + m_1, \beta + m_2)"),
)
def beta_binomial_conjugacy(
    p: Probability, alpha: Positive, beta: Positive, m1: Natural, m2: Natural, q: Probability
) -> Calc:
    """The counts are added to the parameters."""

    def kernel(value):
        return value ** (alpha + m1 - 1) * (1 - value) ** (beta + m2 - 1)

    return (
        calc(posterior(p, alpha, beta, m1, m2))
        .eq(kernel(p) / Integral(kernel(q), (q, 0, 1)))
        .eq(beta_density(p, alpha + m1, beta + m2), by=beta_integral(alpha + m1, beta + m2))
    )


@derivation(
    math_knowledge.at(335, r"Beta(p\vert k, n-k+1)+BinomCount(m_1,m_2)=Beta(p\vert k+m_1,n-k+1+m_2)"),
    topic_models.at(126, "f(p|m_1, m_2) = Beta(p|k+m_1, n - k + 1 + m_2)"),
    topic_models.at(134, "Beta(p|k, n - k + 1) + BinomCount(m_1, m_2) = Beta(p|k+m_1, n - k + 1 + m_2)"),
)
def posterior_of_an_order_statistic(
    p: Probability, k: PositiveInteger, n: PositiveInteger, m1: Natural, m2: Natural
) -> Calc:
    """The posterior of the k-th smallest."""
    return (
        calc(posterior(p, k, n - k + 1, m1, m2))
        .given(k <= n)
        .eq(beta_density(p, k + m1, n - k + 1 + m2), by=beta_binomial_conjugacy(p, k, n - k + 1))
    )


@derivation(
    math_knowledge.at(343, r"Beta(p\vert 1, 1)+BinomCount(\alpha-1,\beta-1)=Beta(p\vert \alpha,\beta)")
)
def posterior_of_a_flat_prior(p: Probability, alpha: PositiveInteger, beta: PositiveInteger) -> Calc:
    """Any Beta distribution with whole parameters is a posterior of Beta(1, 1)."""
    return calc(posterior(p, 1, 1, alpha - 1, beta - 1)).eq(
        beta_density(p, alpha, beta), by=beta_binomial_conjugacy(p, 1, 1, alpha - 1, beta - 1)
    )


@derivation(math_knowledge.at(345, r"Beta(p\vert1,1)=Uniform(0,1)"))
def flat_prior_is_uniform(p: Probability) -> Calc:
    """Beta(1, 1) has the density 1."""
    return calc(beta_density(p, 1, 1)).eq(1, by=[gamma_recurrence(1), gamma_of_one()])


@derivation(math_knowledge.at(347, r"E(p)=\frac{\alpha}{\alpha+\beta}"))
def beta_mean(alpha: Positive, beta: Positive, p: Probability) -> Calc:
    """The mean of the Beta distribution."""
    return (
        calc(Integral(p * beta_density(p, alpha, beta), (p, 0, 1)))
        .eq(
            gamma(alpha + beta) * gamma(alpha + 1) / (gamma(alpha) * gamma(alpha + beta + 1)),
            by=beta_integral(alpha + 1, beta),
        )
        .eq(alpha / (alpha + beta), by=[gamma_recurrence(alpha), gamma_recurrence(alpha + beta)])
    )
