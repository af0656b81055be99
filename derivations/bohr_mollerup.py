"""The Bohr–Mollerup theorem: Γ is the only log-convex extension of the factorial.

The note only states it. The proof squeezes g = log f between chords far to the right.
"""

from sympy import Limit, ceiling, exp, gamma, log, oo

from verify.derive import (
    Calc,
    Natural,
    NonNegative,
    Positive,
    PositiveInteger,
    calc,
    definition,
    derivation,
    fact,
    induction,
    notation,
    slip,
    unknown,
)

from .gamma import gamma_of_one, gamma_recurrence
from .notes import topic_models


@derivation(topic_models.at(47, "Bohr-Mullerup"))
def name_of_the_theorem():
    """The theorem's name."""
    return slip(printed="Bohr-Mullerup", corrected="Bohr-Mollerup", why="Mollerup's name is misspelt.")


@unknown
def g(x: Positive):
    """The logarithm of any f that meets the three conditions."""
    return log(gamma(x))


@notation(topic_models.at(49, r"f: (0,\infty) \rightarrow (0,\infty)"))
def f(x: Positive):
    """A positive function."""
    return exp(g(x))


@definition(topic_models.at(51, "f(1) = 1"))
def starts_at_one() -> Calc:
    """f(1) = 1, in logarithms."""
    return calc(g(1)).eq(0)


@definition(topic_models.at(52, "f(x + 1) = xf(x)"))
def functional_equation(x: Positive) -> Calc:
    """f(x + 1) = x f(x), in logarithms."""
    return calc(g(x + 1)).eq(g(x) + log(x))


@definition(topic_models.at(53, r"$\log {f(x)}$ 是凸函数"))
def log_convexity(a: Positive, b: Positive, w: NonNegative) -> Calc:
    """log f is convex."""
    return calc(g((1 - w) * a + w * b)).given(w <= 1).le((1 - w) * g(a) + w * g(b))


@fact
def gauss_limit(a: NonNegative, b: NonNegative, n: PositiveInteger) -> Calc:
    """Gauss's limit: Γ(n + a) / Γ(n + b) grows as the power a − b of n."""
    return calc(Limit(log(gamma(n + a) / gamma(n + b) * (n + b) ** (b - a)), n, oo)).eq(0)


@notation(latex="d")
def excess(x: Positive):
    """How far log f is above log Γ."""
    return g(x) - log(gamma(x))


@derivation
def excess_is_periodic(x: Positive, n: Natural) -> Calc:
    """f and Γ obey one recurrence, so their ratio has period 1."""
    return calc(excess(x + n)).eq(
        excess(x), by=[induction(n), functional_equation(x + n), gamma_recurrence(x + n)]
    )


@derivation
def agrees_at_integers(n: PositiveInteger) -> Calc:
    """f(n) = Γ(n)."""
    return calc(g(n)).eq(log(gamma(n)), by=[excess_is_periodic(1, n - 1), starts_at_one(), gamma_of_one()])


@derivation
def below_a_chord(x: Positive, n: PositiveInteger) -> Calc:
    """At n + x, log f is below its chord from n to n + 1."""
    return (
        calc(excess(x))
        .given(x <= 1)
        .eq(excess(x + n), by=excess_is_periodic(x, n))
        .le((1 - x) * g(n) + x * g(n + 1) - log(gamma(x + n)), by=log_convexity(n, n + 1, x))
        .eq(-log(gamma(n + x) / gamma(n) * n**-x), by=[functional_equation(n), agrees_at_integers(n)])
    )


@derivation
def above_a_chord(x: Positive, n: PositiveInteger) -> Calc:
    """At n + 1, log f is below its chord from n + x to n + x + 1."""
    return (
        calc(excess(x))
        .given(x <= 1)
        .eq(excess(x + n), by=excess_is_periodic(x, n))
        .ge(
            g(n + 1) - (1 - x) * log(n + x) - log(gamma(n + x)),
            by=[functional_equation(n + x), log_convexity(n + x, n + x + 1, 1 - x)],
        )
        .eq(log(gamma(n + 1) / gamma(n + x) * (n + x) ** (x - 1)), by=agrees_at_integers(n + 1))
    )


@derivation
def at_most_gamma(x: Positive, n: PositiveInteger) -> Calc:
    """f ≤ Γ up to 1."""
    bound = -Limit(log(gamma(n + x) / gamma(n) * n**-x), n, oo)
    return calc(excess(x)).given(x <= 1).le(bound, by=below_a_chord(x, n)).eq(0, by=gauss_limit(x, 0))


@derivation
def at_least_gamma(x: Positive, n: PositiveInteger) -> Calc:
    """f ≥ Γ up to 1."""
    bound = Limit(log(gamma(n + 1) / gamma(n + x) * (n + x) ** (x - 1)), n, oo)
    return calc(excess(x)).given(x <= 1).ge(bound, by=above_a_chord(x, n)).eq(0, by=gauss_limit(1, x))


@derivation
def no_excess(x: Positive) -> Calc:
    """log f = log Γ up to 1, and so everywhere."""
    whole = ceiling(x) - 1
    return (
        calc(excess(x))
        .eq(excess(x - whole), by=excess_is_periodic(x - whole, whole))
        .eq(0, by=[at_most_gamma(x - whole), at_least_gamma(x - whole)])
    )


@derivation(topic_models.at(55, r"f(x) = \Gamma(x)"))
def bohr_mollerup(x: Positive) -> Calc:
    """Any f that meets the three conditions is Γ."""
    return calc(f(x)).eq(gamma(x), by=no_excess(x))
