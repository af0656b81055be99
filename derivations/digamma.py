"""The digamma function."""

from sympy import Derivative, digamma, gamma, log

from verify.derive import Calc, Positive, calc, definition, derivation, inert

from .gamma import gamma_recurrence
from .notes import math_knowledge, topic_models

psi = inert(digamma)


@definition(
    math_knowledge.at(309, r"\Psi(x)=\frac{d\log \Gamma(x)}{dx}"),
    topic_models.at(59, r"\Psi(x) = \frac{d \log{\Gamma(x)}}{dx}"),
)
def logarithmic_derivative(x: Positive) -> Calc:
    """Ψ is the logarithmic derivative of Γ."""
    return calc(psi(x)).eq(Derivative(log(gamma(x)), x))


@derivation(
    math_knowledge.at(313, r"\Psi(x+1)=\Psi(x)+\frac{1}{x}"),
    topic_models.at(65, r"\Psi(x + 1) = \Psi(x) + \frac{1}{x}"),
)
def digamma_recurrence(x: Positive) -> Calc:
    """Ψ(x + 1) = Ψ(x) + 1/x, from the recurrence of Γ."""
    return (
        calc(psi(x + 1))
        .eq(Derivative(log(gamma(x + 1)), x), by=logarithmic_derivative(x + 1))
        .eq(Derivative(log(x) + log(gamma(x)), x), by=gamma_recurrence(x))
        .eq(psi(x) + 1 / x, by=logarithmic_derivative(x))
    )
