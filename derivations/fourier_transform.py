"""The Fourier transform, as the limit of a long period, and its inversion."""

from sympy import Abs, I, Integral, Limit, Ne, Piecewise, exp, oo, pi

from verify.derive import Calc, Positive, Real, antiderivative, calc, definition, derivation, notation

from .notes import math_knowledge as note


@notation(note.at(231, r"w_0=\frac{2\pi}{T}"), latex="w_{0}")
def fundamental_frequency(T: Positive):
    """The fundamental frequency."""
    return 2 * pi / T


@derivation(note.at(233, r"当$T\to\infty$时，$w_0\to0$"))
def frequencies_close_up(T: Positive) -> Calc:
    """The fundamental frequency vanishes as the period grows."""
    return calc(Limit(fundamental_frequency(T), T, oo)).eq(0)


@definition(note.at(235, r"F(w)=\int_{-\infty}^\infty f(x)e^{-iwx}dx"))
def transform() -> str:
    """The Fourier transform."""
    return r"F(w) = \int_{-\infty}^{\infty} f(x) e^{-iwx} \, dx"


@derivation
def transform_of_a_peak(w: Real, x: Real) -> Calc:
    """The transform of e^(−|x|), one half-line at a time. Its value at 0 plays no part."""
    left, right = exp(x - I * w * x), exp(-x - I * w * x)
    return calc(Integral(left, (x, -oo, 0)) + Integral(right, (x, 0, oo))).eq(
        2 / (1 + w**2), by=[antiderivative(left / (1 - I * w)), antiderivative(-right / (1 + I * w))]
    )


@derivation(note.at(235, r"f(x)=\frac{1}{2\pi}\int_{-\infty}^\infty F(w)e^{iwx}dw"))
def inversion(x: Real, w: Real) -> Calc:
    """The inverse transform returns f where f is continuous."""
    return (
        calc(Piecewise((exp(-Abs(x)), Ne(x, 0)), (0, True)))
        .eq(Integral(2 / (1 + w**2) * exp(I * w * x), (w, -oo, oo)) / (2 * pi))
        .needs(
            Ne(x, 0),
            named="f and F are integrable, and f is continuous at x",
            why="The constant and the signs are right, but no integral sees the value of f at one point.",
        )
    )
