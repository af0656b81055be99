"""The Dirichlet distribution and its conjugacy, in any number K of dimensions.

`Dir + MultiCount` is an update by Bayes' rule: the posterior is the density proportional to the product.
"""

from sympy import Eq, Integral, KroneckerDelta, Lambda, Product, Rational, Sum, factorial, gamma

from verify.derive import (
    Calc,
    Family,
    Natural,
    Positive,
    PositiveInteger,
    Probability,
    calc,
    derivation,
    erratum,
    fact,
    notation,
    slip,
)

from .gamma import gamma_recurrence
from .notes import math_knowledge, topic_models

Weights, Counts, Ranks = Family(Positive), Family(Natural), Family(PositiveInteger)


@notation(math_knowledge.at(365, "一般形式的Dirichlet分布定义如下"), latex=r"\mathrm{Dir}(#1 \mid #2)")
def dirichlet(p: Weights, alpha: Weights, K: PositiveInteger, k: Natural):
    """The Dirichlet density."""
    over = (k, 1, K)
    return gamma(Sum(alpha[k], over)) / Product(gamma(alpha[k]), over) * Product(p[k] ** (alpha[k] - 1), over)


@derivation(math_knowledge.at(367, "p_k^{a_{k}-1}"))
def exponent_of_the_density():
    """The exponent in the Dirichlet density."""
    return slip(printed="p_k^{a_{k}-1}", corrected=r"p_k^{\alpha_k-1}", why="The parameters are α, not a.")


@notation(
    math_knowledge.at(371, r"Mult(\vec{n}\vert \vec{p},N)=\binom{N}{\vec{n}}\prod_{k=1}^Kp_k^{n_k}"),
    latex=r"\mathrm{Mult}(#1 \mid #2)",
)
def multinomial(n: Counts, p: Weights, K: PositiveInteger, k: Natural):
    """The multinomial distribution; N is the sum of the counts."""
    over = (k, 1, K)
    return factorial(Sum(n[k], over)) / Product(factorial(n[k]), over) * Product(p[k] ** n[k], over)


@derivation(math_knowledge.at(353, r"\vec{m}={m_1,m_2,\dots,m_l}"))
def brackets_of_the_counts():
    """The vector of counts."""
    return slip(
        printed=r"\vec{m}={m_1,m_2,\dots,m_l}",
        corrected=r"\vec{m}=(m_1,m_2,\dots,m_l)",
        why="Bare braces do not print, so the vector has no brackets.",
    )


def on_the_simplex(p, K, k):
    return Eq(Sum(p[k], (k, 1, K)), 1)


@derivation(
    math_knowledge.at(
        359, r"Dir(\vec{p}\vert\vec{\alpha})+MultiCount(\vec{m})=Dir(\vec{p}\vert \vec{\alpha}+\vec{m})"
    )
)
def dirichlet_multinomial_conjugacy(
    p: Weights, alpha: Weights, m: Counts, K: PositiveInteger, k: Natural
) -> Calc:
    """The counts are added to the parameters."""
    return (
        calc(dirichlet(p, alpha, K) * multinomial(m, p, K))
        .propto(Product(p[k] ** (alpha[k] + m[k] - 1), (k, 1, K)), p)
        .propto(dirichlet(p, alpha + m, K), p)
    )


@derivation(
    math_knowledge.at(355, r"Dir(\vec{p}\vert\vec{k})+MultiCount(\vec{m})=Dir(\vec{p}\vert \vec{k}+\vec{m})"),
    topic_models.at(
        175,
        r"Dir(p^{\rightarrow} | k^{\rightarrow}) + MultCount(m^{\rightarrow }) = "
        r"Dir(p^{\rightarrow} | k^{\rightarrow} + m^{\rightarrow})",
    ),
)
def conjugacy_for_ranks(p: Weights, k: Ranks, m: Counts, K: PositiveInteger) -> Calc:
    """The same for the whole parameters that order statistics give."""
    return calc(dirichlet(p, k, K) * multinomial(m, p, K)).propto(dirichlet(p, k + m, K), p)


@derivation(
    math_knowledge.at(
        363,
        r"Dir(\vec{p}\vert\vec{1})+MultiCount(\vec{m}-\vec{1})=Dir(\vec{p}\vert \vec{\alpha})",
        fix=r"Dir(\vec{p}\vert\vec{1})+MultiCount(\vec{\alpha}-\vec{1})=Dir(\vec{p}\vert \vec{\alpha})",
    )
)
def posterior_of_a_flat_prior(p: Weights, alpha: Ranks, m: Ranks, K: PositiveInteger, k: Natural) -> Calc:
    """Any Dirichlet distribution with whole parameters is a posterior of the flat one."""
    flat, wanted = dirichlet(p, 1, K), dirichlet(p, alpha, K)
    return erratum(
        printed=calc(flat * multinomial(m - 1, p, K)).propto(wanted, p),
        example=[Eq(K, 2), on_the_simplex(p, K, k)],
        corrected=calc(flat * multinomial(alpha - 1, p, K)).propto(wanted, p),
        why="The counts must be α − 1. With m − 1 the posterior is Dir(m).",
    )


@derivation(
    math_knowledge.at(
        381,
        r"Mult(x\vert \theta)Dir(\theta\vert \alpha)=Dir(x+\alpha)",
        fix=r"Mult(x\vert \theta)Dir(\theta\vert \alpha)\propto Dir(\theta\vert x+\alpha)",
    )
)
def prior_times_likelihood(theta: Weights, alpha: Weights, x: Counts, K: PositiveInteger, k: Natural) -> Calc:
    """Prior times likelihood is the posterior only up to a constant."""
    joint, posterior = multinomial(x, theta, K) * dirichlet(theta, alpha, K), dirichlet(theta, x + alpha, K)
    return erratum(
        printed=calc(joint).eq(posterior),
        example=[Eq(K, 2), Eq(theta[k], Rational(1, 2)), Eq(alpha[k], 1), Eq(x[k], 1)],
        corrected=calc(joint).propto(posterior, theta),
        why="The sides are proportional, not equal: the marginal likelihood of x is missing.",
    )


@notation(latex=r"Z(#1)")
def simplex_integral(alpha: Weights, K: PositiveInteger, k: Natural, i: Natural, t: Probability):
    """The integral of Π pₖ^(αₖ − 1) over the simplex, where pₖ takes the share t of what is left."""
    rest = Sum(alpha[i], (i, k + 1, K))
    return Product(Integral(t ** (alpha[k] - 1) * (1 - t) ** (rest - 1), (t, 0, 1)), (k, 1, K - 1))


@fact
def dirichlet_integral(alpha: Weights, K: PositiveInteger, k: Natural) -> Calc:
    """Dirichlet's integral, by which the density integrates to 1."""
    over = (k, 1, K)
    return calc(simplex_integral(alpha, K)).eq(Product(gamma(alpha[k]), over) / gamma(Sum(alpha[k], over)))


def raised(alpha, j, k):
    """α with 1 added to its j-th entry."""
    return Lambda(k, alpha[k] + KroneckerDelta(k, j))


@notation(latex="E(p_{#1})")
def mean(j: PositiveInteger, alpha: Weights, K: PositiveInteger, k: Natural):
    """The integral of pⱼ times the density: the factor pⱼ raises the j-th exponent by 1."""
    over = (k, 1, K)
    constant = gamma(Sum(alpha[k], over)) / Product(gamma(alpha[k]), over)
    return constant * simplex_integral(raised(alpha, j, k), K)


@derivation(math_knowledge.at(375, r"E(\vec{p})=(\frac{\alpha_1}{\sum_{i=1}^K\alpha_i}"))
def dirichlet_mean(alpha: Weights, j: PositiveInteger, K: PositiveInteger, k: Natural) -> Calc:
    """The mean of the Dirichlet distribution."""
    over = (k, 1, K)
    total, more = Sum(alpha[k], over), raised(alpha, j, k)(k)
    return (
        calc(mean(j, alpha, K))
        .given(j <= K)
        .eq(
            gamma(total)
            / Product(gamma(alpha[k]), over)
            * Product(gamma(more), over)
            / gamma(Sum(more, over)),
            by=dirichlet_integral(raised(alpha, j, k), K),
        )
        .eq(gamma(total) * gamma(alpha[j] + 1) / (gamma(alpha[j]) * gamma(total + 1)))
        .eq(alpha[j] / total, by=[gamma_recurrence(alpha[j]), gamma_recurrence(total)])
    )


@notation(topic_models.at(162, r"\frac{\Gamma(\alpha)^K}{\Gamma(K\alpha)}"), latex=r"\Delta_{#2}(#1)")
def normaliser(alpha: Positive, K: PositiveInteger):
    """The normaliser of the symmetric Dirichlet density."""
    return gamma(alpha) ** K / gamma(K * alpha)


@derivation(topic_models.at(162, r"\frac{1}{\Delta_k(\alpha)}"), topic_models.at(162, r"\Delta_k(\alpha) ="))
def subscript_of_the_normaliser():
    """The normaliser's subscript."""
    return slip(
        printed=r"\Delta_k(\alpha)",
        corrected=r"\Delta_K(\alpha)",
        why="It depends on the dimension K; k is the product's index.",
    )


@derivation(
    topic_models.at(162, r"\frac{\Gamma(K \alpha)}{\Gamma(\alpha)^K} \prod_{k = 1}^K p_k^{\alpha - 1}")
)
def symmetric_dirichlet(p: Weights, alpha: Positive, K: PositiveInteger, k: Natural) -> Calc:
    """The Dirichlet density when every parameter is α."""
    powers = Product(p[k] ** (alpha - 1), (k, 1, K))
    return (
        calc(dirichlet(p, alpha, K))
        .eq(gamma(K * alpha) / gamma(alpha) ** K * powers)
        .eq(powers / normaliser(alpha, K))
    )


@derivation(
    topic_models.at(160, "Dirichlet分布，其参数是两个标量", fix="对称的Dirichlet分布，其参数是两个标量")
)
def determined_by_the_mean(p: Weights, alpha: Weights, a: Positive, K: PositiveInteger, k: Natural) -> Calc:
    """The dimension and the mean of the parameters determine only a symmetric Dirichlet distribution."""
    average = Sum(alpha[k], (k, 1, K)) / K
    return (
        calc(dirichlet(p, alpha, K))
        .given(on_the_simplex(p, K, k))
        .eq(dirichlet(p, average, K))
        .needs(
            Eq(alpha[k], a),
            named="all the parameters are equal",
            why="The note calls this the general form, but it is the symmetric case.",
            example=Eq(K, 2),
        )
    )
