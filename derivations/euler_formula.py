"""Euler's formula, and the cosine and sine in exponential form."""

from sympy import Derivative, I, Integral, cos, exp, sin

from verify.derive import Calc, Real, antiderivative, calc, derivation

from .notes import math_knowledge


@derivation
def rotations_cancel(phi: Real, t: Real) -> Calc:
    """(cos φ + i sin φ) e^(−iφ) has no slope, so it stays at 1."""
    product = (cos(t) + I * sin(t)) * exp(-I * t)
    return (
        calc(product.subs(t, phi))
        .eq(1 + Integral(Derivative(product, t), (t, 0, phi)), by=antiderivative(product))
        .eq(1)
    )


@derivation(math_knowledge.at(227, r"e^{i\varphi}=\cos\varphi+i\sin\varphi"))
def euler_formula(phi: Real) -> Calc:
    """Euler's formula."""
    return calc(exp(I * phi)).eq(cos(phi) + I * sin(phi), by=rotations_cancel(phi))


@derivation(math_knowledge.at(227, r"\cos\varphi=\frac{e^{i\varphi+e^{-i\varphi}}}{2}"))
def euler_cosine(phi: Real) -> Calc:
    """The cosine in exponential form."""
    return calc(cos(phi)).erratum(
        printed=exp(I * phi + exp(-I * phi)) / 2,
        corrected=(exp(I * phi) + exp(-I * phi)) / 2,
        why="A misplaced brace lifts the second term into the exponent.",
        by=[euler_formula(phi), euler_formula(-phi)],
    )


@derivation(math_knowledge.at(227, r"\sin\varphi=\frac{e^{i\varphi-e^{-i\varphi}}}{2}"))
def euler_sine(phi: Real) -> Calc:
    """The sine in exponential form."""
    return calc(sin(phi)).erratum(
        printed=exp(I * phi - exp(-I * phi)) / 2,
        corrected=(exp(I * phi) - exp(-I * phi)) / (2 * I),
        why="A misplaced brace lifts the second term into the exponent, and 2 should be 2i.",
        by=[euler_formula(phi), euler_formula(-phi)],
    )
