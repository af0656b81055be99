"""Derivatives of xⁿ, of whole and of fractional order."""

from sympy import Derivative, factorial, gamma

from verify.derive import Calc, Natural, Positive, Real, calc, derivation, induction, notation

from .gamma import factorial_recurrence, gamma_extends_factorial
from .notes import topic_models


@derivation(topic_models.at(33, "n x^{n - 1}"))
def first_derivative(x: Positive, n: Real) -> Calc:
    """The first derivative of xⁿ."""
    return calc(Derivative(x**n, x)).eq(n * x ** (n - 1))


@derivation(topic_models.at(35, "n (n - 1) x^{n - 2}"))
def second_derivative(x: Positive, n: Real) -> Calc:
    """The second derivative of xⁿ."""
    return calc(Derivative(x**n, x, 2)).eq(n * (n - 1) * x ** (n - 2))


@derivation(topic_models.at(39, r"\frac{n!}{(n - k)!} x^{n - k}"))
def kth_derivative(x: Positive, n: Natural, k: Natural) -> Calc:
    """The k-th derivative of xⁿ, by induction on k."""
    return (
        calc(Derivative(x**n, (x, k)))
        .given(k <= n)
        .eq(factorial(n) / factorial(n - k) * x ** (n - k), by=[induction(k), factorial_recurrence(n - k)])
    )


@notation(topic_models.at(45, "k可以表示为分数，即可求得分数阶导数。"), latex="D^{#1} #2^{#3}")
def fractional_derivative(k: Real, x: Positive, n: Real):
    """The derivative of xⁿ of any order k."""
    return gamma(n + 1) / gamma(n - k + 1) * x ** (n - k)


@derivation(topic_models.at(43, r"\frac{\Gamma(n + 1)}{\Gamma(n - k + 1)} x^{n - k}"))
def kth_derivative_by_gamma(x: Positive, n: Natural, k: Natural) -> Calc:
    """For a whole order k, the fractional derivative is the ordinary one."""
    return (
        calc(Derivative(x**n, (x, k)))
        .given(k <= n)
        .eq(factorial(n) / factorial(n - k) * x ** (n - k), by=kth_derivative(x, n, k))
        .eq(
            fractional_derivative(k, x, n),
            by=[gamma_extends_factorial(n + 1), gamma_extends_factorial(n - k + 1)],
        )
    )
