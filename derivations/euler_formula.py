"""Euler's formula, and the cosine and sine in exponential form."""

from sympy import Derivative, I, Integral, cos, exp, sin

from verify.derive import Calc, Real, antiderivative, calc, derivation

from .notes import math_knowledge


@derivation
def rotations_cancel(varphi: Real, t: Real) -> Calc:
    """(cos φ + i sin φ) e^(−iφ) has no slope, so it stays at 1."""
    product = (cos(t) + I * sin(t)) * exp(-I * t)
    return (
        calc(product.subs(t, varphi))
        .eq(1 + Integral(Derivative(product, t), (t, 0, varphi)), by=antiderivative(product))
        .eq(1)
    )


@derivation(math_knowledge.at(227, r"e^{i\varphi}=\cos\varphi+i\sin\varphi"))
def euler_formula(varphi: Real) -> Calc:
    """Euler's formula."""
    return calc(exp(I * varphi)).eq(cos(varphi) + I * sin(varphi), by=rotations_cancel(varphi))


@derivation(
    math_knowledge.at(
        227,
        r"\cos\varphi=\frac{e^{i\varphi+e^{-i\varphi}}}{2}",
        fix=r"\cos\varphi=\frac{e^{i\varphi}+e^{-i\varphi}}{2}",
    )
)
def euler_cosine(varphi: Real) -> Calc:
    """The cosine in exponential form."""
    return calc(cos(varphi)).erratum(
        printed=r"\frac{e^{i\varphi + e^{-i\varphi}}}{2}",
        corrected=r"\frac{e^{i\varphi} + e^{-i\varphi}}{2}",
        why="A misplaced brace lifts the second term into the exponent.",
        by=[euler_formula(varphi), euler_formula(-varphi)],
    )


@derivation(
    math_knowledge.at(
        227,
        r"\sin\varphi=\frac{e^{i\varphi-e^{-i\varphi}}}{2}",
        fix=r"\sin\varphi=\frac{e^{i\varphi}-e^{-i\varphi}}{2i}",
    )
)
def euler_sine(varphi: Real) -> Calc:
    """The sine in exponential form."""
    return calc(sin(varphi)).erratum(
        printed=r"\frac{e^{i\varphi - e^{-i\varphi}}}{2}",
        corrected=r"\frac{e^{i\varphi} - e^{-i\varphi}}{2i}",
        why="A misplaced brace lifts the second term into the exponent, and 2 should be 2i.",
        by=[euler_formula(varphi), euler_formula(-varphi)],
    )
