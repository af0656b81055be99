"""The Fourier transform, as the limit of a long period, and its inversion."""

from sympy import I, Integral, Lambda, Limit, Ne, Piecewise, exp, oo, pi, sqrt

from verify.derive import Calc, Function, Positive, Real, calc, derivation, notation

from .notes import math_knowledge as note


@notation(note.at(231, r"w_0=\frac{2\pi}{T}"), latex="w_{0}")
def fundamental_frequency(T: Positive):
    """The fundamental frequency."""
    return 2 * pi / T


@derivation(note.at(233, r"当$T\to\infty$时，$w_0\to0$"))
def frequencies_close_up(T: Positive) -> Calc:
    """The fundamental frequency vanishes as the period grows."""
    return calc(Limit(fundamental_frequency(T), T, oo)).eq(0)


@notation(note.at(235, r"F(w)=\int_{-\infty}^\infty f(x)e^{-iwx}dx"), latex="F(#1)")
def transform(w: Real, f: Function, x: Real):
    """The Fourier transform of f."""
    return Integral(f(x) * exp(-I * w * x), (x, -oo, oo))


def bell(x):
    return exp(-(x**2) / 2)


@derivation
def transform_of_a_bell(w: Real, x: Real) -> Calc:
    """The transform of the bell curve, whatever its value at one point."""
    return calc(transform(w, Lambda(x, bell(x)))).eq(sqrt(2 * pi) * bell(w))


@notation(latex="f")
def punctured_bell(x: Real):
    """The bell curve, with 0 for its value at 0."""
    return Piecewise((bell(x), Ne(x, 0)), (0, True))


@notation(latex="F")
def spectrum(w: Real):
    """Its transform, as found above."""
    return sqrt(2 * pi) * bell(w)


@derivation(note.at(235, r"f(x)=\frac{1}{2\pi}\int_{-\infty}^\infty F(w)e^{iwx}dw"))
def inversion(x: Real, w: Real) -> Calc:
    """The inversion formula, tried on f(x) = exp(−x²/2) with f(0) changed to 0."""
    return (
        calc(punctured_bell(x))
        .eq(Integral(spectrum(w) * exp(I * w * x), (w, -oo, oo)) / (2 * pi))
        .needs(
            Ne(x, 0),
            named="f and F are integrable, and f is continuous at x",
            why="The constant and the signs are right, but no integral sees the value of f at one point.",
        )
    )
