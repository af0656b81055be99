"""The sine and cosine of a sum and of a difference."""

from sympy import cos, sin

from verify.derive import Calc, Real, calc, derivation

from .euler_formula import euler_cosine, euler_sine
from .notes import formula_derivations, math_knowledge


def in_exponentials(*angles):
    return [form(angle) for angle in angles for form in (euler_cosine, euler_sine)]


@derivation(
    formula_derivations.at(17, r"sin(\alpha +\beta )=sin\alpha cos\beta +cos\alpha sin\beta"),
    math_knowledge.at(215, r"\sin(\alpha+\beta)=\sin\alpha cos\beta+\cos\alpha \sin \beta"),
)
def sine_of_sum(alpha: Real, beta: Real) -> Calc:
    """The sine of a sum, from the exponential forms."""
    return calc(sin(alpha + beta)).eq(
        sin(alpha) * cos(beta) + cos(alpha) * sin(beta),
        by=[euler_sine(alpha + beta), *in_exponentials(alpha, beta)],
    )


@derivation(formula_derivations.at(18, r"sin(\alpha -\beta )=sin\alpha cos\beta -cos\alpha sin\beta"))
def sine_of_difference(alpha: Real, beta: Real) -> Calc:
    """The sine of a difference."""
    return calc(sin(alpha - beta)).eq(
        sin(alpha) * cos(beta) - cos(alpha) * sin(beta), by=sine_of_sum(alpha, -beta)
    )


@derivation(formula_derivations.at(19, r"cos(\alpha +\beta )=cos\alpha cos\beta -sin\alpha sin\beta"))
def cosine_of_sum(alpha: Real, beta: Real) -> Calc:
    """The cosine of a sum, from the exponential forms."""
    return calc(cos(alpha + beta)).eq(
        cos(alpha) * cos(beta) - sin(alpha) * sin(beta),
        by=[euler_cosine(alpha + beta), *in_exponentials(alpha, beta)],
    )


@derivation(formula_derivations.at(20, r"cos(\alpha -\beta )=cos\alpha cos\beta +sin\alpha sin\beta"))
def cosine_of_difference(alpha: Real, beta: Real) -> Calc:
    """The cosine of a difference."""
    return calc(cos(alpha - beta)).eq(
        cos(alpha) * cos(beta) + sin(alpha) * sin(beta), by=cosine_of_sum(alpha, -beta)
    )
