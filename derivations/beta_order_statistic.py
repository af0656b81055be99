"""The k-th smallest of n uniform numbers has a Beta distribution."""

from sympy import Derivative, Integral, Limit, Product, Sum, binomial, factorial, gamma

from verify.derive import (
    Calc,
    Natural,
    Positive,
    PositiveInteger,
    Probability,
    Real,
    calc,
    definition,
    derivation,
    identities,
    notation,
    slip,
    telescoping,
)

from .binomial_sums import binomial_theorem
from .gamma import gamma_extends_factorial
from .notes import math_knowledge, topic_models


@notation(latex=r"\mathrm{Binomial}(#1 \mid #2, #3)")
def binomial_mass(j: Natural, m: Natural, p: Probability):
    """The binomial distribution."""
    return binomial(m, j) * p**j * (1 - p) ** (m - j)


@derivation(
    math_knowledge.at(333, "$m_1$服从二项分布$B(m,p)$"),
    topic_models.at(124, "相当于是做了m次伯努利实验，所以 $ m_1 $服从二项分布"),
)
def count_is_binomial(m: Natural, p: Probability, s: Real, y: Real, i: Natural, j: Natural) -> Calc:
    """The number of m uniform draws that fall below p has the binomial distribution's generating function."""
    one_draw = Integral(s, (y, 0, p)) + Integral(1, (y, p, 1))
    return (
        calc(Product(one_draw, (i, 1, m)))
        .eq((1 - p + p * s) ** m)
        .eq(Sum(binomial_mass(j, m, p) * s**j, (j, 0, m)), by=binomial_theorem(1 - p, p * s, m))
    )


@notation(topic_models.at(91, r"X_1,X_2,…,X_n \sim Uniform(0,1)"), latex=r"\Pr(X_{(#2)} \le #1)")
def order_statistic_cdf(x: Probability, k: PositiveInteger, n: PositiveInteger, j: Natural):
    """The k-th smallest of n uniform numbers is below x if at least k of them are."""
    return Sum(binomial_mass(j, n, x), (j, k, n))


@derivation(topic_models.at(96, "X_{k}"))
def order_statistic_without_brackets():
    """The name of the k-th smallest."""
    return slip(
        printed="X_{k}",
        corrected="X_{(k)}",
        why="Without its brackets this is the k-th number drawn, here and on lines 98, 100 and 102.",
    )


@derivation(topic_models.at(96, "$(x,1]$有n-k 个数", fix=r"$(x + \Delta x,1]$有n-k 个数"))
def interval_of_the_larger_numbers():
    """Where the n − k larger numbers lie."""
    return slip(why="As printed, it overlaps the interval of the k-th number. Line 98 has it right.")


def arrangement(x, width, k, n):
    return x ** (k - 1) * (1 - x - width) ** (n - k) * width


@derivation(topic_models.at(98, r"x^{k-1} (1 - x - \Delta x)^{n - k} \Delta x"))
def one_arrangement(
    x: Probability, Delta: Positive, k: PositiveInteger, n: PositiveInteger, i: Natural, y: Real
) -> Calc:
    """The chance that the first k − 1 numbers are below x, the next within Δ of it, and the rest above."""
    below, within, above = (Integral(1, (y, *ends)) for ends in ((0, x), (x, x + Delta), (x + Delta, 1)))
    return (
        calc(Product(below, (i, 1, k - 1)) * within * Product(above, (i, k + 1, n)))
        .given(k <= n, x + Delta < 1)
        .eq(arrangement(x, Delta, k, n))
    )


@derivation(topic_models.at(98, r"x^{k - 1}(1 - x)^{n - k}\Delta x + o(\Delta x)"))
def arrangement_to_first_order(
    x: Probability, k: PositiveInteger, n: PositiveInteger, Delta: Positive
) -> Calc:
    """Leaving Δ out of the last factor changes that chance by o(Δ)."""
    error = arrangement(x, Delta, k, n) - x ** (k - 1) * (1 - x) ** (n - k) * Delta
    return calc(Limit(error / Delta, Delta, 0)).given(k <= n).eq(0)


@derivation
def slope_of_the_cdf(x: Probability, k: PositiveInteger, n: PositiveInteger, j: Natural) -> Calc:
    """The derivative of the distribution function telescopes."""

    def rising(count):
        return count * binomial(n, count) * x ** (count - 1) * (1 - x) ** (n - count)

    return (
        calc(Derivative(order_statistic_cdf(x, k, n), x))
        .given(k <= n)
        .eq(Sum(rising(j) - rising(j + 1), (j, k, n)), by=identities)
        .eq(
            n * binomial(n - 1, k - 1) * x ** (k - 1) * (1 - x) ** (n - k),
            by=[telescoping(-rising(j)), identities],
        )
    )


@derivation(topic_models.at(98, r"n \begin{pmatrix}n - 1 \\ k -1 \end{pmatrix} P(E) + o(\Delta x)"))
def all_arrangements(x: Probability, k: PositiveInteger, n: PositiveInteger, Delta: Positive) -> Calc:
    """The k-th smallest is within Δ of x with the chance of n C(n − 1, k − 1) arrangements, up to o(Δ)."""
    within = order_statistic_cdf(x + Delta, k, n) - order_statistic_cdf(x, k, n)
    error = within - n * binomial(n - 1, k - 1) * arrangement(x, Delta, k, n)
    return calc(Limit(error / Delta, Delta, 0)).given(k <= n).eq(0, by=slope_of_the_cdf(x, k, n))


@notation(latex=r"\mathrm{Beta}(#1 \mid #2, #3)")
def beta_density(x: Probability, alpha: Positive, beta: Positive):
    """The Beta density."""
    return gamma(alpha + beta) / (gamma(alpha) * gamma(beta)) * x ** (alpha - 1) * (1 - x) ** (beta - 1)


@derivation(
    topic_models.at(92, "把这n个随机变量排序，$X_{(k)}$的分布式Beta分布"),
    topic_models.at(122, "f(p) = Beta(p|k, n - k + 1)"),
    math_knowledge.at(331, r"Beta(p\vert k, n-k+1)"),
)
def order_statistic_is_beta(x: Probability, k: PositiveInteger, n: PositiveInteger, Delta: Positive) -> Calc:
    """The density of the k-th smallest is Beta(k, n − k + 1)."""
    within = order_statistic_cdf(x + Delta, k, n) - order_statistic_cdf(x, k, n)
    powers = x ** (k - 1) * (1 - x) ** (n - k)
    return (
        calc(Limit(within / Delta, Delta, 0))
        .given(k <= n)
        .eq(
            n * binomial(n - 1, k - 1) * powers,
            by=slope_of_the_cdf(x, k, n),
            at=topic_models.at(102, r"n \begin{pmatrix}n - 1 \\ k -1 \end{pmatrix} x^{k - 1} (1-x)^{n - k}"),
        )
        .eq(
            factorial(n) / (factorial(k - 1) * factorial(n - k)) * powers,
            at=topic_models.at(102, r"\frac{n !}{(k-1)!(n-k)!} x^{k - 1} (1-x)^{n - k}"),
        )
        .eq(
            gamma(n + 1) / (gamma(k) * gamma(n - k + 1)) * powers,
            by=[gamma_extends_factorial(m) for m in (n + 1, k, n - k + 1)],
            at=topic_models.at(106, r"\frac{\Gamma(n+1)}{\Gamma(k)\Gamma(n-k+1)} x^{k - 1} (1-x)^{n - k}"),
        )
        .eq(beta_density(x, k, n - k + 1))
    )


@definition(topic_models.at(108, r"\alpha = k"))
def first_parameter(alpha: Positive, k: PositiveInteger) -> Calc:
    """α is the rank from below."""
    return calc(alpha).eq(k)


@definition(topic_models.at(108, r"\beta = n - k + 1"))
def second_parameter(beta: Positive, k: PositiveInteger, n: PositiveInteger) -> Calc:
    """β is the rank from above."""
    return calc(beta).eq(n - k + 1)


@derivation(
    topic_models.at(
        110,
        r"\frac{\Gamma(\alpha + \beta)}{\Gamma(\alpha) \Gamma(\beta )} x^{\alpha - 1}(1- x)^{\beta - 1}",
    ),
    math_knowledge.at(
        321, r"f(x)=\frac{\Gamma(\alpha+\beta)}{\Gamma(\alpha)\Gamma(\beta)}x^{\alpha-1}(1-x)^{\beta-1}"
    ),
)
def density_in_alpha_and_beta(
    x: Probability, k: PositiveInteger, n: PositiveInteger, alpha: Positive, beta: Positive
) -> Calc:
    """The density of the k-th smallest, in α and β."""
    return (
        calc(Derivative(order_statistic_cdf(x, k, n), x))
        .given(k <= n)
        .eq(
            gamma(alpha + beta) / (gamma(alpha) * gamma(beta)) * x ** (alpha - 1) * (1 - x) ** (beta - 1),
            by=[order_statistic_is_beta(x, k, n), first_parameter(), second_parameter()],
        )
    )


@notation(latex=r"f_{#2\text{-th largest}}(#1)")
def density_from_above(x: Probability, k: PositiveInteger, n: PositiveInteger):
    """The k-th largest is the (n − k + 1)-th smallest."""
    return Derivative(order_statistic_cdf(x, n - k + 1, n), x)


@derivation(math_knowledge.at(317, "其中第$k$大的数", fix="其中第$k$小的数"))
def kth_largest(x: Probability, k: PositiveInteger, n: PositiveInteger) -> Calc:
    """The density of the k-th largest of n uniform numbers, which line 321 gives."""
    return (
        calc(density_from_above(x, k, n))
        .given(k <= n)
        .erratum(
            printed=beta_density(x, k, n - k + 1),
            corrected=beta_density(x, n - k + 1, k),
            why="The formula is that of the k-th smallest, not the k-th largest.",
            by=order_statistic_is_beta(x, n - k + 1, n),
        )
    )
