"""The spacings of two order statistics have a Dirichlet distribution.

u is the k₁-th smallest of n uniform numbers, and v the (k₁ + k₂)-th.
"""

from sympy import Eq, Integral, Limit, binomial, factorial, gamma

from verify.derive import (
    Calc,
    Positive,
    PositiveInteger,
    Probability,
    Real,
    calc,
    derivation,
    erratum,
    notation,
    slip,
)

from .gamma import gamma_extends_factorial
from .notes import math_knowledge, topic_models

Rank = PositiveInteger


@notation(topic_models.at(150, "问$(X{(k_1)}, X{(k_1 + k_2)})$ 的联合分布是什么。"), latex="f(#1, #2)")
def joint_density(u: Probability, v: Probability, k1: Rank, k2: Rank, n: Rank, Delta: Positive):
    """As for one order statistic: the arrangements with one number within Δ of u and one within Δ of v."""
    arrangements = n * (n - 1) * binomial(n - 2, k1 - 1) * binomial(n - k1 - 1, k2 - 1)
    each = u ** (k1 - 1) * Delta * (v - u - Delta) ** (k2 - 1) * Delta * (1 - v - Delta) ** (n - k1 - k2)
    return Limit(arrangements * each / Delta**2, Delta, 0)


@derivation(
    topic_models.at(149, "X{(1)}, X{(2)}", fix="X_{(1)}, X_{(2)}"),
    topic_models.at(150, "(X{(k_1)}, X{(k_1 + k_2)})", fix="(X_{(k_1)}, X_{(k_1 + k_2)})"),
)
def lost_underscores_in_the_question():
    """The names of the order statistics."""
    return slip(why="The underscores of the subscripts are lost, here and on the next line.")


@derivation(topic_models.at(169, "p1 = X{(k1)}"))
def lost_underscores_in_the_parameters():
    """The name of the first parameter."""
    return slip(printed="p1 = X{(k1)}", corrected="p_1 = X_{(k_1)}", why="The underscores are lost.")


def powers(x1, x2, x3, k1, k2, n):
    return x1 ** (k1 - 1) * x2 ** (k2 - 1) * x3 ** (n - k1 - k2)


def with_factorials(k1, k2, n):
    return factorial(n) / (factorial(k1 - 1) * factorial(k2 - 1) * factorial(n - k1 - k2))


@derivation(
    topic_models.at(
        152,
        "我们可以得到联合分布为：",
        fix="令$x_1 = X_{(k_1)}, x_2 = X_{(k_1 + k_2)} - X_{(k_1)}, x_3 = 1 - x_1 - x_2$，"
        "我们可以得到联合分布为：",
        to=154,
    )
)
def density_in_the_spacings(
    u: Probability, v: Probability, x2: Probability, k1: Rank, k2: Rank, n: Rank
) -> Calc:
    """The joint density of the k₁-th smallest, x₁ = u, and the (k₁ + k₂)-th, v."""
    return (
        calc(joint_density(u, v, k1, k2, n))
        .given(u < v, k1 + k2 <= n)
        .eq(with_factorials(k1, k2, n) * powers(u, x2, 1 - u - x2, k1, k2, n))
        .needs(
            Eq(x2, v - u),
            named="x₁, x₂ and x₃ are the spacings: x₂ is the distance between the two order statistics",
            why="The note never defines them, and its question suggests the order statistics themselves.",
        )
    )


@notation(latex=r"\mathrm{Dir}(#1, #2, #3 \mid #4, #5, #6)")
def dirichlet(
    x1: Probability, x2: Probability, x3: Probability, alpha1: Positive, alpha2: Positive, alpha3: Positive
):
    """The Dirichlet density in three dimensions."""
    normaliser = gamma(alpha1 + alpha2 + alpha3) / (gamma(alpha1) * gamma(alpha2) * gamma(alpha3))
    return normaliser * x1 ** (alpha1 - 1) * x2 ** (alpha2 - 1) * x3 ** (alpha3 - 1)


@derivation
def density_is_dirichlet(
    x1: Probability, x2: Probability, x3: Probability, k1: Rank, k2: Rank, n: Rank
) -> Calc:
    """That density is Dirichlet's, with the gaps between the ranks as parameters."""
    k3, product = n - k1 - k2 + 1, powers(x1, x2, x3, k1, k2, n)
    return (
        calc(with_factorials(k1, k2, n) * product)
        .given(k1 + k2 <= n)
        .eq(
            gamma(n + 1) / (gamma(k1) * gamma(k2) * gamma(k3)) * product,
            by=[gamma_extends_factorial(m) for m in (n + 1, k1, k2, k3)],
            at=topic_models.at(
                154, r"\frac{\Gamma (n + 1)}{\Gamma (k_1)\Gamma (k_2)\Gamma (n - k_1 - k_2 + 1)}"
            ),
        )
        .eq(
            dirichlet(x1, x2, x3, k1, k2, k3),
            at=topic_models.at(
                158,
                r"\frac{\Gamma (\alpha_1 + \alpha_2 + \alpha_3)}"
                r"{\Gamma (\alpha_1)\Gamma (\alpha_2)\Gamma (\alpha_3)}",
            ),
        )
    )


@derivation(
    topic_models.at(
        156,
        r"\alpha1 = k_1, \alpha_2 = k_2, \alpha_3 = n - k! - k_2 + 1",
        fix=r"\alpha_1 = k_1, \alpha_2 = k_2, \alpha_3 = n - k_1 - k_2 + 1",
    )
)
def parameters_as_printed():
    """The parameters of that density."""
    return slip(why="k! is typed for k₁, and α₁ has lost its underscore.")


@derivation(
    math_knowledge.at(
        351,
        r"求此时其中第$k_1,k_2,\dots,k_l$大数字的联合分布",
        fix=r"求此时其中第$k_1,k_1+k_2,\dots,k_1+\cdots+k_{l-1}$小的数字把$[0,1]$分成的各段长度的联合分布"
        r"（$k_1+\cdots+k_l=n+1$）",
    )
)
def ranks_as_parameters(u: Probability, v: Probability, k1: Rank, k2: Rank, n: Rank) -> Calc:
    """The joint density of the order statistics u and v, of ranks k₁ and k₁ + k₂ among n numbers."""
    k3 = n - k1 - k2 + 1
    return (
        calc(joint_density(u, v, k1, k2, n))
        .given(u < v, k1 + k2 <= n)
        .erratum(
            printed=dirichlet(u, v, 1 - u - v, k1, k1 + k2, n),
            corrected=dirichlet(u, v - u, 1 - v, k1, k2, k3),
            why="It is the spacings that are Dirichlet, not the order statistics, and the parameters are the "
            "gaps between the ranks, not the ranks.",
            example=[Eq(n, 3), Eq(k1, 1), Eq(k2, 1), Eq(4 * u, 1), Eq(2 * v, 1)],
            by=[density_in_the_spacings(u, v, v - u), density_is_dirichlet(u, v - u, 1 - v)],
        )
    )


@notation(latex=r"\Pr(#1 \le Y < #2)")
def chance_between(low: Probability, high: Probability, y: Real):
    """The chance that a uniform number Y falls in an interval."""
    return Integral(1, (y, low, high))


@notation(latex="p_{2}")
def middle_chance(u: Probability, v: Probability):
    """The second multinomial probability: that of falling between the two order statistics."""
    return chance_between(u, v)


@derivation(topic_models.at(169, "p_2 = X{(k_1 + k_2 )}", fix="p_2 = X_{(k_1 + k_2 )} - X_{(k_1)}"))
def second_probability(u: Probability, v: Probability) -> Calc:
    """p₂ is the chance of falling between the k₁-th smallest, u, and the (k₁ + k₂)-th, v."""
    return (
        calc(middle_chance())
        .given(u < v)
        .erratum(
            printed=v,
            corrected=v - u,
            why="p₂ must be the spacing between the two order statistics, not the larger one. "
            "As printed, p₃ = 1 − p₁ − p₂ can be negative.",
            example=[Eq(5 * u, 3), Eq(5 * v, 4)],
        )
    )


@derivation(
    topic_models.at(
        170,
        "[$0, p_1 $), [$p_1 , p_2 $), [$p_2 , 1$)",
        fix="[$0, p_1 $), [$p_1 , p_1 + p_2 $), [$p_1 + p_2 , 1$)",
    )
)
def middle_interval(p1: Probability, p2: Probability) -> Calc:
    """A uniform number falls in the middle interval with the chance p₂."""
    return erratum(
        printed=calc(chance_between(p1, p2)).given(p1 < p2, p1 + p2 < 1).eq(p2),
        corrected=calc(chance_between(p1, p1 + p2)).given(p1 + p2 < 1).eq(p2),
        why="For the counts to be multinomial in p, the intervals must be cut at p₁ and at p₁ + p₂.",
    )
